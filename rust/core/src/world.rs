//! Guards and targets that share one space, and the steps of their tick.

use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::DenseSlotMap;

use crate::guard::{Cause, Stimulus};
use crate::hearing::{Bus, Heard, Noise, Paths};
use crate::occluders::Occluders;
use crate::sight::{Explanation, Glimpse, Looks, Reason, Surroundings};
use crate::{Guard, GuardId, Id, Target};

/// A world's measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scale {
    /// World units in a metre, for the small margins that the rules keep.
    pub metre: f32,
    /// Whether everything lies in the plane `y = 0`.
    pub is_flat: bool,
    /// Multiplies every distance of sight.
    pub sight: f32,
    /// Multiplies every noise's radius and every hearing distance.
    pub hearing: f32,
}

impl Default for Scale {
    fn default() -> Self {
        Scale { metre: 1.0, is_flat: false, sight: 1.0, hearing: 1.0 }
    }
}

/// Evidence that a guard has just found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub guard: GuardId,
    pub evidence: Id,
}

/// Guards and targets that share one space.
///
/// A tick is: [`Guard::advance`] for each guard, and new poses; [`look`](World::look); [`listen`](World::listen) and
/// [`hear`](World::hear); [`integrate`](World::integrate); then the notices of the guards that it names. The host
/// may change anything between these steps. Once its buffers have grown, a tick on one thread allocates nothing.
#[derive(Default)]
pub struct World {
    guards: DenseSlotMap<GuardId, Guard>,
    targets: Vec<Target>,
    places: FxHashMap<Id, usize>,
    /// Whether each target was present at the last look.
    were_present: Vec<bool>,
    /// Targets removed since the last look, which guards have yet to forget.
    removed: FxHashSet<Id>,
    scale: Scale,
    guards_added: u32,
    looks: Looks,
    pub(crate) bus: Bus,
    findings: Vec<Finding>,
    /// The nearest glimpse of each piece of evidence in this tick, by the place of that.
    nearest_glimpses: FxHashMap<usize, Glimpse>,
}

impl World {
    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn set_scale(&mut self, scale: Scale) {
        if scale.sight != self.scale.sight {
            self.guards.values_mut().for_each(|guard| guard.set_sight_scale(scale.sight));
        }
        self.scale = scale;
    }

    /// It hears no noise that was made before, such as the last one of a level that has just been reloaded.
    pub fn add_guard(&mut self, mut guard: Guard) -> GuardId {
        guard.set_sight_scale(self.scale.sight);
        guard.schedule.stagger(self.guards_added);
        self.guards_added = self.guards_added.wrapping_add(1);
        let id = self.guards.insert(guard);
        self.bus.drop_pending(id);
        id
    }

    pub fn remove_guard(&mut self, id: GuardId) -> Option<Guard> {
        self.bus.drop_pending(id);
        self.guards.remove(id)
    }

    /// Resets the guard, and drops the noises that are still on their way to it.
    pub fn reset_guard(&mut self, id: GuardId) {
        self.guards.get_mut(id).into_iter().for_each(Guard::reset);
        self.bus.drop_pending(id);
    }

    #[inline]
    pub fn guard(&self, id: GuardId) -> Option<&Guard> {
        self.guards.get(id)
    }

    #[inline]
    pub fn guard_mut(&mut self, id: GuardId) -> Option<&mut Guard> {
        self.guards.get_mut(id)
    }

    pub fn guards(&self) -> impl ExactSizeIterator<Item = (GuardId, &Guard)> {
        self.guards.keys_as_slice().iter().copied().zip(self.guards.values_as_slice())
    }

    pub fn guards_mut(&mut self) -> impl Iterator<Item = (GuardId, &mut Guard)> {
        let (ids, guards) = self.guards.as_mut_slices();
        ids.iter().copied().zip(guards)
    }

    /// Adds a target, or replaces the one with its id.
    pub fn add_target(&mut self, target: Target) {
        self.removed.remove(&target.id());
        match self.places.get(&target.id()) {
            Some(&at) => self.targets[at] = target,
            None => {
                self.places.insert(target.id(), self.targets.len());
                self.targets.push(target);
                self.were_present.push(false);
            }
        }
    }

    /// Removes a target for good: at the next look, guards lose and forget it. For one that may come back, clear
    /// [`Target::present`] instead.
    pub fn remove_target(&mut self, id: Id) {
        let Some(at) = self.places.remove(&id) else { return };
        self.targets.swap_remove(at);
        self.were_present.swap_remove(at);
        if let Some(moved) = self.targets.get(at) {
            self.places.insert(moved.id(), at);
        }
        self.removed.insert(id);
    }

    pub fn target(&self, id: Id) -> Option<&Target> {
        self.places.get(&id).map(|&at| &self.targets[at])
    }

