use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Pose;

/// The level plane through an eye, with X ahead and Y to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub origin: Vec3,
    /// A unit vector in world X and Z.
    pub heading: Vec2,
}

impl Default for Frame {
    fn default() -> Self {
        Frame::of(&Pose::default())
    }
}

impl Frame {
    pub fn of(eye: &Pose) -> Frame {
        // An eye that looks straight down has the top of its picture ahead.
        let ahead = if eye.forward.xz().length_squared() > 1e-8 { eye.forward } else { eye.up * -eye.forward.y };
        Frame { origin: eye.origin, heading: ahead.xz().normalize_or(Vec2::NEG_Y) }
    }

    /// The same frame at another height.
    pub fn at_height(&self, height: f32) -> Frame {
        Frame { origin: self.origin.with_y(height), ..*self }
    }

    /// A direction in world X and Z, in this frame.
    #[inline]
    pub fn turned_in(&self, direction: Vec2) -> Vec2 {
        Vec2::new(self.heading.dot(direction), self.heading.perp_dot(direction))
    }

    /// A point in world X and Z, in this frame.
    #[inline]
    pub fn local(&self, point: Vec2) -> Vec2 {
        self.turned_in(point - self.origin.xz())
    }

    /// A direction of this frame, in the world.
    #[inline]
    pub fn turned_out(&self, direction: Vec2) -> Vec3 {
        let turned = self.heading.rotate(direction);
        Vec3::new(turned.x, 0.0, turned.y)
    }

    #[inline]
    pub fn world(&self, point: Vec2) -> Vec3 {
        self.origin + self.turned_out(point)
    }

    /// The box in world X and Z round the eye and some points of this frame.
    pub fn bounds(&self, points: &[Vec2]) -> (Vec2, Vec2) {
        let turned = points.iter().map(|&point| self.heading.rotate(point));
        let (min, max) = turned.fold((Vec2::ZERO, Vec2::ZERO), |(min, max), point| (min.min(point), max.max(point)));
        (min + self.origin.xz(), max + self.origin.xz())
    }
}

/// The bearing of straight behind, to the right. To the left it is the negative.
pub(super) const BEHIND: f32 = 2.0;

/// Orders directions as their angle does, without trigonometry: 0 is ahead and 1 is to the right.
#[inline]
pub(super) fn bearing(direction: Vec2) -> f32 {
    (1.0 - direction.x / (direction.x.abs() + direction.y.abs()).max(f32::MIN_POSITIVE)).copysign(direction.y)
}

/// The direction of a bearing, between 0.7 and 1 long.
#[inline]
pub(super) fn direction(bearing: f32) -> Vec2 {
    let ahead = 1.0 - bearing.abs();
    Vec2::new(ahead, (1.0 - ahead.abs()).copysign(bearing))
}

/// The bearing of an angle from -π to π. Unlike going through the sine, this keeps the side at the very ends.
pub(super) fn bearing_of_angle(angle: f32) -> f32 {
    bearing(Vec2::from_angle(angle)).copysign(angle)
}
