use std::sync::Arc;

use glam::{Affine3A, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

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
    Polygons(Arc<(Vec<Triangle>, Bvh)>),
    /// A region whose polygons the host cannot read, but whose closest point it can find.
    Unread {
        key: u64,
        layers: u32,
        closest: fn(u64, Vec3) -> Vec3,
    },
}

impl Surface {
    /// From convex polygons in the frame `transform`, each with its layers. `None` if none covers any ground.
    pub fn new<P: AsRef<[Vec3]>>(polygons: impl Iterator<Item = (P, u32)>, transform: Affine3A) -> Option<Surface> {
        let mut triangles = Vec::new();
        for (polygon, layers) in polygons {
            let Some((&first, rest)) = polygon.as_ref().split_first() else { continue };
            let fan = rest.windows(2).map(|pair| Triangle { corners: [first, pair[0], pair[1]], layers });
            triangles.extend(fan.filter(Triangle::has_area));
        }
        let bounds: Vec<Aabb> = triangles.iter().map(|triangle| Aabb::from_points(triangle.corners)).collect();
        let tree = (!bounds.is_empty()).then(|| Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds))?;
        Self::placed(tree.root_aabb(), Shape::Polygons(Arc::new((triangles, tree))), transform)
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

    /// Those on the layers that may lie in an area, in the world.
    pub(super) fn triangles(&self, area: &Aabb, layers: u32) -> impl Iterator<Item = Triangle> + use<'_> {
        let area = moved(area, &self.inverse);
        let polygons = if let Shape::Polygons(polygons) = &self.shape { Some(&**polygons) } else { None };
        let overlaps = move |node: &parry3d::partitioning::BvhNode| {
            node.mins().cmple(area.maxs).all() && node.maxs().cmpge(area.mins).all()
        };
        let near = polygons.into_iter().flat_map(move |(all, tree)| tree.leaves(overlaps).map(|at| &all[at as usize]));
        near.filter(move |triangle| triangle.layers & layers != 0).map(|triangle| Triangle {
            corners: triangle.corners.map(|corner| self.transform.transform_point3(corner)),
            layers: triangle.layers,
        })
    }

    /// Visits the point of each part in an area that is nearest to `point`, seen from above.
    pub(super) fn closest_points(&self, point: Vec3, area: &Aabb, layers: u32, unit: f32, mut visit: impl FnMut(Vec3)) {
        match self.shape {
            Shape::Polygons(_) => self.triangles(area, layers).for_each(|triangle| visit(triangle.closest(point))),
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
