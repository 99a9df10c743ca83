//! Emits the last `target_lost` and `target_exited` of a guard or cone that goes for good.

use godot::prelude::*;
use stealth_core::Id;

use super::class::NodeEvent;
use crate::engine::convert::id_of;
use crate::engine::{Dim2, Dim3, tree};
use crate::server::cones::{ConeDim, requests};
use crate::server::guards::leaving;
use crate::server::guards::publish;

/// Follows the life of a guard or a cone.
#[derive(Default)]
pub struct Sightings {
    owner_at_entry: Id,
}

impl Sightings {
    /// What it returns emits signals, so call that with the node unbound.
    pub fn follow(
        &mut self,
        node: Gd<Node>,
        event: NodeEvent,
        are_open: fn(Id) -> bool,
        end: fn(Id),
    ) -> impl FnOnce() + use<> {
        if event == NodeEvent::Entered {
            self.owner_at_entry = leaving::owner_of(&node);
            leaving::watch_scenes_above(&node, end_all_under);
        }
        let (id, owner) = (id_of(&node), self.owner_at_entry);
        let must_end = move || are_open(id) && leaving::is_game_running();
        move || match event {
            NodeEvent::Exited if must_end() => leaving::if_for_good(&node, owner, move || end(id)),
            NodeEvent::Freed if must_end() => end(id),
            _ => {}
        }
    }
}

fn end_all_under(scene: &Gd<Node>) {
    fn end<D: ConeDim>(node: Id) {
        if publish::has_sightings::<D>(node) {
            publish::end_sightings::<D>(node);
        }
        if requests::has_sightings::<D>(node) {
            requests::end_sightings::<D>(node);
        }
    }
    let mut nodes = Vec::new();
    tree::walk(scene, &mut |node| nodes.push(id_of(node)));
    for node in nodes {
        end::<Dim3>(node);
        end::<Dim2>(node);
    }
}
