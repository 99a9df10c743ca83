//! Keeps a fan under the cap on its triangles.

use glam::Vec2;

use super::bands::{Facet, wedges};
use super::frame::bearing;
use super::polygon::Polygon;

/// A rim with more points than this is drawn with two for each of `RIM_SLICES` parts of a quarter turn.
const MOST_RIM_POINTS: usize = 1100;
const RIM_SLICES: f32 = 128.0;
/// The parts of a quarter turn within which wedges are joined.
const JOINED_SLICES: f32 = 8.0;

fn slices(rim: &[Vec2], per_quarter: f32) -> impl Iterator<Item = &[Vec2]> {
    let slice = move |point: &Vec2| (bearing(*point) * per_quarter).floor();
    rim.chunk_by(move |a, b| slice(a) == slice(b))
}

/// The rim to draw: the same, or if that has too many points, the first and last of each slice.
#[inline]
pub(super) fn rim<'a>(rim: &'a [Vec2], buffer: &'a mut Vec<Vec2>) -> &'a [Vec2] {
    if rim.len() <= MOST_RIM_POINTS {
        return rim;
    }
    buffer.clear();
    buffer.extend(slices(rim, RIM_SLICES).flat_map(|run| [run[0], run[run.len() - 1]]));
    buffer
}

/// Replaces `facets` with the fan in one band, in which neighbouring wedges are one facet as far as the shortest
/// reaches. The floor cuts a few wide facets into far fewer pieces than many thin ones.
pub(super) fn join_wedges(rim: &[Vec2], facets: &mut Vec<Facet>) {
    let facet = |corners| Facet { corners, hides_crouching: false };
    let mut start = 0;
    facets.clear();
    for length in slices(rim, JOINED_SLICES).map(<[Vec2]>::len) {
        let run = &rim[start..rim.len().min(start + length + 1)];
        start += length;
        let ends = [run[0], run[run.len() - 1]];
        let axis = ends[0].normalize_or_zero() + ends[1].normalize_or_zero();
        let joined = run.iter().map(|point| axis.dot(*point)).fold(f32::INFINITY, f32::min).max(0.0);
        if joined > 0.0 {
            let [left, right] = ends.map(|end| end * joined / axis.dot(end));
            facets.push(facet([Vec2::ZERO, left, right]));
        }
        for [left, right] in wedges(run) {
            facets.extend(Polygon::triangle([Vec2::ZERO, left, right]).above(axis, joined).triangles().map(facet));
        }
    }
}
