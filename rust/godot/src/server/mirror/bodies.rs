//! The calls on a collision object that both dimensions spell alike.

use godot::classes::*;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::glam::Affine3A;

use super::move_notifier::{MoveNotifier2D, MoveNotifier3D};
use crate::engine::convert::id_of;
use crate::engine::direct::Direct;
use crate::engine::shapes::Shapes;
use crate::engine::{ColliderKind, Dim, Dim2, Dim3, Geometry, one_way};

/// An *owner* is Godot's word for a group of a collision object's shapes.
pub trait Bodies: Dim {
    /// `Shape3D` or `Shape2D`.
    type Resource: GodotClass + Inherits<Resource> + Bounds<Declarer = bounds::DeclEngine>;

    fn rid(body: &Gd<Self::Collider>) -> Rid;
    /// Whether it is an area or a static body, and not an `AnimatableBody`.
    fn is_scenery(body: &Gd<Self::Collider>) -> bool;
    /// The space that physics has it in, and how many shapes it has there.
    fn presence(rid: Rid, is_area: bool) -> (Rid, i32);
    fn owners(body: &Gd<Self::Collider>) -> PackedInt32Array;
    /// The node that made the owner, if it is a `CollisionShape` or `CollisionPolygon`.
    fn owner_node(body: &Gd<Self::Collider>, owner: u32) -> Option<Id>;
    /// Its transform and its number of shapes. `None` if it is disabled, or rays pass it for being one-way.
    fn owner(body: &Gd<Self::Collider>, owner: u32) -> Option<(Affine3A, i32)>;
    fn owner_shape(body: &Gd<Self::Collider>, owner: u32, index: i32) -> Option<Gd<Self::Resource>>;
    fn new_move_notifier(source: Id) -> Gd<Node>;
}

macro_rules! implement_bodies {
    ($dim:ty: $collider:ty, $resource:ty, $server:ty, $move_notifier:ty, $animatable:ty) => {
        impl Bodies for $dim {
            type Resource = $resource;

            fn rid(body: &Gd<$collider>) -> Rid {
                body.get_rid()
            }

            fn is_scenery(body: &Gd<$collider>) -> bool {
                matches!(Self::collider_kind(&body.clone().upcast()), Some(ColliderKind::Static | ColliderKind::Area))
                    && body.clone().try_cast::<$animatable>().is_err()
            }

            fn presence(rid: Rid, is_area: bool) -> (Rid, i32) {
                let physics = <$server>::singleton();
                if is_area {
                    (physics.area_get_space(rid), physics.area_get_shape_count(rid))
                } else {
                    let physics = Direct::of(&physics);
                    (physics.body_get_space(&rid), physics.body_get_shape_count(&rid) as i32)
                }
            }

            fn owners(body: &Gd<$collider>) -> PackedInt32Array {
                body.get_shape_owners()
            }

            fn owner_node(body: &Gd<$collider>, owner: u32) -> Option<Id> {
                let node = body.shape_owner_get_owner(owner)?.try_cast::<Node>().ok()?;
                let id = id_of(&node);
                Self::as_shape(node).map(|_| id)
            }

            fn owner(body: &Gd<$collider>, owner: u32) -> Option<(Affine3A, i32)> {
                let is_passed = one_way::is_transparent::<Self>() && one_way::is_owner(id_of(body), owner);
                let (body, owner) = (Direct::of(body), &i64::from(owner));
                (!is_passed && !body.is_shape_owner_disabled(owner)).then(|| {
                    let count = body.shape_owner_get_shape_count(owner) as i32;
                    (Self::affine(body.shape_owner_get_transform(owner)), count)
                })
            }

            fn owner_shape(body: &Gd<$collider>, owner: u32, index: i32) -> Option<Gd<$resource>> {
                body.shape_owner_get_shape(owner, index)
            }

            fn new_move_notifier(source: Id) -> Gd<Node> {
                <$move_notifier>::create(source)
            }
        }
    };
}

implement_bodies!(Dim3: CollisionObject3D, Shape3D, PhysicsServer3D, MoveNotifier3D, AnimatableBody3D);
implement_bodies!(Dim2: CollisionObject2D, Shape2D, PhysicsServer2D, MoveNotifier2D, AnimatableBody2D);
