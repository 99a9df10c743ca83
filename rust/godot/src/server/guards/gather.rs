//! Reads guards' nodes into the core.

use godot::prelude::*;
use stealth_core::guard::Status;
use stealth_core::{Guard, Id};

use super::identity::Peers;
use super::{GuardLink, Topic, zones};
use crate::engine::convert::id_of;
use crate::engine::tree;
use crate::server::{DimensionState, ServerDim, Space, guards};

/// Advances each guard's schedule, and reads the eyes of those that will look or listen.
pub fn read_guards<D: ServerDim>(space: &mut Space<D>, delta: f32, peers: &mut Peers, peers_changed: bool) {
    let has_noise = space.world.has_noise();
    for (id, guard) in space.world.guards_mut() {
        let link = &mut space.links[id];
        if !link.in_tree {
            link.identity.was_away = true;
            guard.set_status(Status::Off);
            continue;
        }
        if link.zones.is_some() {
            link.follow_zones(guard);
        }
        if peers_changed || guard.is_warming_up() {
            link.identity.join(&link.node.clone().upcast(), peers);
            guard.set_status(link.status());
        } else if link.is_puppet() {
            link.identity.rejoin(&link.node, peers);
            guard.set_status(link.status());
        }
        if guard.advance(delta) || (has_noise && guard.is_active()) || link.is_broken {
            link.read_eye(guard);
        }
    }
}

impl<D: ServerDim> GuardLink<D> {
    #[inline]
    pub fn read_eye(&mut self, guard: &mut Guard) {
        let pose = self.pose();
        if let Some(pose) = pose {
            guard.set_eye(pose);
        }
        if pose.is_none() != self.is_broken {
            self.set_broken(guard, pose.is_none());
        }
    }

    #[cold]
    fn set_broken(&mut self, guard: &mut Guard, is_broken: bool) {
        self.is_broken = is_broken;
        guard.set_status(self.status());
        if is_broken {
            self.warn_once(
                Topic::Transform,
                "the eye's global transform is not finite or has a scale of zero, so it senses nothing until that is \
                 mended. A scale of zero is no way to switch it off.",
            );
        }
    }

    pub fn read_feet(&self, guard: &mut Guard) {
        guard.set_feet(self.body.as_ref().and_then(tree::in_tree).map(D::position));
    }

    pub fn follow_zones(&mut self, guard: &mut Guard) {
        let Some(watch) = &mut self.zones else { return };
        if watch.poll() {
            guard.configure(|settings| settings.view = zones::view_with(&settings.view, &watch.array));
            self.check_zone_count();
        }
    }

    pub fn check_zone_count(&mut self) {
        let (count, most) = (self.zones.as_ref().map_or(0, |watch| watch.array.len()), zones::MOST_ZONES);
        if count > most {
            self.warn_once(
                Topic::Zones,
                format_args!("extra_zones has {count} zones, but only the first {most} count."),
            );
        }
    }
}

/// Checks a share of the guards for what changes with no notice: their viewport's world, and their identity.
pub fn audit_guards<D: ServerDim>(state: &mut DimensionState<D>, turn: usize, turns: usize) {
    let mut strays: Vec<(Id, Gd<Node>)> = Vec::new();
    for space in state.spaces.values_mut() {
        // The ray caster's viewport is nearly always the guards' own, so only its loss calls for a closer look.
        let may_have_moved = !space.caster.is_in(space.rid);
        let count = space.world.guards().len();
        let share = if may_have_moved { 0..count } else { count * turn / turns..count * (turn + 1) / turns };
        for (id, guard) in space.world.guards_mut().skip(share.start).take(share.len()) {
            let link = &mut space.links[id];
            if !link.in_tree {
                continue;
            }
            let node: &Node = link.node.upcast_ref();
            link.identity.read_authority(&link.node, &mut state.peers);
            link.identity.read_script(node);
            guard.set_status(link.status());
            if may_have_moved && D::space_of(&link.node.clone().upcast()) != Some(space.rid) {
                strays.push((id_of(&link.node), link.node.clone().upcast()));
            }
        }
    }
    for (id, node) in strays {
        if let Some(space) = state.space_for(&node) {
            guards::move_guard(state, id, space);
            state.discovery.reconsider_all();
        }
    }
}
