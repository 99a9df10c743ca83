//! Lines along the ground.

use glam::Vec3;

use super::values::level;

/// A straight piece of a way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Leg {
    pub from: Vec3,
    pub to: Vec3,
}

impl Leg {
    pub fn length(&self) -> f32 {
        level(self.to - self.from).length()
    }

    pub fn direction(&self) -> Vec3 {
        level(self.to - self.from).normalize_or_zero()
    }

    /// The point that far along it, or the nearer end.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.from.lerp(self.to, (distance / self.length().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
    }

    pub fn closest(&self, point: Vec3) -> Vec3 {
        let along = level(self.to - self.from);
        let share = along.dot(point - self.from) / along.length_squared().max(f32::MIN_POSITIVE);
        self.from + (self.to - self.from) * share.clamp(0.0, 1.0)
    }

    /// How far a point is from it along the ground, whatever its height.
    pub fn gap(&self, point: Vec3) -> f32 {
        level(self.closest(point) - point).length()
    }

    /// How far along it another leg crosses it, seen from above, if that is on one storey.
    pub fn crossing(&self, other: &Leg, unit: f32) -> Option<f32> {
        let (own, theirs, apart) = (self.to - self.from, other.to - other.from, other.from - self.from);
        let [share, across] = [theirs, own].map(|way| apart.cross(way).y / own.cross(theirs).y);
        let rise = || (self.from + own * share).y - (other.from + theirs * across).y;
        let meets = (0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&across) && rise().abs() < 1.5 * unit;
        meets.then(|| share * self.length())
    }

    /// Whether it comes within `distance` of a point, on that point's storey.
    pub fn passes(&self, point: Vec3, distance: f32, unit: f32) -> bool {
        let offset = self.closest(point) - point;
        level(offset).length_squared() < distance * distance && offset.y.abs() < 1.5 * unit
    }
}

/// The legs from `start` through the corners, from `near` to `far` along them.
pub(super) fn legs(start: Vec3, corners: impl Iterator<Item = Vec3>, near: f32, far: f32) -> impl Iterator<Item = Leg> {
    let measured = corners.scan((start, 0.0), move |(from, walked), to| {
        let (leg, before) = (Leg { from: std::mem::replace(from, to), to }, *walked);
        *walked += leg.length();
        (before < far).then_some((leg, before, *walked))
    });
    measured
        .filter(move |(_, _, after)| *after >= near)
        .map(move |(leg, before, _)| Leg { from: leg.at(near - before), to: leg.at(far - before) })
}
