//! Carries noises to guards.

use rustc_hash::FxHashMap;
use slotmap::DenseSlotMap;

use super::arrival::{Arrival, Buffers};
use super::path_queue::PathQueue;
use super::{Heard, HearingMode, Noise, Paths};
use crate::grid::Grid;
use crate::occluders::Occluders;
use crate::{Guard, GuardId, Scale};

#[derive(Default)]
pub(crate) struct Bus {
    pub noises: Vec<Noise>,
    waiting: PathQueue,
    /// The guards that listen, by their places in the world.
    ears: Grid,
    near: Vec<usize>,
    buffers: Buffers,
    /// How many of `noises` were made before each guard was reset.
    outdated: FxHashMap<GuardId, usize>,
}

impl Bus {
    pub fn is_busy(&self) -> bool {
        !self.noises.is_empty() || !self.waiting.is_empty()
    }

    /// Whether noises have ever been judged as muffled for want of time to find their paths.
    pub fn has_overflowed(&self) -> bool {
        self.waiting.has_overflowed
    }

    /// The guard will hear nothing that has been made so far.
    pub fn drop_pending(&mut self, guard: GuardId) {
        self.waiting.retain(|arrival| arrival.heard.guard != guard);
        if !self.noises.is_empty() {
            self.outdated.insert(guard, self.noises.len());
        }
    }

    pub fn deliver(
        &mut self,
        guards: &DenseSlotMap<GuardId, Guard>,
        scale: &Scale,
        occluders: &mut dyn Occluders,
        paths: &mut dyn Paths,
        heard: &mut Vec<Heard>,
    ) {
        let (ids, guards) = (guards.keys_as_slice(), guards.values_as_slice());
        if !self.noises.is_empty() {
            let listens = |guard: &Guard| guard.is_active() && guard.settings.hearing_distance > 0.0;
            let listening = guards.iter().enumerate().filter(|(_, guard)| listens(guard));
            self.ears.rebuild(listening.map(|(at, guard)| (at, guard.eye.origin, 0.0)), self.noises.len());
        }
        for (number, noise) in self.noises.drain(..).enumerate() {
            let radius = noise.radius * scale.hearing;
            self.near.clear();
            self.ears.in_box(noise.position - radius, noise.position + radius, |at| {
                if guards[at].eye.origin.distance_squared(noise.position) < radius * radius {
                    self.near.push(at);
                }
            });
            // So that the order in which guards hear does not depend on the grid's cells.
            self.near.sort_unstable();
            for (id, guard) in self.near.iter().map(|&at| (ids[at], &guards[at])) {
                let is_current = self.outdated.get(&id).is_none_or(|count| number >= *count);
                let Some(mut arrival) = Arrival::new(&noise, id, guard, scale).filter(|_| is_current) else { continue };
                let mode = guard.settings.hearing_mode;
                let is_blocked = mode != HearingMode::Distance && arrival.go_through(scale.metre, occluders, paths);
                if is_blocked && mode == HearingMode::Path {
                    self.waiting.push(arrival);
                } else {
                    heard.extend(arrival.muffled());
                }
            }
        }
        self.outdated.clear();
        self.buffers.search.begin_tick();
        self.waiting.serve(heard, |arrival| arrival.go_round(scale, occluders, paths, &mut self.buffers));
    }
}
