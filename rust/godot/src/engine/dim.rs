//! The engine's calls that 2D and 3D spell alike, behind one trait.

use godot::classes::*;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::occluders::Filter;
use stealth_core::{Id, Pose, Vec3};

use super::direct::{Direct, Placed};
use super::excluding_ray::RayQueries;
use super::lights::Lights;
use super::shapes::{Extent, Shapes};
use super::tree;
use super::{Dim2, Dim3, Geometry};

/// What a node is to the physics engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColliderKind {
    /// A `StaticBody` or an `AnimatableBody`.
    Static,
    Character,
    /// Any other body: rigid, or a bone.
    Dynamic,
    Area,
    /// CSG, a `GridMap`, a tile map or a soft body: it has collision, but is no collision object.
    Builder,
}

impl ColliderKind {
    /// Whether it is part of the level, as walls and floors are.
    pub fn is_level(self) -> bool {
        matches!(self, ColliderKind::Static | ColliderKind::Builder)
    }
}

/// An engine class that is a node.
pub trait NodeClass:
    GodotClass + Inherits<Node> + Inherits<Object> + Bounds<Declarer = bounds::DeclEngine, Memory = bounds::MemManual>
{
}

impl<T> NodeClass for T where
    T: GodotClass
        + Inherits<Node>
        + Inherits<Object>
        + Bounds<Declarer = bounds::DeclEngine, Memory = bounds::MemManual>
{
}

/// 2D or 3D. Functions that take a node expect it to live and, for anything global, to be in the tree.
pub trait Dim: Geometry + Shapes + Lights + RayQueries {
    /// `Node3D` or `Node2D`.
    type Node: NodeClass + Placed<Transform = Self::Transform>;
    /// `CollisionObject3D` or `CollisionObject2D`.
    type Collider: NodeClass;
    type Marker: NodeClass;
    type Ray: NodeClass;

    fn global_transform(node: &Gd<Self::Node>) -> Self::Transform;
    fn position(node: &Gd<Self::Node>) -> Vec3;
    fn local_transform(node: &Gd<Self::Node>) -> Affine3A;
    /// These two notify the node and those under it, and so may run scripts.
    fn set_local_transform(node: &mut Gd<Self::Node>, transform: Affine3A);
    fn set_position(node: &mut Gd<Self::Node>, position: Vec3);
    /// Makes an animatable body move at once, and with its parent. Any other node does so anyway.
    fn follow_parent(node: &Gd<Node>);
    /// The physics space of the world that the node, of any class, is in.
    fn space_of(node: &Gd<Node>) -> Option<Rid>;
    fn collider_kind(node: &Gd<Node>) -> Option<ColliderKind>;
    fn layers(collider: &Gd<Self::Collider>) -> u32;

    /// A hidden ray that casts only when asked.
    fn new_ray() -> Gd<Self::Ray>;
    fn set_ray_filter(ray: &mut Gd<Self::Ray>, filter: Filter);
    fn set_ray_origin(ray: &mut Gd<Self::Ray>, origin: Vec3);
    fn set_hit_from_inside(ray: &mut Gd<Self::Ray>, enabled: bool);
    /// Casts from the ray's origin, and tells whether it hit.
    fn shoot(ray: &mut Gd<Self::Ray>, offset: Vec3) -> bool;
    fn hit_collider(ray: &Gd<Self::Ray>) -> Id;
    fn hit_shape(ray: &Gd<Self::Ray>) -> i32;
    /// The position and normal of the hit.
    fn hit_surface(ray: &Gd<Self::Ray>) -> (Vec3, Vec3);
    /// Makes the ray pass what it last hit. Every cast allocates until `clear_exceptions`.
    fn except_hit(ray: &mut Gd<Self::Ray>);
    fn clear_exceptions(ray: &mut Gd<Self::Ray>);

    /// The box round a body's enabled shapes, in its own frame.
    fn body_extent(body: &Gd<Node>) -> Option<Extent> {
        Self::extent_of_all(&mut tree::children(body).filter_map(Self::as_shape).collect::<Vec<_>>())
    }

    /// Whether none of a body's enabled shapes has corners.
    fn is_round(body: &Gd<Node>) -> bool {
        let mut shapes = tree::children(body).filter_map(Self::as_shape);
        shapes.all(|mut shape| Self::extent(&mut shape).is_none() || Self::is_rounded(&shape))
    }

    fn transform(node: &Gd<Self::Node>) -> Affine3A {
        Self::affine(Self::global_transform(node))
    }

