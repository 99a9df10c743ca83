//! Telling the squad.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Behavior;
use crate::behavior::navigation::Navigation;
use crate::behavior::values::Timer;
use crate::behavior::{Event, Lead, MovementPlane, Senses, StateName, Urgency, ranges};
use crate::ground_motion::GroundMotion;
use crate::guard::Cause;
use crate::suspicion::{FULL, Meter, MeterSettings};
use crate::{Guard, Id};

/// Seconds between updates from a guard that keeps the target in sight.
const UPDATE_TIME: f32 = 1.0;

/// Guards look at different moments, so sightings this many seconds apart may be the same one.
const SAME_SIGHTING: f32 = 0.25;

/// What a call says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SquadCall {
    lead: Lead,
    /// Since the caller learned of the lead.
    age: Timer,
    target: Option<Id>,
    suspicion: f64,
    /// That of the caller.
    plane: MovementPlane,
    /// It is a civilian's report, which its one listener calls in.
    is_report: bool,
}

impl SquadCall {
    /// From an alarm that learned of the lead that many seconds ago.
    pub(crate) fn of_alarm(lead: Lead, age: f32, target: Option<Id>, plane: MovementPlane) -> SquadCall {
        SquadCall { lead, age: Timer::at(age), target, suspicion: FULL, plane, is_report: false }
    }

