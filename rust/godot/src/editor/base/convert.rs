//! The conversions that only the editor needs, beside the engine's own.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::level;

pub use crate::engine::convert::*;

pub fn to_transform3(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}

pub fn from_aabb(aabb: Aabb) -> level::Aabb {
    let (a, b) = (from_vector3(aabb.position), from_vector3(aabb.position + aabb.size));
    level::Aabb::new(a.min(b), a.max(b))
}

pub fn from_points(points: &PackedVector3Array) -> Vec<Vec3> {
    points.as_slice().iter().copied().map(from_vector3).collect()
}
