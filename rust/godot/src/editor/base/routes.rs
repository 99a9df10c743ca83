//! Where a behaviour's route leads, in 3D or 2D.

use godot::classes::{Path2D, Path3D};
use godot::prelude::*;
use stealth_core::Vec3;

use super::convert::{from_vector2, from_vector3};
use super::flat;
use super::tree::{cast, place, spatial_place};

pub struct Stop {
    /// The waypoint, or the path whose point this is.
    pub node: Gd<Node>,
    pub position: Vec3,
}

pub fn route_of(behavior: &Gd<Node>) -> Option<Gd<Node>> {
    behavior.get("route").try_to().ok()
}

pub fn stops(route: &Gd<Node>) -> Vec<Stop> {
    let on_path = |position| Stop { node: route.clone(), position };
    if let Some(path) = cast::<Path3D>(route) {
        let (Some(curve), transform) = (path.get_curve(), place(&path.upcast())) else { return Vec::new() };
        let point = |index| transform.transform_point3(from_vector3(curve.get_point_position(index)));
        return (0..curve.get_point_count()).map(point).map(on_path).collect();
    }
    if let Some(path) = cast::<Path2D>(route) {
        let (Some(curve), transform) = (path.get_curve(), flat::place(&path.upcast())) else { return Vec::new() };
        let point = |index| transform.transform_point3(from_vector2(curve.get_point_position(index)));
        return (0..curve.get_point_count()).map(point).map(on_path).collect();
    }
    let stop = |node: Gd<Node>| {
        let position = spatial_place(&node)?.translation.into();
        Some(Stop { node, position })
    };
    route.get_children().iter_shared().filter_map(stop).collect()
}
