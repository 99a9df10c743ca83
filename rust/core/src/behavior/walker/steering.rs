//! Turns a path into a velocity and a facing.

use glam::Vec3;

use super::{Step, Tick, Walker};
use crate::behavior::grid_search::reaches;
use crate::behavior::navigation::Progress;
use crate::behavior::polyline::Leg;
use crate::behavior::values::level;

/// Seconds between two looks at those round it. Each step is still kept out of them.
pub(super) const REVIEW_TIME: f32 = 0.1;
/// Metres by which it may swing wide at a corner.
const SWING: f32 = 0.07;
/// It turns toward the point this many metres further along its path.
const LOOK_ALONG: f32 = 0.6;

impl Walker {
    /// The move for this tick. `speed` overrides that of the state.
    pub(in crate::behavior) fn steer(&mut self, speed: Option<f32>, tick: &mut Tick) -> Step {
        let speed = speed.or(self.live.pace.take()).unwrap_or(tick.settings.walk_speed * tick.haste);
        self.live.pace = None;
        self.follow_aside(tick);
        let is_review = self.since_review.run(tick.delta) >= REVIEW_TIME;
        if is_review {
            self.review(speed, tick);
            self.since_review.restart();
        }
        self.live.avoidance.can_move = !std::mem::take(&mut self.live.halted) && speed > 0.0;
        self.use_doors(tick);
        let speed = if self.live.door.is_waiting { 0.0 } else { speed };
        let is_blocked = self.progress == Progress::Blocked && !self.is_stepping_aside();
        let flown = self.fly(speed, tick);
        let (step, intended) = match (flown, self.path.last().copied().filter(|_| speed > 0.0 && !is_blocked)) {
            (Some(step), _) => (step, step.velocity),
            (_, Some(exit)) if exit.link => {
                let step = self.take_off(exit, speed, tick).unwrap_or_else(|| self.cross(exit, speed, tick));
                (step, step.velocity)
            }
            (_, corner) => {
                let walks = corner.is_some()
                    && self.live.avoidance.can_move
                    && !self.is_waiting()
                    && !self.live.right_of_way.is_letting_in();
                self.walk(if walks { speed } else { 0.0 }, is_review, tick)
            }
        };
        (self.live.stop_short, self.live.next_stop) = (0.0, None);
        if tick.avoids() {
            self.publish(intended, tick);
        }
        step
    }

    fn review(&mut self, speed: f32, tick: &mut Tick) {
        let is_walking = !self.path.is_empty() && !self.is_on_link() && tick.has_plane();
        if is_walking && !self.is_waiting() {
            self.regain_path(tick);
        }
        if !tick.has_plane() && tick.level.soles().is_some() {
            self.check_floor(tick.settings.unit);
        }
        tick.resources.neighbors.clear();
        self.live.avoidance.is_close = false;
        if !tick.avoids() || tick.resources.agents.count() <= 1 && self.live.yielding.is_none() {
            (self.live.yielding, self.live.right_of_way) =
                (self.live.yielding.filter(|_| self.is_stepping_aside()), Default::default());
            return;
        }
        if !self.path.is_empty() || self.velocity != Vec3::ZERO {
            self.find_neighbors(speed, tick);
        }
        if is_walking && self.live.yielding.is_none() {
            self.go_round_guards(tick);
        }
        if !self.path.is_empty() && self.is_under_way() && !self.is_stepping_aside() {
            self.take_place_in_line(tick);
        }
        self.take_turns(tick);
        if let Some(own) = tick.resources.agents.members.get_mut(tick.key) {
            (own.entrance, own.is_letting_in) = (self.entrance(), self.live.right_of_way.is_letting_in());
        }
    }

    /// Having swerved, it need not go back to the corner, or may have a wall between it and the corner.
    fn regain_path(&mut self, tick: &mut Tick) {
        let (here, unit) = (self.ground(), tick.settings.unit);
        if self.off_path(here) < 0.15 * unit && self.live.avoidance.held_by.is_none() {
            return;
        }
        let Some(from) = tick.level.nearest(here, unit) else { return };
        if let [.., next, corner] = self.path[..]
            && !next.link
            && self.rejoin.is_none()
            && self.gap(self.position, corner) < 1.5 * unit
            && reaches(tick.level, Leg { from, to: next.position }, unit)
            && tick.level.sweep(here, Leg { from, to: next.position }.at(2.0 * unit)).is_none()
        {
            self.pass_corner();
            self.from = from;
        } else if !reaches(tick.level, Leg { from, to: self.path[self.path.len() - 1].position }, unit) {
            self.live.outdated = true;
        } else {
            self.from = from;
        }
    }

