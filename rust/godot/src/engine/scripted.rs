//! Ways round the code that a script may add to any object: `_get`, and `_notification` as it is freed.

use godot::classes::ClassDb;
use godot::prelude::*;

use super::callable;

/// A property of the object's engine class. Unlike `Object::get`, it runs no script.
pub fn native_property(node: &Gd<Node>, name: &str) -> Variant {
    ClassDb::singleton().class_get_property(node, name)
}

/// Keeps a value, which may be the last to hold a resource, until no lock is held and no node is bound.
pub fn drop_later(value: Variant) {
    callable::from_fn("drop_stealth_value", |_| ()).call_deferred(&[value]);
}
