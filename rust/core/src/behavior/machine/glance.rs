//! A calm guard's look toward something too slight to leave its patrol for.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Behavior;
use crate::behavior::navigation::Navigation;
use crate::behavior::values::Timer;
use crate::behavior::{Senses, ranges};

/// Seconds for which the guard looks, once it has turned.
const LOOK_TIME: f32 = 1.0;

/// The longest that it stands for one run of noises, so that a dripping tap cannot stop a patrol for good.
const HALT_TIME: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Glance {
    #[serde(with = "ranges::vector")]
    pub toward: Vec3,
    looked: Timer,
    halted: Timer,
}

impl Behavior {
    pub(super) fn notice(&mut self, senses: &Senses, heard: bool) {
        // With a meter, turning to a target before it has risen would speed up its rise.
        let seen = senses.focus.filter(|_| senses.sees_focus && senses.meter.is_none()).map(|lead| lead.position);
        if let Some(toward) = seen.or(senses.noise.filter(|_| heard)).filter(|_| self.runs_built_in_state()) {
            let halted = self.memory.glance.map(|glance| glance.halted).unwrap_or_default();
            self.memory.glance = Some(Glance { toward, looked: Timer::default(), halted });
        }
    }

    pub(super) fn tick_glance(&mut self, delta: f32) {
        let walker = &mut self.memory.walker;
        self.memory.glance.take_if(|glance| {
            walker.live.halted = glance.halted.run(delta) < HALT_TIME;
            let turned = walker.rotate_toward(glance.toward, self.settings.turn_speed);
            glance.looked.run(if turned { delta } else { 0.2 * delta }) >= LOOK_TIME
        });
    }
}
