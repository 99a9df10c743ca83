use std::hash::{Hash, Hasher};

use glam::Vec3;
use rustc_hash::FxHasher;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::CELL;
use crate::behavior::level::Level;
use crate::behavior::values::{Timer, is_near, level, whole};
use crate::behavior::{BehaviorKey, Lead, Senses, Settings, ranges};
use crate::ground_motion::GroundMotion;

pub(super) const MAX_CELLS: usize = 256;
/// One search considers no more hiding spots than this.
const MAX_SPOTS: usize = 32;

/// The share of its view's range at which a guard trusts that a place is empty. Further off it would notice little.
const TRUSTED_RANGE: f32 = 0.75;

/// Rays that one guard spends on the map in a sixtieth of a second.
const RAYS: f32 = 2.0;

/// A place where the target could be. Saved as `[x, y, z, cost, flags]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedCell", into = "SavedCell")]
pub(super) struct Cell {
    pub position: Vec3,
    /// How unlikely the way here is: about 10 for each cell from the origin.
    pub cost: u16,
    /// Whether the likelihood has spread from here to the neighbours.
    pub grown: bool,
    pub cleared: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedCell(
    #[serde(with = "ranges::vector")] f32,
    #[serde(with = "ranges::vector")] f32,
    #[serde(with = "ranges::vector")] f32,
    #[serde(deserialize_with = "whole")] u32,
    #[serde(deserialize_with = "whole")] u32,
);

impl TryFrom<SavedCell> for Cell {
    type Error = String;