    /// The step along the ground, and the velocity that it is making for. At a `speed` of 0 it comes to a stand.
    fn walk(&mut self, speed: f32, is_review: bool, tick: &mut Tick) -> (Step, Vec3) {
        let (delta, unit) = (tick.delta, tick.settings.unit);
        if speed > 0.0 && tick.has_plane() {
            self.look_ahead(false, tick);
        }
        let preferred = self.preferred(speed, tick);
        if speed == 0.0 {
            self.clear_swerve();
        } else if is_review {
            self.choose_swerve(preferred, tick);
        }
        let wanted = keep_right(self.live.avoidance.apply(preferred), speed, tick);
        let heading = wanted.try_normalize().unwrap_or(preferred.normalize_or_zero());
        let along = (wanted == preferred && speed > 0.0).then(|| self.view_along(tick)).flatten();
        let wanted = wanted * self.turn(heading, along.unwrap_or(heading), tick);
        if !tick.has_plane() && self.velocity.dot(heading) < 0.0 {
            self.velocity = Vec3::ZERO;
        }
        let free = self.accelerated(wanted, tick);
        self.velocity = self.limit(free, tick);
        if self.velocity != free && self.velocity.dot(self.facing) < 0.0 && free.dot(self.facing) >= 0.0 {
            self.velocity = Vec3::ZERO;
        }

        // Turning and speeding up are not being stuck.
        let is_trying = speed > 0.0 && (self.live.turning.seconds() == 0.0 || self.stall.lasts(0.5));
        let pace = speed.min(self.acceleration(tick) * 0.2);
        if is_trying && self.stall.run(delta, pace, unit) && tick.has_plane() {
            self.live.outdated |= self.stall.is_stuck();
            self.live.impasse.take_if(|_| self.live.avoidance.held_by.is_some());
            self.look_ahead(true, tick);
        }
        let slope = self.path.last().map_or(0.0, |corner| {
            let ahead = corner.position + Vec3::Y * self.lift - self.position;
            (ahead.y / level(ahead).length().max(0.01 * unit)).clamp(-3.0, 3.0)
        });
        let velocity = self.velocity.with_y(slope * self.velocity.length());
        let intended = if self.velocity == free { wanted } else { self.velocity };
        (Step { velocity, preferred, facing: self.facing, on_link: false }, intended)
    }

    /// Where it turns toward as it nears a corner, or a waypoint that it will walk on from.
    fn view_along(&self, tick: &Tick) -> Option<Vec3> {
        let (far, stop) = (LOOK_ALONG * tick.settings.unit, tick.settings.stop_distance);
        let gap = self.gap(self.position, *self.path.last()?);
        match self.live.next_stop.filter(|_| self.path.len() == 1 && !self.is_stepping_aside()) {
            Some(next) => (gap < far + stop).then(|| next - self.position),
            None => Some(self.legs(0.0, far * f32::from(gap < far)).last()?.to - self.position),
        }
    }

    fn acceleration(&self, tick: &Tick) -> f32 {
        if tick.walking.acceleration > 0.0 { tick.walking.acceleration } else { f32::INFINITY }
    }

    pub(super) fn accelerated(&self, wanted: Vec3, tick: &Tick) -> Vec3 {
        self.velocity.move_towards(wanted, self.acceleration(tick) * tick.delta)
    }

    pub(super) fn braking_distance(&self, tick: &Tick) -> f32 {
        0.5 * self.velocity.length_squared() / self.acceleration(tick)
    }

    /// Toward the next corner, no faster than lets it take the corners and stop at the end.
    fn preferred(&self, speed: f32, tick: &Tick) -> Vec3 {
        let Some(corner) = self.path.last().filter(|_| speed > 0.0) else { return Vec3::ZERO };
        let (acceleration, unit) = (self.acceleration(tick), tick.settings.unit);
        let (mut most, mut walked, mut before) = (speed, 0.0, None::<Vec3>);
        let (offset, stop_short) =
            (level(corner.position - self.position), if self.is_stepping_aside() { 0.0 } else { self.live.stop_short });
        let far = 0.6 * speed * speed / acceleration + stop_short + speed * tick.delta;
        if acceleration.is_finite() && offset.length_squared() < far * far {
            let from = |speed: f32, distance: f32| (speed * speed + 1.8 * acceleration * distance.max(0.0)).sqrt();
            for leg in self.legs(0.0, far) {
                let cosine = before.replace(leg.direction()).map_or(1.0, |before| before.dot(leg.direction()));
                let sine = if cosine > 0.0 { (1.0 - cosine * cosine).max(1e-6).sqrt() } else { 1.0 / (1.01 + cosine) };
                most = most.min(from((2.0 * acceleration * SWING * unit).sqrt() / sine, walked));
                walked += leg.length();
            }
            if walked < 0.99 * far {
                most = most.min(from(if stop_short > 0.0 { 0.5 * unit } else { 0.0 }, walked - stop_short));
            }
        }
        if !tick.has_plane() {
            most = most.min(self.speed_before_leap(acceleration, unit));
        }
        (offset / tick.delta).clamp_length_max(most)
    }
}

/// Adds the host's own avoidance. That only brakes two guards that meet exactly head on, so both keep right, unless
/// they are already passing on the left.
fn keep_right(preferred: Vec3, speed: f32, tick: &Tick) -> Vec3 {
    let avoidance = level(tick.body.avoidance);
    if avoidance.length() <= 0.01 * speed || speed == 0.0 || !tick.has_plane() {
        return preferred;
    }
    let right = preferred.cross(Vec3::Y);
    let braking = (-avoidance.dot(preferred) / (speed * speed)).clamp(0.0, 0.5);
    let side = if avoidance.dot(right) < -0.3 * speed * speed { -1.0 } else { 1.0 };
    ((preferred + right * side * 2.0 * braking).clamp_length_max(preferred.length()) + avoidance)
        .clamp_length_max(speed)
}
