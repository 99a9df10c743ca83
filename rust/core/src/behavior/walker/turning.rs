use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::behavior::Space;
use crate::behavior::values::level;

/// A wish to face a position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Turn {
    pub toward: Vec3,
    /// Degrees per second.
    pub speed: f32,
}

/// Radians about +Y from one direction along the ground to another. 0 if either has no length.
fn yaw(from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (level(from), level(to));
    if to.length_squared() < 1e-6 { 0.0 } else { from.cross(to).y.atan2(from.dot(to)) }
}

/// Whether `facing` is within a degree of `direction`, seen from above.
pub(in crate::behavior) fn is_facing(facing: Vec3, direction: Vec3) -> bool {
    yaw(facing, direction).abs() <= 1f32.to_radians()
}

/// `facing`, turned toward `direction` by at most `degrees`.
pub(super) fn turned(facing: Vec3, direction: Vec3, degrees: f32, space: Space) -> Vec3 {
    let angle = yaw(facing, direction);
    if angle == 0.0 || degrees <= 0.0 {
        return facing;
    }
    if space == Space::Side || angle.abs() <= degrees.to_radians() {
        return level(direction).normalize_or(facing);
    }
    Quat::from_rotation_y(degrees.to_radians().copysign(angle)) * facing
}
