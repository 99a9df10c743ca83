use std::ops::Range;

use glam::{IVec3, Vec2, Vec3, Vec3A};
use parry3d::transformation::try_convex_hull;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::bounds::{Bounds, Line};
use super::super::cut::Cut;
use super::post;
use super::span::{Span, Touch};

/// A convex solid with flat faces.
#[derive(Debug)]
pub(super) struct Hull {
    pub bounds: Bounds,
    faces: Vec<Face>,
    sides: Vec<[Vec3A; 2]>,
}

#[derive(Debug)]
struct Face {
    normal: Vec3A,
    distance: f32,
    sides: Range<usize>,
}

impl Hull {
    /// `None` if the points enclose no volume.
    pub fn new(points: &[Vec3]) -> Option<Hull> {
        if points.len() < 4 || !points.iter().all(|point| point.abs().cmplt(Vec3::splat(1e9)).all()) {
            return None;
        }
        let (corners, triangles) = try_convex_hull(points).ok()?;
        let corners: Vec<Vec3A> = corners.into_iter().map(Vec3A::from).collect();
        let mut hull = Hull { bounds: Bounds::of(corners.iter().copied()), faces: Vec::new(), sides: Vec::new() };
        let middle = corners.iter().sum::<Vec3A>() / corners.len() as f32;
        let thinnest = hull.bounds.half().length() * 1e-5;
        for (normal, sides) in merge(&corners, &triangles) {
            let normal = normal * normal.dot(corners[sides[0][0] as usize] - middle).signum();
            // A sliver's normal is inexact. Its plane must still not cut into the solid.
            let distance = corners.iter().map(|&corner| normal.dot(corner)).fold(f32::MIN, f32::max);
            if distance - normal.dot(middle) <= thinnest {
                return None;
            }
            let inner: FxHashSet<[u32; 2]> = sides.iter().map(|&[a, b]| [b, a]).collect();
            let rim = sides.iter().filter(|side| !inner.contains(*side));
            hull.add(normal, distance, rim.map(|side| side.map(|corner| corners[corner as usize])));
        }
        (hull.faces.len() >= 4).then_some(hull)
    }

    /// A 2D polygon, as a solid without top or bottom. `None` unless it is convex and has an area.
    pub fn prism(corners: &[Vec2]) -> Option<Hull> {
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let area: f32 = sides().map(|(&a, &b)| (a - corners[0]).perp_dot(b - corners[0])).sum();
        let bounds = Bounds::of(corners.iter().flat_map(|&corner| post(corner)));
        let mut hull = Hull { bounds, faces: Vec::new(), sides: Vec::new() };
        let rounding = bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-5;
        for (&a, &b) in sides() {
            let Some(normal) = ((a - b).perp() * area.signum()).try_normalize() else { continue };
            if corners.iter().any(|&corner| normal.dot(corner - a) > rounding) {
                return None;
            }
            hull.add(Vec3A::new(normal.x, 0.0, normal.y), normal.dot(a), [post(a), post(b)]);
        }
        area.is_normal().then_some(hull)
    }

    fn add(&mut self, normal: Vec3A, distance: f32, sides: impl IntoIterator<Item = [Vec3A; 2]>) {
        let start = self.sides.len();
        self.sides.extend(sides);
        self.faces.push(Face { normal, distance, sides: start..self.sides.len() });
    }

    pub fn cast(&self, line: &Line, limit: f32) -> Option<Touch> {
        self.faces
            .iter()
            .try_fold(Span::new(line, limit), |span, face| span.behind(face.normal, face.distance))?
            .touch()
    }

    pub fn section(&self, cut: &mut Cut) -> bool {
        let mut inside = true;
        for face in &self.faces {
            if face.normal.dot(cut.eye) > face.distance {
                inside = false;
                cut.face(self.sides[face.sides.clone()].iter().copied());
            }
        }
        inside
    }
}

/// Gathers the triangles that share a plane, as its normal and all their sides. A face that stays in two parts
/// through rounding costs one more edge and nothing else.
fn merge(corners: &[Vec3A], triangles: &[[u32; 3]]) -> Vec<(Vec3A, Vec<[u32; 2]>)> {
    let mut faces = Vec::new();
    let mut by_normal: FxHashMap<IVec3, usize> = FxHashMap::default();
    for &[a, b, c] in triangles {
        let [p, q, r] = [a, b, c].map(|corner| corners[corner as usize].as_dvec3());
        let Some(normal) = (q - p).cross(r - p).try_normalize() else { continue };
        let face = *by_normal.entry((normal * 1e5).round().as_ivec3()).or_insert_with(|| {
            faces.push((normal.as_vec3a(), Vec::new()));
            faces.len() - 1
        });
        faces[face].1.extend([[a, b], [b, c], [c, a]]);
    }
    faces
}
