//! The end of one of a volume's rays, and the surface that it lies on.

use glam::{Vec3, Vec4};

use crate::Id;
use crate::cone::floor::LIFT;
use crate::occluders::Hit;

/// Two samples on gently curved ground are joined if each is this near to the other's plane, over their distance.
const GENTLE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// From the eye, one unit long.
    pub toward: Vec3,
    /// The share of the way from the zone's axis to its edge.
    pub share: f32,
    pub distance: f32,
    pub normal: Vec3,
    /// `None` in open air.
    pub collider: Option<Id>,
    /// A plane, or in open air a sphere about the eye. See [`Sample::nearness`].
    surface: Vec4,
}

impl Sample {
    #[inline]
    pub fn new(eye: Vec3, toward: Vec3, share: f32, range: f32, hit: Option<Hit>) -> Sample {
        let (distance, normal) = hit.map_or((range, Vec3::ZERO), |hit| ((hit.position - eye).dot(toward), hit.normal));
        let distance = distance.max(1e-6 * range);
        let facing = normal.dot(toward);
        let surface = if facing.abs() > 1e-4 { (normal / facing).extend(0.0) } else { Vec4::W } / distance;
        Sample { toward, share, distance, normal, collider: hit.map(|hit| hit.collider), surface }
    }

    /// The inverse of the distance to its surface in another direction, which is linear in that direction.
    #[inline]
    pub fn nearness(&self, toward: Vec3) -> f32 {
        self.surface.dot(toward.extend(1.0))
    }

    /// The point of its surface in a direction close by.
    #[inline]
    pub fn carried(&self, toward: Vec3, share: f32, range: f32) -> Sample {
        let distance = self.nearness(toward).max(range.recip()).recip().max(self.distance / 2.0);
        Sample { toward, share, distance, ..*self }
    }

    /// Whether the straight line between the two lies on what they hit.
    #[inline]
    pub fn joins(&self, other: &Sample) -> bool {
        if self.collider.is_none() || other.collider.is_none() {
            return self.collider == other.collider;
        }
        let offset = other.toward * other.distance - self.toward * self.distance;
        let (above, below) = (self.normal.dot(offset), other.normal.dot(offset));
        let gap = above.abs().max(below.abs());
        gap < LIFT || above * below < 0.0 && gap < GENTLE * offset.length()
    }

    /// Of two samples on either side of it, whether its surface goes on to the first rather than the second.
    pub fn belongs_to(&self, first: &Sample, second: &Sample) -> bool {
        if first.collider != second.collider && [first.collider, second.collider].contains(&self.collider) {
            return self.collider == first.collider;
        }
        let mismatch = |other: &Sample| (other.nearness(self.toward) * self.distance - 1.0).abs();
        mismatch(first) <= mismatch(second)
    }
}
