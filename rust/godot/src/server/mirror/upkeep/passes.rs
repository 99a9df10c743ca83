//! Reads sources: first those that cannot wait, then those whose turn it is.

use godot::classes::Engine;
use godot::prelude::*;
use stealth_core::Id;

use super::super::Mirrored;
use super::super::audit::Turn;
use super::super::reading::MirrorWriter;
use super::super::source::{MoveNotifier, Source};
use super::{Upkeep, Watch};

/// The steps that it takes to add a move notifier to the tree.
const RELAY_STEPS: usize = 16;

impl<D: Mirrored> Upkeep<D> {
    /// `None` if the budget ran out.
    pub(super) fn catch_up(&mut self) -> Option<()> {
        while let Some(replica) = self.rubble.last_mut() {
            self.writer.trim(replica, 0)?;
            self.rubble.pop();
        }
        while let Some(&id) = self.urgent.front() {
            self.writer.budget.can_work().then_some(())?;
            if let Some(source) = self.sources.get_mut(&id).filter(|source| source.is_urgent) {
                let looks = read(id, source, &mut self.writer, &mut self.orders, &mut self.watch)?;
                let round = &mut self.rounds[usize::from(source.has_cells())];
                round.weight = round.weight + looks - std::mem::replace(&mut source.weight, looks);
                source.is_urgent = false;
                if source.is_at_rest() {
                    self.watch.look_again();
                }
            }
            self.urgent.pop_front();
        }
        Some(())
    }

    /// Each round takes at most `most_looks`.
    pub(super) fn audit(&mut self, most_looks: f64) {
        let seconds = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        for round in &mut self.rounds {
            let mut weight = round.weight;
            round.advance(seconds, most_looks, |id, serial, looks| {
                let Some(source) = self.sources.get_mut(&id).filter(|source| source.serial == serial) else {
                    return Turn::Gone;
                };
                if source.is_watched && !source.has_cells() {
                    *looks -= source.weight as i64;
                    return Turn::Done;
                }
                // Looks are paced by the round. Only what has to be copied uses up the budget.
                self.writer.budget.work += *looks;
                self.writer.budget.looks = *looks;
                let done = read(id, source, &mut self.writer, &mut self.orders, &mut self.watch);
                *looks = self.writer.budget.looks.min(*looks);
                if done.is_none() && !self.writer.budget.can_work() {
                    source.is_urgent = true;
                    self.urgent.push_back(id);
                }
                self.writer.budget.work -= *looks;
                let Some(done) = done else { return Turn::Unfinished };
                weight = weight + done - std::mem::replace(&mut source.weight, done);
                Turn::Done
            });
            round.weight = weight;
        }
        self.writer.shape_cache.sweep();
    }
}

/// Reads a source, and sees to it that its moves are noticed: by the watch, or by a move notifier once it has something
/// to move.
fn read<D: Mirrored>(
    id: Id,
    source: &mut Source<D>,
    writer: &mut MirrorWriter,
    orders: &mut Vec<Id>,
    watch: &mut Watch,
) -> Option<usize> {
    let looks = source.read(writer);
    if writer.is_watched {
        if looks.is_some() && !source.is_at_rest() {
            watch.add(id, source);
        }
    } else if source.move_notifier == MoveNotifier::None && !source.replica.is_empty() {
        source.move_notifier = MoveNotifier::Ordered;
        orders.push(id);
        writer.budget.spend(RELAY_STEPS);
    }
    looks
}
