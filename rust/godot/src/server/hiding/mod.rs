//! Shows the crowds their hiding spots, and tells a spot when a guard has looked inside.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::host::HidingSpot;
use stealth_core::host::recording::Event;
use stealth_core::{Id, Vec3};

use super::{DimensionState, Server, ServerDim, concealment, with};
use crate::engine::convert::{id_of, object_of};

struct SpotLink<D: ServerDim> {
    /// In the tree for as long as the link is kept.
    node: Gd<D::Node>,
    space: Option<Rid>,
    check_chance: f32,
}

/// The spots of one dimension that are in the tree, by their nodes.
pub struct Spots<D: ServerDim> {
    links: BTreeMap<Id, SpotLink<D>>,
    /// Whether the crowds have been given any.
    are_lent: bool,
}

impl<D: ServerDim> Default for Spots<D> {
    fn default() -> Self {
        Spots { links: BTreeMap::new(), are_lent: false }
    }
}

/// The spot of a node in the tree, as it stands now.
pub fn spot_of<D: ServerDim>(node: &Gd<D::Node>, check_chance: f32) -> Option<HidingSpot> {
    let pose = D::pose_of(node, false)?;
    let front = pose.forward.with_y(0.0).normalize_or(Vec3::X);
    Some(HidingSpot { id: id_of(node), position: pose.origin, front, check_chance })
}

/// Adds or changes the spot of a node in the tree, given its chance and occupant, or removes it.
pub fn set_spot<D: ServerDim>(state: &mut DimensionState<D>, id: Id, spot: Option<(f32, Id)>) {
    concealment::set_hidden(state, id, spot.and_then(|(_, occupant)| occupant.some()));
    state.spots.links.remove(&id);
    if let Some(((check_chance, _), node)) = spot.zip(object_of::<D::Node>(id)) {
        state.spots.links.insert(id, SpotLink { space: D::space_of(&node.clone().upcast()), node, check_chance });
    }
}

pub fn is_target<D: ServerDim>(server: &mut Server, node: Id) -> bool {
    D::state(server).targets.links.contains_key(&node)
}

/// A target has gone into a spot, in front of whoever sees it.
pub fn show_entry<D: ServerDim>(server: &mut Server, spot: &HidingSpot, target: Id) {
    let (state, common) = D::split(server);
    let Some(space) = state.targets.links.get(&target).map(|link| &mut state.spaces[link.space]) else { return };
    for (id, guard) in space.world.guards_mut().filter(|(_, guard)| guard.track(target).is_some()) {
        spot.show_entry(target, guard, common.behaviors.of_guard_mut(id_of(&space.links[id].node)), D::metre());
    }
}

/// Shows the crowds their spots, before their members' ticks.
pub fn lend<D: ServerDim>(server: &mut Server) {
    let (state, common) = D::split(server);
    let Spots { links, are_lent } = &mut state.spots;
    if !std::mem::replace(are_lent, !links.is_empty()) && links.is_empty() {
        return;
    }
    for space in state.spaces.values() {
        let own = links.values().filter(|link| link.space == Some(space.rid));
        let spots = own.filter_map(|link| spot_of::<D>(&link.node, link.check_chance));
        if let Some(crowd) = common.behaviors.crowd_mut(space.rid) {
            crowd.hiding_spots_mut().fill(spots, space.links.len());
        }
    }
}

/// Comes after the guards' ticks, outside the lock.
pub fn act<D: ServerDim>() {
    let checks = with(|server| {
        let (check_spot, (state, common)) = (server.nodes.check_spot, D::split(server));
        let mut checks = SmallVec::<[_; 4]>::new();
        for space in state.spaces.values().filter(|_| state.spots.are_lent) {
            let Some(crowd) = common.behaviors.crowd_mut(space.rid) else { continue };
            let checked: SmallVec<[_; 4]> = crowd.hiding_spots_mut().checked.drain(..).collect();
            checks.extend(
                checked.into_iter().filter_map(|(key, spot)| Some((spot, common.behaviors.guard_of(space.rid, key)?))),
            );
        }
        for &(spot, guard) in &checks {
            common.recording.mark(guard, |names| Event::Checked { spot: names.of(spot) });
        }
        (checks, check_spot)
    });
    if let Some((checks, check_spot)) = checks {
        checks.into_iter().for_each(|(spot, guard)| check_spot(spot, guard));
    }
}
