use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Context, Outcome};
use crate::behavior::MovementPlane;
use crate::behavior::navigation::Progress;
use crate::behavior::values::{Timer, level};

/// Metres from a guard at which a civilian tells it.
const TELLING_DISTANCE: f32 = 2.0;
/// How many metres it runs with no guard to run to, and how near the target may come before it runs again.
const RUN_DISTANCE: f32 = 12.0;
const TOO_NEAR: f32 = 5.0;
/// Seconds for which it stands before it runs.
const STARTLED_TIME: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    #[default]
    Startled,
    ToGuard,
    Away,
    Cower,
}

/// Runs to the nearest guard and reports, or else away, and then keeps still for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Flee {
    phase: Phase,
    time: Timer,
}

impl Flee {
    pub fn seeks_guard(&self) -> bool {
        matches!(self.phase, Phase::Startled | Phase::ToGuard)
    }

    pub(super) fn tick(&mut self, context: &mut Context) -> Outcome {
        let threat = context.lead.map_or(context.nav.position(), |lead| lead.position);
        let (time, progress) = (self.time.run(context.delta), context.nav.progress());
        let helper = context.helper;
        context.nav.set_pace(context.settings.run_speed);
        match self.phase {
            Phase::Startled => {
                context.nav.stop();
                context.face(threat);
                if time >= STARTLED_TIME {
                    self.phase = Phase::ToGuard;
                }
            }
            Phase::ToGuard => match helper {
                Some(guard) if Self::can_tell(guard, context) => {
                    *context.tells_helper = true;
                    self.cower(context);
                }
                Some(guard) if !progress.is_over() || progress == Progress::Arrived => {
                    context.nav.set_destination(guard);
                }
                _ => self.run_away(threat, context),
            },
            Phase::Away if progress != Progress::Walking => self.cower(context),
            Phase::Away => {}
            Phase::Cower if context.senses.sees_focus && time > 1.0 => {
                context.face(threat);
                self.time = Timer::at(1.0);
                if context.is_within(threat, TOO_NEAR) {
                    self.run_away(threat, context);
                }
            }
            Phase::Cower => {
                context.face(threat);
                return Outcome::done_if(time >= context.settings.search_time);
            }
        }
        Outcome::Running
    }

    fn can_tell(guard: Vec3, context: &mut Context) -> bool {
        let knee = context.settings.knee();
        context.is_within(guard, TELLING_DISTANCE)
            && (context.nav.progress() == Progress::Arrived
                || context.terrain.is_visible(context.nav.position() + knee, guard + knee - Self::gap(guard, context)))
    }

    /// Keeps a ray out of the guard's own body.
    fn gap(guard: Vec3, context: &Context) -> Vec3 {
        level(guard - context.nav.position()).clamp_length_max(0.6 * context.settings.unit)
    }

    fn cower(&mut self, context: &mut Context) {
        context.nav.stop();
        *self = Flee { phase: Phase::Cower, time: Timer::default() };
    }

    fn run_away(&mut self, threat: Vec3, context: &mut Context) {
        let (here, far) = (context.nav.position(), RUN_DISTANCE * context.settings.unit);
        let away = level(here - threat).normalize_or(-context.nav.facing());
        let count = if context.settings.space == MovementPlane::Side { 1 } else { 8 };
        let places = (0..count).map(|at| here + Quat::from_rotation_y(at as f32 * TAU / 8.0) * away * far);
        // A place beyond the threat is no safer for being far from it.
        let safety = |place: &Vec3| place.distance(threat) + (*place - here).dot(away).min(0.0);
        let places = places.filter_map(|place| context.terrain.closest_point(place));
        let goal = places.max_by(|a, b| safety(a).total_cmp(&safety(b))).unwrap_or(here + away * far);
        context.nav.stop();
        context.nav.set_destination(goal);
        *self = Flee { phase: Phase::Away, time: Timer::default() };
    }
}
