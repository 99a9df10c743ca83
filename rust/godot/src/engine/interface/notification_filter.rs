//! Keeps the notifications that come in every frame from gdext.
//!
//! gdext locks a node for every notification, and unlocking makes two system calls. A node gets one for each frame if
//! its script processes, and a `FovMesh3D` for each move, which was a third of a mirrored cone's cost. gdext has no
//! filter, so one is put in as each class is registered. Scripts get theirs from the engine directly, and lose none.

use std::sync::OnceLock;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

const UNWANTED: [Node3DNotification; 3] =
    [Node3DNotification::PROCESS, Node3DNotification::PHYSICS_PROCESS, Node3DNotification::TRANSFORM_CHANGED];
/// The classes whose names start so are there to hear of moves.
const UNFILTERED: &str = "StealthRelay";

type Notify = unsafe extern "C" fn(sys::GDExtensionClassInstancePtr, i32, sys::GDExtensionBool);
type Register = sys::GDExtensionInterfaceClassdbRegisterExtensionClass4;

pub(super) static REGISTER: OnceLock<Register> = OnceLock::new();
/// gdext's callback for each class. A callback is not told its class, so each of these has a filter of its own.
static NOTIFY: [OnceLock<Notify>; FILTERS.len()] = [const { OnceLock::new() }; FILTERS.len()];

macro_rules! filters {
    ($($slot:literal)*) => { &[$(filter::<$slot>),*] };
}

const FILTERS: &[Notify] = filters!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
    24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47
);

pub fn is_unwanted(what: i32) -> bool {
    UNWANTED.map(i32::from).contains(&what)
}

pub(super) unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    parent: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassCreationInfo4,
) {
    // SAFETY: the arguments are gdext's own, and the engine copies what it needs of `info`.
    unsafe {
        let mut info = *info;
        if let Some(notify) = info.notification_func
            && !StringName::new_from_sys(class.cast()).begins_with(UNFILTERED)
            && let Some(slot) =
                NOTIFY.iter().position(|slot| std::ptr::fn_addr_eq(*slot.get_or_init(|| notify), notify))
        {
            info.notification_func = Some(FILTERS[slot]);
        }
        REGISTER.get().inspect(|register| register(library, class, parent, &info));
    }
}

unsafe extern "C" fn filter<const SLOT: usize>(
    instance: sys::GDExtensionClassInstancePtr,
    what: i32,
    reversed: sys::GDExtensionBool,
) {
    if let Some(notify) = NOTIFY[SLOT].get().filter(|_| !is_unwanted(what)) {
        // SAFETY: it is the callback that gdext gave for this instance's class.
        unsafe { notify(instance, what, reversed) }
    }
}
