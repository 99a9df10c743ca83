//! The surface of a view in three dimensions, cut by the world.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};

use super::floor::LIFT;
use super::mesh::{Mesh, Packed, Vertex};
use crate::Pose;
use crate::occluders::Hit;
use crate::sight::{View, Zone};

/// How strongly each part is drawn: where the view lands on something, its sides, and its far end in open air.
const LANDED: f32 = 255.0;
const SIDE: f32 = 110.0;
const OPEN: f32 = 30.0;

/// Builds one shell for each zone.
pub(super) struct Volume<'a, C> {
    pub eye: &'a Pose,
    pub to_local: &'a Affine3A,
    pub reach: f32,
    /// Casts from the eye to a point.
    pub cast: C,
    pub mesh: &'a mut Mesh,
    /// The ends of the rays, ring after ring from the axis outward.
    pub ends: &'a mut Vec<Vertex>,
}

impl<C: FnMut(Vec3) -> Option<Hit>> Volume<'_, C> {
    pub fn build(mut self, view: &View, resolution: u32) {
        // A multiple of eight puts a spoke on each corner of a zone that has a vertical angle.
        let spokes = |rays: u32| rays.clamp(8, 128).next_multiple_of(8) as usize;
        for (index, zone) in view.zones().iter().enumerate() {
            self.shell(zone, spokes(resolution), if index == 0 { 1.0 } else { 0.5 });
        }
        self.shell(&Zone::new(view.close_distance(), 360.0, 0.0, 1.0), spokes(resolution / 2), 0.35);
    }

    fn shell(&mut self, zone: &Zone, spokes: usize, strength: f32) {
        if zone.distance() <= 0.0 || zone.half_angle() <= 0.0 {
            return;
        }
        let rings = (spokes as f32 * (zone.half_angle() / TAU).max(0.18)).ceil() as usize;
        self.ends.clear();
        let centre = self.end(self.eye.forward, zone, 0.0, strength);
        self.ends.resize(spokes, centre);
        for ring in 1..=rings {
            let share = ring as f32 / rings as f32;
            for spoke in 0..spokes {
                let toward = self.direction(zone, share, Vec2::from_angle(TAU * spoke as f32 / spokes as f32));
                let end = self.end(toward, zone, share, strength);
                self.ends.push(end);
            }
        }
        let alpha = (SIDE * strength) as u8;
        let apex = Vertex { position: self.to_local.transform_point3(self.eye.origin), uv: Vec2::X, alpha }.packed();
        for spoke in 0..spokes {
            let pair = |ring: usize| [spoke, (spoke + 1) % spokes].map(|spoke| self.ends[ring * spokes + spoke]);
            for ring in 0..rings {
                let [[a, b], [c, d]]: [[Packed; 2]; 2] =
                    [ring, ring + 1].map(|ring| pair(ring).map(|end| end.packed()));
                self.mesh.push([a, c, d]);
                if ring > 0 {
                    self.mesh.push([a, d, b]);
                }
            }
            if !(zone.is_all_round() && zone.half_vertical() == 0.0) {
                let [a, b] = pair(rings).map(|end| Vertex { alpha, ..end }.packed());
                self.mesh.push([apex, b, a]);
            }
        }
    }

    /// The direction that is `share` of the way from the zone's axis to its edge, on the side `around`.
    fn direction(&self, zone: &Zone, share: f32, around: Vec2) -> Vec3 {
        let Pose { forward, up, .. } = *self.eye;
        let right = self.eye.right();
        if zone.half_vertical() == 0.0 {
            let (sin, cos) = (zone.half_angle().min(PI) * share).sin_cos();
            return forward * cos + (right * around.x + up * around.y) * sin;
        }
        let square = around * share / around.abs().max_element();
        let (yaw, pitch) =
            (Vec2::from_angle(square.x * zone.half_angle()), Vec2::from_angle(square.y * zone.half_vertical()));
        (forward * yaw.x + right * yaw.y) * pitch.x + up * pitch.y
    }

    fn end(&mut self, toward: Vec3, zone: &Zone, share: f32, strength: f32) -> Vertex {
        let far = self.eye.origin + toward * zone.distance();
        let (point, alpha) = (self.cast)(far).map_or((far, OPEN), |hit| (hit.position + hit.normal * LIFT, LANDED));
        Vertex {
            position: self.to_local.transform_point3(point),
            uv: Vec2::new(share, (point.distance(self.eye.origin) / self.reach).min(1.0)),
            alpha: (alpha * strength) as u8,
        }
    }
}
