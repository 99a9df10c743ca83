//! The copy of a level's walls that a recording's picture is drawn from. No sense depends on it, so it may lag: it has
//! no move notifiers, reads little in a tick, and finds moves and edits by a slow audit.

use godot::prelude::*;

use super::super::reading::WorkBudget;
use super::Upkeep;
use crate::engine::{ColliderKind, Owners, tree};
use crate::server::ServerDim;
use crate::server::targets::discovery::{Collider, Discovery};

/// About 0.2 ms a tick. A node that alone takes more than the allowance, as a terrain may, is left out.
const BUDGET: WorkBudget = WorkBudget { work: 300, looks: i64::MAX, allowance: 600_000 };
const AUDIT_TICKS: u64 = 16;

/// Doors are recorded as they open and shut.
pub(super) fn is_scenery<D: ServerDim>(node: &Gd<Node>, collider: Option<&Collider<D>>) -> bool {
    let stands = |it: &Collider<D>| it.kind != ColliderKind::Area && it.object.as_ref().is_none_or(D::is_scenery);
    let door = if D::IS_FLAT { "StealthDoor2D" } else { "StealthDoor" };
    collider.is_some_and(stands) && !tree::lineage(node).take(4).any(|above| above.is_class(door))
}

impl<D: ServerDim> Upkeep<D> {
    pub fn of_scenery(space: Rid, discovery: &Discovery<D>) -> Upkeep<D> {
        let mut upkeep = Upkeep::new(space, u32::MAX, false, discovery);
        upkeep.is_scenery = true;
        upkeep
    }

    pub fn keep_scenery(&mut self, discovery: &Discovery<D>, owners: &Owners, tick: u64) {
        if self.follow_news(discovery, owners, BUDGET).allowance < 0 {
            self.urgent.pop_front().into_iter().for_each(|source| self.discard(source));
        }
        if self.is_ready && tick.is_multiple_of(AUDIT_TICKS) {
            self.writer.budget = BUDGET;
            self.audit(1.0);
        }
        self.orders.clear();
    }
}
