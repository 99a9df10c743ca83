//! Lends a meter node's state to its guard, and gives it back.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::suspicion::Meter;

use super::guards::Role;
use super::{Realm, Served, Server};

impl Server {
    /// `None` if `guard` is no guard, and an error with the meter that it has already.
    pub fn attach_meter(&mut self, guard: Id, node: Gd<Node>, meter: &Meter) -> Option<Result<(), Gd<Node>>> {
        self.three.attach_meter(guard, &node, meter).or_else(|| self.two.attach_meter(guard, &node, meter))
    }

    pub fn detach_meter(&mut self, guard: Id) -> Option<Meter> {
        self.three.detach_meter(guard).or_else(|| self.two.detach_meter(guard))
    }
}

impl<D: Served> Realm<D> {
    fn attach_meter(&mut self, guard: Id, node: &Gd<Node>, meter: &Meter) -> Option<Result<(), Gd<Node>>> {
        let (guard, link) = self.guard_and_link(guard).filter(|(_, link)| link.role == Role::Guard)?;
        if let Some(other) = link.meter.as_ref().filter(|other| other.is_instance_valid()) {
            return Some(Err(other.clone()));
        }
        link.meter = Some(node.clone());
        guard.replace_meter(Some(meter.clone()));
        Some(Ok(()))
    }

    fn detach_meter(&mut self, guard: Id) -> Option<Meter> {
        let (guard, link) = self.guard_and_link(guard)?;
        link.meter = None;
        let mut meter = guard.replace_meter(None)?;
        meter.hold_decay(false);
        meter.set_paused(false);
        Some(meter)
    }
}
