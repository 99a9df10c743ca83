//! Counts the strides of something that makes footsteps.

use glam::Vec3;

use crate::ground_motion::GroundMotion;

/// Whoever is carried and moves over the ground at less than this many metres a second is standing.
const STANDING_SPEED: f32 = 0.05;

/// How far an emitter has gone since its last step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strides {
    /// 0 makes no steps, and keeps the part of a stride that has been gone, or a player could walk silently by tapping
    /// the crouch key.
    pub length: f32,
    last: Option<Vec3>,
    /// Where the navmesh under it has taken that place since.
    on_navmesh: Option<Vec3>,
    travelled: f32,
}

/// What may have carried an emitter in this tick. Several may tell of the same motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carriers {
    /// The velocity of the platform that its body stands on, and the body's own along it.
    pub platform: Option<(Vec3, Vec3)>,
    /// Where its body's parent has taken its last place.
    pub parent: Option<Vec3>,
}

impl Strides {
    pub fn new(length: f32, position: Option<Vec3>) -> Strides {
        Strides { length, last: position, ..Strides::default() }
    }

    pub fn last(&self) -> Option<Vec3> {
        self.last
    }

    /// It has been put somewhere, which is no travel.
    pub fn forget(&mut self) {
        *self = Strides::new(self.length, None);
    }

    /// Notes how the navmesh under it has moved.
    pub fn carry(&mut self, motion: GroundMotion) {
        self.on_navmesh = self.last.and_then(|last| Some(motion.0(last)?.transform_point3(last))).or(self.on_navmesh);
    }

    /// Whether it has gone another stride over the ground. A teleport makes one step and no more.
    pub fn advance(&mut self, position: Option<Vec3>, carriers: Carriers, delta: f32, metre: f32) -> bool {
        let now = position.filter(|position| position.is_finite());
        let (before, on_navmesh) = (std::mem::replace(&mut self.last, now), self.on_navmesh.take());
        let Some((before, now)) = before.zip(now).filter(|_| self.length > 0.0) else { return false };
        // A platform's velocity is a tick old, so a body that does not move by itself seems to slip on it.
        let on_platform =
            carriers.platform.map(|(platform, own)| now.distance(before + platform * delta).min(own.length() * delta));
        let carried = on_navmesh.into_iter().chain(carriers.parent).map(|place| now.distance(place));
        self.travelled += match carried.chain(on_platform).reduce(f32::min) {
            Some(distance) if distance < STANDING_SPEED * metre * delta => 0.0,
            Some(distance) => distance,
            None => now.distance(before),
        };
        let has_stepped = self.travelled >= self.length;
        self.travelled = if self.travelled.is_finite() { self.travelled % self.length } else { 0.0 };
        has_stepped
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;

    const DELTA: f32 = 1.0 / 60.0;

    /// The steps of 1 m in 4.25 s, on ground that moves along X, walking at that speed along it.
    fn steps(ground: f32, walk: f32, carriers: impl Fn(&mut Strides, Vec3) -> Carriers) -> usize {
        let mut strides = Strides::new(1.0, Some(Vec3::ZERO));
        let has_stepped = |tick: &u16| {
            let carriers = carriers(&mut strides, Vec3::X * ground * DELTA);
            strides.advance(Some(Vec3::X * (ground + walk) * DELTA * f32::from(*tick)), carriers, DELTA, 1.0)
        };
        (1..=255).filter(has_stepped).count()
    }

    #[test]
    fn strides_are_counted_over_the_ground() {
        for (walk, expected) in [(0.0, 0), (2.0, 8), (-2.0, 8)] {
            let platform = Some((Vec3::X * 2.0, Vec3::X * walk));
            let parent = |strides: &Strides, shift| strides.last().map(|last| last + shift);
            let navmesh = |strides: &mut Strides, shift| {
                strides.carry(GroundMotion(&|_| Some(Affine3A::from_translation(shift))));
            };
            assert_eq!(steps(0.0, walk, |_, _| Carriers::default()), expected);
            assert_eq!(steps(2.0, walk, |_, _| Carriers { platform, parent: None }), expected);
            assert_eq!(steps(2.0, walk, |it, shift| Carriers { platform: None, parent: parent(it, shift) }), expected);
            let all = |it: &mut Strides, shift| {
                navmesh(it, shift);
                Carriers { platform, parent: parent(it, shift) }
            };
            assert_eq!(steps(2.0, walk, all), expected);
        }
    }
}
