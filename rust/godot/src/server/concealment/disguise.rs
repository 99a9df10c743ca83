//! Gives targets their disguises, and finds out who is trespassing.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use stealth_core::{Id, Target, Vec3};

use super::region::Region;
use crate::server::{DimensionState, ServerDim, SpaceId};

/// Feet count this many metres above the origin, so that an area which stands on the floor holds them.
const ANKLE: f32 = 0.05;

pub type Names = Box<[Arc<str>]>;

pub(super) struct Disguises<D: ServerDim> {
    /// By the `StealthTarget` that names it.
    worn: BTreeMap<Id, (Id, Arc<str>)>,
    /// With the disguises that each allows.
    pub areas: BTreeMap<Id, (Region<D>, Names)>,
}

impl<D: ServerDim> Default for Disguises<D> {
    fn default() -> Self {
        Disguises { worn: BTreeMap::new(), areas: BTreeMap::new() }
    }
}

impl<D: ServerDim> Disguises<D> {
    fn dress(&mut self, target: &mut Target, space: Rid, disguise: Option<&Arc<str>>) {
        target.disguise = disguise.cloned();
        let feet = target.origin + Vec3::Y * if D::IS_FLAT { 0.0 } else { ANKLE };
        let areas = self.areas.values_mut().filter(|(region, _)| region.space == Some(space));
        let mut barred = areas.filter(|(_, allowed)| disguise.is_some_and(|worn| !allowed.contains(worn)));
        target.is_trespassing = barred.any(|(region, _)| {
            region.read().is_some_and(|(_, holds)| target.points.iter().copied().chain([feet]).any(holds))
        });
    }
}

/// Sets what the `StealthTarget` of that node puts on its wearer.
pub fn set_disguise<D: ServerDim>(state: &mut DimensionState<D>, node: Id, worn: Option<(Id, Arc<str>)>) {
    let before = state.concealment.disguises.worn.remove(&node).map(|(wearer, _)| wearer);
    if let Some((wearer, link)) = before.and_then(|wearer| Some((wearer, state.targets.links.get(&wearer)?))) {
        state.spaces[link.space].world.target_mut(wearer).into_iter().for_each(|target| target.disguise = None);
    }
    state.concealment.disguises.worn.extend(worn.map(|worn| (node, worn)));
}

/// Adds or changes the restricted area of a node in the tree, or removes it.
pub fn set_restricted<D: ServerDim>(state: &mut DimensionState<D>, id: Id, allowed: Option<Names>) {
    _ = if allowed.is_some() { state.discovery.covers.insert(id) } else { state.discovery.covers.remove(&id) };
    let areas = &mut state.concealment.disguises.areas;
    areas.remove(&id);
    areas.extend(allowed.and_then(|allowed| Some((id, (Region::of(id)?, allowed)))));
}

pub fn apply_disguises<D: ServerDim>(state: &mut DimensionState<D>) {
    let disguises = &mut state.concealment.disguises;
    let worn = std::mem::take(&mut disguises.worn);
    for (wearer, disguise) in worn.values() {
        let Some(space) = state.targets.links.get(wearer).map(|link| &mut state.spaces[link.space]) else { continue };
        space.world.target_mut(*wearer).into_iter().for_each(|it| disguises.dress(it, space.rid, Some(disguise)));
    }
    disguises.worn = worn;
}

/// For a copy of a target of that space.
pub fn apply_disguise_to<D: ServerDim>(state: &mut DimensionState<D>, space: SpaceId, target: &mut Target) {
    let disguises = &mut state.concealment.disguises;
    let worn = disguises.worn.values().find(|(wearer, _)| *wearer == target.id()).map(|(_, worn)| Arc::clone(worn));
    disguises.dress(target, state.spaces[space].rid, worn.as_ref());
}
