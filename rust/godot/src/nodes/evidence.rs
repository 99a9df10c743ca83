//! `StealthEvidence` and `StealthEvidence2D`.

use godot::prelude::*;
use stealth_core::Id;

use super::class::{NodeEvent, node_class};
use super::limits::SUSPICION;
use super::target::{LIGHT_OVERRIDE, Marking};
use crate::engine::convert::object_of;
use crate::engine::{Dim2, Dim3};
use crate::server::targets::Mark;

#[deny(dead_code)]
struct EvidenceProperties {
    active: bool,
    suspicion: f64,
    #[expect(dead_code, reason = "only the game reads it")]
    tag: StringName,
    is_body: bool,
    calls_squad: bool,
    use_light: bool,
    light_override: f64,
}

impl EvidenceProperties {
    fn mark(&self, node: Id) -> Mark {
        let light_override = (self.light_override >= 0.0).then_some(self.light_override as f32);
        let (evidence, active, use_light) = (Some(self.suspicion), self.active, self.use_light);
        let (is_body, calls_squad) = (self.is_body, self.calls_squad);
        Mark { evidence, is_body, calls_squad, active, use_light, light_override, ..Mark::new(node) }
    }
}

macro_rules! evidence_class {
    ($(#[$($attribute:tt)*])* $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// Whether it can be found. Finding clears this; setting it again re-arms it.
                #[export]
                active: bool = true => set_active,
                /// What it adds to the finder's meter, 0 to 100. Evidence alone never starts a chase, and at 0
                /// there are only the signals.
                #[export(range = (0.0, 100.0, 0.1))]
                suspicion: f64 = 60.0 => set_suspicion(SUSPICION),
                /// For your own handlers, such as `body` or `open_door`.
                #[export]
                tag: StringName => set_tag,
                /// Whether its finder stays wary, and detects as if searching, until it is reset.
                #[export]
                is_body: bool = false => set_is_body,
                /// Whether its finder tells its squad and its alarm. Turn it off for small things, such as an open window.
                #[export]
                calls_squad: bool = true => set_calls_squad,
                /// Whether darkness hides it. That is so anyway once the scene's lights count for any target in its
                /// world.
                #[export]
                use_light: bool = false => set_use_light,
                /// From 0 to 1, the light level to use in place of the computed one, as for baked lighting. Below 0,
                /// `use_light` decides.
                #[export(range = (-1.0, 1.0, 0.01))]
                light_override: f64 = -1.0 => set_light_override(LIGHT_OVERRIDE),
                marking: Marking,
            }
            properties EvidenceProperties;
            api {
                /// A guard has seen it. Of several in one tick, the nearest finds it.
                #[signal]
                fn found(guard: Gd<$base>);
                /// Its finder has walked up to it, or a guard who was sent there by a call or an alarm: wake the
                /// sleeper, or relight the lamp. While this is connected, a finder that is drawn away comes back once.
                #[signal]
                fn reached(guard: Gd<$base>);
            }
        }

        impl $class {
            fn changed(&mut self) {
                self.marking.set::<$dim>(self.properties().mark(self.id()));
            }

            fn live(&mut self, event: NodeEvent) {
                let id = self.id();
                if event == NodeEvent::Entered {
                    self.marking.subject = id;
                    self.changed();
                } else if event == NodeEvent::Exited {
                    self.marking.clear::<$dim>(id);
                }
            }

            fn warnings(&self) -> Vec<String> {
                let text = "suspicion is 0, so finding it worries nobody. Raise it, unless you only want the signal.";
                (self.suspicion == 0.0).then(|| text.to_string()).into_iter().collect()
            }
        }
    };
}

evidence_class! {
    /// Something out of place, such as a body or an open door. The first guard to see it finds it.
    ///
    /// It is seen by a target's rules, cover included. Guards look at its [Marker3D] children; without any, at its
    /// parent's shapes if that is a moving body, else at its own origin. The finder walks over and tells its squad.
    /// Darkness hides it too, so a lamp that is out needs a `light_override` of 1.
    ///
    /// ```gdscript
    /// func knock_out() -> void:
    ///     $StealthGuard.enabled = false
    ///     $StealthEvidence.active = true
    /// ```
    StealthEvidence: Dim3, Node3D, INode3D, Node3DNotification
}

evidence_class! {
    /// Something out of place in 2D, such as a body or an open door. The first guard to see it finds it.
    ///
    /// It is seen by a target's rules, cover included. Guards look at its [Marker2D] children; without any, at its
    /// parent's shapes if that is a moving body, else at its own origin. The finder walks over and tells its squad.
    /// Darkness hides it too, so a lamp that is out needs a `light_override` of 1.
    ///
    /// ```gdscript
    /// func knock_out() -> void:
    ///     $StealthGuard2D.enabled = false
    ///     $StealthEvidence2D.active = true
    /// ```
    StealthEvidence2D: Dim2, Node2D, INode2D, CanvasItemNotification
}

pub(super) fn is_active(evidence: Id) -> Option<bool> {
    let in_3d = object_of::<StealthEvidence>(evidence).map(|it| it.bind().active);
    in_3d.or_else(|| object_of::<StealthEvidence2D>(evidence).map(|it| it.bind().active))
}

pub(super) fn set_active(evidence: Id, active: bool) {
    object_of::<StealthEvidence>(evidence).into_iter().for_each(|mut it| it.bind_mut().set_active(active));
    object_of::<StealthEvidence2D>(evidence).into_iter().for_each(|mut it| it.bind_mut().set_active(active));
}
