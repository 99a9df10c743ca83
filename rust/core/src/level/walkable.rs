use glam::Vec3;
use parry3d::query::PointQuery;
use parry3d::shape::{TriMesh, Triangle};

/// The polygons of a level's navigation meshes.
pub struct Walkable(TriMesh);

impl Walkable {
    /// From convex polygons in world space. `None` if none has an area.
    pub fn new(polygons: impl IntoIterator<Item = Vec<Vec3>>) -> Option<Walkable> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for polygon in polygons {
            for pair in polygon.get(1..).unwrap_or_default().windows(2) {
                if Triangle::new(polygon[0], pair[0], pair[1]).area().is_normal() {
                    let first = vertices.len() as u32;
                    vertices.extend([polygon[0], pair[0], pair[1]]);
                    indices.push([first, first + 1, first + 2]);
                }
            }
        }
        TriMesh::new(vertices, indices).ok().map(Walkable)
    }

    /// The nearest point of any polygon.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.0.project_local_point(point, true).point
    }
}
