//! Samples guards, and writes what has changed.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, Verdict};
use super::walls::Area;
use super::{DoorState, Event, History, Log, Name, Names, Profile, Route, Sample, Sighting, Status, TargetState};
use super::{Timeline, WallTiles};
use crate::behavior::{BehaviorKey, Crowd};
use crate::guard::Status as GuardStatus;
use crate::suspicion::{Meter, State};
use crate::{Guard, Id, Pose, World};

/// Seconds between samples. A guard is also sampled at each of its marks.
pub const PERIOD: f64 = 0.2;
/// All is written afresh once in so many samples, since the log drops what is old.
const REFRESH_ROUNDS: u64 = 50;
/// Settings are compared once in so many rounds, and a search map is written once in so many.
const PROFILE_ROUNDS: u64 = 5;
const SEARCH_ROUNDS: u64 = 3;
/// A guard with no behaviour costs so little that sampling it would be much of its cost. For each so many of them, they
/// take one more round in turn, up to a limit.
const SENSORS_PER_ROUND: usize = 32;
const MOST_SENSOR_ROUNDS: usize = 4;
const MOST_CORNERS: usize = 64;
const MOST_SIGHTINGS: usize = 8;
/// A target is explained up to this share of a guard's reach.
const NEAR: f32 = 1.25;

/// A guard to be sampled, with what is round it.
pub struct Subject<'a> {
    pub id: Id,
    pub guard: &'a Guard,
    pub eye: Pose,
    pub behavior: Option<(&'a Crowd, BehaviorKey)>,
    pub world: &'a World,
    /// The host's number for its world.
    pub world_id: u64,
    /// That of a 2D world.
    pub ground_scale: Option<Vec2>,
    /// From [`Recorder::few_targets`].
    pub targets: &'a [usize],
}

