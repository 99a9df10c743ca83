//! Small values that keep their meaning through a save, and arithmetic along the ground.

use glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::ranges;

/// How far from the origin a guard can be sent. Beyond it, a 32-bit float cannot hold a step.
pub const MAX_COORDINATE: f32 = 1e7;

/// Whether a guard can be at a position, or be sent to it.
pub fn is_in_bounds(position: Vec3) -> bool {
    position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// The part of a vector that lies along the ground.
pub(super) fn level(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// Whether two places are within `distance` along the ground, and on one storey. Origins lie at the feet or the waist
/// and navigation meshes float, so heights are only compared roughly.
pub(super) fn is_near(a: Vec3, b: Vec3, distance: f32, unit: f32) -> bool {
    level(a - b).length() <= distance && (a.y - b.y).abs() <= distance.max(2.0 * unit)
}

/// Seconds since something began. Timers only count up, so no saved value can make a guard wait longer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Timer(#[serde(with = "ranges::time")] f32);

impl Timer {
    pub fn at(seconds: f32) -> Timer {
        Timer(seconds)
    }

    pub fn seconds(self) -> f32 {
        self.0
    }

    /// Adds to the time and gives the total.
    pub fn run(&mut self, delta: f32) -> f32 {
        self.0 += delta;
        self.0
    }

    pub fn restart(&mut self) {
        self.0 = 0.0;
    }
}

/// A random sequence, saved as hexadecimal text because JSON readers round 64-bit numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.0.f32() * (high - low)
    }
}

impl TryFrom<String> for Random {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        u64::from_str_radix(&text, 16).map(Random::new).map_err(|_| "the random state is not hexadecimal".to_owned())
    }
}

impl From<Random> for String {
    fn from(random: Random) -> Self {
        format!("{:016x}", random.0.get_seed())
    }
}

/// Reads a count that may have been written back as `3.0`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let count = number as u32;
    if f64::from(count) == number { Ok(count) } else { Err(D::Error::custom(format!("{number} is not a count"))) }
}

/// As [`whole`], for a field that is left out when it is `None`.
pub(crate) fn optional_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    whole(deserializer).map(Some)
}
