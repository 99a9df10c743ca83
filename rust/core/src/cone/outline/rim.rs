//! Cuts a horizon to the zones' reach.

use std::ops::Range;

use glam::Vec2;

use super::horizon::{Horizon, Line};
use crate::cone::frame::{bearing, direction};
use crate::cone::profile::{Profile, Span};

/// Narrower bearings are rounding, such as the crack between two tiles of one wall.
const SLIVER: f32 = 5e-5;

/// Appends the rim from left to right.
pub(super) fn trace(horizon: &Horizon, profile: &Profile, tolerance: f32, points: &mut Vec<Vec2>) {
    let mut rim = Rim { points, same: 0.1 * tolerance };
    for span in &profile.spans {
        let mut done = span.bearings.start;
        for (bearings, line) in horizon.within(span.bearings.clone()) {
            if line == Line::ZERO {
                continue;
            }
            if bearings.end - bearings.start < SLIVER {
                done = if bearings.start - done < SLIVER { bearings.end } else { done };
            } else if let Some([(from, left), (to, right)]) = within_reach(line, bearings, span.reach) {
                rim.arc(profile, span, done..from);
                rim.wall(left, right);
                done = to;
            }
        }
        rim.arc(profile, span, done..span.bearings.end);
    }
}

/// Where a line leaves a circle about the eye, to the left and to the right.
pub(super) fn chord(line: Line, radius: f32) -> Option<[Vec2; 2]> {
    let foot = line / line.length_squared();
    let half_squared = radius * radius * line.length_squared() - 1.0;
    (half_squared > 0.0).then(|| {
        let half = foot.perp() * half_squared.sqrt();
        [foot - half, foot + half]
    })
}

/// The ends of the part of a wall that is within reach, each with its bearing.
#[inline]
fn within_reach(line: Line, bearings: Range<f32>, reach: f32) -> Option<[(f32, Vec2); 2]> {
    let end = |bearing: f32| {
        let direction = direction(bearing);
        let nearness = line.dot(direction);
        let inside = nearness > 0.0 && direction.length_squared() < (reach * nearness).powi(2);
        inside.then(|| (bearing, direction / nearness))
    };
    let (left, right) = (end(bearings.start), end(bearings.end));
    if let (Some(left), Some(right)) = (left, right) {
        return Some([left, right]);
    }
    let [enters, leaves] = chord(line, reach)?;
    if left.is_none() && right.is_none() && !bearings.contains(&bearing(line)) {
        return None;
    }
    // Straight behind, rounding may put a crossing on the other side of the circle's seam.
    let (from, to) = (bearing(enters), bearing(leaves));
    let from = if from > bearings.end + 1.0 { bearings.start } else { from };
    let to = if to < bearings.start - 1.0 { bearings.end } else { to };
    let held = |bearing: f32| bearing.max(bearings.start).min(bearings.end);
    Some([left.unwrap_or((held(from), enters)), right.unwrap_or((held(to), leaves))])
}

struct Rim<'a> {
    points: &'a mut Vec<Vec2>,
    /// Points nearer to each other than this are one.
    same: f32,
}

impl Rim<'_> {
    #[inline]
    fn is_at(&self, point: Vec2) -> bool {
        self.points.last().is_some_and(|last| last.distance_squared(point) < self.same * self.same)
    }

    #[inline]
    fn move_to(&mut self, point: Vec2) {
        if !self.is_at(point) {
            self.points.push(point);
        }
    }

    /// A wall that carries straight on from the one before adds no point.
    #[inline]
    fn wall(&mut self, left: Vec2, right: Vec2) {
        self.move_to(left);
        if let [.., before, last] = self.points[..] {
            let (whole, part) = (right - before, last - before);
            let straight = whole.perp_dot(part).powi(2) < 0.25 * self.same * self.same * whole.length_squared();
            if straight && part.dot(right - last) > 0.0 && before.perp_dot(last) > 0.0 {
                self.points.pop();
            }
        }
        self.points.push(right);
    }

    #[inline]
    fn arc(&mut self, profile: &Profile, span: &Span, bearings: Range<f32>) {
        if bearings.end - bearings.start >= SLIVER {
            self.move_to(direction(bearings.start).normalize() * span.reach);
            self.points.extend(rounding(profile, span, bearings.clone()));
            self.move_to(direction(bearings.end).normalize() * span.reach);
        }
    }
}

/// The points that round a span's rim between two bearings.
#[inline]
pub(super) fn rounding(profile: &Profile, span: &Span, bearings: Range<f32>) -> impl Iterator<Item = Vec2> {
    let arc = profile.arc(span);
    let arc = &arc[arc.partition_point(|&(bearing, _)| bearing <= bearings.start + SLIVER)..];
    arc[..arc.partition_point(|&(bearing, _)| bearing < bearings.end - SLIVER)].iter().map(|&(_, point)| point)
}
