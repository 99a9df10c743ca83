//! What every node class has in common.

use godot::prelude::*;

use crate::engine::Geometry;

/// A point in a node's life, from the notifications that all node classes share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeEvent {
    Entered,
    Exited,
    /// It has been taken from its parent, which leaving the tree with its parent is not.
    Unparented,
    /// The tree was paused or unpaused, or the node's `process_mode` changed.
    Processing(bool),
    /// It is about to be freed. It may leave the tree after this.
    Freed,
}

impl NodeEvent {
    pub fn of(what: i32, node: impl FnOnce() -> Gd<Node>) -> Option<NodeEvent> {
        use godot::classes::notify::NodeNotification as What;
        #[cfg(feature = "gdext-internals")]
        debug_assert!(
            !crate::engine::interface::notification_filter::is_unwanted(what),
            "this class has no notification filter"
        );
        match What::from(what) {
            What::ENTER_TREE => Some(NodeEvent::Entered),
            What::EXIT_TREE => Some(NodeEvent::Exited),
            What::UNPARENTED => Some(NodeEvent::Unparented),
            What::PAUSED | What::UNPAUSED | What::DISABLED | What::ENABLED => {
                let node = node();
                node.is_inside_tree().then(|| NodeEvent::Processing(node.can_process()))
            }
            What::PREDELETE => Some(NodeEvent::Freed),
            _ => None,
        }
    }
}

/// Declares a node class from its settings.
///
/// A field written `name: Type = default => setter(LIMIT)` gets a setter that clamps it and then calls `changed`;
/// `=> setter` does not clamp; with no arrow the field is left as it is written. `api` is the class's `#[godot_api]`
/// block and `virtuals` its engine callbacks.
///
/// `properties` names a plain struct, which `self.properties()` fills with every field that has an arrow and with those
/// in the braces. Its `dead_code` lint is denied, so a setting that is not passed on does not compile. Code in a macro
/// is out of rustfmt's reach, so a body here is a few lines that call a generic function.
///
/// The class must have these methods, of which only `warnings` runs in the editor:
///
/// - `fn changed(&mut self)`: a setting has changed, perhaps outside the tree or on a loading thread.
/// - `fn live(&mut self, event: NodeEvent)`
/// - `fn warnings(&self) -> Vec<String>`: what is wrong with its set-up; it is in the tree.
///
/// Given `in_editor: true`, `changed` and `live` run in the editor too.
macro_rules! node_class {
    (
        $(#[$($class_attribute:tt)*])*
        class $class:ident: $base:ident, $interface:ident, $notification:ident $(, in_editor: $in_editor:literal)?;
        fields {
            $(
                $(#[$($attribute:tt)*])*
                $field:ident: $kind:ident $(<$inner:ty>)? $(= $default:expr)? $(=> $setter:ident $(($limit:expr))?)?,
            )*
        }
        $(properties $properties:ident $(|$this:ident| { $($extra:ident: $value:expr),* $(,)? })?;)?
        api { $($api:tt)* }
        $(virtuals { $($virtuals:tt)* })?
    ) => {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            $(
                $(#[$($attribute)*])*
                $(#[init(val = $default)])?
                $(#[var(set = $setter)])?
                $field: $kind $(<$inner>)?,
            )*
            notes: $crate::nodes::limits::Notes,
            base: Base<$base>,
        }

        $crate::nodes::class::node_class!(@api $class [$($api)*] $($([$field $kind $setter $($limit)?])?)*);

        $crate::nodes::class::node_class!(
            @properties $class [$($properties $($this $($extra: $value),*)?)?] $($($field $setter)?)*
        );

        #[godot_api]
        impl godot::classes::$interface for $class {
            fn on_notification(&mut self, what: godot::classes::notify::$notification) {
                let Some(event) = $crate::nodes::class::NodeEvent::of(what.into(), || self.node()) else { return };
                if !$crate::engine::tree::in_editor() $(|| $in_editor)? {
                    self.live(event);
                }
                if event == $crate::nodes::class::NodeEvent::Entered {
                    self.give_notes();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }

            $($($virtuals)*)?
        }

        impl $class {
            fn node(&self) -> Gd<Node> {
                self.base().clone().upcast()
            }

            /// The core's name for it.
            #[allow(dead_code, reason = "not every class needs it")]
            fn id(&self) -> stealth_core::Id {
                $crate::engine::convert::id_of(&*self.base())
            }

            /// Runs what may call the game's code, which may in turn call this node.
            #[allow(dead_code, reason = "not every class needs it")]
            fn unbound<R>(&mut self, work: impl FnOnce() -> R) -> R {
                let _released = self.base_mut();
                work()
            }

            fn give_notes(&mut self) {
                let mut notes = std::mem::take(&mut self.notes);
                notes.flush_in_tree(|| self.node());
                self.notes = notes;
            }

            /// What every setter ends with.
            fn after_set(&mut self) {
                let in_editor = $crate::engine::tree::in_editor();
                if !in_editor $(|| $in_editor)? {
                    self.changed();
                }
                if in_editor {
                    self.base_mut().update_configuration_warnings();
                    $crate::nodes::class::redraw_gizmos(self.node());
                }
                self.give_notes();
            }
        }
    };

    (@properties $class:ident [] $($rest:ident)*) => {};

    (@properties $class:ident [$properties:ident $($this:ident $($extra:ident: $value:expr),*)?] $($field:ident $setter:ident)*) => {
        impl $class {
            fn properties(&self) -> $properties {
                $(let $this = self;)?
                $properties { $($field: Clone::clone(&self.$field),)* $($($extra: $value,)*)? }
            }
        }
    };

    (@api $class:ident [$($api:tt)*] $([$field:ident $kind:ident $setter:ident $($limit:expr)?])*) => {
        #[godot_api]
        impl $class {
            $($api)*

            /// What is wrong with this node's set-up, as the editor shows it. Empty if nothing is.
            #[func]
            fn get_setup_warnings(&self) -> PackedStringArray {
                let warnings = if self.base().is_inside_tree() { self.warnings() } else { Vec::new() };
                warnings.iter().map(GString::from).collect()
            }

            $(
                #[func]
                fn $setter(&mut self, value: $kind) {
                    $(let value = self.notes.admit($limit, stringify!($field), value, self.$field);)?
                    self.$field = value;
                    self.after_set();
                }
            )*
        }
    };
}

pub(crate) use node_class;

/// A length in the dimension's units.
pub fn metres<D: Geometry>(length: f64) -> f64 {
    length * f64::from(D::metre())
}

pub fn redraw_gizmos(node: Gd<Node>) {
    if let Ok(mut node) = node.try_cast::<Node3D>() {
        node.update_gizmos();
    }
}
