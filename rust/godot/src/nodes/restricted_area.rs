//! `StealthRestrictedArea` and `StealthRestrictedArea2D`.

use std::sync::Arc;

use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use stealth_core::Id;

use super::class::{NodeEvent, node_class};
use crate::engine::convert::names_of;
use crate::engine::{Dim2, Dim3};
use crate::server::{self, ServerDim, concealment};

/// `None` removes it.
fn set_area<D: ServerDim>(node: Id, allowed: Option<&PackedStringArray>) {
    let allowed = allowed.map(|names| names_of(names, |name| Arc::from(name)));
    server::post(move |server| concealment::set_restricted(D::state(server), node, allowed));
}

macro_rules! area_class {
    ($(#[$($attribute:tt)*])* $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// The disguises that still work in here. Where areas overlap, each must allow the disguise.
                #[export]
                allowed_disguises: PackedStringArray => set_allowed_disguises,
                in_tree: bool,
            }
            api {}
        }

        impl $class {
            fn changed(&mut self) {
                if self.in_tree {
                    set_area::<$dim>(self.id(), Some(&self.allowed_disguises));
                }
            }

            fn live(&mut self, event: NodeEvent) {
                if event == NodeEvent::Entered {
                    self.in_tree = true;
                    self.changed();
                } else if event == NodeEvent::Exited {
                    self.in_tree = false;
                    set_area::<$dim>(self.id(), None);
                }
            }

            fn warnings(&self) -> Vec<String> {
                super::warnings::of_names("allowed_disguises", &self.allowed_disguises).into_iter().collect()
            }
        }
    };
}

area_class! {
    /// A place where a disguise is no excuse, such as a vault or a private floor.
    ///
    /// Give it collision shapes. A target is inside when its origin or one of its central sight points is. The area's
    /// layers and mask play no part.
    ///
    /// ```gdscript
    /// func _on_dinner_served() -> void:
    ///     $DiningRoom.allowed_disguises = ["waiter"]
    /// ```
    StealthRestrictedArea: Dim3, Area3D, IArea3D, Node3DNotification
}

area_class! {
    /// A place in 2D where a disguise is no excuse, such as a vault or a private floor.
    ///
    /// Give it collision shapes. A target is inside when its origin or one of its central sight points is. The area's
    /// layers and mask play no part.
    ///
    /// ```gdscript
    /// func _on_dinner_served() -> void:
    ///     $DiningRoom.allowed_disguises = ["waiter"]
    /// ```
    StealthRestrictedArea2D: Dim2, Area2D, IArea2D, CanvasItemNotification
}
