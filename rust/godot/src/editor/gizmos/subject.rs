//! What a gizmo shows of a node, read through the node's public properties.

use godot::prelude::*;
use stealth_core::behavior::RouteMode;
use stealth_core::glam::Affine3A;
use stealth_core::{Pose, Vec3};

use crate::editor::base::routes;
use crate::editor::base::tree::{cast, lineage, space_of};
use crate::engine::{Dim, Dim2, Dim3};
use crate::nodes::behavior;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Guard,
    Cone,
    Noise,
    Waypoint,
    Door,
    HidingSpot,
}

const CLASSES: [(Kind, &str, &str); 6] = [
    (Kind::Guard, "StealthGuard", "StealthGuard2D"),
    (Kind::Cone, "FovMesh3D", "FovMesh2D"),
    (Kind::Noise, "NoiseEmitter", "NoiseEmitter2D"),
    (Kind::Waypoint, "StealthWaypoint", "StealthWaypoint2D"),
    (Kind::Door, "StealthDoor", "StealthDoor2D"),
    (Kind::HidingSpot, "StealthHidingSpot", "StealthHidingSpot2D"),
];

/// A number that a handle can change.
#[derive(Clone, PartialEq)]
pub struct Dial {
    pub object: InstanceId,
    pub property: &'static str,
    pub value: f32,
}

#[derive(Clone, PartialEq)]
pub struct Sector {
    pub distance: Dial,
    pub angle: Dial,
    /// `None` for a round cone.
    pub vertical: Option<Dial>,
}

#[derive(Clone, PartialEq)]
pub struct Subject {
    pub kind: Kind,
    pub flat: bool,
    pub eye: Pose,
    /// The node's own axes, whose scale a 3D gizmo has to undo.
    pub frame: Affine3A,
    /// The main zone comes first.
    pub sectors: Vec<Sector>,
    pub close: Option<Dial>,
    /// How far it hears, or is heard.
    pub sound: Option<Dial>,
    pub route: Vec<Vec3>,
    /// Whether the last waypoint leads back to the first.
    pub is_loop: bool,
    /// Whether a waypoint turns the guard its own way.
    pub points_the_way: bool,
    pub door: Option<Doorway>,
}

#[derive(Clone, PartialEq)]
pub struct Doorway {
    pub width: f32,
    pub is_locked: bool,
    /// Of a leaf that swings: its hinge, and the degrees about the vertical between which it turns.
    pub swing: Option<(Vec3, [f32; 2])>,
}

fn doorway(node: &Gd<Node>) -> Option<Doorway> {
    let number = |name: &str| node.get(name).try_to::<f32>().ok();
    let angle = number("swing_angle")? * if cast::<Node2D>(node).is_some() { -1.0 } else { 1.0 };
    let leaf =
        node.get("leaf").try_to::<Gd<Node>>().ok().filter(|it| it.is_inside_tree() && !node.get("slide").booleanize());
    let angles = [if node.get("swings_away").booleanize() { -angle } else { 0.0 }, angle];
    let swing = leaf.and_then(|leaf| Some((eye_of(&leaf)?.origin, angles)));
    Some(Doorway { width: number("width")?, is_locked: node.get("locked").booleanize(), swing })
}

pub fn has_gizmo(node: &Gd<Node>) -> bool {
    kind_of(node).is_some()
}

pub fn flat_classes() -> [&'static str; 6] {
    CLASSES.map(|(_, _, flat)| flat)
}

fn kind_of(node: &Gd<Node>) -> Option<Kind> {
    let class = node.get_class();
    CLASSES.iter().find(|(_, spatial, flat)| class == *spatial || class == *flat).map(|entry| entry.0)
}

impl Subject {
    /// `None` for a node with nothing to show, such as a cone that its guard's gizmo covers.
    pub fn read(node: &Gd<Node>) -> Option<Subject> {
        let kind = kind_of(node).filter(|_| node.is_inside_tree())?;
        if kind == Kind::Cone && lineage(node).any(|above| kind_of(&above) == Some(Kind::Guard)) {
            return None;
        }
        let object = node.clone().upcast::<Object>();
        let mut sectors = Vec::from_iter(sector(&object, "view_distance", "view_angle"));
        if let Ok(zones) = node.get("extra_zones").try_to::<AnyArray>() {
            sectors.extend(zones.iter_shared().filter_map(|zone| sector(&zone.try_to().ok()?, "distance", "angle")));
        }
        let route = node.get_children().iter_shared().find_map(|child| routes::route_of(&child));
        let behavior = node.get_children().iter_shared().find_map(|child| behavior::spec_of(&child));
        Some(Subject {
            kind,
            flat: cast::<Node2D>(node).is_some(),
            eye: eye_of(node)?,
            frame: space_of(node),
            sectors,
            close: dial(&object, "close_distance"),
            sound: dial(&object, if kind == Kind::Noise { "radius" } else { "hearing_distance" }),
            route: route.iter().flat_map(routes::stops).map(|stop| stop.position).collect(),
            is_loop: behavior.is_some_and(|spec| spec.settings.route_mode == RouteMode::Loop),
            points_the_way: node.get("use_facing").booleanize(),
            door: (kind == Kind::Door).then(|| doorway(node)).flatten(),
        })
    }
}

fn eye_of(node: &Gd<Node>) -> Option<Pose> {
    let eye = node.get("eye").try_to::<Gd<Node>>().ok().filter(|eye| eye.is_inside_tree()).unwrap_or(node.clone());
    if let Some(eye) = cast::<Node2D>(&eye) {
        return Dim2::pose_of(&eye, false);
    }
    Dim3::pose_of(&cast(&eye)?, node.get("use_model_front").booleanize())
}

fn sector(object: &Gd<Object>, distance: &'static str, angle: &'static str) -> Option<Sector> {
    let vertical = dial(object, "vertical_angle").filter(|dial| dial.value > 0.0);
    Some(Sector { distance: dial(object, distance)?, angle: dial(object, angle)?, vertical })
}

fn dial(object: &Gd<Object>, property: &'static str) -> Option<Dial> {
    let value = object.get(property).try_to::<f32>().ok().filter(|value| value.is_finite())?;
    Some(Dial { object: object.instance_id(), property, value: value.max(0.0) })
}
