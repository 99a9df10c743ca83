//! Counts what went wrong for the player in a level, for a screen at its end.

use serde::{Deserialize, Serialize};

use crate::Guard;
use crate::behavior::{Behavior, StateName, ranges};
use crate::suspicion::{Meter, State};

/// To be seen again within this many seconds is still the same time.
const SAME_SIGHTING: f32 = 3.0;

/// What a tally counts. A count's place here is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    TimesSeen,
    Chases,
    Searches,
    Alarms,
    BodiesFound,
}

/// What is so in a level on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LevelStatus {
    is_seen: bool,
    is_found_out: bool,
    is_chased: bool,
    is_sought: bool,
    is_hunted: bool,
    is_alarm_raised: bool,
}

impl LevelStatus {
    /// What one guard adds to it.
    pub fn of(guard: &Guard, behavior: Option<&Behavior>) -> LevelStatus {
        if guard.status() == crate::guard::Status::Off {
            return LevelStatus::default();
        }
        let (level, sees) = (guard.meter().map(Meter::state), guard.sees_focus());
        let state = behavior.map(Behavior::state);
        LevelStatus {
            is_seen: sees && level != Some(State::Unaware),
            is_found_out: sees && level == Some(State::Chase),
            is_chased: level == Some(State::Chase),
            // On the way up to a chase, a guard passes through its search with the target in plain view.
            is_sought: !sees && state == Some(&StateName::Search),
            is_hunted: matches!(state, Some(StateName::Search | StateName::Chase)),
            is_alarm_raised: false,
        }
    }

    pub fn of_alarms(is_alarm_raised: bool) -> LevelStatus {
        LevelStatus { is_alarm_raised, ..LevelStatus::default() }
    }

    pub fn with(self, other: LevelStatus) -> LevelStatus {
        LevelStatus {
            is_seen: self.is_seen || other.is_seen,
            is_found_out: self.is_found_out || other.is_found_out,
            is_chased: self.is_chased || other.is_chased,
            is_sought: self.is_sought || other.is_sought,
            is_hunted: self.is_hunted || other.is_hunted,
            is_alarm_raised: self.is_alarm_raised || other.is_alarm_raised,
        }
    }
}

/// What several guards do together counts once. Its field names are the save format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(deserialize_with = "read_counts")]
    counts: [u32; 5],
    /// Seconds for which the last sighting still lasts.
    #[serde(with = "ranges::time")]
    seen_for: f32,
    in_chase: bool,
    in_search: bool,
    in_alarm: bool,
}

/// Godot's JSON writes whole numbers as floats.
fn read_counts<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<[u32; 5], D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "crate::behavior::whole")] u32);
    <[Whole; 5]>::deserialize(deserializer).map(|counts| counts.map(|Whole(count)| count))
}

impl Tally {
    pub fn get(&self, count: Count) -> u32 {
        self.counts[count as usize]
    }

    pub fn set(&mut self, count: Count, value: u32) {
        self.counts[count as usize] = value;
    }

    pub fn counts(&self) -> [u32; 5] {
        self.counts
    }

    pub fn add(&mut self, count: Count) {
        self.set(count, self.get(count).saturating_add(1));
    }

    /// Counts what has begun. It may be told of one tick several times, and of a part of the level.
    pub fn note(&mut self, status: LevelStatus) {
        let begins = [
            (Count::TimesSeen, status.is_seen && self.seen_for <= 0.0),
            (Count::Chases, status.is_found_out && !self.in_chase),
            (Count::Searches, status.is_sought && !self.in_search),
            (Count::Alarms, status.is_alarm_raised && !self.in_alarm),
        ];
        begins.into_iter().filter(|(_, does)| *does).for_each(|(count, _)| self.add(count));
        self.seen_for = if status.is_seen { SAME_SIGHTING } else { self.seen_for };
        self.in_chase |= status.is_found_out;
        self.in_search |= status.is_sought;
        self.in_alarm |= status.is_alarm_raised;
    }

    /// Ends a tick, given all of the level.
    pub fn tick(&mut self, status: LevelStatus, delta: f32) {
        self.seen_for = (self.seen_for - delta).max(0.0);
        self.note(status);
        self.in_chase &= status.is_chased;
        self.in_search &= status.is_hunted;
        self.in_alarm &= status.is_alarm_raised;
    }
}
