//! A level's geometry, read from its nodes. The editor's physics does not follow moved nodes, so it is never asked.

use std::rc::Rc;

use godot::classes::csg_shape_3d::Operation;
use godot::classes::{
    CollisionObject3D, CollisionPolygon3D, CollisionShape3D, CsgBox3D, CsgShape3D, Geometry2D, GridMap, Mesh,
    MeshInstance3D, PhysicsBody3D, Shape3D,
};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::level::{self, BoundingVolume, Bounds, Scenery, Solid};

use super::convert::{from_transform3, from_vector3};
use super::geometry::{Geometry, Library, Outline};
use super::tree::{cast, is_shown, lineage, place, world_nodes};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Collision of a body, of CSG or of a grid map.
    Collider,
    /// The shape of an area.
    Area,
    /// Something that is only seen.
    Visual,
    /// The box round a CSG shape under another, whose root has the real form of them all.
    Brush,
}

/// One placed shape or mesh.
#[derive(Clone)]
pub struct Part {
    /// The body or area that it belongs to, or else the node that draws it.
    pub node: Gd<Node3D>,
    pub role: Role,
    pub layers: u32,
    pub geometry: Rc<Geometry>,
    pub transform: Affine3A,
}

impl Part {
    pub fn solid(&self, owner: usize) -> Option<Solid> {
        Solid::new(owner, self.geometry.form()?, self.transform)
    }

    /// Whether it is a CSG shape that takes away from others.
    fn cuts(&self) -> bool {
        self.node.clone().try_cast::<CsgShape3D>().is_ok_and(|csg| csg.get_operation() != Operation::UNION)
    }

    /// Whether props land on it: what is shown and collides, and meshes that have no collision to stand for them.
    pub fn is_surface(&self) -> bool {
        let has_shapes = |node: &Gd<Node>| cast::<PhysicsBody3D>(node).is_some_and(|body| owns_shapes(&body.upcast()));
        let node = self.node.clone().upcast::<Node>();
        let is_bare = || !lineage(&node).chain(node.get_children().iter_shared()).any(|n| has_shapes(&n));
        (self.role == Role::Collider || (self.role == Role::Visual && is_bare())) && is_shown(&self.node)
    }
}

/// Whether a body or area has any shape, from a child node or a script.
pub fn owns_shapes(object: &Gd<CollisionObject3D>) -> bool {
    !object.get_shape_owners().is_empty()
}

/// The enabled shapes and the meshes at and below `root`.
pub fn parts(root: &Gd<Node>) -> Vec<Part> {
    let mut reader = Reader::default();
    world_nodes(root).into_iter().for_each(|node| reader.read(node));
    reader.parts
}

/// The surfaces of a level. Those under one of `props` have its index as their owner.
pub fn surfaces(level: &Gd<Node>, props: &[Gd<Node3D>]) -> Scenery {
    let owners: rustc_hash::FxHashMap<_, _> = props.iter().map(Gd::instance_id).zip(0..).collect();
    let owner = |part: &Part| {
        let found = || lineage(&part.node.clone().upcast()).find_map(|node| owners.get(&node.instance_id()).copied());
        (!props.is_empty()).then(found).flatten().unwrap_or(props.len())
    };
    // A CSG root's mesh is read without the props that are part of it, whose brushes stand in for them.
    let is_joined = |prop: &Gd<CsgShape3D>| prop.is_visible() && csg_root_above(prop.clone().upcast()).is_some();
    let mut joined: Vec<_> = props.iter().filter_map(|prop| prop.clone().try_cast().ok()).filter(is_joined).collect();
    let brushes: Vec<Part> = joined.iter().flat_map(|prop| parts(&prop.clone().upcast())).collect();
    joined.iter_mut().for_each(|prop| show_csg(prop, false));
    let mut solids = parts(level);
    joined.iter_mut().for_each(|prop| show_csg(prop, true));
    solids.retain(Part::is_surface);
    solids.extend(brushes.into_iter().filter(|part| part.role == Role::Brush && !part.cuts()));
    Scenery::new(solids.iter().filter_map(|part| part.solid(owner(part))).collect())
}

fn show_csg(shape: &mut Gd<CsgShape3D>, is_visible: bool) {
    shape.set_visible(is_visible);
    // Outside a tree, that alone does not outdate the root's mesh.
    let operation = shape.get_operation();
    shape.set_operation(operation);
}

/// The root of a CSG shape that is not one itself. Unlike `is_root_shape`, this holds outside a tree too.
fn csg_root_above(node: Gd<Node>) -> Option<Gd<CsgShape3D>> {
    lineage(&node).map_while(|node| cast::<CsgShape3D>(&node)).skip(1).last()
}

/// The box round a node's meshes and colliders; with neither, round its areas; else its origin.
/// `None` if its transform has collapsed or is not finite.
pub fn bounds(node: &Gd<Node3D>) -> Option<Bounds> {
    let transform = place(node);
    let to_own = Some(transform.inverse()).filter(Affine3A::is_finite)?;
    let parts = parts(&node.clone().upcast());
    let round = |counts: &dyn Fn(&Part) -> bool| {
        let own =
            |part: &Part| Some(Bounds { local: part.geometry.aabb()?, transform: to_own * part.transform }.aabb());
        let boxes = parts.iter().filter(|part| counts(part)).filter_map(own);
        boxes.filter(|aabb| aabb.extents().is_finite()).reduce(|a, b| a.merged(&b))
    };
    let is_body = |part: &Part| part.role == Role::Collider || (part.role == Role::Visual && part.node.is_visible());
    let local = round(&is_body)
        .or_else(|| round(&|part| part.node == *node || !part.cuts()))
        .unwrap_or(level::Aabb::new(Vec3::ZERO, Vec3::ZERO));
    Some(Bounds { local, transform })
}

