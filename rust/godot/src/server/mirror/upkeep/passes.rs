//! Reads sources: first those that cannot wait, then those whose turn it is.

use godot::classes::Engine;
use godot::prelude::*;
use stealth_core::Id;

use super::super::Mirrored;
use super::super::audit::Turn;
use super::super::reading::{Desk, Effort};
use super::super::source::{Relay, Source};
use super::Upkeep;

/// The steps that it takes to add a relay to the tree.
const RELAY_STEPS: usize = 16;

impl<D: Mirrored> Upkeep<D> {
    /// `None` if the effort ran out.
    pub(super) fn catch_up(&mut self) -> Option<()> {
        while let Some(replica) = self.rubble.last_mut() {
            self.desk.trim(replica, 0)?;
            self.rubble.pop();
        }
        while let Some(&id) = self.urgent.front() {
            self.desk.effort.can_work().then_some(())?;
            if let Some(source) = self.sources.get_mut(&id).filter(|source| source.is_urgent) {
                let looks = read(id, source, &mut self.desk, &mut self.orders)?;
                let round = &mut self.rounds[usize::from(source.has_cells())];
                round.weight = round.weight + looks - std::mem::replace(&mut source.weight, looks);
                source.is_urgent = false;
            }
            self.urgent.pop_front();
        }
        Some(())
    }

    pub(super) fn audit(&mut self) {
        let seconds = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        for round in &mut self.rounds {
            let mut weight = round.weight;
            round.advance(seconds, |id, serial, looks| {
                let Some(source) = self.sources.get_mut(&id).filter(|source| source.serial == serial) else {
                    return Turn::Gone;
                };
                // Looks are paced by the round. Only what has to be copied uses up the effort.
                self.desk.effort = Effort { work: self.desk.effort.work + *looks, looks: *looks };
                let done = read(id, source, &mut self.desk, &mut self.orders);
                *looks = self.desk.effort.looks.min(*looks);
                if done.is_none() && !self.desk.effort.can_work() {
                    source.is_urgent = true;
                    self.urgent.push_back(id);
                }
                self.desk.effort.work -= *looks;
                let Some(done) = done else { return Turn::Unfinished };
                weight = weight + done - std::mem::replace(&mut source.weight, done);
                Turn::Done
            });
            round.weight = weight;
        }
        self.desk.library.sweep();
    }
}

/// Reads a source, and orders a relay once it has something to move.
fn read<D: Mirrored>(id: Id, source: &mut Source<D>, desk: &mut Desk, orders: &mut Vec<Id>) -> Option<usize> {
    let looks = source.read(desk);
    if source.relay == Relay::None && !source.replica.is_empty() {
        source.relay = Relay::Ordered;
        orders.push(id);
        desk.effort.spend(RELAY_STEPS);
    }
    looks
}
