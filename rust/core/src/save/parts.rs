//! The share of a save that belongs to the level round the guards.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Id;
use crate::alarm::{Alarm, AlarmPhase};
use crate::behavior::ranges;
use crate::tally::Tally;

/// The state of one node. Others are named as the host names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedPart {
    Door(SavedDoor),
    HidingSpot {
        occupant: Option<String>,
    },
    Alarm {
        alarm: SavedAlarm,
        is_flat: bool,
    },
    /// Evidence that has been found, and that its finder has yet to reach.
    Found(SavedFinding),
    /// JSON text that a script gave.
    Script(String),
    Tally(Tally),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedDoor {
    pub is_open: bool,
    pub is_reversed: bool,
    pub locked: bool,
    #[serde(with = "ranges::direction")]
    pub openness: f32,
    pub is_due_to_shut: bool,
    pub is_evidence: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFinding {
    pub finder: String,
    #[serde(with = "ranges::vector")]
    pub place: Vec3,
    pub has_gone_back: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAlarm {
    phase: AlarmPhase,
    #[serde(with = "ranges::time")]
    time: f32,
    #[serde(default, with = "ranges::vector")]
    place: Option<Vec3>,
    #[serde(default, with = "ranges::vector")]
    planned: Option<Vec3>,
    target: Option<String>,
    is_news: bool,
}

impl SavedAlarm {
    pub fn of(alarm: &Alarm, name: impl FnOnce(Id) -> Option<String>) -> SavedAlarm {
        let Alarm { phase, time, place, planned, is_news, .. } = *alarm;
        SavedAlarm { phase, time, place, planned, target: alarm.target.and_then(name), is_news }
    }

    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    pub fn restore(&self, alarm: &mut Alarm, target: Option<Id>) {
        *alarm = Alarm::with_settings(alarm.settings);
        (alarm.phase, alarm.time, alarm.place, alarm.planned) = (self.phase, self.time, self.place, self.planned);
        (alarm.target, alarm.is_news) = (target, self.is_news);
    }
}
