//! Lends a meter node's state to its guard, and gives it back.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::suspicion::Meter;

use super::Role;
use crate::server::{DimensionState, Server, ServerDim};

/// `None` if `guard` is no guard, and an error with the meter that it has already.
pub fn attach_meter(server: &mut Server, guard: Id, node: Gd<Node>, meter: &Meter) -> Option<Result<(), Gd<Node>>> {
    attach_meter_in(&mut server.three, guard, &node, meter)
        .or_else(|| attach_meter_in(&mut server.two, guard, &node, meter))
}

pub fn detach_meter(server: &mut Server, guard: Id) -> Option<Meter> {
    detach_meter_in(&mut server.three, guard).or_else(|| detach_meter_in(&mut server.two, guard))
}

fn attach_meter_in<D: ServerDim>(
    state: &mut DimensionState<D>,
    guard: Id,
    node: &Gd<Node>,
    meter: &Meter,
) -> Option<Result<(), Gd<Node>>> {
    let (guard, link) = state.guard_and_link(guard).filter(|(_, link)| link.role == Role::Guard)?;
    if let Some(other) = link.meter.as_ref().filter(|other| other.is_instance_valid()) {
        return Some(Err(other.clone()));
    }
    link.meter = Some(node.clone());
    guard.replace_meter(Some(meter.clone()));
    Some(Ok(()))
}

fn detach_meter_in<D: ServerDim>(state: &mut DimensionState<D>, guard: Id) -> Option<Meter> {
    let (guard, link) = state.guard_and_link(guard)?;
    link.meter = None;
    let mut meter = guard.replace_meter(None)?;
    meter.hold_decay(false);
    meter.set_paused(false);
    Some(meter)
}
