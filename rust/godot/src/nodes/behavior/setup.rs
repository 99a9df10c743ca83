//! The configuration warnings of behaviours, waypoints and states.

use crate::engine::scripted::native_property;
use godot::classes::{NavigationRegion2D, NavigationRegion3D, TileSet};
use godot::prelude::*;
use stealth_core::behavior::MovementPlane;

use super::{is_behavior, waypoints_of};
use crate::engine::convert::object_of;
use crate::engine::tree;
use crate::nodes::guard;
use crate::nodes::warnings::{scene_root, twin};
use crate::server::behaviors::reach::Reach;
use crate::server::behaviors::{Mover, Spec};

pub(super) fn of_behavior<D: Mover>(node: &Gd<Node>, spec: &Spec) -> Vec<String> {
    let class = twin::<D>("StealthGuard");
    let Some(guard) = node.get_parent().filter(|parent| parent.is_class(&class)) else {
        let text = format!("Its parent is not a {class}, so it does nothing. Move it directly under one.");
        return (!is_edited_root(node)).then_some(text).into_iter().collect();
    };
    let mut warnings = Vec::new();
    if tree::children(&guard).find(is_behavior).as_ref() != Some(node) {
        warnings.push("Its guard has another behavior, and only the first counts. Remove one.".into());
    }
    if spec.settings.auto_transitions && !tree::children(&guard).any(|child| child.is_class("SuspicionMeter")) {
        warnings.push(
            "Its guard has no SuspicionMeter, so it never searches or chases. Add one beside this node, or turn off \
             auto_transitions."
                .into(),
        );
    }
    let body = guard::spec_of(&guard).and_then(|spec| object_of(spec.body)).or_else(|| tree::body_above::<D>(&guard));
    let moved: Gd<Node> = body.map_or(guard, Gd::upcast);
    if let Some(route) = object_of::<Node>(spec.route).filter(|route| route.is_inside_tree()) {
        if waypoints_of::<D>(spec).is_empty() {
            let dimension = D::NAME;
            warnings.push(format!(
                "The route is empty. Give it Node{dimension} children, or points if it is a Path{dimension}, or clear `route`."
            ));
        } else if is_carried::<D>(&route, &moved) {
            warnings
                .push("The route moves with the guard, which can never reach it. Move it out into the level.".into());
        }
    }
    if let Some(reach) = Reach::<D>::of(&moved, spec).filter(|_| spec.settings.space != MovementPlane::Side) {
        warnings.extend(reach.tiles_under_walls());
        warnings.extend(waypoints_of::<D>(spec).iter().find_map(|waypoint| reach.why_cut_off(waypoint.position)));
    }
    if spec.settings.space == MovementPlane::Side {
        if spec.jump_height > spec.max_drop.max(spec.step_height) {
            warnings.push(format!(
                "jump_height ({}) is more than max_drop ({}), so it can get onto a ledge and not down again. Raise \
                 max_drop.",
                spec.jump_height, spec.max_drop
            ));
        }
        if spec.walking.leaps && !moved.is_class("CharacterBody2D") {
            warnings.push("Only a CharacterBody2D jumps and drops. Put the guard under one.".into());
        }
    }
    // A scene that is only the guard, made to be placed in levels, needs no navigation.
    let root = scene_root(node);
    let uses_scene = spec.settings.space != MovementPlane::Side && spec.map.is_none() && root != moved;
    if uses_scene && !has_navigation::<D>(&root, spec.navigation_layers) {
        warnings.push(format!(
            "This scene has no navigation mesh on navigation_layers, so the guard cannot walk. Add a NavigationRegion{} \
             and bake it. If that happens at run time, all is well.",
            D::NAME
        ));
    }
    warnings
}

pub(super) fn of_waypoint<D: Mover>(node: &Gd<Node>) -> Vec<String> {
    let text =
        "A path's route is its curve, so this waypoint is ignored. Put the waypoints under a plain node instead.";
    node.get_parent().and_then(|parent| D::curve_count(&parent)).map(|_| text.to_owned()).into_iter().collect()
}

pub(super) fn of_state(node: &Gd<Node>) -> Vec<String> {
    let mut warnings = Vec::new();
    match node.get_parent().filter(is_behavior) {
        Some(behavior) => {
            let name = node.get_name().to_snake_case();
            let is_namesake =
                |other: &Gd<Node>| other.is_class("StealthState") && other.get_name().to_snake_case() == name;
            if tree::children(&behavior).find(is_namesake).as_ref() != Some(node) {
                warnings
                    .push(format!("Another node is the state \"{name}\" too, and only the first counts. Rename one."));
            }
        }
        None if is_edited_root(node) => {}
        None => {
            warnings.push("Its parent is not a StealthBehavior, so it never runs. Move it directly under one.".into())
        }
    }
    if node.get_script().is_none() {
        warnings.push(
            "It has no script, so a guard in this state only stands. Attach one with _enter, _tick or _exit.".into(),
        );
    }
    warnings
}

fn is_edited_root(node: &Gd<Node>) -> bool {
    tree::in_editor() && scene_root(node) == *node
}

/// Whether the node takes its transform from `carrier`.
fn is_carried<D: Mover>(node: &Gd<Node>, carrier: &Gd<Node>) -> bool {
    let follows_parent = |node: &Gd<Node>| {
        node.clone().try_cast::<D::Node>().is_ok() && !native_property(node, "top_level").booleanize()
    };
    tree::lineage(node).find(|node| node == carrier || !follows_parent(node)).as_ref() == Some(carrier)
}

fn has_navigation<D: Mover>(root: &Gd<Node>, layers: u32) -> bool {
    let mut found = false;
    tree::walk(root, &mut |node| {
        found = found
            || if D::IS_FLAT { layers_in_2d(node) } else { layers_in_3d(node) }.is_some_and(|own| own & layers != 0);
    });
    found
}

/// The navigation layers on which the node offers something to walk on.
fn layers_in_3d(node: &Gd<Node>) -> Option<u32> {
    if node.is_class("GridMap") {
        return native_property(node, "bake_navigation").booleanize().then_some(u32::MAX);
    }
    let region = node.clone().try_cast::<NavigationRegion3D>().ok()?;
    (region.get_navigation_mesh()?.get_polygon_count() > 0).then(|| region.get_navigation_layers())
}

fn layers_in_2d(node: &Gd<Node>) -> Option<u32> {
    if node.is_class("TileMapLayer") || node.is_class("TileMap") {
        let tiles = native_property(node, "tile_set").try_to::<Gd<TileSet>>().ok()?;
        return (0..tiles.get_navigation_layers_count())
            .map(|layer| tiles.get_navigation_layer_layers(layer))
            .reduce(|a, b| a | b);
    }
    let region = node.clone().try_cast::<NavigationRegion2D>().ok()?;
    (region.get_navigation_polygon()?.get_polygon_count() > 0).then(|| region.get_navigation_layers())
}
