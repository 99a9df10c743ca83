//! A node with collision, and its copy.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::occluders::mirror::{Identity, Replica};

use super::Mirrored;
use super::body::BodyReader;
use super::reading::{Comparison, MirrorWriter, Reader};
use crate::engine::convert::id_of;
use crate::engine::{ColliderKind, Owners, tree};

/// A move of no more pieces than this is made at once and takes nothing from the tick's budget, so that a crowd of
/// bodies cannot keep the mirror from being ready.
const FEW_PIECES: usize = 64;
/// For how many of the watch's periods a source that has changed is expected to change again.
const UNREST: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveNotifier {
    None,
    Ordered,
    Attached(Id),
}

pub struct Source<D: Mirrored> {
    node: Gd<D::Node>,
    reader: Box<dyn Reader>,
    pub replica: Replica,
    pub move_notifier: MoveNotifier,
    /// Tells it from an earlier source of the same node.
    pub serial: u64,
    /// The looks that its last pass took.
    pub weight: usize,
    /// It waits to be read, and the mirror is withheld until then.
    pub is_urgent: bool,
    /// A pass has begun and not ended.
    pub is_midway: bool,
    /// Set when its copy changes, and counted down by the watch.
    pub unrest: u8,
    /// It is on the list of [`Watch`](super::upkeep::Watch).
    pub is_watched: bool,
}

/// How the node's pieces are to be filed. `None` if it belongs to a target.
pub fn identify(node: &Gd<Node>, kind: ColliderKind, owners: &Owners, rigid_shapes: bool) -> Option<Identity> {
    let ownership = owners.get(id_of(node));
    let bodies = ownership.map_or(&[][..], |ownership| &ownership.bodies);
    // Physics names a `TileMap` for a hit on one of its layers.
    let parent = (kind == ColliderKind::Builder).then(|| node.get_parent()).flatten();
    let map = parent.filter(|parent| parent.is_class("TileMap"));
    ownership.is_none_or(|ownership| ownership.target == Id::NONE).then(|| Identity {
        id: id_of(map.as_ref().unwrap_or(node)),
        owner: bodies.first().copied().unwrap_or_default(),
        area: kind == ColliderKind::Area,
        left_to_host: bodies.len() > 1,
        rigid_shapes,
    })
}

impl<D: Mirrored> Source<D> {
    /// `None` if the node has no collision that could be read.
    pub fn new(node: Gd<Node>, identity: Identity, serial: u64) -> Option<Source<D>> {
        let reader = match node.clone().try_cast::<D::Collider>() {
            Ok(body) => Box::new(BodyReader::<D>::new(body)),
            Err(node) => D::builder(node)?,
        };
        let node = node.try_cast().ok()?;
        let replica = Replica::new(identity, D::transform(&node));
        Some(Source {
            node,
            reader,
            replica,
            move_notifier: MoveNotifier::None,
            serial,
            weight: 0,
            is_urgent: false,
            is_midway: false,
            unrest: 0,
            is_watched: false,
        })
    }

    /// Whether it can be expected to stay where its copy is.
    pub fn is_at_rest(&self) -> bool {
        self.unrest == 0 && self.is_fixed()
    }

    pub fn is_fixed(&self) -> bool {
        self.node.is_instance_valid() && self.reader.is_fixed()
    }

    pub fn compare(&mut self) -> Option<Comparison> {
        self.node.is_instance_valid().then(|| self.reader.compare())?
    }

    pub fn has_cells(&self) -> bool {
        self.reader.has_cells()
    }

    pub fn is_late(&self) -> bool {
        self.reader.is_late()
    }

    pub fn restart(&mut self) {
        self.reader.restart();
    }

    /// Goes on with a pass. `None` if the budget ran out; else the looks that the pass took.
    pub fn read(&mut self, writer: &mut MirrorWriter) -> Option<usize> {
        if !self.node.is_instance_valid() {
            return Some(1);
        }
        let (changes, was_copied) = (writer.changes, self.weight > 0 && !self.replica.is_empty());
        let looks = self.reader.read(&mut self.replica, writer);
        // Without a move notifier it may have moved unnoticed, and an urgent pass may be asked for before a move
        // notifier has spoken.
        if !self.replica.is_empty() && (self.is_urgent || !matches!(self.move_notifier, MoveNotifier::Attached(_))) {
            self.replica.set_frame(D::transform(&self.node));
        }
        let looks = writer.follow(&mut self.replica).and(looks);
        if was_copied && writer.changes != changes {
            self.unrest = UNREST;
        }
        self.is_midway = looks.is_none();
        looks
    }

    /// Follows the node. False if it has too many pieces to do so within the budget.
    pub fn follow(&mut self, writer: &mut MirrorWriter) -> bool {
        if let Some(node) = tree::in_tree(&self.node) {
            self.replica.set_frame(D::transform(node));
        }
        if self.replica.len() > FEW_PIECES {
            return writer.follow(&mut self.replica).is_some();
        }
        while self.replica.follow(&mut writer.mirror).is_some() {}
        true
    }
}
