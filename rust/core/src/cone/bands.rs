//! Splits a fan into where a crouching target is seen, and where only a standing one is.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::Ground;
use super::frame::{BEHIND, Frame, bearing, direction};
use super::mesh::Mesh;
use super::outline::{Horizon, Line, line_through};
use super::polygon::Polygon;
use super::surroundings::Surroundings;
use crate::occluders::{Filter, Occluders, Ray};

/// The widest bearings over which one measure of a shadow's length holds.
const WEDGE: f32 = 0.04;
/// How many pieces of cover are followed, one behind another.
const MOST_COVERS: usize = 3;
/// How many strides the search for a shadow's end takes to the rim.
const STRIDES: f32 = 8.0;
/// A fan that would have more facets than this is drawn in one band.
pub(super) const MOST_FACETS: usize = Mesh::MOST_FAN_TRIANGLES / 4;

/// A triangle of a fan, in the eye's frame.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vec2; 3],
    pub hides_crouching: bool,
}

/// The triangles from the eye to a rim, less those with no area.
#[inline]
pub(super) fn wedges(rim: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    rim.windows(2).map(|pair| [pair[0], pair[1]]).filter(|&[left, right]| has_area(left, right))
}

/// False for two points of a rim that lie on one line of sight, as at the edge of a shadow.
#[inline]
pub(super) fn has_area(left: Vec2, right: Vec2) -> bool {
    left.perp_dot(right) > 1e-6 * left.dot(right).abs()
}

/// Measures how far the shadow of low cover reaches. An eye looks over cover that is lower than itself, and sees a
/// crouching target again some way behind it.
pub(super) struct Shadows<'a, 'b> {
    pub frame: Frame,
    pub filter: Filter,
    pub crouch_height: f32,
    pub ground: &'a Ground<'a>,
    pub around: &'a mut Surroundings<'b>,
    /// The last shadow's end over its start, which stays the same along a wall.
    pub stretch: f32,
}

impl Shadows<'_, '_> {
    fn head(&self, point: Vec2) -> Vec3 {
        let point = self.frame.world(point);
        point.with_y(self.ground.height_at(point.xz()) + self.crouch_height)
    }

    fn hides(&mut self, point: Vec2) -> bool {
        self.around.blocks(&Ray { from: self.frame.origin, to: self.head(point), filter: self.filter })
    }

    /// The distance at which a shadow that begins at `start` ends, if that is before `rim`.
    fn end(&mut self, toward: Vec2, start: f32, rim: f32, tolerance: f32) -> Option<f32> {
        let guess = start * self.stretch;
        if guess < rim && self.hides(toward * (guess - tolerance)) && !self.hides(toward * (guess + tolerance)) {
            return Some(guess);
        }
        let last = rim - tolerance;
        let (mut hidden, mut seen) = (start, start);
        while seen == start || self.hides(toward * seen) {
            if seen >= last {
                return None;
            }
            (hidden, seen) = (seen, (seen + rim / STRIDES).min(last));
        }
        while seen - hidden > tolerance.max(1e-4 * rim) {
            let middle = hidden.midpoint(seen);
            *(if self.hides(toward * middle) { &mut hidden } else { &mut seen }) = middle;
        }
        self.stretch = seen / start;
        Some(seen)
    }

    /// The face of the next cover between two distances.
    fn next_cover(&mut self, toward: Vec2, from: f32, to: f32) -> Option<Line> {
        let hit = self.around.cast(&Ray {
            from: self.head(toward * from),
            to: self.head(toward * to),
            filter: self.filter,
        })?;
        let into = -self.frame.turned_in(hit.normal.xz());
        let depth = into.dot(self.frame.local(hit.position.xz()));
        (depth > 0.0).then(|| into / depth)
    }
}

/// Appends the fan's triangles, given the horizon of a crouching target. Without `shadows`, cover hides all the way.
/// It stops soon after there are [`MOST_FACETS`].
pub(super) fn split(
    rim: &[Vec2],
    low: &Horizon,
    mut shadows: Option<Shadows>,
    tolerance: f32,
    facets: &mut Vec<Facet>,
) {
    let margin = 4.0 * tolerance;
    for [left, right] in wedges(rim) {
        let edge = line_through(left, right);
        let on_rim = |bearing: f32| direction(bearing) / edge.dot(direction(bearing)).max(f32::MIN_POSITIVE);
        let (from, to) = match (bearing(left), bearing(right)) {
            (from, to) if from - to > BEHIND && from + to > 0.0 => (-BEHIND, to),
            (from, to) if from - to > BEHIND => (from, BEHIND),
            bearings => bearings,
        };
        // Rounding matters at the very ends of a wall that the eye all but touches.
        let corner = |bearing: f32| {
            if bearing <= from {
                left
            } else if bearing >= to {
                right
            } else {
                on_rim(bearing)
            }
        };
        for (bearings, cover) in low.within(from..to) {
            if facets.len() > MOST_FACETS {
                return;
            }
            let mut add = |polygon: Polygon, hides_crouching: bool| {
                facets.extend(polygon.triangles().map(|corners| Facet { corners, hides_crouching }));
            };
            let ends = [bearings.start, bearings.end].map(corner);
            if !ends.iter().any(|&end| cover.dot(end) - 1.0 > margin * cover.length()) {
                add(Polygon::triangle([Vec2::ZERO, ends[0], ends[1]]), false);
                continue;
            }
            let width = bearings.end - bearings.start;
            let parts = if shadows.is_some() { (width / WEDGE).ceil() } else { 1.0 };
            for part in 0..parts as u32 {
                let at = |share: f32| corner(bearings.start + width * (part as f32 + share) / parts);
                let mut rest = Polygon::triangle([Vec2::ZERO, at(0.0), at(1.0)]);
                let (toward, reach) = at(0.5).normalize_and_length();
                let mut next = Some(cover);
                for _ in 0..MOST_COVERS {
                    let Some(cover) = next.take() else { break };
                    add(rest.below(cover, 1.0), false);
                    rest = rest.above(cover, 1.0);
                    let start = 1.0 / cover.dot(toward);
                    let measurable = shadows.as_mut().filter(|_| start > 0.0 && start < reach - margin);
                    let Some((end, shadows)) =
                        measurable.and_then(|shadows| Some((shadows.end(toward, start, reach, margin)?, shadows)))
                    else {
                        add(std::mem::replace(&mut rest, Polygon::EMPTY), true);
                        break;
                    };
                    if end - start > 2.0 * margin {
                        add(rest.below(cover, end / start), true);
                        rest = rest.above(cover, end / start);
                    }
                    next = shadows.next_cover(toward, end, reach - margin);
                }
                add(rest, false);
            }
        }
    }
}
