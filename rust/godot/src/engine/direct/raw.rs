//! Calls an engine method through its address, by way of gdext's private API.

use godot::prelude::*;
use godot::sys;
use stealth_core::Id;

pub(super) use crate::engine::interface::lazy_methods::Method;

/// The object must live.
macro_rules! call {
    ($object:expr, $owner:ident::$method:ident($($name:ident),* $(; $default:literal)?) -> $result:ty = $hash:literal) => {{
        static METHOD: backend::Method =
            backend::Method::new(std::borrow::Cow::Borrowed(concat!(stringify!($owner), ".", stringify!($method))), $hash);
        // SAFETY: the object lives and inherits the owner, and the signature is the one that the hash names.
        unsafe { backend::invoke::<_, $result>(&METHOD, $object, &[$(godot::sys::GodotFfi::sys($name),)* $(godot::sys::GodotFfi::sys(&$default))?]) }
    }};
}

pub(super) use call;

/// # Safety
/// The object must live and be of the method's class. `arguments` and `R` must be those of its signature.
#[inline]
pub(super) unsafe fn invoke<T: GodotClass, R: Returned>(
    method: &Method,
    object: &Gd<T>,
    arguments: &[sys::GDExtensionConstTypePtr],
) -> R {
    let mut raw = R::Raw::default();
    // SAFETY: as the caller promises. These results are plain data, laid out as the engine's are.
    unsafe {
        method.ptrcall(object.obj_sys(), arguments.as_ptr(), (&raw mut raw).cast());
        R::from_raw(raw)
    }
}

pub(super) trait Returned {
    type Raw: Default;

    /// # Safety
    /// The engine must just have returned it.
    unsafe fn from_raw(raw: Self::Raw) -> Self;
}

macro_rules! as_it_is {
    ($($kind:ty),*) => {$(
        impl Returned for $kind {
            type Raw = $kind;

            #[inline]
            unsafe fn from_raw(raw: $kind) -> $kind {
                raw
            }
        }
    )*};
}

as_it_is!((), bool, i64, Vector2, Vector3, Transform2D, Transform3D);

impl Returned for Rid {
    type Raw = u64;

    #[inline]
    unsafe fn from_raw(raw: u64) -> Rid {
        Rid::new(raw)
    }
}

impl Returned for Id {
    type Raw = sys::GDExtensionObjectPtr;

    #[inline]
    unsafe fn from_raw(object: Self::Raw) -> Id {
        // SAFETY: the engine returns only live objects, or null.
        if object.is_null() { Id::NONE } else { Id(unsafe { sys::interface_fn!(object_get_instance_id)(object) }) }
    }
}
