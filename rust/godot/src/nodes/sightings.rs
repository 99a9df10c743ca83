//! Gives each `target_spotted` its `target_lost`, and each `target_entered` its `target_exited`, when the observer goes.

use godot::prelude::*;
use stealth_core::Id;

use super::class::Lifecycle;
use crate::engine::convert::id_of;
use crate::server::guards::leaving::{self, OwnerCount};

/// Follows the life of a guard or a cone.
#[derive(Default)]
pub struct Sightings(OwnerCount);

impl Sightings {
    /// What it returns emits signals, so call that with the node unbound.
    pub fn follow(
        &mut self,
        node: Gd<Node>,
        life: Lifecycle,
        are_open: fn(Id) -> bool,
        end: fn(Id),
    ) -> impl FnOnce() + use<> {
        if life == Lifecycle::Entered {
            self.0 = OwnerCount::of(&node);
        }
        let (id, at_entry) = (id_of(&node), self.0);
        let must_end = move || are_open(id) && leaving::is_game_running();
        move || match life {
            Lifecycle::Exited if must_end() => leaving::if_for_good(&node, at_entry, move || end(id)),
            Lifecycle::Freed if must_end() => end(id),
            _ => {}
        }
    }
}
