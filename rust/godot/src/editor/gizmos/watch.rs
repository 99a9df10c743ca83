//! Notices when a gizmo is out of date. It also depends on an eye, zones and waypoints, which tell nobody that they
//! changed, so the nodes are looked at in turn.

use std::collections::BTreeMap;

use godot::prelude::*;

use super::subject::{Subject, has_gizmo};
use crate::editor::base::tree::lineage;
use crate::editor::base::{routes, selection};

/// How many nodes are looked at in a frame, besides those that are selected.
const PER_FRAME: usize = 8;

/// The subject, and whether it is shown in full.
pub type ConeDim = Option<(Subject, bool)>;

#[derive(Default)]
pub struct Watch {
    drawn: BTreeMap<InstanceId, ConeDim>,
    cursor: usize,
}

impl Watch {
    /// What to draw for a node now.
    pub fn draw(&mut self, node: &Gd<Node>) -> ConeDim {
        let shown = shown(node, &selection::selected());
        self.drawn.insert(node.instance_id(), shown.clone());
        shown
    }

    /// Nodes that differ from how they were last drawn. Each is forgotten until it is drawn again.
    pub fn stale(&mut self) -> Vec<Gd<Node>> {
        if self.drawn.is_empty() {
            return Vec::new();
        }
        let selected = selection::selected();
        self.cursor = if self.cursor + PER_FRAME < self.drawn.len() { self.cursor + PER_FRAME } else { 0 };
        let in_turn = self.drawn.keys().skip(self.cursor).take(PER_FRAME).copied();
        let near = selected.iter().take(PER_FRAME).flat_map(lineage).filter(has_gizmo).map(|node| node.instance_id());
        let ids: Vec<InstanceId> = in_turn.chain(near).collect();
        let is_stale = |id: InstanceId| {
            let node = Gd::<Node>::try_from_instance_id(id).ok();
            let known = self.drawn.get(&id)?;
            if node.as_ref().is_some_and(|node| *known == shown(node, &selected)) {
                return None;
            }
            self.drawn.remove(&id);
            node
        };
        ids.into_iter().filter_map(is_stale).collect()
    }
}

/// A guard is shown in full while its body, one of its children or its route is selected too.
fn shown(node: &Gd<Node>, selected: &[Gd<Node>]) -> ConeDim {
    let subject = Subject::read(node)?;
    let route = node.get_children().iter_shared().find_map(|child| routes::route_of(&child));
    let is_body = |other: &Gd<Node>| other.is_class("CollisionObject3D") || other.is_class("CollisionObject2D");
    let concerns = |other: &Gd<Node>| {
        lineage(other).any(|above| above == *node || Some(&above) == route.as_ref())
            || (other.is_ancestor_of(node) && is_body(other))
    };
    Some((subject, selected.iter().take(PER_FRAME).any(concerns) || selected.contains(node)))
}
