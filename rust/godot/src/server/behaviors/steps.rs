//! Lifts a character over the low steps that a navigation mesh counts as walkable and `move_and_slide` does not.

use godot::classes::{CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;

/// How far ahead room and ground are sought, in metres. The first stays on one tread of a stair, and the second gets a
/// wide capsule far enough over the edge to stand.
const FOOTHOLDS: [f32; 2] = [0.15, 0.4];
/// A body that meets a wall at a smaller angle than this sine slides along it instead.
const LEAST_PUSH: f32 = 0.25;
const LOWEST_STEP: f32 = 0.01;

/// Raises a body that is walking into a step of at most `height`, by one tick's worth. False if there is none.
pub(super) fn climb(body: &mut Gd<CharacterBody3D>, velocity: Vector3, height: f32, delta: f32) -> bool {
    let along = Vector3::new(velocity.x, 0.0, velocity.z);
    let Some(ahead) = along.try_normalized().filter(|_| height > 0.0 && body.is_on_wall()) else { return false };
    if ahead.dot(body.get_wall_normal()) > -LEAST_PUSH {
        return false;
    }
    let Some(rise) = FOOTHOLDS.iter().find_map(|&reach| rise_ahead(body, ahead * reach, height)) else { return false };
    body.move_and_collide(Vector3::UP * rise.min(along.length() * delta));
    true
}

/// How much higher the ground ahead is, if the body can stand there.
fn rise_ahead(body: &mut Gd<CharacterBody3D>, ahead: Vector3, height: f32) -> Option<f32> {
    let (start, contact) = (body.get_global_transform(), KinematicCollision3D::new_gd());
    let mut sweep = |from: Transform3D, motion: Vector3| {
        body.test_move_ex(from, motion).collision(&contact).done().then(|| contact.get_travel())
    };
    // The margin lets a step of exactly that height through.
    let up = Vector3::UP * (height + LOWEST_STEP);
    let up = sweep(start, up).unwrap_or(up);
    sweep(start.translated(up), ahead).is_none().then_some(())?;
    let rise = up.y + sweep(start.translated(up + ahead), -up)?.y;
    (rise > LOWEST_STEP && contact.get_angle() <= body.get_floor_max_angle()).then_some(rise)
}
