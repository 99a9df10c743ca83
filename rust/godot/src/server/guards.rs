//! Guards entering, changing and leaving.

use std::fmt::Display;

use godot::builtin::AnyArray;
use godot::prelude::*;
use stealth_core::guard::{GuardSettings, Status};
use stealth_core::{Guard, Id, Pose};

use super::identity::Identity;
use super::{Place, Realm, Served, zones};
use crate::engine::convert::{id_of, object_of};
use crate::engine::direct::Placed;
use crate::engine::{report, tree};

/// What kind of node a core guard serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Guard,
    /// A cone on its own. It runs on every peer, and its signals are the cone's to emit.
    Sensor,
}

/// A guard node's settings.
pub struct GuardSpec {
    pub role: Role,
    pub enabled: bool,
    /// Its view has the main and close zones only, and its body is not set.
    pub settings: GuardSettings,
    /// `None` while there are none and no script could add one unnoticed.
    pub extra_zones: Option<AnyArray>,
    pub eye: Id,
    pub body: Id,
    pub model_front: bool,
}

/// Ties a core guard to its nodes.
pub struct GuardLink<D: Served> {
    /// Alive for as long as the link is kept.
    pub node: Gd<D::Node>,
    /// These two may be freed at any time.
    pub eye: Option<Gd<D::Node>>,
    pub body: Option<Gd<D::Node>>,
    pub meter: Option<Gd<Node>>,
    pub(super) zones: Option<Box<zones::Watch>>,
    pub(super) identity: Identity,
    pub role: Role,
    pub model_front: bool,
    pub enabled: bool,
    pub in_tree: bool,
    pub can_process: bool,
    /// Its transform is not finite, or has collapsed.
    pub is_broken: bool,
    pub(super) warned: u8,
}

/// The messages that a guard gives only once.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Transform,
    Script,
    Threads,
    Zones,
    Argument,
}

impl<D: Served> GuardLink<D> {
    /// The node that it looks from.
    #[inline]
    pub fn eye_node(&self) -> &Gd<D::Node> {
        self.eye.as_ref().and_then(tree::in_tree).unwrap_or(&self.node)
    }

    /// The eye as it is now. The core guard's is that of its last look.
    #[inline(always)]
    pub fn pose(&self) -> Option<Pose> {
        if !self.in_tree {
            return None;
        }
        // SAFETY: `eye_node` has checked a separate eye, and a guard's own node is in the tree, as it has not told
        // the server of leaving it.
        D::pose(unsafe { Placed::global_transform_unchecked(self.eye_node()) }, self.model_front)
    }

    /// Whether another peer simulates it.
    pub fn is_puppet(&self) -> bool {
        self.identity.is_puppet
    }

    pub(super) fn status(&self) -> Status {
        if !self.enabled || !self.in_tree || self.is_broken || self.is_puppet() {
            Status::Off
        } else if self.can_process {
            Status::Active
        } else {
            Status::Paused
        }
    }

    pub fn warn(&self, text: impl Display) {
        report::warn(&self.node.clone().upcast(), text);
    }

    pub(super) fn warn_once(&mut self, topic: Topic, text: impl Display) {
        if self.warned & (1 << topic as u8) == 0 {
            self.warned |= 1 << topic as u8;
            self.warn(text);
        }
    }
}

impl<D: Served> Realm<D> {
    /// Registers a guard that has entered the tree, or brings one back with its memory.
    pub fn enter_guard(&mut self, id: Id, spec: GuardSpec) {
        let Some(node) = object_of::<D::Node>(id) else { return };
        let base: Gd<Node> = node.clone().upcast();
        let Some(space) = self.space_for(&base) else { return };
        if !self.places.contains_key(&id) {
            self.insert_guard(space, Guard::default(), GuardLink::new(node, spec.role));
        }
        self.move_guard(id, space);
        let place = self.places[&id];
        let link = &mut self.spaces[space].links[place.guard];
        // One that was only reparented has not missed a tick, and need not wait for the level's collision.
        let was_away = std::mem::take(&mut link.identity.was_away);
        (link.in_tree, link.can_process) = (true, base.can_process());
        link.identity.join(&base, &mut self.peers);
        if was_away {
            self.spaces[space].world.guard_mut(place.guard).into_iter().for_each(Guard::warm_up);
            self.spaces[space].checks.add_newcomer(place.guard);
        }
        self.configure_guard(id, spec);
    }

