//! One guard's share of a save.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::guard::{Cause, Focus, Status, Suspects, Track};
use crate::hearing::Recent;
use crate::suspicion::{FULL, Meter, State};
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
    /// Only in the text of a whole save: which of its maps the behaviour searches with.
    #[serde(default, deserialize_with = "behavior::optional_whole", skip_serializing_if = "Option::is_none")]
    pub(super) search_map: Option<u32>,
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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    wary: bool,
    /// Each target that has been found out, with what it wore.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unmasked: Vec<(String, Arc<str>)>,
    /// With a meter that is `per_target`: its suspicion of anybody, which has no name, and of each target.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    suspects: Vec<SavedSuspect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSuspect {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    meter: SavedMeter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMeter {
    suspicion: f64,
    state: State,
    floor: f64,
    calm_for: f32,
}

impl SavedMeter {
    fn of(meter: &Meter) -> SavedMeter {
        let (floor, calm_for) = (meter.settings().floor, meter.calm_for as f32);
        SavedMeter { suspicion: meter.suspicion(), state: meter.state(), floor, calm_for }
    }

    fn restore(&self, meter: &mut Meter) {
        meter.set_state(self.state);
        meter.set_suspicion(self.suspicion);
        meter.calm_for = self.calm_for.into();
    }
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

impl SavedSuspect {
    fn all_of(guard: &Guard, mut name: impl FnMut(Id) -> Option<String>) -> Vec<SavedSuspect> {
        let Some((mut suspects, meter)) = guard.suspects.clone().zip(guard.meter()) else { return Vec::new() };
        suspects.follow(meter);
        let each = suspects.each.iter().filter_map(|(target, own)| Some((Some(name(*target)?), own)));
        let all = [(None, &suspects.anybody)].into_iter().chain(each);
        all.map(|(target, own)| SavedSuspect { target, meter: SavedMeter::of(own) }).collect()
    }
}

impl SavedGuard {
    /// Things that `name` has no name for are left out, as are places that are not finite.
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
            .filter(|(_, position, _)| position.is_finite())
            .filter_map(|(target, position, seen)| Some(SavedTrack { target: name(target)?, position, seen }))
            .collect();
        memory.sort_by(|a, b| a.target.cmp(&b.target));
        let mut recent_noises: Vec<SavedNoise> = (guard.repeats.iter())
            .filter_map(|&Recent { source, loudest, time_left }| {
                Some(SavedNoise { source: name(source)?, loudest, time_left })
            })
            .collect();
        recent_noises.sort_by(|a, b| a.source.cmp(&b.source));
        let focus = guard.focus.filter(|focus| focus.position.is_finite());
        let mut saved = SavedGuard {
            enabled: true,
            behavior: None,
            search_map: None,
            meter: guard.meter().map(SavedMeter::of),
            wary: guard.is_wary,
            unmasked: guard.unmasked.iter().filter_map(|(id, worn)| Some((name(*id)?, Arc::clone(worn)))).collect(),
            suspects: SavedSuspect::all_of(guard, &mut name),
            memory,
            focus: focus.map(|Focus { target, position, heading, cause }| SavedFocus {
                target: target.and_then(&mut name),
                position,
                heading,
                cause,
            }),
            last_noise: guard.last_noise.filter(|place| place.is_finite()),
            recent_noises,
            next_look: guard.schedule.wait,
        };
        _ = saved.clamp_numbers();
        saved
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
            saved.restore(meter);
            if meter.settings().per_target && !self.suspects.is_empty() {
                let suspects = guard.suspects.insert(Box::new(Suspects::new(meter)));
                for SavedSuspect { target, meter } in &self.suspects {
                    match target.as_deref().map(&mut find) {
                        None => meter.restore(&mut suspects.anybody),
                        Some(target) => target.into_iter().for_each(|target| meter.restore(suspects.of_mut(target))),
                    }
                }
            }
        }
        guard.is_wary = self.wary;
        guard.unmasked =
            self.unmasked.iter().filter_map(|(name, worn)| Some((find(name)?, Arc::clone(worn)))).collect();
    }

    /// Brings every number into its range, and names the first that was outside. Saving keeps the numbers and loading
    /// heeds the error, so the two cannot disagree. A behaviour does the same as it is written and read.
    pub(super) fn clamp_numbers(&mut self) -> Result<(), String> {
        let mut limits = Limits(Ok(()));
        for meter in self.meter.iter_mut().chain(self.suspects.iter_mut().map(|suspect| &mut suspect.meter)) {
            meter.suspicion = limits.within("suspicion", meter.suspicion, FULL);
            meter.floor = limits.within("floor", meter.floor, FULL);
            limits.amount("calm_for", &mut meter.calm_for);
        }
        for track in &mut self.memory {
            limits.finite("a remembered position", &mut track.position);
            if let Some(seen) = &mut track.seen {
                limits.finite("a heading", &mut seen.heading);
                seen.exposure = limits.within("exposure", seen.exposure.into(), 1.0) as f32;
                limits.amount("rate", &mut seen.rate);
                limits.amount("broken_for", &mut seen.broken_for);
            }
        }
        if let Some(focus) = &mut self.focus {
            limits.finite("the focus's position", &mut focus.position);
            limits.finite("the focus's heading", &mut focus.heading);
        }
        for noise in &mut self.recent_noises {
            limits.amount("loudest", &mut noise.loudest);
            limits.amount("time_left", &mut noise.time_left);
        }
        self.last_noise.iter_mut().for_each(|place| limits.finite("last_noise", place));
        limits.amount("next_look", &mut self.next_look);
        limits.0
    }
}

/// Clamps numbers, and holds the first complaint.
struct Limits(Result<(), String>);

impl Limits {
    fn within(&mut self, name: &str, value: f64, most: f64) -> f64 {
        if !(0.0..=most).contains(&value) && self.0.is_ok() {
            let rule = if most > FULL { "finite and not negative".to_owned() } else { format!("from 0 to {most}") };
            self.0 = Err(format!("{name} is {value}, but must be {rule}"));
        }
        if value.is_nan() { 0.0 } else { value.clamp(0.0, most) }
    }

    fn amount(&mut self, name: &str, value: &mut f32) {
        *value = self.within(name, (*value).into(), f32::MAX.into()) as f32;
    }

    fn finite(&mut self, name: &str, value: &mut Vec3) {
        if !value.is_finite() {
            *value = Vec3::ZERO;
            if self.0.is_ok() {
                self.0 = Err(format!("{name} is not finite"));
            }
        }
    }
}
