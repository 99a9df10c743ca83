//! Configuration warnings that need a look at the scene around a node.

use godot::prelude::*;
use stealth_core::Vec3;

use crate::engine::convert::{id_of, object_of};
use crate::engine::navigation::Navigator;
use crate::engine::{ColliderKind, Dim, tree};
use crate::server::guards::GuardSpec;
use crate::server::guards::zones::{MOST_ZONES, values_in};

/// An eye this near to the soles or the ground is at floor height.
const LOWEST_EYE: f32 = 0.1;

/// The name of a class in this dimension: 3D ones have no suffix.
pub fn twin<D: Dim>(class: &str) -> String {
    format!("{class}{}", if D::IS_FLAT { "2D" } else { "" })
}

/// The metadata that marks the holder of a scene which is in the tree only to be judged.
pub const STAND_IN: &str = "stealth_stand_in";

/// The scene that is being edited or judged, or the whole running tree.
pub fn scene_root(node: &Gd<Node>) -> Gd<Node> {
    let judged = tree::lineage(node).find(|node| node.get_parent().is_some_and(|parent| parent.has_meta(STAND_IN)));
    judged.or_else(|| tree::edited_root(node)).or_else(|| tree::lineage(node).last()).unwrap_or_else(|| node.clone())
}

/// Whether the node's scene has no walls, floor or navigation, as one that is made to be placed in levels has not.
fn is_in_prefab<D: Dim>(node: &Gd<Node>) -> bool {
    let root = scene_root(node);
    // A running game is no prefab.
    if root.get_parent().is_none() {
        return false;
    }
    let region = format!("NavigationRegion{}", D::NAME);
    let is_wall = |other: &Gd<Node>| {
        D::collider_kind(other).is_some_and(ColliderKind::is_level)
            && !other.is_ancestor_of(node)
            && !node.is_ancestor_of(other)
    };
    let mut is_level = false;
    tree::walk(&root, &mut |other| is_level = is_level || is_wall(other) || other.is_class(&region));
    !is_level
}

pub fn of_guard<D: Dim>(node: &Gd<Node>, spec: &GuardSpec) -> Vec<String> {
    let mut warnings = Vec::new();
    let (settings, marker) = (&spec.settings, twin::<D>("StealthTarget"));
    let body = object_of::<D::Node>(spec.body).or_else(|| tree::body_above::<D>(node));
    if settings.obstacle_mask == 0 {
        warnings
            .push("obstacle_mask is empty, so this guard sees through every wall. Tick your level's layers.".into());
    }
    if settings.target_mask == 0 {
        warnings.push(format!(
            "target_mask is empty, so only nodes with a {marker} child are seen. Tick the player's layer."
        ));
    } else if lacks_target::<D>(node, body.as_ref(), spec) {
        warnings.push(format!(
            "This scene has no target. Put the player's body on a layer of target_mask, or give it a {marker} child. \
             If the player is added at run time, all is well."
        ));
    }
    let eye = object_of::<D::Node>(spec.eye).or_else(|| node.clone().try_cast().ok());
    if !D::IS_FLAT && eye.as_ref().and_then(tree::in_tree).is_some_and(|eye| is_at_floor::<D>(eye, body.as_ref(), node))
    {
        warnings.push(
            "The eye is at floor height, where the floor hides nearly everything. Move this node up to the head, or \
             set `eye`."
                .into(),
        );
    }
    let width = body.as_ref().and_then(tree::in_tree).and_then(width_of::<D>).unwrap_or_default();
    if (f32::MIN_POSITIVE..width).contains(&settings.catch_distance) {
        warnings.push(format!(
            "catch_distance ({}) is less than the body's width ({width}), so it cannot get near enough to a target of \
             its own size. Raise it, or set it to 0.",
            settings.catch_distance
        ));
    }
    if let Some(zones) = &spec.extra_zones {
        if zones.len() > MOST_ZONES {
            warnings.push(format!("Only the first {MOST_ZONES} extra_zones count. Remove the others."));
        }
        if D::IS_FLAT && values_in(zones).any(|zone| zone.distance <= 10.0) {
            let usual = 10.0 * D::metre();
            warnings.push(format!(
                "An extra zone reaches only 10 pixels or less. In 2D its distance is in pixels: try {usual}."
            ));
        }
    }
    warnings
}

