//! Finds nodes that cannot work as they are set up.

use godot::classes::{
    CollisionObject2D, CollisionObject3D, CollisionPolygon3D, CollisionShape2D, CollisionShape3D, FileAccess,
};
use godot::prelude::*;

use super::scripts::MissingScripts;
use super::warnings::Warnings;
use super::waypoints;
use crate::editor::base::parts::owns_shapes;
use crate::editor::base::tree::{all_nodes, cast, place};

/// The share by which the longest axis of a collider's scale may exceed the shortest.
const EVEN: f32 = 1.001;

pub struct Finding {
    pub node: Gd<Node>,
    pub message: String,
}

/// What is wrong at and below `root`.
pub fn run(root: &Gd<Node>) -> Vec<Finding> {
    let (mut findings, mut scripts) = (Vec::new(), MissingScripts::default());
    let nodes = all_nodes(root);
    let warnings = Warnings::new(root, &nodes);
    for node in &nodes {
        let own = [collision(node), scale(node), deleted_script(node)].into_iter().flatten();
        findings.extend(own.chain(warnings.of(node)).map(|message| Finding { node: node.clone(), message }));
        findings.extend(scripts.under(node).into_iter().map(|(node, path)| Finding { node, message: missing(&path) }));
    }
    findings.extend(waypoints::strays(root, &nodes));
    findings
}

fn collision(node: &Gd<Node>) -> Option<String> {
    let is_adrift = || node.get_parent().is_none_or(|parent| cast::<CollisionObject3D>(&parent).is_none());
    let adrift = "Its parent is not a body or an area, so it collides with nothing. Move it under one.";
    let hollow = "It has no shape resource, so it collides with nothing. Set its shape.";
    let message = match_class! { node.clone(),
        it @ CollisionObject3D => {
            (!owns_shapes(&it)).then_some("It has no collision shape, so nothing meets it. Add a CollisionShape3D.")
        },
        it @ CollisionShape3D => match it.get_shape() {
            None => Some(hollow),
            Some(_) => is_adrift().then_some(adrift),
        },
        it @ CollisionPolygon3D => match it.get_polygon().len() {
            0..3 => Some("Its polygon has fewer than 3 points, so it collides with nothing. Draw the polygon."),
            _ => is_adrift().then_some(adrift),
        },
        it @ CollisionObject2D => {
            let advice = "It has no collision shape, so nothing meets it. Add a CollisionShape2D.";
            it.get_shape_owners().is_empty().then_some(advice)
        },
        it @ CollisionShape2D => it.get_shape().is_none().then_some(hollow),
        _ => None,
    };
    message.map(String::from)
}

/// A body that is scaled unevenly is reported once, not again for each of its shapes.
fn scale(node: &Gd<Node>) -> Option<String> {
    let uneven = |node: &Gd<Node>| {
        let axes = place(&cast::<Node3D>(node)?).matrix3;
        let scale = stealth_core::Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        (scale.max_element() > scale.min_element() * EVEN).then_some(scale)
    };
    let is_shape = cast::<CollisionShape3D>(node).is_some() || cast::<CollisionPolygon3D>(node).is_some();
    let counts = if is_shape {
        node.get_parent().is_none_or(|parent| uneven(&parent).is_none())
    } else {
        cast::<CollisionObject3D>(node).is_some()
    };
    let [x, y, z] = counts.then(|| uneven(node))??.to_array();
    Some(format!(
        "It is scaled unevenly ({x:.2}, {y:.2}, {z:.2}), which physics does not support. Scale it and its parents \
         evenly, and size the shape instead."
    ))
}

/// A script whose file was deleted while the scene was open is still on its node.
fn deleted_script(node: &Gd<Node>) -> Option<String> {
    let path = node.get_script()?.get_path().to_string();
    let is_file = !path.is_empty() && !path.contains("::");
    let is_gone = || !FileAccess::file_exists(&path) && !FileAccess::file_exists(&format!("{path}.remap"));
    (is_file && is_gone()).then(|| missing(&path))
}

fn missing(path: &str) -> String {
    format!("Its script {path} is missing. Restore the file, or attach another script.")
}
