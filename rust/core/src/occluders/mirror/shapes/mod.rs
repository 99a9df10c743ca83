//! Shapes in their own space. A query is carried into that space, so any scale or shear is exact.

mod cuboid;
mod half_space;
mod hull;
mod patches;
mod round;
mod span;
mod surface;

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

use super::bounds::{Bounds, Line};
use super::cut::Cut;
pub(super) use cuboid::Upright;
use half_space::HalfSpace;
use hull::Hull;
use round::{Capsule, Cylinder};
pub(super) use span::Touch;
use surface::Surface;
pub use surface::SurfaceBuilder;

/// How far 2D shapes reach above and below their plane. The tree weighs boxes by their surface, and with some height
/// that counts a thin wall's length.
const FLAT_HALF_HEIGHT: f32 = 16.0;

/// The geometry of a collider. Clones share their data, so instanced geometry is stored once.
///
/// Meshes, heightmaps and segments are hollow; all others are solid. Points of 2D shapes are X and Z.
#[derive(Clone, Debug)]
pub struct Shape(Kind);

#[derive(Clone, Debug)]
enum Kind {
    /// Half its size.
    Cuboid(Vec3A),
    Capsule(Capsule),
    Cylinder(Cylinder),
    Hull(Arc<Hull>),
    Surface(Arc<Surface>),
    HalfSpace(HalfSpace),
    Unknown(Option<Arc<Bounds>>),
}

/// Shapes with shared data are equal only if one is a clone of the other.
impl PartialEq for Shape {
    fn eq(&self, other: &Shape) -> bool {
        match (&self.0, &other.0) {
            (Kind::Cuboid(a), Kind::Cuboid(b)) => a == b,
            (Kind::Capsule(a), Kind::Capsule(b)) => a == b,
            (Kind::Cylinder(a), Kind::Cylinder(b)) => a == b,
            (Kind::Hull(a), Kind::Hull(b)) => Arc::ptr_eq(a, b),
            (Kind::Surface(a), Kind::Surface(b)) => Arc::ptr_eq(a, b),
            (Kind::HalfSpace(a), Kind::HalfSpace(b)) => a == b,
            (Kind::Unknown(a), Kind::Unknown(b)) => a == b,
            _ => false,
        }
    }
}

impl Shape {
    /// A box. `size` is from face to face.
    pub fn cuboid(size: Vec3) -> Shape {
        Shape(Kind::Cuboid(Vec3A::from(size).abs() * 0.5))
    }

    pub fn sphere(radius: f32) -> Shape {
        Shape::capsule(radius, 0.0)
    }

    /// Along Y. `height` is from tip to tip.
    pub fn capsule(radius: f32, height: f32) -> Shape {
        Shape(Kind::Capsule(Capsule { radius, reach: Vec3::Y * (height * 0.5 - radius).max(0.0) }))
    }

    /// Along Y.
    pub fn cylinder(radius: f32, height: f32) -> Shape {
        Shape(Kind::Cylinder(Cylinder { radius, reach: Vec3::Y * height * 0.5 }))
    }

    /// The convex hull of the points. If they enclose no volume, the shape is [unknown](Shape::unknown_within).
    pub fn hull(points: &[Vec3]) -> Shape {
        Shape::from_hull(Hull::new(points), points.iter().map(|&point| point.into()))
    }

    /// Everything behind the plane `normal.dot(point) == distance`.
    pub fn half_space(normal: Vec3, distance: f32) -> Shape {
        Shape(Kind::HalfSpace(HalfSpace { normal, distance }))
    }

    /// A 2D box. `size` is from side to side.
    pub fn rectangle(size: Vec2) -> Shape {
        Shape::cuboid(Vec3::new(size.x, 2.0 * FLAT_HALF_HEIGHT, size.y))
    }

    /// A 2D capsule along Z. `length` is from tip to tip. For a circle, use a [sphere](Shape::sphere).
    pub fn stadium(radius: f32, length: f32) -> Shape {
        Shape(Kind::Capsule(Capsule { radius, reach: Vec3::Z * (length * 0.5 - radius).max(0.0) }))
    }

    /// A 2D polygon, wound either way. If it is not convex or has no area, the shape is
    /// [unknown](Shape::unknown_within).
    pub fn polygon(corners: &[Vec2]) -> Shape {
        Shape::from_hull(Hull::prism(corners), corners.iter().flat_map(|&corner| post(corner)))
    }

    /// Stands for something that could not be copied: queries that reach the box leave its layers to the host.
    pub fn unknown_within(min: Vec3, max: Vec3) -> Shape {
        Shape(Kind::Unknown(Some(Arc::new(Bounds { min: min.into(), max: max.into() }))))
    }

    /// The same with no known bounds: every query leaves its layers to the host.
    pub fn unknown() -> Shape {
        Shape(Kind::Unknown(None))
    }