#[derive(Default)]
struct Reader {
    library: Library,
    parts: Vec<Part>,
    built: rustc_hash::FxHashSet<InstanceId>,
}

impl Reader {
    fn read(&mut self, node: Gd<Node>) {
        match_class! { node,
            it @ CollisionShape3D => {
                let geometry = it.get_shape().filter(|_| !it.is_disabled()).and_then(|shape| self.library.shape(shape));
                self.add_shapes(&it.upcast(), geometry);
            },
            it @ CollisionPolygon3D => self.add_shapes(&it.clone().upcast(), prisms(&it)),
            // A view cone is a picture of the level, not a part of it.
            it @ MeshInstance3D => if !it.is_class("FovMesh3D") {
                let geometry = it.get_mesh().and_then(|mesh| self.library.mesh(mesh));
                self.add(&it.upcast(), Role::Visual, 0, geometry, Affine3A::IDENTITY);
            },
            it @ CsgShape3D => self.add_csg(it),
            it @ GridMap => self.add_grid(&it),
            _ => {},
        }
    }

    fn add(&mut self, node: &Gd<Node3D>, role: Role, layers: u32, geometry: Option<Rc<Geometry>>, own: Affine3A) {
        let part = |geometry| Part { node: node.clone(), role, layers, geometry, transform: place(node) * own };
        self.parts.extend(geometry.map(part));
    }

    fn add_shapes(&mut self, node: &Gd<Node3D>, geometries: impl IntoIterator<Item = Rc<Geometry>>) {
        let Some(object) = node.get_parent().and_then(|parent| cast::<CollisionObject3D>(&parent)) else { return };
        let role = if object.clone().try_cast::<PhysicsBody3D>().is_ok() { Role::Collider } else { Role::Area };
        let (layers, own) = (object.get_collision_layer(), from_transform3(node.get_transform()));
        let object = object.upcast();
        geometries.into_iter().for_each(|geometry| self.add(&object, role, layers, Some(geometry), own));
    }

    fn add_csg(&mut self, csg: Gd<CsgShape3D>) {
        let (root, node) = (csg_root_above(csg.clone().upcast()), csg.clone().upcast());
        let is_plain = !csg.get_children().iter_shared().any(|child| cast::<CsgShape3D>(&child).is_some());
        let cuboid = csg.clone().try_cast::<CsgBox3D>().ok().filter(|cuboid| is_plain && !cuboid.get_flip_faces());
        let mut geometry = cuboid.map(|cuboid| Geometry::new(Outline::Box(from_vector3(cuboid.get_size()))));
        let mut own = Affine3A::IDENTITY;
        if geometry.is_none() {
            self.build_csg(root.clone().unwrap_or_else(|| csg.clone()));
            geometry = if root.is_some() {
                own.translation = from_vector3(csg.get_aabb().center()).into();
                Some(Geometry::new(Outline::Box(from_vector3(csg.get_aabb().size))))
            } else {
                csg.get_meshes().get(1).and_then(|mesh| self.library.mesh(mesh.try_to().ok()?))
            };
        }
        let role = if csg.is_using_collision() { Role::Collider } else { Role::Visual };
        self.add(&node, if root.is_some() { Role::Brush } else { role }, csg.get_collision_layer(), geometry, own);
    }

    /// The engine builds the mesh at the end of a frame inside a tree, which may not have come since the last edit.
    fn build_csg(&mut self, mut root: Gd<CsgShape3D>) {
        if self.built.insert(root.instance_id()) && root.has_method("_update_shape") {
            root.call("_update_shape", &[]);
        }
    }

    fn add_grid(&mut self, grid: &Gd<GridMap>) {
        let Some(items) = grid.get_mesh_library() else { return };
        let (node, layers) = (grid.clone().upcast(), grid.get_collision_layer());
        for &item in items.get_item_list().as_slice() {
            // The list alternates between a shape and its transform.
            let listed: Vec<Variant> = items.get_item_shapes(item).iter_shared().collect();
            let shapes = listed.chunks_exact(2).filter_map(|pair| {
                let shape: Gd<Shape3D> = pair[0].try_to().ok()?;
                Some((Role::Collider, self.library.shape(shape), from_transform3(pair[1].try_to().ok()?)))
            });
            let mut pieces: Vec<_> = shapes.collect();
            if pieces.is_empty() {
                let mesh = items.get_item_mesh(item).and_then(|mesh: Gd<Mesh>| self.library.mesh(mesh));
                pieces.push((Role::Visual, mesh, from_transform3(items.get_item_mesh_transform(item))));
            }
            for cell in grid.get_used_cells_by_item(item).iter_shared() {
                let basis = grid.get_cell_item_basis(cell).scaled(Vector3::ONE * grid.get_cell_scale());
                let cell = from_transform3(Transform3D::new(basis, grid.map_to_local(cell)));
                pieces
                    .iter()
                    .for_each(|(role, geometry, own)| self.add(&node, *role, layers, geometry.clone(), cell * *own));
            }
        }
    }
}

/// The convex pieces of an extruded polygon.
fn prisms(node: &Gd<CollisionPolygon3D>) -> Vec<Rc<Geometry>> {
    let (polygon, half) = (node.get_polygon(), node.get_depth() / 2.0);
    if node.is_disabled() || polygon.len() < 3 {
        return Vec::new();
    }
    let prism = |piece: PackedVector2Array| {
        let corners = piece.as_slice().iter().flat_map(|at| [-half, half].map(|z| Vec3::new(at.x, at.y, z)));
        Geometry::new(Outline::Hull(corners.collect()))
    };
    Geometry2D::singleton().decompose_polygon_in_convex(&polygon).iter_shared().map(prism).collect()
}
