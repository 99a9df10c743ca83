//! `StealthCover` and `StealthCover2D`.

use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::cover::Cover;

use super::class::{NodeEvent, node_class};
use super::limits::SHARE;
use crate::engine::{Dim2, Dim3};
use crate::server::{self, ServerDim, concealment};

#[deny(dead_code)]
struct CoverProperties {
    visibility: f64,
    crouch_only: bool,
}

/// `None` removes it.
fn set_cover<D: ServerDim>(node: Id, properties: Option<CoverProperties>) {
    let cover = properties.map(|it| Cover { visibility: it.visibility as f32, crouch_only: it.crouch_only });
    server::post(move |server| concealment::set_cover(D::state(server), node, cover));
}

macro_rules! cover_class {
    ($(#[$($attribute:tt)*])* $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// The share of visibility that it leaves, 0 to 1. At 0 a target is unseen at any distance. Where
                /// covers overlap, the lowest counts.
                #[export(range = (0.0, 1.0, 0.01))]
                visibility: f64 = 0.0 => set_visibility(SHARE),
                /// Whether it hides only crouching targets, and evidence.
                #[export]
                crouch_only: bool = false => set_crouch_only,
                in_tree: bool,
            }
            properties CoverProperties;
            api {}
        }

        impl $class {
            fn changed(&mut self) {
                if self.in_tree {
                    set_cover::<$dim>(self.id(), Some(self.properties()));
                }
            }

            fn live(&mut self, event: NodeEvent) {
                if event == NodeEvent::Entered {
                    self.in_tree = true;
                    self.changed();
                } else if event == NodeEvent::Exited {
                    self.in_tree = false;
                    set_cover::<$dim>(self.id(), None);
                }
            }

            fn warnings(&self) -> Vec<String> {
                let text = "visibility is 1, so it hides nothing. Lower it.";
                (self.visibility >= 1.0).then(|| text.to_string()).into_iter().collect()
            }
        }
    };
}

cover_class! {
    /// Tall grass, a locker, a crowd: it scales the visibility of targets and evidence inside it.
    ///
    /// Give it collision shapes. A target is inside when its origin or one of its central sight points is. The area's
    /// layers and mask play no part.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $Grass.visibility = 0.1
    ///     $Grass.crouch_only = true
    /// ```
    StealthCover: Dim3, Area3D, IArea3D, Node3DNotification
}

cover_class! {
    /// Tall grass, a locker, a crowd in 2D: it scales the visibility of targets and evidence inside it.
    ///
    /// Give it collision shapes. A target is inside when its origin or one of its central sight points is. The area's
    /// layers and mask play no part.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $Bush.visibility = 0.1
    ///     $Bush.crouch_only = true
    /// ```
    StealthCover2D: Dim2, Area2D, IArea2D, CanvasItemNotification
}
