//! Godot's types to the core's and back. A 2D point (x, y) is the core's (x, 0, y), on the ground: divided by the
//! ground scale. That holds in a node's own frame too, so transforms compose as they do in Godot.

use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::{Id, Team, Vec3};

use super::units_2d::ground_scale;

#[inline]
pub fn from_vector3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn to_vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn from_vector2(vector: Vector2) -> Vec3 {
    from_pixels(vector / ground_scale())
}

/// For what is not measured on the ground, such as a shape in its own frame.
#[inline]
pub fn from_pixels(vector: Vector2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}

#[inline]
pub fn to_vector2(vector: Vec3) -> Vector2 {
    Vector2::new(vector.x, vector.z) * ground_scale()
}

#[inline]
pub fn from_transform3(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(from_vector3);
    Affine3A::from_cols(x.into(), y.into(), z.into(), from_vector3(transform.origin).into())
}

#[inline]
pub fn from_transform2(transform: Transform2D) -> Affine3A {
    let scale = ground_scale();
    let [x, z, origin] = [transform.a * scale.x, transform.b * scale.y, transform.origin].map(from_vector2);
    Affine3A::from_cols(x.into(), Vec3::Y.into(), z.into(), origin.into())
}

/// The core's name for an object, which may have been freed.
#[inline]
pub fn id_of<T: GodotClass>(object: &Gd<T>) -> Id {
    from_instance_id(object.instance_id_unchecked())
}

#[inline]
pub fn from_instance_id(id: InstanceId) -> Id {
    Id(id.to_i64() as u64)
}

/// The object of that id, if it lives and is a `T`.
pub fn object_of<T: GodotClass>(id: Id) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0 as i64)?).ok()
}

/// The object of that id, or null.
pub fn variant_of(id: Id) -> Variant {
    object_of::<Object>(id).to_variant()
}

/// The names that are not empty.
pub fn names_of<T>(names: &PackedStringArray, name: impl Fn(&str) -> T) -> Box<[T]> {
    names.as_slice().iter().filter(|text| !text.is_empty()).map(|text| name(&text.to_string())).collect()
}

/// A script's `Vector3` or `Vector2`, with whether it is the latter. `None` for anything else.
pub fn point_of(value: &Variant) -> Option<(Vec3, bool)> {
    match value.get_type() {
        VariantType::VECTOR3 => Some((from_vector3(value.to()), false)),
        VariantType::VECTOR2 => Some((from_vector2(value.to()), true)),
        _ => None,
    }
}

pub fn team_of(name: &StringName) -> Team {
    if name.is_empty() { Team::default() } else { Team::named(&name.to_string()) }
}
