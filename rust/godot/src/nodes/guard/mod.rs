//! `StealthGuard` and `StealthGuard2D`.

mod class;
mod enabled_signal;
mod methods;
mod properties;
mod registration;

use std::cell::OnceCell;

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::guard::GuardSettings;
use stealth_core::host::defaults;

use super::argument::NodeArgument;
use super::class::{NodeEvent, metres, node_class};
use super::limits::*;
use super::sightings::Sightings;
use super::slot::NodeSlot;
use super::warnings;
use super::zone::ZoneList;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3, Geometry, tree};
use crate::server::guards::identity;
use crate::server::guards::{GuardSpec, publish, queries, zones};
use class::guard_class;
use enabled_signal::EnabledSignal;
use properties::GuardProperties;
use registration::Registration;
pub use registration::live;

guard_class! {
    /// Eyes and ears for an enemy or a camera.
    ///
    /// It looks along -Z from its own origin, so place it at head height. Any body on `target_mask` is a target with
    /// no set-up. Alone it is a sensor. With a [SuspicionMeter] child it grows suspicious, with a [FovMesh3D] it
    /// shows its view, and with a [StealthBehavior] it patrols, searches and chases.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $StealthGuard.target_spotted.connect(func(target: Node3D) -> void: print("I see ", target.name))
    /// ```
    StealthGuard: Dim3, Node3D, INode3D, Node3DNotification, Vector3, flags_3d_physics,
    unit "m", up to 100.0 by 0.1, lacking [low_cover_mask],
    eye_fields {
        /// Looks along +Z, as imported models do, and not along -Z.
        #[export]
        use_model_front: bool = false => set_use_model_front,
    }
    view_fields {
        /// Degrees from top to bottom, 0 to 180. At 0 the view is a round cone; above 0, `view_angle` is horizontal.
        #[export(range = (0.0, 180.0, 0.1, degrees))]
        vertical_angle: f64 = 0.0 => set_vertical_angle(VERTICAL_ANGLE),
    }
    mask_fields {}
}

guard_class! {
    /// Eyes and ears for an enemy or a camera in 2D.
    ///
    /// It looks along +X, and a mirrored parent mirrors it. Any body on `target_mask` is a target with no set-up.
    /// Alone it is a sensor. With a [SuspicionMeter] child it grows suspicious, with a [FovMesh2D] it shows its
    /// view, and with a [StealthBehavior2D] it patrols, searches and chases.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $StealthGuard2D.target_spotted.connect(func(target: Node2D) -> void: print("I see ", target.name))
    /// ```
    StealthGuard2D: Dim2, Node2D, INode2D, CanvasItemNotification, Vector2, flags_2d_physics,
    unit "px", up to 3200.0 by 0.1, lacking [use_model_front, vertical_angle],
    eye_fields {}
    view_fields {}
    mask_fields {
        /// The layers of low cover: obstacles that hide only crouching targets.
        #[export(flags_2d_physics)]
        low_cover_mask: i64 = 0 => set_low_cover_mask(MASK),
    }
}

/// The settings of a guard node of either dimension, also in the editor. Its view includes the extra zones.
pub fn spec_of(node: &Gd<Node>) -> Option<GuardSpec> {
    let in_3d = node.clone().try_cast::<StealthGuard>().map(|guard| guard.bind().spec());
    let mut spec = in_3d.or_else(|node| node.try_cast::<StealthGuard2D>().map(|guard| guard.bind().spec())).ok()?;
    if let Some(extra) = &spec.extra_zones {
        spec.settings.view = zones::view_with(&spec.settings.view, extra);
    }
    Some(spec)
}

pub(super) fn set_enabled(guard: Id, enabled: bool) {
    object_of::<StealthGuard>(guard).into_iter().for_each(|mut it| it.bind_mut().set_enabled(enabled));
    object_of::<StealthGuard2D>(guard).into_iter().for_each(|mut it| it.bind_mut().set_enabled(enabled));
}

/// Whether the node is a guard, or has one anywhere under it.
pub fn contains_guard(node: &Gd<Node>) -> bool {
    let mut found = false;
    tree::walk(node, &mut |other| found = found || is_guard(other));
    found
}

pub fn is_guard(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<StealthGuard>().is_ok() || node.clone().try_cast::<StealthGuard2D>().is_ok()
}
