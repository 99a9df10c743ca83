//! One guard's share of a save.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::guard::{Cause, Focus, Status, Track};
use crate::hearing::Recent;
use crate::suspicion::{FULL, State};
use crate::{Guard, Id, behavior};

/// What a guard knows and feels. Other things are named as the host names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedGuard {
    /// The host's switch, which it fills in and applies.
    pub enabled: bool,
    /// Likewise filled in and applied by the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behavior: Option<behavior::SavedBehavior>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    meter: Option<SavedMeter>,
    /// In order of name.
    memory: Vec<SavedTrack>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    focus: Option<SavedFocus>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_noise: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recent_noises: Vec<SavedNoise>,
    /// Seconds until its next look.
    next_look: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMeter {
    suspicion: f64,
    state: State,
    floor: f64,
    calm_for: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTrack {
    target: String,
    position: Vec3,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen: Option<SavedSighting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSighting {
    heading: Vec3,
    exposure: f32,
    rate: f32,
    broken_for: f32,
    caught: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedFocus {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    position: Vec3,
    heading: Vec3,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedNoise {
    source: String,
    loudest: f32,
    time_left: f32,
}

impl SavedGuard {
    /// Things that `name` has no name for are left out.
    pub fn of(guard: &Guard, mut name: impl FnMut(Id) -> Option<String>) -> SavedGuard {
        let current = guard.memory.current.iter().filter(|track| !track.gone).map(|track| {
            let Track { heading, exposure, rate, broken_for, caught, .. } = *track;
            (
                track.target,
                track.position,
                track.seen.then_some(SavedSighting { heading, exposure, rate, broken_for, caught }),
            )
        });
        let past = guard.memory.past.iter().filter(|(target, _)| guard.memory.get(*target).is_none());
        let mut memory: Vec<SavedTrack> = (current.chain(past.map(|&(target, position)| (target, position, None))))
            .filter_map(|(target, position, seen)| Some(SavedTrack { target: name(target)?, position, seen }))
            .collect();
        memory.sort_by(|a, b| a.target.cmp(&b.target));
        let mut recent_noises: Vec<SavedNoise> = (guard.repeats.iter())
            .filter_map(|&Recent { source, loudest, time_left }| {
                Some(SavedNoise { source: name(source)?, loudest, time_left })
            })
            .collect();
        recent_noises.sort_by(|a, b| a.source.cmp(&b.source));
        SavedGuard {
            enabled: true,
            behavior: None,
            meter: guard.meter().map(|meter| SavedMeter {
                suspicion: meter.suspicion(),
                state: meter.state(),
                floor: meter.settings().floor,
                calm_for: meter.calm_for as f32,
            }),
            memory,
            focus: guard.focus.map(|Focus { target, position, heading, cause }| SavedFocus {
                target: target.and_then(&mut name),
                position,
                heading,
                cause,
            }),
            last_noise: guard.last_noise,
            recent_noises,
            next_look: guard.schedule.wait,
        }
    }

    /// The meter's floor, which is a setting too, for the host to apply before [`restore`](SavedGuard::restore).
    pub fn suspicion_floor(&self) -> Option<f64> {
        self.meter.as_ref().map(|meter| meter.floor)
    }

    /// Replaces what the guard knows. What differs from before comes out as its notices. Things that `find` does not
    /// find are left out.
    pub fn restore(&self, guard: &mut Guard, mut find: impl FnMut(&str) -> Option<Id>) {
        guard.reset();
        for saved in &self.memory {
            let Some(target) = find(&saved.target) else { continue };
            let sighting = saved.seen.as_ref().filter(|_| guard.status != Status::Off);
            if sighting.is_none() && guard.memory.get(target).is_none() {
                guard.memory.remember(target, saved.position);
                continue;
            }
            let track = guard.memory.get_or_add(target);
            (track.position, track.gone) = (saved.position, false);
            if let Some(&SavedSighting { heading, exposure, rate, broken_for, caught }) = sighting {
                (track.heading, track.exposure, track.rate, track.broken_for) = (heading, exposure, rate, broken_for);
                (track.seen, track.suspected, track.caught) = (true, rate > 0.0, caught);
                guard.sees_focus |= rate > 0.0;
            }
        }
        guard.focus = self.focus.as_ref().map(|&SavedFocus { ref target, position, heading, cause }| Focus {
            target: target.as_deref().and_then(&mut find),
            position,
            heading,
            cause,
        });
        guard.last_noise = self.last_noise;
        let recent = self.recent_noises.iter().filter_map(|&SavedNoise { ref source, loudest, time_left }| {
            Some(Recent { source: find(source)?, loudest, time_left })
        });
        guard.repeats = recent.collect();
        (guard.schedule.wait, guard.schedule.first) = (self.next_look.min(guard.settings.update_interval), false);
        if let Some((meter, saved)) = guard.meter.as_mut().zip(self.meter.as_ref()) {
            meter.set_state(saved.state);
            meter.set_suspicion(saved.suspicion);
            meter.calm_for = saved.calm_for.into();
        }
    }

    /// A behaviour checks its own values as it is read.
    pub(super) fn validate(&self) -> Result<(), String> {
        let within = |name: &str, value: f64, most: f64| match (0.0..=most).contains(&value) {
            true => Ok(()),
            false if most > FULL => Err(format!("{name} is {value}, but must be finite and not negative")),
            false => Err(format!("{name} is {value}, but must be from 0 to {most}")),
        };
        let amount = |name: &str, value: f32| within(name, value.into(), f32::MAX.into());
        let finite = |name: &str, value: Vec3| value.is_finite().then_some(()).ok_or(format!("{name} is not finite"));
        if let Some(meter) = &self.meter {
            within("suspicion", meter.suspicion, FULL)?;
            within("floor", meter.floor, FULL)?;
            amount("calm_for", meter.calm_for)?;
        }
        for track in &self.memory {
            finite("a remembered position", track.position)?;
            if let Some(seen) = &track.seen {
                finite("a heading", seen.heading)?;
                within("exposure", seen.exposure.into(), 1.0)?;
                amount("rate", seen.rate)?;
                amount("broken_for", seen.broken_for)?;
            }
        }
        if let Some(focus) = &self.focus {
            finite("the focus's position", focus.position)?;
            finite("the focus's heading", focus.heading)?;
        }
        for noise in &self.recent_noises {
            amount("loudest", noise.loudest)?;
            amount("time_left", noise.time_left)?;
        }
        finite("last_noise", self.last_noise.unwrap_or_default())?;
        amount("next_look", self.next_look)
    }
}
