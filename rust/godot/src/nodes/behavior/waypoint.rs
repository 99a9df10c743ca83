//! `StealthWaypoint` and `StealthWaypoint2D`.

use godot::classes::{Marker2D, Marker3D};
use godot::prelude::*;
use stealth_core::Id;

use crate::engine::convert::id_of;
use crate::engine::{Dim2, Dim3, tree};
use crate::nodes::class::{NodeEvent, node_class};
use crate::nodes::limits::SECONDS;
use crate::server;
use crate::server::behaviors::Behaviors;
use crate::server::behaviors::route::{Stop, Stops};

#[deny(dead_code)]
struct WaypointProperties {
    wait_time: f64,
    use_facing: bool,
    animation: StringName,
}

impl WaypointProperties {
    fn stop(&self) -> Stop {
        Stop { wait: self.wait_time as f32, looks: self.use_facing }
    }
}

fn live(node: Id, event: NodeEvent, properties: WaypointProperties) {
    if matches!(event, NodeEvent::Entered | NodeEvent::Exited) {
        server::post(move |server| {
            let Behaviors { waypoints, waypoint_clips, .. } = &mut server.behaviors;
            waypoints.remove(&node);
            waypoint_clips.remove(&node);
            if event == NodeEvent::Entered {
                waypoints.insert(node, properties.stop());
                waypoint_clips.extend(Some((node, properties.animation)).filter(|(_, clip)| !clip.is_empty()));
            }
        });
    }
}

macro_rules! waypoint_class {
    ($(#[$($attribute:tt)*])* $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// Seconds that a guard stands here, counted from its arrival.
                #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
                wait_time: f64 = 2.0 => set_wait_time(SECONDS),
                /// Whether a guard turns to face the way that this node does. It finishes the turn before it leaves.
                #[export]
                use_facing: bool = true => set_use_facing,
                /// A clip that the guard's [StealthAnimator] plays while it waits here, such as `smoke`.
                #[export]
                animation: StringName => set_animation,
            }
            properties WaypointProperties;
            api {}
        }

        impl $class {
            fn changed(&mut self) {
                if self.base().is_inside_tree() {
                    self.live(NodeEvent::Entered);
                }
            }

            fn live(&mut self, event: NodeEvent) {
                live(self.id(), event, self.properties());
            }

            fn warnings(&self) -> Vec<String> {
                super::setup::of_waypoint::<$dim>(&self.node())
            }
        }
    };
}

waypoint_class! {
    /// A stop on a patrol, with a wait and a direction to look in: its own -Z.
    ///
    /// Put it under the node that is a [StealthBehavior]'s `route`. Any other [Node3D] there is a waypoint that the
    /// guard walks straight on from.
    ///
    /// ```gdscript
    /// func add_lookout(at: Vector3, toward: Vector3) -> void:
    ///     var waypoint := StealthWaypoint.new()
    ///     waypoint.wait_time = 5.0
    ///     $Route.add_child(waypoint)
    ///     waypoint.look_at_from_position(at, toward)
    /// ```
    StealthWaypoint: Dim3, Marker3D, IMarker3D, Node3DNotification
}

waypoint_class! {
    /// A stop on a 2D patrol, with a wait and a direction to look in: its own +X.
    ///
    /// Put it under the node that is a [StealthBehavior2D]'s `route`. Any other [Node2D] there is a waypoint that the
    /// guard walks straight on from.
    ///
    /// ```gdscript
    /// func add_lookout(at: Vector2, toward: Vector2) -> void:
    ///     var waypoint := StealthWaypoint2D.new()
    ///     waypoint.wait_time = 5.0
    ///     $Route.add_child(waypoint)
    ///     waypoint.global_position = at
    ///     waypoint.look_at(toward)
    /// ```
    StealthWaypoint2D: Dim2, Marker2D, IMarker2D, CanvasItemNotification
}

/// The stops among a node's children, read from the nodes: in the editor the server knows of none.
pub(super) fn stops_under(route: &Gd<Node>) -> Stops {
    let read = |node: Gd<Node>| {
        let in_3d = node.clone().try_cast::<StealthWaypoint>().map(|waypoint| waypoint.bind().properties().stop());
        let stop = in_3d
            .or_else(|node| node.try_cast::<StealthWaypoint2D>().map(|waypoint| waypoint.bind().properties().stop()));
        Some((id_of(&node), stop.ok()?))
    };
    tree::children(route).filter_map(read).collect()
}
