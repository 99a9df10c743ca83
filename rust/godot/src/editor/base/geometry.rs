//! Reads shapes and meshes, each once however often it is used.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::{
    BoxMesh, BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, Mesh, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Vec3;
use stealth_core::level::{self, Form};

use super::convert::{from_aabb, from_points, from_vector3};

/// Half the side of the square that stands for an endless plane.
const HORIZON: f32 = 2048.0;

pub enum Outline {
    /// From face to face.
    Box(Vec3),
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull(Vec<Vec3>),
    /// Three corners to a triangle, clockwise from the front.
    Faces {
        corners: Vec<Vec3>,
        two_sided: bool,
    },
    /// Fetching its triangles is slow, and its bounds do not need them.
    Mesh(Gd<Mesh>),
}

pub struct Geometry {
    pub outline: Outline,
    form: OnceCell<Option<Form>>,
}

impl Geometry {
    pub fn new(outline: Outline) -> Rc<Geometry> {
        Rc::new(Geometry { outline, form: OnceCell::new() })
    }

    /// `None` if it is empty or flat.
    pub fn form(&self) -> Option<Form> {
        let build = || match &self.outline {
            Outline::Box(size) => Some(Form::cuboid(size.abs() / 2.0)),
            Outline::Capsule { radius, height } if *height <= 2.0 * radius => Some(Form::ball(*radius)),
            Outline::Capsule { radius, height } => Some(Form::capsule(*radius, *height)),
            Outline::Cylinder { radius, height } => Some(Form::cylinder(*radius, *height)),
            Outline::Hull(points) => Form::hull(points),
            Outline::Faces { corners, .. } => Form::triangles(corners),
            Outline::Mesh(mesh) => Form::triangles(&from_points(&mesh.get_faces())),
        };
        self.form.get_or_init(build).clone()
    }

    pub fn aabb(&self) -> Option<level::Aabb> {
        let centred = |size: Vec3| Some(level::Aabb::from_half_extents(Vec3::ZERO, size.abs() / 2.0));
        match &self.outline {
            Outline::Box(size) => centred(*size),
            Outline::Capsule { radius, height } | Outline::Cylinder { radius, height } => {
                centred(Vec3::splat(2.0 * radius).with_y(*height))
            }
            Outline::Hull(all) | Outline::Faces { corners: all, .. } => {
                (!all.is_empty()).then(|| level::Aabb::from_points(all.iter().copied()))
            }
            Outline::Mesh(mesh) => (mesh.get_surface_count() > 0).then(|| from_aabb(mesh.get_aabb())),
        }
    }
}

#[derive(Default)]
pub struct Library(FxHashMap<InstanceId, Option<Rc<Geometry>>>);

impl Library {
    /// `None` for a separation ray, which has no body.
    pub fn shape(&mut self, shape: Gd<Shape3D>) -> Option<Rc<Geometry>> {
        self.0.entry(shape.instance_id()).or_insert_with(|| outline_of(shape).map(Geometry::new)).clone()
    }

    pub fn mesh(&mut self, mesh: Gd<Mesh>) -> Option<Rc<Geometry>> {
        let id = mesh.instance_id();
        let outline = || match mesh.try_cast::<BoxMesh>() {
            Ok(cuboid) if !cuboid.get_flip_faces() => Outline::Box(from_vector3(cuboid.get_size())),
            Ok(room) => Outline::Mesh(room.upcast()),
            Err(mesh) => Outline::Mesh(mesh),
        };
        self.0.entry(id).or_insert_with(|| Some(Geometry::new(outline()))).clone()
    }
}

fn outline_of(shape: Gd<Shape3D>) -> Option<Outline> {
    Some(match_class! { shape,
        it @ BoxShape3D => Outline::Box(from_vector3(it.get_size())),
        it @ SphereShape3D => Outline::Capsule { radius: it.get_radius(), height: 2.0 * it.get_radius() },
        it @ CapsuleShape3D => Outline::Capsule { radius: it.get_radius(), height: it.get_height() },
        it @ CylinderShape3D => Outline::Cylinder { radius: it.get_radius(), height: it.get_height() },
        it @ ConvexPolygonShape3D => Outline::Hull(from_points(&it.get_points())),
        it @ ConcavePolygonShape3D => {
            Outline::Faces { corners: from_points(&it.get_faces()), two_sided: it.is_backface_collision_enabled() }
        },
        it @ HeightMapShape3D => terrain(&it),
        it @ WorldBoundaryShape3D => boundary(it.get_plane())?,
        _ => return None,
    })
}

fn terrain(shape: &Gd<HeightMapShape3D>) -> Outline {
    let (width, depth, heights) =
        (shape.get_map_width() as usize, shape.get_map_depth() as usize, shape.get_map_data());
    let centre = Vec3::new(width as f32 - 1.0, 0.0, depth as f32 - 1.0) / 2.0;
    let corner = |x: usize, z: usize| Vec3::new(x as f32, heights.get(z * width + x).unwrap_or(0.0), z as f32) - centre;
    let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    let squares = cells.map(|(x, z)| [corner(x - 1, z - 1), corner(x, z - 1), corner(x, z), corner(x - 1, z)]);
    Outline::Faces { corners: squares.flat_map(split).collect(), two_sided: false }
}

fn boundary(plane: Plane) -> Option<Outline> {
    let normal = from_vector3(plane.normal).try_normalize()?;
    let along = normal.any_orthonormal_vector() * HORIZON;
    let across = along.cross(normal);
    let square = [-along - across, along - across, along + across, across - along];
    Some(Outline::Faces { corners: split(square.map(|corner| corner + normal * plane.d)).into(), two_sided: false })
}

fn split([a, b, c, d]: [Vec3; 4]) -> [Vec3; 6] {
    [a, b, d, b, c, d]
}
