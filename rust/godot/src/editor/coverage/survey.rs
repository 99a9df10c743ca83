//! The work of one coverage map, in steps that are short enough to leave the editor responsive.

use std::rc::Rc;

use godot::prelude::*;
use stealth_core::level::{Aabb, BoundingVolume, Coverage, Tile};
use stealth_core::light::Lighting;
use stealth_core::occluders::Open;

use super::flat_level::FlatLevel;
use super::level::Level;
use super::patrol::Solids;
use super::sweep::Track;
use super::watcher::Watcher;
use crate::editor::base::flat;
use crate::editor::base::tree::{cast, world_nodes};
use crate::engine::convert::id_of;
use crate::engine::lights::SceneLights;
use crate::engine::{Dim2, Dim3, Geometry};
use crate::nodes::guard;
use crate::nodes::warnings::twin;
use crate::server::behaviors::Mover;

/// Seconds from one look to the next.
const MOMENT: f32 = 0.2;
/// A level that would need more gets larger tiles.
const MOST_TILES: f32 = 60_000.0;
/// The share of the progress bar for finding the floor.
const FLOOR_SHARE: f64 = 0.1;

pub struct Request {
    pub seconds: f32,
    /// In metres.
    pub tile_side: f32,
    /// Standing and crouching.
    pub heights: [f32; 2],
    /// Whether darkness hides the player. `None` goes by the scene's targets.
    pub uses_light: Option<bool>,
}

/// The tiles of a map.
#[derive(Clone, Copy)]
pub struct Grid {
    /// In world units.
    pub side: f32,
    pub is_flat: bool,
}

impl Grid {
    /// That of one tile, in square metres.
    pub fn area(self) -> f32 {
        (self.side / if self.is_flat { Dim2::metre() } else { 1.0 }).powi(2)
    }
}

enum AnyLevel {
    Solid(Box<Level>),
    Flat(Box<FlatLevel>),
}

/// Darkens a map by the scene's lights.
type Darkness = Box<dyn FnOnce(&mut Coverage)>;

pub struct Survey {
    pub grid: Grid,
    heights: [f32; 2],
    watchers: Vec<Watcher>,
    /// One look by one watcher is a step.
    looks: usize,
    looked: usize,
    darkness: Option<Darkness>,
    step: Option<SurveyStep>,
}

enum SurveyStep {
    Floor { level: AnyLevel, region: Aabb, z: f32, tiles: Vec<Tile> },
    Play(Box<Coverage>),
}

/// `None` if the scene's lights do not count.
fn darkness<D: Mover>(scene: &Gd<Node>, uses_light: Option<bool>) -> Option<Darkness> {
    let (nodes, class) = (world_nodes(scene), twin::<D>("StealthTarget"));
    let any_has = |setting: &str| nodes.iter().any(|node| node.is_class(&class) && node.get(setting).booleanize());
    let (mut lights, mut lighting) = (SceneLights::<D>::default(), Lighting::default());
    uses_light.unwrap_or_else(|| any_has("use_light")).then_some(())?;
    nodes.iter().for_each(|node| lights.update_node(id_of(node), Some(node)));
    lighting.set_uses_occluders(any_has("use_occluders"));
    // In 2D the lights are those of the guards' canvas.
    let flat_guard = nodes.iter().find(|node| D::IS_FLAT && node.is_class("StealthGuard2D"));
    lights.read(flat_guard.unwrap_or(scene), &mut lighting);
    let guards = nodes.iter().filter(|node| cast::<D::Node>(node).is_some()).filter_map(guard::spec_of);
    lighting.mask = guards.fold(0, |mask, spec| mask | spec.settings.obstacle_mask);
    Some(Box::new(move |coverage| match lighting.uses_occluders() {
        true => coverage.set_lighting_with(&lighting, lights.shadow_casters(&lighting, &mut Open)),
        false => coverage.set_lighting(&lighting),
    }))
}

