//! Emits `enabled_changed` after the setter has returned, when the guard is not bound and a saved game is whole.

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use stealth_core::Id;

use crate::engine::callable;
use crate::engine::convert::{id_of, object_of};
use crate::server;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum EnabledSignal {
    #[default]
    Idle,
    Due,
    Emitting,
}

/// Finds the signal's state in a guard of either class.
type Field<T> = fn(&mut T) -> &mut EnabledSignal;

impl EnabledSignal {
    pub fn request<T>(&mut self, guard: Id, field: Field<T>)
    where
        T: Inherits<Node> + Inherits<Object> + Bounds<Declarer = bounds::DeclUser>,
    {
        match std::mem::replace(self, EnabledSignal::Due) {
            EnabledSignal::Due => {}
            EnabledSignal::Idle => {
                let emit = move |_: &[&Variant]| object_of(guard).into_iter().for_each(|guard| emit(guard, field));
                callable::from_fn("emit_enabled_changed", emit).call_deferred(&[]);
            }
            // A handler that keeps switching the guard would otherwise never let the frame end.
            EnabledSignal::Emitting => server::next_tick(guard, move |guard| emit(guard, field)),
        }
    }
}

fn emit<T: Inherits<Node> + Bounds<Declarer = bounds::DeclUser>>(mut guard: Gd<T>, field: Field<T>) {
    *field(&mut guard.bind_mut()) = EnabledSignal::Emitting;
    let mut node = guard.upcast::<Node>();
    let id = id_of(&node);
    node.emit_signal("enabled_changed", &[]);
    if let Some(mut guard) = object_of::<T>(id) {
        let mut guard = guard.bind_mut();
        let state = field(&mut guard);
        if *state == EnabledSignal::Emitting {
            *state = EnabledSignal::Idle;
        }
    }
}
