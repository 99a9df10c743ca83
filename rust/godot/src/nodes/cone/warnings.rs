//! What can be wrong with a cone's set-up.

use godot::prelude::*;
use stealth_core::cone::Shape;

use super::guard_above;
use super::preview::Sight;
use crate::engine::{Dim, Geometry, tree};
use crate::nodes::guard::is_guard;
use crate::nodes::warnings::{is_at_floor, twin};
use crate::server::guards::GuardSpec;

/// A fan on an eye that is pitched by more degrees than this leaves out much of what the eye sees.
const STEEPEST_PITCH: f32 = 15.0;

/// `sensor` holds the cone's own settings.
pub fn of_cone<D: Dim>(node: &Gd<Node>, sensor: &GuardSpec, shape: Shape) -> Vec<String> {
    let mut warnings =
        if guard_above::<D>(node).is_some() { under_guard::<D>(sensor) } else { alone::<D>(node, sensor) };
    let pitch =
        Sight::<D>::of(node, sensor).and_then(|sight| sight.pose()).map(|eye| eye.forward.y.asin().to_degrees());
    if let Some(pitch) = pitch.filter(|pitch| shape == Shape::Fan && pitch.abs() > STEEPEST_PITCH) {
        warnings.push(format!(
            "The eye is pitched {:.0} degrees {}, but a flat fan shows only what it sees at its own height. Set shape \
             to Cone.",
            pitch.abs(),
            if pitch < 0.0 { "down" } else { "up" }
        ));
    }
    warnings
}

fn under_guard<D: Geometry>(sensor: &GuardSpec) -> Vec<String> {
    let (settings, zone) = (&sensor.settings, sensor.settings.view.zones()[0]);
    let changed = [
        ("view_distance", zone.distance() != 15.0 * D::metre()),
        ("view_angle", zone.half_angle() != 45f32.to_radians()),
        ("target_mask", settings.target_mask != 2),
        ("obstacle_mask", settings.obstacle_mask != 1),
        ("areas_block_sight", settings.areas_block),
    ];
    let ignored =
        |name| format!("{name} has no effect under a guard, whose view this cone shows. Set it on the guard.");
    changed.into_iter().filter(|(_, is_changed)| *is_changed).map(|(name, _)| ignored(name)).collect()
}

fn alone<D: Dim>(node: &Gd<Node>, sensor: &GuardSpec) -> Vec<String> {
    let (settings, mut warnings) = (&sensor.settings, Vec::new());
    if tree::lineage(node).any(|above| is_guard(&above)) {
        let (dimension, guard) = (D::NAME, twin::<D>("StealthGuard"));
        warnings.push(format!("A {dimension} cone cannot show the guard above it. Put it under a {guard}."));
    }
    if settings.obstacle_mask == 0 {
        warnings.push("obstacle_mask is empty, so this cone goes through every wall. Tick your level's layers.".into());
    }
    // In a group it is a mask, and need detect nothing.
    if settings.target_mask == 0 && !node.get_parent().is_some_and(|parent| parent.is_class("CanvasGroup")) {
        let marker = twin::<D>("StealthTarget");
        warnings
            .push(format!("target_mask is empty, so only nodes with a {marker} child enter. Tick the player's layer."));
    }
    if settings.view.zones().iter().any(|zone| zone.distance() * zone.half_angle() == 0.0) {
        warnings.push("view_distance or view_angle is 0, so there is no cone. Raise it, or hide the node.".into());
    }
    let eye = node.clone().try_cast::<D::Node>().ok().filter(|_| !D::IS_FLAT);
    if eye.is_some_and(|eye| is_at_floor::<D>(&eye, tree::body_above::<D>(node).as_ref(), node)) {
        warnings.push(
            "The eye is at floor height. Move this node up to the head: the fan is still drawn on the floor.".into(),
        );
    }
    warnings
}
