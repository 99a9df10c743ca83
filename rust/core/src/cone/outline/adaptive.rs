//! Finds walls with rays.
//!
//! A hit gives a point and a normal, and so a whole line. What is left to find is the bearing at which each ray's line
//! gives way to its neighbour's, which mostly takes a guess and a check rather than a search.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3Swizzles};

use super::horizon::{Horizon, Line};
use super::rim::chord;
use crate::Id;
use crate::cone::frame::{Frame, bearing, bearing_of_angle, direction};
use crate::cone::profile::{Profile, Span};
use crate::occluders::Hit;

/// However short a zone, its rays are no further apart than this, in radians.
const COARSEST_STEP: f32 = TAU / 24.0;
/// Bearings closer than this cannot be told apart.
const FINEST_STEP: f32 = 2e-5;
/// How many wrong guesses a wedge may make before it is only halved. Curved obstacles defeat guessing.
const GUESSES: u32 = 3;
/// Refinement stops after this many rays for each first one, which bounds the cost of foliage.
const REFINEMENT_PER_RAY: u32 = 12;
const MOST_REMEMBERED: usize = 32;

#[derive(Clone, Copy)]
struct Sample {
    bearing: f32,
    /// Where the ray ended.
    point: Vec2,
    line: Line,
    collider: Id,
}

impl Sample {
    fn is_open(&self) -> bool {
        self.line == Line::ZERO
    }

    /// Whether a point is within `tolerance` of this sample's line.
    fn passes(&self, point: Vec2, tolerance: f32) -> bool {
        // Right beside the eye, every line is within the tolerance of every point.
        (self.line.dot(point) - 1.0).powi(2) < (tolerance * tolerance * self.line.length_squared()).min(0.25)
    }

    fn is_flush_with(&self, other: &Sample, tolerance: f32) -> bool {
        self.passes(other.point, tolerance) && other.passes(self.point, tolerance)
    }
}

/// One sweep of rays round an eye.
pub(super) struct Sweep<'a, C> {
    frame: Frame,
    tolerance: f32,
    /// Casts from one point of the frame to another.
    cast: C,
    horizon: &'a mut Horizon,
    /// Receives the middle of each obstacle that the next sweep's first rays could miss, in world X and Z.
    thin: &'a mut Vec<Vec2>,
    reach: f32,
    step: f32,
    spare_rays: u32,
    inside: bool,
    /// The wall that is being followed, and the bearing at which it began.
    wall: Option<(f32, Sample)>,
    /// The first and the latest hit on the obstacle that is being followed.
    obstacle: Option<[Sample; 2]>,
}

impl<'a, C: FnMut(Vec2, Vec2) -> Option<Hit>> Sweep<'a, C> {
    pub fn new(frame: Frame, tolerance: f32, cast: C, horizon: &'a mut Horizon, thin: &'a mut Vec<Vec2>) -> Self {
        let (reach, step, spare_rays, inside, wall, obstacle) = (0.0, 0.0, 0, false, None, None);
        Sweep { frame, tolerance, cast, horizon, thin, reach, step, spare_rays, inside, wall, obstacle }
    }

    /// Adds what the rays find to the horizon, with a ray toward each of `aims`. False if the eye is in an obstacle.
    pub fn run(mut self, profile: &Profile, resolution: u32, aims: &[Vec2], bearings: &mut Vec<f32>) -> bool {
        let width: f32 = profile.spans.iter().filter(|span| span.reach == profile.reach).map(width_of).sum();
        let finest = width.clamp(0.01, FRAC_PI_2) / resolution.saturating_sub(2).max(1) as f32;
        for span in profile.spans.iter().filter(|span| span.reach > 0.0) {
            self.reach = span.reach;
            self.step = TAU / (TAU / (finest * profile.reach / span.reach).min(COARSEST_STEP)).round();
            self.first_bearings(span, aims, bearings);
            self.spare_rays = REFINEMENT_PER_RAY * (bearings.len() as u32).max(16);
            let mut left = self.sample(span.bearings.start);
            if self.inside {
                return false;
            }
            self.begin(left.bearing, &left);
            for &bearing in bearings.iter() {
                let right = self.sample(bearing);
                self.refine(left, right, GUESSES);
                left = right;
            }
            self.begin(span.bearings.end, &Sample { line: Line::ZERO, point: left.point * 2.0, ..left });
        }
        true
    }

    /// The first rays keep their directions in the world, so that an eye that only turns gets the same answers.
    fn first_bearings(&self, span: &Span, aims: &[Vec2], bearings: &mut Vec<f32>) {
        let heading = self.frame.heading.to_angle();
        let first = ((span.angles.start + heading) / self.step).floor() as i32 + 1;
        let angles = (first..).map(|index| index as f32 * self.step - heading);
        let aims = aims.iter().map(|&aim| self.frame.local(aim)).filter(|aim| aim.length() < 1.1 * span.reach);
        bearings.clear();
        bearings.extend(angles.take_while(|&angle| angle < span.angles.end).map(bearing_of_angle));
        bearings.extend(aims.map(bearing));
        bearings.retain(|&bearing| bearing > span.bearings.start && bearing < span.bearings.end);
        bearings.push(span.bearings.end);
        bearings.sort_unstable_by(f32::total_cmp);
    }

