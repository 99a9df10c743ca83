//! The shape of the floor, which a fan is draped over.
//!
//! Finding it takes far more rays than an outline, but floors seldom change. So it is measured in tiles that are fixed
//! in the world, shared by all cones, and checked again a few at a time.

mod ground;
mod patch;
mod samples;

use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::occluders::{Filter, Occluders, Ray};
pub(super) use ground::Ground;
use patch::Patch;
use samples::{FloorSample, TileSamples};

/// How far above a surface a cone is drawn, so that the two do not fight over depth.
pub(super) const LIFT: f32 = 0.03;
/// How far below an eye a floor is looked for.
pub const DEPTH: f32 = 32.0;
const TILE: f32 = 4.0;
/// Levels are often built on whole and half metres, and a ray exactly on an edge may go either way.
const TILE_OFFSET: f32 = 0.125;
/// The floor is followed this far from the eye. Further out, the fan is level with the floor under the eye.
const FURTHEST: f32 = 64.0;
/// Eyes whose heights are within one such step share tiles.
const HEIGHT_STEP: f32 = 0.25;
/// How many ticks a tile is trusted for.
const FRESH_TICKS: u32 = 90;
/// A level's collision may be built a little after the level appears, so a new tile is checked after this many ticks.
const CONFIRMING_TICKS: u32 = 2;
/// Beyond this many, tiles that have not been checked for long are dropped.
const MOST_TILES: usize = 1 << 15;

/// The height of the floor under an eye.
pub(super) fn height_under(eye: Vec3, filter: Filter, occluders: &mut impl Occluders) -> Option<f32> {
    let hit = occluders.cast(&Ray { from: eye, to: eye - Vec3::Y * DEPTH, filter })?;
    (hit.normal != Vec3::ZERO).then_some(hit.position.y)
}

/// What tells one storey from another, in height steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Storey {
    eye: i32,
    feet: i32,
    mask: u32,
}

/// The part of the floor that one fan lies on.
#[derive(Clone, Copy, Debug)]
pub(super) struct FloorArea {
    first: IVec2,
    last: IVec2,
    storey: Storey,
    filter: Filter,
}

impl FloorArea {
    pub fn new(eye: Vec3, feet: f32, (min, max): (Vec2, Vec2), filter: Filter) -> FloorArea {
        let centre = Vec2::new(eye.x, eye.z);
        let steps = |height: f32| (height / HEIGHT_STEP).floor() as i32;
        let storey = Storey { eye: steps(eye.y), feet: steps(feet + HEIGHT_STEP / 2.0), mask: filter.mask };
        FloorArea {
            first: tile_of(min.max(centre - FURTHEST)),
            last: tile_of(max.min(centre + FURTHEST)),
            storey,
            filter,
        }
    }

    fn contains(&self, other: &FloorArea) -> bool {
        self.storey == other.storey && self.first.cmple(other.first).all() && self.last.cmpge(other.last).all()
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        (corner_of(self.first), corner_of(self.last) + TILE)
    }

    fn places(&self) -> impl Iterator<Item = IVec2> + use<> {
        let FloorArea { first, last, .. } = *self;
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
    }
}

fn tile_of(point: Vec2) -> IVec2 {
    ((point - TILE_OFFSET) / TILE).floor().as_ivec2()
}

fn corner_of(place: IVec2) -> Vec2 {
    place.as_vec2() * TILE + TILE_OFFSET
}

/// What holds for all the tiles of an area.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// None needs measuring now.
    pub is_settled: bool,
    /// None will, until it is due for a check.
    pub is_confirmed: bool,
    pub is_level: bool,
}

impl Survey {
    pub const NO_TILES: Survey = Survey { is_settled: true, is_confirmed: true, is_level: true };
}

/// An area that was found level and confirmed, so that a fan that stays within it need not survey it again.
#[derive(Clone, Copy)]
pub(super) struct LevelArea {
    area: FloorArea,
    level: f32,
    revision: u64,
}

struct Tile {
    storey: Storey,
    checked: u32,
    is_confirmed: bool,
    fingerprint: u64,
    /// The revision of the floors at which its patches last changed.
    changed: u64,
    /// None where there is no floor.
    patches: SmallVec<[Patch; 1]>,
}

/// Every tile that has been measured in one world.
#[derive(Default)]
pub(super) struct Floors {
    tiles: FxHashMap<IVec2, SmallVec<[Tile; 1]>>,
    patches: Vec<Patch>,
    tick: u32,
    /// Counts the changes to tiles.
    revision: u64,
}

