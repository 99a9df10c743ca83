use glam::Vec3;

use crate::Pose;

/// A region of a guard's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    distance: f32,
    half_angle: f32,
    half_vertical: f32,
    sensitivity: f32,
    cos_half: f32,
    sin_half_vertical: f32,
}

impl Zone {
    /// Angles are degrees from edge to edge. With a `vertical_angle` of 0 the zone is a round cone; above 0, `angle`
    /// is horizontal.
    pub fn new(distance: f32, angle: f32, vertical_angle: f32, sensitivity: f32) -> Zone {
        let half_angle = (angle.clamp(0.0, 360.0) / 2.0).to_radians();
        let half_vertical = (vertical_angle.clamp(0.0, 180.0) / 2.0).to_radians();
        // Below -1, so that rounding cannot open a gap straight behind.
        let cos_half = if angle >= 360.0 { -2.0 } else { half_angle.cos() };
        let sin_half_vertical = if vertical_angle >= 180.0 { 2.0 } else { half_vertical.sin() };
        Zone { distance, half_angle, half_vertical, sensitivity, cos_half, sin_half_vertical }
    }

    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Radians from the forward axis to the edge.
    pub fn half_angle(&self) -> f32 {
        self.half_angle
    }

    /// Radians from the eye's horizon to the top edge, or 0 for a round cone.
    pub fn half_vertical(&self) -> f32 {
        self.half_vertical
    }

    pub fn sensitivity(&self) -> f32 {
        self.sensitivity
    }

    pub fn is_all_round(&self) -> bool {
        self.cos_half < -1.0
    }

    pub(crate) fn scaled(&self, scale: f32) -> Zone {
        Zone { distance: self.distance * scale, ..*self }
    }

    /// The cosine of a round cone that holds the whole zone.
    pub(crate) fn bounding_cos(&self) -> f32 {
        if self.half_vertical > 0.0 && self.cos_half > 0.0 {
            self.cos_half * self.half_vertical.cos()
        } else {
            self.cos_half
        }
    }

    /// Whether the direction of `offset`, which is `length` long, lies within the zone's angles.
    #[inline]
    pub(crate) fn faces(&self, eye: &Pose, offset: Vec3, length: f32) -> bool {
        let ahead = offset.dot(eye.forward);
        if self.half_vertical == 0.0 {
            return ahead >= self.cos_half * length;
        }
        let above = offset.dot(eye.up);
        let level = (length * length - above * above).max(0.0).sqrt();
        above.abs() <= self.sin_half_vertical * length && ahead >= self.cos_half * level
    }

    /// How far off centre the direction is: 0 on the axis, 1 at the edge. A full circle has no centre.
    pub(crate) fn off_centre(&self, eye: &Pose, offset: Vec3, length: f32) -> f32 {
        if length == 0.0 {
            return 0.0;
        }
        let ahead = offset.dot(eye.forward);
        let share = |angle: f32, half: f32| if half > 0.0 { (angle / half).min(1.0) } else { 0.0 };
        let around = |angle: f32| if self.is_all_round() { 0.0 } else { share(angle, self.half_angle) };
        if self.half_vertical == 0.0 {
            return around((ahead / length).clamp(-1.0, 1.0).acos());
        }
        let vertical = (offset.dot(eye.up).abs() / length).min(1.0).asin();
        around(offset.dot(eye.right()).abs().atan2(ahead)).max(share(vertical, self.half_vertical))
    }
}
