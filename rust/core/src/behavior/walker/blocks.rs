//! Remembers where trips have failed, goes round those places next time, and notices when one opens.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Tick, Walker};
use crate::Id;
use crate::behavior::Corner;
use crate::behavior::agents::Activity;
use crate::behavior::grid_search::{CORNER_CUT, Rules, Sweeps};
use crate::behavior::navigation::Progress;
use crate::behavior::polyline::{Leg, legs};
use crate::behavior::values::{Timer, is_near, level};

/// Seconds after which a guard that has gone elsewhere forgets a block.
const MEMORY_TIME: f32 = 120.0;
/// Seconds between two looks at whether the way has opened.
const LOOK_TIME: f32 = 0.25;
/// Seconds that it stands before it first tries for another way, and between two searches that found none.
const FIRST_RETRY: f32 = 1.5;
const RETRY_TIME: f32 = 10.0;
/// Seconds after which it tries again to get past guards.
const CROWD_RETRY: f32 = 3.0;
/// Within this many metres of a block, it is known what is in the way.
const KNOWN: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    /// From where the guard stood, into what stopped it.
    pub way: Leg,
    pub age: Timer,
    /// Its age when a search last found no way round.
    searched: Option<f32>,
    /// Whether a guard was in the way. What else is there may only be a wall that it was pressed against.
    has_guard: bool,
}

impl Block {
    pub const MOST: usize = 6;

    pub fn new(way: Leg, age: Timer) -> Block {
        Block { way, age, searched: None, has_guard: false }
    }

    fn may_search(&self) -> bool {
        self.searched.is_none_or(|then| self.age.seconds() - then >= RETRY_TIME)
    }
}

/// What stands on a leg: a collider, or a guard that is going nowhere.
fn obstruction(leg: Leg, tick: &mut Tick) -> Option<Id> {
    let (radius, unit) = (tick.body.radius, tick.settings.unit);
    let mut standing = None;
    tick.resources.agents.near(
        tick.key,
        leg.from,
        leg.length() + radius + 0.3 * unit,
        tick.walking.avoidance_layers,
        |other| {
            let is_ahead = level(other.body.position - leg.from).dot(leg.direction()) > 0.0;
            let is_on_it = leg.passes(other.body.position.with_y(leg.from.y), radius + other.body.radius, unit);
            let is_by = level(other.body.position - leg.from).length() < radius + other.body.radius + 0.3 * unit;
            if is_ahead
                && (is_on_it || is_by && other.activity == Activity::Blocked)
                && matches!(other.activity, Activity::Standing | Activity::Blocked)
            {
                standing = Some(other.body.id);
            }
        },
    );
    tick.level.sweep(leg.from, leg.to).map(|contact| contact.collider).or(standing)
}

impl Walker {
    /// Finds out what has ended the trip.
    pub(super) fn note_block(&mut self, tick: &mut Tick) {
        let (from, unit) = (self.ground(), tick.settings.unit);
        let ahead = self.legs(0.0, f32::MAX).next().map_or(self.facing, |leg| leg.direction());
        let reach = if self.live.avoidance.held_by.is_some() { 1.2 } else { 0.4 } * unit;
        let way = Leg { from, to: from + ahead * reach };
        let found = obstruction(way, tick);
        self.live.blocker = found.or(self.live.avoidance.held_by.map(|(_, id, _)| id)).unwrap_or_default();
        self.blocks.retain(|block| !is_near(block.way.from, from, 0.5 * unit, unit));
        // A crowd is worth another try as soon as nobody stands in the way.
        let has_guard = self.live.avoidance.held_by.is_some();
        if found.is_some() || has_guard || self.live.avoidance.is_close {
            self.blocks.drain(..(self.blocks.len() + 1).saturating_sub(Block::MOST));
            self.blocks.push(Block { has_guard, ..Block::new(way, Timer::default()) });
        }
    }

    /// Whether it stands blocked at something that it will see go.
    pub(super) fn has_solid_block(&self) -> bool {
        let is_here = |block: &Block| self.live.yielding.is_some() || self.is_by(block);
        self.progress == Progress::Blocked && self.blocks.last().is_some_and(is_here)
    }

    fn is_by(&self, block: &Block) -> bool {
        is_near(block.way.from, self.ground(), self.live.unit, self.live.unit)
    }

