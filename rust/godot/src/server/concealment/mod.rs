//! Works out each target's light and cover, once a tick for all guards.

use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stealth_core::cover::Cover;
use stealth_core::host::LightUsage;
use stealth_core::light::Lighting;
use stealth_core::{Id, Scale, Target};

use crate::engine::convert::object_of;
use crate::engine::lights::{Parts, SceneLights};
use crate::engine::tree;
use crate::server::targets::TargetLink;
use crate::server::{DimensionState, ServerDim, SpaceId};

struct CoverLink<D: ServerDim> {
    node: Gd<D::Node>,
    space: Option<Rid>,
    cover: Cover,
    /// `None` until its children are read again.
    shapes: Option<SmallVec<[D::Shape; 1]>>,
}

impl<D: ServerDim> CoverLink<D> {
    fn apply<'a>(&mut self, scale: &Scale, targets: impl Iterator<Item = &'a mut Target>) {
        let children = || tree::children(&self.node.clone().upcast()).filter_map(D::as_shape).collect();
        let shapes = self.shapes.get_or_insert_with(children);
        let to_world = D::transform(&self.node);
        let Some(bounds) = D::extent_of_all(shapes).map(|extent| extent.moved(to_world)) else { return };
        for target in targets.filter(|target| target.present) {
            self.cover.apply(target, scale, |point| {
                bounds.holds(point) && {
                    let local = to_world.inverse().transform_point3(point);
                    shapes.iter_mut().any(|shape| D::holds(shape, local))
                }
            });
        }
    }
}

/// The lights and covers that are in the tree.
pub struct Concealment<D: ServerDim> {
    lights: SceneLights<D>,
    /// How each target that follows the lights is drawn.
    parts: FxHashMap<Id, Parts>,
    covers: BTreeMap<Id, CoverLink<D>>,
    lighting: Lighting,
}

impl<D: ServerDim> Default for Concealment<D> {
    fn default() -> Self {
        let (lights, parts, covers, lighting) = Default::default();
        Concealment { lights, parts, covers, lighting }
    }
}

impl<D: ServerDim> Concealment<D> {
    pub fn note_child_change(&mut self, parent: Id) {
        self.covers.get_mut(&parent).into_iter().for_each(|link| link.shapes = None);
    }
}

fn light_usage<D: ServerDim>(link: &TargetLink<D>) -> LightUsage {
    link.mark.map_or_else(LightUsage::default, |mark| LightUsage {
        use_light: mark.use_light,
        is_evidence: mark.evidence.is_some(),
        has_override: mark.light_override.is_some(),
    })
}

/// The node at or under which a target's meshes or sprites lie. Evidence has those of the body that it is on, unless
/// that is part of the level.
fn drawn_root<D: ServerDim>(link: &TargetLink<D>) -> Gd<Node> {
    let body = link.body.as_ref().filter(|body| body.is_instance_valid()).map(|body| body.clone().upcast());
    let moves = |body: &Gd<Node>| D::collider_kind(body).is_some_and(|kind| !kind.is_level());
    body.filter(moves).unwrap_or_else(|| link.node.clone().upcast())
}

/// Adds or changes the cover of a node in the tree, or removes it.
pub fn set_cover<D: ServerDim>(state: &mut DimensionState<D>, id: Id, cover: Option<Cover>) {
    _ = if cover.is_some() { state.discovery.covers.insert(id) } else { state.discovery.covers.remove(&id) };
    let covers = &mut state.concealment.covers;
    match (cover, covers.get_mut(&id)) {
        (None, _) => _ = covers.remove(&id),
        (Some(cover), Some(link)) => link.cover = cover,
        (Some(cover), None) => covers.extend(
            object_of::<D::Node>(id)
                .map(|node| (id, CoverLink { space: D::space_of(&node.clone().upcast()), node, cover, shapes: None })),
        ),
    }
}

pub fn apply_cover<D: ServerDim>(state: &mut DimensionState<D>) {
    for link in state.concealment.covers.values_mut() {
        if let Some(space) = state.spaces.values_mut().find(|space| Some(space.rid) == link.space) {
            link.apply(&space.world.scale(), space.world.targets_mut());
        }
    }
}

/// For a copy of a target of that space.
pub fn apply_cover_to<D: ServerDim>(state: &mut DimensionState<D>, space: SpaceId, target: &mut Target) {
    let space = &state.spaces[space];
    for link in state.concealment.covers.values_mut().filter(|link| link.space == Some(space.rid)) {
        link.apply(&space.world.scale(), std::iter::once(&mut *target));
    }
}

/// Returns the number of rays. What is slow to read is read again once in `turns` ticks, of which this is `turn`.
pub fn apply_light<D: ServerDim>(state: &mut DimensionState<D>, turn: usize, turns: usize) -> usize {
    let Concealment { lights, parts, lighting, .. } = &mut state.concealment;
    for &id in &state.discovery.changes {
        lights.update_node(id, object_of::<Node>(id).filter(|node| node.is_inside_tree()).as_ref());
    }
    if turn == 0 {
        lights.expire();
        parts.retain(|id, _| state.targets.links.get(id).is_some_and(|link| link.is_current));
    }
    let mut lit_spaces: SmallVec<[SpaceId; 8]> = SmallVec::new();
    for link in state.targets.links.values().filter(|link| link.is_current && light_usage(link).turns_lights_on()) {
        if !lit_spaces.contains(&link.space) {
            lit_spaces.push(link.space);
        }
    }
    lighting.mask = state.discovery.obstacle_layers().unwrap_or(1);
    let (mut rays, mut last_read) = (0, None);
    for (id, link) in state.targets.links.iter().filter(|(_, link)| lit_spaces.contains(&link.space)) {
        let space = &mut state.spaces[link.space];
        if !light_usage(link).follows_lights() || !space.world.target(*id).is_some_and(|target| target.present) {
            continue;
        }
        let node: Gd<Node> = link.node.clone().upcast();
        let place = D::world_or_canvas_of(&node);
        if last_read.replace(place) != Some(place) {
            lights.read(&node, lighting);
            space.ready_caster(&node);
        }
        let parts = parts.entry(*id).or_default();
        if parts.is_empty() || id.0 % turns as u64 == turn as u64 {
            lights.find_parts(&drawn_root(link), parts);
        }
        rays += space.with_occluders(&state.owners, |world, occluders| {
            let scale = world.scale();
            if let Some(target) = world.target_mut(*id) {
                target.light = lighting.level_on(target, parts, &scale, occluders);
            }
            occluders.rays
        });
    }
    rays
}
