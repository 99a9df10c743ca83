//! The work of one coverage map, in steps that are short enough to leave the editor responsive.

use godot::prelude::*;
use stealth_core::level::{Aabb, BoundingVolume, Coverage, Tile};
use stealth_core::light::Lighting;

use super::level::Level;
use super::sweep::Track;
use super::watcher::Watcher;
use crate::editor::base::tree::world_nodes;
use crate::engine::Dim3;
use crate::engine::convert::id_of;
use crate::engine::lights::SceneLights;
use crate::nodes::guard;

/// Seconds from one look to the next.
const MOMENT: f32 = 0.2;
/// A level that would need more gets larger tiles.
const MOST_TILES: f32 = 60_000.0;
/// The share of the progress bar for finding the floor.
const FLOOR_SHARE: f64 = 0.1;

pub struct Request {
    pub seconds: f32,
    pub tile_side: f32,
    /// Standing and crouching.
    pub heights: [f32; 2],
    /// Whether darkness hides the player. `None` goes by the scene's targets.
    pub uses_light: Option<bool>,
}

pub struct Survey {
    pub tile_side: f32,
    heights: [f32; 2],
    watchers: Vec<Watcher>,
    /// One look by one watcher is a step.
    looks: usize,
    looked: usize,
    lighting: Option<Lighting>,
    step: Option<SurveyStep>,
}

enum SurveyStep {
    Floor { level: Box<Level>, region: Aabb, z: f32, tiles: Vec<Tile> },
    Play(Box<Coverage>),
}

/// The scene's lights, if they count.
fn lighting(scene: &Gd<Node>, uses_light: Option<bool>) -> Option<Lighting> {
    let nodes = world_nodes(scene);
    let uses = |node: &Gd<Node>| node.is_class("StealthTarget") && node.get("use_light").booleanize();
    let (mut lights, mut lighting) = (SceneLights::<Dim3>::default(), Lighting::default());
    uses_light.unwrap_or_else(|| nodes.iter().any(uses)).then_some(())?;
    nodes.iter().for_each(|node| lights.update_node(id_of(node), Some(node)));
    lights.read(scene, &mut lighting);
    let guards = nodes.iter().filter_map(guard::spec_of);
    lighting.mask = guards.fold(0, |mask, spec| mask | spec.settings.obstacle_mask);
    Some(lighting)
}

impl Survey {
    pub fn new(scene: &Gd<Node>, request: &Request) -> Result<Survey, &'static str> {
        let tracks = Track::all_in(scene);
        let watchers: Vec<Watcher> =
            world_nodes(scene).iter().filter_map(|node| Watcher::read(node, &tracks)).collect();
        let haunts = watchers.iter().map(|watcher| watcher.haunt).reduce(|a, b| a.merged(&b));
        let haunts = haunts.ok_or("This scene has no enabled 3D guard. Add a StealthGuard.")?;
        let level = Box::new(Level::read(scene, watchers.iter().map(|watcher| watcher.carrier)));
        let region = level.ground.aabb().and_then(|all| all.intersection(&haunts));
        let region = region.ok_or("There is no floor near the guards. Give the floor a collider, and show it.")?;
        let tile_side = request.tile_side.max((region.extents().x * region.extents().z / MOST_TILES).sqrt());
        let z = ((region.mins.z / tile_side).floor() + 0.5) * tile_side;
        Ok(Survey {
            tile_side,
            heights: request.heights,
            looks: (request.seconds / MOMENT).round().max(1.0) as usize * watchers.len(),
            looked: 0,
            lighting: lighting(scene, request.uses_light),
            watchers,
            step: Some(SurveyStep::Floor { level, region, z, tiles: Vec::new() }),
        })
    }

    /// How many guards have a route and no navigation mesh to walk it on.
    pub fn stranded(&mut self) -> usize {
        self.watchers.iter_mut().map(Watcher::is_stranded).filter(|stranded| *stranded).count()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.step {
            Some(SurveyStep::Floor { region, z, .. }) => {
                FLOOR_SHARE * f64::from((z - region.mins.z) / (region.extents().z + self.tile_side)).clamp(0.0, 1.0)
            }
            _ => FLOOR_SHARE + (1.0 - FLOOR_SHARE) * self.looked as f64 / self.looks as f64,
        }
    }

    /// Surveys one row of the floor, or takes one look. The last step gives the result.
    pub fn step(&mut self) -> Option<Box<Coverage>> {
        self.step = Some(match self.step.take()? {
            SurveyStep::Floor { level, region, z, tiles } if z - self.tile_side / 2.0 >= region.maxs.z => {
                let Level { obstacles, covers, .. } = *level;
                let conceals = |point, stance| covers.conceal(point, stance);
                let mut coverage = Box::new(Coverage::new(tiles, obstacles, self.heights, conceals));
                self.lighting.take().inspect(|lighting| coverage.set_lighting(lighting));
                SurveyStep::Play(coverage)
            }
            SurveyStep::Floor { level, region, z, mut tiles } => {
                let row = Aabb::new(region.mins.with_z(z), region.maxs.with_z(z));
                tiles.extend(level.ground.floor(&row, self.tile_side, self.heights[1]));
                SurveyStep::Floor { level, region, z: z + self.tile_side, tiles }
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
