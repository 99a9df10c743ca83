//! A copy of the host's collision that any thread can ask.
//!
//! ```
//! use stealth_core::Vec3;
//! use stealth_core::occluders::mirror::Collider;
//! use stealth_core::occluders::{Filter, Mirror, Ray};
//!
//! let mut mirror = Mirror::new(1);
//! let door = mirror.insert(Collider::cuboid(Vec3::new(0.0, 1.0, -5.0), Vec3::new(1.0, 2.0, 0.1)));
//! let ray = Ray { from: Vec3::Y, to: Vec3::new(0.0, 1.0, -9.0), filter: Filter { mask: 1, ..Filter::default() } };
//! assert!(mirror.blocks(&ray).found);
//! mirror.remove(door);
//! assert!(!mirror.blocks(&ray).found);
//! ```

mod bounds;
mod changes;
mod collider;
mod cut;
mod grid;
mod queries;
mod replica;
mod rtree;
mod shapes;
mod weld;

use glam::{Affine3A, Vec2};
use slotmap::{Key, SlotMap, new_key_type};

use changes::Changes;
pub(crate) use changes::Revision;
pub use collider::Collider;
use collider::Placed;
use grid::Grid;
pub use replica::{Identity, Piece, Replica};
pub use shapes::{Shape, SurfaceBuilder};
pub use weld::weld;

/// How far the outline of a round shape may lie from the true one, in metres.
const TOLERANCE: f32 = 0.009;
/// The side of a tile of the grid, in metres: about as far as guards see, so that most rays cross one or two.
const TILE: f32 = 16.0;
/// The side of the squares in which changes are noted, in metres.
const CHANGE_CELL: f32 = 8.0;

/// A piece of an obstacle's outline in a level plane, as world X and Z. It blocks an eye on its right-hand side,
/// where `(b - a).perp_dot(eye - a) < 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub a: Vec2,
    pub b: Vec2,
}

new_key_type! {
    /// Names a collider in a [`Mirror`]. The key of a removed collider is ignored.
    pub struct ColliderKey;
}

/// The mirrored layers.
pub struct Mirror {
    layers: u32,
    tolerance: f32,
    /// Keys are checked here, so that queries can reach `placed` by a bare index.
    keys: SlotMap<ColliderKey, ()>,
    placed: Vec<Placed>,
    grid: Grid,
    /// Colliders without bounds, which every query tests.
    endless: Vec<u32>,
    changes: Changes,
}

impl Default for Mirror {
    /// Mirrors no layer.
    fn default() -> Self {
        Mirror::new(0)
    }
}

impl Mirror {
    /// An empty copy of the collision layers in `layers`. Queries leave all other layers to the host.
    pub fn new(layers: u32) -> Mirror {
        let (keys, placed, endless) = Default::default();
        Mirror {
            layers,
            tolerance: TOLERANCE,
            keys,
            placed,
            grid: Grid::new(TILE),
            endless,
            changes: Changes::new(CHANGE_CELL),
        }
    }

    /// For a world in which a metre is `unit` long: 32 in 2D. It sets how finely round shapes are outlined and
    /// space is divided. Call it before inserting anything.
    pub fn with_unit(self, unit: f32) -> Mirror {
        debug_assert!(self.is_empty());
        let (grid, changes) = (Grid::new(TILE * unit), Changes::new(CHANGE_CELL * unit));
        Mirror { tolerance: TOLERANCE * unit, grid, changes, ..Mirror::new(self.layers) }
    }

    /// The layers that it answers for.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// Changes the layers that it answers for. Colliders on other layers are kept, and ignored.
    pub fn set_layers(&mut self, layers: u32) {
        if std::mem::replace(&mut self.layers, layers) != layers {
            self.changes.note_everywhere();
        }
    }

    /// How many colliders it holds.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Adds a collider. While its transform is collapsed or not finite, it blocks nothing.
    pub fn insert(&mut self, collider: Collider) -> ColliderKey {
        let key = self.keys.insert(());
        let index = index_of(key);
        if self.placed.len() <= index as usize {
            self.placed.resize_with(index as usize + 1, Placed::vacant);
        }
        self.placed[index as usize] = Placed::new(collider);
        self.note_change(index);
        self.link(index, 0.0);
        key
    }

    /// The collider as it was inserted, with its present transform.
    pub fn get(&self, key: ColliderKey) -> Option<&Collider> {
        self.keys.get(key).map(|()| &self.placed[index_of(key) as usize].collider)
    }

    /// Moves a collider. The cost does not depend on how many there are elsewhere.
    pub fn set_transform(&mut self, key: ColliderKey, transform: Affine3A) {
        if self.get(key).is_none_or(|collider| collider.transform == transform) {
            return;
        }
        let index = index_of(key);
        self.note_change(index);
        self.placed[index as usize].move_to(transform);
        self.note_change(index);
        if self.placed[index as usize].bounds().is_some_and(|bounds| self.grid.covers(index, bounds)) {
            return;
        }
        self.unlink(index);
        // What has moved will move again, so it gets room to do so without touching the grid.
        self.link(index, 0.15);
    }

    pub fn remove(&mut self, key: ColliderKey) {
        if self.keys.remove(key).is_some() {
            self.note_change(index_of(key));
            self.unlink(index_of(key));
            self.placed[index_of(key) as usize] = Placed::vacant();
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.changes.revision()
    }

    /// True only if `since` is a revision of this mirror, and no edit after it reached into a box in world X and Z.
    pub(crate) fn is_unchanged(&self, since: Revision, min: Vec2, max: Vec2) -> bool {
        self.changes.is_unchanged(since, min, max)
    }

    /// Notes a change wherever the collider is now.
    fn note_change(&mut self, index: u32) {
        let placed = &self.placed[index as usize];
        if let Some(bounds) = placed.bounds() {
            self.changes.note(bounds.loosened(0.0));
        } else if placed.is_endless() {
            self.changes.note_everywhere();
        }
    }

    /// `slack` is the room to leave round it, as a share of its size.
    fn link(&mut self, index: u32, slack: f32) {
        let placed = &self.placed[index as usize];
        if let Some(bounds) = placed.bounds() {
            self.grid.insert(index, bounds.loosened(slack));
        } else if placed.is_endless() {
            self.endless.push(index);
        }
    }

    fn unlink(&mut self, index: u32) {
        if !self.grid.remove(index) {
            self.endless.retain(|&other| other != index);
        }
    }
}

/// The low half of a key is its slot.
fn index_of(key: ColliderKey) -> u32 {
    key.data().as_ffi() as u32
}