fn width_of<D: Dim>(body: &Gd<D::Node>) -> Option<f32> {
    D::body_extent(&body.clone().upcast()).map(|extent| 2.0 * extent.half().x.min(extent.half().z))
}

/// A scene that is only the guard, made to be placed in levels, needs no target.
fn lacks_target<D: Dim>(node: &Gd<Node>, body: Option<&Gd<D::Node>>, spec: &GuardSpec) -> bool {
    let (root, body) = (scene_root(node), body.map(id_of));
    if root == *node || body == Some(id_of(&root)) {
        return false;
    }
    let marker = twin::<D>("StealthTarget");
    let mut found = false;
    tree::walk(&root, &mut |other| {
        if found || body == Some(id_of(other)) {
            return;
        }
        let layers = other.clone().try_cast::<D::Collider>().map_or(0, |collider| D::layers(&collider));
        let is_wall =
            || layers & spec.settings.obstacle_mask != 0 && D::collider_kind(other) == Some(ColliderKind::Static);
        let is_guard = || tree::children(other).any(|child| super::guard::is_guard(&child));
        found = (layers & spec.settings.target_mask != 0 && !is_wall() && !is_guard()) || other.is_class(&marker);
    });
    !found && !is_in_prefab::<D>(node)
}

pub fn is_at_floor<D: Dim>(eye: &Gd<D::Node>, body: Option<&Gd<D::Node>>, guard: &Gd<Node>) -> bool {
    let Some(body) = body.and_then(tree::in_tree) else {
        // With no body to go by, the floor is taken to be at height 0. A camera's own scene has no floor.
        return D::position(eye).y.abs() < LOWEST_EYE && !is_in_prefab::<D>(guard);
    };
    let soles = D::body_extent(&body.clone().upcast()).map_or(0.0, |extent| extent.min.y);
    D::transform(body).inverse().transform_point3(D::position(eye)).y - soles < LOWEST_EYE
}

/// For a node that works only under a spatial parent.
pub fn needs_spatial_parent<D: Dim>(node: &Gd<Node>) -> Option<String> {
    let is_edited_root = scene_root(node) == *node;
    let fits = node.get_parent().is_some_and(|parent| parent.try_cast::<D::Node>().is_ok());
    (!fits && !is_edited_root).then(|| {
        format!(
            "Its parent is not a Node{}, so there is nothing for guards to see. Move it under the player's body.",
            D::NAME
        )
    })
}

/// For a node that works only directly under a guard.
pub fn needs_guard(node: &Gd<Node>) -> Option<String> {
    let fits = node.get_parent().is_some_and(|parent| super::guard::is_guard(&parent)) || scene_root(node) == *node;
    (!fits).then(|| "Its parent is not a guard, so it does nothing. Move it directly under a StealthGuard.".into())
}

/// For a list of disguises or keys, which are compared letter for letter.
pub fn of_names(property: &str, names: &PackedStringArray) -> Option<String> {
    let odd = names.as_slice().iter().map(GString::to_string).find(|name| name.is_empty() || name.trim() != name)?;
    Some(format!("{property} has the name \"{odd}\", which is empty or has a space at one end. Mend or remove it."))
}

/// For a hiding spot whose front is further from the navigation mesh than a guard can reach.
pub fn of_exit<D: Navigator>(node: &Gd<Node>, exit: Vec3) -> Option<String> {
    let map = D::map_of(node).filter(|map| D::map_version(map) > 0 && exit.is_finite())?;
    let gap = (D::closest_point(&map, exit)? - exit).with_y(0.0).length();
    let front = if D::IS_FLAT { "+X" } else { "-Z" };
    (gap > 0.7 * D::metre() && !is_in_prefab::<D>(node)).then(|| {
        format!("No navigation mesh lies in front of it, so no guard can check it. Turn its {front} toward the room.")
    })
}
