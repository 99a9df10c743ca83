//! Stands between gdext and the engine's C interface, and replaces some of its functions.

pub mod lazy_methods;
pub mod notification_filter;

use std::ffi::{CStr, c_char};
use std::mem::transmute_copy;
use std::sync::OnceLock;

use godot::sys;

type Function = unsafe extern "C" fn();
type LookUp = unsafe extern "C" fn(*const c_char) -> Option<Function>;

static LOOK_UP: OnceLock<LookUp> = OnceLock::new();

/// The engine's interface, with the replacements in it.
pub fn wrap(interface: sys::GDExtensionInterfaceGetProcAddress) -> sys::GDExtensionInterfaceGetProcAddress {
    interface.map(|interface| {
        LOOK_UP.get_or_init(|| interface);
        look_up as LookUp
    })
}

unsafe extern "C" fn look_up(name: *const c_char) -> Option<Function> {
    use {lazy_methods as lazy, notification_filter as filter};
    // SAFETY: the name is a C string, and each cell has the type of the engine's function of that name.
    unsafe {
        let function = LOOK_UP.get()?(name)?;
        Some(match CStr::from_ptr(name).to_bytes() {
            // What gdext registers classes with, for the 4.4 API.
            b"classdb_register_extension_class4" => replace(function, &filter::REGISTER, filter::register),
            b"classdb_get_method_bind" => replace(function, &lazy::GET_BIND, lazy::get_bind),
            b"object_method_bind_ptrcall" => replace(function, &lazy::PTRCALL, lazy::ptrcall),
            b"object_method_bind_call" => replace(function, &lazy::VARCALL, lazy::varcall),
            _ => function,
        })
    }
}

/// Keeps the engine's function in `kept`, and returns `ours`.
///
/// # Safety
/// `F` must be the real type of `original`.
unsafe fn replace<F>(original: Function, kept: &OnceLock<F>, ours: F) -> Function {
    // SAFETY: both are function pointers, and each is called only by its real type.
    unsafe {
        kept.get_or_init(|| transmute_copy(&original));
        transmute_copy(&ours)
    }
}
