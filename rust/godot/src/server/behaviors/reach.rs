//! Explains set-ups in which a guard cannot get somewhere. It needs no server, and so serves the editor too.

use godot::classes::{Engine, ProjectSettings, TileData, TileMapLayer};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, Vec3Swizzles};

use super::Mover;
use super::entry::Spec;
use super::maps::MapCopy;
use super::route::RouteNodes;
use crate::engine::convert::from_vector2;
use crate::engine::navigation::Map;
use crate::engine::sweeps::Sweeper;
use crate::engine::{report, tree};
use stealth_core::behavior::Route;

/// How far from the end of a path a doorway is sought, in metres.
const DOORWAY_RANGE: f32 = 25.0;
/// So many tiles that have both a wall and navigation are checked against the map, since a script may have removed
/// that.
const MOST_TILES: usize = 8;
/// With more doors than this, it takes too long to rule them all out.
const MOST_DOORS: usize = 40;

/// A guard on its navigation map.
pub struct Reach<'a, D: Mover> {
    body: Gd<D::Node>,
    spec: &'a Spec,
    map: Map,
}

impl<'a, D: Mover> Reach<'a, D> {
    /// `None` until the map has been built.
    pub fn of(body: &Gd<Node>, spec: &'a Spec) -> Option<Self> {
        let map = D::map(spec.map.map_or_else(|| D::world_map(body), |map| D::map_exists(map).then_some(map))?);
        let body = body.clone().try_cast().ok().filter(|body| tree::in_tree(body).is_some())?;
        (D::map_version(&map) > 0).then_some(Reach { body, spec, map })
    }

    fn path(&self, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
        let mut path = Vec::new();
        if from.is_finite() {
            D::find_path(&self.map, self.spec.navigation_layers, from, to, &mut path);
        }
        Some([path.first()?.position, path.last()?.position])
    }

    /// Why no path leads to a place, if that is the level's mistake: the bake sealed a doorway, or it is a waypoint.
    pub fn why_cut_off(&self, place: Vec3) -> Option<String> {
        let (here, slack) = (D::position(&self.body), self.spec.settings.stop_distance + D::metre());
        let [start, end] = self.path(here, place)?;
        let is_near = |a: Vec3, b: Vec3| a.xz().distance(b.xz()) <= slack && (a.y - b.y).abs() <= 2.0 * D::metre();
        let nearest = D::closest_point(&self.map, place)?;
        let is_there = |end: Vec3| is_near(end, place) || is_near(end, nearest);
        (!is_there(end) && start.xz().distance(here.xz()) <= 2.0 * D::metre()).then_some(())?;
        (!self.leads_through_doors(start, &|from| self.path(from, place).is_some_and(|[_, end]| is_there(end))))
            .then_some(())?;
        let (stops, mut nodes) = (Default::default(), RouteNodes::<D>::default());
        let route = nodes.read(self.spec.route, true, &stops, self.spec.settings.space);
        let is_it =
            |index: &usize| route.waypoint(*index).is_some_and(|it| it.position.distance(place) < 0.1 * D::metre());
        let index = (0..route.count()).find(is_it);
        let what = index.map_or("its destination".into(), |index| format!("waypoint {index} of its route"));
        let problem = format!("No path leads to {what} at {}, so the guard cannot reach it", shown::<D>(place));
        match self.sealed_doorway(end) {
            Some(doorway) => Some(format!(
                "{problem}: the bake sealed the doorway at {}, although its body fits through. Lower the navigation \
                 mesh's agent_radius{}, widen the doorway, or add a StealthDoor or a NavigationLink{}.",
                shown::<D>(doorway),
                if D::IS_FLAT { "" } else { " and cell_size" },
                D::NAME
            )),
            None => index.map(|_| {
                format!("{problem} and skips it. Move the waypoint, or join the two parts of the navigation mesh.")
            }),
        }
    }

    /// Whether doors lead from a place to one that `is_goal`. They link sealed doorways only while the game runs.
    fn leads_through_doors(&self, start: Vec3, is_goal: &dyn Fn(Vec3) -> bool) -> bool {
        let (node, class) =
            (self.body.clone().upcast::<Node>(), if D::IS_FLAT { "StealthDoor2D" } else { "StealthDoor" });
        let mut doors: Vec<[Vec3; 2]> = Vec::new();
        let Some(root) = tree::edited_root(&node).or_else(|| node.get_viewport().map(Gd::upcast)) else { return false };
        tree::walk(&root, &mut |node| {
            let pose = node.is_class(class).then(|| D::pose_of(&node.clone().try_cast().ok()?, false)).flatten();
            let side = |by: f32| D::closest_point(&self.map, pose?.origin + pose?.forward * by * D::metre());
            doors.extend(side(1.0).zip(side(-1.0)).map(<[Vec3; 2]>::from));
        });
        let leads =
            |from: Vec3, to: Vec3| self.path(from, to).is_some_and(|[_, end]| end.distance(to) < 0.3 * D::metre());
        let mut open = vec![start];
        while let Some(from) = open.pop().filter(|_| doors.len() <= MOST_DOORS) {
            if is_goal(from) {
                return true;
            }
            doors
                .retain(|sides| (0..2).find(|at| leads(from, sides[*at])).map(|at| open.push(sides[1 - at])).is_none());
        }
        doors.len() > MOST_DOORS
    }

