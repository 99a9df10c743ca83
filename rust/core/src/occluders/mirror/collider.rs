use glam::{Affine3A, Quat, Vec3};

use super::bounds::Bounds;
use super::shapes::{Shape, Upright};
use crate::Id;
use crate::occluders::Filter;

/// One shape, placed in the world. Leave out those that belong to a target, since they block nothing.
#[derive(Clone, Debug)]
#[repr(C)] // What a query reads comes first, in one cache line.
pub struct Collider {
    pub shape: Shape,
    /// The guard's body that it lies under, if any. It does not block that viewer.
    pub owner: Id,
    /// The collision layers that it is on.
    pub layers: u32,
    /// An area blocks only where the filter asks for areas.
    pub area: bool,
    /// What a hit on it reports.
    pub id: Id,
    /// From the shape's space to the world. It may scale, shear and mirror.
    pub transform: Affine3A,
}

impl Collider {
    /// A body on the first layer, with no name and no owner.
    pub fn new(shape: Shape, transform: Affine3A) -> Collider {
        Collider { shape, owner: Id::NONE, layers: 1, area: false, id: Id::NONE, transform }
    }

    /// A box along the axes, on the first layer. `size` is from face to face.
    pub fn cuboid(center: Vec3, size: Vec3) -> Collider {
        Collider::new(Shape::cuboid(size), Affine3A::from_translation(center))
    }

    /// Turned about the vertical through its own origin, by `radians`.
    pub fn turned(mut self, radians: f32) -> Collider {
        self.transform.matrix3 = Affine3A::from_quat(Quat::from_rotation_y(radians)).matrix3 * self.transform.matrix3;
        self
    }

    #[inline]
    pub(super) fn counts_for(&self, filter: &Filter) -> bool {
        let own = (self.owner == filter.viewer) & (self.owner != Id::NONE);
        (self.layers & filter.mask != 0) & (filter.areas | !self.area) & !own
    }
}

/// A collider with what queries need of its transform worked out.
#[repr(C, align(64))]
pub(super) struct Placed {
    pub to_local: Affine3A,
    pub collider: Collider,
    /// Most walls are boxes that stand straight, and have the same outline at every height.
    pub upright: Option<Upright>,
}

impl Placed {
    pub fn new(collider: Collider) -> Placed {
        let mut placed = Placed { to_local: Affine3A::NAN, collider, upright: None };
        placed.move_to(placed.collider.transform);
        placed
    }

    pub fn vacant() -> Placed {
        Placed::new(Collider::new(Shape::cuboid(Vec3::ZERO), Affine3A::ZERO))
    }

    pub fn move_to(&mut self, transform: Affine3A) {
        self.collider.transform = transform;
        self.to_local = if transform.matrix3.determinant().is_normal() { transform.inverse() } else { Affine3A::NAN };
        self.upright = self.collider.shape.upright(&transform);
    }

    /// `None` if it is endless, or cannot block anything.
    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = self.collider.shape.bounds()?.transformed(&self.collider.transform);
        (self.to_local.is_finite() && bounds.is_usable()).then_some(bounds)
    }

    pub fn is_endless(&self) -> bool {
        self.collider.shape.bounds().is_none() && self.to_local.is_finite()
    }
}
