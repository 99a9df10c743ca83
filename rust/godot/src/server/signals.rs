//! Emits signals with the lock released.

use std::cell::Cell;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;

use super::{Server, with};
use crate::engine::convert::object_of;
use crate::engine::direct;

/// Handlers that keep calling methods which emit may nest this deep. The rest comes at the next tick.
const DEEPEST_NESTING: u8 = 16;

thread_local! {
    static NESTING: Cell<u8> = const { Cell::new(0) };
}

macro_rules! names {
    ($($field:ident $(= $text:literal)?),* $(,)?) => {
        /// Names that the tick uses. Making one allocates.
        pub struct Names {
            $(pub $field: StringName,)*
        }

        impl Default for Names {
            fn default() -> Names {
                Names { $($field: StringName::from([$($text,)? stringify!($field)][0]),)* }
            }
        }
    };
}

names! {
    target_spotted, target_lost, target_entered, target_exited, noise_heard, evidence_found, found,
    suspicion_changed, state_changed, target_detected, target_caught, noise_emitted, light_level_changed,
    reached, phase_changed, reinforcements_requested, opened, closed, checked, occupant_found, barked, changed,
    modify_rate = "_modify_rate", modify_noise = "_modify_noise",
}

pub type Arguments = SmallVec<[Variant; 4]>;

/// A signal, ready to emit.
pub struct Emission {
    node: Gd<Object>,
    signal: StringName,
    arguments: Arguments,
}

impl Emission {
    /// `None` if the node is freed or nothing listens, since emitting allocates.
    #[inline]
    pub fn new<T>(node: &Gd<T>, signal: &StringName, arguments: impl FnOnce() -> Arguments) -> Option<Emission>
    where
        T: Inherits<Object> + godot::obj::Bounds<Declarer = godot::obj::bounds::DeclEngine>,
    {
        direct::has_listeners(node, signal).then(|| Emission {
            node: node.clone().upcast(),
            signal: signal.clone(),
            arguments: arguments(),
        })
    }

    /// Call it outside the lock, with the node not bound.
    pub fn emit(mut self) {
        self.node.emit_signal(&self.signal, &self.arguments);
    }
}

/// Emits one signal of a node, if that lives. Call it outside the lock, with the node not bound.
pub fn emit(node: Id, signal: impl FnOnce(&Names) -> &StringName, arguments: impl FnOnce() -> Arguments) {
    let emission = |server: &mut Server| Emission::new(&object_of::<Node>(node)?, signal(&server.names), arguments);
    let mut emission = with(emission).flatten();
    drain(|| emission.take());
}

/// Emits what `next` gives, until it gives nothing. False if that was put off, because handlers nest too deeply.
pub fn drain(mut next: impl FnMut() -> Option<Emission>) -> bool {
    struct Level(u8);
    impl Drop for Level {
        fn drop(&mut self) {
            NESTING.set(self.0);
        }
    }
    let level = Level(NESTING.get());
    if level.0 >= DEEPEST_NESTING {
        return false;
    }
    NESTING.set(level.0 + 1);
    std::iter::from_fn(&mut next).for_each(Emission::emit);
    true
}
