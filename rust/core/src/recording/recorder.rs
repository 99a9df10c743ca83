//! Writes a log in rounds: who is due, and who has gone.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::guard_writer::{Buffers, GuardWriter, MOST_SIGHTINGS, REFRESH_ROUNDS, Subject};
use super::{DoorState, Event, History, Log, Name, Names, TargetState, Timeline, WallTiles, walls};
use crate::suspicion::Meter;
use crate::{Guard, Id, World};

/// Seconds between samples. A guard is also sampled at each of its marks.
pub const PERIOD: f64 = 0.2;
/// A search map is written once in so many rounds.
const SEARCH_ROUNDS: u64 = 3;
/// A guard with no behaviour costs so little that sampling it would be much of its cost. For each so many of them, they
/// take one more round in turn, up to a limit.
const SENSORS_PER_ROUND: usize = 32;
const MOST_SENSOR_ROUNDS: usize = 4;

/// What was last written of a target or a door.
#[derive(Default)]
struct Written {
    round: u64,
    fingerprint: u64,
}

impl Written {
    fn update(&mut self, log: &mut Log, round: u64, entry: &Entry) {
        self.round = round;
        if round.is_multiple_of(REFRESH_ROUNDS) {
            self.fingerprint = 0;
        }
        log.write_change(&mut self.fingerprint, entry);
    }
}

#[derive(Default)]
pub struct Recorder {
    pub(super) log: Log,
    seconds: f64,
    next_round: f64,
    round: u64,
    /// Over how many rounds the sensors are spread, and the last round in which that was more than one.
    sensor_rounds: usize,
    spread_at: Option<u64>,
    guards: FxHashMap<Id, GuardWriter>,
    targets: FxHashMap<Id, Written>,
    doors: FxHashMap<Id, Written>,
    /// The round in which each search map was written.
    searches: FxHashMap<u64, u64>,
    /// The guards that have had a mark since they were sampled.
    marked: Vec<Id>,
    buffers: Buffers,
    cells: Vec<(Vec3, u8)>,
    /// What scripts have asked for, and how much of the log it holds.
    timeline: Option<Box<(Timeline, u64)>>,
}

impl Recorder {
    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn advance(&mut self, delta: f64) {
        self.seconds += delta.max(0.0);
        self.log.set_time((self.seconds * 1e3).round() as u64);
    }

    /// Begins a round if one is due or `is_forced`. Every guard, target and door must then be written, before
    /// [`Recorder::end_round`].
    pub fn begin_round(&mut self, is_forced: bool) -> bool {
        let is_due = is_forced || self.seconds + 1e-6 >= self.next_round;
        if is_due {
            (self.next_round, self.round) = (self.seconds + PERIOD, self.round + 1);
            self.sensor_rounds = if is_forced { 1 } else { self.sensor_rounds.max(1) };
            self.spread_at =
                if self.sensor_rounds > 1 { Some(self.round) } else { self.spread_at.filter(|_| !is_forced) };
        }
        is_due
    }

    /// For each guard of a world in turn, whether it is to be written in this round even if it has no behaviour.
    pub fn sensors_due(&self) -> impl Iterator<Item = bool> + use<> {
        let rounds = self.sensor_rounds.max(1);
        (0..rounds).cycle().skip(self.round as usize % rounds).map(|turn| turn == 0)
    }

    /// Notes what has gone, and drops what is older than `kept_seconds`.
    pub fn end_round(&mut self, kept_seconds: f64) {
        let Recorder { log, guards, targets, doors, round, .. } = self;
        let mut keep = |is_there: bool, gone: Entry| {
            if !is_there {
                log.write(&gone);
            }
            is_there
        };
        // While sensors take turns, one that has been left out may only be waiting for its own.
        let wait = 2 * MOST_SENSOR_ROUNDS as u64;
        let wait = if self.spread_at.is_some_and(|at| at + wait > *round) { wait } else { 0 };
        if round.is_multiple_of(self.sensor_rounds as u64) {
            let mut sensors = 0;
            guards.retain(|id, writer| {
                sensors += usize::from(writer.is_sensor);
                keep(writer.round + wait * u64::from(writer.is_sensor) >= *round, Entry::Profile(*id, None))
            });
            self.sensor_rounds = sensors.div_ceil(SENSORS_PER_ROUND).clamp(1, MOST_SENSOR_ROUNDS);
        }
        targets.retain(|id, known| keep(known.round == *round, Entry::Target(*id, None)));
        doors.retain(|id, known| keep(known.round == *round, Entry::Door(*id, None)));
        self.searches.retain(|_, written| *written + SEARCH_ROUNDS > self.round);
        if !self.guards.is_empty() {
            self.log.open();
        }
        // The walls of the first moment that is kept may have been written that much earlier.
        self.log.keep_seconds(kept_seconds + walls::MOST_AGE);
    }

