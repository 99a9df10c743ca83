//! The first rays of a zone: rings about its axis, joined by triangles.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::Pose;
use crate::sight::Zone;

const FEWEST_SPOKES: usize = 5;

/// Edge `i` goes from corner `i` to the next.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [u16; 3],
    pub edges: [u16; 3],
}

/// Points are numbered from the axis outward. The edge with a point's number goes on from it round its ring.
#[derive(Default)]
pub(super) struct Grid {
    /// In the eye's right, up and forward, each with its share of the way to the zone's edge.
    points: Vec<(Vec3, f32)>,
    pub edges: Vec<[u16; 2]>,
    pub triangles: Vec<Triangle>,
    /// The points of the outermost ring.
    pub rim: Range<usize>,
    /// The number of points that it has with every spoke in every ring.
    pub full_count: usize,
    /// What it was made from.
    key: (f32, f32, usize, bool),
}

impl Grid {
    /// With `is_even`, a shorter ring has fewer than `spokes` points, so that they are about evenly spread.
    pub fn fit(&mut self, zone: &Zone, spokes: usize, is_even: bool) {
        let key = (zone.half_angle(), zone.half_vertical(), spokes, is_even);
        if std::mem::replace(&mut self.key, key) == key {
            return;
        }
        let rings = (spokes as f32 * (zone.half_angle() / TAU).max(0.18)).ceil() as usize;
        let count = |ring: usize| match ring {
            0 => 1,
            _ if ring == rings || !is_even => spokes,
            _ => ((spokes as f32 * girth(zone, ring as f32 / rings as f32)) as usize).clamp(FEWEST_SPOKES, spokes),
        };
        self.full_count = 1 + rings * spokes;
        self.points.clear();
        self.edges.clear();
        self.triangles.clear();
        for ring in 0..=rings {
            let (first, count, share) = (self.points.len(), count(ring), ring as f32 / rings as f32);
            for spoke in 0..count {
                self.points.push((direction(zone, share, Vec2::from_angle(TAU * spoke as f32 / count as f32)), share));
                self.edges.push([spoke, (spoke + 1) % count].map(|spoke| (first + spoke) as u16));
            }
        }
        self.rim = 0..1;
        for ring in 1..=rings {
            let outer = self.rim.end..self.rim.end + count(ring);
            let inner = std::mem::replace(&mut self.rim, outer.clone());
            self.join_rings(inner, outer);
        }
    }

    /// The direction of each point in the world, and its share.
    pub fn directions(&self, eye: &Pose) -> impl Iterator<Item = (Vec3, f32)> {
        let (right, up, forward) = (eye.right(), eye.up, eye.forward);
        self.points.iter().map(move |&(at, share)| (right * at.x + up * at.y + forward * at.z, share))
    }

    /// Goes round both rings, each time by a step on the one that is further behind.
    fn join_rings(&mut self, inner: Range<usize>, outer: Range<usize>) {
        let inner_steps = if inner.len() == 1 { 0 } else { inner.len() };
        let (first_edge, steps) = (self.edges.len(), inner_steps + outer.len());
        let point = |ring: &Range<usize>, step: usize| (ring.start + step % ring.len()) as u16;
        let (mut i, mut o) = (0, 0);
        for step in 0..steps {
            let (a, b) = (point(&inner, i), point(&outer, o));
            let [before, after] = [step, (step + 1) % steps].map(|step| (first_edge + step) as u16);
            self.edges.push([a, b]);
            self.triangles.push(if i < inner_steps && (2 * i + 1) * outer.len() < (2 * o + 1) * inner_steps {
                i += 1;
                Triangle { corners: [a, b, point(&inner, i)], edges: [before, after, a] }
            } else {
                o += 1;
                Triangle { corners: [a, b, point(&outer, o)], edges: [before, b, after] }
            });
        }
    }
}

/// The length of a ring, over that of the zone's longest.
fn girth(zone: &Zone, share: f32) -> f32 {
    let half = zone.half_angle().min(PI);
    if zone.half_vertical() == 0.0 { (half * share).sin() / half.min(FRAC_PI_2).sin() } else { share }
}

/// The direction that is `share` of the way from the zone's axis to its edge, on the side `around`.
fn direction(zone: &Zone, share: f32, around: Vec2) -> Vec3 {
    if zone.half_vertical() == 0.0 {
        let (sin, cos) = (zone.half_angle().min(PI) * share).sin_cos();
        return (around * sin).extend(cos);
    }
    let square = around * share / around.abs().max_element();
    let (yaw, pitch) =
        (Vec2::from_angle(square.x * zone.half_angle()), Vec2::from_angle(square.y * zone.half_vertical()));
    Vec3::new(yaw.y * pitch.x, pitch.y, yaw.x * pitch.x)
}
