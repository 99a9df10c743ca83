//! Looks each engine method up when it is first called.
//!
//! gdext asks for every method of every class at start, and panics if one is missing, as in an engine built without
//! some module. Its own lazy tables cannot be used with threads. So it is handed a `Method` in place of each bind.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use crate::engine::report;

pub(super) static GET_BIND: OnceLock<sys::GDExtensionInterfaceClassdbGetMethodBind> = OnceLock::new();
pub(super) static PTRCALL: OnceLock<sys::GDExtensionInterfaceObjectMethodBindPtrcall> = OnceLock::new();
pub(super) static VARCALL: OnceLock<sys::GDExtensionInterfaceObjectMethodBindCall> = OnceLock::new();

const MISSING: usize = 0;
const NOT_LOOKED_UP: usize = 1;

pub struct Method {
    /// As `Class.method`.
    name: Cow<'static, str>,
    hash: i64,
    /// Not a `OnceLock`: a failed look-up prints, and the game's `Logger` may then call the same method.
    bind: AtomicUsize,
}

impl Method {
    pub const fn new(name: Cow<'static, str>, hash: i64) -> Method {
        Method { name, hash, bind: AtomicUsize::new(NOT_LOOKED_UP) }
    }

    /// Leaves `result` as it is if the engine lacks the method.
    ///
    /// # Safety
    /// The object must live and be of the method's class. `arguments` and `result` must be those of its signature.
    #[inline]
    pub unsafe fn ptrcall(
        &self,
        object: sys::GDExtensionObjectPtr,
        arguments: *const sys::GDExtensionConstTypePtr,
        result: sys::GDExtensionTypePtr,
    ) {
        if let (Some(bind), Some(ptrcall)) = (self.bind(), PTRCALL.get()) {
            // SAFETY: as the caller promises.
            unsafe { ptrcall(bind, object, arguments, result) }
        }
    }

    #[inline]
    fn bind(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        match self.bind.load(Ordering::Acquire) {
            MISSING => None,
            NOT_LOOKED_UP => self.look_up(),
            bind => Some(bind as sys::GDExtensionMethodBindPtr),
        }
    }

    #[cold]
    fn look_up(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        let (class, method) = self.name.split_once('.')?;
        let (class, method) = (StringName::from(class), StringName::from(method));
        // SAFETY: both names outlive the call, which takes the engine's lock and so suits any thread.
        let bind = unsafe { GET_BIND.get()?(class.string_sys(), method.string_sys(), self.hash) };
        if self.bind.swap(bind as usize, Ordering::AcqRel) == NOT_LOOKED_UP && bind.is_null() {
            let name = &self.name;
            report::error(format_args!("Stealth Kit needs {name}, which this Godot lacks. Use a build that has it."));
        }
        (!bind.is_null()).then_some(bind)
    }
}

/// gdext keeps what this returns until the library is unloaded, so it is never freed.
pub(super) unsafe extern "C" fn get_bind(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: both are live names. They are kept as text, since the engine wants its names back when it shuts down.
    let [class, method] = [class, method].map(|name| unsafe { StringName::new_from_sys(name.cast()) });
    Box::into_raw(Box::new(Method::new(format!("{class}.{method}").into(), hash))).cast_const().cast()
}

pub(super) unsafe extern "C" fn ptrcall(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: gdext has no binds but those from `get_bind`. It fills `result` with a default before the call.
    unsafe { (*method.cast::<Method>()).ptrcall(object, arguments, result) }
}

pub(super) unsafe extern "C" fn varcall(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: gdext has no binds but those from `get_bind`. It always passes `error`, and reads no result after one.
    unsafe {
        match ((*method.cast::<Method>()).bind(), VARCALL.get()) {
            (Some(bind), Some(varcall)) => varcall(bind, object, arguments, count, result, error),
            _ => (*error).error = sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD,
        }
    }
}
