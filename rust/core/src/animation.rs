//! Which clip a guard plays, how fast, and where its head turns.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::behavior::{Behavior, Subject};
use crate::suspicion::State;

/// Metres a second from which a guard walks, and below which it stands again.
const MOVING: [f32; 2] = [0.25, 0.12];
/// The feet of a guard that turns on the spot go round a circle of this many metres' radius.
const TURNING_RADIUS: f32 = 0.2;
/// Seconds over which changes of speed are smoothed.
const SMOOTHING: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clip {
    #[default]
    Idle,
    Walk,
    Run,
    LookAround,
    /// It is not enabled.
    Down,
    /// It opens a door or a hiding spot, or sees to evidence.
    Use,
    /// It stands over a body.
    Inspect,
    /// That of the waypoint at which it waits.
    Waypoint,
}

/// What a guard is doing when it does not move.
pub fn resting_clip(behavior: Option<&Behavior>, sees_focus: bool, has_waypoint_clip: bool) -> Clip {
    let subject = behavior.and_then(Behavior::subject);
    match behavior.and_then(Behavior::rank) {
        _ if subject == Some(Subject::Body) => Clip::Inspect,
        _ if subject.is_some() || behavior.is_some_and(|it| it.walker().waits_for_door()) => Clip::Use,
        Some(State::Alert | State::Searching) if !sees_focus => Clip::LookAround,
        _ if has_waypoint_clip => Clip::Waypoint,
        _ => Clip::Idle,
    }
}

/// Chooses between standing, walking and running.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    pub clip: Clip,
    pub speed: f32,
    /// The factor on the clip's own speed at which the feet keep to the ground.
    pub playback: f32,
}

impl Gait {
    /// `clip_speeds` are the ground speeds that the walk and the run show; 0 for one that there is not. `turning` is
    /// in radians a second.
    pub fn update(&mut self, resting: Clip, speed: f32, turning: f32, clip_speeds: [f32; 2], delta: f32, unit: f32) {
        let speed = speed.max(turning.abs() * TURNING_RADIUS * unit);
        self.speed += (speed - self.speed) * (delta / SMOOTHING).min(1.0);
        let ([walk, run], was_moving) = (clip_speeds, matches!(self.clip, Clip::Walk | Clip::Run));
        // Both clips are stretched by the same factor at their geometric mean.
        let runs_from = (walk * run).sqrt() * if self.clip == Clip::Run { 0.95 } else { 1.05 };
        (self.clip, self.playback) = match self.speed {
            _ if resting == Clip::Down => (resting, 1.0),
            speed if speed < MOVING[usize::from(was_moving)] * unit => (resting, 1.0),
            speed if run > 0.0 && speed > runs_from => (Clip::Run, speed / run),
            speed if walk > 0.0 => (Clip::Walk, speed / walk),
            _ => (resting, 1.0),
        };
    }
}

/// The speed over the ground that a clip shows, from where its feet are at even steps of `seconds`, with the body in
/// place. It is that of the foot which bears the weight. `None` if they hardly move.
pub fn ground_speed(samples: &[Vec<Vec3>], seconds: f32) -> Option<f32> {
    let steps = samples.windows(2).filter_map(|pair| {
        let (from, to) = pair[0].iter().zip(&pair[1]).min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)))?;
        Some((from.y + to.y, (*to - *from).with_y(0.0).length() / seconds))
    });
    let mut steps: Vec<(f32, f32)> = steps.collect();
    // In a run, both feet are in the air or rolling for most of the time.
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    steps.truncate(steps.len().div_ceil(3));
    steps.sort_by(|a, b| a.1.total_cmp(&b.1));
    steps.get(steps.len() / 2).map(|(_, speed)| *speed).filter(|speed| *speed > 0.05 && speed.is_finite())
}

/// The head's angle about the vertical after one tick of turning toward a direction, relative to the body's facing.
pub fn turn_head(angle: f32, facing: Vec3, toward: Vec3, most: f32, speed: f32, delta: f32) -> f32 {
    let (facing, toward) = (facing.with_y(0.0), toward.with_y(0.0));
    let wish = if toward.length_squared() < 1e-6 { 0.0 } else { facing.cross(toward).y.atan2(facing.dot(toward)) };
    let left = wish.clamp(-most, most) - angle;
    // It slows as it gets there.
    let step = (left * (10.0 * delta).min(1.0)).clamp(-speed * delta, speed * delta);
    if left.abs() < 1e-3 { angle + left } else { angle + step }
}

/// Which of `count` directions a sprite faces, clockwise on the screen from the right. It keeps the `last` a little
/// beyond its own sector, so that a guard on a diagonal does not flicker.
pub fn sprite_direction(facing: Vec3, count: usize, last: usize) -> usize {
    let (turns, count) = (facing.z.atan2(facing.x) / TAU, count as f32);
    let off = (turns - last as f32 / count + 0.5).rem_euclid(1.0) - 0.5;
    if off.abs() < 0.5 / count + 0.015 { last } else { (turns * count).round().rem_euclid(count) as usize }
}
