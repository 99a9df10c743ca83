//! Keeps a moving `FovMesh3D`'s transform notifications from gdext.
//!
//! gdext locks a node for every notification, and unlocking makes two system calls. Godot tells each visual instance of
//! each move, which made that a third of a mirrored cone's cost. gdext has no filter, so one is put in as the class is
//! registered. Scripts get their notifications from the engine directly, and lose none.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

const CLASS: &str = "FovMesh3D";
/// What gdext registers classes with, for the 4.4 API. With another, the filter is simply left out.
const REGISTER_CLASS: &CStr = c"classdb_register_extension_class4";

type LookUp = unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr;
type Register = sys::GDExtensionInterfaceClassdbRegisterExtensionClass4;

static LOOK_UP: OnceLock<LookUp> = OnceLock::new();
static REGISTER: OnceLock<Register> = OnceLock::new();
static NOTIFY: OnceLock<sys::GDExtensionClassNotification2> = OnceLock::new();

/// The engine's interface, with the filter in it.
pub fn wrap(interface: sys::GDExtensionInterfaceGetProcAddress) -> sys::GDExtensionInterfaceGetProcAddress {
    interface.map(|interface| {
        LOOK_UP.get_or_init(|| interface);
        look_up as LookUp
    })
}

unsafe extern "C" fn look_up(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: the name is a C string, and the function of that name has the type `Register`.
    unsafe {
        let function = LOOK_UP.get()?(name)?;
        if CStr::from_ptr(name) != REGISTER_CLASS {
            return Some(function);
        }
        REGISTER.get_or_init(|| std::mem::transmute::<unsafe extern "C" fn(), Register>(function));
        Some(std::mem::transmute::<Register, unsafe extern "C" fn()>(register))
    }
}

unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    parent: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassCreationInfo4,
) {
    // SAFETY: the arguments are gdext's own, and the engine copies what it needs of `info`.
    unsafe {
        let mut info = *info;
        if StringName::new_from_sys(class.cast()) == CLASS {
            NOTIFY.get_or_init(|| info.notification_func);
            info.notification_func = Some(notify);
        }
        REGISTER.get().inspect(|register| register(library, class, parent, &info));
    }
}

unsafe extern "C" fn notify(instance: sys::GDExtensionClassInstancePtr, what: i32, reversed: sys::GDExtensionBool) {
    if let Some(Some(notify)) = NOTIFY.get().filter(|_| what != i32::from(Node3DNotification::TRANSFORM_CHANGED)) {
        // SAFETY: it is the callback that gdext gave for this instance's class.
        unsafe { notify(instance, what, reversed) }
    }
}
