//! The engine calls that a tick makes for every guard, ray and cone, without gdext's check around each.
//!
//! That check takes two global locks to prepare a message that it seldom needs, which costs more than these calls
//! do. Everything else keeps it.

use std::sync::OnceLock;

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D,
    RayCast2D, RayCast3D, RenderingServer,
};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use stealth_core::Id;

/// A method's address in the engine, which stays the same for the life of the process.
struct Bind(OnceLock<usize>, &'static str, &'static str, i64);

// The last number names a signature in the extension API. Godot keeps each one working in all later versions.
static TRANSFORM_3D: Bind = Bind(OnceLock::new(), "Node3D", "get_global_transform", 3_229_777_777);
static TRANSFORM_2D: Bind = Bind(OnceLock::new(), "CanvasItem", "get_global_transform", 3_814_499_831);
static HAS_CONNECTIONS: Bind = Bind(OnceLock::new(), "Object", "has_connections", 2_619_796_661);

impl Bind {
    #[cold]
    fn look_up(&self) -> usize {
        let (class, method) = (StringName::from(self.1), StringName::from(self.2));
        // SAFETY: the interface is loaded before any class runs, and both names outlive the call.
        let bind =
            unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), self.3) };
        assert!(!bind.is_null(), "this Godot has no {class}.{method}");
        bind as usize
    }

    /// # Safety
    /// The object must live and be of the method's class. `arguments` and `R` must be those of its signature.
    #[inline]
    unsafe fn call<T: GodotClass, R: Default>(&self, object: &Gd<T>, arguments: &[sys::GDExtensionConstTypePtr]) -> R {
        let bind = *self.0.get_or_init(|| self.look_up()) as sys::GDExtensionMethodBindPtr;
        let mut result = R::default();
        // SAFETY: as the caller promises. These results are plain data, laid out as the engine's are.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                bind,
                object.obj_sys(),
                arguments.as_ptr(),
                (&raw mut result).cast(),
            );
        }
        result
    }
}

/// Reads a global transform.
pub trait Placed: GodotClass {
    type Transform;

    /// # Safety
    /// The node must not have been freed.
    unsafe fn global_transform_unchecked(node: &Gd<Self>) -> Self::Transform;
}

impl Placed for Node3D {
    type Transform = Transform3D;

    #[inline]
    unsafe fn global_transform_unchecked(node: &Gd<Node3D>) -> Transform3D {
        // SAFETY: the node lives, and the method takes nothing and gives a Transform3D.
        unsafe { TRANSFORM_3D.call(node, &[]) }
    }
}

impl Placed for Node2D {
    type Transform = Transform2D;

    #[inline]
    unsafe fn global_transform_unchecked(node: &Gd<Node2D>) -> Transform2D {
        // SAFETY: the node lives, and the method takes nothing and gives a Transform2D.
        unsafe { TRANSFORM_2D.call(node, &[]) }
    }
}

/// Whether the object lives and something is connected to its signal.
#[inline]
pub fn has_listeners<T: Inherits<Object>>(object: &Gd<T>, signal: &StringName) -> bool {
    // SAFETY: the object lives, and the method takes a StringName and gives a one-byte bool.
    object.is_instance_valid() && unsafe { HAS_CONNECTIONS.call::<T, u8>(object, &[signal.sys()]) } != 0
}

/// An object that is known to live. Keep it only for a run of calls, with none of the user's code in between.
pub struct Direct<'a, T: GodotClass>(&'a Gd<T>);

impl<'a, T: GodotClass> Direct<'a, T> {
    /// Panics if the object has been freed, as any call on it does.
    #[inline]
    pub fn of(object: &'a Gd<T>) -> Self {
        assert!(object.is_instance_valid(), "a freed {} was used", T::class_id());
        Direct(object)
    }

    /// `None` if the object has been freed.
    #[inline]
    pub fn checked(object: &'a Gd<T>) -> Option<Self> {
        object.is_instance_valid().then_some(Direct(object))
    }
}

impl<T: Placed> Direct<'_, T> {
    #[inline]
    pub fn global_transform(&self) -> T::Transform {
        // SAFETY: the node lives.
        unsafe { T::global_transform_unchecked(self.0) }
    }
}

macro_rules! methods {
    ($(<$any:ident: $base:ty>)? for $class:ty { $($owner:ident::$method:ident($($name:ident: $kind:ty),*) -> $result:ty = $hash:literal;)* }) => {
        impl$(<$any: Inherits<$base>>)? Direct<'_, $class> {
            $(
                #[inline]
                pub fn $method(&self, $($name: &$kind),*) -> $result {
                    static BIND: Bind = Bind(OnceLock::new(), stringify!($owner), stringify!($method), $hash);
                    // SAFETY: the object lives, and each signature below is the one that its number names.
                    unsafe { BIND.call(self.0, &[$($name.sys()),*]) }
                }
            )*
        }
    };
}

/// An object that the engine has just returned.
#[derive(Default)]
#[repr(transparent)]
pub struct Returned(sys::GDExtensionObjectPtr);

impl Returned {
    #[inline]
    pub fn id(self) -> Id {
        // SAFETY: the engine returns only live objects, or null.
        if self.0.is_null() { Id::NONE } else { Id(unsafe { sys::interface_fn!(object_get_instance_id)(self.0) }) }
    }
}

methods!(<T: Node> for T {
    Node::is_inside_tree() -> bool = 36873697;
    Node::can_process() -> bool = 36873697;
    Node::get_multiplayer_authority() -> i64 = 3905245786;
    Node::get_child_count(include_internal: bool) -> i64 = 894402480;
    Node::get_child(index: i64, include_internal: bool) -> Returned = 541253412;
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
    RayCast3D::get_collider() -> Returned = 1981248198;
    RayCast3D::get_collision_point() -> Vector3 = 3360562783;
    RayCast3D::get_collision_normal() -> Vector3 = 3360562783;
});

methods!(for RayCast2D {
    Node2D::set_position(position: Vector2) -> () = 743155724;
    RayCast2D::set_target_position(offset: Vector2) -> () = 743155724;
    RayCast2D::force_raycast_update() -> () = 3218959716;
    RayCast2D::is_colliding() -> bool = 36873697;
    RayCast2D::get_collider() -> Returned = 1981248198;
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
    PhysicsServer3D::body_get_space(body: Rid) -> u64 = 3814569979;
    PhysicsServer3D::body_get_shape_count(body: Rid) -> i64 = 2198884583;
});

methods!(for CollisionObject2D {
    CollisionObject2D::get_collision_layer() -> i64 = 3905245786;
    CollisionObject2D::is_shape_owner_disabled(owner: i64) -> bool = 1116898809;
    CollisionObject2D::shape_owner_get_transform(owner: i64) -> Transform2D = 3836996910;
    CollisionObject2D::shape_owner_get_shape_count(owner: i64) -> i64 = 923996154;
});

methods!(for PhysicsServer2D {
    PhysicsServer2D::body_get_space(body: Rid) -> u64 = 3814569979;
    PhysicsServer2D::body_get_shape_count(body: Rid) -> i64 = 2198884583;
});
