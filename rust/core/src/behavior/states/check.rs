//! Walks up to a hiding spot and looks inside. The state waits meanwhile.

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
/// Seconds for which it faces a spot before it knows.
const LOOK_TIME: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Check {
    #[serde(with = "ranges::vector")]
    pub spot: Vec3,
    #[serde(with = "ranges::direction")]
    front: Vec3,
    /// Whether it saw somebody go in, so that no noise draws it away.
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
        Check { spot, front, is_sure, stand: None, stood: None, looked: Timer::default() }
    }

    pub fn carry(&mut self, motion: GroundMotion) {
        motion.carry_with(&mut self.spot, &mut self.front);
        self.stand.iter_mut().for_each(|stand| motion.carry(stand));
    }

    /// Once it is over, whether the guard has looked inside.
    pub(in crate::behavior) fn tick(&mut self, pace: f32, context: &mut Context) -> Option<bool> {
        if let Some(stood) = &mut self.stood {
            let is_facing = context.face(self.spot) || stood.run(context.delta) > TURN_PATIENCE;
            return (is_facing && self.looked.run(context.delta) >= LOOK_TIME).then_some(true);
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
