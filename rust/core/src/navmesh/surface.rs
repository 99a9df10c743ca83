use std::sync::Arc;

use glam::{Affine3A, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::FxHashMap;

use super::triangle::Triangle;

/// Walkable polygons that move as one: a region, or all the tiles of a layer. A clone shares them.
#[derive(Clone, Debug)]
pub struct Surface {
    shape: Shape,
    /// In its own frame.
    extent: Aabb,
    transform: Affine3A,
    inverse: Affine3A,
    /// How far it keeps from walls.
    pub margin: f32,
}

#[derive(Clone, Debug)]
enum Shape {
    Polygons(Arc<Polygons>),
    /// A region whose polygons the host cannot read, but whose closest point it can find.
    Unread {
        key: u64,
        layers: u32,
        closest: fn(u64, Vec3) -> Vec3,
    },
}

#[derive(Debug)]
struct Polygons {
    triangles: Vec<Triangle>,
    tree: Bvh,
    /// The triangle beyond each edge of each. Empty for tiles, which the host joins by rules of its own.
    neighbors: Vec<[Option<u32>; 3]>,
}

/// Joins the triangles that share both ends of an edge.
fn join(triangles: &[Triangle]) -> Vec<[Option<u32>; 3]> {
    let (mut neighbors, mut free) = (vec![[None; 3]; triangles.len()], FxHashMap::default());
    for (triangle, index) in triangles.iter().zip(0u32..) {
        for (edge, (from, to)) in triangle.edges().into_iter().enumerate() {
            let mut key = [from, to].map(|end| (end * 64.0).round().as_ivec3().to_array());
            key.sort_unstable();
            if let Some((other, its_edge)) = free.insert(key, (index, edge)) {
                (neighbors[index as usize][edge], neighbors[other as usize][its_edge]) = (Some(other), Some(index));
            }
        }
    }
    neighbors
}

impl Surface {
    /// From convex polygons in the frame `transform`, each with its layers. `None` if none covers any ground.
    pub fn new<P: AsRef<[Vec3]>>(
        polygons: impl Iterator<Item = (P, u32)>,
        transform: Affine3A,
        is_one_region: bool,
    ) -> Option<Surface> {
        let mut triangles = Vec::new();
        for (polygon, layers) in polygons {
            let Some((&first, rest)) = polygon.as_ref().split_first() else { continue };
            let fan = rest.windows(2).map(|pair| Triangle { corners: [first, pair[0], pair[1]], layers });
            triangles.extend(fan.filter(Triangle::has_area));
        }
        let bounds: Vec<Aabb> = triangles.iter().map(|triangle| Aabb::from_points(triangle.corners)).collect();
        let tree = (!bounds.is_empty()).then(|| Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds))?;
        let neighbors = if is_one_region { join(&triangles) } else { Vec::new() };
        Self::placed(tree.root_aabb(), Shape::Polygons(Arc::new(Polygons { triangles, tree, neighbors })), transform)
    }

    /// A surface within two corners in the world, of which `closest(key, point)` gives the point nearest to another.
    pub fn unread(
        corners: [Vec3; 2],
        layers: u32,
        transform: Affine3A,
        key: u64,
        closest: fn(u64, Vec3) -> Vec3,
    ) -> Option<Surface> {
        let extent = moved(&Aabb::from_points(corners), &transform.inverse());
        Self::placed(extent, Shape::Unread { key, layers, closest }, transform)
    }

    fn placed(extent: Aabb, shape: Shape, transform: Affine3A) -> Option<Surface> {
        let surface = Surface { shape, extent, transform, inverse: transform.inverse(), margin: 0.0 };
        (surface.inverse.is_finite() && surface.bounds().extents().is_finite()).then_some(surface)
    }

    pub fn transform(&self) -> Affine3A {
        self.transform
    }

    /// A transform that is not finite or has collapsed is ignored.
    pub fn place(&mut self, transform: Affine3A) {
        let inverse = transform.inverse();
        if inverse.is_finite() && moved(&self.extent, &transform).extents().is_finite() {
            (self.transform, self.inverse) = (transform, inverse);
        }
    }

    /// Whether each question about it goes to the host, which is slow.
    pub fn is_unread(&self) -> bool {
        matches!(self.shape, Shape::Unread { .. })
    }

    pub(super) fn bounds(&self) -> Aabb {
        moved(&self.extent, &self.transform)
    }

    fn polygons(&self) -> Option<&Polygons> {
        if let Shape::Polygons(polygons) = &self.shape { Some(polygons) } else { None }
    }

    fn in_world(&self, triangle: &Triangle) -> Triangle {
        Triangle { corners: triangle.corners.map(|corner| self.transform.transform_point3(corner)), ..*triangle }
    }

    /// Visits those on the layers that may lie in an area, in the world, with their indices.
    pub(super) fn triangles(&self, area: &Aabb, layers: u32, mut visit: impl FnMut(Triangle, u32)) {
        let Some(Polygons { triangles, tree, .. }) = self.polygons() else { return };
        for index in tree.intersect_aabb(&moved(area, &self.inverse)) {
            let triangle = &triangles[index as usize];
            if triangle.layers & layers != 0 {
                visit(self.in_world(triangle), index);
            }
        }
    }

    /// The triangle that a point of the surface lies on.
    pub(super) fn locate(&self, point: Vec3, tolerance: f32) -> Option<u32> {
        let (mut found, mut least) = (None, tolerance);
        self.triangles(&Aabb::new(point - tolerance, point + tolerance), u32::MAX, |triangle, index| {
            let gap = triangle.closest(point).distance(point);
            (found, least) = if gap < least { (Some(index), gap) } else { (found, least) };
        });
        found
    }

    /// A triangle's neighbours, each with the edge to it, left end first. `None` if they are not known.
    pub(super) fn exits(&self, index: u32) -> Option<impl Iterator<Item = (u32, [Vec3; 2])>> {
        let (polygons, index) = (self.polygons()?, index as usize);
        let (neighbors, triangle) = (*polygons.neighbors.get(index)?, self.in_world(&polygons.triangles[index]));
        let portal = move |(from, to)| if triangle.winding() > 0.0 { [from, to] } else { [to, from] };
        Some(neighbors.into_iter().zip(triangle.edges()).filter_map(move |(next, edge)| Some((next?, portal(edge)))))
    }

    /// Visits the point of each part in an area that is nearest to `point`, seen from above.
    pub(super) fn closest_points(&self, point: Vec3, area: &Aabb, layers: u32, unit: f32, mut visit: impl FnMut(Vec3)) {
        match self.shape {
            Shape::Polygons(_) => self.triangles(area, layers, |triangle, _| visit(triangle.closest(point))),
            Shape::Unread { key, layers: own, closest } if own & layers != 0 => {
                let first = closest(key, point);
                visit(first);
                // The host measures in space, and so misses the point straight below on a slope or under a ceiling.
                if first.y > area.maxs.y {
                    visit(closest(key, point - Vec3::Y * 1.5 * unit));
                } else if first.y != point.y && first.with_y(point.y) != point {
                    visit(closest(key, point.with_y(first.y)));
                }
            }
            Shape::Unread { .. } => {}
        }
    }
}

fn moved(area: &Aabb, by: &Affine3A) -> Aabb {
    let (centre, half) = (by.transform_point3(area.center()), by.matrix3.abs() * area.half_extents());
    Aabb::new(centre - half, centre + half)
}
