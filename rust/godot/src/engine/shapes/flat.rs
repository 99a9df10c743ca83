//! 2D collision shapes.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::glam::{Vec3Swizzles, vec2};
use stealth_core::{Vec3, cover};

use super::{Extent, Shapes};
use crate::engine::Dim2;
use crate::engine::convert::{from_pixels, from_transform2, from_vector2, to_vector2};

pub enum Shape2 {
    Resource(Gd<CollisionShape2D>),
    Polygon(Gd<CollisionPolygon2D>),
}

impl Shapes for Dim2 {
    type Shape = Shape2;

    fn as_shape(node: Gd<Node>) -> Option<Shape2> {
        node.try_cast().map(Shape2::Resource).or_else(|node| node.try_cast().map(Shape2::Polygon)).ok()
    }

    fn extent(shape: &mut Shape2) -> Option<Extent> {
        let (extent, transform) = match shape {
            Shape2::Resource(node) if node.is_instance_valid() && !node.is_disabled() => {
                let rect = node.get_shape()?.get_rect();
                (Extent::around([rect.position, rect.end()].into_iter().map(from_vector2)), node.get_transform())
            }
            Shape2::Polygon(node) if node.is_instance_valid() && !node.is_disabled() => {
                (Extent::around(node.get_polygon().as_slice().iter().copied().map(from_vector2)), node.get_transform())
            }
            _ => return None,
        };
        Some(extent?.moved(from_transform2(transform)))
    }

    fn is_rounded(shape: &Shape2) -> bool {
        let resource = if let Shape2::Resource(node) = shape { node.get_shape() } else { None };
        resource.is_some_and(|shape| shape.is_class("CircleShape2D") || shape.is_class("CapsuleShape2D"))
    }

    fn holds(shape: &mut Shape2, point: Vec3) -> bool {
        if !Self::extent(shape).is_some_and(|extent| extent.holds(point)) {
            return false;
        }
        let local = |transform| from_pixels(to_vector2(from_transform2(transform).inverse().transform_point3(point)));
        let in_outline = |point: Vec3, outline: PackedVector2Array| {
            cover::in_polygon(point.xz(), outline.as_slice().iter().map(|corner| vec2(corner.x, corner.y)))
        };
        let (resource, point) = match shape {
            Shape2::Polygon(node) => return in_outline(local(node.get_transform()), node.get_polygon()),
            Shape2::Resource(node) => (node.get_shape(), local(node.get_transform())),
        };
        resource.is_some_and(|resource| {
            let rect = resource.get_rect();
            let is_round = resource.clone().try_cast::<CircleShape2D>().is_ok()
                || resource.clone().try_cast::<CapsuleShape2D>().is_ok();
            match resource.try_cast::<ConvexPolygonShape2D>() {
                Ok(polygon) => in_outline(point, polygon.get_points()),
                Err(_) if is_round => {
                    cover::in_capsule(point, Vec3::Z * (rect.size.y - rect.size.x) / 2.0, rect.size.x / 2.0)
                }
                Err(_) => rect.contains_point(Vector2::new(point.x, point.z)),
            }
        })
    }
}
