//! The triangles of a fan.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::bands::{Facet, has_area};
use super::floor::Ground;
use super::frame::Frame;
use super::mesh::{Mesh, Vertex};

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
    pub fn add_rim(&self, rim: &[Vec2], corners: &mut Vec<[Vec2; 3]>, mesh: &mut Mesh) {
        corners.clear();
        for (at, pair) in rim.windows(2).enumerate().filter(|(_, pair)| has_area(pair[0], pair[1])) {
            // A shadow's edge starts at a corner, part of the way along this wedge's side. Unless the wedge has a
            // vertex there too, stray pixels show between it and its neighbour.
            let (left, right) = (pair[0], pair[1]);
            let is_nearer = |other: Vec2, own: Vec2| other.length_squared() < own.length_squared();
            let near_left =
                rim[..at].last().copied().filter(|&before| !has_area(before, left) && is_nearer(before, left));
            let near_right =
                rim.get(at + 2).copied().filter(|&after| !has_area(right, after) && is_nearer(after, right));
            corners.push([Vec2::ZERO, near_left.unwrap_or(left), near_right.unwrap_or(right)]);
            corners.extend(near_left.map(|near_left| [near_left, left, right]));
            corners.extend(near_right.map(|near_right| [near_left.unwrap_or(left), right, near_right]));
        }
        mesh.extend(corners.as_flattened().iter().map(|&point| self.level_vertex(point, u8::MAX)));
    }

    pub fn add_facets(&self, facets: &[Facet], ground: &Ground, mesh: &mut Mesh) {
        for facet in facets {
            let alpha = if facet.hides_crouching { STANDING_ONLY } else { u8::MAX };
            if ground.is_level() {
                mesh.push(facet.corners.map(|corner| self.level_vertex(corner, alpha).packed()));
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
    fn level_vertex(&self, point: Vec2, alpha: u8) -> Vertex {
        let [origin, x, y] = self.axes;
        Vertex { position: (origin + x * point.x + y * point.y).into(), uv: self.uv(point), alpha }
    }

    #[inline]
    fn uv(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.y, -point.x) * self.uv_scale + 0.5
    }
}
