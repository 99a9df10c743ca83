//! Spreads the likelihood over the walkable area, likeliest cell first and a little on each tick.

use glam::{IVec3, Vec3};

use super::CELL;
use super::ground::{Ground, OutOfBudget};
use super::map::{Cell, MAX_CELLS, SearchMap};
use crate::behavior::level::Level;
use crate::behavior::resources::QueryBudget;
use crate::behavior::values::level;
use crate::behavior::{MovementPlane, PATHS_PER_TICK, Settings, Terrain};

const CELLS_PER_SECOND: f32 = 60.0;

/// Places less likely than this are not worth a look.
const MAX_COST: u16 = 200;

/// The longest way between neighbouring cells, in metres.
const LONGEST_WAY: f32 = 3.0 * CELL;

impl SearchMap {
    /// Ages and spreads the map, once a tick however many guards share it.
    pub(in crate::behavior) fn tick(
        &mut self,
        ground: &mut Ground,
        settings: &Settings,
        delta: f32,
        terrain: &mut dyn Level,
        budget: &mut QueryBudget,
    ) {
        if std::mem::replace(&mut self.shared.ticked, true) {
            return;
        }
        self.age.run(delta);
        if self.cells.is_empty() && budget.take_probe() {
            let start = terrain.floor_below(self.origin()).or_else(|| terrain.closest_point(self.origin()));
            let start = start.filter(|start| start.is_finite());
            let start = start.map(|start| Ground::snap(Ground::off_walls(start, settings, terrain), settings.unit));
            self.cells.extend(start.map(|position| Cell { position, cost: 0, grown: false, cleared: false }));
        }
        for _ in 0..(CELLS_PER_SECOND * delta).round().clamp(1.0, 8.0) as u32 {
            let Some(index) = self.frontier() else { return };
            if self.spread(self.cells[index], ground, settings, terrain, budget).is_err() {
                return;
            }
            self.cells[index].grown = true;
        }
    }

    /// The likeliest cell that has yet to spread.
    pub(super) fn frontier(&self) -> Option<usize> {
        if self.cells.len() >= MAX_CELLS {
            return None;
        }
        let open = self.cells.iter().enumerate().filter(|(_, cell)| !cell.grown && cell.cost < MAX_COST);
        open.min_by_key(|(_, cell)| cell.cost).map(|(index, _)| index)
    }

    fn spread(
        &mut self,
        from: Cell,
        ground: &mut Ground,
        settings: &Settings,
        terrain: &mut dyn Level,
        budget: &mut QueryBudget,
    ) -> Result<(), OutOfBudget> {
        let unit = settings.unit;
        let mut add = |place: Vec3| {
            let (position, apart) = (Ground::snap(place, unit), Vec3::new(0.7 * CELL, 0.5, 1.0) * unit);
            let is_new = self.cells.iter().all(|cell| (cell.position - position).abs().cmpge(apart).any());
            if is_new && self.cells.len() < MAX_CELLS {
                self.add_cell(position, from, (position - from.position).normalize_or_zero());
            }
        };
        if let Some(result) = terrain.spread(from.position, CELL * unit, &mut add) {
            return result.map_err(|_| OutOfBudget);
        }
        let steps = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];
        for step in steps.into_iter().take(if settings.space == MovementPlane::Side { 2 } else { 4 }) {
            let column = Ground::column(from.position, unit) + step;
            let Some(position) = ground.stand(column, settings, terrain, budget)? else { continue };
            // Cells that the ground has carried along no longer lie on the grid.
            let apart = if self.has_moved { 0.5 * CELL } else { 0.1 };
            let known = |cell: &Cell| (cell.position - position).abs().cmplt(Vec3::new(apart, 1.0, apart) * unit).all();
            if self.cells.len() >= MAX_CELLS
                || self.cells.iter().any(known)
                || !(is_open(from.position, position, settings, terrain)
                    || has_short_way(from.position, position, settings, terrain, budget))
            {
                continue;
            }
            self.add_cell(position, from, step.as_vec3());
        }
        Ok(())
    }

    /// A target seldom doubles back, and did not cross ground that a guard was watching.
    fn add_cell(&mut self, position: Vec3, from: Cell, direction: Vec3) {
        let along = direction.dot(self.heading).clamp(-1.0, 1.0);
        let cost = 10.0 - along * if along > 0.0 { 4.0 } else { 8.0 } + if from.cleared { 2.0 } else { 0.0 };
        self.cells.push(Cell { position, cost: from.cost + cost as u16, grown: false, cleared: false });
    }
}

/// Whether a target could step from one cell to the next. Three rays side by side find any door wider than a third
/// of a cell, wherever the grid happens to fall, and two more find the way round a corner.
fn is_open(from: Vec3, to: Vec3, settings: &Settings, terrain: &mut dyn Terrain) -> bool {
    let aside = level(to - from).normalize_or_zero().cross(Vec3::Y) * CELL * settings.unit / 3.0;
    let (from, to) = (from + settings.knee(), to + settings.knee());
    let mut bends = [from.with_x(to.x), from.with_z(to.z)].into_iter().filter(|_| from.x != to.x && from.z != to.z);
    [Vec3::ZERO, aside, -aside].into_iter().any(|shift| terrain.is_visible(from + shift, to + shift))
        || bends.any(|bend| terrain.is_visible(from, bend) && terrain.is_visible(bend, to))
}

/// Whether navigation leads to the next cell where rays do not, as through a shut or narrow door. It is asked only
/// while the crowd has paths to spare.
fn has_short_way(
    from: Vec3,
    to: Vec3,
    settings: &Settings,
    terrain: &mut dyn Terrain,
    budget: &mut QueryBudget,
) -> bool {
    if settings.space == MovementPlane::Side || budget.paths <= PATHS_PER_TICK / 2 {
        return false;
    }
    budget.paths -= 1;
    let path = &mut budget.scratch;
    path.clear();
    terrain.find_path(from, to, path);
    let length: f32 = path.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum();
    length <= LONGEST_WAY * settings.unit
        && path.last().is_some_and(|end| end.position.distance(to) < 0.4 * settings.unit)
}
