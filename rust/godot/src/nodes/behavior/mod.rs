//! `StealthBehavior` and `StealthBehavior2D`, with their waypoints and scripted states.

mod class;
mod methods;
mod properties;
mod setup;
#[allow(dead_code, reason = "it has no settings, and so no use for what `node_class!` gives setters")]
mod state;
mod waypoint;

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::behavior::{Route, Settings, Waypoint};
use stealth_core::host::defaults;

use super::argument::NodeArgument;
use super::class::{NodeEvent, metres, node_class};
use super::limits::*;
use super::slot::NodeSlot;
use crate::engine::convert::{id_of, object_of};
use crate::engine::navigation::Navigator;
use crate::engine::{Dim2, Dim3, Geometry};
use crate::server;
use crate::server::behaviors::route::RouteNodes;
use crate::server::behaviors::{self, Mover, Spec, commands};
use class::behavior_class;
use properties::BehaviorProperties;

behavior_class! {
    /// Makes a guard patrol, investigate, search and chase.
    ///
    /// Put it under a [StealthGuard], beside a [SuspicionMeter], and bake a navigation mesh. It moves the guard's
    /// body, or the guard itself if it has none. A rise of the meter raises the state; each state ends by itself.
    /// [StealthState] children add states or replace them.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     var behavior: StealthBehavior = $StealthGuard/StealthBehavior
    ///     behavior.route = $"../Route"
    ///     behavior.state_changed.connect(func(_from: StringName, to: StringName) -> void: print(to))
    /// ```
    StealthBehavior: Dim3, Vector3, PackedVector3Array, flags_3d_navigation,
    unit "m", speed "m/s", up to 100.0, turn 0, acceleration "m/s²", lacking [side_on, max_drop, jump_height, max_pitch, facing_steps],
    movement_fields {
        /// The highest step that a [CharacterBody3D] climbs. A navigation mesh leads over steps of up to its
        /// `agent_max_climb` plus its `cell_height`. 0 climbs slopes only.
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
        step_height: f64 = 0.5 => set_step_height(DISTANCE),
    }
}

behavior_class! {
    /// Makes a 2D guard patrol, investigate, search and chase.
    ///
    /// Put it under a [StealthGuard2D], beside a [SuspicionMeter]. Seen from above it walks on a navigation mesh,
    /// such as a [TileMapLayer]'s; with `side_on` it crosses platforms. A rise of the meter raises the state;
    /// each state ends by itself. [StealthState] children add states or replace them.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     var behavior: StealthBehavior2D = $StealthGuard2D/StealthBehavior2D
    ///     behavior.route = $"../Route"
    ///     behavior.state_changed.connect(func(_from: StringName, to: StringName) -> void: print(to))
    /// ```
    StealthBehavior2D: Dim2, Vector2, PackedVector2Array, flags_2d_navigation,
    unit "px", speed "px/s", up to 3200.0, turn 1, acceleration "px/s²", lacking [],
    movement_fields {
        /// Seen from above, it faces only the nearest of 4 or 8 directions; 0 is any. On an isometric ground, the 4
        /// are the diagonals, along which the tiles run.
        #[export(enum = (Any = 0, Four = 4, Eight = 8))]
        facing_steps: i64 = 0 => set_facing_steps(Limit(0, 16)),
        /// For games seen from the side. The guard falls, finds its way from the level's collision with no navigation
        /// mesh, and turns by flipping the `scale.x` of the node that `turn_mode` names.
        #[export]
        side_on: bool = false => set_side_on,
        /// With `side_on`, the highest step that a [CharacterBody2D] walks up or down.
        #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
        step_height: f64 = metres::<Dim2>(0.25) => set_step_height(DISTANCE),
        /// With `side_on`, how far it lets itself fall: off a ledge, through a one-way platform, or in a jump.
        #[export(range = (0.0, 512.0, 0.1, or_greater, suffix = "px"))]
        max_drop: f64 = 0.0 => set_max_drop(DISTANCE),
        /// With `side_on`, the highest ledge that it jumps onto. How wide a gap it clears follows from this, from
        /// `run_speed` and from gravity. 0 never jumps.
        #[export(range = (0.0, 256.0, 0.1, or_greater, suffix = "px"))]
        jump_height: f64 = 0.0 => set_jump_height(DISTANCE),
        /// With `side_on`, the most degrees that it looks up or down at what it has noticed, by rotating the guard's
        /// node. 0 leaves that rotation alone.
        #[export(range = (0.0, 85.0, 0.1, degrees))]
        max_pitch: f64 = 0.0 => set_max_pitch(Limit(0.0, 85.0)),
    }
}

/// The settings of a behaviour node of either dimension, also in the editor.
pub fn spec_of(node: &Gd<Node>) -> Option<Spec> {
    let in_3d = node.clone().try_cast::<StealthBehavior>().map(|behavior| behavior.bind().spec());
    in_3d.or_else(|node| node.try_cast::<StealthBehavior2D>().map(|behavior| behavior.bind().spec())).ok()
}

pub fn is_behavior(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<StealthBehavior>().is_ok() || node.clone().try_cast::<StealthBehavior2D>().is_ok()
}

/// The usable waypoints of a behaviour's route, also in the editor.
pub fn waypoints_of<D: Mover>(spec: &Spec) -> Vec<Waypoint> {
    let stops = object_of(spec.route).map(|route| waypoint::stops_under(&route)).unwrap_or_default();
    let mut nodes = RouteNodes::<D>::default();
    let route = nodes.read(spec.route, true, &stops, spec.settings.space);
    (0..route.count()).filter_map(|index| route.waypoint(index)).collect()
}

/// Passes a point in a behaviour's life on to the server.
fn live(node: &Gd<Node>, event: NodeEvent) {
    let id = id_of(node);
    match event {
        NodeEvent::Entered => {
            let (parent, runs) = (node.get_parent().map_or(Id::NONE, |parent| id_of(&parent)), node.can_process());
            server::post(move |server| {
                server.wake();
                server.behaviors.enter(id, parent, runs);
            });
        }
        NodeEvent::Exited => server::post(move |server| behaviors::exit(server, id)),
        NodeEvent::Processing(runs) => server::post(move |server| server.behaviors.set_processing(id, runs)),
        NodeEvent::Unparented => {}
        NodeEvent::Freed => server::post(move |server| behaviors::remove(server, id)),
    }
}
