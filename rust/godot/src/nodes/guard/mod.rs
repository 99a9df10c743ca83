//! `StealthGuard` and `StealthGuard2D`.

mod shell;

use std::cell::OnceCell;

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::guard::GuardSettings;
use stealth_core::hearing::HearingMode;
use stealth_core::sight::{View, Zone};

use super::argument::NodeArgument;
use super::class::{Life, node_class};
use super::limits::*;
use super::meter::SuspicionMeter;
use super::sightings::Sightings;
use super::slot::NodeSlot;
use super::warnings;
use super::zone::ZoneList;
use crate::engine::convert::{id_of, object_of, team_of};
use crate::engine::{Dim2, Dim3, Geometry, tree};
use crate::server::guards::{GuardSpec, Role};
use crate::server::leaving::OwnerCount;
use crate::server::{self, Served, publish, queries, zones};
use shell::guard_class;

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
    unit "m", up to 100.0 by 0.1, view 15.0, close 2.0, catch 1.2, hearing 20.0,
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
    unit "px", up to 3200.0 by 0.1, view 480.0, close 64.0, catch 38.4, hearing 640.0,
    eye_fields {}
    view_fields {}
    mask_fields {
        /// The layers of low cover: obstacles that hide only crouching targets.
        #[export(flags_2d_physics)]
        low_cover_mask: i64 = 0 => set_low_cover_mask(MASK),
    }
}

/// Calls of `report` on a guard that has yet to enter the tree.
#[derive(Default)]
struct EarlyReports(Vec<Box<dyn FnOnce(Id)>>);

impl EarlyReports {
    /// By then its meter and behaviour have entered too.
    fn tell_next_tick(self, guard: Id) {
        server::next_tick(guard, move |_: Gd<Node>| self.0.into_iter().for_each(|tell| tell(guard)));
    }
}

/// For a guard that has never been in the tree, whose meter is not yet joined to it.
fn reset_meters(guard: &Gd<Node>) {
    let meters: Vec<Id> = tree::children(guard).map(|child| id_of(&child)).collect();
    meters.into_iter().filter_map(object_of).for_each(SuspicionMeter::reset);
}

/// The settings that only one dimension has.
#[derive(Default)]
struct Extras {
    model_front: bool,
    vertical_angle: f64,
    low_cover_mask: i64,
}

impl StealthGuard {
    fn extras(&self) -> Extras {
        Extras { model_front: self.use_model_front, vertical_angle: self.vertical_angle, ..Extras::default() }
    }
}

impl StealthGuard2D {
    fn extras(&self) -> Extras {
        Extras { low_cover_mask: self.low_cover_mask, ..Extras::default() }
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

pub fn is_guard(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<StealthGuard>().is_ok() || node.clone().try_cast::<StealthGuard2D>().is_ok()
}

/// Passes a point in the life of a guard, or of a lone cone, on to the server.
pub fn live<D: Served>(id: Id, life: Life, spec: impl FnOnce() -> GuardSpec) {
    match life {
        Life::Entered => {
            let spec = spec();
            server::post(move |server| {
                server.wake();
                D::realm(server).enter_guard(id, spec);
            });
        }
        Life::Exited => server::post(move |server| D::realm(server).exit_guard(id)),
        Life::Processing(runs) => server::post(move |server| D::realm(server).set_guard_processing(id, runs)),
        Life::Unparented => {}
        Life::Freed => server::post(move |server| D::realm(server).remove_guard(id)),
    }
}
