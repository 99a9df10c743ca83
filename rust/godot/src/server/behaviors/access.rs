//! What the features round the guards need of their behaviours.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::behavior::{Behavior, BehaviorKey, Crowd, SquadCall};
use stealth_core::host::recording::Caller;
use stealth_core::{Guard, Id};

use super::{Behaviors, MapCopy};
use crate::engine::Direct;
use crate::engine::convert::object_of;
use crate::server::Server;
use crate::server::recording::NodeNames;

impl Behaviors {
    /// The behaviour of a guard's node, if it has one in the tree.
    pub fn of_guard_mut(&mut self, guard: Id) -> Option<&mut Behavior> {
        let node = *self.of_guard.get(&guard)?;
        self.get(node).filter(|(entry, _)| entry.in_tree).map(|(_, behavior)| behavior)
    }

    /// The crowd of a physics space.
    pub fn crowd_mut(&mut self, space: Rid) -> Option<&mut Crowd> {
        Some(&mut self.groups.get_mut(&Some(space))?.crowd)
    }

    /// The guard's node of a member of that crowd.
    pub fn guard_of(&self, space: Rid, key: BehaviorKey) -> Option<Id> {
        Some(self.entries.get(self.groups.get(&Some(space))?.nodes.get(key)?)?.guard)
    }

    /// The copy of a navigation map that guards walk on, once that has been built.
    pub(in crate::server) fn map_copy(&mut self, map: Rid, is_flat: bool) -> Option<&mut MapCopy> {
        self.maps.get_mut(&(map, is_flat)).filter(|copy| copy.version > 0)
    }

    /// The clip that is named by the waypoint at which a guard waits.
    pub fn waypoint_clip(&mut self, guard: Id) -> Option<StringName> {
        let node = *self.of_guard.get(&guard).filter(|_| !self.waypoint_clips.is_empty())?;
        let (entry, behavior) = self.get(node)?;
        let (index, route) = (behavior.current_waypoint()? as i64, object_of::<Node>(entry.spec.route)?);
        let child = (index < Direct::of(&route).get_child_count()).then(|| Direct::of(&route).get_child(&index))?;
        self.waypoint_clips.get(&child).cloned()
    }
}

/// The guard of that node, in either dimension, with its behaviour.
pub fn with_guard(server: &mut Server, node: Id) -> Option<(&mut Guard, Option<&mut Behavior>)> {
    let Server { three, two, behaviors, .. } = server;
    Some((three.guard_mut(node).or_else(|| two.guard_mut(node))?, behaviors.of_guard_mut(node)))
}

/// Runs what may tell a guard something, and records that if it does.
pub fn tell(
    server: &mut Server,
    node: Id,
    caller: impl FnOnce(&mut NodeNames) -> Caller,
    tell: impl FnOnce(&mut Guard, Option<&mut Behavior>),
) {
    let Server { three, two, behaviors, recording, .. } = server;
    if let Some(guard) = three.guard_mut(node).or_else(|| two.guard_mut(node)) {
        recording.tell(node, guard, caller, |guard| tell(guard, behaviors.of_guard_mut(node)));
    }
}

/// Passes a guard's call to those who hear it.
pub fn tell_squad(server: &mut Server, caller: Id, call: &SquadCall) -> Option<()> {
    let behaviors = &server.behaviors;
    let entry = behaviors.entries.get(behaviors.of_guard.get(&caller)?)?;
    let (space, crowd) = (entry.group?, &behaviors.groups.get(&entry.group)?.crowd);
    let listeners = crowd.listeners(entry.key).filter_map(|key| behaviors.guard_of(space, key));
    for listener in listeners.collect::<SmallVec<[_; 32]>>() {
        tell(
            server,
            listener,
            |names| Caller::Guard(names.of(caller)),
            |guard, behavior| {
                behavior.filter(|_| guard.is_active()).into_iter().for_each(|behavior| behavior.hear_call(call, guard));
            },
        );
    }
    Some(())
}
