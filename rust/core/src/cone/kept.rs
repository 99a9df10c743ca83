//! What a cone's outline and mesh were made from, so that they can be kept until some of that changes.

use glam::{Affine3A, Vec3Swizzles};

use super::Work;
use super::floor::{FloorArea, Floors};
use crate::Pose;
use crate::occluders::Mirror;
use crate::occluders::mirror::Revision;

/// An update that the mirror answered alone.
pub(super) struct Kept {
    pub work: Work,
    pub eye: Pose,
    pub to_local: Affine3A,
    pub mirror: Revision,
    /// The revision of the floors that the mesh lies on. `None` until all its tiles are confirmed.
    pub floors: Option<u64>,
}

impl Kept {
    /// Whether the level is as it was within `reach` of the eye. If so, the next call need only look at later changes.
    pub fn is_current(&mut self, reach: f32, mirror: &Mirror, floors: &Floors, floor_area: Option<&FloorArea>) -> bool {
        let centre = self.eye.origin.xz();
        let is_floor_current = |area| self.floors.is_some_and(|since| floors.is_unchanged(since, area));
        let is_current =
            mirror.is_unchanged(self.mirror, centre - reach, centre + reach) && floor_area.is_none_or(is_floor_current);
        if is_current {
            (self.mirror, self.floors) = (mirror.revision(), Some(floors.revision()));
        }
        is_current
    }
}
