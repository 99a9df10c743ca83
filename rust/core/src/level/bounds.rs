use glam::{Affine3A, Quat, Vec3};
use parry3d::shape::Cuboid;

use super::convex::Convex;
use super::{Aabb, Form, Solid};

/// The box round a prop, which turns with it. A prop with no geometry has a box of no size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The box in the prop's own space.
    pub local: Aabb,
    /// The prop's place in the level.
    pub transform: Affine3A,
}

impl Bounds {
    /// The upright box that holds this one.
    pub fn aabb(&self) -> Aabb {
        Aabb::from_half_extents(self.centre(), self.transform.matrix3.abs() * self.local.half_extents())
    }

    pub fn centre(&self) -> Vec3 {
        self.transform.transform_point3(self.local.center())
    }

    pub fn origin(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub fn shifted(&self, offset: Vec3) -> Bounds {
        Bounds { transform: Affine3A::from_translation(offset) * self.transform, ..*self }
    }

    /// Moved so that its origin is on the normal through `point`, and the box rests on the plane there.
    pub fn standing_on(&self, point: Vec3, normal: Vec3, to_slope: bool) -> Bounds {
        let turned = if to_slope { self.tilted(normal) } else { *self };
        let placed = turned.shifted(point - turned.origin());
        placed.shifted(normal * (placed.length_along(normal) / 2.0 - (placed.centre() - point).dot(normal)))
    }

    /// The twelve edges, as pairs of points.
    pub fn edges(&self) -> impl Iterator<Item = Vec3> + use<> {
        let corners = self.local.vertices().map(|corner| self.transform.transform_point3(corner));
        Aabb::EDGES_VERTEX_IDS.into_iter().flat_map(move |(a, b)| [corners[a], corners[b]])
    }

    /// Turned by the least angle that points its own Y along `up`, about its centre.
    pub(super) fn tilted(&self, up: Vec3) -> Bounds {
        let own = Vec3::from(self.transform.y_axis).normalize_or(Vec3::Y);
        let turned =
            Bounds { transform: Affine3A::from_quat(Quat::from_rotation_arc(own, up)) * self.transform, ..*self };
        turned.shifted(self.centre() - turned.centre())
    }

    /// The box's length along a unit vector.
    pub(super) fn length_along(&self, direction: Vec3) -> f32 {
        (self.transform.matrix3.transpose() * direction).abs().dot(self.local.extents())
    }

    pub(super) fn with_convex<T>(&self, then: impl FnOnce(&Convex) -> Option<T>) -> Option<T> {
        then(&Convex::new(&Cuboid::new(self.local.half_extents()), self.centred())?)
    }

    pub(super) fn solid(&self, owner: usize) -> Option<Solid> {
        Solid::new(owner, Form::cuboid(self.local.half_extents()), self.centred())
    }

    fn centred(&self) -> Affine3A {
        self.transform * Affine3A::from_translation(self.local.center())
    }
}
