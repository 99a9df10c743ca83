//! Applies covers and hiding spots to targets.

use std::collections::BTreeMap;

use stealth_core::cover::Cover;
use stealth_core::host::CoverPoints;
use stealth_core::{Id, Target};

use super::region::Region;
use crate::server::{DimensionState, ServerDim, SpaceId};

pub(super) struct Covers<D: ServerDim> {
    pub links: BTreeMap<Id, (Region<D>, Cover)>,
    points: CoverPoints,
    /// The occupant of each hiding spot that has one.
    hidden: BTreeMap<Id, Id>,
}

impl<D: ServerDim> Default for Covers<D> {
    fn default() -> Self {
        Covers { links: BTreeMap::new(), points: CoverPoints::default(), hidden: BTreeMap::new() }
    }
}

/// Adds or changes the cover of a node in the tree, or removes it.
pub fn set_cover<D: ServerDim>(state: &mut DimensionState<D>, id: Id, cover: Option<Cover>) {
    _ = if cover.is_some() { state.discovery.covers.insert(id) } else { state.discovery.covers.remove(&id) };
    let covers = &mut state.concealment.covers.links;
    match (cover, covers.get_mut(&id)) {
        (None, _) => _ = covers.remove(&id),
        (Some(cover), Some(link)) => link.1 = cover,
        (Some(cover), None) => covers.extend(Region::of(id).map(|region| (id, (region, cover)))),
    }
}

/// Conceals a spot's occupant, or nobody.
pub fn set_hidden<D: ServerDim>(state: &mut DimensionState<D>, spot: Id, occupant: Option<Id>) {
    let hidden = &mut state.concealment.covers.hidden;
    hidden.remove(&spot);
    hidden.extend(occupant.map(|occupant| (spot, occupant)));
}

fn hide(target: &mut Target) {
    (target.cover, target.is_hiding) = (0.0, true);
}

pub fn apply_cover<D: ServerDim>(state: &mut DimensionState<D>) {
    let Covers { links, points, hidden } = &mut state.concealment.covers;
    let count = links.len();
    for space in state.spaces.values_mut().filter(|space| count > 0 && !space.world.targets().is_empty()) {
        points.rebuild(&space.world, count);
        for (region, cover) in links.values_mut().filter(|(region, _)| region.space == Some(space.rid)) {
            if let Some((bounds, holds)) = region.read() {
                points.apply(&mut space.world, *cover, bounds.min, bounds.max, holds);
            }
        }
    }
    for (id, link) in hidden.values().filter_map(|id| Some((id, state.targets.links.get(id)?))) {
        state.spaces[link.space].world.target_mut(*id).into_iter().for_each(hide);
    }
}

/// For a copy of a target of that space.
pub fn apply_cover_to<D: ServerDim>(state: &mut DimensionState<D>, space: SpaceId, target: &mut Target) {
    let (space, is_present, covers) = (&state.spaces[space], target.present, &mut state.concealment.covers);
    for (region, cover) in covers.links.values_mut().filter(|(it, _)| is_present && it.space == Some(space.rid)) {
        if let Some((_, holds)) = region.read() {
            cover.apply(target, &space.world.scale(), holds);
        }
    }
    if covers.hidden.values().any(|id| *id == target.id()) {
        hide(target);
    }
}
