//! Spheres, capsules and cylinders.

use std::f32::consts::TAU;
use std::iter;

use glam::{Vec2, Vec3, Vec3A};

use super::super::bounds::Line;
use super::super::cut::Cut;
use super::span::{Span, Touch};

/// Bounds the work on a huge circle. The tolerance holds up to a radius of 100 m and more.
const MOST_STEPS: f32 = 256.0;

/// A sphere swept from `-reach` to `reach`, which lies along an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capsule {
    pub radius: f32,
    pub reach: Vec3,
}

/// A disc swept from `-reach` to `reach`, which lies along an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cylinder {
    pub radius: f32,
    pub reach: Vec3,
}

impl Capsule {
    pub fn cast(&self, line: &Line, limit: f32) -> Option<Touch> {
        let ball = |center: Vec3| Span::new(line, limit).within(center.into(), self.radius, Vec3A::ONE)?.touch();
        if self.reach == Vec3::ZERO {
            return ball(Vec3::ZERO);
        }
        let touches = [ball(self.reach), ball(-self.reach), self.shaft().cast(line, limit)];
        touches.into_iter().flatten().min_by(|a, b| a.t.total_cmp(&b.t))
    }

    pub fn section(&self, cut: &mut Cut) -> bool {
        let reach = Vec3A::from(self.reach);
        let (up, rise) = (cut.up.normalize(), cut.up.dot(reach).abs());
        if self.reach == Vec3::ZERO || reach.cross(up).length_squared() < 1e-12 {
            // Standing straight, it has the outline of the one sphere that is nearest to the plane.
            let along = if rise > 0.0 { (cut.up.dot(cut.eye) / cut.up.dot(reach)).clamp(-1.0, 1.0) } else { 0.0 };
            return ball(reach * along, self.radius, up, cut);
        }
        ball(reach, self.radius, up, cut) | ball(-reach, self.radius, up, cut) | self.shaft().section(cut)
    }

    fn shaft(&self) -> Cylinder {
        Cylinder { radius: self.radius, reach: self.reach }
    }
}

impl Cylinder {
    pub fn cast(&self, line: &Line, limit: f32) -> Option<Touch> {
        let (axis, half) = self.axis();
        let span = Span::new(line, limit).within(Vec3A::ZERO, self.radius, Vec3A::ONE - axis)?;
        span.behind(axis, half)?.behind(-axis, half)?.touch()
    }

    pub fn section(&self, cut: &mut Cut) -> bool {
        let (axis, half) = self.axis();
        let (up, along) = (cut.up.normalize(), cut.eye.dot(axis));
        if along.abs() <= half && (cut.eye - axis * along).length_squared() <= self.radius * self.radius {
            return true;
        }
        let across = axis.cross(up);
        if across.length_squared() < 1e-12 {
            return along.abs() < half && circle(axis * along, self.radius, up, cut);
        }
        if axis.dot(up).abs() < 1e-6 {
            self.lying(up, across, cut);
        } else {
            self.leaning(across.normalize(), cut);
        }
        false
    }

    /// The axis, and half the length along it.
    fn axis(&self) -> (Vec3A, f32) {
        (if self.reach.z == 0.0 { Vec3A::Y } else { Vec3A::Z }, self.reach.element_sum())
    }

    /// The outline is a rectangle.
    fn lying(&self, up: Vec3A, across: Vec3A, cut: &mut Cut) {
        let offset = up.dot(cut.eye);
        if offset.abs() >= self.radius {
            return;
        }
        let (reach, width) = (Vec3A::from(self.reach), across * (self.radius.powi(2) - offset * offset).sqrt());
        for (out, side) in [(reach, width), (-reach, width), (width, reach), (-width, reach)] {
            if out.dot(cut.eye - out) > 0.0 {
                cut.edge(up * offset + out - side, up * offset + out + side);
            }
        }
    }

    /// The outline is an ellipse that the ends may clip. It is cut from a prism with enough sides.
    fn leaning(&self, across: Vec3A, cut: &mut Cut) {
        let ((axis, half), reach) = (self.axis(), Vec3A::from(self.reach));
        let (u, v) = (across * self.radius, across.cross(axis) * self.radius);
        // A slanted cut stretches the error along with the circle, until the ends clip it.
        let stretch = (1.0 / axis.dot(cut.up.normalize()).abs()).min(4.0);
        let steps = steps(TAU, u * stretch, v * stretch, cut).max(8);
        let turn = Vec2::from_angle(TAU / steps as f32);
        let sides = || {
            let rim = iter::successors(Some(Vec2::X), move |&at| Some(turn.rotate(at))).take(steps);
            let rim = rim.map(move |at| u * at.x + v * at.y);
            rim.clone().zip(rim.skip(1).chain([u]))
        };
        for (a, b) in sides() {
            if (a + b).dot(cut.eye - a) > 0.0 {
                cut.corners([a - reach, a + reach, b + reach, b - reach]);
            }
        }
        let along = cut.eye.dot(axis);
        if along.abs() > half {
            let end = reach * along.signum();
            cut.face(sides().map(|(a, b)| [a + end, b + end]));
        }
    }
}

fn ball(center: Vec3A, radius: f32, up: Vec3A, cut: &mut Cut) -> bool {
    let offset = up.dot(cut.eye - center);
    offset.abs() < radius && circle(center + up * offset, (radius * radius - offset * offset).sqrt(), up, cut)
}

/// Adds the arc that the eye sees of a circle in the plane, from tangent to tangent, so that its shadow is exact.
/// True if the eye is inside.
fn circle(center: Vec3A, radius: f32, up: Vec3A, cut: &mut Cut) -> bool {
    let distance = cut.eye.distance(center);
    if distance <= radius {
        return true;
    }
    let u = (cut.eye - center) * (radius / distance);
    let v = u.cross(up);
    let cosine = radius / distance;
    let arc = 2.0 * cosine.acos();
    let steps = steps(arc, u, v, cut);
    let turn = Vec2::from_angle(arc / steps as f32);
    let mut at = Vec2::new(cosine, -(1.0 - cosine * cosine).sqrt());
    for _ in 0..steps {
        let next = turn.rotate(at);
        cut.edge(center + u * at.x + v * at.y, center + u * next.x + v * next.y);
        at = next;
    }
    false
}

/// How many chords keep an arc of the circle with the radii `u` and `v` within the tolerance, once it is in the world.
fn steps(arc: f32, u: Vec3A, v: Vec3A, cut: &Cut) -> usize {
    let (u, v) = (cut.to_world.transform_vector3a(u), cut.to_world.transform_vector3a(v));
    let widest = (u.length_squared().max(v.length_squared()) + u.dot(v).abs()).sqrt();
    (arc * (widest / (8.0 * cut.tolerance)).sqrt()).min(MOST_STEPS) as usize + 1
}
