//! Guards entering, changing and leaving.

pub mod gather;
pub mod identity;
pub mod instant;
pub mod leaving;
mod link;
pub mod meters;
pub mod places;
pub mod publish;
pub mod queries;
pub mod scripts;
pub mod setup;
pub mod zones;

use godot::prelude::*;
use stealth_core::guard::Status;
use stealth_core::{Guard, Id};

use crate::engine::convert::{id_of, object_of};
use crate::engine::tree;
use crate::server::{DimensionState, Place, ServerDim, SpaceId};
pub use link::{GuardLink, GuardSpec, Role, Topic};

/// Registers a guard that has entered the tree, or brings one back with its memory.
pub fn enter<D: ServerDim>(state: &mut DimensionState<D>, id: Id, spec: GuardSpec) {
    let Some(node) = object_of::<D::Node>(id) else { return };
    let base: Gd<Node> = node.clone().upcast();
    let Some(space) = state.space_for(&base) else { return };
    if !state.places.contains_key(&id) {
        insert_guard(state, space, Guard::default(), GuardLink::new(node, spec.role));
    }
    move_guard(state, id, space);
    state.guard_changes += 1;
    let place = state.places[&id];
    let link = &mut state.spaces[space].links[place.guard];
    // One that was only reparented has not missed a tick, and need not wait for the level's collision.
    let was_away = std::mem::take(&mut link.identity.was_away);
    (link.in_tree, link.can_process) = (true, base.can_process());
    link.identity.join(&base, &mut state.peers);
    if was_away {
        link.entered_at = state.ticks;
        state.spaces[space].world.guard_mut(place.guard).into_iter().for_each(Guard::warm_up);
        state.spaces[space].checks.add_newcomer(place.guard);
    }
    configure(state, id, spec);
}

/// Takes over a guard's settings. Nothing happens before it has entered the tree.
pub fn configure<D: ServerDim>(state: &mut DimensionState<D>, id: Id, spec: GuardSpec) {
    let Some((guard, link)) = state.guard_and_link(id) else { return };
    let before = guard.settings().clone();
    let named = |node: Id| object_of::<D::Node>(node);
    (link.eye, link.model_front, link.enabled) = (named(spec.eye).or(named(link.head)), spec.model_front, spec.enabled);
    if link.in_tree {
        link.body = named(spec.body).or_else(|| tree::body_above::<D>(&link.node.clone().upcast()));
    }
    // A guard with no body stands for its own, so that its children neither blind nor startle it.
    let body = link.body.as_ref().map_or(id, id_of);
    guard.configure(|settings| {
        *settings = spec.settings;
        settings.body = body;
        if let Some(extra) = &spec.extra_zones {
            settings.view = zones::view_with(&settings.view, extra);
        }
    });
    link.zones = spec.extra_zones.map(|array| Box::new(zones::Watch::new(array)));
    link.check_zone_count();
    if link.in_tree {
        guard.set_status(link.status());
    }
    let (after, role) = (guard.settings().clone(), link.role);
    state.discovery.replace_guard(
        id,
        role == Role::Guard,
        Some(&before).filter(|before| before.body != Id::NONE),
        Some(&after),
    );
}

/// The guard has left the tree. Unless it is back by the next tick, it loses sight of everything.
pub fn exit<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    state.guard_and_link(id).into_iter().for_each(|(_, link)| link.in_tree = false);
    state.guard_changes += 1;
}

/// Gives it a node to look from while it has no `eye`, or takes that away.
pub fn set_head<D: ServerDim>(state: &mut DimensionState<D>, id: Id, head: Id) {
    if let Some((_, link)) = state.guard_and_link(id) {
        if link.eye.as_ref().is_none_or(|eye| id_of(eye) == link.head) {
            link.eye = object_of(head);
        }
        link.head = head;
    }
}

/// Its `process_mode`, or the tree's pause, has changed.
pub fn set_processing<D: ServerDim>(state: &mut DimensionState<D>, id: Id, can_process: bool) {
    if let Some((guard, link)) = state.guard_and_link(id).filter(|(_, link)| link.in_tree) {
        link.can_process = can_process;
        guard.set_status(link.status());
    }
}

/// The guard is about to be freed.
pub fn remove<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    if let Some((guard, link)) = take_guard(state, id) {
        state.discovery.replace_guard(id, link.role == Role::Guard, Some(guard.settings()), None);
    }
}

pub fn move_guard<D: ServerDim>(state: &mut DimensionState<D>, id: Id, space: SpaceId) {
    if state.places.get(&id).is_some_and(|place| place.space != space)
        && let Some((mut guard, link)) = take_guard(state, id)
    {
        guard.set_status(Status::Off);
        guard.warm_up();
        guard.set_status(link.status());
        insert_guard(state, space, guard, link);
    }
}

fn insert_guard<D: ServerDim>(state: &mut DimensionState<D>, space: SpaceId, guard: Guard, link: GuardLink<D>) {
    let guard = state.spaces[space].world.add_guard(guard);
    state.places.insert(id_of(&link.node), Place { space, guard });
    state.spaces[space].links.insert(guard, link);
}

fn take_guard<D: ServerDim>(state: &mut DimensionState<D>, id: Id) -> Option<(Guard, GuardLink<D>)> {
    let place = state.places.remove(&id)?;
    let space = &mut state.spaces[place.space];
    space.world.remove_guard(place.guard).zip(space.links.remove(place.guard))
}
