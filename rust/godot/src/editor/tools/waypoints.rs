//! Finds waypoints that guards cannot stand at.

use godot::classes::NavigationRegion3D;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use stealth_core::Vec3;
use stealth_core::glam::Vec3Swizzles;
use stealth_core::level::Walkable;
use stealth_core::occluders::Mirror;

use super::audit::Finding;
use crate::editor::base::convert::from_points;
use crate::editor::base::tree::{cast, label, level_of, place, world_nodes};
use crate::editor::base::{flat, routes};
use crate::engine::{Dim2, Geometry};

/// How far from the navigation mesh a waypoint may be, seen from above, and in height. A baked mesh floats over the
/// floor, and a waypoint may be at eye height.
const BESIDE_MESH: f32 = 0.25;
const ABOVE_MESH: f32 = 2.0;
/// Metres by which a side-on waypoint may be in its floor.
const IN_FLOOR: f32 = 0.6;
const MOVE_IT: &str = "so guards cannot reach it. Move it onto the mesh, or bake the mesh again.";

/// With no navigation mesh at all, the behaviour's own warning says so.
pub(super) fn strays(root: &Gd<Node>, nodes: &[Gd<Node>]) -> Vec<Finding> {
    let level = || world_nodes(&level_of(root));
    let in_2d = |side_on: bool| {
        move |node: &Gd<Node>| node.is_class("StealthBehavior2D") && node.get("side_on").booleanize() == side_on
    };
    let mut findings = check(root, nodes, |node| node.is_class("StealthBehavior"), || walkable(&level()), off_mesh);
    findings.extend(check(root, nodes, in_2d(false), || Walkable::new(flat::navigation(&level())), off_mesh_2d));
    let solids = || {
        let mirror = flat::solids(&level());
        (!mirror.is_empty()).then_some(mirror)
    };
    findings.extend(check(root, nodes, in_2d(true), solids, off_floor));
    findings
}

/// Judges each stop of the routes of some behaviours, against a level that is read only if there are any.
fn check<Level>(
    root: &Gd<Node>,
    nodes: &[Gd<Node>],
    is_wanted: impl Fn(&Gd<Node>) -> bool,
    read: impl FnOnce() -> Option<Level>,
    judge: fn(&Level, Vec3) -> Option<String>,
) -> Vec<Finding> {
    let mut seen = FxHashSet::default();
    let routes = nodes.iter().filter(|node| is_wanted(node)).filter_map(routes::route_of);
    let routes: Vec<_> = routes.filter(|route| seen.insert(route.instance_id())).collect();
    let Some(level) = routes.first().and_then(|_| read()) else { return Vec::new() };
    let mut findings = Vec::new();
    for route in routes {
        for (index, stop) in routes::stops(&route).into_iter().enumerate() {
            let message =
                judge(&level, stop.position).map(|it| format!("Waypoint {index} of {} {it}", label(root, &route)));
            findings.extend(message.map(|message| Finding { node: stop.node, message }));
        }
    }
    findings
}

fn off_mesh(walkable: &Walkable, stop: Vec3) -> Option<String> {
    let offset = walkable.nearest(stop) - stop;
    (offset.xz().length() > BESIDE_MESH || offset.y.abs() > ABOVE_MESH)
        .then(|| format!("is {:.2} m off the navigation mesh, {MOVE_IT}", offset.length()))
}

fn off_mesh_2d(walkable: &Walkable, stop: Vec3) -> Option<String> {
    let distance = walkable.nearest(stop).distance(stop);
    (distance > BESIDE_MESH * Dim2::metre()).then(|| format!("is {distance:.0} px off the navigation mesh, {MOVE_IT}"))
}

fn off_floor(solids: &Mirror, stop: Vec3) -> Option<String> {
    let down = Vec3::Z * Dim2::metre();
    let floors = [0.1, IN_FLOOR]
        .map(|lift| flat::cast_ray(solids, stop - down * lift, stop + down * ABOVE_MESH, u32::MAX, false));
    let problem = match floors {
        [None, None] => format!("has no floor within {:.0} px below it", ABOVE_MESH * Dim2::metre()),
        _ if floors.iter().flatten().all(|hit| hit.normal == Vec3::ZERO) => "is inside a wall or the ground".into(),
        _ => return None,
    };
    Some(format!("{problem}, so a side-on guard cannot stand there. Move it onto a platform."))
}

fn walkable(nodes: &[Gd<Node>]) -> Option<Walkable> {
    let mut polygons = Vec::new();
    for region in nodes.iter().filter_map(cast::<NavigationRegion3D>) {
        let Some(mesh) = region.get_navigation_mesh().filter(|_| region.is_enabled()) else { continue };
        let (vertices, transform) = (from_points(&mesh.get_vertices()), place(&region.upcast()));
        let corner = |index: &i32| Some(transform.transform_point3(*vertices.get(*index as usize)?));
        for index in 0..mesh.get_polygon_count() {
            polygons.push(mesh.get_polygon(index).as_slice().iter().filter_map(corner).collect());
        }
    }
    Walkable::new(polygons)
}