    /// A gap in the mesh between two walls, which the body fits through, and beyond which no path from `end` leads.
    fn sealed_doorway(&self, end: Vec3) -> Option<Vec3> {
        let setting = format!("physics/{}/run_on_separate_thread", D::NAME.to_lowercase());
        let is_threaded = ProjectSettings::singleton().get_setting_with_override(&setting).booleanize();
        let may_sweep = tree::in_editor() || !is_threaded || Engine::singleton().is_in_physics_frame();
        let is_in_space = tree::in_editor() || self.body.upcast_ref::<Node>().can_process();
        let body = D::body_rid(&self.body).filter(|_| may_sweep && is_in_space)?;
        let (mut copy, mut sweeper) = (MapCopy::new::<D>(self.map.rid), Sweeper::<D>::default());
        copy.read::<D>();
        let (pose, layers) = (D::transform(&self.body), self.spec.navigation_layers);
        let own = copy.mesh.floor_below(pose.translation.into(), layers, |_| false)?.0;
        let lift = Vec3::Y * (pose.translation.y - own.y + if D::IS_FLAT { 0.0 } else { 0.1 });
        let mut is_stopped = |from: Vec3, by: Vec3| {
            sweeper.test(body, Affine3A { translation: (from + lift).into(), ..pose }, by.with_y(0.0), false).is_some()
        };
        let leads =
            |from: Vec3, to: Vec3| self.path(from, to).is_some_and(|[_, end]| end.distance(to) < 0.3 * D::metre());
        let doorways = copy.mesh.gaps(end, DOORWAY_RANGE * D::metre(), layers).into_iter().filter(|&[near, far]| {
            let (middle, side) = (near.midpoint(far), (far - near).cross(Vec3::Y).normalize_or_zero() * D::metre());
            !is_stopped(near, far - near) && is_stopped(middle, side) && is_stopped(middle, -side)
        });
        // Each path that fails searches a whole part of the map.
        let mut tried: Vec<Vec3> = Vec::new();
        let apart = doorways.filter(|[near, _]| {
            let is_new = tried.iter().all(|known| known.distance(*near) > 0.5 * D::metre());
            tried.extend(is_new.then_some(*near));
            is_new
        });
        let [near, far] = apart.take(32).find(|&[near, far]| leads(end, near) && !leads(end, far))?;
        Some(near.midpoint(far))
    }

    /// The warning for a tile that has navigation where this or another layer has a wall.
    pub fn tiles_under_walls(&self) -> Option<String> {
        let (mask, mut layers) = (D::collision_mask(&self.body).filter(|_| D::IS_FLAT)?, Vec::new());
        let node = self.body.clone().upcast::<Node>();
        let root = tree::edited_root(&node).or_else(|| node.get_viewport().map(Gd::upcast))?;
        tree::walk(&root, &mut |node| layers.extend(node.clone().try_cast::<TileMapLayer>().ok()));
        layers.retain(|layer| layer.is_enabled() && layer.get_tile_set().is_some());
        let floors = layers.iter().filter(|layer| layer.is_navigation_enabled());
        let pairs =
            floors.flat_map(|floor| layers.iter().filter(|it| it.is_collision_enabled()).map(move |it| (floor, it)));
        let suspects = pairs.flat_map(|(floor, walls)| {
            let (tiles, solids) = (floor.get_tile_set(), walls.get_tile_set());
            let walked: Vec<i32> = tiles
                .iter()
                .flat_map(|it| {
                    (0..it.get_navigation_layers_count())
                        .filter(|at| it.get_navigation_layer_layers(*at) & self.spec.navigation_layers != 0)
                })
                .collect();
            let solid: Vec<i32> = solids
                .iter()
                .flat_map(|it| {
                    (0..it.get_physics_layers_count())
                        .filter(|at| it.get_physics_layer_collision_layer(*at) & mask != 0)
                })
                .collect();
            let cells = if walked.is_empty() || solid.is_empty() { Array::new() } else { walls.get_used_cells() };
            (0..cells.len()).filter_map(move |at| {
                let cell = cells.get(at)?;
                walls.get_cell_tile_data(cell).filter(|tile| covers_middle(tile, &solid))?;
                let place = walls.to_global(walls.map_to_local(cell));
                let under = floor.get_cell_tile_data(floor.local_to_map(floor.to_local(place)))?;
                walked
                    .iter()
                    .any(|at| under.get_navigation_polygon(*at).is_some())
                    .then_some((floor, walls, cell, place))
            })
        });
        let is_walkable = |place: Vec3| D::closest_point(&self.map, place).is_some_and(|it| it.distance(place) < 0.1);
        let (floor, walls, cell, _) = suspects.take(MOST_TILES).find(|it| is_walkable(from_vector2(it.3)))?;
        Some(format!(
            "The tile navigation of {} runs under a wall of {}, as at its cell {cell}, so paths lead through walls. Erase \
             the floor tiles under walls, or turn off navigation_enabled and bake a NavigationRegion2D.",
            report::name_of(&floor.clone().upcast()),
            report::name_of(&walls.clone().upcast())
        ))
    }
}

fn covers_middle(tile: &Gd<TileData>, physics_layers: &[i32]) -> bool {
    physics_layers.iter().any(|&layer| {
        (0..tile.get_collision_polygons_count(layer)).any(|polygon| {
            let outline = tile.get_collision_polygon_points(layer, polygon);
            let corners = outline.as_slice().iter().map(|corner| from_vector2(*corner).xz());
            stealth_core::cover::in_polygon(Default::default(), corners)
        })
    })
}

/// A position to a tenth of a unit.
fn shown<D: Mover>(position: Vec3) -> D::Vector {
    D::from_core((position * 10.0).round() / 10.0)
}
