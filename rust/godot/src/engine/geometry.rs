//! Where 2D and 3D really differ.

use godot::classes::{Viewport, World2D, World3D};
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::{Pose, Vec3};

use super::{convert, units_2d};

pub struct Dim3;
pub struct Dim2;

/// A dimension's measures and mathematical types.
pub trait Geometry: Sized + 'static {
    const IS_FLAT: bool;
    /// "3D" or "2D", as in the engine's class names.
    const NAME: &'static str;
    /// What `get_last_known_position` gives for "never".
    const NOWHERE: Self::Vector;

    type Vector: Copy + ToGodot + FromGodot + std::fmt::Display;
    type Transform: Copy;
    type World: GodotClass;

    /// World units in a metre.
    fn metre() -> f32;
    /// Takes a shape, in the units of its resource, into the frame that [`Geometry::affine`] places.
    fn shape_frame() -> Affine3A;
    /// The unit normal of a surface, or zero.
    fn normal_to_core(normal: Self::Vector) -> Vec3;
    /// A unit vector for a script.
    fn direction_from_core(direction: Vec3) -> Self::Vector;
    fn to_core(vector: Self::Vector) -> Vec3;
    fn from_core(vector: Vec3) -> Self::Vector;
    fn affine(transform: Self::Transform) -> Affine3A;
    fn from_affine(transform: Affine3A) -> Self::Transform;
    /// `None` if the transform is not finite or has collapsed.
    fn pose(transform: Self::Transform, model_front: bool) -> Option<Pose>;
    fn world_of(viewport: &Gd<Viewport>) -> Option<Gd<Self::World>>;
}

impl Geometry for Dim3 {
    const IS_FLAT: bool = false;
    const NAME: &'static str = "3D";
    const NOWHERE: Vector3 = Vector3::INF;

    type Vector = Vector3;
    type Transform = Transform3D;
    type World = World3D;

    #[inline]
    fn metre() -> f32 {
        1.0
    }

    fn shape_frame() -> Affine3A {
        Affine3A::IDENTITY
    }

    fn normal_to_core(normal: Vector3) -> Vec3 {
        Self::to_core(normal)
    }

    fn direction_from_core(direction: Vec3) -> Vector3 {
        Self::from_core(direction)
    }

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
    const IS_FLAT: bool = true;
    const NAME: &'static str = "2D";
    const NOWHERE: Vector2 = Vector2::INF;

    type Vector = Vector2;
    type Transform = Transform2D;
    type World = World2D;

    #[inline]
    fn metre() -> f32 {
        units_2d::metre()
    }

    fn shape_frame() -> Affine3A {
        Affine3A::from_scale(Self::to_core(Vector2::ONE).with_y(1.0))
    }

    fn normal_to_core(normal: Vector2) -> Vec3 {
        let scaled = || convert::from_pixels(normal * units_2d::ground_scale()).normalize_or_zero();
        if units_2d::is_isometric() { scaled() } else { convert::from_pixels(normal) }
    }

    fn direction_from_core(direction: Vec3) -> Vector2 {
        Self::from_core(direction).normalized_or_zero()
    }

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
        let [x, _, z, origin] = transform.to_cols_array_2d().map(|column| Self::from_core(column.into()));
        let scale = units_2d::ground_scale();
        Transform2D::from_cols(x / scale.x, z / scale.y, origin)
    }

    #[inline]
    fn pose(transform: Transform2D, _model_front: bool) -> Option<Pose> {
        Pose::new(Self::to_core(transform.origin), Self::to_core(transform.a), Vec3::Y)
    }

    fn world_of(viewport: &Gd<Viewport>) -> Option<Gd<World2D>> {
        viewport.find_world_2d()
    }
}
