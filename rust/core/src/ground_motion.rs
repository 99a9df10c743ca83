//! Remembered places move with the ground that they lie on.

use glam::{Affine3A, Vec3};

/// How the ground has moved since the last tick.
#[derive(Clone, Copy)]
pub struct GroundMotion<'a>(pub &'a dyn Fn(Vec3) -> Option<Affine3A>);

impl GroundMotion<'_> {
    /// The motion of the ground under a place.
    pub fn at(self, place: Vec3) -> Affine3A {
        self.0(place).unwrap_or(Affine3A::IDENTITY)
    }

    pub(crate) fn carry(self, place: &mut Vec3) {
        *place = self.0(*place).map_or(*place, |motion| motion.transform_point3(*place));
    }

    /// Carries a place, and a direction that belongs to it.
    pub(crate) fn carry_with(self, place: &mut Vec3, direction: &mut Vec3) {
        if let Some(motion) = self.0(*place) {
            (*place, *direction) = (motion.transform_point3(*place), motion.transform_vector3(*direction));
        }
    }
}
