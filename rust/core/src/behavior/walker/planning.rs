//! Asks for paths, in turn with the rest of the crowd.

use std::hash::BuildHasher;

use glam::Vec3;
use rustc_hash::FxBuildHasher;

use super::clearance::{fit_corners, keep_from_brink, straighten};
use super::doors::stop_at_lock;
use super::{Tick, Walker};
use crate::behavior::navigation::Progress;
use crate::behavior::resources::QueryBudget;
use crate::behavior::values::{is_near, level};
use crate::behavior::{Corner, Event};

/// Seconds for which a level may still be building its navigation.
const LOADING_TIME: f32 = 2.0;
/// The least seconds between two paths for a map that has changed. One with moving ground changes on every tick.
const REPLAN_TIME: f32 = 0.4;
/// The most metres that a guard walks to get onto the mesh.
const WAY_ON: f32 = 2.0;

impl Walker {
    pub(in crate::behavior) fn lacks_navigation(&self) -> bool {
        self.live.pathless.seconds() >= LOADING_TIME
    }

    /// The floor that the destination belongs to, if that is known.
    pub(super) fn floor(&self) -> Option<Vec3> {
        self.live.floor.filter(|(destination, _)| *destination == self.destination)?.1
    }

    /// Finds a new path if one is needed and it is this walker's turn. The old one is followed meanwhile, unless it
    /// leads somewhere quite different.
    pub(in crate::behavior) fn plan(&mut self, tick: &mut Tick) {
        self.live.since_path.run(tick.delta);
        self.age_door_failure(tick.delta);
        self.watch_blocks(tick);
        if !self.wants_path(tick) {
            self.live.path_request = Default::default();
            return;
        }
        if !self.blocks.is_empty() && !tick.resources.may_search() {
            return;
        }
        let start = tick.level.floor_under_body(self.position);
        self.lift = start.filter(|start| *start != self.position).map_or(self.lift, |start| self.position.y - start.y);
        self.live.floor = Some((self.destination, tick.level.floor_below(self.destination)));
        if !self.take_turn(&mut tick.resources.budget) {
            return;
        }
        let mut found = std::mem::take(&mut tick.resources.budget.scratch);
        found.clear();
        start.inspect(|start| tick.level.find_path(*start, self.floor().unwrap_or(self.destination), &mut found));
        if tick.level.is_still_planning() {
            tick.resources.budget.scratch = found;
            return;
        }
        self.live.since_path.restart();

        // A map that is half built, or lags behind a level that has moved, offers paths that start somewhere else.
        let usable = |(first, start): (&Corner, Vec3)| level(first.position - start).length() < WAY_ON * self.live.unit;
        if found.first().zip(start).is_some_and(usable) && found.iter().all(|corner| corner.position.is_finite()) {
            if self.go_round_locks(&mut found, tick) {
                self.live.outdated = false;
                self.consider(&mut found, tick);
            }
        } else {
            self.go_without(start.is_some(), tick);
        }
        tick.resources.budget.scratch = found;
    }

    fn go_without(&mut self, has_floor: bool, tick: &mut Tick) {
        if !has_floor {
            self.drop_path();
        }
        self.live.outdated &= !self.path.is_empty();
        if self.path.is_empty() && self.is_under_way() {
            let was_loading = !self.lacks_navigation();
            if self.live.pathless.run(tick.delta) >= LOADING_TIME && was_loading {
                tick.events.push(Event::NoNavigation);
            }
            if !was_loading {
                self.progress = Progress::Stranded;
            }
        }
    }

