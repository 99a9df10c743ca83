//! When one state gives way to another.

use super::{Behavior, Lifecycle, Memory};
use crate::behavior::navigation::Navigation;
use crate::behavior::states::{FLEE, State};
use crate::behavior::{Event, Lead, Senses, StateName, Urgency};
use crate::guard::Cause;

impl Behavior {
    /// The state for an urgency. Without a target there is nobody to chase. A civilian looks for nobody: it flees from
    /// what it is sure of.
    fn fitting(&self, urgency: Urgency, lead: Option<Lead>) -> Option<StateName> {
        let is_sure = urgency == Urgency::Chase || lead.is_some_and(|lead| lead.cause == Cause::Evidence);
        match urgency {
            Urgency::Unaware => None,
            Urgency::Alert => Some(StateName::Alert),
            _ if self.is_civilian => Some(if is_sure { FLEE.clone() } else { StateName::Alert }),
            Urgency::Chase if lead.is_some_and(|lead| lead.has_target) => Some(StateName::Chase),
            Urgency::Searching | Urgency::Chase => Some(StateName::Search),
        }
    }

    /// Exits the current state and enters another, or the same one afresh.
    pub(super) fn switch(&mut self, name: StateName) {
        let state = self.state_named(name);
        let mut previous = std::mem::replace(&mut self.memory.state, state);
        previous.exit(&mut self.memory.walker);
        self.memory.stage = Lifecycle::Entering;
        (self.memory.orders, self.order_repeats) = Default::default();
        self.memory.glance = None;
        self.announce(previous);
    }

    fn state_named(&self, name: StateName) -> State {
        State::built_in(&name).filter(|_| !self.scripted.contains(&name)).unwrap_or(State::Scripted(name))
    }

    fn announce(&mut self, previous: State) {
        let current = self.state().clone();
        if let State::Scripted(name) = &previous {
            self.events.push(Event::Exited(name.clone()));
        }
        if self.is_scripted() {
            self.events.push(Event::Entered(current.clone()));
        }
        if *previous.name() != current {
            self.events.push(Event::StateChanged { previous: previous.name().clone(), current });
        }
    }

    /// Swaps the whole memory. A scripted state that stays the same is only entered again if `restart` says so.
    pub(super) fn replace_memory(&mut self, memory: Memory, restart: bool) {
        let previous = std::mem::replace(&mut self.memory, memory).state;
        self.freeze();
        if restart || previous != self.memory.state {
            self.announce(previous);
        }
    }

    /// Follows the game's adding and removing of scripted states.
    pub(super) fn match_scripts(&mut self) {
        if self.is_scripted() == self.scripted.contains(self.state()) {
            return;
        }
        match self.state().clone() {
            StateName::Added(_) => self.resume(),
            name => self.switch(name),
        }
    }

    /// What follows a state that has run its course.
    pub(super) fn finish(&mut self) {
        match self.memory.state.successor().filter(|_| self.settings.auto_transitions) {
            Some(next) => self.switch(next),
            None if self.memory.stage == Lifecycle::Done => {}
            None => {
                // A trip that has ended stays on record, for a game that asks whether the guard arrived.
                if !self.memory.walker.progress().is_over() {
                    self.memory.state.exit(&mut self.memory.walker);
                }
                self.memory.stage = Lifecycle::Done;
            }
        }
    }

    /// The state to carry on with when the game hands back control.
    pub(super) fn resumed_state(&self) -> StateName {
        let successor = self.state().successor().filter(|_| self.is_scripted());
        let fit = self.fitting(self.memory.meter, self.memory.lead).filter(|_| self.memory.roused);
        let at_post = self.memory.walker.is_near(self.memory.duty.post, self.settings.stop_distance);
        let patrolling = at_post || self.memory.random.is_none() || *self.state() == StateName::Patrol;
        successor.or(fit).unwrap_or(if patrolling { StateName::Patrol } else { StateName::Return })
    }

    /// Takes in what the guard has sensed since the last tick.
    pub(super) fn react(&mut self, senses: &Senses, delta: f32) {
        let hunting = *self.state() == StateName::Chase;
        // Nobody breaks off a chase to look at a body.
        let is_aside = hunting && senses.focus.is_some_and(|lead| lead.cause == Cause::Evidence);
        let stimulus = std::mem::replace(&mut self.stimuli, senses.stimuli) != senses.stimuli && !is_aside;
        let meter = senses.meter.unwrap_or_default();
        let roused = senses.above_floor || senses.sees_focus;
        let rose = meter > std::mem::replace(&mut self.memory.meter, meter) && roused;
        self.memory.roused = roused;
        self.memory.lead_age.run(delta);

        let told = self.memory.call.told.take().filter(|_| stimulus && !senses.sees_focus);
        // A noise in the middle of a chase is taken to be the target's.
        let focus = senses.focus.map(|lead| Lead {
            heading: told.unwrap_or(lead.heading),
            has_target: lead.has_target || hunting,
            ..lead
        });
        let new_noise = std::mem::replace(&mut self.last_noise, senses.noise) != senses.noise;
        let heard = stimulus && (new_noise || focus.is_some_and(|lead| lead.cause == Cause::Noise));
        let evidence = focus.filter(|lead| stimulus && lead.cause == Cause::Evidence && senses.meter.is_some());
        let urgency = if evidence.is_some() { meter.max(Urgency::Alert) } else { meter };
        let rank = self.state().rank();
        // A target in plain sight needs no edge: the game may have lowered the state since the meter rose.
        let urged = rose || senses.sees_focus && self.settings.auto_transitions;
        let pressing = urgency > Urgency::Unaware && (stimulus || urged && rank.is_none_or(|rank| urgency > rank));

        if pressing || senses.sees_focus || self.memory.stage == Lifecycle::Chosen {
            self.memory.lead = focus;
            self.memory.lead_age = told.map(|_| self.memory.call.told_age).unwrap_or_default();
        }
        let is_quiet = std::mem::take(&mut self.keeps_quiet);
        if let Some(found) = evidence.filter(|_| !is_quiet) {
            self.memory.call.evidence = Some(found.position);
        }
        let Some(rank) = rank else { return };
        let next = match self.settings.auto_transitions {
            true => self.fitting(urgency.max(rank), focus),
            false => Some(self.state().clone()).filter(|_| rank > Urgency::Unaware),
        };
        match next.filter(|_| pressing) {
            Some(next) => {
                let starts_chase = next == StateName::Chase && rank != Urgency::Chase;
                self.restart(next);
                // A guard that was called does not pass the call on, or one shout would cross the whole level.
                if let Some(lead) = focus.filter(|lead| starts_chase && told.is_none() && lead.cause != Cause::Noise) {
                    self.start_call(lead);
                }
            }
            None if rank == Urgency::Unaware => self.notice(senses, heard),
            None => {}
        }
    }

    /// Enters a state for a new lead. One that is already running keeps its stride.
    pub(super) fn restart(&mut self, name: StateName) {
        if name == *self.state() && self.runs_built_in_state() {
            self.memory.stage = Lifecycle::Entering;
        } else {
            self.switch(name);
        }
    }
}
