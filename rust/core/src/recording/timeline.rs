//! Entries sorted by what they are about, to be asked for any moment.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::entry::{Entry, Tile};
use super::{DoorState, Event, Profile, Route, Sample, Sighting, Status, TargetState};
use super::{PERIOD, RecordingError, Series, walls};
use crate::Id;

/// One guard's share of a timeline.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// `None` while it is out of the level, or is not being recorded.
    pub profiles: Series<Option<Profile>>,
    pub samples: Series<Sample>,
    pub statuses: Series<Status>,
    pub routes: Series<Route>,
    pub sightings: Series<Vec<Sighting>>,
    pub marks: Series<Event>,
}

impl History {
    /// `None` if it was not there.
    pub fn profile_at(&self, time: f64) -> Option<&Profile> {
        self.profiles.at(time)?.as_ref()
    }

    /// That of the time, or else the last before, or else the first after.
    pub fn profile_near(&self, time: f64) -> Option<&Profile> {
        let around = self.profiles.between(0.0, time).rev().chain(self.profiles.between(time, f64::INFINITY));
        around.flat_map(|(_, profile)| profile).next()
    }

    /// When it was first and last recorded. The end is infinite while it still is.
    pub fn span(&self) -> (f64, f64) {
        let start = self.profiles.iter().next().map_or(0.0, |(time, _)| *time);
        let gone = self.profiles.iter().next_back().filter(|(_, profile)| profile.is_none());
        (start, gone.map_or(f64::INFINITY, |(time, _)| *time))
    }

    /// Its suspicion while it was there, as the corners of a line of (time, suspicion).
    pub fn suspicion(&self, start: f64, end: f64) -> Vec<(f64, f32)> {
        let (mut line, end) = (Vec::<(f64, f32)>::new(), end.min(self.span().1));
        for (time, &Sample { suspicion, .. }) in self.samples.over(start, end).filter(|_| start <= end) {
            match line.last().copied() {
                Some((_, before)) if before == suspicion => continue,
                // A sample is left out while nothing changes, so the old value held until the round before.
                Some((last, before)) if time - last > 1.5 * PERIOD => line.push((time - PERIOD, before)),
                _ => {}
            }
            line.push((time, suspicion));
        }
        line.extend(line.last().filter(|(time, _)| *time < end).map(|(_, suspicion)| (end, *suspicion)));
        line
    }

    fn forget_before(&mut self, time: f64) {
        let History { profiles, samples, statuses, routes, sightings, marks } = self;
        profiles.forget_before(time);
        samples.forget_before(time);
        statuses.forget_before(time);
        routes.forget_before(time);
        sightings.forget_before(time);
        marks.forget_before(time);
    }
}

#[derive(Default)]
pub struct Timeline {
    start: Option<f64>,
    milliseconds: u64,
    guards: BTreeMap<Id, History>,
    pub(super) targets: BTreeMap<Id, Series<Option<TargetState>>>,
    pub(super) doors: BTreeMap<Id, Series<Option<DoorState>>>,
    pub(super) searches: FxHashMap<u64, Series<Vec<(Vec3, u8)>>>,
    pub(super) walls: FxHashMap<Tile, Series<Vec<[Vec2; 2]>>>,
}

impl Timeline {
    pub fn start(&self) -> f64 {
        self.start.unwrap_or_default()
    }

    pub fn end(&self) -> f64 {
        self.milliseconds as f64 / 1e3
    }

    pub fn guard(&self, id: Id) -> Option<&History> {
        self.guards.get(&id)
    }

    /// Each guard that can be named, with its profile near a time.
    pub fn guards(&self, time: f64) -> impl Iterator<Item = (Id, &History, &Profile)> {
        self.guards.iter().filter_map(move |(id, history)| Some((*id, history, history.profile_near(time)?)))
    }

    /// Takes in whole entries, and shows each to `visit`.
    pub(super) fn read_each(&mut self, mut bytes: &[u8], mut visit: impl FnMut(&Entry)) -> Result<(), RecordingError> {
        while !bytes.is_empty() {
            let entry;
            (entry, bytes) = postcard::take_from_bytes(bytes).map_err(|_| RecordingError::Damaged)?;
            if matches!(entry, Entry::Time(time) if time < self.milliseconds) {
                return Err(RecordingError::Damaged);
            }
            visit(&entry);
            self.take(entry);
        }
        Ok(())
    }

    fn take(&mut self, entry: Entry) {
        let time = self.end();
        match entry {
            Entry::Time(milliseconds) => {
                self.milliseconds = milliseconds;
                self.start = self.start.or(Some(self.end()));
            }
            Entry::Profile(id, profile) => self.guards.entry(id).or_default().profiles.push(time, profile),
            Entry::Sample(id, sample) => self.guards.entry(id).or_default().samples.push(time, sample),
            Entry::Status(id, status) => self.guards.entry(id).or_default().statuses.push(time, status),
            Entry::Route(id, route) => self.guards.entry(id).or_default().routes.push(time, route),
            Entry::Sightings(id, sightings) => self.guards.entry(id).or_default().sightings.push(time, sightings),
            Entry::Mark(id, event) => self.guards.entry(id).or_default().marks.push(time, event),
            Entry::Search(key, cells) => self.searches.entry(key).or_default().push(time, cells),
            Entry::Target(id, target) => self.targets.entry(id).or_default().push(time, target),
            Entry::Door(id, door) => self.doors.entry(id).or_default().push(time, door),
            Entry::Walls(tile, edges) => self.walls.entry(tile).or_default().push(time, edges),
        }
    }

    pub(super) fn forget_before(&mut self, time: f64) {
        fn keep<T>(series: &mut Series<T>, time: f64) -> bool {
            series.forget_before(time);
            // Whatever still exists has been written again since, and walls are written the most seldom.
            series.last_time() >= time - walls::REFRESH
        }
        if time > self.start() {
            self.start = Some(time);
            self.guards.values_mut().for_each(|history| history.forget_before(time));
            self.guards.retain(|_, history| history.span().1 >= time && keep(&mut history.samples, time));
            self.targets.retain(|_, series| keep(series, time));
            self.doors.retain(|_, series| keep(series, time));
            self.searches.retain(|_, series| keep(series, time));
            self.walls.retain(|_, series| keep(series, time));
        }
    }
}
