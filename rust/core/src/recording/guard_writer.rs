//! Writes what has changed about one guard.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::entry::{Entry, Verdict};
use super::walls::{Area, LEEWAY};
use super::{Event, Log, Name, Names, Profile, Route, Sample, Sighting, Status, WallTiles};
use crate::behavior::{Behavior, BehaviorKey, Crowd};
use crate::guard::Status as GuardStatus;
use crate::suspicion::{Meter, State};
use crate::{Guard, Id, Pose, World};

/// All is written afresh once in so many rounds, since the log drops what is old.
pub(super) const REFRESH_ROUNDS: u64 = 50;
pub(super) const MOST_SIGHTINGS: usize = 8;
const MOST_CORNERS: usize = 64;
const MOST_STATES: usize = 1024;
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
    /// From [`Recorder::few_targets`](super::Recorder::few_targets).
    pub targets: &'a [usize],
}

impl Subject<'_> {
    fn behavior(&self) -> Option<&Behavior> {
        self.behavior.and_then(|(crowd, key)| crowd.get(key))
    }

    fn thresholds(&self) -> Option<[f32; 3]> {
        self.guard.meter().map(|meter| meter.settings().rise.map(|value| value as f32))
    }

    /// A guard keeps its last focus for good, which is of no interest once it has calmed down.
    fn focus(&self) -> Option<crate::guard::Focus> {
        let is_calm = self.guard.meter().is_some_and(|meter| meter.suspicion() <= meter.settings().floor);
        if is_calm { None } else { self.guard.focus() }
    }
}

/// A guard's suspicion as samples and marks hold it.
#[inline]
pub fn suspicion_of(guard: &Guard) -> f32 {
    guard.meter().map_or(0.0, Meter::suspicion) as f32
}

/// What entries borrow, so that writing allocates nothing.
#[derive(Default)]
pub(super) struct Buffers {
    states: FxHashSet<Name>,
    path: Vec<Vec2>,
    sightings: Vec<Sighting>,
}

impl Buffers {
    pub fn state_name(&mut self, state: &str) -> Name {
        self.states.get(state).cloned().unwrap_or_else(|| {
            if self.states.len() >= MOST_STATES {
                self.states.clear();
            }
            let name = Name::from(state);
            self.states.insert(name.clone());
            name
        })
    }
}

/// What was last written of a guard. Among many guards the cost is that of fetching this, so it is kept small.
pub(super) struct GuardWriter {
    /// The round in which it was last sampled.
    pub round: u64,
    /// Whether it has no behaviour.
    pub is_sensor: bool,
    is_on: bool,
    has_sightings: bool,
    level: Option<State>,
    /// `None` has it written.
    sample: Option<Sample>,
    /// The parts of its profile that are quick to read. A change to another waits for the next refresh.
    summary: (u64, [f32; 3], Option<[f32; 3]>),
    /// Those of its status, route and sightings.
    fingerprints: [u64; 3],
    /// The place for which walls were asked.
    walls_at: Option<Vec3>,
    profile: Box<Profile>,
}

impl GuardWriter {
    pub fn new(name: Name, path: Name, guard: &Guard) -> GuardWriter {
        GuardWriter {
            round: 0,
            is_sensor: false,
            is_on: guard.status() != GuardStatus::Off,
            has_sightings: true,
            level: guard.meter().map(Meter::state),
            sample: None,
            summary: (0, [f32::NAN; 3], None),
            fingerprints: [0; 3],
            walls_at: None,
            profile: Box::new(Profile { name, path, ..Profile::default() }),
        }
    }

    /// A mark, if its meter is in another state.
    pub fn follow_meter(&mut self, guard: &Guard) -> Option<Event> {
        let level = guard.meter().map(Meter::state);
        let (previous, current) = std::mem::replace(&mut self.level, level).zip(level)?;
        (previous != current).then_some(Event::Meter { previous, current })
    }

