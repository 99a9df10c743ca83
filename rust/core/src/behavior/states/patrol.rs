use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::scan::Scan;
use super::{Context, Outcome, TURN_PATIENCE};
use crate::behavior::navigation::Progress;
use crate::behavior::values::{Timer, level};
use crate::behavior::{Event, MovementPlane, PostMode, Waypoint, ranges};
use crate::ground_motion::GroundMotion;

/// Seconds that a guard stands after it failed to get somewhere, before it tries the next place.
const BALK_TIME: f32 = 2.0;

/// The longest that a guard holds one direction at its post, or stands at one place while it wanders.
const DWELL_TIME: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    #[default]
    Start,
    Walk,
    Wait,
    Balk,
}

/// Walks the route. Without one, holds the post or wanders around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Patrol {
    phase: Phase,
    #[serde(with = "ranges::vector")]
    goal: Vec3,
    time: Timer,
    scan: Scan,
}

impl Patrol {
    pub(super) fn enter(&mut self, _context: &mut Context) {
        *self = Patrol::default();
    }

    pub(super) fn carry(&mut self, motion: GroundMotion, turn: &dyn Fn(Vec3) -> Vec3) {
        motion.carry(&mut self.goal);
        self.scan.turn(turn);
    }

    pub(super) fn tick(&mut self, context: &mut Context) -> Outcome {
        let count = context.route.count();
        let wanders = count == 0 && context.settings.post_mode == PostMode::Wander;
        if count > 0 {
            context.duty.post = context.nav.position();
            context.duty.waypoint = context.duty.waypoint.min(count as u32 - 1);
        } else if context.nav.progress() == Progress::Stopped
            && level(context.duty.post - context.nav.position()).length() < 0.05 * context.settings.unit
        {
            // A guard that was put in mid-air, or on a lift, has its post where it comes to stand.
            (context.duty.post.y, self.goal.y) = (context.nav.position().y, context.nav.position().y);
        }
        // Arriving, leaving and setting off can all fall on one tick.
        for _ in 0..3 {
            let Some(stop) = self.stop(count, wanders, context) else {
                context.nav.stop();
                self.move_on(count, context);
                break;
            };
            let before = self.phase;
            match self.phase {
                Phase::Start => self.set_off(stop.position, wanders, context),
                Phase::Walk => {
                    Self::expect_next(&stop, count, context);
                    self.walk(stop.position, count, context);
                }
                Phase::Wait if level(stop.position - self.goal).length() > 0.5 * context.settings.unit => {
                    self.go_again(context);
                }
                Phase::Wait if wanders || Self::leads_elsewhere(count, context) => self.wait(&stop, count, context),
                Phase::Wait => self.hold(&stop, context),
                Phase::Balk if context.nav.progress() == Progress::Walking => self.begin(Phase::Walk),
                Phase::Balk if self.time.run(context.delta) >= BALK_TIME => self.move_on(count, context),
                Phase::Balk => self.scan.look_around(context),
            }
            if self.phase == before || self.phase == Phase::Walk {
                break;
            }
        }
        Outcome::Running
    }

    /// The place to be at now.
    fn stop(&self, count: usize, wanders: bool, context: &Context) -> Option<Waypoint> {
        match count {
            0 if wanders => Some(Waypoint { position: self.goal, wait: DWELL_TIME, look: None }),
            0 => Some(context.duty.post.into()),
            _ => context.route.waypoint(context.duty.waypoint as usize),
        }
    }

    /// A route whose points all lie together is a post.
    fn leads_elsewhere(count: usize, context: &Context) -> bool {
        let mut stops = (0..count).filter_map(|index| context.route.waypoint(index));
        let Some(first) = stops.next() else { return false };
        stops.any(|stop| stop.position.distance(first.position) > context.settings.stop_distance)
    }

    fn begin(&mut self, phase: Phase) {
        *self = Patrol { phase, goal: self.goal, ..Patrol::default() };
    }

    /// The guard and its stop have come apart.
    fn go_again(&mut self, context: &mut Context) {
        context.duty.reached = false;
        self.begin(Phase::Start);
    }