impl Floors {
    pub fn advance(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        if self.tick.is_multiple_of(FRESH_TICKS) && self.tiles.len() > MOST_TILES {
            let tick = self.tick;
            self.revision += 1;
            self.tiles.retain(|_, tiles| tiles.iter().any(|tile| tick.wrapping_sub(tile.checked) < 40 * FRESH_TICKS));
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the area's tiles are all confirmed, and as they were at a revision.
    pub fn is_unchanged(&self, since: u64, floor_area: &FloorArea) -> bool {
        let is_old = |tile: &Tile| tile.is_confirmed && tile.changed <= since;
        since == self.revision || floor_area.places().all(|place| self.exactly(place, floor_area).is_some_and(is_old))
    }

    /// What is known of the area, for a fan whose eye stands at the height `level`.
    pub fn survey(&self, floor_area: &FloorArea, level: f32, known: &mut Option<LevelArea>) -> Survey {
        let mut survey = Survey::NO_TILES;
        let holds = |known: &LevelArea| {
            known.revision == self.revision && (known.level - level).abs() < 1e-4 && known.area.contains(floor_area)
        };
        if known.as_ref().is_some_and(holds) {
            return survey;
        }
        let is_level = |patch: &Patch| patch.heights.iter().all(|height| (height - level).abs() < 0.01);
        for place in floor_area.places() {
            let tile = self.exactly(place, floor_area);
            survey.is_settled &= tile.is_some_and(|tile| self.is_settled(tile));
            survey.is_confirmed &= tile.is_some_and(|tile| tile.is_confirmed);
            survey.is_level = survey.is_level
                && tile.map_or_else(|| self.patches(place, floor_area), |tile| &tile.patches).iter().all(is_level);
        }
        let area = LevelArea { area: *floor_area, level, revision: self.revision };
        *known = (survey.is_level && survey.is_confirmed).then_some(area);
        survey
    }

    /// Measures the area's unknown tiles, until `rays` are spent. Returns whether all are known.
    pub fn explore(&mut self, floor_area: &FloorArea, occluders: &mut impl Occluders, rays: &mut usize) -> bool {
        for place in floor_area.places() {
            if !self.exactly(place, floor_area).is_some_and(|tile| self.is_settled(tile)) {
                if *rays == 0 {
                    return false;
                }
                *rays = rays.saturating_sub(self.measure(place, floor_area, occluders));
            }
        }
        true
    }

    /// Measures the area's oldest tile again, if it is due.
    pub fn recheck(&mut self, floor_area: &FloorArea, occluders: &mut impl Occluders) {
        let age = |place| Some((self.tick.wrapping_sub(self.exactly(place, floor_area)?.checked), place));
        if let Some((FRESH_TICKS.., place)) = floor_area.places().filter_map(age).max_by_key(|&(age, _)| age) {
            self.measure(place, floor_area, occluders);
        }
    }

    fn is_settled(&self, tile: &Tile) -> bool {
        tile.is_confirmed || self.tick.wrapping_sub(tile.checked) < CONFIRMING_TICKS
    }

    fn exactly(&self, place: IVec2, floor_area: &FloorArea) -> Option<&Tile> {
        self.tiles.get(&place)?.iter().find(|tile| tile.storey == floor_area.storey)
    }

    /// The patches at a place. While an eye climbs, those from a little lower stand in until its own are measured.
    fn patches(&self, place: IVec2, floor_area: &FloorArea) -> &[Patch] {
        let apart = |tile: &&Tile| {
            tile.storey
                .eye
                .abs_diff(floor_area.storey.eye)
                .saturating_add(tile.storey.feet.abs_diff(floor_area.storey.feet))
        };
        let tiles = self.tiles.get(&place).into_iter().flatten();
        let near = tiles.filter(|tile| tile.storey.mask == floor_area.storey.mask && apart(tile) <= 6);
        near.min_by_key(apart).map_or(&[], |tile| &tile.patches)
    }

    /// Gives the number of rays that it took.
    fn measure(&mut self, place: IVec2, floor_area: &FloorArea, occluders: &mut impl Occluders) -> usize {
        let FloorArea { storey, filter, .. } = *floor_area;
        let top = storey.eye as f32 * HEIGHT_STEP;
        let mut rays = 0;
        let samples = TileSamples::coarse(corner_of(place), |at: Vec2| {
            rays += 1;
            let from = Vec3::new(at.x, top, at.y);
            occluders.cast(&Ray { from, to: from - Vec3::Y * DEPTH, filter }).and_then(FloorSample::of)
        });
        let tiles = self.tiles.entry(place).or_default();
        let index = tiles.iter().position(|tile| tile.storey == storey).unwrap_or_else(|| {
            // A lift passes through many storeys, and needs none of them again soon.
            if tiles.len() >= 16 {
                tiles.remove(0);
            }
            tiles.push(Tile {
                storey,
                checked: self.tick,
                is_confirmed: false,
                fingerprint: !samples.fingerprint(),
                changed: 0,
                patches: SmallVec::new(),
            });
            tiles.len() - 1
        });
        let tile = &mut tiles[index];
        tile.is_confirmed = std::mem::replace(&mut tile.checked, self.tick) != self.tick;
        if tile.fingerprint != samples.fingerprint() {
            self.revision += 1;
            (tile.fingerprint, tile.changed) = (samples.fingerprint(), self.revision);
            samples.patches(storey.feet as f32 * HEIGHT_STEP, &mut self.patches);
            tile.patches.clear();
            tile.patches.extend_from_slice(&self.patches);
        }
        rays
    }
}
