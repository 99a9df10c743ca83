//! The size of a body's collision shapes, as they are now.

mod flat;
mod solid;

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Extent {
    fn centred(size: Vec3) -> Extent {
        Extent { min: size / -2.0, max: size / 2.0 }
    }

    fn around(points: impl Iterator<Item = Vec3>) -> Option<Extent> {
        points.map(|point| Extent { min: point, max: point }).reduce(Extent::union)
    }

    pub fn union(self, other: Extent) -> Extent {
        Extent { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn holds(&self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn half(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    pub fn moved(self, by: Affine3A) -> Extent {
        let (centre, half) = (by.transform_point3(self.centre()), by.matrix3.abs() * self.half());
        Extent { min: centre - half, max: centre + half }
    }
}

/// Reads `CollisionShape` and `CollisionPolygon` nodes.
pub trait Shapes {
    type Shape;

    fn as_shape(node: Gd<Node>) -> Option<Self::Shape>;
    /// The shape's box in its body's frame. `None` if it is freed, disabled or empty.
    fn extent(shape: &mut Self::Shape) -> Option<Extent>;
    /// Whether a point in its body's frame is inside it.
    fn holds(shape: &mut Self::Shape, point: Vec3) -> bool;

    /// Whether it has no corners, seen from above.
    fn is_rounded(shape: &Self::Shape) -> bool;

    /// The box around all that are enabled.
    fn extent_of_all(shapes: &mut [Self::Shape]) -> Option<Extent> {
        shapes.iter_mut().filter_map(Self::extent).reduce(Extent::union)
    }
}
