use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::delay::Delay;
use super::{Context, Outcome, SPLIT_DISTANCE};
use crate::behavior::navigation::Progress;
use crate::behavior::values::{Timer, level};
use crate::behavior::{MovementPlane, ranges};
use crate::ground_motion::GroundMotion;

/// Seconds after which a guard tries again for a target that it sees and could not reach.
const RETRY_TIME: f32 = 3.0;

/// Closes in on a target that is in sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pursuit {
    #[serde(with = "ranges::vector")]
    goal: Vec3,
    stood: Timer,
}

impl Pursuit {
    pub fn tick(&mut self, target: Vec3, context: &mut Context) {
        context.face(target);
        let reach = context.senses.catch_distance;
        let progress = context.nav.progress();
        // It sets off again only near the edge of its reach, so that it does not shuffle after each small step.
        let share = if progress == Progress::Stopped { 0.95 } else { 0.75 };
        // A catch is measured on the screen when that is seen from the side, and otherwise needs a like height.
        let offset = target - context.nav.position();
        let is_level = if context.settings.space == MovementPlane::Side {
            offset.length() <= share * reach
        } else {
            offset.y.abs() <= reach
        };
        if is_level && !context.is_barred && context.nav.is_near(target, share * reach) {
            return context.nav.stop();
        }
        let is_fleeing = context.lead.is_some_and(|lead| lead.heading.dot(level(offset)) > 0.0);
        context.nav.stop_short(if is_fleeing || context.is_barred { 0.0 } else { 0.7 * reach });
        let moved = target.distance(self.goal) > 0.5 * context.settings.unit;
        let retry = progress != Progress::Arrived && self.stood.run(context.delta) >= RETRY_TIME;
        if !progress.is_over() || moved || retry {
            self.head_for(target, context);
        }
    }

    pub fn carry(&mut self, motion: GroundMotion) {
        motion.carry(&mut self.goal);
    }

    fn head_for(&mut self, goal: Vec3, context: &mut Context) {
        *self = Pursuit { goal, stood: Timer::default() };
        context.nav.set_destination(goal);
    }
}

/// Runs at a target that is in sight, and otherwise to where it was last known to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Chase {
    pursuit: Pursuit,
    #[serde(default)]
    delay: Delay,
}

impl Chase {
    pub(super) fn enter(&mut self, context: &mut Context) {
        self.delay = Delay::default();
        if let Some(lead) = context.lead {
            self.pursuit.head_for(lead.position, context);
        }
    }

    pub(super) fn carry(&mut self, motion: GroundMotion) {
        self.pursuit.carry(motion);
    }

    pub(super) fn tick(&mut self, context: &mut Context) -> Outcome {
        let Some(lead) = context.lead else { return Outcome::Done };
        context.nav.set_pace(context.settings.run_speed);
        if context.senses.sees_focus {
            self.delay = Delay::default();
            self.pursuit.tick(lead.position, context);
            return Outcome::Running;
        }
        if context.nav.progress() == Progress::Stopped || self.pursuit.goal != lead.position {
            self.pursuit.head_for(lead.position, context);
        }
        let covered = context.is_within(lead.position, SPLIT_DISTANCE)
            && context.searches.current(&lead, context.lead_age, context.settings, context.terrain).is_some();
        let is_delayed = self.delay.is_too_long(lead.position, context.settings.run_speed, context);
        Outcome::done_if(covered || is_delayed || context.nav.progress().is_over())
    }
}
