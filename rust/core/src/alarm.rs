//! An alarm: its phases, and what they make its guards do.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::behavior::{Behavior, Lead, SquadCall};
use crate::guard::Cause;
use crate::suspicion::State;
use crate::{Guard, Id};

/// Seconds between two messages to the guards.
const UPDATE_TIME: f32 = 1.0;
/// A guard whose search has ended is not sent again with fewer seconds than this left.
const LAST_ORDERS: f32 = 5.0;
/// The guards are divided anew once the place has moved this many metres.
const MOVED: f32 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlarmPhase {
    #[default]
    Calm,
    Alert,
    Evasion,
    Caution,
}

impl AlarmPhase {
    /// A phase's place here is its number.
    pub const ALL: [AlarmPhase; 4] = [Self::Calm, Self::Alert, Self::Evasion, Self::Caution];

    pub fn is_hunt(self) -> bool {
        matches!(self, Self::Alert | Self::Evasion)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AlarmSettings {
    /// The seconds of alert, evasion and caution.
    pub times: [f32; 3],
    /// The share of the guards that go to the place.
    pub response_share: f32,
    pub speed_multiplier: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alarm {
    pub settings: AlarmSettings,
    pub(crate) phase: AlarmPhase,
    /// Seconds spent in the phase. In alert, since the target was last seen.
    pub(crate) time: f32,
    pub(crate) place: Option<Vec3>,
    pub(crate) target: Option<Id>,
    heading: Vec3,
    /// The place for which the guards were divided.
    pub(crate) planned: Option<Vec3>,
    /// Whether the guards have yet to be told of the place.
    pub(crate) is_news: bool,
    since_told: f32,
    /// Whether it has been raised from calm or caution, and the host has yet to say so.
    wants_reinforcements: bool,
}

/// A guard that an alarm may send somewhere.
pub struct Reserve {
    /// The host's number for it.
    pub index: usize,
    position: Vec3,
    is_engaged: bool,
    /// Where it is to stand and what it is to watch. `None` goes to the alarm's place.
    watch: Option<[Vec3; 2]>,
}

impl Reserve {
    pub fn of(index: usize, guard: &Guard, behavior: &Behavior) -> Option<Reserve> {
        let rank = behavior.rank().filter(|_| guard.is_active() && !behavior.is_civilian && behavior.has_started())?;
        let position = behavior.settings.space.outward(behavior.position());
        Some(Reserve { index, position, is_engaged: rank >= State::Searching && !behavior.has_watch(), watch: None })
    }

    pub fn give_orders(&self, behavior: &mut Behavior) {
        behavior.set_watch(self.watch);
    }
}

impl Alarm {
    pub fn with_settings(settings: AlarmSettings) -> Alarm {
        Alarm { settings, ..Alarm::default() }
    }

    pub fn phase(&self) -> AlarmPhase {
        self.phase
    }

    pub fn place(&self) -> Option<Vec3> {
        self.place
    }

    pub fn time_left(&self) -> f32 {
        let whole = (self.phase as usize).checked_sub(1).map_or(0.0, |at| self.settings.times[at]);
        (whole - self.time).max(0.0)
    }

    /// Starts a phase, with the place that it last had.
    pub fn set_phase(&mut self, phase: AlarmPhase) {
        if phase != std::mem::replace(&mut self.phase, phase) {
            self.time = 0.0;
            self.planned = self.planned.filter(|_| phase == AlarmPhase::Evasion);
        }
    }

    pub fn raise(&mut self, place: Vec3, heading: Vec3, target: Option<Id>) {
        self.wants_reinforcements |= !self.phase.is_hunt();
        if self.phase != AlarmPhase::Alert {
            self.since_told = UPDATE_TIME;
        }
        self.set_phase(AlarmPhase::Alert);
        (self.place, self.heading, self.target, self.time, self.is_news) = (Some(place), heading, target, 0.0, true);
    }

    /// A guard's call has come in, about a place of the guard's world. Evidence does not break off an alert.
    pub fn take_call(&mut self, call: &SquadCall) {
        let (lead, target) = call.in_world();
        if lead.has_target || self.phase != AlarmPhase::Alert {
            self.raise(lead.position, lead.heading, target);
        }
    }

    /// A camera has found evidence there.
    pub fn take_finding(&mut self, place: Vec3) {
        if self.phase != AlarmPhase::Alert {
            self.raise(place, Vec3::ZERO, None);
        }
    }

    /// Where reinforcements are wanted, once for each time that it is raised from calm or caution.
    pub fn take_request(&mut self) -> Option<Vec3> {
        std::mem::take(&mut self.wants_reinforcements).then_some(self.place?)
    }

    /// A camera, which has no behaviour, raises it on finding a target out. A guard's sight only keeps an alert going.
    pub fn observe(&mut self, guard: &Guard, behavior: Option<&Behavior>) {
        let focus = guard.focus().filter(|_| guard.is_active() && guard.sees_focus() && guard.quarry().is_some());
        let counts = behavior.is_none_or(|behavior| self.phase == AlarmPhase::Alert && !behavior.is_civilian);
        focus.filter(|_| counts).into_iter().for_each(|focus| self.raise(focus.position, focus.heading, focus.target));
    }

    pub fn tick(&mut self, delta: f32) {
        self.since_told += delta;
        if self.phase != AlarmPhase::Calm {
            let is_over = self.time_left() <= 0.0 && self.time > 0.0;
            self.time += delta;
            if is_over {
                self.set_phase(AlarmPhase::ALL[(self.phase as usize + 1) % 4]);
            }
        }
    }

    pub fn needs_plan(&self, unit: f32) -> bool {
        let is_new = |place: Vec3| self.planned.is_none_or(|planned| planned.distance(place) > MOVED * unit);
        self.phase.is_hunt() && self.place.is_some_and(is_new)
    }

    /// The nearest go to the place, with all who are hunting already. The rest watch an exit each, or hold where they are.
    pub fn plan(&mut self, guards: &mut [Reserve], exits: impl Iterator<Item = Vec3>) {
        let Some(place) = self.place else { return };
        self.planned = Some(place);
        let order = |guard: &Reserve| (!guard.is_engaged, guard.position.distance(place).to_bits(), guard.index);
        guards.sort_unstable_by_key(order);
        let wanted = (self.settings.response_share * guards.len() as f32 - 1e-3).ceil() as usize;
        let going = wanted.max(guards.iter().filter(|guard| guard.is_engaged).count());
        let mut rest = &mut guards[going..];
        for exit in exits {
            let nearest = (0..rest.len()).min_by_key(|at| rest[*at].position.distance(exit).to_bits());
            let Some(nearest) = nearest else { break };
            rest.swap(0, nearest);
            rest[0].watch = Some([exit, place]);
            rest = &mut rest[1..];
        }
        rest.iter_mut().for_each(|guard| guard.watch = Some([guard.position, place]));
    }

    /// Sets what the phase means for one of its guards. Call [`end_orders`](Alarm::end_orders) after the last.
    pub fn direct(&self, guard: &mut Guard, behavior: Option<&mut Behavior>) {
        guard.is_alarmed = self.phase != AlarmPhase::Calm;
        let Some(behavior) = behavior.filter(|behavior| !behavior.is_civilian) else { return };
        let was_hunting = std::mem::replace(&mut behavior.alarm.is_hunt, self.phase.is_hunt());
        behavior.alarm.has_radio = true;
        behavior.alarm.haste = guard.is_alarmed.then_some(self.settings.speed_multiplier);
        if !self.phase.is_hunt() {
            behavior.set_watch(None);
            if was_hunting {
                behavior.call_off_search();
            }
        } else if self.since_told >= UPDATE_TIME && guard.is_active() && !behavior.has_watch() {
            self.send(guard, behavior);
        }
    }

    fn send(&self, guard: &mut Guard, behavior: &mut Behavior) {
        let is_idle = behavior.is_at_ease() && (self.phase == AlarmPhase::Alert || self.time_left() > LAST_ORDERS);
        let Some(place) = self.place.filter(|_| self.is_news || is_idle) else { return };
        let [position, heading] = [place, self.heading].map(|vector| behavior.settings.space.inward(vector));
        let target = self.target.filter(|_| self.is_news);
        let lead =
            Lead { position, heading: heading.normalize_or_zero(), cause: Cause::Report, has_target: target.is_some() };
        if guard.meter().is_some() {
            behavior.hear_call(&SquadCall::of_alarm(lead, self.time, target, behavior.settings.space), guard);
        } else if behavior.settings.auto_transitions && behavior.rank().is_some() {
            behavior.investigate(position);
        }
    }

    pub fn end_orders(&mut self) {
        if self.since_told >= UPDATE_TIME {
            (self.since_told, self.is_news) = (0.0, false);
        }
    }

    /// The guard is no longer one of any alarm's.
    pub fn dismiss(guard: &mut Guard, behavior: Option<&mut Behavior>) {
        guard.is_alarmed = false;
        if let Some(behavior) = behavior {
            behavior.alarm = Default::default();
            behavior.set_watch(None);
        }
    }
}
