//! Finds where one surface gives way to another between a volume's first rays.
//!
//! A crease, or the end of the range, is worked out from the two surfaces. The edge of a shadow is narrowed down with
//! what rays are left, and then pulled straight within what those leave open.

use glam::{FloatExt, Vec3};

use super::grid::{Grid, Triangle};
use super::sample::Sample;

/// Rounds of rays. The first few are for the edges of shadows alone, and the others also check creases.
const ROUNDS: usize = 7;
const SHADOW_ROUNDS: usize = 3;
/// A gap narrower than this many radians needs no more rays.
const NARROW: f32 = 0.002;
const STRAIGHTENINGS: usize = 4;
/// Borders that meet at an angle with a smaller sine than this make no corner.
const SHARP: f32 = 0.25;
const NONE: u16 = u16::MAX;

/// Where a border crosses an edge of the grid.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The nearest samples on each side, in the order of the edge's ends.
    pub sides: [Sample; 2],
    pub toward: Vec3,
    pub share: f32,
    /// Whether the two surfaces meet there.
    pub is_crease: bool,
    /// The crossings before and after it along the border.
    neighbours: [u16; 2],
}

impl Crossing {
    /// Where the two surfaces meet, as a share of the way across the gap.
    fn crease(&self) -> Option<f32> {
        let [a, b] = &self.sides;
        share_at_zero([a, b].map(|end| a.nearness(end.toward) - b.nearness(end.toward)))
    }

    fn across(&self, t: f32) -> (Vec3, f32) {
        let [a, b] = &self.sides;
        (a.toward.lerp(b.toward, t).normalize_or(a.toward), a.share.lerp(b.share, t))
    }

    /// Casts one ray, in the middle of the gap or just beside the crease, unless the gap is narrow.
    fn narrow(&mut self, checks_crease: bool, cast: impl FnOnce(Vec3, f32) -> Sample) {
        let [a, b] = &self.sides;
        let beside = 0.4 * NARROW / a.toward.distance(b.toward);
        let t = match self.crease() {
            _ if beside > 0.4 => return,
            Some(_) if !checks_crease => return,
            Some(t) => t + beside.copysign(0.5 - t),
            None => 0.5,
        };
        let (toward, share) = self.across(t);
        let sample = cast(toward, share);
        self.sides[usize::from(!sample.belongs_to(a, b))] = sample;
    }
}

#[derive(Default)]
pub(super) struct Borders {
    crossings: Vec<Crossing>,
    /// The crossing of each edge.
    of_edge: Vec<u16>,
}

impl Borders {
    pub fn clear(&mut self) {
        self.crossings.clear();
        self.of_edge.clear();
    }

    /// Finds them with at most `rays` calls of `cast`.
    pub fn find(
        &mut self,
        grid: &Grid,
        samples: &[Sample],
        mut rays: usize,
        mut cast: impl FnMut(Vec3, f32) -> Sample,
    ) {
        self.crossings.reserve(grid.edges.len());
        self.of_edge.resize(grid.edges.len(), NONE);
        for (&[a, b], crossing) in grid.edges.iter().zip(&mut self.of_edge) {
            let (a, b) = (&samples[usize::from(a)], &samples[usize::from(b)]);
            if !a.joins(b) {
                *crossing = self.crossings.len() as u16;
                let (sides, neighbours) = ([*a, *b], [NONE; 2]);
                self.crossings.push(Crossing { sides, toward: a.toward, share: a.share, is_crease: false, neighbours });
            }
        }
        for round in 0..ROUNDS {
            for crossing in self.crossings.iter_mut().rev() {
                if rays == 0 {
                    break;
                }
                crossing.narrow(round >= SHADOW_ROUNDS, |toward, share| {
                    rays -= 1;
                    cast(toward, share)
                });
            }
        }
        for crossing in &mut self.crossings {
            let crease = crossing.crease();
            (crossing.toward, crossing.share) = crossing.across(crease.unwrap_or(0.5));
            crossing.is_crease = crease.is_some();
        }
        grid.triangles.iter().for_each(|triangle| self.link(triangle));
        (0..STRAIGHTENINGS).for_each(|_| self.straighten());
    }

    #[inline]
    pub fn on_edge(&self, edge: u16) -> Option<&Crossing> {
        self.crossings.get(usize::from(*self.of_edge.get(usize::from(edge))?))
    }

    /// Where the borders that enter a triangle meet if they carry straight on, kept within its `corners`.
    pub fn corner_in(&self, triangle: &Triangle, corners: [&Sample; 3]) -> Option<(Vec3, f32)> {
        let inside = triangle.edges.map(|edge| self.of_edge[usize::from(edge)]);
        let lines = inside.map(|index| {
            let crossing = self.crossings.get(usize::from(index))?;
            let outside = crossing.neighbours.into_iter().find(|other| *other != NONE && !inside.contains(other))?;
            crossing.toward.cross(self.crossings[usize::from(outside)].toward).try_normalize()
        });
        let meetings = (0..3).filter_map(|edge| Some(lines[edge]?.cross(lines[(edge + 1) % 3]?)));
        let meeting = meetings.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        if meeting.length_squared() < SHARP * SHARP {
            return None;
        }
        let [a, b, c] = corners.map(|corner| corner.toward);
        let weights = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(meeting)));
        let weights = (weights / weights.element_sum()).max(Vec3::ZERO);
        let weights = weights / weights.element_sum();
        let share = weights.dot(corners.map(|corner| corner.share).into());
        Some(((a * weights.x + b * weights.y + c * weights.z).try_normalize()?, share))
    }

    /// Notes that a border goes on through a triangle, if just one does.
    #[inline]
    fn link(&mut self, triangle: &Triangle) {
        let (a, b) = match triangle.edges.map(|edge| self.of_edge[usize::from(edge)]) {
            [NONE, a, b] | [a, NONE, b] | [a, b, NONE] if a != NONE && b != NONE => (a, b),
            _ => return,
        };
        for (own, other) in [(a, b), (b, a)] {
            let neighbours = &mut self.crossings[usize::from(own)].neighbours;
            neighbours[usize::from(neighbours[0] != NONE)] = other;
        }
    }

    /// Moves each crossing of a shadow's edge, within its gap, toward the line between its neighbours.
    fn straighten(&mut self) {
        for index in 0..self.crossings.len() {
            let Crossing { ref sides, is_crease, neighbours: [a, b], .. } = self.crossings[index];
            if is_crease || b == NONE {
                continue;
            }
            let line = self.crossings[usize::from(a)].toward.cross(self.crossings[usize::from(b)].toward);
            let [from, to] = [&sides[0], &sides[1]].map(|side| line.dot(side.toward));
            let t = share_at_zero([from, to]).unwrap_or(f32::from(to.abs() < from.abs()));
            let crossing = &mut self.crossings[index];
            (crossing.toward, crossing.share) = crossing.across(t);
        }
    }
}

/// The share of the way from one value to the other at which it passes zero.
fn share_at_zero([from, to]: [f32; 2]) -> Option<f32> {
    (from * to < 0.0).then(|| from / (from - to))
}
