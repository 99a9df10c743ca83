//! Has guards look between two ticks, for `sense_now()`.

use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::{GuardLink, Role};
use crate::engine::tree;
use crate::server::{DimensionState, ServerDim, Space};

/// The ticks that a level needs to build its collision.
const SETTLING_TICKS: u64 = 2;

impl<D: ServerDim> GuardLink<D> {
    /// Whether it is in the level, which a pause does not change, and the level's collision is there too.
    pub fn can_look_now(&self, ticks: u64) -> bool {
        let own_mode = |node: Gd<Node>| Some(node.get_process_mode()).filter(|mode| *mode != ProcessMode::INHERIT);
        self.in_tree
            && ticks >= self.entered_at + SETTLING_TICKS
            && tree::lineage(&self.node.clone().upcast()).find_map(own_mode) != Some(ProcessMode::DISABLED)
    }
}

/// Makes every guard due, paused or not.
pub fn begin<D: ServerDim>(space: &mut Space<D>, ticks: u64) {
    for (id, guard) in space.world.guards_mut() {
        let link = &mut space.links[id];
        if link.role == Role::Guard && link.can_look_now(ticks) {
            link.is_called = true;
            link.follow_zones(guard);
            guard.set_status(link.status());
            link.read_eye(guard);
            guard.look_at_once();
        }
    }
}

/// Pauses again those that were.
pub fn end<D: ServerDim>(state: &mut DimensionState<D>) {
    for space in state.spaces.values_mut() {
        for (id, guard) in space.world.guards_mut() {
            let link = &mut space.links[id];
            if std::mem::take(&mut link.is_called) && link.in_tree {
                guard.set_status(link.status());
            }
        }
    }
}
