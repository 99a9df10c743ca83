//! What the members of a crowd share on a tick: budgets, buffers, and what they know of each other.

use glam::Vec3;

use super::Corner;
use super::agents::{Agents, Neighbor};
use super::grid_search::GridSearch;
use crate::door::Doorways;
use crate::hiding::HidingSpots;

/// Moves of a grid search that a tick pays for. A longer search is finished, and the next waits until it is paid off.
const GRID_WORK_PER_TICK: usize = 1500;

/// What one tick may spend on the terrain.
#[derive(Debug, Default)]
pub(super) struct QueryBudget {
    /// Path queries that nobody in the queue has been promised.
    pub paths: usize,
    /// Queries for a closest point.
    pub probes: usize,
    pub scratch: Vec<Corner>,
}

impl QueryBudget {
    pub fn take_probe(&mut self) -> bool {
        self.probes.checked_sub(1).map(|left| self.probes = left).is_some()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Resources {
    pub(super) budget: QueryBudget,
    pub agents: Agents,
    pub doorways: Doorways,
    pub hiding_spots: HidingSpots,
    /// Where the guard stands that the member whose tick it is would run to.
    pub(super) helper: Option<Vec3>,
    pub(super) grid: GridSearch,
    /// Those that are nearest to the member whose tick it is.
    pub(super) neighbors: Vec<Neighbor>,
}

impl Resources {
    pub(super) fn begin_tick(&mut self) {
        self.grid.work = self.grid.work.saturating_sub(GRID_WORK_PER_TICK);
        self.agents.rebuild();
    }

    pub(super) fn may_search(&self) -> bool {
        self.grid.work < GRID_WORK_PER_TICK
    }
}
