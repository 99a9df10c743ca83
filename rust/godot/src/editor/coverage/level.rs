//! The level as the coverage map needs it: what is stood on, what blocks sight, and what hides.

use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use stealth_core::Vec3;
use stealth_core::level::{Scenery, Stance};
use stealth_core::occluders::Mirror;
use stealth_core::occluders::mirror::{Collider, Shape, SurfaceBuilder};

use crate::editor::base::convert::from_points;
use crate::editor::base::geometry::Outline;
use crate::editor::base::parts::{Part, Role, parts};
use crate::editor::base::tree::{lineage, world_nodes};

pub struct Level {
    pub ground: Scenery,
    pub obstacles: Mirror,
    pub covers: Covers,
}

/// The covers that hide altogether, by stance.
pub struct Covers([Scenery; 2]);

impl Covers {
    pub fn conceal(&self, point: Vec3, stance: Stance) -> bool {
        self.0[stance as usize].holds(point)
    }
}

impl Level {
    /// Leaves out characters, targets and the nodes in `carriers`, since none stays where it is in the editor.
    pub fn read(scene: &Gd<Node>, carriers: impl Iterator<Item = InstanceId>) -> Level {
        let mut movers: FxHashSet<InstanceId> = carriers.collect();
        for node in world_nodes(scene) {
            if node.is_class("CharacterBody3D") {
                movers.insert(node.instance_id());
            } else if node.is_class("StealthTarget") {
                movers.extend(node.get_parent().map(|parent| parent.instance_id()));
            }
        }
        let mut parts = parts(scene);
        parts.retain(|part| !lineage(&part.node.clone().upcast()).any(|node| movers.contains(&node.instance_id())));

        let scenery = |counts: &dyn Fn(&Part) -> bool| {
            Scenery::new(parts.iter().filter(|part| counts(part)).filter_map(|part| part.solid(0)).collect())
        };
        let hides = |part: &Part| {
            part.node.is_class("StealthCover") && part.node.get("visibility").try_to().ok() == Some(0.0f64)
        };
        let covers = [scenery(&|part| hides(part) && !part.node.get("crouch_only").booleanize()), scenery(&hides)];
        let ground = scenery(&|part| part.role == Role::Collider && part.is_surface());
        Level { ground, obstacles: mirror(&parts), covers: Covers(covers) }
    }
}

fn mirror(parts: &[Part]) -> Mirror {
    let (mut mirror, mut shapes) = (Mirror::new(u32::MAX), FxHashMap::default());
    for part in parts.iter().filter(|part| matches!(part.role, Role::Collider | Role::Area)) {
        let shape = shapes.entry(Rc::as_ptr(&part.geometry)).or_insert_with(|| shape(&part.geometry.outline));
        let mut collider = Collider::new(shape.clone(), part.transform);
        (collider.layers, collider.area) = (part.layers, part.role == Role::Area);
        mirror.insert(collider);
    }
    mirror
}

fn shape(outline: &Outline) -> Shape {
    match outline {
        Outline::Box(size) => Shape::cuboid(*size),
        Outline::Capsule { radius, height } => Shape::capsule(*radius, *height),
        Outline::Cylinder { radius, height } => Shape::cylinder(*radius, *height),
        Outline::Hull(points) => Shape::hull(points),
        Outline::Faces { corners, two_sided } => SurfaceBuilder::mesh(corners.clone(), *two_sided).finish(),
        Outline::Mesh(mesh) => SurfaceBuilder::mesh(from_points(&mesh.get_faces()), false).finish(),
    }
}
