//! Keeps a crowd that is drawn to one place from queueing to stand on it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Context, SPLIT_DISTANCE};
use crate::behavior::navigation::Progress;
use crate::behavior::values::Timer;

/// Seconds for which a guard near the place may be held up.
const PATIENCE: f32 = 3.0;
/// Below this share of its pace, it is held up.
const SLOW: f32 = 0.5;

/// How long a guard has been held up near where it is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Delay(Timer);

impl Delay {
    /// Whether it should make do with where it is.
    pub fn is_too_long(&mut self, place: Vec3, pace: f32, context: &Context) -> bool {
        let is_held_up = context.nav.progress() == Progress::Walking
            && context.nav.is_slowed_by_others(SLOW * pace)
            && context.is_within(place, SPLIT_DISTANCE);
        is_held_up && self.0.run(context.delta) > PATIENCE
    }
}
