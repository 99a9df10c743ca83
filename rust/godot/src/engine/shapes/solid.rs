//! 3D collision shapes.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::glam::{Vec3Swizzles, vec2};
use stealth_core::{Vec3, cover};

use super::{Extent, Shapes};
use crate::engine::Dim3;
use crate::engine::convert::{from_transform3, from_vector3};

pub enum Shape3 {
    /// With its resource as last seen, which saves asking for its class each tick.
    Resource(Gd<CollisionShape3D>, Option<(InstanceId, Solid)>),
    Polygon(Gd<CollisionPolygon3D>),
}

pub enum Solid {
    Capsule(Gd<CapsuleShape3D>),
    Cylinder(Gd<CylinderShape3D>),
    Sphere(Gd<SphereShape3D>),
    Box(Gd<BoxShape3D>),
    Other(Gd<Shape3D>),
}

impl Solid {
    fn of(shape: Gd<Shape3D>) -> Solid {
        (shape.try_cast().map(Solid::Capsule))
            .or_else(|shape| shape.try_cast().map(Solid::Cylinder))
            .or_else(|shape| shape.try_cast().map(Solid::Sphere))
            .or_else(|shape| shape.try_cast().map(Solid::Box))
            .unwrap_or_else(Solid::Other)
    }

    /// A concave shape counts as its convex hull.
    fn holds(&mut self, point: Vec3) -> bool {
        let Some(half) = self.extent().filter(|extent| extent.holds(point)).map(|extent| extent.half()) else {
            return false;
        };
        match self {
            Solid::Box(_) => true,
            Solid::Cylinder(_) => point.xz().length() <= half.x,
            Solid::Capsule(_) | Solid::Sphere(_) => cover::in_capsule(point, Vec3::Y * (half.y - half.x), half.x),
            Solid::Other(shape) => (shape.clone().try_cast::<ConvexPolygonShape3D>().map(|shape| shape.get_points()))
                .or_else(|shape| shape.try_cast::<ConcavePolygonShape3D>().map(|shape| shape.get_faces()))
                .is_ok_and(|corners| cover::in_hull(point, corners.as_slice().iter().copied().map(from_vector3))),
        }
    }

    fn extent(&mut self) -> Option<Extent> {
        let round = |radius: f32, height: f32| Extent::centred(Vec3::new(2.0 * radius, height, 2.0 * radius));
        Some(match self {
            Solid::Capsule(shape) => round(shape.get_radius(), shape.get_height()),
            Solid::Cylinder(shape) => round(shape.get_radius(), shape.get_height()),
            Solid::Sphere(shape) => Extent::centred(Vec3::splat(2.0 * shape.get_radius())),
            Solid::Box(shape) => Extent::centred(from_vector3(shape.get_size())),
            Solid::Other(shape) => {
                // The engine keeps this mesh until the shape changes.
                let bounds = shape.get_debug_mesh()?.get_aabb();
                Extent { min: from_vector3(bounds.position), max: from_vector3(bounds.end()) }
            }
        })
    }
}

impl Shapes for Dim3 {
    type Shape = Shape3;

    fn as_shape(node: Gd<Node>) -> Option<Shape3> {
        node.try_cast()
            .map(|node| Shape3::Resource(node, None))
            .or_else(|node| node.try_cast().map(Shape3::Polygon))
            .ok()
    }

    fn extent(shape: &mut Shape3) -> Option<Extent> {
        match shape {
            Shape3::Resource(node, known) if node.is_instance_valid() && !node.is_disabled() => {
                let resource = node.get_shape()?;
                known.take_if(|(id, _)| *id != resource.instance_id());
                let (_, solid) = known.get_or_insert_with(|| (resource.instance_id(), Solid::of(resource)));
                Some(solid.extent()?.moved(from_transform3(node.get_transform())))
            }
            Shape3::Polygon(node) if node.is_instance_valid() && !node.is_disabled() => {
                let (outline, half) = (node.get_polygon(), node.get_depth() / 2.0);
                let corners = outline.as_slice().iter().flat_map(|at| [-half, half].map(|z| Vec3::new(at.x, at.y, z)));
                Some(Extent::around(corners)?.moved(from_transform3(node.get_transform())))
            }
            _ => None,
        }
    }

    fn is_rounded(shape: &Shape3) -> bool {
        let resource = if let Shape3::Resource(node, _) = shape { node.get_shape() } else { None };
        resource.is_some_and(|shape| match Solid::of(shape) {
            Solid::Box(_) => false,
            Solid::Other(shape) => shape.is_class("SeparationRayShape3D"),
            Solid::Capsule(_) | Solid::Cylinder(_) | Solid::Sphere(_) => true,
        })
    }

    fn holds(shape: &mut Shape3, point: Vec3) -> bool {
        if !Self::extent(shape).is_some_and(|extent| extent.holds(point)) {
            return false;
        }
        let local = |transform| from_transform3(transform).inverse().transform_point3(point);
        match shape {
            Shape3::Resource(node, known) => {
                known.as_mut().is_some_and(|(_, solid)| solid.holds(local(node.get_transform())))
            }
            Shape3::Polygon(node) => {
                let (point, outline) = (local(node.get_transform()), node.get_polygon());
                point.z.abs() <= node.get_depth() / 2.0
                    && cover::in_polygon(point.xy(), outline.as_slice().iter().map(|corner| vec2(corner.x, corner.y)))
            }
        }
    }
}
