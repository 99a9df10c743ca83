//! The track of a body that has left the floor.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::behavior::ranges;

/// A straight run to `bend`, then a parabola to `to`. Its field names are the save format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    #[serde(with = "ranges::vector")]
    pub(super) from: Vec3,
    #[serde(with = "ranges::vector")]
    pub(super) bend: Vec3,
    #[serde(with = "ranges::vector")]
    pub(super) to: Vec3,
    /// The seconds that each part takes.
    #[serde(with = "ranges::time")]
    pub(super) run_time: f32,
    #[serde(with = "ranges::time")]
    pub(super) air_time: f32,
    /// For how much of the second it goes straight up.
    #[serde(with = "ranges::time")]
    pub(super) delay: f32,
    /// Its speed upward at the bend.
    #[serde(with = "ranges::length")]
    pub(super) launch: f32,
    /// A ladder's times are for a speed of 1, and pass as fast as the guard climbs.
    pub(crate) is_ladder: bool,
    /// How far it has come.
    #[serde(with = "ranges::time")]
    pub(crate) time: f32,
}

impl Flight {
    /// Two straight legs.
    pub(super) fn ladder(from: Vec3, bend: Vec3, to: Vec3) -> Flight {
        let (run_time, air_time) = (from.distance(bend), bend.distance(to));
        let launch = (to - bend).normalize_or_zero().y;
        Flight { from, bend, to, run_time, air_time, delay: 0.0, launch, is_ladder: true, time: 0.0 }
    }

    pub(crate) fn duration(&self) -> f32 {
        self.run_time + self.air_time
    }

    pub(crate) fn at(&self, time: f32) -> Vec3 {
        if time < self.run_time {
            return self.from.lerp(self.bend, time / self.run_time);
        }
        let (time, whole) = (time - self.run_time, self.air_time);
        if time >= whole {
            return self.to;
        }
        let across = if time > self.delay { (time - self.delay) / (whole - self.delay) } else { 0.0 };
        let rise = self.launch * time + (self.to.y - self.bend.y - self.launch * whole) * (time / whole).powi(2);
        self.bend.lerp(self.to, across).with_y(self.bend.y + rise)
    }

    pub(crate) fn carry(&mut self, motion: crate::ground_motion::GroundMotion) {
        [&mut self.from, &mut self.bend, &mut self.to].into_iter().for_each(|place| motion.carry(place));
    }
}
