use glam::Vec3;
use parry3d::shape::{SharedShape, TriMesh};

/// A shape in its own space. Clones share their data.
#[derive(Clone)]
pub struct Form(pub(super) SharedShape);

impl Form {
    pub fn cuboid(half_size: Vec3) -> Form {
        Form(SharedShape::cuboid(half_size.x, half_size.y, half_size.z))
    }

    pub fn ball(radius: f32) -> Form {
        Form(SharedShape::ball(radius))
    }

    /// Upright. `height` includes the caps.
    pub fn capsule(radius: f32, height: f32) -> Form {
        Form(SharedShape::capsule_y((height / 2.0 - radius).max(0.0), radius))
    }

    /// Upright.
    pub fn cylinder(radius: f32, height: f32) -> Form {
        Form(SharedShape::cylinder(height / 2.0, radius))
    }

    /// `None` if the points enclose nothing.
    pub fn hull(points: &[Vec3]) -> Option<Form> {
        let usable = points.len() >= 3 && points.iter().all(|point| point.is_finite());
        usable.then(|| SharedShape::convex_hull(points)).flatten().map(Form)
    }

    /// Three corners to a triangle, clockwise as seen from its front. `None` if no triangle has an area.
    pub fn triangles(corners: &[Vec3]) -> Option<Form> {
        let has_area = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a).try_normalize().is_some();
        let triangles = corners.chunks_exact(3).map(|corner| [corner[0], corner[2], corner[1]]);
        let vertices: Vec<Vec3> = triangles.filter(has_area).flatten().collect();
        let indices = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        TriMesh::new(vertices, indices).ok().map(|mesh| Form(SharedShape::new(mesh)))
    }
}
