//! Tall grass, lockers and the like.

pub(crate) mod points;

use glam::{Vec2, Vec3};
use parry3d::query::details::local_point_projection_on_support_map;
use parry3d::query::gjk::VoronoiSimplex;
use parry3d::shape::SupportMap;

use crate::{Scale, Target};

/// Feet count this many metres above the origin, so that cover which stands on the floor holds them.
const ANKLE: f32 = 0.05;

/// A region that hides what is in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    /// The share of visibility that it leaves.
    pub visibility: f32,
    pub crouch_only: bool,
}

impl Cover {
    /// Covers the target if its feet or one of its fixed sight points is a point that the cover `holds`. Of
    /// overlapping covers the best counts, so two patches of grass hide no better than one. Evidence lies low, and
    /// counts as crouching.
    pub fn apply(&self, target: &mut Target, scale: &Scale, holds: impl FnMut(Vec3) -> bool) {
        if self.would_hide(target) && points_of(target, scale).any(holds) {
            target.cover = self.visibility;
        }
    }

    /// Whether the target would be better hidden inside it.
    fn would_hide(&self, target: &Target) -> bool {
        self.visibility < target.cover && (!self.crouch_only || target.crouching || target.evidence.is_some())
    }
}

fn points_of(target: &Target, scale: &Scale) -> impl Iterator<Item = Vec3> {
    let feet = target.origin + Vec3::Y * if scale.is_flat { 0.0 } else { ANKLE * scale.metre };
    target.points.iter().copied().chain([feet])
}

/// Whether the point is within `radius` of the segment from `-half_axis` to `half_axis`.
pub fn in_capsule(point: Vec3, half_axis: Vec3, radius: f32) -> bool {
    let along = (point.dot(half_axis) / half_axis.length_squared().max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0);
    point.distance(half_axis * along) <= radius
}

/// Whether the point is inside the polygon, which may be concave.
pub fn in_polygon(point: Vec2, corners: impl Iterator<Item = Vec2> + Clone) -> bool {
    let crosses = |(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    corners.clone().zip(corners.cycle().skip(1)).filter(crosses).count() % 2 == 1
}

/// Whether the point is inside the convex hull of `corners`.
pub fn in_hull(point: Vec3, corners: impl Iterator<Item = Vec3> + Clone) -> bool {
    struct Cloud<I>(I);
    impl<I: Iterator<Item = Vec3> + Clone> SupportMap for Cloud<I> {
        fn local_support_point(&self, direction: Vec3) -> Vec3 {
            self.0.clone().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
        }
    }
    corners.clone().all(Vec3::is_finite)
        && local_point_projection_on_support_map(&Cloud(corners), &mut VoronoiSimplex::new(), point, true).is_inside
}
