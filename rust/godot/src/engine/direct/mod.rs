//! The engine calls that a tick makes for every guard, ray and cone.
//!
//! gdext takes two global locks around each call, to prepare a message that it seldom needs, and that costs more than
//! these calls do. With the `gdext-internals` feature they go round that; without, they are gdext's own.

#[cfg_attr(feature = "gdext-internals", path = "raw.rs")]
#[cfg_attr(not(feature = "gdext-internals"), path = "plain.rs")]
mod backend;

use backend::call;
use godot::classes::*;
use godot::prelude::*;
use stealth_core::Id;

/// Each call checks that the object lives, and panics if not, as gdext's calls do.
pub struct Direct<'a, T: GodotClass>(&'a Gd<T>);

impl<'a, T: GodotClass> Direct<'a, T> {
    #[inline]
    pub fn of(object: &'a Gd<T>) -> Self {
        Direct(object)
    }
}

/// Reads a global transform.
pub trait Placed: GodotClass {
    type Transform;

    /// # Safety
    /// The node must not have been freed.
    unsafe fn global_transform_unchecked(node: &Gd<Self>) -> Self::Transform;
}

// The last number of a call names a signature in the extension API. Godot keeps each working in all later versions.

impl Placed for Node3D {
    type Transform = Transform3D;

    #[inline]
    unsafe fn global_transform_unchecked(node: &Gd<Node3D>) -> Transform3D {
        call!(node, Node3D::get_global_transform() -> Transform3D = 3229777777)
    }
}

impl Placed for Node2D {
    type Transform = Transform2D;

    #[inline]
    unsafe fn global_transform_unchecked(node: &Gd<Node2D>) -> Transform2D {
        call!(node, CanvasItem::get_global_transform() -> Transform2D = 3814499831)
    }
}

impl<T: Placed> Direct<'_, T> {
    #[inline]
    pub fn global_transform(&self) -> T::Transform {
        check(self.0);
        // SAFETY: the node lives.
        unsafe { T::global_transform_unchecked(self.0) }
    }
}

/// Whether the object lives and something is connected to its signal.
#[inline]
pub fn has_listeners<T: Inherits<Object>>(object: &Gd<T>, signal: &StringName) -> bool {
    object.is_instance_valid() && call!(object, Object::has_connections(signal) -> bool = 2619796661)
}

/// Whether the node lives and is in the tree.
#[inline]
pub fn is_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && call!(node, Node::is_inside_tree() -> bool = 36873697)
}

#[inline]
fn check<T: GodotClass>(object: &Gd<T>) {
    assert!(object.is_instance_valid(), "a freed {} was used", T::class_id());
}

/// What follows a semicolon is the default of a last argument.
macro_rules! methods {
    ($(<$any:ident: $base:ty>)? for $class:ty {
        $($owner:ident::$method:ident($($name:ident: $kind:ty),* $(; $default:literal)?) -> $result:ty = $hash:literal;)*
    }) => {
        impl$(<$any: Inherits<$base>>)? Direct<'_, $class> {
            $(
                #[inline]
                pub fn $method(&self, $($name: &$kind),*) -> $result {
                    check(self.0);
                    call!(self.0, $owner::$method($($name),* $(; $default)?) -> $result = $hash)
                }
            )*
        }
    };
}

methods!(<T: Node> for T {
    Node::can_process() -> bool = 36873697;
    Node::get_multiplayer_authority() -> i64 = 3905245786;
    Node::get_child_count(; false) -> i64 = 894402480;
    Node::get_child(index: i64; false) -> Id = 541253412;
});

methods!(for Node3D {
    Node3D::is_visible_in_tree() -> bool = 36873697;
    Node3D::set_global_transform(transform: Transform3D) -> () = 2952846383;
});

