//! The triangles of a fan.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::bands::{Facet, has_area};
use super::floor::Ground;
use super::frame::Frame;
use super::mesh::{Mesh, Vertex};

/// The alpha of the band in which a crouching target is hidden.
const STANDING_ONLY: u8 = 128;

/// The sides, in metres, of the squares that stand in for a floor with too much detail. The last cuts nothing.
const COARSE_SQUARES: [f32; 6] = [1.0, 2.0, 4.0, 8.0, 16.0, f32::INFINITY];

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

    pub fn add_triangle(&self, corners: [Vec2; 3], mesh: &mut Mesh) {
        mesh.push(corners.map(|corner| self.level_vertex(corner, u8::MAX).packed()));
    }

    /// Adds to the mesh. False if the floor takes too many triangles.
    pub fn add_facets(&self, facets: &[Facet], ground: &Ground, mesh: &mut Mesh) -> bool {
        if ground.is_level() {
            let vertices = |facet: &Facet| facet.corners.map(|corner| self.level_vertex(corner, alpha(facet)).packed());
            facets.iter().for_each(|facet| mesh.push(vertices(facet)));
            return true;
        }
        self.drape(facets, ground, None, mesh)
    }

    /// Fills the mesh anew, following the floor as finely as the cap on triangles allows.
    pub fn add_facets_coarsely(&self, facets: &[Facet], ground: &Ground, mesh: &mut Mesh) {
        for square in COARSE_SQUARES {
            let pieces: f32 = facets.iter().map(|facet| ground.pieces(self.in_world(facet), square)).sum();
            mesh.clear();
            if pieces <= Mesh::MOST_FAN_TRIANGLES as f32 && self.drape(facets, ground, Some(square), mesh) {
                return;
            }
        }
    }

    fn drape(&self, facets: &[Facet], ground: &Ground, square: Option<f32>, mesh: &mut Mesh) -> bool {
        facets.iter().all(|facet| {
            let vertex = |point: Vec3| {
                let position = self.to_local.transform_point3(point + Vec3::Y * self.lift);
                Vertex { position, uv: self.uv(self.frame.local(point.xz())), alpha: alpha(facet) }.packed()
            };
            let add = |piece: [Vec3; 3]| mesh.push(piece.map(vertex));
            match square {
                None => ground.drape(self.in_world(facet), add),
                Some(square) => ground.drape_coarsely(self.in_world(facet), square, add),
            }
            mesh.vertex_count() <= 3 * Mesh::MOST_FAN_TRIANGLES
        })
    }

    fn in_world(&self, facet: &Facet) -> [Vec2; 3] {
        facet.corners.map(|corner| self.frame.world(corner).xz())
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

fn alpha(facet: &Facet) -> u8 {
    if facet.hides_crouching { STANDING_ONLY } else { u8::MAX }
}
