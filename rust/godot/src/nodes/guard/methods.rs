//! The bodies of a guard's methods.

use std::cell::OnceCell;

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::guard::Track;

use super::registration::PendingReport;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{scripted, tree};
use crate::nodes::argument::NodeArgument;
use crate::nodes::limits::Notes;
use crate::nodes::meter::SuspicionMeter;
use crate::nodes::zone::ZoneList;
use crate::server::guards::{publish, queries};
use crate::server::{self, ServerDim, behaviors, voices};

pub fn track<D: ServerDim>(guard: Id, target: NodeArgument) -> Option<Track> {
    let target = queries::target_id(target.0);
    queries::read::<D, _>(guard, |guard| guard.track(target).copied())
}

pub fn last_known_position<D: ServerDim>(guard: Id, target: NodeArgument) -> D::Vector {
    let target = queries::target_id(target.0);
    queries::read::<D, _>(guard, |guard| guard.last_known_position(target)).map_or(D::NOWHERE, D::from_core)
}

pub fn suspicion_of<D: ServerDim>(guard: Id, target: NodeArgument) -> f64 {
    let target = queries::target_id(target.0).some();
    queries::read::<D, _>(guard, |guard| Some(guard.suspicion_of(target?))).unwrap_or(0.0)
}

pub fn set_wary(guard: Id, is_wary: bool) {
    server::post(move |server| server.guard_mut(guard).into_iter().for_each(|guard| guard.set_wary(is_wary)));
}

pub fn report<D: ServerDim>(position: D::Vector, suspicion: f64, target: NodeArgument) -> PendingReport {
    let target = queries::target_id(target.0);
    Box::new(move |guard| queries::report::<D>(guard, position, suspicion, target))
}

pub fn reset<D: ServerDim>(guard: &Gd<Node>, is_registered: bool) {
    let id = id_of(guard);
    // The meter of a guard that has never been in the tree is not yet joined to it.
    if !is_registered {
        let meters: Vec<Id> = tree::children(guard).map(|child| id_of(&child)).collect();
        meters.into_iter().filter_map(object_of).for_each(SuspicionMeter::reset);
    }
    queries::reset::<D>(id);
    server::post(move |server| voices::forget_guard(server, id));
    behaviors::reset(id);
    publish::announce_guard::<D>(id);
}

pub fn set_zones(zones: &mut OnceCell<ZoneList>, value: ZoneList, notes: &mut Notes) {
    let (list, has_strays) = value.typed();
    if has_strays {
        notes.add("strays", "extra_zones may hold only StealthVisionZone resources. Leaving the others out.".into());
    }
    if let Some(old) = std::mem::replace(zones, list.into()).into_inner() {
        scripted::drop_later(old.0.to_variant());
    }
}