    fn sample(&mut self, bearing: f32) -> Sample {
        self.spare_rays = self.spare_rays.saturating_sub(1);
        let toward = direction(bearing).normalize();
        let Some(hit) = (self.cast)(Vec2::ZERO, toward * self.reach) else {
            return Sample { bearing, point: toward * self.reach, line: Line::ZERO, collider: Id::NONE };
        };
        self.inside |= hit.normal == glam::Vec3::ZERO;
        let distance = self.frame.local(hit.position.xz()).dot(toward).max(1e-3 * self.tolerance);
        let into = -self.frame.turned_in(hit.normal.xz());
        // A grazed or level surface has no usable line.
        let into = if into.dot(toward) > 1e-3 { into } else { toward };
        Sample { bearing, point: toward * distance, line: into / (into.dot(toward) * distance), collider: hit.collider }
    }

    /// Settles everything between two neighbouring rays.
    fn refine(&mut self, left: Sample, right: Sample, guesses: u32) {
        if left.is_open() && right.is_open() {
            return;
        }
        let middle = left.bearing.midpoint(right.bearing);
        let width = right.bearing - left.bearing;
        let gap =
            left.point.normalize().perp_dot(right.point.normalize()) * left.point.length().max(right.point.length());
        let flush = left.is_flush_with(&right, 0.5 * self.tolerance);
        // Two obstacles in one line may have a doorway between them.
        let joined = flush && (left.collider == right.collider || gap < 4.0 * self.tolerance);
        if joined || gap < 2.0 * self.tolerance || width < FINEST_STEP || self.spare_rays == 0 {
            return self.begin(middle, &right);
        }
        let within = |bearing: &f32| *bearing > left.bearing && *bearing < right.bearing;
        if guesses > 0 && !flush {
            if let Some(corner) = self.corner(&left, &right).filter(|&corner| within(&bearing(corner))) {
                let chord = right.point - left.point;
                let shallow = chord.perp_dot(corner - left.point).abs() < self.tolerance * chord.length();
                if shallow && left.collider == right.collider {
                    return self.begin(bearing(corner), &right);
                }
                let check = self.sample(bearing(corner));
                if !check.is_open() && check.point.distance(corner) < self.tolerance {
                    return self.begin(check.bearing, &right);
                }
                self.refine(left, check, guesses - 1);
                return self.refine(check, right, guesses - 1);
            }
            if let Some(end) = self.end_of_nearer(&left, &right).map(bearing).filter(within) {
                // A bearing is at most twice as fine as an angle, so these are well within the tolerance.
                let margin = (0.1 * self.tolerance / self.reach).max(0.4 * FINEST_STEP);
                let mut before = left;
                for bearing in [end - margin, end + margin].into_iter().filter(within) {
                    let check = self.sample(bearing);
                    self.refine(before, check, guesses - 1);
                    before = check;
                }
                return self.refine(before, right, guesses - 1);
            }
        }
        let between = self.sample(middle);
        self.refine(left, between, guesses.saturating_sub(1));
        self.refine(between, right, guesses.saturating_sub(1));
    }

    /// Where the lines of two hits meet, if that is in sight.
    fn corner(&self, left: &Sample, right: &Sample) -> Option<Vec2> {
        let corner = (left.line - right.line).perp() / left.line.perp_dot(right.line);
        (corner.length() < self.reach).then_some(corner)
    }

    /// Where the nearer of two walls ends or goes out of reach, on the way to the other ray.
    ///
    /// A ray that runs back along the wall, just under its surface, strikes its end.
    fn end_of_nearer(&mut self, left: &Sample, right: &Sample) -> Option<Vec2> {
        let left_is_nearer = left.point.length_squared() < right.point.length_squared();
        let (near, far) = if left_is_nearer { (left, right) } else { (right, left) };
        let leaves = chord(near.line, self.reach)?[usize::from(left_is_nearer)];
        let nearness = near.line.dot(far.point.normalize()) * self.reach;
        let start = if nearness > 1.0 { far.point.normalize() * self.reach / nearness } else { leaves };
        let under = near.line.normalize() * 0.1 * self.tolerance;
        self.spare_rays = self.spare_rays.saturating_sub(1);
        let hit = (self.cast)(start + under, near.point + under)?;
        if hit.normal == glam::Vec3::ZERO {
            return (nearness <= 1.0).then_some(leaves);
        }
        Some(self.frame.local(hit.position.xz()) - under)
    }

    /// From this bearing on, the sample's line holds.
    fn begin(&mut self, from: f32, sample: &Sample) {
        self.follow_obstacle(sample);
        if let Some((began, wall)) = self.wall {
            if wall.is_flush_with(sample, 0.1 * self.tolerance) && from - began < 1.0 {
                return;
            }
            self.horizon.add(began..from, wall.line);
        }
        self.wall = (!sample.is_open()).then_some((from, *sample));
    }

    fn follow_obstacle(&mut self, sample: &Sample) {
        if let Some([first, latest]) = &mut self.obstacle {
            let near = latest.point.distance(sample.point) < 2.0 * self.step * latest.point.length();
            if !sample.is_open() && sample.collider == latest.collider && near {
                *latest = *sample;
                return;
            }
            let stands_out = sample.point.length_squared() > latest.point.length_squared();
            if stands_out && latest.bearing - first.bearing < self.step && self.thin.len() < MOST_REMEMBERED {
                self.thin.push(self.frame.world(first.point.midpoint(latest.point)).xz());
            }
        }
        self.obstacle = (!sample.is_open()).then_some([*sample; 2]);
    }
}

fn width_of(span: &Span) -> f32 {
    span.angles.end - span.angles.start
}
