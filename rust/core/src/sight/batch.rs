//! The looks of a run of guards, which one thread works through.

use super::index::Index;
use super::rule::{self, Points};
use super::touch;
use crate::occluders::{Layered, Mirror, Occluders};
use crate::{Guard, Id, Target};

/// A target with sight points in a guard's view.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Its place in the batch's run of guards.
    pub guard: u32,
    pub target: u32,
    /// The points that no ray has yet found blocked.
    pub points: Points,
    /// Those of them that the host must still be asked about, on the layers of `live_mask`.
    pub unsure: Points,
    pub live_mask: u32,
    /// Points that the whole budget has no rays for. They count as visible if any other is.
    pub assumed: Points,
    /// The budget leaves it for a later tick; what the guard knows of it stands.
    pub held: bool,
}

/// A guard that has evidence in sight, by their places in the world.
#[derive(Clone, Copy)]
pub(crate) struct Glimpse {
    pub guard: usize,
    pub target: usize,
    pub distance: f32,
}

/// What every batch of a tick reads.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub targets: &'a [Target],
    pub index: &'a Index,
    pub mirror: Option<&'a Mirror>,
    pub metre: f32,
}

#[derive(Default)]
pub(super) struct Batch {
    /// In order of guard.
    pub candidates: Vec<Candidate>,
    pub glimpses: Vec<Glimpse>,
    /// Each guard, by its place in the batch, with a target that is near enough to be felt.
    pub touches: Vec<(usize, usize)>,
    pub rays: usize,
    pub needs_host: bool,
}

impl Candidate {
    /// Asks the host about what the mirror could not settle.
    pub fn trace_live(&mut self, guard: &mut Guard, shared: Shared, live: &mut dyn Occluders, note_blockers: bool) {
        let target = &shared.targets[self.target as usize];
        for point in rule::each(self.unsure) {
            let mut ray = rule::ray_to(guard, target, point, shared.metre);
            ray.filter.mask &= self.live_mask;
            let blocked = if target.collider != Id::NONE {
                let hit = Layered { mirror: shared.mirror, live }.cast(&ray);
                hit.is_some_and(|hit| rule::hides(&hit, &ray, target, shared.metre))
            } else if note_blockers {
                let noted = guard.blockers.get_or_insert_default();
                live.cast(&ray).inspect(|hit| noted.push((target.id(), hit.collider))).is_some()
            } else {
                live.blocks(&ray)
            };
            self.points &= !(u32::from(blocked) << point);
        }
    }
}

impl Batch {
    pub fn cull(&mut self, guards: &[Guard], shared: Shared) {
        self.candidates.clear();
        self.glimpses.clear();
        self.touches.clear();
        for (at, guard) in guards.iter().enumerate().filter(|(_, guard)| guard.schedule.due) {
            if guard.settings.touch_distance > 0.0 {
                let reach = guard.settings.touch_distance - touch::HEIGHTS[0] * shared.metre;
                shared.index.around(guard.eye.origin, reach, |found| {
                    let is_felt = touch::is_in_reach(guard, &shared.targets[found], shared.metre);
                    self.touches.extend(is_felt.then_some((at, found)));
                });
            }
            shared.index.near(&guard.eye, guard.view(), |found| {
                let target = &shared.targets[found];
                let points = rule::points_in_view(guard, target, rule::lit_range(target));
                if points != 0 && rule::refusal(guard, target).is_none() {
                    let (guard, target) = (at as u32, found as u32);
                    self.candidates.push(Candidate {
                        guard,
                        target,
                        points,
                        unsure: 0,
                        live_mask: 0,
                        assumed: 0,
                        held: false,
                    });
                }
            });
        }
    }

    /// Settles what the mirror can.
    pub fn trace_mirror(&mut self, guards: &[Guard], shared: Shared) {
        (self.rays, self.needs_host) = (0, false);
        for candidate in self.candidates.iter_mut().filter(|candidate| !candidate.held) {
            let (guard, target) = (&guards[candidate.guard as usize], &shared.targets[candidate.target as usize]);
            self.rays += candidate.points.count_ones() as usize;
            match shared.mirror.filter(|_| target.collider == Id::NONE) {
                None => (candidate.unsure, candidate.live_mask) = (candidate.points, u32::MAX),
                Some(mirror) => rule::each(candidate.points).for_each(|point| {
                    let answer = mirror.blocks(&rule::ray_to(guard, target, point, shared.metre));
                    if answer.found {
                        candidate.points &= !(1 << point);
                    } else if answer.live_mask != 0 {
                        candidate.unsure |= 1 << point;
                        candidate.live_mask |= answer.live_mask;
                    }
                }),
            }
            self.needs_host |= candidate.unsure != 0;
        }
    }

    /// Writes what was seen into each guard's memory. `first` is the place of the first guard in the world.
    pub fn resolve(&mut self, guards: &mut [Guard], first: usize, shared: Shared) {
        let mut rest = &self.candidates[..];
        for (at, guard) in guards.iter_mut().enumerate().filter(|(_, guard)| guard.schedule.due) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|candidate| candidate.guard as usize == at).count());
            let unfinished = own.iter().any(|candidate| candidate.held);
            if guard.stirred {
                // The budget sorts the candidates of a guard whose look it cuts short.
                let is_held = |target: Id| {
                    let found = own.binary_search_by_key(&target, |other| shared.targets[other.target as usize].id());
                    found.is_ok_and(|at| own[at].held)
                };
                for track in guard.memory.current.iter_mut().filter(|track| !(unfinished && is_held(track.target))) {
                    track.break_sight();
                }
            }
            for candidate in own.iter().filter(|candidate| !candidate.held && candidate.points != 0) {
                let target = &shared.targets[candidate.target as usize];
                if target.evidence.is_some() {
                    let distance = target.origin.distance(guard.eye.origin);
                    self.glimpses.push(Glimpse { guard: first + at, target: candidate.target as usize, distance });
                    continue;
                }
                let factors = rule::factors(guard, target, candidate.points | candidate.assumed);
                guard.sight(target, factors.exposure, factors.rate);
            }
            if !unfinished {
                (guard.schedule.due, guard.schedule.overdue) = (false, 0);
            }
        }
        // So that the order of findings does not depend on the grid's cells.
        self.glimpses.sort_unstable_by_key(|glimpse| (glimpse.guard, glimpse.target));
    }
}
