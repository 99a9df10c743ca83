//! Works out what it means for the mirror that a node has entered or left the tree, or has changed hands.

use godot::prelude::*;
use stealth_core::Id;

use super::super::source::{MoveNotifier, Source, identify};
use super::Upkeep;
use crate::engine::Owners;
use crate::engine::convert::{id_of, object_of};
use crate::server::ServerDim;
use crate::server::targets::discovery::Discovery;

/// The steps that it takes to make a source.
pub const SOURCE_STEPS: usize = 4;

impl<D: ServerDim> Upkeep<D> {
    /// `None` if the budget ran out.
    pub(super) fn examine_all(&mut self, discovery: &Discovery<D>, owners: &Owners) -> Option<()> {
        while !self.doubtful.is_empty() {
            self.writer.budget.can_work().then_some(())?;
            let id = self.doubtful.pop_front()?;
            self.writer.budget.spend(1);
            if discovery.collider(id).is_some() || self.sources.contains_key(&id) {
                self.examine_source(id, discovery, owners);
            } else {
                self.examine_child(id);
            }
        }
        Some(())
    }

    fn examine_source(&mut self, id: Id, discovery: &Discovery<D>, owners: &Owners) {
        self.writer.budget.spend(SOURCE_STEPS);
        let node =
            object_of::<Node>(id).filter(|node| node.is_inside_tree() && D::space_of(node) == Some(self.writer.space));
        let is_left_out =
            |node: &Gd<Node>| self.is_scenery && !super::scenery::is_scenery(node, discovery.collider(id));
        let found = node
            .filter(|node| !is_left_out(node))
            .and_then(|node| Some((identify(&node, discovery.collider(id)?.kind, owners, self.rigid_shapes)?, node)));
        let identity = found.as_ref().map(|found| found.0);
        if self.sources.get(&id).map(|source| source.replica.identity()) != identity {
            self.discard(id);
            self.serials += 1;
            if let Some(source) = found.and_then(|(identity, node)| Source::<D>::new(node, identity, self.serials)) {
                self.rounds[usize::from(source.has_cells())].join(id, self.serials);
                self.sources.insert(id, Box::new(source));
            }
        }
        self.review(id);
    }

    /// A node with no collision of its own matters if it is a body's shape, or a move notifier that somebody has
    /// removed.
    fn examine_child(&mut self, id: Id) {
        let node = object_of::<Node>(id);
        let parent = node.as_ref().and_then(|node| node.get_parent()).map_or(Id::NONE, |parent| id_of(&parent));
        if let Some(&body) = self.move_notifiers.get(&id) {
            if parent != body
                && let Some(source) = self.sources.get_mut(&body)
            {
                source.move_notifier = MoveNotifier::None;
                self.move_notifiers.remove(&id);
                self.retired.push(id);
                self.hasten(body);
            }
            return;
        }
        if let Some(body) = self.writer.shape_nodes.remove(&id) {
            self.hasten(body);
        }
        if self.sources.contains_key(&parent) && node.and_then(D::as_shape).is_some() {
            self.hasten(parent);
        }
    }

    pub(super) fn discard(&mut self, id: Id) {
        let Some(source) = self.sources.remove(&id) else { return };
        self.rounds[usize::from(source.has_cells())].weight -= source.weight;
        if let MoveNotifier::Attached(move_notifier) = source.move_notifier {
            self.move_notifiers.remove(&move_notifier);
            self.retired.extend(object_of::<Node>(move_notifier).map(|_| move_notifier));
        }
        self.rubble.push(source.replica);
    }
}
