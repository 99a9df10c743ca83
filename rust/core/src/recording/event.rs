//! What a mark on a guard's timeline stands for. It is part of the file format: see [`super::entry`].

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::entry::{Sighting, Verdict};
use super::{Name, Names};
use crate::hearing::Heard;
use crate::occluders::Occluders;
use crate::sight::{Explanation, Reason};
use crate::suspicion::State;
use crate::{Guard, World};

/// `added` is the suspicion that it brought.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Saw(Sighting),
    Lost(Loss),
    Heard {
        source: Name,
        tag: Name,
        position: Vec3,
        intensity: f32,
        added: f32,
    },
    Found {
        evidence: Name,
        position: Vec3,
        is_body: bool,
        worth: f32,
    },
    CallStarted,
    Called(Vec3),
    Told {
        caller: Caller,
        target: Option<Name>,
        position: Vec3,
        added: f32,
    },
    Door {
        door: Name,
        opens: bool,
    },
    Checked {
        spot: Name,
    },
    Blocked {
        goal: Vec3,
        blocker: Option<Name>,
    },
    Caught {
        target: Name,
    },
    Meter {
        previous: State,
        current: State,
    },
    State {
        previous: Name,
        current: Name,
    },
    Loaded,
    Reset,
    /// The guard was switched on, or off.
    Switched(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Caller {
    Guard(Name),
    Alarm,
    /// A script, or a hiding spot that has been found out.
    Report,
}

/// Why a target is no longer seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub(super) name: Name,
    pub(super) last_seen: Vec3,
    pub(super) verdict: Verdict,
    pub(super) blocker: Option<Name>,
    pub(super) light: f32,
}

impl Event {
    /// Whether a guard has anything to announce that makes a mark.
    #[inline]
    pub fn is_due(guard: &Guard) -> bool {
        guard.memory.has_notice() || guard.meter.as_ref().is_some_and(|meter| meter.has_new_state() || meter.catch_due)
    }

    /// The sightings and losses that a guard has yet to announce.
    pub fn of_sight(
        guard: &Guard,
        world: &World,
        occluders: &mut dyn Occluders,
        names: &mut Names,
        mut visit: impl FnMut(Event),
    ) {
        let metre = world.scale().metre;
        for track in guard.memory.current.iter().filter(|track| track.seen != track.announced) {
            let (target, name) = (world.target(track.target), names(track.target));
            if track.seen {
                target.into_iter().for_each(|it| visit(Event::Saw(Sighting::of(guard, it, metre, name.clone()))));
                continue;
            }
            let explained = target.map(|target| Explanation::of(guard, target, metre, Some(occluders)));
            let Explanation { reason, blocker, .. } = explained.unwrap_or(Explanation::bare(Reason::NotATarget));
            let (verdict, light) = (Verdict::of(reason, target), target.map_or(1.0, |target| target.light));
            visit(Event::Lost(Loss {
                name,
                last_seen: track.position,
                verdict,
                blocker: blocker.map(&mut *names),
                light,
            }));
        }
    }

    /// The catch that a guard has yet to announce.
    pub fn of_catch(guard: &Guard, names: &mut Names) -> Option<Event> {
        guard.meter.as_ref()?.catch_due.then(|| Event::Caught { target: names(guard.caught) })
    }

    /// A noise that a guard has taken in. It is named for the target that made it, if one did.
    pub fn of_noise(heard: &Heard, tag: Name, added: f32, names: &mut Names) -> Event {
        let source = names(heard.target.some().unwrap_or(heard.source));
        Event::Heard { source, tag, position: heard.position, intensity: heard.intensity, added }
    }

    /// The word for its kind that scripts get.
    pub fn kind(&self) -> &'static str {
        match self {
            Event::Saw(_) => "sighting",
            Event::Lost(_) => "lost",
            Event::Heard { .. } => "noise",
            Event::Found { .. } => "evidence",
            Event::CallStarted | Event::Called(_) => "call",
            Event::Told { .. } => "report",
            Event::Door { .. } => "door",
            Event::Checked { .. } => "hiding_spot",
            Event::Blocked { .. } => "blocked",
            Event::Caught { .. } => "catch",
            Event::Meter { .. } => "meter",
            Event::State { .. } | Event::Switched(_) => "state",
            Event::Loaded | Event::Reset => "reset",
        }
    }

    /// The node that it is about.
    pub fn subject(&self) -> Option<&Name> {
        match self {
            Event::Saw(Sighting { name, .. })
            | Event::Lost(Loss { name, .. })
            | Event::Heard { source: name, .. }
            | Event::Found { evidence: name, .. }
            | Event::Door { door: name, .. }
            | Event::Checked { spot: name }
            | Event::Caught { target: name } => Some(name),
            Event::Told { target: name, .. } | Event::Blocked { blocker: name, .. } => name.as_ref(),
            _ => None,
        }
    }

    /// The place that it is about.
    pub fn position(&self) -> Option<Vec3> {
        match *self {
            Event::Saw(Sighting { position, .. })
            | Event::Lost(Loss { last_seen: position, .. })
            | Event::Heard { position, .. }
            | Event::Found { position, .. }
            | Event::Called(position)
            | Event::Told { position, .. }
            | Event::Blocked { goal: position, .. } => Some(position),
            _ => None,
        }
    }

    /// Its numbers, by the names that scripts get.
    pub fn figures(&self) -> Vec<(&'static str, f32)> {
        match *self {
            Event::Saw(Sighting { distance, points_seen, points, light, rate, .. }) => {
                let exposure = f32::from(points_seen) / f32::from(points.max(1));
                vec![("distance", distance), ("exposure", exposure), ("light", light), ("rate", rate)]
            }
            Event::Heard { intensity, added, .. } => vec![("intensity", intensity), ("added", added)],
            Event::Told { added, .. } => vec![("added", added)],
            _ => Vec::new(),
        }
    }
}
