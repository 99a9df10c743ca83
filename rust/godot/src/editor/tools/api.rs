use godot::prelude::*;

use super::arguments::{self, given, objects};
use super::moves::Move;
use super::{audit, overlaps, prefabs};
use crate::editor::base::Report;
use crate::editor::base::convert::from_vector3;
use crate::nodes::argument::NodeArgument;

/// The level builder's operations, for editor scripts and continuous integration.
///
/// They read node transforms and never ask physics, so they work in the editor, in a headless run, and on a scene that
/// is in no tree. On the scene that is open in the editor, each call is one undo step. A call that cannot do what it
/// is asked pushes one warning that says why.
///
/// A node's bounds are the box round its meshes and colliders, children included; with neither, its origin. Surfaces
/// are the visible colliders, CSG shapes and grid maps of its level, and meshes that have no collider.
///
/// ```gdscript
/// extends SceneTree
///
/// func _initialize() -> void:
///     await process_frame
///     var level: Node = load("res://level.tscn").instantiate()
///     var findings := StealthLevelTools.audit(level)
///     for finding in findings:
///         printerr(level.get_path_to(finding.node), ": ", finding.message)
///     level.free()
///     quit(0 if findings.is_empty() else 1)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct StealthLevelTools {}

#[godot_api]
impl StealthLevelTools {
    /// For `align`: the low side of the bounds.
    #[constant]
    const EDGE_MIN: i32 = 0;
    /// For `align`: the middle of the bounds.
    #[constant]
    const EDGE_CENTER: i32 = 1;
    /// For `align`: the high side of the bounds.
    #[constant]
    const EDGE_MAX: i32 = 2;

    /// Lets each node fall until its bounds rest on a surface, lowest first, so that they stack. One that is sunk by up
    /// to three quarters of its height rises instead. With `align_to_slope` its Y axis follows the surface's normal.
    /// Returns how many nodes moved.
    #[func]
    fn drop_to_surface(nodes: AnyArray, #[opt(default = false)] align_to_slope: bool) -> i64 {
        moved("drop_to_surface", &nodes, Ok(Move::Drop { to_slope: align_to_slope }))
    }

    /// Slides each node along a world axis (0, 1, 2 for X, Y, Z) until its bounds touch a surface. A `direction` above
    /// 0 goes along the axis, one below 0 against it, and 0 takes the nearer side. Returns how many nodes moved.
    #[func]
    fn snap_to_neighbor(nodes: AnyArray, axis: i64, #[opt(default = 0)] direction: i64) -> i64 {
        let direction = direction.signum() as f32;
        moved("snap_to_neighbor", &nodes, arguments::axis(axis).map(|axis| Move::Snap { axis, direction }))
    }

    /// Lines up two or more nodes on a world axis (0, 1, 2 for X, Y, Z). `edge` is 0, 1 or 2: the minimum, centre or
    /// maximum of each node's bounds goes to that of the box round them all. Returns how many nodes moved.
    #[func]
    fn align(nodes: AnyArray, axis: i64, edge: i64) -> i64 {
        let align = |axis| Ok(Move::Align { axis, edge: arguments::edge(edge)? });
        moved("align", &nodes, arguments::axis(axis).and_then(align))
    }

    /// Spaces three or more nodes along a world axis (0, 1, 2 for X, Y, Z), between the outermost two, which stay. With
    /// `equal_gaps` the gaps between their bounds become equal, and otherwise the steps between their centres. Returns
    /// how many nodes moved.
    #[func]
    fn distribute(nodes: AnyArray, axis: i64, equal_gaps: bool) -> i64 {
        moved("distribute", &nodes, arguments::axis(axis).map(|axis| Move::Distribute { axis, equal_gaps }))
    }

    /// Adds an instance of `scene` to `parent`, standing on the first surface that the ray from `from` along
    /// `direction` meets. Returns it, or null.
    #[func]
    fn place(
        scene: Option<Gd<PackedScene>>,
        parent: NodeArgument,
        from: Vector3,
        direction: Vector3,
        #[opt(default = false)] align_to_slope: bool,
    ) -> Option<Gd<Node>> {
        or_warn("place", || {
            let ray = (from_vector3(from), from_vector3(direction));
            prefabs::place_on_ray(given("scene", scene)?, &given("parent", parent.0)?, ray, align_to_slope)
        })
    }

    /// Adds random instances of `scenes` to `parent` and returns them. Each falls from the top of `area`, a box in
    /// world space, and is kept if it lands inside the box without overlapping anything.
    ///
    /// The keys of `options`, with their defaults: `count` 20; `spacing` 1, the least distance between origins as seen
    /// from above; `seed` 0; `turn` 360, the range in degrees of a random turn about Y; `min_scale` 1; `max_scale` 1;
    /// `align_to_slope` false. The same seed in the same level gives the same result.
    #[func]
    fn scatter(scenes: AnyArray, parent: NodeArgument, area: Aabb, options: AnyDictionary) -> Array<Gd<Node>> {
        or_warn("scatter", || {
            let (scenes, settings) = (objects("scenes", &scenes)?, arguments::scatter(area, &options)?);
            let (nodes, report) = prefabs::scatter(scenes, &given("parent", parent.0)?, &settings, None);
            warn("scatter", &report);
            Ok(nodes.into_iter().collect())
        })
    }

    /// Lists the pairs of 3D bodies, CSG shapes and grid maps at and below `root` whose collision intersects by more
    /// than a millimetre, deepest first. Each dictionary holds the nodes `a` and `b`, and `depth`: how far one must
    /// move to merely touch the other, which is an estimate where one is a triangle mesh. Areas and disabled shapes
    /// are left out; layers are not looked at.
    #[func]
    fn find_overlaps(root: NodeArgument) -> Array<VarDictionary> {
        let entry = |it: overlaps::Overlap| vdict! { "a" => &it.a, "b" => &it.b, "depth" => it.depth };
        or_warn("find_overlaps", || Ok(overlaps::find(&given("root", root.0)?).into_iter().map(entry).collect()))
    }

    /// Lists what is set up wrongly at and below `root`: bodies without shapes, shapes without resources, missing
    /// scripts, unevenly scaled colliders, waypoints off the navigation mesh, and the configuration warnings of every
    /// stealth node. Each dictionary holds a `node` and a `message`.
    #[func]
    fn audit(root: NodeArgument) -> Array<VarDictionary> {
        let entry = |it: audit::Finding| vdict! { "node" => &it.node, "message" => it.message };
        or_warn("audit", || Ok(audit::run(&given("root", root.0)?).into_iter().map(entry).collect()))
    }
}

fn moved(method: &str, nodes: &AnyArray, tool: Result<Move, String>) -> i64 {
    or_warn(method, || {
        let report = tool?.apply(&objects("nodes", nodes)?);
        warn(method, &report);
        Ok(report.count as i64)
    })
}

fn or_warn<T: Default>(method: &str, call: impl FnOnce() -> Result<T, String>) -> T {
    call().unwrap_or_else(|reason| {
        warn(method, &Report::refusal(reason));
        T::default()
    })
}

fn warn(method: &str, report: &Report) {
    if !report.notes.is_empty() {
        godot::global::push_warning(vslice![format!("StealthLevelTools.{method}: {}", report.notes.join(" "))]);
    }
}