    pub(super) fn is_retry_due(&self) -> bool {
        let is_due = |block: &Block| block.age.seconds() >= FIRST_RETRY && block.may_search();
        self.has_solid_block()
            && self.blocks.last().is_some_and(is_due)
            && self.live.since_path.seconds() >= FIRST_RETRY
    }

    /// Ages the blocks, and takes the trip up again if the one that it stands at has opened.
    pub(super) fn watch_blocks(&mut self, tick: &mut Tick) {
        let is_held = self.has_solid_block();
        self.blocks.retain_mut(|block| block.age.run(tick.delta) < MEMORY_TIME || is_held);
        let Some(block) = self.blocks.last().filter(|_| is_held && !self.is_stepping_aside()) else { return };
        let Block { way, age, has_guard, .. } = *block;
        if age.seconds() % LOOK_TIME >= tick.delta {
            return;
        }
        // Guards who stand blocked by each other would wait for ever, so each tries again, with no new signal.
        let is_open = obstruction(way, tick).is_none();
        if is_open || age.seconds() > CROWD_RETRY && (has_guard || tick.level.sweep(way.from, way.to).is_none()) {
            self.blocks.pop();
            self.resume();
            self.live.is_block_told = !is_open;
        }
    }

    pub(super) fn resume(&mut self) {
        (self.progress, self.stall, self.live.resumed) = (Progress::Walking, Default::default(), true);
    }

    /// Replaces a path that leads into a known block with one that does not. False if there is none.
    pub(super) fn go_round_blocks(&mut self, path: &mut Vec<Corner>, tick: &mut Tick) -> bool {
        let unit = tick.settings.unit;
        let start = path[0].position;
        let mut is_closed = |block: &&mut Block| {
            let near = legs(start, path.iter().skip(1).map(|corner| corner.position), 0.0, f32::MAX);
            near.filter(|leg| leg.passes(block.way.to, KNOWN * unit, unit)).any(|leg| {
                let along = level(block.way.to - leg.from).dot(leg.direction());
                let [from, to] = [-KNOWN, KNOWN].map(|distance| leg.at(along + distance * unit));
                obstruction(Leg { from, to }, tick).is_some()
            })
        };
        let places: SmallVec<[Vec3; Block::MOST]> = self.blocks.iter().map(|block| block.way.to).collect();
        let Some(block) = self.blocks.iter_mut().rev().find(|block| is_closed(block)) else { return true };
        if !block.may_search() || !tick.has_plane() {
            return false;
        }
        let rules = Rules {
            unit,
            step: 0.5 * unit,
            range: f32::MAX,
            most_nodes: 8000,
            inset: tick.inset(start),
            sweeps: Sweeps::Near(&places, KNOWN * unit),
            uses_links: true,
            corner_cut: CORNER_CUT,
        };
        tick.resources.grid.circles.clear();
        places.iter().for_each(|place| super::detour::add_circles(*place, KNOWN * unit, tick, Activity::stands));
        let is_found = find_way_round(path, &rules, tick);
        if !is_found {
            block.searched = Some(block.age.seconds());
        }
        is_found
    }
}

/// Replaces a path with one between the same ends that keeps to the rules, and out of doors that the guard cannot open.
pub(super) fn find_way_round(path: &mut Vec<Corner>, rules: &Rules, tick: &mut Tick) -> bool {
    let (start, end, unit) = (path[0].position, path[path.len() - 1].position, rules.unit);
    let (doors, grid) = (&tick.resources.doorways.doors, &mut tick.resources.grid);
    grid.barriers.extend(doors.iter().filter(|door| door.bars(tick.keys)).map(|door| door.threshold(unit)));
    let by_end: SmallVec<[Leg; 4]> = grid.barriers.iter().filter(|it| it.gap(end) < rules.step).copied().collect();
    let is_open = |from: Vec3| by_end.iter().all(|barrier| Leg { from, to: end }.crossing(barrier, unit).is_none());
    let is_goal = |place: Vec3| is_near(place, end, rules.step, 0.5 * unit) && is_open(place);
    let goal = grid.run(start, rules, tick.level, |place| place.distance(end), is_goal);
    if let Some(goal) = goal {
        grid.trace(goal, Some(end), rules, tick.level);
        path.truncate(1);
        path.extend(&grid.way);
    }
    grid.barriers.clear();
    goal.is_some()
}
