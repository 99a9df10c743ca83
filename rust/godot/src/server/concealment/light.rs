//! Reads the scene's lights, and gives targets their light levels.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stealth_core::host::{LightSamples, LightUsage};
use stealth_core::light::Lighting;
use stealth_core::occluders::Occluders;
use stealth_core::{Id, Scale, Target, Vec3};

use crate::engine::convert::{id_of, object_of};
use crate::engine::lights::{Parts, SceneLights};
use crate::engine::tree;
use crate::server::targets::TargetLink;
use crate::server::{DimensionState, ServerDim, SpaceId};

/// A physics space, whether 2D occluders cast its shadows, and the number of a world or canvas. The targets that share
/// these have the same lights.
type Group = (SpaceId, bool, Option<u64>);

pub(super) struct LightState<D: ServerDim> {
    lights: SceneLights<D>,
    /// How each target that follows the lights is drawn.
    parts: FxHashMap<Id, Parts>,
    /// For each physics space whose targets follow the lights, with whether any of them is more than evidence.
    lightings: FxHashMap<Rid, (Lighting, bool)>,
    /// The targets that follow the lights in this tick.
    followers: Vec<(Group, Id)>,
    samples: LightSamples,
}

impl<D: ServerDim> Default for LightState<D> {
    fn default() -> Self {
        let (lights, parts, lightings, followers, samples) = Default::default();
        LightState { lights, parts, lightings, followers, samples }
    }
}

impl<D: ServerDim> LightState<D> {
    pub fn hides_targets(&self, space: Rid) -> bool {
        self.lightings.get(&space).is_some_and(|(_, hides_targets)| *hides_targets)
    }

    /// The light on somebody, if darkness hides the targets of that physics space.
    pub fn level(&mut self, space: Rid, target: &Target, scale: &Scale, colliders: &mut dyn Occluders) -> Option<f32> {
        let (lighting, _) = self.lightings.get(&space).filter(|(_, hides_targets)| *hides_targets)?;
        Some(lighting.level(target, scale, self.lights.shadow_casters(lighting, colliders)))
    }
}

/// The light on a point of a node's world, now. Until the server `is_watching` the tree, it looks for the lights.
pub fn light_at<D: ServerDim>(
    state: &mut DimensionState<D>,
    space: SpaceId,
    node: &Gd<Node>,
    point: Vec3,
    is_watching: bool,
) -> f32 {
    let (mut found, mut lighting) = (SceneLights::<D>::default(), Lighting::default());
    let lights = if is_watching { &mut state.concealment.light.lights } else { &mut found };
    follow_nodes(lights, state.discovery.pending());
    if let Some(root) = tree::lineage(node).last().filter(|_| !is_watching) {
        tree::walk(&root, &mut |node| lights.update_node(id_of(node), Some(node)));
    }
    lighting.mask = state.discovery.obstacle_layers().unwrap_or(1);
    lighting.set_uses_occluders(state.targets.marks.values().flatten().any(|mark| {
        mark.use_occluders && object_of(mark.node).and_then(|it| D::space_of(&it)) == Some(state.spaces[space].rid)
    }));
    lights.read(node, &mut lighting);
    state.spaces[space].with_occluders(&state.owners, |world, occluders| {
        lighting.level(&Target::new(Id::NONE, point), &world.scale(), lights.shadow_casters(&lighting, occluders))
    })
}

fn follow_nodes<D: ServerDim>(lights: &mut SceneLights<D>, changes: &[Id]) {
    for &id in changes {
        lights.update_node(id, object_of::<Node>(id).filter(|node| node.is_inside_tree()).as_ref());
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

/// Returns the number of rays. What is slow to read is read again once in `turns` ticks, of which this is `turn`.
pub fn apply_light<D: ServerDim>(state: &mut DimensionState<D>, turn: usize, turns: usize) -> usize {
    let LightState { lights, parts, lightings, followers, samples } = &mut state.concealment.light;
    follow_nodes(lights, &state.discovery.changes);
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
    lightings.retain(|rid, _| lit_spaces.iter().any(|space| state.spaces[*space].rid == *rid));
    lightings.values_mut().for_each(|(_, hides_targets)| *hides_targets = false);
    followers.clear();
    let uses_occluders = |link: &TargetLink<D>| link.is_current && link.mark.is_some_and(|mark| mark.use_occluders);
    let drawn_spaces: SmallVec<[SpaceId; 8]> = (lit_spaces.iter().copied())
        .filter(|space| D::IS_FLAT && state.targets.links.values().any(|it| it.space == *space && uses_occluders(it)))
        .collect();
    for (id, link) in state.targets.links.iter().filter(|(_, link)| lit_spaces.contains(&link.space)) {
        let world = &state.spaces[link.space].world;
        if light_usage(link).follows_lights() && world.target(*id).is_some_and(|target| target.present) {
            let place = D::world_or_canvas_of(&link.node.clone().upcast());
            // Evidence has no such setting, and goes by the targets round it.
            let is_drawn = uses_occluders(link) || light_usage(link).is_evidence && drawn_spaces.contains(&link.space);
            followers.push(((link.space, is_drawn, place.map(Rid::to_u64)), *id));
        }
    }
    followers.sort_unstable();
    let mut rays = 0;
    for group in followers.chunk_by(|a, b| a.0 == b.0) {
        let ((space, uses_occluders, _), first) = group[0];
        let (space, node) = (&mut state.spaces[space], state.targets.links[&first].node.clone().upcast());
        let (lighting, hides_targets) = lightings.entry(space.rid).or_default();
        *hides_targets |= group.iter().any(|(_, id)| !light_usage(&state.targets.links[id]).is_evidence);
        lighting.mask = state.discovery.obstacle_layers().unwrap_or(1);
        lighting.set_uses_occluders(uses_occluders);
        lights.read(&node, lighting);
        space.ready_caster(&node);
        samples.clear();
        for target in group.iter().filter_map(|(_, id)| space.world.target(*id)) {
            let parts = parts.entry(target.id()).or_default();
            if parts.is_empty() || target.id().0 % turns as u64 == turn as u64 {
                lights.find_parts(&drawn_root(&state.targets.links[&target.id()]), parts);
            }
            samples.add(target, parts);
        }
        rays += space.with_occluders(&state.owners, |world, occluders| {
            for (id, level) in samples.levels(lighting, world.scale(), lights.shadow_casters(lighting, occluders)) {
                world.target_mut(id).into_iter().for_each(|target| target.light = level);
            }
            occluders.rays
        });
    }
    rays
}