    pub fn target_mut(&mut self, id: Id) -> Option<&mut Target> {
        self.places.get(&id).map(|&at| &mut self.targets[at])
    }

    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        self.targets.iter_mut()
    }

    pub(crate) fn target_slice_mut(&mut self) -> &mut [Target] {
        &mut self.targets
    }

    /// Lets every guard that is due look, and returns the number of rays cast.
    pub fn look(&mut self, delta: f32, around: &mut Surroundings) -> usize {
        self.drop_absent_targets();
        self.targets.iter_mut().for_each(|target| target.measure_velocity(delta));
        let rays = self.looks.run(self.guards.values_as_mut_slice(), &self.targets, self.scale.metre, around);
        self.find_evidence();
        rays
    }

    /// The evidence that the last look found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Queues a noise for the next [`listen`](World::listen).
    pub fn emit(&mut self, noise: Noise) {
        self.bus.noises.push(noise);
    }

    /// Whether a noise is on its way. Every guard's eye should then be up to date, since it is also the ear.
    pub fn has_noise(&self) -> bool {
        self.bus.is_busy()
    }

    /// Appends the noises that reach guards this tick. They have no effect until passed to [`hear`](World::hear).
    pub fn listen(&mut self, occluders: &mut dyn Occluders, paths: &mut dyn Paths, heard: &mut Vec<Heard>) {
        self.bus.deliver(&self.guards, &self.scale, occluders, paths, heard);
    }

    /// Lets a guard take a noise in. The loudest of a tick becomes its focus, unless it has just found evidence.
    /// False if it is silent, or the guard is no longer active.
    pub fn hear(&mut self, heard: &Heard) -> bool {
        let listener = self.guards.get_mut(heard.guard).filter(|guard| guard.is_active() && heard.intensity > 0.0);
        let Some(guard) = listener else { return false };
        guard.hear(heard);
        true
    }

    /// The guards that see a target or are otherwise astir.
    pub fn stirred_guards_mut(&mut self) -> impl Iterator<Item = (GuardId, &mut Guard)> {
        self.guards_mut().filter(|(_, guard)| guard.stirred)
    }

    /// Lets `delta` seconds pass for memory and suspicion, and calls `news` for each guard that has notices.
    pub fn integrate(&mut self, delta: f64, mut news: impl FnMut(GuardId, &mut Guard)) {
        let (ids, guards) = self.guards.as_mut_slices();
        for (id, guard) in ids.iter().zip(guards).filter(|(_, guard)| guard.stirred) {
            if guard.integrate(delta, |target| self.places.get(&target).map(|&at| &self.targets[at])) {
                news(*id, guard);
            }
        }
    }

    /// Why the guard does or does not see the target. Without `occluders`, obstacles are as the last look found them.
    pub fn explain(&self, guard: GuardId, target: Id, occluders: Option<&mut dyn Occluders>) -> Explanation {
        match (self.guard(guard), self.target(target)) {
            (Some(guard), Some(target)) => Explanation::of(guard, target, self.scale.metre, occluders),
            (Some(_), None) => Explanation::bare(Reason::NotATarget),
            (None, _) => Explanation::bare(Reason::Disabled),
        }
    }

    /// A target that has left the world is lost at once, whatever a guard's interval and lose delay.
    fn drop_absent_targets(&mut self) {
        let mut any_left = false;
        for (target, was_present) in self.targets.iter().zip(&mut self.were_present) {
            any_left |= std::mem::replace(was_present, target.present) && !target.present;
        }
        if any_left {
            let is_absent = |id: Id| self.places.get(&id).is_none_or(|&at| !self.targets[at].present);
            self.guards.values_mut().filter(|guard| guard.stirred).for_each(|guard| guard.lose_sight(is_absent));
        }
        if !self.removed.is_empty() {
            self.guards.values_mut().for_each(|guard| guard.forget(|id| self.removed.contains(&id)));
            self.removed.clear();
        }
    }

    /// Of the guards that see a piece of evidence in one tick, the nearest finds it.
    fn find_evidence(&mut self) {
        self.findings.clear();
        self.nearest_glimpses.clear();
        for glimpse in self.looks.glimpses() {
            let nearest = self.nearest_glimpses.entry(glimpse.target).or_insert(*glimpse);
            if glimpse.distance < nearest.distance {
                *nearest = *glimpse;
            }
        }
        let (ids, guards) = self.guards.as_mut_slices();
        for glimpse in self.looks.glimpses() {
            let evidence = &mut self.targets[glimpse.target];
            if !std::mem::take(&mut evidence.present) {
                continue;
            }
            let finder = self.nearest_glimpses[&glimpse.target].guard;
            if let Some(suspicion) = evidence.evidence.filter(|suspicion| *suspicion > 0.0) {
                guards[finder].perceive(Stimulus::at(Cause::Evidence, evidence.origin, None, suspicion));
            }
            guards[finder].found_body = evidence.is_body;
            guards[finder].is_wary |= evidence.is_body;
            self.findings.push(Finding { guard: ids[finder], evidence: evidence.id() });
        }
    }
}
