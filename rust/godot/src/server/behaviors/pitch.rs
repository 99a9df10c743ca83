//! Has a side-on guard look up and down.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::{Behavior, MovementPlane};

use super::Mover;
use super::entry::Spec;
use super::stance::Stance;

/// It looks level at what is within these radians of that, such as the far floor.
const LEAST_PITCH: f32 = 0.035;

/// Radians above the level at which it looks after this tick. `None` leaves its node as it is.
pub(super) fn next<D: Mover>(
    spec: &Spec,
    behavior: &Behavior,
    (guard, stance): (&Gd<D::Node>, &Stance<D>),
    delta: f32,
) -> Option<f32> {
    let (plane, most) = (spec.settings.space, spec.max_pitch.to_radians());
    (plane == MovementPlane::Side && most > 0.0).then_some(())?;
    let above_level = |way: Vec3| way.y.atan2(way.x.abs());
    let ahead = behavior.look_target().map(|target| target - plane.inward(stance.eye.origin));
    let ahead = ahead.filter(|ahead| ahead.x * behavior.step().facing.x > -0.5 * D::metre());
    let (now, wanted) = (above_level(plane.inward(D::pose_of(guard, false)?.forward)), ahead.map_or(0.0, above_level));
    let wanted = if wanted.abs() < LEAST_PITCH { 0.0 } else { wanted };
    let turn = spec.settings.turn_speed.to_radians() * delta;
    Some(now + (wanted.clamp(-most, most) - now).clamp(-turn, turn)).filter(|next| now.abs().max(next.abs()) > 1e-4)
}

/// Turns the node to that pitch, on the side that it faces.
pub(super) fn apply<D: Mover>(node: &Gd<D::Node>, pitch: f32) {
    if let Some(now) = D::pose_of(node, false).map(|pose| pose.forward) {
        let wanted = MovementPlane::Side.outward(Vec3::new(pitch.cos().copysign(now.x), pitch.sin(), 0.0));
        D::turn(node, now, wanted, MovementPlane::Flat);
    }
}
