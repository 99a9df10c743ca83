//! Walks up to a hiding spot and looks inside, or stops at evidence. The state waits meanwhile.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Context, TURN_PATIENCE};
use crate::behavior::navigation::Progress;
use crate::behavior::values::Timer;
use crate::behavior::{MovementPlane, ranges};
use crate::ground_motion::GroundMotion;
use crate::hiding::HidingSpot;

/// Metres in front of a spot that a guard walks to.
const STAND: f32 = 1.3;

/// What a guard stops for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    #[default]
    HidingSpot,
    Evidence,
    Body,
}

impl Subject {
    /// Seconds for which a guard faces it.
    fn time(self) -> f32 {
        match self {
            Subject::HidingSpot => 0.7,
            Subject::Evidence => 1.0,
            Subject::Body => 2.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Check {
    #[serde(with = "ranges::vector")]
    pub spot: Vec3,
    #[serde(default)]
    pub subject: Subject,
    #[serde(with = "ranges::direction")]
    front: Vec3,
    /// Whether no noise draws it away, as when it saw somebody go in.
    pub is_sure: bool,
    #[serde(default, with = "ranges::vector")]
    stand: Option<Vec3>,
    /// Since it got there.
    stood: Option<Timer>,
    looked: Timer,
}

impl Check {
    pub fn of(spot: &HidingSpot, plane: MovementPlane, is_sure: bool) -> Check {
        let (front, spot) = (plane.inward(spot.front), plane.inward(spot.position));
        Check { spot, subject: Subject::HidingSpot, front, is_sure, stand: None, stood: None, looked: Timer::default() }
    }

    /// For a guard that is there already.
    pub fn at(spot: Vec3, subject: Subject) -> Check {
        let (stood, looked) = (Some(Timer::default()), Timer::default());
        Check { spot, subject, front: Vec3::X, is_sure: true, stand: None, stood, looked }
    }

    pub fn carry(&mut self, motion: GroundMotion) {
        motion.carry_with(&mut self.spot, &mut self.front);
        self.stand.iter_mut().for_each(|stand| motion.carry(stand));
    }

    pub fn is_looking(&self) -> bool {
        self.looked.seconds() > 0.0
    }

    /// Once it is over, whether the guard has looked into a hiding spot.
    pub(in crate::behavior) fn tick(&mut self, pace: f32, context: &mut Context) -> Option<bool> {
        if let Some(stood) = &mut self.stood {
            let is_facing = context.face(self.spot) || stood.run(context.delta) > TURN_PATIENCE;
            return (is_facing && self.looked.run(context.delta) >= self.subject.time())
                .then_some(self.subject == Subject::HidingSpot);
        }
        let unit = context.settings.unit;
        let stand = *self.stand.get_or_insert_with(|| {
            context.nav.stop();
            let wish = self.spot + self.front * STAND * unit;
            let is_beside = context.settings.space == MovementPlane::Side;
            context.terrain.nearest(wish, 0.8 * unit).unwrap_or(if is_beside { wish } else { self.spot })
        });
        context.nav.set_pace(pace);
        let progress = context.nav.progress();
        let slack = if progress.is_over() || context.nav.is_slowed_by_others(0.2 * pace) { unit } else { 0.0 };
        if context.nav.is_near(stand, context.settings.stop_distance + slack) {
            context.nav.stop();
            self.stood = Some(Timer::default());
        } else if progress == Progress::Stopped {
            context.nav.set_destination(stand);
        }
        (self.stood.is_none() && progress.is_over()).then_some(false)
    }
}
