//! Questions about two convex pieces.
//!
//! Iterative methods are off by a millimetre or more against a large floor, which is as much as separates touching
//! from overlapping. So they only suggest an axis, and every answer is measured by projecting both pieces.

use glam::{Affine3A, Vec3};
use parry3d::math::Pose;
use parry3d::query::ShapeCastOptions;
use parry3d::query::details::{cast_shapes_support_map_support_map, contact_support_map_support_map};
use parry3d::shape::{Shape, SupportMap, TypedShape};
use smallvec::{SmallVec, smallvec};

use super::{Aabb, TOUCH};

type Directions = SmallVec<[Vec3; 3]>;

/// An axis whose cosine with the motion is below this runs across it.
const ACROSS: f32 = 1e-3;
const ROUNDING: f32 = 1e-4;

/// A convex shape under any affine transform.
#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    shape: &'a dyn Shape,
    support: &'a dyn SupportMap,
    transform: Affine3A,
}

impl SupportMap for Convex<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let direction = (self.transform.matrix3.transpose() * direction).normalize_or(Vec3::Y);
        self.transform.transform_point3(self.support.local_support_point(direction))
    }
}

impl<'a> Convex<'a> {
    pub fn new(shape: &'a dyn Shape, transform: Affine3A) -> Option<Self> {
        Some(Convex { shape, support: shape.as_support_map()?, transform })
    }

    pub fn aabb(&self) -> Aabb {
        let [x, y, z] = Vec3::AXES.map(|axis| self.span(axis));
        Aabb::new(Vec3::new(x.0, y.0, z.0), Vec3::new(x.1, y.1, z.1))
    }

    /// A triangle's centre and the normal of its front.
    pub fn face(&self) -> Option<(Vec3, Vec3)> {
        Some((self.transform.transform_point3(self.shape.as_triangle()?.center()), *self.normals().first()?))
    }

    /// The lowest and highest value of the piece along an axis.
    pub fn span(&self, axis: Vec3) -> (f32, f32) {
        (self.local_support_point(-axis).dot(axis), self.local_support_point(axis).dot(axis))
    }

    /// How far either piece must move to merely touch the other. `None` if they touch at most.
    pub fn depth(&self, other: &Convex) -> Option<f32> {
        let (a, b) = self.about_own_origin(other);
        let along = |axis: Vec3| {
            let (a, b) = (a.span(axis), b.span(axis));
            (a.1 - b.0).min(b.1 - a.0)
        };
        // Far from the world's origin, positions themselves are rounded more coarsely.
        let touch = TOUCH + self.transform.translation.abs().max_element() * 2.0 * f32::EPSILON;
        let least = |depth: f32, axis| Some(depth.min(along(axis))).filter(|depth| *depth > touch);
        let depth = a.normals().into_iter().chain(b.normals()).try_fold(f32::INFINITY, least)?;
        match (a.edges(), b.edges()) {
            (Some(ours), Some(theirs)) if ours.len() * theirs.len() <= 64 => {
                crossings(&ours, &theirs).try_fold(depth, least)
            }
            _ => match contact_support_map_support_map(&Pose::IDENTITY, &a, &b, touch) {
                Some(contact) => least(depth, contact.normal1),
                // The search can fail on pieces that share their centre.
                None if a.aabb().center().distance(b.aabb().center()) < touch => {
                    Vec3::AXES.into_iter().try_fold(depth, least)
                }
                None => None,
            },
        }
    }

    /// How far this box moves along a unit vector until it meets `other`, and the normal of `other` there. If they
    /// overlap already, the distance is negative: the way back out, if that is at most `back`. What the box only
    /// slides along does not stop it.
    pub fn sweep(&self, direction: Vec3, back: f32, other: &Convex) -> Option<(f32, Vec3)> {
        let (a, b) = self.about_own_origin(other);
        let mut axes: SmallVec<[Vec3; 24]> = b.normals().into_iter().chain(a.normals()).collect();
        let ours = a.edges()?;
        axes.extend(crossings(&ours, &[direction]));
        match b.edges() {
            Some(theirs) => axes.extend(crossings(&theirs, &[direction]).chain(crossings(&theirs, &ours))),
            None => {
                let start = Pose::from_translation(direction * back);
                let hit = cast_shapes_support_map_support_map(&start, -direction, &a, &b, ShapeCastOptions::default())?;
                axes.push(hit.normal1.try_normalize().filter(|_| hit.time_of_impact > 0.0)?);
            }
        }

        let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, -direction);
        for axis in axes {
            let axis = if axis.dot(direction) < 0.0 { -axis } else { axis };
            let (ours, theirs, speed) = (a.span(axis), b.span(axis), axis.dot(direction));
            if speed < ACROSS {
                // A point must not slip through the seam between two pieces.
                let margin = if ours.1 - ours.0 > 4.0 * TOUCH { TOUCH } else { -ROUNDING };
                if (ours.1 - theirs.0).min(theirs.1 - ours.0) < margin {
                    return None;
                }
                continue;
            }
            let meets = (theirs.0 - ours.1) / speed;
            // Of equal axes the first is kept, which is a face of `other`.
            if meets > enter + ROUNDING {
                normal = -axis;
            }
            enter = enter.max(meets);
            leave = leave.min((theirs.1 - ours.0) / speed);
        }
        let behind = leave < TOUCH && enter < -TOUCH;
        (enter <= leave + TOUCH && enter >= -back && !behind).then_some((enter, normal))
    }

    /// Both pieces, moved so that rounding does not depend on where in the level they are.
    fn about_own_origin<'b>(&self, other: &Convex<'b>) -> (Convex<'a>, Convex<'b>) {
        let (mut a, mut b) = (*self, *other);
        b.transform.translation -= a.transform.translation;
        a.transform.translation = Vec3::ZERO.into();
        (a, b)
    }

    /// The unit normals of the flat faces.
    fn normals(&self) -> Directions {
        let local: Directions = match self.shape.as_typed_shape() {
            TypedShape::Cuboid(_) => Vec3::AXES.into(),
            TypedShape::Cylinder(_) => smallvec![Vec3::Y],
            TypedShape::Triangle(triangle) => smallvec![triangle.scaled_normal()],
            TypedShape::ConvexPolyhedron(hull) => hull.faces().iter().map(|face| face.normal).collect(),
            _ => return Directions::new(),
        };
        let to_world = self.transform.matrix3.inverse().transpose();
        local.into_iter().filter_map(|normal| (to_world * normal).try_normalize()).collect()
    }

    /// The unit directions of the edges, or `None` for a round shape.
    fn edges(&self) -> Option<Directions> {
        let local: Directions = match self.shape.as_typed_shape() {
            TypedShape::Cuboid(_) => Vec3::AXES.into(),
            TypedShape::Triangle(triangle) => triangle.edges_scaled_directions().into(),
            TypedShape::ConvexPolyhedron(hull) => hull.edges().iter().map(|edge| edge.dir).collect(),
            _ => return None,
        };
        Some(local.into_iter().filter_map(|edge| (self.transform.matrix3 * edge).try_normalize()).collect())
    }
}

/// The unit vectors at right angles to one direction of each list.
fn crossings<'a>(first: &'a [Vec3], second: &'a [Vec3]) -> impl Iterator<Item = Vec3> + 'a {
    let all = first.iter().flat_map(|a| second.iter().map(|b| a.cross(*b)));
    all.filter(|axis| axis.length_squared() > 1e-6).map(Vec3::normalize)
}
