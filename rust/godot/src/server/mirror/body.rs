//! Reads a body or an area, with no allocation while it keeps its shapes.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::occluders::mirror::{Piece, Replica};

use super::Mirrored;
use super::reading::{MirrorWriter, Reader, STEPS_PER_PIECE};
use crate::engine::convert::id_of;

/// Asking about an owner that is gone is an engine error, and listing owners allocates. So the list is kept while
/// all were made by nodes, whose coming and going restarts the reader.
pub struct BodyReader<D: Mirrored> {
    body: Gd<D::Collider>,
    rid: Rid,
    owners: SmallVec<[u32; 4]>,
    /// How many shapes physics had when the owners were listed. `None` if the list cannot be trusted.
    listed: Option<i32>,
    /// The owner to read next, and the looks taken so far.
    next: usize,
    looks: usize,
    /// Whether each owner's node has been noted since the owners were listed.
    is_noted: bool,
    has_scripted_owner: bool,
    is_scenery: bool,
    /// Whether a shape has been disabled, or on no mirrored layer, in any pass.
    was_incomplete: bool,
}

impl<D: Mirrored> BodyReader<D> {
    pub fn new(body: Gd<D::Collider>) -> BodyReader<D> {
        BodyReader {
            rid: D::rid(&body),
            is_scenery: D::is_scenery(&body),
            body,
            owners: SmallVec::new(),
            listed: None,
            next: 0,
            looks: 0,
            is_noted: false,
            has_scripted_owner: false,
            was_incomplete: false,
        }
    }

    fn list_owners(&mut self, shapes: i32, writer: &mut MirrorWriter) {
        let owners = D::owners(&self.body);
        let owners = owners.as_slice().iter().map(|&owner| owner as u32);
        writer.budget.spend(1 + owners.len() / 32);
        if self.listed.replace(shapes) != Some(shapes) || !owners.clone().eq(self.owners.iter().copied()) {
            // The audit's pace was set for the shapes that it had, so a change is followed up at once.
            writer.budget.looks = writer.budget.looks.saturating_add(i64::from(shapes) + owners.len() as i64);
            self.owners.clear();
            self.owners.extend(owners);
            (self.next, self.looks, self.is_noted, self.has_scripted_owner) = (0, 0, false, false);
        }
    }

    fn read_owner(&mut self, owner: u32, layers: u32, writer: &mut MirrorWriter) -> Option<()> {
        if !self.is_noted {
            match D::owner_node(&self.body, owner) {
                Some(node) => drop(writer.shape_nodes.insert(node, id_of(&self.body))),
                None => self.has_scripted_owner = true,
            }
        }
        writer.pieces.clear();
        let (local, count) = D::owner(&self.body, owner).unwrap_or_default();
        self.was_incomplete |= count == 0;
        for resource in (0..count).filter_map(|index| D::owner_shape(&self.body, owner, index)) {
            let shape = writer.shape_cache.shape::<D>(resource, &mut writer.budget)?;
            writer.pieces.push(Piece { shape, local: local * D::shape_frame(), layers });
        }
        Some(())
    }
}

impl<D: Mirrored> Reader for BodyReader<D> {
    fn read(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize> {
        let layers = D::layers(&self.body) & writer.mirror.layers();
        // A body whose processing is disabled may have left its space.
        let presence = (layers != 0).then(|| D::presence(self.rid, replica.identity().area));
        let Some((_, shapes)) = presence.filter(|(space, _)| *space == writer.space) else {
            self.restart();
            self.was_incomplete = true;
            writer.budget.look(1);
            return writer.trim(replica, 0).map(|()| 1);
        };
        if self.listed != Some(shapes) {
            writer.budget.begin((shapes as usize).saturating_sub(replica.len()) * STEPS_PER_PIECE)?;
        }
        if self.listed != Some(shapes) || self.has_scripted_owner || !self.is_noted {
            self.list_owners(shapes, writer);
        }
        while let Some(&owner) = self.owners.get(self.next) {
            self.read_owner(owner, layers, writer)?;
            let looks = writer.pieces.len().max(1);
            writer.budget.look(looks);
            writer.file(replica, self.next);
            (self.next, self.looks) = (self.next + 1, self.looks + looks);
            (self.next == self.owners.len() || writer.budget.can_look()).then_some(())?;
        }
        writer.trim(replica, self.owners.len())?;
        writer.budget.look(usize::from(self.owners.is_empty()));
        (self.next, self.is_noted) = (0, true);
        Some(std::mem::take(&mut self.looks).max(1))
    }

    fn restart(&mut self) {
        self.listed = None;
    }

    fn is_fixed(&self) -> bool {
        self.is_scenery && !self.was_incomplete
    }
}
