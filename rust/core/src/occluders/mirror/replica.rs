//! The colliders that stand for one of the host's objects.

use glam::{Affine3A, Mat3A, Vec3};
use smallvec::SmallVec;

use super::{Collider, ColliderKey, Mirror, Shape};
use crate::Id;

/// One shape of an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub shape: Shape,
    /// From the shape's space to the object's.
    pub local: Affine3A,
    pub layers: u32,
}

/// What all the pieces of an object have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// What a hit reports.
    pub id: Id,
    /// The guard's body that it lies under.
    pub owner: Id,
    pub area: bool,
    /// Rays that reach it are the host's to answer, as when it lies under the bodies of several guards.
    pub left_to_host: bool,
    /// The host cannot shear a shape or squash a round one, and uses some other scale. Such pieces are left to it.
    pub rigid_shapes: bool,
}

struct Part {
    piece: Piece,
    key: ColliderKey,
}

/// An object's pieces in a [`Mirror`], in numbered slots that are replaced one at a time. They move together.
pub struct Replica {
    identity: Identity,
    frame: Affine3A,
    slots: SmallVec<[SmallVec<[Part; 1]>; 1]>,
    len: usize,
    /// How many slots are still to follow the frame, counted from the first.
    lagging: usize,
    /// Some piece is distorted. If the frame's own scale is uneven, the host then changes that for all of them.
    distorted: bool,
}

impl Replica {
    /// `frame` leads from the object's space to the world.
    pub fn new(identity: Identity, frame: Affine3A) -> Replica {
        Replica { identity, frame, slots: SmallVec::new(), len: 0, lagging: 0, distorted: false }
    }

    pub fn identity(&self) -> Identity {
        self.identity
    }

    /// How many pieces it has.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes these the pieces of a slot, and says how many colliders that added or removed.
    pub fn set(&mut self, slot: usize, pieces: &[Piece], mirror: &mut Mirror) -> usize {
        let held = self.slots.get(slot).map_or(&[][..], |parts| parts);
        if held.iter().map(|part| &part.piece).eq(pieces) {
            return 0;
        }
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, SmallVec::new);
        }
        let parts = pieces.iter().map(|piece| {
            let stand_in = self.stand_in(piece);
            Part { piece: piece.clone(), key: mirror.insert(self.collider(piece, stand_in)) }
        });
        let parts = parts.collect();
        let old = std::mem::replace(&mut self.slots[slot], parts);
        old.iter().for_each(|part| mirror.remove(part.key));
        self.len = self.len + pieces.len() - old.len();
        pieces.len() + old.len()
    }

    /// Empties the last slot if there are more than `keep`, and says how many pieces it had.
    pub fn pop(&mut self, keep: usize, mirror: &mut Mirror) -> Option<usize> {
        let last = self.slots.len().checked_sub(1).filter(|&last| last >= keep)?;
        let count = self.set(last, &[], mirror);
        self.slots.pop();
        self.lagging = self.lagging.min(last);
        Some(count)
    }

    /// The pieces get there through [`Replica::follow`], so that moving a whole level can be spread over ticks.
    pub fn set_frame(&mut self, frame: Affine3A) {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.lagging = self.slots.len();
        }
    }

    /// Brings one slot to the frame and says how many pieces it has. `None` once all are there.
    pub fn follow(&mut self, mirror: &mut Mirror) -> Option<usize> {
        self.lagging = self.lagging.checked_sub(1)?;
        let slot = self.lagging;
        for at in 0..self.slots[slot].len() {
            let Part { ref piece, key } = self.slots[slot][at];
            if !self.identity.rigid_shapes {
                mirror.set_transform(key, self.frame * piece.local);
                continue;
            }
            let piece = piece.clone();
            let stand_in = self.stand_in(&piece);
            let collider = self.collider(&piece, stand_in);
            if mirror.get(key).is_some_and(|held| held.shape == collider.shape) {
                mirror.set_transform(key, collider.transform);
            } else {
                mirror.remove(key);
                self.slots[slot][at].key = mirror.insert(collider);
            }
        }
        Some(self.slots[slot].len())
    }

    /// Whether the host may give the piece another form than its transform says.
    fn stand_in(&mut self, piece: &Piece) -> bool {
        if !self.identity.rigid_shapes {
            return false;
        }
        let own = piece.shape.is_distorted_by(self.frame.matrix3 * piece.local.matrix3);
        if own && !std::mem::replace(&mut self.distorted, true) {
            self.lagging = self.slots.len();
        }
        own || self.distorted && Shape::sphere(1.0).is_distorted_by(self.frame.matrix3)
    }

    fn collider(&self, piece: &Piece, stand_in: bool) -> Collider {
        let Identity { id, owner, area, left_to_host, .. } = self.identity;
        let (shape, transform) = if stand_in {
            (self.surrounding(piece), Affine3A::from_translation(self.frame.translation.into()))
        } else {
            (if left_to_host { piece.shape.to_unknown() } else { piece.shape.clone() }, self.frame * piece.local)
        };
        Collider { shape, owner, layers: piece.layers, area, id, transform }
    }

    /// A box round the object's origin that holds the piece at any scale up to the largest of its transforms.
    fn surrounding(&self, piece: &Piece) -> Shape {
        let Some(bounds) = piece.shape.bounds() else { return Shape::unknown() };
        let largest = |matrix: Mat3A| (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f32::max);
        let radius = bounds.min.abs().max(bounds.max.abs()).length() * largest(piece.local.matrix3);
        let reach = (piece.local.translation.length() + radius) * largest(self.frame.matrix3);
        Shape::unknown_within(Vec3::splat(-reach), Vec3::splat(reach))
    }
}
