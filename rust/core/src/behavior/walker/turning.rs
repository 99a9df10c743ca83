use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Tick, Walker};
use crate::behavior::values::level;
use crate::behavior::{MovementPlane, ranges};

/// Degrees between its facing and its way up to which it goes at full speed, and from which it stands and turns.
const FULL_SPEED: f32 = 40.0;
const NO_SPEED: f32 = 85.0;
/// The most degrees that it faces off its way: into a corner, and at something that it watches.
const INTO_CORNER: f32 = 45.0;
const WATCHING: f32 = 70.0;
/// It does not watch what is further behind it than this.
const BEHIND: f32 = 135.0;

/// The tangent of a degree.
const ONE_DEGREE: f32 = 0.017_455;

/// A wish to face a position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Turn {
    #[serde(with = "ranges::vector")]
    pub toward: Vec3,
    /// Degrees per second.
    #[serde(with = "ranges::speed")]
    pub speed: f32,
}

/// Radians about +Y from one direction along the ground to another. 0 if either has no length.
fn yaw(from: Vec3, to: Vec3) -> f32 {
    let (from, to) = (level(from), level(to));
    if to.length_squared() < 1e-6 { 0.0 } else { from.cross(to).y.atan2(from.dot(to)) }
}

/// Whether `facing` is within a degree of `direction`, seen from above.
pub(in crate::behavior) fn is_facing(facing: Vec3, direction: Vec3) -> bool {
    let (from, to) = (level(facing), level(direction));
    to.length_squared() < 1e-6 || from.cross(to).y.abs() <= ONE_DEGREE * from.dot(to)
}

/// `facing`, turned toward `direction` by at most `degrees`.
fn turned(facing: Vec3, direction: Vec3, degrees: f32, space: MovementPlane) -> Vec3 {
    if level(direction).length_squared() < 1e-6 || degrees <= 0.0 {
        return facing;
    }
    // Most ticks turn by less than this, and need no trigonometry.
    let angle = if degrees >= 1.0 && is_facing(facing, direction) { 0.0 } else { yaw(facing, direction) };
    if space == MovementPlane::Side || angle.abs() <= degrees.to_radians() {
        return level(direction).normalize_or(facing);
    }
    Quat::from_rotation_y(degrees.to_radians().copysign(angle)) * facing
}

impl Walker {
    /// Turns for one tick, and gives the share of its speed at which it may go along `heading`. With nothing to watch,
    /// it faces `along`.
    pub(super) fn turn(&mut self, heading: Vec3, along: Vec3, tick: &Tick) -> f32 {
        let (look, is_ordered) = (self.live.turn.take(), std::mem::take(&mut self.live.is_turn_ordered));
        let (settings, delta) = (tick.settings, tick.delta);
        self.live.look_target = look.map(|look| look.toward);
        let (mut direction, mut rate) =
            look.map_or((heading, settings.turn_speed), |it| (it.toward - self.position, it.speed));
        if !tick.walking.turn_before_moving || is_ordered || settings.turn_speed <= 0.0 {
            self.facing = turned(self.facing, direction, rate * delta, settings.space);
            self.live.turning.restart();
            return 1.0;
        }
        if look.is_none()
            && along == heading
            && heading != Vec3::ZERO
            && rate * delta >= 1.0
            && is_facing(self.facing, heading)
        {
            self.facing = heading;
            self.live.turning.restart();
            return 1.0;
        }
        let mut offset = 0.0;
        if heading != Vec3::ZERO {
            let (wish, most) = if look.is_some() { (direction, WATCHING) } else { (along, INTO_CORNER) };
            offset = if wish == heading { 0.0 } else { yaw(heading, wish).to_degrees() };
            offset = if offset.abs() > BEHIND || !tick.has_plane() { 0.0 } else { offset.clamp(-most, most) };
            direction = if offset == 0.0 { heading } else { Quat::from_rotation_y(offset.to_radians()) * heading };
            rate = settings.turn_speed;
        }
        let facing = turned(self.facing, direction, rate * delta, settings.space);
        // It does not turn its back on where it is still going. Seen from the side, turning round is a stop.
        let [now, then] = [self.facing, facing].map(|facing| facing.dot(self.velocity));
        if then >= now.min(0.1 * self.velocity.length()) || !tick.has_plane() && heading != Vec3::ZERO {
            self.facing = facing;
        }
        let is_straight = heading == Vec3::ZERO || self.facing.dot(heading) > FULL_SPEED.to_radians().cos();
        let allowed = offset.abs() / WATCHING;
        let (full, none) = (FULL_SPEED + 35.0 * allowed, NO_SPEED + 3.0 * allowed);
        let share =
            if is_straight { 1.0 } else { (none - yaw(self.facing, heading).abs().to_degrees()) / (none - full) };
        if share >= 0.7 {
            self.live.turning.restart();
        } else if self.live.turning.run(delta) > 200.0 / settings.turn_speed + 2.0 {
            // Something else holds its facing, such as the game's own script.
            return 1.0;
        }
        share.clamp(0.0, 1.0)
    }
}
