use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::behavior::values::Timer;

/// When a body that is touching something looks for a way round it, in seconds without headway.
const DETOUR_TIMES: [f32; 2] = [0.2, 1.1];

/// Measures headway along the path, so that a guard notices when it is walking on the spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stall {
    /// Since the last real headway.
    time: Timer,
    /// Distance made good in that time. A step aside and back adds up to nothing.
    gained: f32,
    /// A point beside an obstacle to go to first.
    pub detour: Option<Vec3>,
}

impl Stall {
    pub fn gain(&mut self, distance: f32, unit: f32) {
        self.gained = (self.gained + distance).max(-unit);
    }

    /// Counts a tick of trying to move at `speed`. True when it is time to look for a detour.
    pub fn run(&mut self, delta: f32, speed: f32, unit: f32) -> bool {
        if self.gained >= (0.1 * speed).min(0.25 * unit) {
            *self = Stall::default();
            return false;
        }
        let (before, now) = (self.time.seconds(), self.time.run(delta));
        DETOUR_TIMES.iter().any(|&time| before < time && time <= now)
    }

    pub fn is_stuck(&self) -> bool {
        self.time.seconds() > 0.7
    }

    /// A body that touches nothing is giving way to others or waiting for its animation, and gets longer.
    pub fn is_hopeless(&self, touching: bool) -> bool {
        self.time.seconds() > if touching { 1.8 } else { 2.6 }
    }
}