    #[inline]
    fn pose_of(node: &Gd<Self::Node>, model_front: bool) -> Option<Pose> {
        Self::pose(Self::global_transform(node), model_front)
    }
}

macro_rules! implement_dim {
    ($dim:ty: $node:ty, $collider:ty, $marker:ty, $ray:ty, $animatable:ty,
        [$($class:ty => $kind:ident),*], [$($builder:literal),*]) => {
        impl Dim for $dim {
            type Node = $node;
            type Collider = $collider;
            type Marker = $marker;
            type Ray = $ray;

            #[inline]
            fn global_transform(node: &Gd<$node>) -> Self::Transform {
                Direct::of(node).global_transform()
            }

            fn position(node: &Gd<$node>) -> Vec3 {
                Self::to_core(Self::global_transform(node).origin)
            }

            fn local_transform(node: &Gd<$node>) -> Affine3A {
                Self::affine(node.get_transform())
            }

            fn set_local_transform(node: &mut Gd<$node>, transform: Affine3A) {
                node.set_transform(Self::from_affine(transform));
            }

            fn set_position(node: &mut Gd<$node>, position: Vec3) {
                node.set_global_position(Self::from_core(position));
            }

            fn follow_parent(node: &Gd<Node>) {
                node.clone().try_cast::<$animatable>().into_iter().for_each(|mut it| it.set_sync_to_physics(false));
            }

            fn space_of(node: &Gd<Node>) -> Option<Rid> {
                Some(Self::world_of(&node.get_viewport()?)?.get_space())
            }

            fn collider_kind(node: &Gd<Node>) -> Option<ColliderKind> {
                if node.clone().try_cast::<$collider>().is_err() {
                    // By name, since a custom engine build may lack these classes.
                    return [$($builder),*].iter().any(|class| node.is_class(*class)).then_some(ColliderKind::Builder);
                }
                $(if node.clone().try_cast::<$class>().is_ok() {
                    return Some(ColliderKind::$kind);
                })*
                Some(ColliderKind::Dynamic)
            }

            fn layers(collider: &Gd<$collider>) -> u32 {
                Direct::of(collider).get_collision_layer() as u32
            }

            fn new_ray() -> Gd<$ray> {
                let mut ray = <$ray>::new_alloc();
                ray.set_enabled(false);
                ray.set_visible(false);
                ray.set_as_top_level(true);
                ray.set_exclude_parent_body(false);
                ray.set_physics_interpolation_mode(node::PhysicsInterpolationMode::OFF);
                ray
            }

            fn set_ray_filter(ray: &mut Gd<$ray>, filter: Filter) {
                ray.set_collision_mask(filter.mask);
                ray.set_collide_with_areas(filter.areas);
            }

            fn set_ray_origin(ray: &mut Gd<$ray>, origin: Vec3) {
                Direct::of(ray).set_position(&Self::from_core(origin));
            }

            fn set_hit_from_inside(ray: &mut Gd<$ray>, enabled: bool) {
                ray.set_hit_from_inside(enabled);
            }

            fn shoot(ray: &mut Gd<$ray>, offset: Vec3) -> bool {
                let ray = Direct::of(ray);
                ray.set_target_position(&Self::from_core(offset));
                ray.force_raycast_update();
                ray.is_colliding()
            }

            fn hit_collider(ray: &Gd<$ray>) -> Id {
                Direct::of(ray).get_collider()
            }

            fn hit_shape(ray: &Gd<$ray>) -> i32 {
                ray.get_collider_shape()
            }

            fn hit_surface(ray: &Gd<$ray>) -> (Vec3, Vec3) {
                let ray = Direct::of(ray);
                (Self::to_core(ray.get_collision_point()), Self::normal_to_core(ray.get_collision_normal()))
            }

            fn except_hit(ray: &mut Gd<$ray>) {
                let hit = ray.get_collider_rid();
                ray.add_exception_rid(hit);
            }

            fn clear_exceptions(ray: &mut Gd<$ray>) {
                ray.clear_exceptions();
            }
        }
    };
}

implement_dim!(Dim3: Node3D, CollisionObject3D, Marker3D, RayCast3D, AnimatableBody3D,
    [StaticBody3D => Static, CharacterBody3D => Character, Area3D => Area], ["CSGShape3D", "GridMap", "SoftBody3D"]);
implement_dim!(Dim2: Node2D, CollisionObject2D, Marker2D, RayCast2D, AnimatableBody2D,
    [StaticBody2D => Static, CharacterBody2D => Character, Area2D => Area], ["TileMapLayer", "TileMap"]);
