//! Has guards look between two ticks, for `sense_now()`.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use stealth_core::Guard;

use super::{GuardLink, Role};
use crate::engine::tree;
use crate::server::{DimensionState, ServerDim, Space};

/// The ticks that a level needs to build its collision.
const SETTLING_TICKS: u64 = 2;

impl<D: ServerDim> GuardLink<D> {
    /// Whether it is in the level, which a pause does not change, and the level's collision is there too.
    pub fn can_look_now(&self, ticks: u64) -> bool {
        self.in_tree && ticks >= self.entered_at + SETTLING_TICKS && !is_disabled(&self.node.clone().upcast())
    }
}

fn is_disabled(node: &Gd<Node>) -> bool {
    let own_mode = |node: Gd<Node>| Some(node.get_process_mode()).filter(|mode| *mode != ProcessMode::INHERIT);
    tree::lineage(node).find_map(own_mode) == Some(ProcessMode::DISABLED)
}

fn pause_meter<D: ServerDim>(guard: &mut Guard, link: &GuardLink<D>, is_paused: fn(&Gd<Node>) -> bool) {
    if let Some((meter, node)) = guard.meter_mut().zip(link.meter.as_ref().and_then(tree::in_tree)) {
        meter.set_paused(is_paused(node));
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
            pause_meter(guard, link, is_disabled);
        }
    }
    space.paused_noises.drain(..).for_each(|noise| space.world.emit(noise));
}

/// Pauses again those that were.
pub fn end<D: ServerDim>(state: &mut DimensionState<D>) {
    for space in state.spaces.values_mut() {
        for (id, guard) in space.world.guards_mut() {
            let link = &mut space.links[id];
            if std::mem::take(&mut link.is_called) && link.in_tree {
                guard.set_status(link.status());
                pause_meter(guard, link, |meter| !meter.can_process());
            }
        }
    }
}
