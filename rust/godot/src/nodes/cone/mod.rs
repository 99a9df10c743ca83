//! `FovMesh3D` and `FovMesh2D`.

mod class;
mod editor_rays;
mod materials;
mod preview;
mod properties;
mod registration;
mod warnings;

use godot::classes::{Material, MeshInstance2D, MeshInstance3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use stealth_core::Id;
use stealth_core::cone::Settings;
use stealth_core::host::defaults;

use super::class::{NodeEvent, metres, node_class};
use super::guard;
use super::limits::*;
use super::sightings::Sightings;
use crate::engine::convert::id_of;
use crate::engine::{Dim, Dim2, Dim3, Geometry, tree};
use crate::server::cones::{ConeSpec, requests};
use crate::server::guards::GuardSpec;
use class::cone_class;
use materials::ConeMaterials;
use preview::Preview;
use properties::ConeProperties;
use registration::Registration;

cone_class! {
    /// A view cone, cut by the level.
    ///
    /// Under a [StealthGuard] it shows that guard's eye, zones and layers, so the picture is the rule, and it fills
    /// with the guard's suspicion. Alone it looks along -Z from its own origin and detects targets itself, so place
    /// it at head height. It does not detect guards, unless their bodies have a [StealthTarget]. It is drawn on the
    /// floor below.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $FovMesh3D.target_entered.connect(func(target: Node3D) -> void: print(target.name, " is in view"))
    /// ```
    FovMesh3D: Dim3, MeshInstance3D, IMeshInstance3D, Node3DNotification, Node3D, PackedVector3Array,
    flags_3d_physics, "material_override", unit "m", up to 100.0 by 0.1, lacking [wall_penetration, y_sort_mode],
    fields {
        /// One of the `SHAPE_` constants.
        #[export(enum = (Fan, Cone))]
        shape: i64 = 0 => set_shape(Limit(0, 1)),
        /// Drapes the fan over ramps, stairs and ledges. Off, it is level with the floor under the eye, which saves
        /// triangles on rough terrain.
        #[export]
        follow_floor: bool = true => set_follow_floor,
        /// The layers of the floor that the fan is drawn on. Empty means the obstacle layers.
        #[export(flags_3d_physics)]
        floor_mask: i64 = 0 => set_floor_mask(MASK),
        /// Draws the fan in two bands: solid where a crouching target is seen, striped where only a standing one
        /// is. It takes a second outline, and some rays behind each piece of low cover.
        #[export]
        show_low_cover: bool = false => set_show_low_cover,
        /// The height above the floor of a crouching target's highest sight point, for `show_low_cover`.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
        crouch_height: f64 = 0.95 => set_crouch_height(DISTANCE),
    }
    constants {
        /// A flat fan: what the eye sees at its own height, drawn on the floor below if there is one.
        #[constant]
        const SHAPE_FAN: i64 = 0;
        /// A volume, for cameras and searchlights that look up or down. It takes up to six rays for each of
        /// `resolution`. With `adaptive`, some of those find the edges of what it lands on.
        #[constant]
        const SHAPE_CONE: i64 = 1;
    }
}

cone_class! {
    /// A view cone in 2D, cut by the level.
    ///
    /// Under a [StealthGuard2D] it shows that guard's eye, zones and layers, so the picture is the rule, and it fills
    /// with the guard's suspicion. Alone it looks along +X from its own origin and detects targets itself. A mirrored
    /// parent mirrors it. It does not detect guards, unless their bodies have a [StealthTarget2D].
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $FovMesh2D.target_entered.connect(func(target: Node2D) -> void: print(target.name, " is in view"))
    /// ```
    FovMesh2D: Dim2, MeshInstance2D, IMeshInstance2D, CanvasItemNotification, Node2D, PackedVector2Array,
    flags_2d_physics, "material", unit "px", up to 3200.0 by 1.0,
    lacking [shape, follow_floor, floor_mask, crouch_height],
    fields {
        /// Stripes the part behind the guard's `low_cover_mask`, where only a standing target is seen. It takes a
        /// second outline if that mask is not empty.
        #[export]
        show_low_cover: bool = true => set_show_low_cover,
        /// The picture reaches this far into the walls that cut it, so that their faces show. What is seen, and
        /// `get_outline`, stay the same.
        #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
        wall_penetration: f64 = 0.0 => set_wall_penetration(DISTANCE),
        /// Where it is drawn in a game when a node above it has `y_sort_enabled`: one of the `Y_SORT_` constants.
        #[export(enum = (Auto, Floor, Node))]
        y_sort_mode: i64 = 0 => set_y_sort_mode(Limit(0, 2)),
    }
    constants {
        /// `Y_SORT_FLOOR` if `StealthServer.ground_scale_2d` is isometric, and else `Y_SORT_NODE`.
        #[constant]
        const Y_SORT_AUTO: i64 = 0;
        /// Over the floor, and under every sorted sprite.
        #[constant]
        const Y_SORT_FLOOR: i64 = 1;
        /// With its parent, as any other node.
        #[constant]
        const Y_SORT_NODE: i64 = 2;
    }
}

/// The nearest guard above a cone, of its own dimension.
fn guard_above<D: Dim>(cone: &Gd<Node>) -> Option<Gd<Node>> {
    tree::lineage(cone).skip(1).find(|node| guard::is_guard(node) && node.clone().try_cast::<D::Node>().is_ok())
}
