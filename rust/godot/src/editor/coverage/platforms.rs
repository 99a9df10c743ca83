//! A side-on level, for a patrol that is played in the editor. Jumps are crossed in a straight line.

use std::rc::Rc;

use godot::classes::{CharacterBody2D, ProjectSettings};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::{Corner, Terrain};
use stealth_core::glam::{Affine3A, Vec2, Vec3Swizzles};
use stealth_core::host::{
    Agility, FloorHit, PlatformGraph, PlatformHit, PlatformSearch, PlatformWorld, Platformer, find_side_path,
};
use stealth_core::occluders::Mirror;

use crate::editor::base::flat;
use crate::editor::base::tree::{cast, level_of, lineage, world_nodes};
use crate::engine::navigation::Navigator;
use crate::engine::sweeps::{Sweeper, Sweeps};
use crate::engine::{Dim, Dim2, Geometry};
use crate::server::behaviors::Spec;
use crate::server::behaviors::side_on::{SIDE, floor_hit, outward, platform_hit};

pub struct Platforms {
    floors: Floors,
    /// `None` for a guard that is no character, and keeps to its floor.
    character: Option<Character>,
}

struct Floors {
    solids: Rc<Mirror>,
    mask: u32,
}

struct Character {
    body: Body,
    agility: Agility,
    graph: PlatformGraph,
    search: PlatformSearch,
}

struct Body {
    /// It may be deleted while the map is painted.
    node: Gd<CharacterBody2D>,
    pose: Affine3A,
    /// From its feet to its origin.
    origin: Vec2,
    /// Other characters, and doors.
    passed: Vec<Rid>,
    sweeper: Sweeper<Dim2>,
}

impl Platforms {
    pub fn new(carrier: &Gd<Node>, spec: &Spec, solids: Rc<Mirror>) -> Platforms {
        let mask = carrier.get("collision_mask").try_to().unwrap_or(u32::MAX);
        Platforms { floors: Floors { solids, mask }, character: Character::read(carrier, spec) }
    }
}

impl Character {
    fn read(carrier: &Gd<Node>, spec: &Spec) -> Option<Character> {
        let node = cast::<CharacterBody2D>(carrier)?;
        let pose = flat::place(&node.clone().upcast());
        let extent = Dim2::body_extent(carrier)?.moved(Affine3A::from_mat3(pose.matrix3.into()));
        let passes = |node: &Gd<Node>| flat::is_mover(node) || lineage(node).any(|it| it.is_class("StealthDoor2D"));
        let others = world_nodes(&level_of(carrier)).into_iter().filter(passes);
        let passed = others.filter_map(|other| Dim2::body_rid(&cast(&other)?)).collect();
        let gravity = ProjectSettings::singleton().get_setting("physics/2d/default_gravity").try_to_relaxed().ok()?;
        let (mut search, mut links) = (PlatformSearch::default(), Vec::new());
        Dim2::links(&Dim2::map_of(carrier)?, &mut links);
        search.set_ladders(&links, spec.navigation_layers);
        search.most_tests = u32::MAX;
        Some(Character {
            agility: spec.agility(extent.min.x.abs().max(extent.max.x.abs()), gravity),
            body: Body { node, pose, origin: Vec2::Y * extent.max.z, passed, sweeper: Sweeper::default() },
            graph: PlatformGraph::default(),
            search,
        })
    }
}

impl Floors {
    fn cast(&self, from: Vec3, to: Vec3) -> Option<FloorHit> {
        let hit = flat::cast_ray(&self.solids, SIDE.outward(from), SIDE.outward(to), self.mask, false)?;
        Some(floor_hit(&hit))
    }

    fn walk(&self, from: Vec3, to: Vec3, visit: impl FnMut(Vec3)) {
        find_side_path(from, to, Dim2::metre(), |from, to| self.cast(from, to), visit);
    }
}

struct World<'a>(&'a Floors, &'a mut Body);

impl PlatformWorld for World<'_> {
    fn sweep(&mut self, from: Vec2, motion: Vec2) -> Option<PlatformHit> {
        let Body { node, pose, origin, passed, sweeper } = &mut *self.1;
        let [place, motion] = [from + *origin, motion].map(outward);
        let rid = (node.is_instance_valid() && node.is_inside_tree()).then(|| node.get_rid())?;
        let hit = sweeper.test_past(rid, Affine3A { translation: place.into(), ..*pose }, motion, passed)?;
        Some(platform_hit(&hit))
    }

    fn cast_down(&mut self, from: Vec2, depth: f32) -> Option<FloorHit> {
        self.0.cast(from.extend(0.0), (from - Vec2::Y * depth).extend(0.0))
    }
}

impl Terrain for Platforms {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        let Some(Character { body, agility, graph, search }) = &mut self.character else {
            return self.floors.walk(from, to, |point| path.push(point.into()));
        };
        let ends = [from.xy() - body.origin, to.xy()];
        _ = search.find_path(graph, &mut Platformer::new(&mut World(&self.floors, body), *agility), ends, path);
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        let mut floor = None;
        self.floors.walk(to, to, |point| floor = floor.or(Some(point)));
        floor
    }
}
