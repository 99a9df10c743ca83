//! One guard's state machine.

mod call;
mod carry;
mod glance;
mod orders;
mod save;
mod transitions;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::navigation::Navigation;
use super::resources::{QueryBudget, Resources};
use super::route::Duty;
use super::search::Searches;
use super::states::{Context, Outcome, Search, State};
use super::values::{Random, Timer};
use super::walker::{Build, PathRequest, Step, Tick, WalkSettings, Walker};
use super::{BehaviorKey, Body, Event, Lead, Settings, Situation, StateName, Urgency};
use call::Call;
pub use call::SquadCall;
use glance::Glance;
use orders::{OrderRepeats, Orders};
pub use save::SavedBehavior;

/// Where the current state stands between its enter and its exit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Lifecycle {
    /// The game chose it, and it has yet to look up the guard's focus.
    Chosen,
    #[default]
    Entering,
    Running,
    /// It has run its course, and without automatic transitions nothing follows.
    Done,
}

/// Everything that changes as a guard goes about. Its field names are the save format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Memory {
    state: State,
    stage: Lifecycle,
    /// The meter's state on the last tick.
    meter: Urgency,
    /// Whether more than the floor was holding the meter up.
    roused: bool,
    lead: Option<Lead>,
    lead_age: Timer,
    /// `None` until the first tick has shown where the guard stands.
    random: Option<Random>,
    duty: Duty,
    walker: Walker,
    orders: Orders,
    glance: Option<Glance>,
    call: Call,
    /// In a save, whether a stimulus had come since the last tick.
    stimulus: bool,
}

impl Default for Memory {
    fn default() -> Self {
        Memory {
            state: State::Patrol(Default::default()),
            stage: Lifecycle::Entering,
            meter: Urgency::Unaware,
            roused: false,
            lead: None,
            lead_age: Timer::default(),
            random: None,
            duty: Duty::default(),
            walker: Walker::default(),
            orders: Orders::default(),
            glance: None,
            call: Call::default(),
            stimulus: false,
        }
    }
}

/// Decides what one guard does. It runs inside a [`Crowd`](super::Crowd).
#[derive(Clone, Debug, Default)]
pub struct Behavior {
    pub settings: Settings,
    /// The states that the game runs itself: new ones, and built-in ones that it replaces.
    pub scripted: Vec<StateName>,
    pub(crate) walk_settings: WalkSettings,
    memory: Memory,
    pub(crate) events: Vec<Event>,
    step: Step,
    /// The count of stimuli that have been acted on.
    stimuli: u32,
    last_noise: Option<Vec3>,
    suspended: bool,
    order_repeats: OrderRepeats,
}

impl Behavior {
    pub fn new(settings: Settings) -> Behavior {
        Behavior { settings, ..Behavior::default() }
    }

    pub fn state(&self) -> &StateName {
        self.memory.state.name()
    }

    /// Whether the game runs the current state.
    pub fn is_scripted(&self) -> bool {
        matches!(self.memory.state, State::Scripted(_))
    }

    /// Whether the meter should keep its suspicion for now.
    pub fn holds_decay(&self) -> bool {
        matches!(self.state(), StateName::Chase | StateName::Search) && self.memory.stage != Lifecycle::Done
    }

    /// Whether it has found no path at all since [`Event::NoNavigation`].
    pub fn lacks_navigation(&self) -> bool {
        self.memory.walker.lacks_navigation()
    }

    /// The result of the last tick.
    pub fn step(&self) -> Step {
        self.step
    }

    pub fn destination(&self) -> Option<Vec3> {
        self.memory.walker.destination()
    }

