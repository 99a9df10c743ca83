//! Lifts a character over the low steps that a navigation mesh counts as walkable and `move_and_slide` does not.

use godot::classes::{CharacterBody3D, KinematicCollision3D, RigidBody3D};
use godot::prelude::*;

use crate::engine::convert::from_transform3;
use crate::engine::{Dim, Dim3, Direct};

/// How far ahead room and ground are sought, in metres. The first stays on one tread of a stair, and the second gets a
/// wide capsule far enough over the edge to stand.
const FOOTHOLDS: [f32; 2] = [0.15, 0.4];
/// A body that meets a wall at a smaller angle than this sine slides along it instead.
const LEAST_PUSH: f32 = 0.25;
/// The shares of the step height by which it is lifted. The lower ones fit under a lintel.
pub(super) const LIFTS: [f32; 3] = [1.0, 0.5, 0.25];
/// Metres a second. Any slower, and a strolling guard would take itself for stuck.
const SLOWEST_RISE: f32 = 3.0;
const MARGIN: f32 = 0.01;

/// Raises a body that is walking into a step of at most `height`, by one tick's worth. False if there is none.
pub(super) fn climb(body: &Gd<CharacterBody3D>, velocity: Vector3, height: f32, delta: f32) -> bool {
    let along = Vector3::new(velocity.x, 0.0, velocity.z);
    let Some(ahead) = along.try_normalized().filter(|_| height > 0.0 && Direct::of(body).is_on_wall()) else {
        return false;
    };
    if ahead.dot(body.get_wall_normal()) > -LEAST_PUSH {
        return false;
    }
    let body = &mut body.clone();
    let mut tries = LIFTS.iter().flat_map(|share| FOOTHOLDS.map(|reach| (ahead * reach, height * share)));
    let Some(rise) = tries.find_map(|(ahead, lift)| rise_ahead(body, ahead, lift, height)) else { return false };
    body.move_and_collide(Vector3::UP * rise.min(along.length().max(SLOWEST_RISE) * delta));
    true
}

/// How much higher the body would stand if it were lifted, moved ahead and set down. `None` if that is on no step.
fn rise_ahead(body: &mut Gd<CharacterBody3D>, ahead: Vector3, lift: f32, height: f32) -> Option<f32> {
    let (start, contact) = (body.get_global_transform(), KinematicCollision3D::new_gd());
    let mut sweep = |from: Transform3D, motion: Vector3| {
        body.test_move_ex(from, motion).collision(&contact).done().then(|| contact.get_travel())
    };
    let up = Vector3::UP * (lift + MARGIN);
    let up = sweep(start, up).unwrap_or(up);
    sweep(start.translated(up), ahead).is_none().then_some(())?;
    let rise = up.y + sweep(start.translated(up + ahead), -up)?.y;
    // A capsule rests on an edge that is higher than it has risen.
    let soles = Dim3::body_extent(&body.clone().upcast())?.moved(from_transform3(start)).min.y;
    let is_low = contact.get_position().y - soles <= height + MARGIN;
    let is_firm = !contact.get_collider().is_some_and(is_loose);
    (rise > MARGIN && is_low && is_firm && contact.get_angle() <= body.get_floor_max_angle()).then_some(rise)
}

/// Nobody is stood on, nor is a prop, which would throw the guard as it tips.
pub(super) fn is_loose(collider: Gd<Object>) -> bool {
    match collider.try_cast::<RigidBody3D>() {
        Ok(prop) => !prop.is_freeze_enabled(),
        Err(other) => other.is_class("CharacterBody3D") || other.is_class("PhysicalBone3D"),
    }
}
