//! Chooses who looks when there are too few rays for all.

use std::ops::Range;

use super::batch::{Batch, Candidate};
use super::look::BATCH;
use super::rule;
use crate::suspicion::State;
use crate::{Guard, Id, Target};

struct Claim {
    guard: usize,
    candidates: Range<usize>,
    urgency: f32,
}

/// Urgency is a weight from 1 to 12 times the square of the time waited. So every guard comes first in the end, and
/// none waits more than about 3.5 times as long as the most favoured.
#[derive(Default)]
pub(super) struct Budget {
    claims: Vec<Claim>,
}

impl Budget {
    /// Holds back candidates until the rest need at most `rays`.
    pub fn ration(&mut self, batches: &mut [Batch], guards: &mut [Guard], targets: &[Target], mut rays: usize) {
        if batches.iter().map(|batch| cost(&batch.candidates)).sum::<usize>() <= rays {
            return;
        }
        self.claims.clear();
        for (number, batch) in batches.iter().enumerate() {
            let mut start = 0;
            for own in batch.candidates.chunk_by(|a, b| a.guard == b.guard) {
                let guard = number * BATCH + own[0].guard as usize;
                let urgency = urgency(&guards[guard], own, targets);
                self.claims.push(Claim { guard, candidates: start..start + own.len(), urgency });
                start += own.len();
            }
        }
        self.claims.sort_unstable_by(|a, b| b.urgency.total_cmp(&a.urgency).then(a.guard.cmp(&b.guard)));
        let whole = rays;
        for claim in &self.claims {
            let guard = &mut guards[claim.guard];
            let own = &mut batches[claim.guard / BATCH].candidates[claim.candidates.clone()];
            if cost(own) <= rays {
                rays -= cost(own);
                continue;
            }
            own.sort_unstable_by_key(|candidate| targets[candidate.target as usize].id());
            own.iter_mut().for_each(|candidate| candidate.held = true);
            guard.schedule.overdue += 1;
            if rays == whole && rays > 0 {
                rays -= look_in_part(guard, own, targets, rays);
            }
        }
    }
}

fn cost(candidates: &[Candidate]) -> usize {
    candidates.iter().map(|candidate| candidate.points.count_ones() as usize).sum()
}

fn urgency(guard: &Guard, own: &[Candidate], targets: &[Target]) -> f32 {
    let distance = |candidate: &Candidate| targets[candidate.target as usize].origin.distance(guard.eye.origin);
    let nearness = 1.0 - (own.iter().map(distance).fold(f32::MAX, f32::min) / guard.view().reach()).min(1.0);
    let alerted = guard.sees_focus || guard.meter.as_ref().is_some_and(|meter| meter.state() > State::Unaware);
    ((guard.schedule.overdue + 1) as f32).powi(2) * (1.0 + 3.0 * nearness) * if alerted { 3.0 } else { 1.0 }
}

/// For a guard that needs more than a whole tick's rays: frees as many of its targets as fit, taking them in turns.
/// Returns the rays that they need.
fn look_in_part(guard: &mut Guard, own: &mut [Candidate], targets: &[Target], rays: usize) -> usize {
    let id = |candidate: &Candidate| -> Id { targets[candidate.target as usize].id() };
    let start = own.partition_point(|candidate| id(candidate) <= guard.resume_after);
    let mut spent = 0;
    for at in (start..own.len()).chain(0..start) {
        let candidate = &mut own[at];
        if spent == 0 {
            // A target with more sight points than the whole budget is judged by the first of them.
            candidate.assumed = rule::each(candidate.points).skip(rays).fold(0, |points, i| points | 1 << i);
            candidate.points &= !candidate.assumed;
        }
        let needed = candidate.points.count_ones() as usize;
        if spent + needed > rays {
            break;
        }
        spent += needed;
        candidate.held = false;
        guard.resume_after = id(candidate);
    }
    // It has had its turn, and queues again.
    guard.schedule.overdue = 0;
    spent
}
