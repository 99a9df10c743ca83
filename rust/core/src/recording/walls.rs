//! The level's walls for the picture: cross-sections in tiles, written for the places that guards can see.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::entry::{Entry, Tile};
use super::{Profile, Recorder};
use crate::occluders::mirror::Edge;
use crate::occluders::{Filter, Mirror};

/// A tile that is still needed is written again after so many seconds, since the log drops what is old.
pub(super) const REFRESH: f64 = 30.0;
/// One that was last written longer ago than this is no longer needed.
pub(super) const MOST_AGE: f64 = 1.5 * REFRESH;
/// Metres: a tile's side, the step between heights, and how far round a guard walls are wanted.
const SIDE: f32 = 16.0;
const STEP: f32 = 0.5;
const REACH: [f32; 2] = [12.0, 48.0];
/// Walls are asked for so many metres further, and again once a guard has gone that far.
pub(super) const LEEWAY: f32 = 2.0;
/// Low cover is what reaches to this many steps below the eye.
const LOW_STEPS: i32 = 2;
const MOST_EDGES: usize = 2048;

/// The tiles round an eye.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Area {
    world: u64,
    mask: u32,
    corners: [IVec2; 2],
    /// `None` in 2D.
    height: Option<i32>,
}

impl Area {
    pub fn around(eye: Vec3, profile: &Profile, margin: f32) -> Area {
        let height = profile.ground_scale.is_none().then_some(steps_up(eye, profile.metre) as i32);
        let (eye, reach) = (eye / profile.metre, (profile.reach() / profile.metre).clamp(REACH[0], REACH[1]) + margin);
        let [least, most] = [-reach, reach].map(|offset| ((eye.xz() + offset) / SIDE).floor().as_ivec2());
        // Far from the origin, rounding could make the area any size.
        let corners = [least, most.min(least.saturating_add(IVec2::splat((2.0 * REACH[1] / SIDE) as i32 + 1)))];
        Area { world: profile.world, mask: profile.obstacle_mask, corners, height }
    }

    pub fn is_one_height(a: Vec3, b: Vec3, metre: f32) -> bool {
        a.y == b.y || steps_up(a, metre) == steps_up(b, metre)
    }

    /// Each with whether it is that of low cover.
    pub fn tiles(self) -> impl Iterator<Item = (Tile, bool)> {
        let Area { world, mask, corners: [least, most], height } = self;
        let heights = [Some((height.unwrap_or(0), false)), height.map(|it| (it.saturating_sub(LOW_STEPS), true))];
        heights.into_iter().flatten().flat_map(move |(height, is_low)| {
            let places = (least.x..=most.x).flat_map(move |x| (least.y..=most.y).map(move |z| (x, z)));
            places.map(move |(x, z)| (Tile { world, mask, x, z, height }, is_low))
        })
    }
}

/// The height of an eye's tiles, in whole steps.
fn steps_up(eye: Vec3, metre: f32) -> f32 {
    (eye.y / metre / STEP).round()
}

/// The tiles of one world that guards have come near.
#[derive(Default)]
pub struct WallTiles {
    /// When each was last asked for.
    asked: FxHashMap<Tile, f64>,
    /// The same for whole areas, which guards that are near each other share.
    areas: FxHashMap<Area, f64>,
    next_sweep: f64,
    waiting: VecDeque<Tile>,
    section: Vec<Edge>,
    edges: Vec<[Vec2; 2]>,
}

impl WallTiles {
    pub(super) fn ask(&mut self, area: Area, now: f64) {
        if self.areas.get(&area).is_some_and(|time| now - time < REFRESH / 6.0) {
            return;
        }
        if now >= self.next_sweep {
            self.next_sweep = now + REFRESH;
            self.areas.clear();
            self.asked.retain(|_, time| now - *time < MOST_AGE);
        }
        self.areas.insert(area, now);
        for (tile, _) in area.tiles() {
            let time = self.asked.entry(tile).or_insert(f64::NEG_INFINITY);
            // A host that never writes any must not make the queue grow.
            if now - *time >= REFRESH && self.waiting.len() < 1 << 14 {
                *time = now;
                self.waiting.push_back(tile);
            }
        }
    }

    /// The level has changed, so the tiles in use are written again.
    pub fn renew(&mut self, now: f64) {
        self.asked.retain(|_, time| now - *time < MOST_AGE);
        self.waiting.clear();
        self.waiting.extend(self.asked.keys());
    }

    /// Writes the next few tiles that are wanted.
    pub fn write_some(&mut self, level: &Mirror, metre: f32, recorder: &mut Recorder) {
        let mut work = 0;
        while work < 256
            && let Some(tile) = self.waiting.pop_front()
        {
            self.cut(tile, level, metre);
            work += 32 + self.edges.len();
            let entry = Entry::Walls(tile, std::mem::take(&mut self.edges));
            recorder.log.write(&entry);
            if let Entry::Walls(_, edges) = entry {
                self.edges = edges;
            }
        }
    }

    fn cut(&mut self, tile: Tile, level: &Mirror, metre: f32) {
        let least = Vec2::new(tile.x as f32, tile.z as f32) * SIDE * metre;
        let (most, filter) = (least + SIDE * metre, Filter { mask: tile.mask, ..Filter::default() });
        // Levels are built on round numbers. A plane just above one misses a floor, and a table of that very height.
        let height = (tile.height as f32 * STEP + 0.01) * metre;
        self.section.clear();
        // A section has only the edges that face its eye, and each edge in a square faces one of its corners.
        let [low, high] = [least - 0.37 * metre, most + 0.37 * metre];
        for eye in [low, high, low.with_x(high.x), high.with_x(low.x)] {
            level.section(Vec3::new(eye.x, height, eye.y), least, most, filter, &mut self.section);
        }
        self.edges.clear();
        self.edges.extend(self.section.iter().filter_map(|edge| clip([edge.a, edge.b], least, most)));
        self.edges.sort_unstable_by_key(|[a, b]| [a.x, a.y, b.x, b.y].map(f32::to_bits));
        self.edges.dedup();
        if self.edges.len() > MOST_EDGES {
            self.edges.sort_unstable_by(|[a, b], [c, d]| c.distance_squared(*d).total_cmp(&a.distance_squared(*b)));
            self.edges.truncate(MOST_EDGES);
        }
    }
}

fn clip([a, b]: [Vec2; 2], least: Vec2, most: Vec2) -> Option<[Vec2; 2]> {
    let area = parry3d::bounding_volume::Aabb::new(least.extend(-1.0), most.extend(1.0));
    let (enters, leaves) = area.clip_line_parameters(a.extend(0.0), (b - a).extend(0.0))?;
    let ends = [if enters > 0.0 { a.lerp(b, enters) } else { a }, if leaves < 1.0 { a.lerp(b, leaves) } else { b }];
    (enters.max(0.0) < leaves.min(1.0)).then_some(ends)
}