/// What was last written of a guard.
struct Known {
    /// The rounds in which it was last sampled, its settings were compared, and all of it was written.
    round: u64,
    compared: u64,
    refreshed: u64,
    is_sensor: bool,
    sample: Sample,
    is_on: bool,
    level: Option<State>,
    /// Those of its status, route and sightings.
    fingerprints: [u64; 3],
    has_sightings: bool,
    /// It must go this far from this place before other walls could be needed.
    leeway: (Vec3, f32),
    area: Area,
    profile: Box<Profile>,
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
    guards: FxHashMap<Id, Known>,
    /// The round and the fingerprint of each target, and of each door.
    things: [FxHashMap<Id, (u64, u64)>; 2],
    /// The round in which each search map was written.
    searches: FxHashMap<u64, u64>,
    /// The guards that have had a mark since they were sampled.
    marked: Vec<Id>,
    states: FxHashSet<Name>,
    /// Buffers that entries borrow.
    path: Vec<Vec2>,
    sightings: Vec<Sighting>,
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
        let Recorder { log, guards, things: [targets, doors], round, .. } = self;
        let mut keep = |is_there: bool, gone: Entry| {
            if !is_there {
                log.write(&gone);
            }
            is_there
        };
        let wait = 2 * MOST_SENSOR_ROUNDS as u64;
        let (wait, mut sensors) = (if self.spread_at.is_some_and(|at| at + wait > *round) { wait } else { 0 }, 0);
        guards.retain(|id, known| {
            sensors += usize::from(known.is_sensor);
            keep(known.round + wait * u64::from(known.is_sensor) >= *round, Entry::Profile(*id, None))
        });
        self.sensor_rounds = sensors.div_ceil(SENSORS_PER_ROUND).clamp(1, MOST_SENSOR_ROUNDS);
        targets.retain(|id, known| keep(known.0 == *round, Entry::Target(*id, None)));
        doors.retain(|id, known| keep(known.0 == *round, Entry::Door(*id, None)));
        self.searches.retain(|_, written| *written + SEARCH_ROUNDS > self.round);
        if self.states.len() > 1024 {
            self.states.clear();
        }
        if !self.guards.is_empty() {
            self.log.open();
        }
        self.log.keep_seconds(kept_seconds);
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
            self.write_thing(0, target.id(), &Entry::Target(target.id(), Some(state)));
        }
    }

    pub fn write_door(&mut self, id: Id, door: DoorState) {
        self.write_thing(1, id, &Entry::Door(id, Some(door)));
    }

    fn write_thing(&mut self, kind: usize, id: Id, entry: &Entry) {
        let (round, fingerprint) = self.things[kind].entry(id).or_default();
        *round = self.round;
        if self.round.is_multiple_of(REFRESH_ROUNDS) {
            *fingerprint = 0;
        }
        self.log.write_change(fingerprint, entry);
    }

    /// `path` is asked only of a guard that is new to it.
    pub fn write_guard(
        &mut self,
        subject: &Subject,
        walls: &mut WallTiles,
        names: &mut Names,
        path: impl FnOnce() -> Name,
    ) {
        let (id, guard, log) = (subject.id, subject.guard, &mut self.log);
        let known = self.guards.entry(id).or_insert_with(|| Known::new(names(id), path(), guard));
        let is_refresh = std::mem::replace(&mut known.refreshed, self.round / REFRESH_ROUNDS) != known.refreshed;
        (known.round, known.is_sensor) = (self.round, subject.behavior.is_none());
        if is_refresh {
            known.fingerprints = [0; 3];
        }
        let compares = std::mem::replace(&mut known.compared, self.round / PROFILE_ROUNDS) != known.compared;
        if compares && known.update_profile(subject) || is_refresh {
            let zones = std::mem::take(&mut known.profile.zones);
            let entry = Entry::Profile(id, Some(Profile { zones, ..Profile::clone(&known.profile) }));
            log.write(&entry);
            if let Entry::Profile(_, Some(profile)) = entry {
                *known.profile = profile;
            }
            (known.leeway, known.area) = Default::default();
        }

        let is_on = guard.status() != GuardStatus::Off;
        let switch = (std::mem::replace(&mut known.is_on, is_on) != is_on).then_some(Event::Switched(is_on));
        for event in [switch, known.follow_meter(guard)].into_iter().flatten() {
            log.write(&Entry::Mark(id, event));
        }
        // A guard keeps its last focus for good, which is of no interest once it has calmed down.
        let is_calm = guard.meter().is_some_and(|meter| meter.suspicion() <= meter.settings().floor);
        let (eye, focus) = (subject.eye, guard.focus().filter(|_| !is_calm));
        let suspicion = guard.meter().map_or(0.0, Meter::suspicion) as f32;
        let sample =
            Sample { eye: eye.origin, facing: eye.forward.xz(), suspicion, focus: focus.map(|it| it.position) };
        if std::mem::replace(&mut known.sample, sample) != sample || is_refresh {
            log.write(&Entry::Sample(id, sample));
        }
        if sample.eye.distance_squared(known.leeway.0) >= known.leeway.1 * known.leeway.1 {
            let area = Area::around(sample.eye, &known.profile);
            known.leeway = (sample.eye, 0.2 * known.profile.metre);
            if std::mem::replace(&mut known.area, area) != area {
                walls.ask(area, log.now());
            }
        }

        let behavior = subject.behavior.and_then(|(crowd, key)| crowd.get(key));
        let search = subject.behavior.and_then(|(crowd, key)| crowd.search_number(key));
        let search = search.map(|number| number ^ subject.world_id.rotate_left(16));
        let status = Status {
            is_on,
            level: known.level,
            state: behavior.map(|behavior| intern(&mut self.states, behavior.state().as_str())),
            focus: focus.map(|focus| (focus.cause, focus.target.map(&mut *names))),
            search,
        };
        log.write_change(&mut known.fingerprints[0], &Entry::Status(id, status));

        if let Some(behavior) = behavior {
            let (plane, mut path) = (behavior.settings.space, std::mem::take(&mut self.path));
            path.clear();
            path.extend(behavior.path().take(MOST_CORNERS).map(|corner| plane.outward(corner).xz()));
            let destination = behavior.destination().filter(|_| !path.is_empty()).map(|it| plane.outward(it));
            let entry = Entry::Route(id, Route { destination, path });
            log.write_change(&mut known.fingerprints[1], &entry);
            if let Entry::Route(_, route) = entry {
                self.path = route.path;
            }
        }

        list_sightings(subject, names, &mut self.sightings);
        if std::mem::replace(&mut known.has_sightings, !self.sightings.is_empty()) || known.has_sightings {
            let entry = Entry::Sightings(id, std::mem::take(&mut self.sightings));
            log.write_change(&mut known.fingerprints[2], &entry);
            if let Entry::Sightings(_, sightings) = entry {
                self.sightings = sightings;
            }
        }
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
        intern(&mut self.states, state)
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

fn intern(known: &mut FxHashSet<Name>, text: &str) -> Name {
    known.get(text).cloned().unwrap_or_else(|| {
        let name = Name::from(text);
        known.insert(name.clone());
        name
    })
}

/// The targets that it sees, and then those near it that it does not.
fn list_sightings(&Subject { guard, world, targets, .. }: &Subject, names: &mut Names, sightings: &mut Vec<Sighting>) {
    let seen = guard.tracks().filter_map(|track| world.target(track.target));
    let near = targets.iter().map(|at| &world.targets()[*at]).filter(|target| {
        target.origin.distance(guard.eye.origin) < NEAR * guard.view().reach() && guard.track(target.id()).is_none()
    });
    let all = seen.chain(near).filter(|_| guard.status() != GuardStatus::Off && !guard.is_warming_up());
    let explained = all.map(|target| Sighting::of(guard, target, world.scale().metre, names(target.id())));
    sightings.clear();
    sightings.extend(explained.filter(|sighting| sighting.verdict != Verdict::NotATarget).take(MOST_SIGHTINGS));
}

impl Known {
    fn new(name: Name, path: Name, guard: &Guard) -> Known {
        let (world, metre, ground_scale, thresholds, obstacle_mask, close_distance, zones) = Default::default();
        Known {
            round: 0,
            compared: u64::MAX,
            refreshed: u64::MAX,
            is_sensor: false,
            leeway: Default::default(),
            sample: Sample::default(),
            is_on: guard.status() != GuardStatus::Off,
            level: guard.meter().map(Meter::state),
            fingerprints: [0; 3],
            has_sightings: true,
            area: Area::default(),
            profile: Box::new(Profile {
                name,
                path,
                world,
                metre,
                ground_scale,
                thresholds,
                obstacle_mask,
                close_distance,
                zones,
            }),
        }
    }

    fn follow_meter(&mut self, guard: &Guard) -> Option<Event> {
        let level = guard.meter().map(Meter::state);
        let (previous, current) = std::mem::replace(&mut self.level, level).zip(level)?;
        (previous != current).then_some(Event::Meter { previous, current })
    }

    /// Whether it has changed.
    fn update_profile(&mut self, &Subject { guard, world, world_id, ground_scale, .. }: &Subject) -> bool {
        let (it, view) = (&mut self.profile, guard.view());
        let thresholds = guard.meter().map(|meter| meter.settings().rise.map(|value| value as f32));
        let zones = view.zones().iter().map(|zone| [zone.distance(), zone.half_angle()]);
        let now = (world_id, world.scale().metre, ground_scale, thresholds, guard.settings.obstacle_mask);
        let is_same = now == (it.world, it.metre, it.ground_scale, it.thresholds, it.obstacle_mask)
            && it.close_distance == view.close_distance()
            && zones.clone().eq(it.zones.iter().copied());
        if !is_same {
            (it.world, it.metre, it.ground_scale, it.thresholds, it.obstacle_mask) = now;
            (it.close_distance, it.zones) = (view.close_distance(), zones.collect());
        }
        !is_same
    }
}
