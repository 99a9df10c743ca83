use std::ops::Range;

use glam::Vec2;

use crate::cone::frame::{BEHIND, bearing, direction};

/// An eye nearer to a wall than this share of the wall's length counts as being that far from it.
const STANDOFF: f32 = 2e-6;

/// A straight wall, as the vector whose dot product with each of its points is 1. The product with a unit direction
/// is then the inverse of the distance that way: the larger, the nearer. Zero is no wall.
pub(in crate::cone) type Line = Vec2;

/// The line through two points, from left to right.
#[inline]
pub(in crate::cone) fn line_through(left: Vec2, right: Vec2) -> Line {
    (left - right).perp() / left.perp_dot(right)
}

#[derive(Clone, Copy)]
struct Piece {
    from: f32,
    line: Line,
}

/// The nearest wall in every direction round an eye.
#[derive(Default)]
pub(in crate::cone) struct Horizon {
    /// Each lasts until the next. The last only marks the end.
    pieces: Vec<Piece>,
    patch: Vec<Piece>,
}

impl Horizon {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.pieces.extend([-BEHIND, BEHIND].map(|from| Piece { from, line: Line::ZERO }));
    }

    /// The pieces within some bearings, cut to them.
    #[inline]
    pub fn within(&self, bearings: Range<f32>) -> impl Iterator<Item = (Range<f32>, Line)> {
        self.pieces[self.index_of(bearings.start)..]
            .windows(2)
            .take_while(move |pair| pair[0].from < bearings.end)
            .map(move |pair| (pair[0].from.max(bearings.start)..pair[1].from.min(bearings.end), pair[0].line))
    }

    /// Adds a wall from its left end to its right, as far as it lies within `wanted` and may be within `reach`.
    #[inline]
    pub fn add_wall(&mut self, mut left: Vec2, mut right: Vec2, wanted: &Range<f32>, reach: f32) {
        let along = right - left;
        let length_squared = along.length_squared();
        let nearest = left + along * (-left.dot(along) / length_squared).clamp(0.0, 1.0);
        let (area, least) = (left.perp_dot(right), STANDOFF * length_squared);
        // Written so that a wall of no length, or one that is not finite, fails too.
        if !(nearest.length_squared() < reach * reach && area > -least) {
            return;
        }
        if area < least {
            let away = along.perp() * ((area - least) / length_squared);
            (left, right) = (left + away, right + away);
        }
        let line = -along.perp() / area.max(least);
        let (from, to) = (bearing(left), bearing(right));
        if from <= to {
            self.add(from.max(wanted.start)..to.min(wanted.end), line);
        } else if from - to > 1.0 {
            self.add(from.max(wanted.start)..wanted.end, line);
            self.add(wanted.start..to.min(wanted.end), line);
        }
    }

    /// Adds a line over bearings that span less than half a turn, wherever it is nearer than what is there.
    pub fn add(&mut self, bearings: Range<f32>, line: Line) {
        if bearings.is_empty() {
            return;
        }
        let first = self.index_of(bearings.start);
        let mut next = first;
        let mut shows = false;
        self.patch.clear();
        let mut push = |from: f32, line: Line| {
            if self.patch.last().is_none_or(|last| last.line != line) {
                self.patch.push(Piece { from, line });
            }
        };
        while self.pieces[next].from < bearings.end {
            let (old, end) = (self.pieces[next], self.pieces[next + 1].from);
            let (from, to) = (old.from.max(bearings.start), end.min(bearings.end));
            next += 1;
            if old.from < from {
                push(old.from, old.line);
            }
            let (left, right) = (direction(from), direction(to));
            let lead = line - old.line;
            let (lead_left, lead_right) =
                if old.line == Line::ZERO { (1.0, 1.0) } else { (lead.dot(left), lead.dot(right)) };
            let nearer = |lead: f32| if lead > 0.0 { line } else { old.line };
            push(from, nearer(lead_left));
            if (lead_left > 0.0) != (lead_right > 0.0) {
                let crossing = bearing(left * lead_right.abs() + right * lead_left.abs());
                push(crossing.max(from).min(to), nearer(lead_right));
            }
            if to < end {
                push(to, old.line);
            }
            shows |= lead_left > 0.0 || lead_right > 0.0;
        }
        if shows {
            let (old_length, new_next) = (self.pieces.len(), first + self.patch.len());
            let new_length = old_length - next + new_next;
            self.pieces.resize(old_length.max(new_length), self.patch[0]);
            self.pieces.copy_within(next..old_length, new_next);
            self.pieces[first..new_next].copy_from_slice(&self.patch);
            self.pieces.truncate(new_length);
        }
    }

    #[inline]
    fn index_of(&self, bearing: f32) -> usize {
        self.pieces.partition_point(|piece| piece.from <= bearing).saturating_sub(1)
    }
}