    /// Its lead in the caller's world, and its target.
    pub(crate) fn in_world(&self) -> (Lead, Option<Id>) {
        let [position, heading] = [self.lead.position, self.lead.heading].map(|vector| self.plane.outward(vector));
        (Lead { position, heading, ..self.lead }, self.target)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pending {
    lead: Lead,
    time: Timer,
    /// Since the lead was last renewed.
    #[serde(default)]
    age: Timer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Call {
    pending: Option<Pending>,
    /// Whether the squad already knows of this chase.
    made: bool,
    /// What the guard has found and will call in once it has had a closer look.
    #[serde(default, with = "ranges::vector")]
    pub evidence: Option<Vec3>,
    /// The target's heading, from a squadmate's call that the guard has yet to act on.
    #[serde(default, with = "ranges::vector")]
    pub told: Option<Vec3>,
    /// How old the lead of that call was.
    #[serde(default)]
    pub told_age: Timer,
    #[serde(skip)]
    outgoing: Option<Pending>,
}

impl Call {
    pub fn carry(&mut self, motion: GroundMotion) {
        let leads = self.pending.iter_mut().chain(&mut self.outgoing).map(|call| &mut call.lead);
        leads.for_each(|lead| motion.carry_with(&mut lead.position, &mut lead.heading));
        self.evidence.iter_mut().for_each(|place| motion.carry(place));
    }

    pub fn cancel(&mut self) {
        self.pending = None;
        self.made = false;
    }
}

impl Behavior {
    /// Takes the call that got through on the last tick, for the host to pass to
    /// [`Crowd::listeners`](crate::behavior::Crowd::listeners).
    pub fn take_call(&mut self, guard: &Guard) -> Option<SquadCall> {
        let Pending { lead, age, .. } = self.memory.call.outgoing.take()?;
        let target = guard.focus().and_then(|focus| focus.target).filter(|_| lead.has_target);
        // A civilian has calmed a little by the time that it finds a guard.
        let suspicion = if self.is_civilian { FULL } else { guard.meter().map_or(0.0, Meter::suspicion) };
        Some(SquadCall { lead, age, target, suspicion, plane: self.settings.space, is_report: self.is_civilian })
    }

    /// Makes the guard as suspicious as its caller, unless it knows better itself.
    pub fn hear_call(&mut self, call: &SquadCall, guard: &mut Guard) {
        let SquadCall { lead, age, target, suspicion, is_report, .. } = call;
        if *is_report {
            self.set_watch(None);
        }
        if self.is_civilian || self.has_watch() {
            return;
        }
        if guard.sees_focus() || !lead.has_target && *self.state() == StateName::Chase || self.is_old_news(call, guard)
        {
            return;
        }
        let rise = guard.meter().map_or(0.0, |meter| {
            let MeterSettings { rise: [alert, _, chase], revert, .. } = *meter.settings();
            let level = if lead.has_target { suspicion.max(chase) } else { suspicion.min(revert[2]).max(alert) };
            // A little over, so that rounding cannot leave it just under a threshold.
            (level + 1e-9 - guard.suspicion_toward(*target)).max(0.0)
        });
        guard.report(self.settings.space.outward(lead.position), rise, *target);
        (self.memory.call.told, self.memory.call.told_age) = (Some(lead.heading), *age);
        if *is_report {
            self.start_call(*lead);
        }
    }

    /// A civilian has come to a guard.
    pub(super) fn tell_helper(&mut self) {
        if let Some(lead) = self.memory.lead {
            self.memory.call.outgoing = Some(Pending { lead, time: Timer::default(), age: self.memory.lead_age });
            self.events.push(Event::SquadCalled(lead.position));
        }
    }

    /// Whether it is about to tell others of something that is new to them.
    pub(crate) fn is_calling(&self) -> bool {
        self.memory.call.pending.is_some() && !self.memory.call.made || self.seeks_guard()
    }

    /// Whether the guard is already after the call's target, with a lead that is at least as fresh.
    fn is_old_news(&self, call: &SquadCall, guard: &Guard) -> bool {
        let known = guard.focus().and_then(|focus| focus.target);
        let is_same_target = known.zip(call.target).is_none_or(|(known, called)| known == called);
        let is_hunting = self.memory.meter == Urgency::Chase && self.memory.lead.is_some_and(|lead| lead.has_target);
        // A call of this tick has yet to become its lead.
        let own_age = if self.memory.call.told.is_some() { self.memory.call.told_age } else { self.memory.lead_age };
        // In mid-chase even a slightly newer lead is worth having, since it starts nothing again.
        let margin = if *self.state() == StateName::Chase { 0.0 } else { SAME_SIGHTING };
        call.lead.has_target && is_same_target && is_hunting && own_age.seconds() <= call.age.seconds() + margin
    }

    pub(super) fn start_call(&mut self, lead: Lead) {
        let call = &mut self.memory.call;
        match &mut call.pending {
            Some(pending) => (pending.lead, pending.age) = (lead, Timer::default()),
            None if self.is_civilian || self.settings.squad.is_empty() && !self.alarm.has_radio => {}
            None => {
                call.pending = Some(Pending { lead, time: Timer::default(), age: Timer::default() });
                if !call.made {
                    self.events.push(Event::CallStarted);
                }
            }
        }
    }

    pub(super) fn tick_call(&mut self, senses: &Senses, delta: f32) {
        self.memory.call.pending.iter_mut().for_each(|pending| _ = pending.age.run(delta));
        let rank = self.state().rank();
        let fighting = matches!(self.state(), StateName::Added(_)) && self.memory.meter == Urgency::Chase;
        let chasing = fighting || rank == Some(Urgency::Chase);
        if let Some(lead) = self.memory.lead.filter(|_| chasing && senses.sees_focus) {
            self.start_call(lead);
        }

        let walker = &self.memory.walker;
        let busy = matches!(rank, Some(Urgency::Alert | Urgency::Searching)) && !walker.progress().is_over();
        let reach = self.settings.stop_distance + 1.5 * self.settings.unit;
        let inspected = self.memory.call.evidence.take_if(|place| !busy || walker.is_near(*place, reach));
        if let Some(position) = inspected.filter(|_| !chasing && self.memory.call.pending.is_none()) {
            self.start_call(Lead { position, heading: Vec3::ZERO, cause: Cause::Evidence, has_target: false });
        }

        let call = &mut self.memory.call;
        let delay = if call.made { UPDATE_TIME } else { self.settings.call_delay };
        if let Some(due) = call.pending.take_if(|pending| pending.time.run(delta) >= delay) {
            call.outgoing = Some(due);
            if !std::mem::replace(&mut call.made, true) {
                self.events.push(Event::SquadCalled(due.lead.position));
            }
        }
        call.made &= chasing || call.pending.is_some();
    }
}
