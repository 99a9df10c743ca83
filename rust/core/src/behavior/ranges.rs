//! The range of each kind of saved number, for `#[serde(with = "...")]`.
//!
//! A number is clamped to its range when it is written and refused outside it when it is read, so whatever is written
//! can be read.

use glam::{DVec3, Vec3};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// No number that a guard comes by in play is larger, and sums and squares of such numbers stay finite.
const MOST: f32 = 1e10;

pub(crate) struct Range {
    name: &'static str,
    least: f32,
    most: f32,
}

impl Range {
    fn clamp(&self, number: f32) -> f32 {
        if number.is_nan() { 0.0 } else { number.clamp(self.least, self.most) }
    }

    fn check(&self, number: f64) -> Result<f32, String> {
        let Range { name, least, most } = *self;
        let is_within = (least..=most).contains(&(number as f32));
        is_within
            .then_some(number as f32)
            .ok_or_else(|| format!("{name} is {number:?}, but must be from {least} to {most}"))
    }
}

/// A value that is made of numbers of one kind.
pub(crate) trait Numbers: Serialize + Sized {
    /// The same in 64 bits, so that a message can quote a number that is too large for 32.
    type Wide: DeserializeOwned;

    fn clamped(&self, range: &Range) -> Self;

    fn checked(wide: Self::Wide, range: &Range) -> Result<Self, String>;
}

impl Numbers for f32 {
    type Wide = f64;

    fn clamped(&self, range: &Range) -> f32 {
        range.clamp(*self)
    }

    fn checked(wide: f64, range: &Range) -> Result<f32, String> {
        range.check(wide)
    }
}

impl Numbers for Vec3 {
    type Wide = DVec3;

    fn clamped(&self, range: &Range) -> Vec3 {
        self.map(|number| range.clamp(number))
    }

    fn checked(wide: DVec3, range: &Range) -> Result<Vec3, String> {
        Ok(Vec3::new(range.check(wide.x)?, range.check(wide.y)?, range.check(wide.z)?))
    }
}

impl<T: Numbers> Numbers for Option<T> {
    type Wide = Option<T::Wide>;

    fn clamped(&self, range: &Range) -> Self {
        self.as_ref().map(|value| value.clamped(range))
    }

    fn checked(wide: Self::Wide, range: &Range) -> Result<Self, String> {
        wide.map(|wide| T::checked(wide, range)).transpose()
    }
}

macro_rules! ranges {
    ($($kind:ident: $name:literal, $least:expr, $most:expr;)*) => {$(
        pub(crate) mod $kind {
            use super::*;

            const RANGE: Range = Range { name: $name, least: $least, most: $most };

            pub fn serialize<S: Serializer>(value: &impl Numbers, serializer: S) -> Result<S::Ok, S::Error> {
                value.clamped(&RANGE).serialize(serializer)
            }

            pub fn deserialize<'de, T: Numbers, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
                T::checked(T::Wide::deserialize(deserializer)?, &RANGE).map_err(D::Error::custom)
            }
        }
    )*};
}

ranges! {
    vector: "a coordinate", -MOST, MOST;
    // A unit vector or zero, with room for rounding.
    direction: "a coordinate of a direction", -1.01, 1.01;
    length: "a length", -MOST, MOST;
    speed: "a speed", 0.0, MOST;
    time: "a time", 0.0, MOST;
}