    /// Ends everyone's history for now.
    pub fn stop(&mut self) {
        self.begin_round(true);
        self.end_round(f64::INFINITY);
        self.marked.clear();
        self.next_round = 0.0;
    }

    /// Forgets all but the time.
    pub fn clear(&mut self) {
        self.stop();
        self.log.clear();
        self.timeline = None;
    }

    pub fn mark(&mut self, guard: Id, event: Event) {
        self.log.write(&Entry::Mark(guard, event));
        self.marked.push(guard);
    }

    /// Adds a mark if the guard's meter is in another state.
    pub fn follow_meter(&mut self, id: Id, guard: &Guard) {
        let known = guard.meter().is_some_and(Meter::has_new_state).then(|| self.guards.get_mut(&id)).flatten();
        if let Some(event) = known.and_then(|known| known.follow_meter(guard)) {
            self.mark(id, event);
        }
    }

    pub fn has_marked(&self) -> bool {
        !self.marked.is_empty()
    }

    /// Moves the guards that must be sampled before the next round into a buffer, each once.
    pub fn take_marked(&mut self, marked: &mut Vec<Id>) {
        marked.clear();
        marked.append(&mut self.marked);
        marked.sort_unstable();
        marked.dedup();
    }

    /// The places of a world's intruders, or none if they are too many to explain each to every guard.
    pub fn few_targets(world: &World) -> smallvec::SmallVec<[usize; MOST_SIGHTINGS + 1]> {
        let intruders = world.targets().iter().enumerate().filter(|(_, it)| it.present && it.evidence.is_none());
        let places: smallvec::SmallVec<_> = intruders.map(|(at, _)| at).take(MOST_SIGHTINGS + 1).collect();
        if places.len() > MOST_SIGHTINGS { Default::default() } else { places }
    }

    pub fn write_targets(&mut self, world: &World, world_id: u64, names: &mut Names) {
        for target in world.targets().iter().filter(|target| target.present) {
            let (name, is_evidence) = (names(target.id()), target.evidence.is_some());
            let state = TargetState { name, world: world_id, position: target.origin, is_evidence };
            let entry = Entry::Target(target.id(), Some(state));
            self.targets.entry(target.id()).or_default().update(&mut self.log, self.round, &entry);
        }
    }

    pub fn write_door(&mut self, id: Id, door: DoorState) {
        self.doors.entry(id).or_default().update(&mut self.log, self.round, &Entry::Door(id, Some(door)));
    }

    /// `path` is asked only of a guard that is new to it.
    pub fn write_guard(
        &mut self,
        subject: &Subject,
        walls: &mut WallTiles,
        names: &mut Names,
        path: impl FnOnce() -> Name,
    ) {
        let Recorder { log, guards, buffers, round, .. } = self;
        let writer =
            guards.entry(subject.id).or_insert_with(|| GuardWriter::new(names(subject.id), path(), subject.guard));
        writer.write_profile(subject, *round, log);
        writer.write_sample(subject, log);
        writer.ask_for_walls(subject, walls, log.now());
        let search = writer.write_status(subject, names, buffers, log);
        writer.write_route(subject, buffers, log);
        writer.write_sightings(subject, names, buffers, log);
        search.into_iter().for_each(|search| self.write_search(search, subject));
    }

    fn write_search(&mut self, search: u64, subject: &Subject) {
        let Some((crowd, key)) = subject.behavior.filter(|_| !self.searches.contains_key(&search)) else { return };
        let plane = crowd.get(key).map(|behavior| behavior.settings.space).unwrap_or_default();
        self.searches.insert(search, self.round);
        self.cells.clear();
        self.cells.extend(crowd.search_cells(key).map(|(at, share)| (plane.outward(at), (share * 255.0).ceil() as u8)));
        let entry = Entry::Search(search, std::mem::take(&mut self.cells));
        self.log.write(&entry);
        if let Entry::Search(_, cells) = entry {
            self.cells = cells;
        }
    }

    /// The name of a behaviour's state, with no allocation after the first time.
    pub fn state_name(&mut self, state: &str) -> Name {
        self.buffers.state_name(state)
    }

    /// A guard's history up to now. The first call reads the whole log, and later ones only what is new.
    pub fn history(&mut self, guard: Id) -> Option<&History> {
        let (timeline, cursor) = &mut **self.timeline.get_or_insert_default();
        for piece in self.log.since(std::mem::replace(cursor, self.log.end())) {
            timeline.read_each(piece, |_| {}).ok()?;
        }
        timeline.forget_before(self.log.start());
        timeline.guard(guard)
    }
}
