//! The triangles of a fan.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::bands::{Facet, has_area};
use super::floor::Ground;
use super::frame::Frame;
use super::mesh::{Mesh, Packed, Vertex};

/// The alpha of the band in which a crouching target is hidden.
const STANDING_ONLY: u8 = 128;

/// Turns points of the eye's frame into vertices.
pub(super) struct Fan {
    frame: Frame,
    to_local: Affine3A,
    lift: f32,
    /// The frame's origin on the floor and its two axes, in the space that is drawn in.
    axes: [Vec3A; 3],
    uv_scale: f32,
}

impl Fan {
    /// `reach` is the distance that the UVs span, and `lift` the height above the ground to draw at.
    #[inline]
    pub fn new(frame: Frame, to_local: Affine3A, reach: f32, level: f32, lift: f32) -> Fan {
        let origin = to_local.transform_point3a(frame.origin.with_y(level + lift).into());
        let [x, y] = Vec2::AXES.map(|axis| to_local.transform_vector3a(frame.turned_out(axis).into()));
        Fan { frame, to_local, lift, axes: [origin, x, y], uv_scale: 0.5 / reach }
    }

    /// A fan in one band on level ground, which most are.
    pub fn add_rim(&self, rim: &[Vec2], mesh: &mut Mesh) {
        let vertex = |point: Vec2| self.level_vertex(point, u8::MAX);
        let eye = vertex(Vec2::ZERO);
        for (at, pair) in rim.windows(2).enumerate().filter(|(_, pair)| has_area(pair[0], pair[1])) {
            // A shadow's edge starts at a corner, part of the way along this wedge's side. Unless the wedge has a
            // vertex there too, stray pixels show between it and its neighbour.
            let corner = |left: Vec2, right: Vec2, other: Vec2, own: Vec2| {
                (!has_area(left, right) && other.length_squared() < own.length_squared()).then(|| vertex(other))
            };
            let near_left = at.checked_sub(1).and_then(|before| corner(rim[before], pair[0], rim[before], pair[0]));
            let near_right = rim.get(at + 2).and_then(|&after| corner(pair[1], after, after, pair[1]));
            let (left, right) = (vertex(pair[0]), vertex(pair[1]));
            mesh.push([eye, near_left.unwrap_or(left), near_right.unwrap_or(right)]);
            if let Some(near_left) = near_left {
                mesh.push([near_left, left, right]);
            }
            if let Some(near_right) = near_right {
                mesh.push([near_left.unwrap_or(left), right, near_right]);
            }
        }
    }

    pub fn add_facets(&self, facets: &[Facet], ground: &Ground, mesh: &mut Mesh) {
        for facet in facets {
            let alpha = if facet.hides_crouching { STANDING_ONLY } else { u8::MAX };
            if ground.is_level() {
                mesh.push(facet.corners.map(|corner| self.level_vertex(corner, alpha)));
                continue;
            }
            let vertex = |point: Vec3| {
                let position = self.to_local.transform_point3(point + Vec3::Y * self.lift);
                Vertex { position, uv: self.uv(self.frame.local(point.xz())), alpha }.packed()
            };
            ground
                .drape(facet.corners.map(|corner| self.frame.world(corner).xz()), |piece| mesh.push(piece.map(vertex)));
        }
    }

    #[inline]
    fn level_vertex(&self, point: Vec2, alpha: u8) -> Packed {
        let [origin, x, y] = self.axes;
        Vertex { position: (origin + x * point.x + y * point.y).into(), uv: self.uv(point), alpha }.packed()
    }

    #[inline]
    fn uv(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.y, -point.x) * self.uv_scale + 0.5
    }
}
