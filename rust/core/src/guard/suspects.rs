//! Suspicion of each target apart, for a meter that is `per_target`.
//!
//! Sight, and a report that names a target, count against that target alone. Whatever else happens to the guard's own
//! meter counts for everyone. That meter shows the highest of them.

use smallvec::SmallVec;

use super::{Guard, Track};
use crate::Id;
use crate::suspicion::{Meter, MeterInput, State};

#[derive(Clone, Debug)]
pub(crate) struct Suspects {
    /// Of anybody. A new suspect starts from it.
    pub anybody: Meter,
    pub each: SmallVec<[(Id, Meter); 2]>,
    /// What the guard's meter was last set to.
    shown: f64,
}

impl Suspects {
    pub fn new(meter: &Meter) -> Suspects {
        Suspects { anybody: meter.clone(), each: SmallVec::new(), shown: meter.suspicion() }
    }

    fn of(&self, target: Id) -> &Meter {
        self.each.iter().find(|(id, _)| *id == target).map_or(&self.anybody, |(_, own)| own)
    }

    pub fn of_mut(&mut self, target: Id) -> &mut Meter {
        let known = self.each.iter().position(|(id, _)| *id == target);
        self.each.extend(known.is_none().then(|| (target, self.anybody.clone())));
        let at = known.unwrap_or(self.each.len() - 1);
        &mut self.each[at].1
    }

    /// Takes in what has been done to the guard's meter since it was last set from here.
    pub fn follow(&mut self, meter: &Meter) {
        let change = meter.suspicion() - std::mem::replace(&mut self.shown, meter.suspicion());
        for own in self.each.iter_mut().map(|(_, own)| own).chain([&mut self.anybody]) {
            if change > 0.0 {
                own.add(change);
            }
            if own.settings() != meter.settings() {
                own.configure(*meter.settings());
            }
            own.set_suspicion(own.suspicion().min(meter.suspicion()));
        }
    }

    fn show(&mut self, meter: &mut Meter) {
        meter.set_suspicion(self.each.iter().map(|(_, own)| own.suspicion()).fold(self.anybody.suspicion(), f64::max));
        self.shown = meter.suspicion();
    }

    pub fn add(&mut self, target: Id, amount: f64, meter: &mut Meter) {
        self.follow(meter);
        self.of_mut(target).add(amount);
        self.show(meter);
    }

    /// How strongly a target in sight draws the guard. `None` while it suspects somebody else more.
    pub fn claim(&self, target: Id, meter: &Meter) -> Option<f64> {
        let own = self.of(target);
        (own.suspicion() >= self.shown || own.state() >= meter.state()).then_some(own.suspicion())
    }

    pub fn is_found_out(&self, target: Id) -> bool {
        self.of(target).state() == State::Chase
    }

    pub fn tick(&mut self, delta: f64, tracks: &[Track], meter: &mut Meter) {
        tracks.iter().filter(|track| track.rate > 0.0).for_each(|track| _ = self.of_mut(track.target));
        let rate = |target: Id| tracks.iter().find(|track| track.target == target).map_or(0.0, |it| it.rate.into());
        let each = self.each.iter_mut().map(|(target, own)| (rate(*target), own));
        for (rate, own) in each.chain([(0.0, &mut self.anybody)]) {
            own.hold_decay(meter.decay_held && own.suspicion() >= self.shown);
            own.set_paused(meter.is_paused);
            own.tick(delta, MeterInput { rate, within_reach: false });
        }
        let least = self.anybody.suspicion();
        self.each.retain(|(_, own)| own.suspicion() > least);
        self.show(meter);
    }
}

impl Guard {
    /// How much it suspects one target. Unless its meter is `per_target`, that is all its suspicion for its focus, and
    /// none for any other.
    pub fn suspicion_of(&self, target: Id) -> f64 {
        let is_focus = self.focus.is_some_and(|focus| focus.target == Some(target));
        if self.is_per_target() || is_focus { self.suspicion_toward(Some(target)) } else { 0.0 }
    }

    pub(crate) fn is_per_target(&self) -> bool {
        self.meter.as_ref().is_some_and(|meter| meter.settings().per_target)
    }

    /// What a report about that target would add to.
    pub(crate) fn suspicion_toward(&self, target: Option<Id>) -> f64 {
        let all = self.meter.as_ref().map_or(0.0, Meter::suspicion);
        let apart = self.suspects.as_deref().filter(|_| self.is_per_target()).zip(target);
        apart.map_or(all, |(it, target)| (it.of(target).suspicion() + (all - it.shown).max(0.0)).min(all))
    }

    /// Makes or drops its suspects as its meter says, and brings them up to date.
    pub(crate) fn follow_meter(&mut self) {
        match self.meter.as_ref().filter(|meter| meter.settings().per_target) {
            Some(meter) => self.suspects.get_or_insert_with(|| Box::new(Suspects::new(meter))).follow(meter),
            None => self.suspects = None,
        }
    }
}
