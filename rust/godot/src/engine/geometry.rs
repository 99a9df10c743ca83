//! Where 2D and 3D really differ.

use godot::classes::{Viewport, World2D, World3D};
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::{Pose, Vec3};

use super::convert;

pub struct Dim3;
pub struct Dim2;

/// A dimension's measures and mathematical types.
pub trait Geometry: Sized + 'static {
    /// World units in a metre.
    const METRE: f32;
    const IS_FLAT: bool;
    /// "3D" or "2D", as in the engine's class names.
    const NAME: &'static str;
    /// What `get_last_known_position` gives for "never".
    const NOWHERE: Self::Vector;

    type Vector: Copy + ToGodot + FromGodot + std::fmt::Display;
    type Transform: Copy;
    type World: GodotClass;

    fn to_core(vector: Self::Vector) -> Vec3;
    fn from_core(vector: Vec3) -> Self::Vector;
    fn affine(transform: Self::Transform) -> Affine3A;
    fn from_affine(transform: Affine3A) -> Self::Transform;
    /// `None` if the transform is not finite or has collapsed.
    fn pose(transform: Self::Transform, model_front: bool) -> Option<Pose>;
    fn world_of(viewport: &Gd<Viewport>) -> Option<Gd<Self::World>>;
}

impl Geometry for Dim3 {
    const METRE: f32 = 1.0;
    const IS_FLAT: bool = false;
    const NAME: &'static str = "3D";
    const NOWHERE: Vector3 = Vector3::INF;

    type Vector = Vector3;
    type Transform = Transform3D;
    type World = World3D;

    fn to_core(vector: Vector3) -> Vec3 {
        convert::from_vector3(vector)
    }

    fn from_core(vector: Vec3) -> Vector3 {
        convert::to_vector3(vector)
    }

    fn affine(transform: Transform3D) -> Affine3A {
        convert::from_transform3(transform)
    }

    fn from_affine(transform: Affine3A) -> Transform3D {
        let [x, y, z, origin] = transform.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }

    #[inline]
    fn pose(transform: Transform3D, model_front: bool) -> Option<Pose> {
        let [origin, back, up] =
            [transform.origin, transform.basis.col_c(), transform.basis.col_b()].map(Self::to_core);
        Pose::new(origin, if model_front { back } else { -back }, up)
    }

    fn world_of(viewport: &Gd<Viewport>) -> Option<Gd<World3D>> {
        viewport.find_world_3d()
    }
}

impl Geometry for Dim2 {
    const METRE: f32 = 32.0;
    const IS_FLAT: bool = true;
    const NAME: &'static str = "2D";
    const NOWHERE: Vector2 = Vector2::INF;

    type Vector = Vector2;
    type Transform = Transform2D;
    type World = World2D;

    fn to_core(vector: Vector2) -> Vec3 {
        convert::from_vector2(vector)
    }

    fn from_core(vector: Vec3) -> Vector2 {
        convert::to_vector2(vector)
    }

    fn affine(transform: Transform2D) -> Affine3A {
        convert::from_transform2(transform)
    }

    fn from_affine(transform: Affine3A) -> Transform2D {
        let [x, _, z, origin] = transform.to_cols_array_2d().map(|[x, _, z]| Vector2::new(x, z));
        Transform2D::from_cols(x, z, origin)
    }

    #[inline]
    fn pose(transform: Transform2D, _model_front: bool) -> Option<Pose> {
        Pose::new(Self::to_core(transform.origin), Self::to_core(transform.a), Vec3::Y)
    }

    fn world_of(viewport: &Gd<Viewport>) -> Option<Gd<World2D>> {
        viewport.find_world_2d()
    }
}
