//! Follows the track of a jump, a drop or a ladder in a side-on game.

use glam::Vec3;

use super::{Step, Tick, WalkSettings, Walker};
use crate::behavior::level::Crossing;
use crate::behavior::navigation::Progress;
use crate::behavior::values::level;
use crate::behavior::{Corner, MovementPlane, Settings};

/// Metres off its track at which a climber waits for its body, and at which a jump or a climb has failed.
const HELD_UP: f32 = 0.3;
const KNOCKED_OFF: f32 = 0.75;
/// Metres a second. Only a damaged save asks for more.
const TOP_SPEED: f32 = 100.0;
/// It does not turn round for less than this many metres a second.
const SLOWEST: f32 = 0.2;
/// After so many jumps in a row that came to nothing, the way counts as blocked.
const MOST_FAILURES: u8 = 3;
/// Metres above or below its way at which it is on another floor.
const OFF_FLOOR: f32 = 1.0;

impl Walker {
    /// The step for a link that starts now. `None` if the host has no track for it.
    pub(super) fn take_off(&mut self, exit: Corner, speed: f32, tick: &mut Tick) -> Option<Step> {
        match tick.level.crossing(self.from, exit.position) {
            Crossing::Straight => return None,
            Crossing::Flight(flight) => {
                (self.flight, self.stall) = (Some(flight), Default::default());
                self.lift = tick.level.soles().unwrap_or(self.lift);
                return self.fly(speed, tick);
            }
            Crossing::Taken => _ = self.stall.run(tick.delta, speed, tick.settings.unit),
            Crossing::Closed => self.fail_leap(tick),
        }
        self.halt();
        self.turn(Vec3::ZERO, Vec3::ZERO, tick);
        Some(Step { facing: self.facing, ..Step::default() })
    }

    /// The step along its track, while it has one. Nothing but a knock ends a jump.
    pub(super) fn fly(&mut self, speed: f32, tick: &mut Tick) -> Option<Step> {
        let (mut flight, unit) = (self.flight?, tick.settings.unit);
        let (here, due) = (self.ground(), flight.at(flight.time));
        if here.distance(due) > KNOCKED_OFF * unit {
            self.fail_leap(tick);
            return None;
        }
        if !flight.is_ladder {
            flight.time += tick.delta;
        } else if here.distance(due) < HELD_UP * unit {
            (flight.time, self.stall) = (flight.time + speed * tick.delta, Default::default());
        } else {
            self.stall.run(tick.delta, speed, unit);
        }
        let next = flight.at(flight.time);
        let mut velocity = ((next - here) / tick.delta.max(1e-6)).clamp_length_max(if flight.is_ladder {
            1.5 * speed
        } else {
            TOP_SPEED * unit
        });
        if next.y < due.y {
            // The host has sunk it into a one-way platform.
            velocity.y = velocity.y.min(0.0);
        }
        let heading = Some(level(next - due)).filter(|way| way.length() > SLOWEST * unit * tick.delta);
        let heading = heading.map_or(Vec3::ZERO, Vec3::normalize);
        self.turn(heading, heading, tick);
        (self.flight, self.velocity) = (Some(flight), level(velocity).clamp_length_max(speed));
        Some(Step { velocity, preferred: self.velocity, facing: self.facing, on_link: true })
    }

    fn fail_leap(&mut self, tick: &mut Tick) {
        self.drop_path();
        self.live.failed_leaps = (self.live.failed_leaps + 1) % MOST_FAILURES;
        if self.live.failed_leaps == 0 && self.is_under_way() {
            self.end_trip(Progress::Blocked, tick);
        }
    }

    /// Ends a flight that has run its course.
    pub(super) fn land(&mut self, unit: f32) {
        let Some(flight) = self.flight else { return };
        let is_there = !flight.is_ladder || self.ground().distance(flight.at(flight.time)) < HELD_UP * unit;
        if flight.time >= flight.duration() && is_there {
            (self.flight, self.live.failed_leaps) = (None, 0);
            self.halt();
            self.path.last_mut().into_iter().for_each(|exit| exit.link = false);
            if self.planned.is_none() {
                self.drop_path();
            } else if self.path.len() > 1 {
                self.pass_corner();
            }
        }
    }

    /// The most speed with which it can still stop before its next jump, as it must if it is sent elsewhere.
    pub(super) fn speed_before_leap(&self, acceleration: f32, unit: f32) -> f32 {
        let entry = self.path.windows(2).rfind(|pair| pair[0].link).map(|pair| pair[1].position);
        entry.map_or(f32::INFINITY, |entry| {
            (1.8 * acceleration * (entry.x - self.position.x).abs()).sqrt().max(0.5 * unit)
        })
    }

    /// Asks for another path if it has fallen or been thrown off its own.
    pub(super) fn check_floor(&mut self, unit: f32) {
        if let Some(corner) = self.path.last().filter(|corner| !corner.link) {
            let (low, high) = (self.from.y.min(corner.position.y), self.from.y.max(corner.position.y));
            self.live.outdated |= !(low - OFF_FLOOR * unit..=high + OFF_FLOOR * unit).contains(&self.ground().y);
        }
    }

    /// Whether its destination is on a floor that it has yet to jump, drop or climb to.
    pub(in crate::behavior) fn is_floor_ahead(&self, settings: &Settings, walking: &WalkSettings) -> bool {
        let is_apart = |floor: Vec3| (floor.y - self.ground().y).abs() > 0.5 * settings.unit;
        let may_leap = walking.leaps && self.floor().is_none_or(is_apart) && (self.planned.is_none() || self.short);
        settings.space == MovementPlane::Side && (may_leap || self.path.iter().any(|corner| corner.link))
    }
}