    /// Takes over a guard's settings. Nothing happens before it has entered the tree.
    pub fn configure_guard(&mut self, id: Id, spec: GuardSpec) {
        let Some((guard, link)) = self.guard_and_link(id) else { return };
        let before = guard.settings().clone();
        let named = |node: Id| object_of::<D::Node>(node);
        (link.eye, link.model_front, link.enabled) = (named(spec.eye), spec.model_front, spec.enabled);
        if link.in_tree {
            link.body = named(spec.body).or_else(|| tree::body_above::<D>(&link.node.clone().upcast()));
        }
        // A guard with no body stands for its own, so that its children neither blind nor startle it.
        let body = link.body.as_ref().map_or(id, id_of);
        guard.configure(|settings| {
            *settings = spec.settings;
            settings.body = body;
            if let Some(extra) = &spec.extra_zones {
                settings.view = zones::view_with(&settings.view, extra);
            }
        });
        link.zones = spec.extra_zones.map(|array| Box::new(zones::Watch::new(array)));
        link.check_zone_count();
        if link.in_tree {
            guard.set_status(link.status());
        }
        let (after, role) = (guard.settings().clone(), link.role);
        self.discovery.replace_guard(id, role, Some(&before).filter(|before| before.body != Id::NONE), Some(&after));
    }

    /// The guard has left the tree. Unless it is back by the next tick, it loses sight of everything.
    pub fn exit_guard(&mut self, id: Id) {
        self.guard_and_link(id).into_iter().for_each(|(_, link)| link.in_tree = false);
    }

    /// Its `process_mode`, or the tree's pause, has changed.
    pub fn set_guard_processing(&mut self, id: Id, can_process: bool) {
        if let Some((guard, link)) = self.guard_and_link(id).filter(|(_, link)| link.in_tree) {
            link.can_process = can_process;
            guard.set_status(link.status());
        }
    }

    /// The guard is about to be freed.
    pub fn remove_guard(&mut self, id: Id) {
        if let Some((guard, link)) = self.take_guard(id) {
            self.discovery.replace_guard(id, link.role, Some(guard.settings()), None);
        }
    }

    pub(super) fn move_guard(&mut self, id: Id, space: super::SpaceId) {
        if self.places.get(&id).is_some_and(|place| place.space != space)
            && let Some((mut guard, link)) = self.take_guard(id)
        {
            guard.set_status(Status::Off);
            guard.warm_up();
            guard.set_status(link.status());
            self.insert_guard(space, guard, link);
        }
    }

    fn insert_guard(&mut self, space: super::SpaceId, guard: Guard, link: GuardLink<D>) {
        let guard = self.spaces[space].world.add_guard(guard);
        self.places.insert(id_of(&link.node), Place { space, guard });
        self.spaces[space].links.insert(guard, link);
    }

    fn take_guard(&mut self, id: Id) -> Option<(Guard, GuardLink<D>)> {
        let place = self.places.remove(&id)?;
        let space = &mut self.spaces[place.space];
        space.world.remove_guard(place.guard).zip(space.links.remove(place.guard))
    }
}

impl<D: Served> GuardLink<D> {
    fn new(node: Gd<D::Node>, role: Role) -> GuardLink<D> {
        GuardLink {
            node,
            eye: None,
            body: None,
            meter: None,
            zones: None,
            identity: Identity::new(role),
            role,
            model_front: false,
            enabled: true,
            in_tree: false,
            can_process: true,
            is_broken: false,
            warned: 0,
        }
    }
}
