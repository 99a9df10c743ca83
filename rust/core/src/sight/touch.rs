//! A target that is near enough to be felt counts as seen, whatever the zones, the light and cover say.

use glam::Vec3Swizzles;

use super::{Reason, rule};
use crate::occluders::Occluders;
use crate::{Guard, Target};

/// A target is felt if its origin is between these many metres above the eye.
pub(super) const HEIGHTS: [f32; 2] = [-2.2, 0.5];

pub(super) fn is_in_reach(guard: &Guard, target: &Target, metre: f32) -> bool {
    let offset = target.origin - guard.eye.origin;
    offset.xz().length() < guard.settings.touch_distance
        && (HEIGHTS[0]..=HEIGHTS[1]).contains(&(offset.y / metre))
        && target.evidence.is_none()
        && !target.is_hiding
        && matches!(rule::refusal(guard, target), None | Some(Reason::Concealed))
}

/// Nothing is felt through a wall.
pub(super) fn is_unobstructed(guard: &Guard, target: &Target, metre: f32, occluders: &mut dyn Occluders) -> bool {
    let mut ray = rule::ray_to(guard, target, 0, metre);
    ray.filter = crate::occluders::Filter { areas: false, ..guard.settings.filter(false) };
    !occluders.blocks(&ray)
}

/// The exposure and the rate of a target that is felt.
pub(super) fn sighting(guard: &Guard, target: &Target) -> (f32, f32) {
    (1.0 / target.point_count() as f32, if guard.is_fooled_by(target) { 0.0 } else { guard.settings.proximity_rate })
}

pub(super) fn feel(guard: &mut Guard, target: &Target, metre: f32, occluders: &mut dyn Occluders) {
    if is_unobstructed(guard, target, metre, occluders) {
        let (exposure, rate) = sighting(guard, target);
        let known = guard.track(target.id()).map_or((0.0, 0.0), |track| (track.exposure, track.rate));
        guard.sight(target, known.0.max(exposure), known.1.max(rate));
    }
}
