//! What the game can tell a behaviour to do.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Behavior, Lifecycle};
use crate::behavior::navigation::{Navigation, Progress};
use crate::behavior::states::{FLEE, State};
use crate::behavior::values::{Timer, is_near};
use crate::behavior::walker::{Turn, is_facing};
use crate::behavior::{Lead, Senses, StateName, ranges};
use crate::guard::Cause;

/// Orders last until the state changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Orders {
    /// Whether a built-in state is waiting while the game directs the guard.
    pub holding: bool,
    #[serde(default, with = "ranges::speed")]
    pub speed: Option<f32>,
    pub turn: Option<Turn>,
    /// Whether the latest trip was the game's, and failed. If the way opens, the state waits again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
}

/// Tells destinations that are given on every tick from those of a script that waits for each arrival.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OrderRepeats {
    pub since_last: Timer,
    repeats: u8,
}

impl OrderRepeats {
    /// Seconds. It allows for orders from `_process` at a low frame rate.
    const LONGEST_GAP: f32 = 0.2;
    const FEWEST_REPEATS: u8 = 2;

    /// Counts an order. Only those in mid-trip start a stream, since a script that waits never gives one.
    fn admit(&mut self, in_mid_trip: bool) -> bool {
        let is_recent = std::mem::take(&mut self.since_last).seconds() < Self::LONGEST_GAP;
        let goes_on = is_recent && (in_mid_trip || self.repeats == Self::FEWEST_REPEATS);
        self.repeats = if goes_on { Self::FEWEST_REPEATS.min(self.repeats + 1) } else { 0 };
        self.repeats == Self::FEWEST_REPEATS
    }
}

impl Behavior {
    /// Enters the state, afresh if it is the current one. False if there is none of that name.
    pub fn change_state(&mut self, name: StateName) -> bool {
        let known =
            !matches!(name, StateName::Added(_)) || self.scripted.contains(&name) || self.is_civilian && name == *FLEE;
        if known {
            self.switch(name);
            self.memory.stage = Lifecycle::Chosen;
        }
        known
    }

    /// Leaves a scripted replacement for the state that follows the built-in one. Leaves any other state for the one
    /// that fits the meter, or goes back to the patrol.
    pub fn resume(&mut self) {
        self.switch(self.resumed_state());
    }

    /// Takes in the meter as it is now, for a game that changes it and resumes before the next tick.
    pub fn catch_up(&mut self, senses: &Senses) {
        self.memory.meter = senses.meter.unwrap_or_default();
        self.memory.roused = senses.above_floor || senses.sees_focus;
        self.memory.lead = senses.focus;
    }

    /// Sends the guard to check a place, whatever its meter says.
    pub fn investigate(&mut self, position: Vec3) {
        self.memory.lead = Some(Lead { position, heading: Vec3::ZERO, cause: Cause::Report, has_target: false });
        self.memory.lead_age.restart();
        self.restart(StateName::Alert);
    }

    /// Walks there. A built-in state waits, and starts over when the trip ends.
    pub fn set_destination(&mut self, position: Vec3) {
        self.hold();
        let walker = &mut self.memory.walker;
        if self.order_repeats.admit(walker.progress() == Progress::Walking) {
            walker.follow(position, &self.settings);
        } else {
            walker.set_destination(position);
        }
    }

    /// Stands still. A built-in state waits until the next order or stimulus.
    pub fn stop(&mut self) {
        self.hold();
        self.memory.walker.stand();
        self.freeze();
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.memory.orders.speed = Some(speed);
    }

    /// Turns until the guard faces the position. True if `facing`, from `from`, is already within a degree of it.
    pub fn turn_toward(&mut self, position: Vec3, degrees_per_second: f32, from: Vec3, facing: Vec3) -> bool {
        self.memory.orders.turn = Some(Turn { toward: position, speed: degrees_per_second });
        is_facing(facing, position - from)
    }

    /// Whether a guard at `position` has come to the end of its latest trip, and not been blocked.
    pub fn is_at_destination(&self, position: Vec3) -> bool {
        // An arrival may be a little short, beside a wall or another guard, but does not outlast being moved away.
        let has_arrived = self.memory.walker.progress() == Progress::Arrived;
        let slack = if has_arrived { 2.5 * self.settings.unit } else { 0.0 };
        let (distance, unit) = (self.settings.stop_distance + slack, self.settings.unit);
        let is_on_floor = has_arrived || !self.memory.walker.is_floor_ahead(&self.settings, &self.walk_settings);
        self.destination().is_some() && is_on_floor && self.memory.walker.is_by_destination(position, distance, unit)
    }

    /// Whether two places are within `distance` along the ground, and on the same storey.
    pub fn is_near(&self, a: Vec3, b: Vec3, distance: f32) -> bool {
        is_near(a, b, distance, self.settings.unit)
    }

    /// Goes on from the first waypoint, for a route that has been replaced.
    pub fn restart_route(&mut self) {
        self.memory.duty.waypoint = 0;
        (self.memory.duty.backward, self.memory.duty.reached) = (false, false);
        if matches!(self.memory.state, State::Patrol(_)) && !self.memory.orders.holding {
            self.memory.walker.stop();
            self.memory.stage = Lifecycle::Entering;
        }
    }

    pub(crate) fn own_post(&self) -> Option<Vec3> {
        (self.has_started() || self.memory.duty.is_given).then_some(self.memory.duty.post)
    }

    /// A guard with no route that is at its post sets off for the new one.
    pub(crate) fn move_post(&mut self, post: Vec3) {
        let is_new = self.memory.duty.post.distance(post) > 0.05 * self.settings.unit;
        (self.memory.duty.post, self.memory.duty.is_given) = (post, true);
        let is_homeward = matches!(self.memory.state, State::Patrol(_) | State::Return);
        if is_new && is_homeward && !self.memory.orders.holding && self.memory.stage == Lifecycle::Running {
            self.memory.stage = Lifecycle::Entering;
        }
    }

    fn hold(&mut self) {
        self.memory.orders.holding = !matches!(self.memory.state, State::Idle | State::Scripted(_));
    }

    /// Whether the state may run on this tick.
    pub(super) fn follow_orders(&mut self) -> bool {
        let progress = self.memory.walker.progress();
        let is_resumed = std::mem::take(&mut self.memory.walker.live.resumed);
        if !progress.is_over() && std::mem::take(&mut self.memory.orders.failed) && is_resumed {
            self.hold();
        }
        if self.memory.orders.holding && progress.is_over() && progress != Progress::Stranded {
            (self.memory.orders.holding, self.memory.orders.failed) = (false, progress != Progress::Arrived);
            if let Some(state) = State::built_in(self.state()).filter(|_| self.memory.stage != Lifecycle::Done) {
                self.memory.state = state;
                self.memory.stage = Lifecycle::Entering;
            }
            if *self.state() == StateName::Patrol {
                self.take_post();
            }
            // The state starts on the next tick, so that the game sees this trip's end and not the next one's start.
            return false;
        }
        !self.memory.orders.holding
    }

    pub(super) fn tick_turn(&mut self) {
        let walker = &mut self.memory.walker;
        self.memory.orders.turn.take_if(|turn| walker.order_turn(*turn) || turn.speed <= 0.0);
    }
}