impl Survey {
    /// Of the scene's 3D guards or, if it has none, its 2D ones.
    pub fn new(scene: &Gd<Node>, request: &Request) -> Result<Survey, &'static str> {
        let survey = Survey::of::<Dim3>(scene, request).or_else(|| Survey::of::<Dim2>(scene, request));
        survey.unwrap_or(Err("This scene has no enabled guard. Add a StealthGuard or a StealthGuard2D."))
    }

    fn of<D: Mover>(scene: &Gd<Node>, request: &Request) -> Option<Result<Survey, &'static str>> {
        let (tracks, nodes) = (Track::all_in(scene), world_nodes(scene));
        let read_solids = || Rc::new(flat::solids(&nodes));
        let solids = Solids::new(&read_solids);
        let watchers: Vec<Watcher> =
            nodes.iter().filter_map(|node| Watcher::read::<D>(node, &tracks, &solids)).collect();
        let haunts = watchers.iter().map(|watcher| watcher.haunt).reduce(|a, b| a.merged(&b))?;
        let carriers: Vec<InstanceId> = watchers.iter().map(|watcher| watcher.carrier).collect();
        let (region, level) = if D::IS_FLAT {
            let level = FlatLevel::read(scene, &carriers, haunts, watchers.iter().any(Watcher::is_side_on));
            (
                level.bounds.ok_or("There is no navigation mesh near the guards. Move them onto it."),
                AnyLevel::Flat(Box::new(level)),
            )
        } else {
            let level = Level::read(scene, carriers.into_iter());
            let region = level.ground.aabb().and_then(|all| all.intersection(&haunts));
            (
                region.ok_or("There is no floor near the guards. Give the floor a collider, and show it."),
                AnyLevel::Solid(Box::new(level)),
            )
        };
        Some(region.map(|region| {
            let side =
                (request.tile_side * D::metre()).max((region.extents().x * region.extents().z / MOST_TILES).sqrt());
            let z = ((region.mins.z / side).floor() + 0.5) * side;
            Survey {
                grid: Grid { side, is_flat: D::IS_FLAT },
                heights: request.heights,
                looks: (request.seconds / MOMENT).round().max(1.0) as usize * watchers.len(),
                looked: 0,
                darkness: darkness::<D>(scene, request.uses_light),
                watchers,
                step: Some(SurveyStep::Floor { level, region, z, tiles: Vec::new() }),
            }
        }))
    }

    /// How many guards have a route and no navigation mesh to walk it on.
    pub fn stranded(&mut self) -> usize {
        self.watchers.iter_mut().map(Watcher::is_stranded).filter(|stranded| *stranded).count()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.step {
            Some(SurveyStep::Floor { region, z, .. }) => {
                FLOOR_SHARE * f64::from((z - region.mins.z) / (region.extents().z + self.grid.side)).clamp(0.0, 1.0)
            }
            _ => FLOOR_SHARE + (1.0 - FLOOR_SHARE) * self.looked as f64 / self.looks as f64,
        }
    }

    /// Surveys one row of the floor, or takes one look. The last step gives the result.
    pub fn step(&mut self) -> Option<Box<Coverage>> {
        self.step = Some(match self.step.take()? {
            SurveyStep::Floor { level, region, z, tiles } if z - self.grid.side / 2.0 >= region.maxs.z => {
                let mut coverage = Box::new(match level {
                    AnyLevel::Solid(level) => {
                        let Level { obstacles, covers, .. } = *level;
                        Coverage::new(tiles, obstacles, self.heights, |point, stance| covers.conceal(point, stance))
                    }
                    AnyLevel::Flat(level) => {
                        let (obstacles, conceals) = level.into_parts();
                        Coverage::flat(tiles, obstacles, Dim2::metre(), conceals)
                    }
                });
                self.darkness.take().into_iter().for_each(|darken| darken(&mut coverage));
                SurveyStep::Play(coverage)
            }
            SurveyStep::Floor { level, region, z, mut tiles } => {
                let row = Aabb::new(region.mins.with_z(z), region.maxs.with_z(z));
                match &level {
                    AnyLevel::Solid(level) => tiles.extend(level.ground.floor(&row, self.grid.side, self.heights[1])),
                    AnyLevel::Flat(level) => tiles.extend(level.floor(&row, self.grid.side)),
                }
                SurveyStep::Floor { level, region, z: z + self.grid.side, tiles }
            }
            SurveyStep::Play(coverage) if self.looked == self.looks => return Some(coverage),
            SurveyStep::Play(mut coverage) => {
                let (moment, watcher) = (self.looked / self.watchers.len(), self.looked % self.watchers.len());
                if watcher == 0 {
                    coverage.next_moment();
                }
                let seconds = (moment as f64 + 0.5) * f64::from(MOMENT);
                self.watchers[watcher].advance(seconds, MOMENT).inspect(|guard| coverage.watch(guard));
                self.looked += 1;
                SurveyStep::Play(coverage)
            }
        });
        None
    }
}
