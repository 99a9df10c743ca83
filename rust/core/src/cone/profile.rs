//! What a view covers in the level plane through its eye, before any obstacle.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Settings;
use super::frame::{Frame, bearing_of_angle};
use crate::Pose;
use crate::sight::{View, Zone};

/// Angles closer than this, in radians, are one.
const SAME_ANGLE: f32 = 1e-4;
/// Bounds the vertices of a very long cone, whose rim then strays by more than the tolerance.
const FINEST_ARC_STEP: f32 = TAU / 512.0;
const COARSEST_ARC_STEP: f32 = TAU / 32.0;

/// A piece of one zone's level slice. A tilted zone may have several, or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sector {
    /// Radians to the right of the heading, from -π to π.
    pub from: f32,
    pub to: f32,
    pub distance: f32,
    /// The zone's place in the view. The close zone comes after all others.
    pub zone: usize,
}

/// Directions in which the zones' union reaches equally far.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub angles: Range<f32>,
    pub bearings: Range<f32>,
    /// Zero between two pieces of a tilted zone.
    pub reach: f32,
    arc: Range<usize>,
}

#[derive(Default)]
pub(super) struct Profile {
    pub sectors: Vec<Sector>,
    /// From left to right, without gaps.
    pub spans: Vec<Span>,
    /// Points whose bounding box, however they are turned, holds every span.
    pub hull: Vec<Vec2>,
    pub reach: f32,
    pub all_round: bool,
    /// Counts the times that it was worked out.
    pub revision: u32,
    arcs: Vec<(f32, Vec2)>,
    cuts: Vec<f32>,
    tilt: Option<Vec3>,
}

impl Profile {
    pub fn invalidate(&mut self) {
        self.tilt = None;
    }

    /// Brings the profile up to date. Moving, and turning about the vertical, change nothing.
    #[inline]
    pub fn fit(&mut self, view: &View, eye: &Pose, frame: &Frame, settings: &Settings) {
        let tilt = Vec3::new(eye.forward.y, eye.up.y, eye.right().y);
        if !self.tilt.is_some_and(|known| known.abs_diff_eq(tilt, 1e-4)) {
            self.tilt = Some(tilt);
            self.revision = self.revision.wrapping_add(1);
            self.slice(view, eye, frame);
            self.unite();
            self.round(settings.tolerance());
        }
    }

    /// The points that round a span's rim, between but not at its ends, each with its bearing.
    pub fn arc(&self, span: &Span) -> &[(f32, Vec2)] {
        &self.arcs[span.arc.clone()]
    }

    fn slice(&mut self, view: &View, eye: &Pose, frame: &Frame) {
        self.sectors.clear();
        for (index, zone) in view.zones().iter().enumerate().filter(|(_, zone)| has_area(zone)) {
            self.cuts.clear();
            for (axis, level) in borders(zone, eye) {
                let axis = frame.turned_in(axis.xz());
                if level.abs() < axis.length() {
                    let (middle, half) = (axis.to_angle(), (level / axis.length()).acos());
                    self.cuts.extend([middle - half, middle + half].map(|angle| (angle + PI).rem_euclid(TAU) - PI));
                }
            }
            for (from, to) in intervals(&mut self.cuts) {
                if zone.faces(eye, frame.turned_out(Vec2::from_angle(from.midpoint(to))), 1.0) {
                    match self.sectors.last_mut() {
                        Some(last) if last.zone == index && last.to == from => last.to = to,
                        _ => self.sectors.push(Sector { from, to, distance: zone.distance(), zone: index }),
                    }
                }
            }
        }
        if view.close_distance() > 0.0 {
            self.sectors.push(Sector { from: -PI, to: PI, distance: view.close_distance(), zone: view.zones().len() });
        }
    }

    fn unite(&mut self) {
        self.cuts.clear();
        self.cuts.extend(self.sectors.iter().flat_map(|sector| [sector.from, sector.to]));
        self.spans.clear();
        for (from, to) in intervals(&mut self.cuts) {
            let over = self.sectors.iter().filter(|sector| (sector.from..sector.to).contains(&from.midpoint(to)));
            let reach = over.fold(0.0, |reach, sector| sector.distance.max(reach));
            match self.spans.last_mut() {
                Some(last) if last.reach == reach => last.angles.end = to,
                None if reach == 0.0 => {}
                _ => self.spans.push(Span { angles: from..to, bearings: 0.0..0.0, reach, arc: 0..0 }),
            }
        }
        self.spans.pop_if(|span| span.reach == 0.0);
        self.reach = self.spans.iter().fold(0.0, |reach, span| span.reach.max(reach));
        self.all_round = self.spans.first().is_some_and(|span| span.angles.start == -PI)
            && self.spans.last().is_some_and(|span| span.angles.end == PI);
    }

    fn round(&mut self, tolerance: f32) {
        self.arcs.clear();
        self.hull.clear();
        for span in &mut self.spans {
            let Range { start, end } = span.angles;
            let at = |step: f32, steps: f32| start + (end - start) * step / steps;
            span.bearings = bearing_of_angle(start)..bearing_of_angle(end);

            let widest = (8.0 * tolerance / span.reach).sqrt().clamp(FINEST_ARC_STEP, COARSEST_ARC_STEP);
            let steps = ((end - start) / widest).ceil();
            let first = self.arcs.len();
            let angles = (1..steps as u32).map(|step| at(step as f32, steps));
            self.arcs.extend(angles.map(|angle| (bearing_of_angle(angle), Vec2::from_angle(angle) * span.reach)));
            span.arc = first..self.arcs.len();

            // The ends, and the corners of a few tangents round the arc.
            let sides = ((end - start) / 0.8).ceil();
            let corner = span.reach / ((end - start) / sides / 2.0).cos();
            self.hull.extend([start, end].map(|angle| Vec2::from_angle(angle) * span.reach));
            self.hull.extend((0..sides as u32).map(|side| Vec2::from_angle(at(side as f32 + 0.5, sides)) * corner));
        }
    }
}

/// Below a tenth of a degree, a cosine cannot tell a zone's edge from its axis.
fn has_area(zone: &Zone) -> bool {
    zone.distance() > 0.0 && zone.half_angle() > 8e-4
}

/// A zone's edges lie among the unit directions whose dot product with one of these axes is its level.
fn borders(zone: &Zone, eye: &Pose) -> impl Iterator<Item = (Vec3, f32)> {
    let (sin, cos) = zone.half_angle().sin_cos();
    let top = zone.half_vertical().sin();
    let side = |sign: f32| (eye.right() * cos + eye.forward * sin * sign, 0.0);
    let all = [(eye.forward, cos), (eye.up, top), (eye.up, -top), side(1.0), side(-1.0)];
    all.into_iter().take(if zone.half_vertical() > 0.0 { 5 } else { 1 })
}

/// The pieces into which some angles cut the full circle.
fn intervals(cuts: &mut Vec<f32>) -> impl Iterator<Item = (f32, f32)> {
    cuts.retain(|cut| cut.abs() < PI - SAME_ANGLE);
    cuts.extend([-PI, PI]);
    cuts.sort_unstable_by(f32::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < SAME_ANGLE);
    cuts.windows(2).map(|pair| (pair[0], pair[1]))
}
