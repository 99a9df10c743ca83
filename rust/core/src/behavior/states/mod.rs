//! The built-in states. Each is entered, ticked until it reports that it is done, and exited.

mod alert;
mod chase;
mod check;
mod delay;
mod flee;
mod patrol;
mod scan;
mod search;
mod watch;

use std::sync::LazyLock;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::navigation::{Navigation, Progress};
use super::resources::QueryBudget;
use super::route::Duty;
use super::search::Searches;
use super::values::Random;
use super::{BehaviorKey, Event, Lead, Route, Senses, Settings, StateName};
use crate::ground_motion::GroundMotion;
use alert::Alert;
use chase::Chase;
pub(super) use check::Check;
pub(crate) use check::Subject;
use flee::Flee;
use patrol::Patrol;
pub(super) use search::Search;
pub(super) use watch::Watch;

/// The name of a civilian's state. [`StateName`] cannot grow.
pub(super) static FLEE: LazyLock<StateName> = LazyLock::new(|| StateName::new("flee"));

/// The longest that a state waits for a turn, in seconds, so that a `turn_speed` of 0 cannot hold it for ever.
const TURN_PATIENCE: f32 = 4.0;

/// Within this many metres of a place that a squadmate has covered, a guard stops heading for it.
const SPLIT_DISTANCE: f32 = 6.0;

/// All that a state may know and touch on one tick.
pub(super) struct Context<'a> {
    pub key: BehaviorKey,
    pub delta: f32,
    pub settings: &'a Settings,
    /// 0 is the walking speed.
    pub search_speed: f32,
    /// Whether something that it cannot pass lies between it and the target that it sees.
    pub is_barred: bool,
    pub senses: &'a Senses<'a>,
    pub lead: Option<Lead>,
    /// Seconds since the lead was news.
    pub lead_age: f32,
    pub route: &'a dyn Route,
    pub duty: &'a mut Duty,
    pub random: &'a mut Random,
    pub nav: &'a mut dyn Navigation,
    pub terrain: &'a mut dyn Level,
    pub searches: &'a mut Searches,
    pub budget: &'a mut QueryBudget,
    pub events: &'a mut Vec<Event>,
    /// Where the guard stands that a civilian would run to, and whether it has got there.
    pub helper: Option<Vec3>,
    pub tells_helper: &'a mut bool,
}

impl Context<'_> {
    fn face(&mut self, position: Vec3) -> bool {
        self.nav.rotate_toward(position, self.settings.turn_speed)
    }

    fn face_along(&mut self, direction: Vec3) -> bool {
        self.face(self.ahead(direction))
    }

    /// A point far enough along a direction that a step does not change its bearing.
    fn ahead(&self, direction: Vec3) -> Vec3 {
        self.nav.position() + direction.normalize_or_zero() * 100.0 * self.settings.unit
    }

    fn is_within(&self, position: Vec3, metres: f32) -> bool {
        self.nav.is_near(position, metres * self.settings.unit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Running,
    Done,
}

impl Outcome {
    fn done_if(condition: bool) -> Outcome {
        if condition { Outcome::Done } else { Outcome::Running }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Patrol(Patrol),
    Alert(Alert),
    Search(Search),
    Chase(Chase),
    Return,
    Idle,
    Flee(Flee),
    /// One that the game runs, under a built-in name or a new one.
    Scripted(StateName),
}

impl State {
    pub fn built_in(name: &StateName) -> Option<State> {
        Some(match name {
            StateName::Patrol => State::Patrol(Patrol::default()),
            StateName::Alert => State::Alert(Alert::default()),
            StateName::Search => State::Search(Search::default()),
            StateName::Chase => State::Chase(Chase::default()),
            StateName::Return => State::Return,
            StateName::Idle => State::Idle,
            _ if *name == *FLEE => State::Flee(Flee::default()),
            StateName::Added(_) => return None,
        })
    }

    pub fn name(&self) -> &StateName {
        match self {
            State::Patrol(_) => &StateName::Patrol,
            State::Alert(_) => &StateName::Alert,
            State::Search(_) => &StateName::Search,
            State::Chase(_) => &StateName::Chase,
            State::Return => &StateName::Return,
            State::Idle => &StateName::Idle,
            State::Flee(_) => &FLEE,
            State::Scripted(name) => name,
        }
    }

    /// What follows when it has run its course.
    pub fn successor(&self) -> Option<StateName> {
        if let State::Flee(_) = self { Some(StateName::Return) } else { self.name().successor() }
    }

    /// Takes up its own business again, after the guard has been walked somewhere else.
    pub fn after_errand(&mut self, nav: &mut dyn Navigation) {
        if let State::Search(search) = self {
            search.goal = None;
        }
        nav.stop();
    }

    /// Begins the state. A new stimulus enters a running state again without an exit, so that it keeps its stride.
    pub fn enter(&mut self, context: &mut Context) {
        match self {
            State::Patrol(patrol) => patrol.enter(context),
            State::Alert(alert) => alert.enter(context),
            State::Search(search) => search.enter(context),
            State::Chase(chase) => chase.enter(context),
            State::Return => context.nav.set_destination(context.duty.post),
            State::Idle | State::Flee(_) | State::Scripted(_) => {}
        }
    }

    pub fn tick(&mut self, context: &mut Context) -> Outcome {
        match self {
            State::Patrol(patrol) => patrol.tick(context),
            State::Alert(alert) => alert.tick(context),
            State::Search(search) => search.tick(context),
            State::Chase(chase) => chase.tick(context),
            State::Return => Outcome::done_if(context.nav.progress() != Progress::Walking),
            State::Flee(flee) => flee.tick(context),
            State::Idle | State::Scripted(_) => Outcome::Running,
        }
    }

    /// Moves its places with the ground. `turn` is what the ground under the guard does to a direction.
    pub fn carry(&mut self, motion: GroundMotion, turn: &dyn Fn(Vec3) -> Vec3) {
        match self {
            State::Patrol(patrol) => patrol.carry(motion, turn),
            State::Search(search) => search.carry(motion),
            State::Chase(chase) => chase.carry(motion),
            State::Alert(_) | State::Return | State::Idle | State::Flee(_) | State::Scripted(_) => {}
        }
    }

    pub fn exit(&mut self, nav: &mut dyn Navigation) {
        if let State::Search(search) = self {
            search.exit();
        }
        nav.stop();
    }
}
