//! Carries a fan's picture into the walls that cut it, so that their faces show.

use glam::Vec2;

use super::bands::has_area;
use super::frame::bearing;
use super::profile::Profile;

/// A piece of the rim is a wall if its middle is within this share of the reach. The rounded edge is not.
const INSIDE: f32 = 0.99;

/// Visits the triangles of a strip behind each wall of the rim. Strips meet at corners with no gap and no overlap.
pub(super) fn strips(rim: &[Vec2], profile: &Profile, depth: f32, mut visit: impl FnMut([Vec2; 3])) {
    let into_wall = |at: usize| {
        let (left, right) = (*rim.get(at)?, *rim.get(at.checked_add(1)?)?);
        let middle = left.midpoint(right);
        let span = profile.spans.iter().find(|span| span.bearings.contains(&bearing(middle)))?;
        (has_area(left, right) && middle.length() < INSIDE * span.reach)
            .then(|| (left - right).perp().try_normalize())?
    };
    for at in 0..rim.len() {
        let Some(own) = into_wall(at) else { continue };
        let corner = |other: Option<Vec2>| other.map_or(own, |other| (own + other) / (1.0 + own.dot(other)).max(0.5));
        let (left, right) = (rim[at], rim[at + 1]);
        let (far_left, far_right) =
            (left + corner(into_wall(at.wrapping_sub(1))) * depth, right + corner(into_wall(at + 1)) * depth);
        visit([left, far_left, far_right]);
        visit([left, far_right, right]);
    }
}
