//! One guard's state machine.

mod call;
mod carry;
mod errands;
mod glance;
mod orders;
mod save;
mod transitions;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::navigation::Navigation;
use super::resources::Resources;
use super::route::Duty;
use super::search::Searches;
use super::states::{Check, Context, Outcome, Search, State, Watch};
use super::values::{Random, Timer};
use super::walker::{Build, PathRequest, Step, Tick, WalkSettings, Walker};
use super::{BehaviorKey, Body, Event, Lead, Settings, Situation, StateName, Urgency};
use crate::door::DoorKey;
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    watch: Option<Watch>,
}

/// What its alarm says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AlarmOrders {
    /// Its calls go to the alarm, whether or not it has a squad.
    pub has_radio: bool,
    /// The alarm is in alert or evasion.
    pub is_hunt: bool,
    /// Multiplies its walking speed.
    pub haste: Option<f32>,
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
            check: None,
            watch: None,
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
    pub(crate) keys: Vec<DoorKey>,
    pub(crate) is_civilian: bool,
    pub(crate) alarm: AlarmOrders,
    /// The evidence that it has just found is not worth a call.
    pub(crate) keeps_quiet: bool,
    /// The guard that it is running to.
    pub(super) helper: Option<BehaviorKey>,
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

    /// Whether the kit's own state moves it, and not a script's state or an order.
    fn runs_built_in_state(&self) -> bool {
        !self.is_scripted() && !self.memory.orders.holding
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

    pub(super) fn seeks_guard(&self) -> bool {
        matches!(self.memory.state, State::Flee(flee) if flee.seeks_guard())
    }

    /// The waypoint at which it is waiting.
    pub(crate) fn waypoint(&self) -> Option<usize> {
        let is_there = self.memory.duty.reached && self.memory.watch.is_none() && self.memory.glance.is_none();
        (is_there && matches!(self.memory.state, State::Patrol(_))).then_some(self.memory.duty.waypoint as usize)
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
        let (walker, mut tick) = self.walker_tick(key, situation, build, level, resources);
        walker.observe(&mut tick);
        if self.memory.walker.live.jumped && *self.state() == StateName::Patrol {
            self.take_post();
        }
        self.match_scripts();
        self.react(&senses, delta);
        self.choose_errand(&senses, &resources.hiding_spots, searches);
        if self.follow_orders() && self.run_state(key, situation, build, level, searches, resources) == Outcome::Done {
            self.finish();
        }
        self.tick_glance(delta);
        self.tick_turn();
        self.tick_call(&senses, delta);

        let speed = self.memory.orders.speed;
        let (walker, mut tick) = self.walker_tick(key, situation, build, level, resources);
        walker.plan(&mut tick);
        let step = walker.steer(speed, &mut tick);
        let shown = if body.turns { body.facing } else { self.step.facing };
        self.step = Step { facing: self.walk_settings.snap(step.facing, shown), ..step };
        self.step
    }

    #[inline]
    fn walker_tick<'a>(
        &'a mut self,
        key: BehaviorKey,
        Situation { delta, body, .. }: &'a Situation,
        build: &'a Build,
        level: &'a mut dyn Level,
        resources: &'a mut Resources,
    ) -> (&'a mut Walker, Tick<'a>) {
        let is_hurried =
            matches!(self.memory.state, State::Chase(_) | State::Flee(_) | State::Scripted(StateName::Chase));
        let (delta, walking, haste) = (*delta, self.walk_settings, self.alarm.haste.unwrap_or(1.0));
        let (settings, keys, events) = (&self.settings, &self.keys[..], &mut self.events);
        let tick =
            Tick { key, delta, body, build, settings, walking, haste, keys, is_hurried, level, resources, events };
        (&mut self.memory.walker, tick)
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
        resources: &mut Resources,
    ) -> Outcome {
        let (memory, mut tells_helper) = (&mut self.memory, false);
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
            budget: &mut resources.budget,
            events: &mut self.events,
            helper: resources.helper,
            tells_helper: &mut tells_helper,
        };
        if let Some(check) = &mut memory.check {
            let Settings { walk_speed, run_speed, space, unit, .. } = self.settings;
            let pace = if matches!(memory.state, State::Chase(_)) { run_speed } else { walk_speed };
            if let Some(has_looked) = check.tick(pace, &mut context) {
                let spots = &mut resources.hiding_spots;
                let spot = spots.nearest(space.outward(check.spot), 0.5 * unit, |_| has_looked);
                spots.checked.extend(spot.map(|spot| (key, spot.id)));
                memory.state.after_errand(context.nav);
                memory.check = None;
            }
            return Outcome::Running;
        }
        if let Some(watch) = memory.watch.as_mut().filter(|_| matches!(memory.state, State::Patrol(_) | State::Return))
        {
            watch.tick(&mut context);
            return Outcome::Running;
        }
        if std::mem::replace(&mut memory.stage, Lifecycle::Running) != Lifecycle::Running {
            memory.state.enter(&mut context);
        }
        let outcome = memory.state.tick(&mut context);
        if tells_helper {
            self.tell_helper();
        }
        outcome
    }
}