    /// The corners that are still to be walked.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.memory.walker.path()
    }

    /// Takes what has happened, oldest first.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// Stands the guard still until its next tick, as during a pause.
    pub fn freeze(&mut self) {
        self.step = Step { facing: self.step.facing, ..Step::default() };
    }

    /// Takes the guard out of action until its next tick: it stands, drops its call and is of no help to its squad.
    pub fn suspend(&mut self) {
        self.freeze();
        self.memory.walker.halt();
        self.memory.call.cancel();
        self.suspended = true;
    }

    /// Makes it new. `stimuli` is the guard's count after its own reset.
    pub fn reset(&mut self, stimuli: u32) {
        self.replace_memory(Memory::default(), true);
        self.step = Step::default();
        self.stimuli = stimuli;
    }

    pub(crate) fn walker(&self) -> &Walker {
        &self.memory.walker
    }

    pub(crate) fn has_started(&self) -> bool {
        self.memory.random.is_some()
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.memory.walker.position()
    }

    pub(super) fn is_on_duty(&self) -> bool {
        !self.suspended && self.memory.random.is_some()
    }

    pub(super) fn path_request(&mut self) -> &mut PathRequest {
        &mut self.memory.walker.live.path_request
    }

    pub(super) fn search(&self) -> Option<&Search> {
        if let State::Search(search) = &self.memory.state { Some(search) } else { None }
    }

    pub(super) fn search_mut(&mut self) -> Option<(&mut Search, &Settings)> {
        if let State::Search(search) = &mut self.memory.state { Some((search, &self.settings)) } else { None }
    }

    pub(super) fn tick(
        &mut self,
        key: BehaviorKey,
        situation: &Situation,
        build: &Build,
        level: &mut dyn Level,
        searches: &mut Searches,
        resources: &mut Resources,
    ) -> Step {
        let Situation { body, senses, delta, .. } = *situation;
        self.suspended = false;
        self.order_repeats.since_last.run(delta);
        if self.memory.random.is_none() {
            self.start(&body);
        }
        let walking = self.walk_settings;
        let (settings, events) = (&self.settings, &mut self.events);
        self.memory.walker.observe(&mut Tick {
            key,
            delta,
            body: &body,
            build,
            settings,
            walking,
            level,
            resources,
            events,
        });
        if self.memory.walker.live.jumped && *self.state() == StateName::Patrol {
            self.take_post();
        }
        self.match_scripts();
        self.react(&senses, delta);
        let budget = &mut resources.budget;
        if self.follow_orders() && self.run_state(key, situation, build, level, searches, budget) == Outcome::Done {
            self.finish();
        }
        self.tick_glance(delta);
        self.tick_turn();
        self.tick_call(&senses, delta);

        let Memory { walker, orders, .. } = &mut self.memory;
        let (settings, events) = (&self.settings, &mut self.events);
        let tick = &mut Tick { key, delta, body: &body, build, settings, walking, level, resources, events };
        walker.plan(tick);
        self.step = walker.steer(orders.speed, tick);
        self.step
    }

    fn start(&mut self, body: &Body) {
        self.memory.walker.place(body);
        let given = self.own_post();
        self.take_post();
        given.into_iter().for_each(|post| self.move_post(post));
        let place = (body.position / self.settings.unit).round().as_ivec3();
        let of_place = place.to_array().into_iter().fold(1u64, |seed, axis| seed.wrapping_mul(1_000_003) ^ axis as u64);
        let seed = if self.settings.random_seed == 0 { of_place } else { self.settings.random_seed };
        self.memory.random = Some(Random::new(seed));
    }

    fn take_post(&mut self) {
        self.memory.duty.post = self.memory.walker.position();
        self.memory.duty.facing = self.memory.walker.facing();
        self.memory.duty.is_given = false;
    }

    fn run_state(
        &mut self,
        key: BehaviorKey,
        situation: &Situation,
        build: &Build,
        terrain: &mut dyn Level,
        searches: &mut Searches,
        budget: &mut QueryBudget,
    ) -> Outcome {
        let memory = &mut self.memory;
        if memory.stage == Lifecycle::Done {
            return Outcome::Done;
        }
        let mut context = Context {
            key,
            delta: situation.delta,
            settings: &self.settings,
            search_speed: self.walk_settings.search_speed,
            is_barred: build.is_barred,
            senses: &situation.senses,
            lead: memory.lead,
            lead_age: memory.lead_age.seconds(),
            route: situation.route,
            duty: &mut memory.duty,
            random: memory.random.get_or_insert_with(|| Random::new(0)),
            nav: &mut memory.walker,
            terrain,
            searches,
            budget,
            events: &mut self.events,
        };
        if std::mem::replace(&mut memory.stage, Lifecycle::Running) != Lifecycle::Running {
            memory.state.enter(&mut context);
        }
        memory.state.tick(&mut context)
    }
}