    fn move_on(&mut self, count: usize, context: &mut Context) {
        context.duty.advance(count, context.settings.route_mode);
        self.begin(Phase::Start);
    }

    fn set_off(&mut self, position: Vec3, wanders: bool, context: &mut Context) {
        self.goal = position;
        if wanders {
            let reach = context.settings.wander_distance * context.random.between(0.0, 1.0).sqrt();
            let place = context.duty.post + Quat::from_rotation_y(context.random.between(0.0, TAU)) * Vec3::X * reach;
            let floor = context.terrain.nearest(place, reach);
            self.goal = floor.or_else(|| context.terrain.closest_point(place)).unwrap_or(place);
        } else if context.route.count() == 0 && context.nav.is_near(position, context.settings.stop_distance) {
            return self.begin(Phase::Wait);
        }
        context.nav.set_destination(self.goal);
        self.begin(Phase::Walk);
    }

    fn expect_next(stop: &Waypoint, count: usize, context: &mut Context) {
        let reach = context.settings.stop_distance + context.settings.unit;
        if count > 1 && stop.wait == 0.0 && stop.look.is_none() && context.nav.is_near(stop.position, reach) {
            let mut duty = *context.duty;
            duty.advance(count, context.settings.route_mode);
            context.route.waypoint(duty.waypoint as usize).inspect(|next| context.nav.expect_next(next.position));
        }
    }

    fn walk(&mut self, position: Vec3, count: usize, context: &mut Context) {
        self.goal = position;
        match context.nav.progress() {
            Progress::Stopped | Progress::Walking => context.nav.set_destination(position),
            Progress::Stranded => {
                context.nav.set_destination(position);
                self.watch(context);
            }
            Progress::Arrived => self.arrive(count, context),
            Progress::Nearest if Self::is_nearest_ground(position, context) => self.arrive(count, context),
            Progress::Nearest | Progress::Blocked => self.begin(Phase::Balk),
        }
    }

    /// Tells a waypoint that lies off the walkable area from one that is cut off.
    fn is_nearest_ground(position: Vec3, context: &mut Context) -> bool {
        let slack = context.settings.stop_distance + context.settings.unit;
        // Seen from the side, the walkable area is only what the guard can get to.
        let floor = (context.settings.space != MovementPlane::Side).then(|| context.terrain.floor_below(position));
        let ground = floor.flatten().or_else(|| context.terrain.closest_point(position));
        ground.is_some_and(|ground| context.nav.is_near(ground, slack))
    }

    fn arrive(&mut self, count: usize, context: &mut Context) {
        self.begin(Phase::Wait);
        if count > 0 {
            if !std::mem::replace(&mut context.duty.reached, true) {
                context.events.push(Event::WaypointReached(context.duty.waypoint));
            }
            context.duty.facing = context.nav.facing();
        } else {
            self.time = Timer::at(context.random.between(0.25, 0.75) * DWELL_TIME);
        }
    }

    fn wait(&mut self, stop: &Waypoint, count: usize, context: &mut Context) {
        let turned = stop.look.is_none_or(|look| context.face_along(look));
        if self.time.run(context.delta) >= stop.wait + if turned { 0.0 } else { TURN_PATIENCE } {
            self.move_on(count, context);
        }
    }

    /// Stays at the only place there is, and goes back to it if pushed away.
    fn hold(&mut self, stop: &Waypoint, context: &mut Context) {
        let slack = context.settings.stop_distance + 2.0 * context.settings.unit;
        let displaced = context.nav.progress() != Progress::Nearest && !context.nav.is_near(self.goal, slack);
        if displaced {
            self.go_again(context);
        } else if let Some(look) = stop.look {
            context.face_along(look);
        } else {
            self.watch(context);
        }
    }

    fn watch(&mut self, context: &mut Context) {
        let arc = if context.settings.post_mode == PostMode::Still { 0.0 } else { context.settings.scan_angle };
        self.scan.tick(context.duty.facing, arc, DWELL_TIME, context);
    }
}