    fn consider(&mut self, found: &mut Vec<Corner>, tick: &mut Tick) {
        let lock = stop_at_lock(found, tick);
        let (start, end, unit) = (found[0].position, found[found.len() - 1].position, tick.settings.unit);
        // Meshes keep a body's width from the walls, so a path may end a little short of a place that is in reach.
        // A guard that hovers may be sent to the ground, or to a place at its own height.
        let (slack, lift) =
            (tick.settings.stop_distance.max(unit), tick.level.soles().unwrap_or(self.position.y - start.y));
        let goal = self.floor().map_or(self.destination, |floor| self.destination.with_y(floor.y));
        let lifts = [0.0, if self.floor().is_some() { 0.0 } else { lift }];
        let is_off_floor =
            tick.walking.leaps && self.floor().is_some() && (end.y - goal.y).abs() > 0.3 * unit + tick.body.radius;
        let short = lock.is_some()
            || is_off_floor
            || !lifts.iter().any(|&lift| is_near(end + Vec3::Y * lift, goal, slack, unit));
        if short && (self.progress == Progress::Nearest || tick.resources.doorways.is_linking) {
            return;
        }
        if self.is_setback(found, unit) && std::mem::replace(&mut self.set_back, true) {
            return self.end_trip(Progress::Blocked, tick);
        }
        straighten(found, 0.02 * unit);
        if short {
            keep_from_brink(found, tick);
        }
        if tick.has_plane() {
            fit_corners(found, tick);
        }
        if !self.go_round_blocks(found, tick) && self.progress == Progress::Blocked {
            return;
        }
        if short && !self.short && self.is_under_way() {
            tick.events.push(Event::PathBlocked(self.destination));
            self.live.blocker = lock.unwrap_or_default();
        }
        let on_path = level(start - self.position).length() < unit && found.get(1).is_some_and(|next| !next.link);
        self.path.clear();
        self.path.extend(found[usize::from(on_path)..].iter().rev());
        self.begin_path();
        (self.from, self.lift, self.short, self.planned) = (start, lift, short, Some(self.destination));
        if !self.is_under_way() {
            self.resume();
        }
        self.progress = Progress::Walking;
        self.live.pathless.restart();
    }

    /// Whether being stuck has led to a longer way. Walking back counts as headway, so a guard that slips off its path
    /// at the same place each time would otherwise go round for ever.
    fn is_setback(&self, found: &[Corner], unit: f32) -> bool {
        let length = |corners: &mut dyn Iterator<Item = Vec3>| {
            corners.fold((self.position, 0.0), |(from, sum), to| (to, sum + level(to - from).length())).1
        };
        self.is_under_way()
            && self.stall.is_stuck()
            && !self.path.is_empty()
            && self.live.avoidance.held_by.is_none()
            && length(&mut found.iter().map(|corner| corner.position)) > length(&mut self.path()) + self.drift() + unit
    }

    fn wants_path(&mut self, tick: &mut Tick) -> bool {
        let is_crossing = self.is_on_link() && self.progress != Progress::Blocked;
        if matches!(self.progress, Progress::Stopped | Progress::Arrived) || is_crossing || self.is_stepping_aside() {
            return false;
        }
        let locks = tick.resources.doorways.version;
        let locks = if locks == 0 { 0 } else { FxBuildHasher.hash_one((locks, tick.keys)) };
        let (version, unit) = (tick.level.version() ^ locks, tick.settings.unit);
        if self.live.version.replace(version).is_some_and(|known| known != version) {
            (self.live.outdated, self.set_back) = (true, false);
        }
        let is_outdated = self.live.outdated && self.live.since_path.seconds() >= REPLAN_TIME;
        match self.progress {
            Progress::Nearest => return is_outdated,
            Progress::Blocked => return self.is_retry_due(),
            Progress::Stranded => {
                let before = self.live.pathless.seconds();
                let due = before.floor() != self.live.pathless.run(tick.delta).floor();
                return due || self.live.outdated || self.live.path_request.ticks_waited > 0;
            }
            _ => {}
        }
        let drift = self.drift();
        if self.planned.is_some() && drift > 3.0 * unit {
            self.drop_path();
        }
        let tolerance = (0.3 * unit).max(0.15 * self.position.distance(self.destination));
        // A new path would lead straight back into what the detour goes round.
        let is_free = self.rejoin.is_none() || self.stall.is_stuck();
        self.path.is_empty() || is_free && (is_outdated || drift > tolerance)
    }

    fn take_turn(&mut self, budget: &mut QueryBudget) -> bool {
        let path_request = &mut self.live.path_request;
        if !path_request.granted {
            if budget.paths == 0 {
                path_request.asking = true;
                path_request.ticks_waited += 1;
                return false;
            }
            budget.paths -= 1;
        }
        *path_request = Default::default();
        true
    }
}
