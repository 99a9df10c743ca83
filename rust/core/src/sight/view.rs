use glam::Vec3;
use smallvec::SmallVec;

use super::Zone;
use crate::Pose;

/// Everywhere that an eye can see when nothing is in the way.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct View {
    reach: f32,
    close_distance: f32,
    bounding_cos: f32,
    zones: SmallVec<[Zone; 1]>,
}

impl Default for View {
    fn default() -> Self {
        use crate::defaults::{CLOSE_DISTANCE, VIEW_ANGLE, VIEW_DISTANCE};
        View::new([Zone::new(VIEW_DISTANCE as f32, VIEW_ANGLE as f32, 0.0, 1.0)], CLOSE_DISTANCE as f32)
    }
}

impl View {
    /// The first zone is the main one. Within `close_distance` the eye senses all round.
    pub fn new(zones: impl IntoIterator<Item = Zone>, close_distance: f32) -> View {
        let zones: SmallVec<[Zone; 1]> = zones.into_iter().collect();
        let reach = zones.iter().map(Zone::distance).fold(close_distance, f32::max);
        let bounding_cos = zones.iter().map(Zone::bounding_cos).fold(1.0, f32::min).max(-1.0);
        View { reach, close_distance, bounding_cos, zones }
    }

    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    pub fn close_distance(&self) -> f32 {
        self.close_distance
    }

    /// The greatest distance at which anything is seen.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// The same view with every distance multiplied.
    pub fn scaled(&self, scale: f32) -> View {
        View::new(self.zones.iter().map(|zone| zone.scaled(scale)), self.close_distance * scale)
    }

    /// Whether the point is inside a zone, the close one included.
    #[inline]
    pub fn contains(&self, eye: &Pose, point: Vec3) -> bool {
        self.contains_within(eye, point, 1.0)
    }

    /// As `contains`, with all but the close zone shortened to the share `range` of their distance.
    #[inline]
    pub(crate) fn contains_within(&self, eye: &Pose, point: Vec3, range: f32) -> bool {
        let offset = point - eye.origin;
        let length = offset.length();
        length < self.close_distance
            || self.zones.iter().any(|zone| length < zone.distance() * range && zone.faces(eye, offset, length))
    }

    /// The cosine of a round cone that holds every zone but the close one.
    pub(crate) fn bounding_cos(&self) -> f32 {
        self.bounding_cos
    }
}