    fn try_from(SavedCell(x, y, z, cost, flags): SavedCell) -> Result<Self, String> {
        let cost = cost.try_into().map_err(|_| format!("a cell's cost is {cost}, but must be at most {}", u16::MAX))?;
        if flags > 3 {
            return Err(format!("a cell's flags are {flags}, but must be at most 3"));
        }
        Ok(Cell { position: Vec3::new(x, y, z), cost, grown: flags & 1 != 0, cleared: flags & 2 != 0 })
    }
}

impl From<Cell> for SavedCell {
    fn from(Cell { position, cost, grown, cleared }: Cell) -> Self {
        SavedCell(position.x, position.y, position.z, cost.into(), u32::from(grown) + 2 * u32::from(cleared))
    }
}

fn read_cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Cell>, D::Error> {
    let cells = Vec::deserialize(deserializer)?;
    match cells.len() {
        ..=MAX_CELLS => Ok(cells),
        count => {
            Err(D::Error::custom(format!("a search map has too many cells: {count}, and the limit is {MAX_CELLS}")))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spot(#[serde(with = "ranges::vector")] Vec3);

fn read_spots<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Spot>, D::Error> {
    Vec::deserialize(deserializer).map(|spots| spots.into_iter().take(MAX_SPOTS).collect())
}

/// Where one searcher is, and where it is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::behavior) struct Claim {
    pub searcher: BehaviorKey,
    pub position: Vec3,
    pub goal: Option<Vec3>,
}

/// What the crowd works out anew on each tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::behavior) struct Shared {
    pub squad: String,
    pub claims: Vec<Claim>,
    pub in_use: bool,
    pub ticked: bool,
    pub carried: bool,
}

/// The likelihood of the target's being in each cell of the walkable area. It spreads from the last known position,
/// most readily along the heading and out of sight, and is wiped for good wherever a guard looks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SearchMap {
    #[serde(with = "ranges::vector")]
    origin: Vec3,
    #[serde(with = "ranges::direction")]
    pub(super) heading: Vec3,
    pub(super) age: Timer,
    /// Whether somebody has been to the origin.
    pub visited: bool,
    #[serde(deserialize_with = "read_cells")]
    pub(super) cells: Vec<Cell>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_moved: bool,
    /// The hiding spots that have been checked or passed over.
    #[serde(default, deserialize_with = "read_spots", skip_serializing_if = "Vec::is_empty")]
    spots: Vec<Spot>,
    #[serde(skip)]
    pub(in crate::behavior) shared: Shared,
}

impl SearchMap {
    pub(super) fn begin(&mut self, lead: &Lead, squad: &str) {
        self.origin = lead.position;
        self.heading = level(lead.heading).normalize_or_zero();
        self.age.restart();
        (self.visited, self.has_moved) = (false, false);
        self.cells.clear();
        self.spots.clear();
        squad.clone_into(&mut self.shared.squad);
    }

    pub fn carry(&mut self, motion: GroundMotion) {
        let before = self.origin;
        motion.carry_with(&mut self.origin, &mut self.heading);
        self.has_moved |= self.origin != before;
        self.cells.iter_mut().for_each(|cell| motion.carry(&mut cell.position));
        self.spots.iter_mut().for_each(|spot| motion.carry(&mut spot.0));
    }

    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    pub fn age(&self) -> f32 {
        self.age.seconds()
    }

    pub fn is_shared_with(&self, settings: &Settings) -> bool {
        !settings.squad.is_empty() && self.shared.squad == settings.squad
    }

    pub(super) fn is_copy_of(&self, other: &SearchMap) -> bool {
        let SearchMap { origin, heading, age, visited, cells, has_moved, spots, shared: _ } = self;
        (origin, heading, age, visited, has_moved, spots, cells)
            == (&other.origin, &other.heading, &other.age, &other.visited, &other.has_moved, &other.spots, &other.cells)
    }

    /// A copy without what belongs to its crowd, which grows with the number of searchers.
    pub fn detached(&self) -> SearchMap {
        SearchMap { cells: self.cells.clone(), spots: self.spots.clone(), shared: Shared::default(), ..*self }
    }

    /// The same for copies of one map, and seldom for others.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        (bits(self.origin), bits(self.heading), self.age().to_bits()).hash(&mut hasher);
        self.cells.iter().for_each(|cell| (bits(cell.position), cell.grown, cell.cleared).hash(&mut hasher));
        hasher.finish()
    }

    /// The cost of the way to a cell, and more the further it lies off the heading.
    fn unlikeliness(&self, cell: &Cell) -> f32 {
        let bearing = level(cell.position - self.origin).normalize_or(self.heading);
        f32::from(cell.cost) + 60.0 * (self.heading.length() - bearing.dot(self.heading)).clamp(0.0, 2.0)
    }

    /// Each cell with its likelihood, from 1 at the origin to 0 where it has been wiped.
    pub fn likelihoods(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let likelihood = |cell: &Cell| if cell.cleared { 0.0 } else { (-self.unlikeliness(cell) / 120.0).exp() };
        self.cells.iter().map(move |cell| (cell.position, likelihood(cell)))
    }

    /// Whether there is nothing left to check.
    pub fn is_exhausted(&self) -> bool {
        !self.cells.is_empty() && self.frontier().is_none() && self.cells.iter().all(|cell| cell.cleared)
    }

    pub fn is_suspect(&self, position: Vec3) -> bool {
        self.cells.iter().any(|cell| cell.position == position && !cell.cleared)
    }

    /// Whether the target could have got to a hiding spot that nobody has considered, by way of its `exit`.
    pub fn may_hide_in(&self, spot: Vec3, exit: Vec3, unit: f32) -> bool {
        self.spots.len() < MAX_SPOTS
            && self.spots.iter().all(|known| known.0.distance(spot) > 0.1 * unit)
            && self.cells.iter().any(|cell| is_near(cell.position, exit, CELL * unit, 0.5 * unit))
    }

    pub fn note_spot(&mut self, spot: Vec3) {
        self.spots.push(Spot(spot));
    }

    pub fn wipe_around(&mut self, position: Vec3, distance: f32, unit: f32) {
        for cell in &mut self.cells {
            cell.cleared |= is_near(cell.position, position, distance, unit);
        }
    }

    /// Wipes some of the cells in view, going on from `cursor` so that each gets its turn. One that is dark or in cover
    /// is wiped only from near enough to notice somebody there.
    pub fn look(
        &mut self,
        cursor: &mut u32,
        senses: &Senses,
        settings: &Settings,
        delta: f32,
        terrain: &mut dyn Level,
    ) {
        let mut rays = (RAYS * delta * 60.0).round().clamp(1.0, 16.0) as u32;
        let count = self.cells.len() as u32;
        // Cells out of view cost no ray, but there can be many.
        for _ in 0..count.min(rays * 24) {
            *cursor = (*cursor % count + 1) % count;
            let cell = &mut self.cells[*cursor as usize];
            let point = cell.position + settings.knee();
            if cell.cleared || !senses.view.contains_within(&senses.eye, point, TRUSTED_RANGE) {
                continue;
            }
            cell.cleared = terrain.is_visible(senses.eye.origin, point) && {
                let range = terrain.sight_range_at(cell.position);
                range > 0.0 && senses.view.contains_within(&senses.eye, point, TRUSTED_RANGE * range)
            };
            rays -= 1;
            if rays == 0 {
                return;
            }
        }
    }

    fn others(&self, searcher: BehaviorKey) -> impl Iterator<Item = &Claim> {
        self.shared.claims.iter().filter(move |claim| claim.searcher != searcher)
    }

    /// Whether the origin can be left to somebody else.
    pub fn is_origin_taken(&self, searcher: BehaviorKey, position: Vec3) -> bool {
        let distance = position.distance(self.origin);
        self.visited || self.others(searcher).any(|other| other.position.distance(self.origin) < distance)
    }

    /// Claims the likeliest place, allowing for the walk there and keeping away from where the others are going.
    pub fn claim(&mut self, searcher: BehaviorKey, position: Vec3, unit: f32) -> Option<Vec3> {
        let score = |cell: &Cell| {
            let cells_to = |place: Vec3| cell.position.distance(place) / (CELL * unit);
            let goals = self.others(searcher).filter_map(|other| other.goal);
            let crowding: f32 = goals.map(|goal| (1.0 - cells_to(goal) / 5.0).max(0.0)).sum();
            self.unlikeliness(cell) + 5.0 * cells_to(position) + 150.0 * crowding
        };
        let scored = self.cells.iter().filter(|cell| !cell.cleared).map(|cell| (score(cell), cell.position));
        let goal = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place);
        self.shared.claims.retain(|claim| claim.searcher != searcher);
        self.shared.claims.push(Claim { searcher, position, goal });
        goal
    }
}
