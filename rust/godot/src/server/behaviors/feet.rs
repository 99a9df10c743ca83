//! Keeps a body that is carried over the mesh on the real floor, which the mesh floats above. It is for 3D, in metres.

use stealth_core::Vec3;

use super::Mover;
use super::level::GuardLevel;
use super::sweep::{FLOOR, is_character};

/// Floor that is level this far ahead is not looked at again on the way there, nor for that many seconds.
const LEVEL_AHEAD: f32 = 0.35;
const LEVEL_TIME: f32 = 0.25;
/// How fast it takes a step, besides the slope.
const STEP_SPEED: f32 = 5.0;
/// Whether a step is too high is for the sweep to say. What it lets by, the feet must find.
const LEAST_REACH: f32 = 0.5;
const GRAVITY: f32 = 9.8;
const DEEPEST_FALL: f32 = 200.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Feet {
    /// The height at which it was found level, and the share of that finding that is left.
    level: (f32, f32),
    fall_speed: f32,
}

impl Feet {
    /// The height of the body's origin after a step from `position`. With no floor to be found, it follows the mesh.
    pub fn height<D: Mover>(&mut self, position: Vec3, step: Vec3, delta: f32, level: &mut GuardLevel<D>) -> f32 {
        let (ahead, stride) = step.with_y(0.0).normalize_and_length();
        self.level.1 -= (stride / LEVEL_AHEAD).max(delta / LEVEL_TIME);
        if self.level.1 > 0.0 && self.level.0 == position.y {
            return position.y;
        }
        let (soles, reach) = (
            position - Vec3::Y * level.measures.soles + step.with_y(0.0),
            level.step_height.max(LEAST_REACH) + stride + 0.05,
        );
        let mut floor = |at: Vec3, depth: f32| level.cast(at + Vec3::Y * reach, at - Vec3::Y * depth);
        let further = floor(if stride > 0.0 { soles + ahead * LEVEL_AHEAD } else { soles }, 0.01);
        if further.is_some_and(|hit| hit.normal.y > 0.999 && (hit.position.y - soles.y).abs() < 0.003) {
            *self = Feet { level: (position.y, 1.0), fall_speed: 0.0 };
            return position.y;
        }
        let Some(hit) = floor(soles, DEEPEST_FALL) else { return position.y + step.y };
        let rise = hit.position.y - soles.y;
        if rise > 0.0 && (hit.normal.y < FLOOR || is_character::<D>(hit.collider)) {
            return position.y;
        }
        self.fall_speed =
            if rise < -reach - 0.1 || self.fall_speed > STEP_SPEED { self.fall_speed + GRAVITY * delta } else { 0.0 };
        let most = if self.fall_speed > 0.0 { self.fall_speed * delta } else { STEP_SPEED * delta + stride };
        if rise.abs() <= most {
            self.fall_speed = 0.0;
        }
        position.y + rise.clamp(-most, most)
    }
}
