//! Works out each target's light and cover, once a tick for all guards.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;
use stealth_core::cover::Cover;
use stealth_core::host::LightUsage;
use stealth_core::light::Lighting;

use super::targets::TargetLink;
use super::{Realm, Served, SpaceId};
use crate::engine::convert::object_of;
use crate::engine::lights::IgnoredGroup;
use crate::engine::tree;

struct CoverLink<D: Served> {
    node: Gd<D::Node>,
    space: Option<Rid>,
    cover: Cover,
    /// `None` until its children are read again.
    shapes: Option<SmallVec<[D::Shape; 1]>>,
}

/// The lights and covers that are in the tree.
pub(super) struct Concealment<D: Served> {
    /// Each with the world or canvas that it shines on. In a fixed order, so that their sum is always the same.
    lights: BTreeMap<Id, (Option<Rid>, D::Source)>,
    covers: BTreeMap<Id, CoverLink<D>>,
    ignored: IgnoredGroup,
    lighting: Lighting,
}

impl<D: Served> Default for Concealment<D> {
    fn default() -> Self {
        let (lights, covers, ignored, lighting) = Default::default();
        Concealment { lights, covers, ignored, lighting }
    }
}

impl<D: Served> Concealment<D> {
    /// A node has entered the tree or, given `None`, left it.
    pub fn update_node(&mut self, id: Id, node: Option<&Gd<Node>>) {
        match node.and_then(|node| Some((D::as_source(node.clone())?, node))) {
            Some((source, node)) => _ = self.lights.insert(id, (D::world_or_canvas_of(node), source)),
            None => _ = self.lights.remove(&id),
        }
    }

    pub fn note_child_change(&mut self, parent: Id) {
        self.covers.get_mut(&parent).into_iter().for_each(|link| link.shapes = None);
    }

    pub fn is_cover(&self, id: Id) -> bool {
        self.covers.contains_key(&id)
    }
}

fn light_usage<D: Served>(link: &TargetLink<D>) -> LightUsage {
    link.mark.map_or_else(LightUsage::default, |mark| LightUsage {
        use_light: mark.use_light,
        is_evidence: mark.evidence.is_some(),
        has_override: mark.light_override.is_some(),
    })
}

impl<D: Served> Realm<D> {
    /// Adds or changes the cover of a node in the tree, or removes it.
    pub fn set_cover(&mut self, id: Id, cover: Option<Cover>) {
        let covers = &mut self.concealment.covers;
        match (cover, covers.get_mut(&id)) {
            (None, _) => _ = covers.remove(&id),
            (Some(cover), Some(link)) => link.cover = cover,
            (Some(cover), None) => {
                covers.extend(object_of::<D::Node>(id).map(|node| {
                    (id, CoverLink { space: D::space_of(&node.clone().upcast()), node, cover, shapes: None })
                }))
            }
        }
    }

    pub(super) fn apply_cover(&mut self) {
        for link in self.concealment.covers.values_mut() {
            let Some(space) = self.spaces.values_mut().find(|space| Some(space.rid) == link.space) else { continue };
            let children = || tree::children(&link.node.clone().upcast()).filter_map(D::as_shape).collect();
            let shapes = link.shapes.get_or_insert_with(children);
            let to_world = D::transform(&link.node);
            let Some(bounds) = D::extent_of_all(shapes).map(|extent| extent.moved(to_world)) else { continue };
            let scale = space.world.scale();
            for target in space.world.targets_mut().filter(|target| target.present) {
                link.cover.apply(target, &scale, |point| {
                    bounds.holds(point) && {
                        let local = to_world.inverse().transform_point3(point);
                        shapes.iter_mut().any(|shape| D::holds(shape, local))
                    }
                });
            }
        }
    }

    /// Returns the number of rays. `thorough` also reads what is slow to read.
    pub(super) fn apply_light(&mut self, thorough: bool) -> usize {
        let mut lit_spaces: SmallVec<[SpaceId; 8]> = SmallVec::new();
        for link in self.targets.links.values().filter(|link| link.is_current && light_usage(link).turns_lights_on()) {
            if !lit_spaces.contains(&link.space) {
                lit_spaces.push(link.space);
            }
        }
        let Concealment { lights, ignored, lighting, .. } = &mut self.concealment;
        lighting.mask = self.discovery.obstacle_layers().unwrap_or(1);
        let (mut rays, mut last_read) = (0, None);
        for (id, link) in self.targets.links.iter().filter(|(_, link)| lit_spaces.contains(&link.space)) {
            let space = &mut self.spaces[link.space];
            if !light_usage(link).follows_lights() || !space.world.target(*id).is_some_and(|target| target.present) {
                continue;
            }
            let node: Gd<Node> = link.node.clone().upcast();
            let place = D::world_or_canvas_of(&node);
            if last_read.replace(place) != Some(place) {
                lighting.lights.clear();
                lighting.ambient = D::ambient(&node);
                for (_, source) in lights.values_mut().filter(|(shone_on, _)| *shone_on == place) {
                    D::shine(source, ignored, thorough, lighting);
                }
                space.ready_probe(&node);
            }
            rays += space.with_occluders(&self.owners, |world, occluders| {
                let scale = world.scale();
                world
                    .target_mut(*id)
                    .into_iter()
                    .for_each(|target| target.light = lighting.level(target, &scale, occluders));
                occluders.rays
            });
        }
        rays
    }
}
