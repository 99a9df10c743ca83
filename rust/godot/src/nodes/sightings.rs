//! Gives each `target_spotted` its `target_lost`, and each `target_entered` its `target_exited`, when the observer goes.

use godot::prelude::*;
use stealth_core::Id;

use super::class::Life;
use crate::engine::convert::id_of;
use crate::server::leaving::{self, OwnerCount};

/// A guard's or a cone's signals, by its node.
#[derive(Clone, Copy)]
pub struct Sightings {
    pub are_open: fn(Id) -> bool,
    pub end: fn(Id),
}

impl Sightings {
    /// It emits, so the node must not be bound.
    pub fn follow(self, node: &Gd<Node>, life: Life, at_entry: OwnerCount) {
        let id = id_of(node);
        if !matches!(life, Life::Exited | Life::Freed) || !(self.are_open)(id) || !leaving::is_game_running() {
            return;
        }
        match life {
            Life::Exited => leaving::if_for_good(node, at_entry, move || (self.end)(id)),
            _ => (self.end)(id),
        }
    }
}