    /// Whether it only stands for something that the host must be asked about.
    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self.0, Kind::Unknown(_))
    }

    /// A shape that leaves everything within this one's bounds to the host.
    pub fn to_unknown(&self) -> Shape {
        Shape(Kind::Unknown(self.bounds().map(Arc::new)))
    }

    /// Whether the matrix shears it, or makes its circles oval. Some physics engines cannot do either.
    pub(super) fn is_distorted_by(&self, matrix: Mat3A) -> bool {
        let gram = matrix.transpose() * matrix;
        let (x, y, z) = (gram.x_axis.x, gram.y_axis.y, gram.z_axis.z);
        let skews = [(gram.x_axis.y, x * y), (gram.x_axis.z, x * z), (gram.y_axis.z, y * z)];
        let differ = |a: f32, b: f32| (a - b).abs() > 1e-3 * a.max(b);
        skews.iter().any(|&(dot, squares)| dot * dot > 1e-6 * squares)
            || match self.0 {
                Kind::Capsule(_) => differ(x, z) || differ(x, y),
                Kind::Cylinder(_) => differ(x, z),
                _ => false,
            }
    }

    /// Half the size of a box.
    pub(super) fn as_cuboid(&self) -> Option<Vec3A> {
        if let Kind::Cuboid(half) = self.0 { Some(half) } else { None }
    }

    fn from_hull(hull: Option<Hull>, points: impl Iterator<Item = Vec3A>) -> Shape {
        let unknown = || Kind::Unknown(Some(Arc::new(Bounds::of(points).loosened(0.01))));
        Shape(hull.map_or_else(unknown, |hull| Kind::Hull(Arc::new(hull))))
    }

    /// `None` if it is endless.
    pub(super) fn bounds(&self) -> Option<Bounds> {
        let centered = |half: Vec3A| Some(Bounds::around(Vec3A::ZERO, half));
        match &self.0 {
            Kind::Cuboid(half) => centered(*half),
            Kind::Capsule(capsule) => centered((capsule.reach + capsule.radius).into()),
            Kind::Cylinder(cylinder) => centered(Vec3A::new(cylinder.radius, cylinder.reach.y, cylinder.radius)),
            Kind::Hull(hull) => Some(hull.bounds),
            Kind::Surface(surface) => Some(surface.bounds),
            Kind::HalfSpace(_) => None,
            Kind::Unknown(bounds) => bounds.as_deref().copied(),
        }
    }

    pub(super) fn upright(&self, transform: &Affine3A) -> Option<Upright> {
        Upright::new(self.as_cuboid()?, transform)
    }

    /// Where the line first meets it before `limit`. With `ANY`, any such place will do, and the normal is not needed.
    #[inline(always)]
    pub(super) fn cast<const ANY: bool>(&self, line: &Line, limit: f32) -> Option<Touch> {
        match &self.0 {
            Kind::Cuboid(half) => cuboid::cast::<ANY>(*half, line, limit),
            _ => self.cast_other(line, limit, ANY),
        }
    }

    /// Kept out of line, so that the loop over boxes stays small.
    #[inline(never)]
    fn cast_other(&self, line: &Line, limit: f32, any: bool) -> Option<Touch> {
        match &self.0 {
            Kind::Cuboid(half) => cuboid::cast::<false>(*half, line, limit),
            Kind::Capsule(capsule) => capsule.cast(line, limit),
            Kind::Cylinder(cylinder) => cylinder.cast(line, limit),
            Kind::Hull(hull) => hull.cast(line, limit),
            Kind::Surface(surface) => surface.cast(line, limit, any),
            Kind::HalfSpace(half_space) => half_space.cast(line, limit),
            Kind::Unknown(Some(bounds)) => {
                cuboid::cast::<true>(bounds.half(), &Line { from: line.from - bounds.center(), ..*line }, limit)
            }
            Kind::Unknown(None) => Some(Touch::INSIDE),
        }
    }

    /// Adds the edges that face the eye. True if the eye is inside.
    pub(super) fn section(&self, cut: &mut Cut) -> bool {
        match &self.0 {
            Kind::Cuboid(half) => cuboid::section(*half, cut),
            Kind::Capsule(capsule) => capsule.section(cut),
            Kind::Cylinder(cylinder) => cylinder.section(cut),
            Kind::Hull(hull) => hull.section(cut),
            Kind::HalfSpace(half_space) => half_space.section(cut),
            Kind::Surface(surface) => {
                surface.section(cut);
                false
            }
            Kind::Unknown(_) => false,
        }
    }
}

/// The foot and the top of the upright line through a 2D point.
fn post(point: Vec2) -> [Vec3A; 2] {
    [-FLAT_HALF_HEIGHT, FLAT_HALF_HEIGHT].map(|y| Vec3A::new(point.x, y, point.y))
}
