//! Makes way: finds a place off another guard's path, waits there, and goes on or back.

use glam::Vec3;
use smallvec::SmallVec;

use super::detour::add_circles;
use super::passage::PASSING_GAP;
use super::{Stall, Tick, Walker};
use crate::behavior::BehaviorKey;
use crate::behavior::agents::{Activity, Agent, Obstacle, Priority};
use crate::behavior::grid_search::Sweeps;
use crate::behavior::navigation::Progress;
use crate::behavior::polyline::Leg;
use crate::behavior::values::{Timer, level};

/// The most metres that it walks back.
const RANGE: f32 = 45.0;
/// Seconds after which it tries its own way again, whatever the other does.
const LONGEST_WAIT: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum YieldPhase {
    Leaving,
    Waiting,
    Returning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Yielding {
    to: BehaviorKey,
    pub phase: YieldPhase,
    /// It waits until the other has passed here.
    pub place: Vec3,
    /// Where it stood, and goes back to if it has nowhere else to go.
    pub home: Vec3,
    /// Since it chose where to wait.
    time: Timer,
}

/// The part of another's path that must be kept free.
fn way_of(other: &Agent, unit: f32) -> impl Iterator<Item = Leg> {
    other.legs(other.claim + 8.0 * unit)
}

impl Walker {
    pub(super) fn is_waiting(&self) -> bool {
        self.live.yielding.is_some_and(|yielding| yielding.phase == YieldPhase::Waiting)
    }

    /// Asks whoever holds it up to make way, and makes way itself where it is its turn to.
    pub(super) fn take_turns(&mut self, tick: &mut Tick) {
        if let Some((Some(key), _, activity)) = self.live.avoidance.held_by
            && self.live.yielding.is_none_or(|yielding| yielding.phase == YieldPhase::Leaving)
            && (self.stall.is_stuck() || activity.stands() && self.live.impasse.is_some())
            && let Some(other) = tick.resources.agents.members.get_mut(key)
        {
            other.asked_by = Some(tick.key);
        }
        let asker = tick.resources.agents.members.get_mut(tick.key).and_then(|own| own.asked_by.take());
        if self.is_on_link() && self.progress != Progress::Blocked {
            return;
        }
        let asker = asker.filter(|key| self.gives_way_to(*key, tick)).map(|key| (key, self.ground()));
        let current =
            self.live.yielding.filter(|it| it.phase != YieldPhase::Returning).and_then(|_| self.keep_yielding(tick));
        let is_free = current.is_none() && self.is_under_way() && !self.is_stepping_aside();
        match asker.or(current).or_else(|| is_free.then(|| self.oncoming(tick)).flatten()) {
            Some((key, place)) => self.make_way(key, place, tick),
            None => self.stop_yielding(tick),
        }
    }

    fn gives_way_to(&self, key: BehaviorKey, tick: &Tick) -> bool {
        let Some(other) = tick.resources.agents.get(key) else { return false };
        let unit = tick.settings.unit;
        if !self.is_under_way() && !self.is_stepping_aside() {
            // Whoever wants to get through the same shut door has nothing to gain.
            let is_futile = self.blocks.last().filter(|_| self.has_solid_block()).is_some_and(|block| {
                let ahead = block.way.direction();
                way_of(other, unit).any(|leg| leg.passes(block.way.to, unit, unit) && leg.direction().dot(ahead) > 0.0)
            });
            return tick.build.makes_way && !self.live.stays && !is_futile;
        }
        let is_held = self.is_waiting()
            || self.stall.lasts(0.3)
            || !self.live.avoidance.can_move
            || self.live.right_of_way.is_letting_in();
        // Of two who go the same way, the one in front goes first, whoever came first.
        let is_second = match self.lead_of(other, tick).filter(|_| self.live.yielding.is_none()) {
            Some(lead) => lead > 0.0,
            None => other.priority.is_some_and(|theirs| self.priority(tick).is_none_or(|own| theirs < own)),
        };
        // One who only wants to get away takes nobody's turn.
        self.is_waiting() && other.entrance.is_none() || is_held && is_second
    }

    /// Its own, or that of the one whose way it is leaving.
    fn priority(&self, tick: &Tick) -> Option<Priority> {
        let leaving = self.live.yielding.filter(|yielding| yielding.phase == YieldPhase::Leaving);
        let theirs = leaving.and_then(|yielding| tick.resources.agents.get(yielding.to)?.priority);
        let inherited = theirs.map(|theirs| Priority { depth: theirs.depth.saturating_add(1), ..theirs });
        inherited.or(self.live.right_of_way.priority())
    }

    /// The one that it is making way for and where, while that has yet to pass.
    fn keep_yielding(&self, tick: &Tick) -> Option<(BehaviorKey, Vec3)> {
        let (yielding, unit) = (self.live.yielding?, tick.settings.unit);
        let other = tick.resources.agents.get(yielding.to)?;
        // Only a wait for somebody who is ahead in line cannot come full circle.
        let goes_first = match other.activity {
            Activity::Walking => other.yields_to != Some(tick.key),
            Activity::Waiting => other.priority.zip(self.live.right_of_way.priority()).is_some_and(|(a, b)| a < b),
            Activity::Standing | Activity::Blocked => false,
        };
        let room = tick.body.radius + other.body?.radius + PASSING_GAP * unit;
        let is_ahead = |place: &Vec3| way_of(other, unit).any(|leg| leg.passes(*place, room, unit));
        let place = [self.ground(), yielding.place].into_iter().find(is_ahead)?;
        (goes_first && yielding.time.seconds() < LONGEST_WAIT).then_some((yielding.to, place))
    }

    fn make_way(&mut self, key: BehaviorKey, place: Vec3, tick: &mut Tick) {
        let (here, unit, before) = (self.ground(), tick.settings.unit, self.live.yielding);
        let Some((other, body)) = tick.resources.agents.get(key).and_then(|it| Some((it, it.body?))) else { return };
        let way: SmallVec<[Leg; 24]> = way_of(other, unit).take(24).collect();
        let room = tick.body.radius + body.radius + PASSING_GAP * unit;
        let is_clear = |place: Vec3, room: f32| !way.iter().any(|leg| leg.passes(place, room, unit));

        let same = before.filter(|yielding| yielding.to == key && yielding.phase != YieldPhase::Returning);
        let home = before.map_or(here, |yielding| yielding.home);
        let fresh = Yielding { to: key, phase: YieldPhase::Waiting, place, home, time: Timer::default() };
        let spot = self.path.first().filter(|_| self.is_stepping_aside()).map_or(here, |corner| corner.position);
        let is_settled = is_clear(spot, room) && !(self.is_stepping_aside() && self.stall.lasts(1.5));
        if let Some(same) = same.filter(|same| is_settled || same.time.seconds() < 1.0) {
            self.live.yielding = Some(Yielding { place, ..same });
        } else if is_settled && !self.is_stepping_aside() {
            (self.live.yielding, self.stall) = (Some(fresh), Stall::default());
        } else if tick.resources.may_search() {
            self.find_place_to_wait(body, &|place| is_clear(place, room + 0.15 * unit), tick);
            self.live.yielding = Some(Yielding { phase: YieldPhase::Leaving, ..fresh });
        }
    }

    /// Takes the way to the nearest place that is clear. If others stand in every way there, it takes one all the
    /// same, and they make way in turn. In a dead end it goes as far back as it can.
    fn find_place_to_wait(&mut self, other: Obstacle, is_clear: &dyn Fn(Vec3) -> bool, tick: &mut Tick) {
        let (here, unit) = (self.ground(), tick.settings.unit);
        let start = tick.level.nearest(here, unit).unwrap_or(here);
        let mut rules = self.local_rules(3.0, Sweeps::Everywhere, tick);
        tick.resources.grid.circles.clear();
        add_circles(start, 4.0 * unit, tick, |_| true);
        let grid = &mut tick.resources.grid;
        let mut found = grid.run(start, &rules, tick.level, |_| 0.0, is_clear);
        if found.is_none() {
            (rules.range, rules.sweeps) = (RANGE * unit, Sweeps::Nowhere);
            let taken: SmallVec<[_; 16]> = grid.circles.drain(..).take(16).collect();
            grid.circles.push((other.position.with_y(start.y), other.radius + tick.body.radius + PASSING_GAP * unit));
            let is_empty = |place: Vec3| taken.iter().all(|&(middle, radius)| level(middle - place).length() > radius);
            found = grid.run(start, &rules, tick.level, |_| 0.0, |place| is_clear(place) && is_empty(place));
        }
        let node = found.unwrap_or_else(|| grid.best(|place, _| -place.distance(other.position)));
        grid.trace(node, None, &rules, tick.level);
        self.path.clear();
        self.path.extend(grid.way.iter().rev());
        (self.from, self.planned, self.stall) = (start, None, Stall::default());
        self.begin_path();
    }

    fn stop_yielding(&mut self, tick: &mut Tick) {
        let is_returning = |yielding: &Yielding| yielding.phase == YieldPhase::Returning && !self.is_under_way();
        let Some(yielding) = self.live.yielding.filter(|yielding| !is_returning(yielding)) else { return };
        if self.is_stepping_aside() {
            self.end_aside();
        }
        self.live.yielding = None;
        if self.progress == Progress::Blocked && !self.blocks.is_empty() {
            self.resume();
        } else if !self.is_under_way() && level(yielding.home - self.position).length() > 0.2 * tick.settings.unit {
            self.path.clear();
            self.from = self.ground();
            tick.level.find_path(self.from, yielding.home, &mut self.path);
            self.path.reverse();
            self.path.pop();
            self.path.retain(|corner| corner.position.is_finite() && !corner.link);
            self.begin_path();
            self.live.yielding = Some(Yielding { phase: YieldPhase::Returning, ..yielding });
        }
    }

    /// Notes the end of a way aside or back, and that it is still making way.
    pub(super) fn follow_aside(&mut self, tick: &mut Tick) {
        let Some(yielding) = &mut self.live.yielding else { return };
        yielding.time.run(tick.delta);
        let Yielding { to, phase, .. } = *yielding;
        if let Some(other) = tick.resources.agents.members.get_mut(to).filter(|_| phase != YieldPhase::Returning) {
            other.is_awaited = true;
        }
        let is_there = self.legs(0.08 * tick.settings.unit, f32::MAX).next().is_none();
        if phase != YieldPhase::Waiting
            && (is_there || self.stall.lasts(if phase == YieldPhase::Leaving { 4.0 } else { 1.0 }))
        {
            self.end_aside();
            self.live.yielding.take_if(|_| phase == YieldPhase::Returning);
            self.live.yielding.iter_mut().for_each(|yielding| yielding.phase = YieldPhase::Waiting);
        }
    }

    fn end_aside(&mut self) {
        self.path.clear();
        (self.planned, self.stall, self.from) = (None, Stall::default(), self.position);
        self.begin_path();
    }

    /// Tells the others where it will be, and what it means to do.
    pub(super) fn publish(&mut self, velocity: Vec3, tick: &mut Tick) {
        let (priority, unit) = (self.priority(tick), tick.settings.unit);
        let agents = &mut tick.resources.agents;
        agents.unit = unit;
        let Some(own) = agents.members.entry(tick.key).map(|entry| entry.or_default()) else { return };
        let (position, layers) = (self.position + self.velocity * tick.delta, tick.walking.avoidance_layers);
        own.body = Some(Obstacle { position, velocity, radius: tick.body.radius, layers, id: tick.build.id });
        (own.ground, own.is_fresh) = (self.ground(), true);
        if std::mem::take(&mut self.live.is_path_new) || own.path.len() != self.path.len() {
            own.path.clear();
            own.path.extend(self.path.iter().map(|corner| corner.position));
        }
        own.activity = match self.progress {
            _ if self.is_stepping_aside() => Activity::Walking,
            Progress::Blocked => Activity::Blocked,
            Progress::Walking if self.is_waiting() => Activity::Waiting,
            Progress::Walking if self.live.avoidance.can_move => Activity::Walking,
            _ => Activity::Standing,
        };
        let right = &mut self.live.right_of_way;
        right.convoy_age += if own.activity == Activity::Walking { tick.delta } else { 0.0 };
        own.priority = priority.filter(|_| matches!(own.activity, Activity::Walking | Activity::Waiting));
        own.yields_to = self.live.yielding.filter(|it| it.phase != YieldPhase::Returning).map(|yielding| yielding.to);
        own.convoy_age = right.convoy_age;
        own.claim = if self.is_stepping_aside() { RANGE * unit } else { self.live.right_of_way.claim(unit) };
    }
}
