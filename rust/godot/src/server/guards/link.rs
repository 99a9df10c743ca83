//! One guard node, as the server knows it.

use std::fmt::Display;

use godot::builtin::AnyArray;
use godot::prelude::*;
use stealth_core::guard::{GuardSettings, Status};
use stealth_core::{Id, Pose};

use super::identity::Identity;
use super::zones;
use crate::engine::direct::Placed;
use crate::engine::{report, tree};
use crate::server::ServerDim;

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
pub struct GuardLink<D: ServerDim> {
    /// Alive for as long as the link is kept.
    pub node: Gd<D::Node>,
    /// These two may be freed at any time.
    pub eye: Option<Gd<D::Node>>,
    pub body: Option<Gd<D::Node>>,
    /// What an animator turns with the head.
    pub head: Id,
    pub meter: Option<Gd<Node>>,
    pub zones: Option<Box<zones::Watch>>,
    pub identity: Identity,
    pub role: Role,
    pub model_front: bool,
    pub enabled: bool,
    pub in_tree: bool,
    pub can_process: bool,
    /// It looks for `sense_now`, even if it is paused.
    pub is_called: bool,
    /// The tick on which it came into the level.
    pub entered_at: u64,
    /// Its transform is not finite, or has collapsed.
    pub is_broken: bool,
    pub warned: u8,
}

/// The messages that a guard gives only once.
#[derive(Clone, Copy)]
pub enum Topic {
    Transform,
    Script,
    Threads,
    Zones,
    Argument,
}

impl<D: ServerDim> GuardLink<D> {
    pub fn new(node: Gd<D::Node>, role: Role) -> GuardLink<D> {
        GuardLink {
            node,
            eye: None,
            body: None,
            head: Id::NONE,
            meter: None,
            zones: None,
            identity: Identity::new(role),
            role,
            model_front: false,
            enabled: true,
            in_tree: false,
            can_process: true,
            is_called: false,
            entered_at: 0,
            is_broken: false,
            warned: 0,
        }
    }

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

    pub fn status(&self) -> Status {
        if !self.enabled || !self.in_tree || self.is_broken || self.is_puppet() {
            Status::Off
        } else if self.can_process || self.is_called {
            Status::Active
        } else {
            Status::Paused
        }
    }

    pub fn warn(&self, text: impl Display) {
        report::warn(&self.node.clone().upcast(), text);
    }

    pub fn warn_once(&mut self, topic: Topic, text: impl Display) {
        if self.warned & (1 << topic as u8) == 0 {
            self.warned |= 1 << topic as u8;
            self.warn(text);
        }
    }
}
