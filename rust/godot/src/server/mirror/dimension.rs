//! The shapes and the builders of 2D and of 3D.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Vec2;
use stealth_core::occluders::mirror::{Shape, SurfaceBuilder};

use super::bodies::Bodies;
use super::reading::Reader;
use super::shape_cache::PendingShape;
use super::{cells::CellReader, csg, grid_map::GridCells, tile_map::TileCells};
use crate::engine::convert::{from_pixels, from_vector3};
use crate::engine::{Dim2, Dim3, is_godot_physics_3d};

/// How a dimension's shapes are copied.
pub trait Mirrored: Bodies {
    /// A shape that is as cheap to read again as to look up. Any other is handed back.
    fn plain_shape(resource: Gd<Self::Resource>) -> Result<Shape, Gd<Self::Resource>>;
    /// Any other shape, and the steps that it has taken so far.
    fn costly_shape(resource: &Gd<Self::Resource>) -> (PendingShape, usize);
    /// About how many triangles or segments a costly shape is built from, which is quick to tell.
    fn triangles_of(resource: &Gd<Self::Resource>) -> usize;
    /// The reader of a node that makes bodies of its own.
    fn builder(node: Gd<Node>) -> Option<Box<dyn Reader>>;
    /// Whether the physics engine refuses to shear a shape or to squash a round one.
    fn has_rigid_shapes() -> bool;
}

/// Tries each class in turn, and gives the object back if it is of none.
macro_rules! by_class {
    ($object:expr, $($name:ident: $class:ty => $value:expr,)*) => {
        Err($object)$(.or_else(|object: Gd<_>| object.try_cast::<$class>().map(|$name| $value)))*
    };
}

/// Rays pass through a separation ray, as they do through a mesh with no triangles.
fn nothing() -> (PendingShape, usize) {
    (SurfaceBuilder::mesh(Vec::new(), false).into(), 0)
}

pub fn points_3d(points: &PackedVector3Array) -> Vec<Vec3> {
    points.as_slice().iter().copied().map(from_vector3).collect()
}

pub fn points_2d(points: &PackedVector2Array) -> Vec<Vec2> {
    points.as_slice().iter().copied().map(flat).collect()
}

fn flat(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Mirrored for Dim3 {
    fn plain_shape(resource: Gd<Shape3D>) -> Result<Shape, Gd<Shape3D>> {
        by_class!(resource,
            shape: BoxShape3D => Shape::cuboid(from_vector3(shape.get_size())),
            shape: CapsuleShape3D => Shape::capsule(shape.get_radius(), shape.get_height()),
            shape: CylinderShape3D => Shape::cylinder(shape.get_radius(), shape.get_height()),
            shape: SphereShape3D => Shape::sphere(shape.get_radius()),
        )
    }

    fn costly_shape(resource: &Gd<Shape3D>) -> (PendingShape, usize) {
        by_class!(resource.clone(),
            shape: ConvexPolygonShape3D => {
                let points = points_3d(&shape.get_points());
                (PendingShape::Done(Shape::hull(&points)), 4 * points.len())
            },
            shape: ConcavePolygonShape3D => {
                let corners = points_3d(&shape.get_faces());
                let steps = corners.len() / 100;
                (SurfaceBuilder::mesh(corners, shape.is_backface_collision_enabled()).into(), steps)
            },
            shape: HeightMapShape3D => {
                let heights = shape.get_map_data().to_vec();
                let steps = heights.len() / 200;
                // Jolt stops a ray from below too.
                (SurfaceBuilder::heightmap(heights, shape.get_map_width() as usize, !is_godot_physics_3d()).into(), steps)
            },
            shape: WorldBoundaryShape3D => {
                let plane = shape.get_plane();
                // Jolt in Godot 4.6 puts the plane at minus its distance, which no later version need keep.
                let is_certain = plane.d == 0.0 || is_godot_physics_3d();
                let half_space = Shape::half_space(from_vector3(plane.normal), plane.d);
                (PendingShape::Done(if is_certain { half_space } else { Shape::unknown() }), 0)
            },
            _shape: SeparationRayShape3D => nothing(),
        )
        .unwrap_or((PendingShape::Done(Shape::unknown()), 0))
    }

    fn triangles_of(resource: &Gd<Shape3D>) -> usize {
        by_class!(resource.clone(),
            shape: ConcavePolygonShape3D => shape.get_faces().len() / 3,
            // Three by three cells are added as one.
            shape: HeightMapShape3D => shape.get_map_data().len() / 9,
        )
        .unwrap_or(0)
    }

    fn builder(node: Gd<Node>) -> Option<Box<dyn Reader>> {
        by_class!(node,
            shape: CsgShape3D => Box::new(csg::CsgReader::new(shape)) as Box<dyn Reader>,
            map: GridMap => Box::new(CellReader::new(GridCells::new(map))) as _,
            body: SoftBody3D => Box::new(csg::SoftReader(body)) as _,
        )
        .ok()
    }

    fn has_rigid_shapes() -> bool {
        !is_godot_physics_3d()
    }
}

impl Mirrored for Dim2 {
    fn plain_shape(resource: Gd<Shape2D>) -> Result<Shape, Gd<Shape2D>> {
        by_class!(resource,
            shape: RectangleShape2D => Shape::rectangle(flat(shape.get_size())),
            shape: CircleShape2D => Shape::sphere(shape.get_radius()),
            shape: CapsuleShape2D => Shape::stadium(shape.get_radius(), shape.get_height()),
        )
    }

    fn costly_shape(resource: &Gd<Shape2D>) -> (PendingShape, usize) {
        by_class!(resource.clone(),
            shape: ConvexPolygonShape2D => {
                let corners = points_2d(&shape.get_points());
                (PendingShape::Done(Shape::polygon(&corners)), corners.len())
            },
            shape: ConcavePolygonShape2D => (SurfaceBuilder::segments(points_2d(&shape.get_segments())).into(), 0),
            shape: SegmentShape2D => (SurfaceBuilder::segments(vec![flat(shape.get_a()), flat(shape.get_b())]).into(), 0),
            shape: WorldBoundaryShape2D => {
                (PendingShape::Done(Shape::half_space(from_pixels(shape.get_normal()), shape.get_distance())), 0)
            },
            _shape: SeparationRayShape2D => nothing(),
        )
        .unwrap_or((PendingShape::Done(Shape::unknown()), 0))
    }

    fn triangles_of(resource: &Gd<Shape2D>) -> usize {
        resource.clone().try_cast::<ConcavePolygonShape2D>().map_or(0, |shape| shape.get_segments().len() / 2)
    }

    /// A `TileMap` needs no reader: its layers are internal `TileMapLayer` nodes.
    fn builder(node: Gd<Node>) -> Option<Box<dyn Reader>> {
        Some(Box::new(CellReader::new(TileCells::new(node.try_cast().ok()?))))
    }

    fn has_rigid_shapes() -> bool {
        false
    }
}