methods!(for CharacterBody3D {
    CharacterBody3D::get_motion_mode() -> i64 = 3529553604;
    CharacterBody3D::is_on_wall() -> bool = 36873697;
    CharacterBody3D::move_and_slide() -> bool = 2240911060;
    CollisionObject3D::get_collision_mask() -> i64 = 3905245786;
    CharacterBody3D::is_on_floor() -> bool = 36873697;
    CharacterBody3D::get_velocity() -> Vector3 = 3360562783;
    CharacterBody3D::set_velocity(velocity: Vector3) -> () = 3460891852;
});

methods!(for CharacterBody2D {
    CharacterBody2D::move_and_slide() -> bool = 2240911060;
    CharacterBody2D::get_motion_mode() -> i64 = 1160151236;
    CollisionObject2D::get_collision_mask() -> i64 = 3905245786;
    CharacterBody2D::is_on_wall() -> bool = 36873697;
    CharacterBody2D::get_velocity() -> Vector2 = 3341600327;
    CharacterBody2D::set_velocity(velocity: Vector2) -> () = 743155724;
});

methods!(for Node2D {
    CanvasItem::is_visible_in_tree() -> bool = 36873697;
    Node2D::set_global_position(position: Vector2) -> () = 743155724;
});

methods!(for RayCast3D {
    Node3D::set_position(position: Vector3) -> () = 3460891852;
    RayCast3D::set_target_position(offset: Vector3) -> () = 3460891852;
    RayCast3D::force_raycast_update() -> () = 3218959716;
    RayCast3D::is_colliding() -> bool = 36873697;
    RayCast3D::get_collider() -> Id = 1981248198;
    RayCast3D::get_collision_point() -> Vector3 = 3360562783;
    RayCast3D::get_collision_normal() -> Vector3 = 3360562783;
});

methods!(for RayCast2D {
    Node2D::set_position(position: Vector2) -> () = 743155724;
    RayCast2D::set_target_position(offset: Vector2) -> () = 743155724;
    RayCast2D::force_raycast_update() -> () = 3218959716;
    RayCast2D::is_colliding() -> bool = 36873697;
    RayCast2D::get_collider() -> Id = 1981248198;
    RayCast2D::get_collision_point() -> Vector2 = 3341600327;
    RayCast2D::get_collision_normal() -> Vector2 = 3341600327;
});

methods!(for RenderingServer {
    RenderingServer::mesh_surface_update_vertex_region(mesh: Rid, surface: i64, offset: i64, data: PackedByteArray)
        -> () = 2900195149;
    RenderingServer::mesh_surface_update_attribute_region(mesh: Rid, surface: i64, offset: i64, data: PackedByteArray)
        -> () = 2900195149;
});

methods!(for CollisionObject3D {
    CollisionObject3D::get_collision_layer() -> i64 = 3905245786;
    CollisionObject3D::is_shape_owner_disabled(owner: i64) -> bool = 1116898809;
    CollisionObject3D::shape_owner_get_transform(owner: i64) -> Transform3D = 1965739696;
    CollisionObject3D::shape_owner_get_shape_count(owner: i64) -> i64 = 923996154;
});

methods!(for PhysicsServer3D {
    PhysicsServer3D::body_get_space(body: Rid) -> Rid = 3814569979;
    PhysicsServer3D::body_get_shape_count(body: Rid) -> i64 = 2198884583;
});

methods!(for CollisionObject2D {
    CollisionObject2D::get_collision_layer() -> i64 = 3905245786;
    CollisionObject2D::is_shape_owner_disabled(owner: i64) -> bool = 1116898809;
    CollisionObject2D::shape_owner_get_transform(owner: i64) -> Transform2D = 3836996910;
    CollisionObject2D::shape_owner_get_shape_count(owner: i64) -> i64 = 923996154;
});

methods!(for PhysicsServer2D {
    PhysicsServer2D::body_get_space(body: Rid) -> Rid = 3814569979;
    PhysicsServer2D::body_get_shape_count(body: Rid) -> i64 = 2198884583;
});