    /// Comes first. Where it writes, the others do too.
    pub fn write_profile(&mut self, subject: &Subject, round: u64, log: &mut Log) {
        let (view, thresholds) = (subject.guard.view(), subject.thresholds());
        let summary = (subject.world_id, [view.reach(), view.close_distance(), view.bounding_cos()], thresholds);
        let is_due = std::mem::replace(&mut self.round, round) / REFRESH_ROUNDS != round / REFRESH_ROUNDS;
        self.is_sensor = subject.behavior.is_none();
        if std::mem::replace(&mut self.summary, summary) == summary && !is_due {
            return;
        }
        let mut zones = std::mem::take(&mut self.profile.zones);
        zones.clear();
        zones.extend(view.zones().iter().map(|zone| [zone.distance(), zone.half_angle()]));
        let profile = Profile {
            name: self.profile.name.clone(),
            path: self.profile.path.clone(),
            world: subject.world_id,
            metre: subject.world.scale().metre,
            ground_scale: subject.ground_scale,
            thresholds,
            obstacle_mask: subject.guard.settings.obstacle_mask,
            close_distance: view.close_distance(),
            zones,
        };
        let entry = Entry::Profile(subject.id, Some(profile));
        log.write(&entry);
        if let Entry::Profile(_, Some(profile)) = entry {
            *self.profile = profile;
        }
        (self.sample, self.fingerprints, self.walls_at) = Default::default();
    }

    pub fn write_sample(&mut self, subject: &Subject, log: &mut Log) {
        let Subject { id, guard, eye, .. } = *subject;
        let is_on = guard.status() != GuardStatus::Off;
        let switch = (std::mem::replace(&mut self.is_on, is_on) != is_on).then_some(Event::Switched(is_on));
        for event in [switch, self.follow_meter(guard)].into_iter().flatten() {
            log.write(&Entry::Mark(id, event));
        }
        let (suspicion, focus) = (suspicion_of(guard), subject.focus());
        let sample =
            Sample { eye: eye.origin, facing: eye.forward.xz(), suspicion, focus: focus.map(|it| it.position) };
        if self.sample.replace(sample) != Some(sample) {
            log.write(&Entry::Sample(id, sample));
        }
    }

    pub fn ask_for_walls(&mut self, subject: &Subject, walls: &mut WallTiles, now: f64) {
        let (eye, metre) = (subject.eye.origin, subject.world.scale().metre);
        let is_near =
            |asked: Vec3| asked.xz().distance(eye.xz()) < LEEWAY * metre && Area::is_one_height(asked, eye, metre);
        if !self.walls_at.is_some_and(is_near) {
            self.walls_at = Some(eye);
            walls.ask(Area::around(eye, &self.profile, LEEWAY), now);
        }
    }

    /// Gives the number of its search map.
    pub fn write_status(
        &mut self,
        subject: &Subject,
        names: &mut Names,
        buffers: &mut Buffers,
        log: &mut Log,
    ) -> Option<u64> {
        let search = subject.behavior.and_then(|(crowd, key)| crowd.search_number(key));
        let search = search.map(|number| number ^ subject.world_id.rotate_left(16));
        let status = Status {
            is_on: self.is_on,
            level: self.level,
            state: subject.behavior().map(|behavior| buffers.state_name(behavior.state().as_str())),
            focus: subject.focus().map(|focus| (focus.cause, focus.target.map(names))),
            search,
        };
        log.write_change(&mut self.fingerprints[0], &Entry::Status(subject.id, status));
        search
    }

    pub fn write_route(&mut self, subject: &Subject, buffers: &mut Buffers, log: &mut Log) {
        let Some(behavior) = subject.behavior() else { return };
        let (plane, mut path) = (behavior.settings.space, std::mem::take(&mut buffers.path));
        path.clear();
        path.extend(behavior.path().take(MOST_CORNERS).map(|corner| plane.outward(corner).xz()));
        let destination = behavior.destination().filter(|_| !path.is_empty()).map(|it| plane.outward(it));
        let entry = Entry::Route(subject.id, Route { destination, path });
        log.write_change(&mut self.fingerprints[1], &entry);
        if let Entry::Route(_, route) = entry {
            buffers.path = route.path;
        }
    }

    pub fn write_sightings(&mut self, subject: &Subject, names: &mut Names, buffers: &mut Buffers, log: &mut Log) {
        list_sightings(subject, names, &mut buffers.sightings);
        if std::mem::replace(&mut self.has_sightings, !buffers.sightings.is_empty()) || self.has_sightings {
            let entry = Entry::Sightings(subject.id, std::mem::take(&mut buffers.sightings));
            log.write_change(&mut self.fingerprints[2], &entry);
            if let Entry::Sightings(_, sightings) = entry {
                buffers.sightings = sightings;
            }
        }
    }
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
