//! One tick's looks for all guards: cull, trace, remember.

use super::batch::{Batch, Glimpse, Shared};
use super::budget::Budget;
use super::index::Index;
use super::touch;
use crate::occluders::{Layered, Mirror, Occluders};
use crate::{Guard, Target, Workers};

/// Guards in a batch. It does not depend on the number of threads, so neither do the results.
pub(super) const BATCH: usize = 64;

const FEWEST_TO_SORT: usize = 256;

/// Rough costs in microseconds, which decide whether threads pay.
const GUARD_MICROS: f32 = 0.04;
const MIRRORED_RAY_MICROS: f32 = 0.2;

/// What the host lends to a tick.
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// Asked on the calling thread, about whatever the mirror does not hold.
    pub live: &'a mut dyn Occluders,
    pub mirror: Option<&'a Mirror>,
    pub workers: Option<&'a mut Workers>,
    /// The most rays that sight may cast.
    pub budget: Option<usize>,
    /// Whether guards note what hid each target, for hosts that cannot cast a ray when asked to explain.
    pub note_blockers: bool,
}

impl<'a> Surroundings<'a> {
    /// No mirror, no threads and no budget.
    pub fn new(live: &'a mut dyn Occluders) -> Surroundings<'a> {
        Surroundings { live, mirror: None, workers: None, budget: None, note_blockers: false }
    }
}

/// The buffers that all guards share. They grow, and are reused every tick.
#[derive(Default)]
pub(crate) struct Looks {
    index: Index,
    batches: Vec<Batch>,
    budget: Budget,
    live_order: Vec<LiveQuery>,
    last_rays: usize,
}

impl Looks {
    /// Lets every guard that is due look, and returns the number of rays.
    pub fn run(&mut self, guards: &mut [Guard], targets: &[Target], metre: f32, around: &mut Surroundings) -> usize {
        self.index.rebuild(targets, guards.len());
        self.batches.resize_with(guards.len().div_ceil(BATCH), Batch::default);
        let shared = Shared { targets, index: &self.index, mirror: around.mirror, metre };
        // Without a mirror the host's rays are nearly all of the cost, and they stay on this thread.
        let micros = around
            .mirror
            .map_or(0.0, |_| guards.len() as f32 * GUARD_MICROS + self.last_rays as f32 * MIRRORED_RAY_MICROS);
        let mut for_each_batch = |batches: &mut [Batch], guards: &mut [Guard], work: &Work| {
            let runs = batches.iter_mut().zip(guards.chunks_mut(BATCH)).enumerate();
            let work = |(number, (batch, guards)): (usize, (&mut Batch, &mut [Guard]))| work(batch, guards, number);
            match &mut around.workers {
                Some(workers) => workers.for_each(runs, micros, work),
                None => runs.for_each(work),
            }
        };
        let rationed = around.budget.is_some();
        if let Some(rays) = around.budget {
            for_each_batch(&mut self.batches, guards, &|batch, guards, _| batch.cull(guards, shared));
            self.budget.ration(&mut self.batches, guards, targets, rays);
        }
        for_each_batch(&mut self.batches, guards, &|batch, guards, number| {
            if !rationed {
                batch.cull(guards, shared);
            }
            batch.trace_mirror(guards, shared);
            if !batch.needs_host {
                batch.resolve(guards, number * BATCH, shared);
            }
        });
        ask_host(&mut self.batches, &mut self.live_order, guards, shared, around);
        let mut occluders = Layered { mirror: around.mirror, live: around.live };
        for (batch, guards) in self.batches.iter().zip(guards.chunks_mut(BATCH)) {
            batch
                .touches
                .iter()
                .for_each(|&(at, it)| touch::feel(&mut guards[at], &targets[it], metre, &mut occluders));
        }
        self.last_rays = self.batches.iter().map(|batch| batch.rays).sum();
        self.last_rays
    }

    pub fn glimpses(&self) -> impl Iterator<Item = &Glimpse> {
        self.batches.iter().flat_map(|batch| &batch.glimpses)
    }
}

/// A candidate that the host must be asked about: its target, its batch and its place in that.
type LiveQuery = (u32, u32, u32);

/// Finishes the batches that need the host's rays.
fn ask_host(
    batches: &mut [Batch],
    order: &mut Vec<LiveQuery>,
    guards: &mut [Guard],
    shared: Shared,
    around: &mut Surroundings,
) {
    order.clear();
    for (number, (batch, guards)) in batches.iter().zip(guards.chunks_mut(BATCH)).enumerate() {
        if batch.needs_host {
            let unsure = batch.candidates.iter().enumerate().filter(|(_, candidate)| candidate.unsure != 0);
            order.extend(unsure.map(|(at, candidate)| (candidate.target, number as u32, at as u32)));
            let noted = guards.iter_mut().filter(|guard| around.note_blockers && guard.schedule.due);
            noted.for_each(|guard| guard.blockers.get_or_insert_default().clear());
        }
    }
    // Rays to one target cross the same obstacles. In a level too large for the cache, they are faster together.
    if order.len() >= FEWEST_TO_SORT {
        order.sort_unstable();
    }
    for &(_, number, at) in order.iter() {
        let candidate = &mut batches[number as usize].candidates[at as usize];
        let guard = &mut guards[number as usize * BATCH + candidate.guard as usize];
        candidate.trace_live(guard, shared, around.live, around.note_blockers);
    }
    for (number, (batch, guards)) in batches.iter_mut().zip(guards.chunks_mut(BATCH)).enumerate() {
        if batch.needs_host {
            batch.resolve(guards, number * BATCH, shared);
        }
    }
}

type Work<'a> = dyn Fn(&mut Batch, &mut [Guard], usize) + Sync + 'a;
