//! Marks and moments in plain words, with their numbers.

use glam::{Vec3, Vec3Swizzles};

use super::entry::Verdict;
use super::event::Loss;
use super::{Caller, Event, History, Profile, Sighting, Status};
use crate::guard::Cause;
use crate::suspicion::State;

/// Below this, a factor of the rate is worth naming.
const WEAK: f32 = 0.5;

/// Minutes and seconds, to a tenth.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths % 600 / 10, tenths % 10)
}

fn level_name(level: State) -> &'static str {
    ["unaware", "alert", "searching", "chase"][level as usize]
}

/// With two digits that count, or all of its whole part.
fn number(value: f32) -> String {
    let decimals = [9.95, 0.995].iter().filter(|least| value.abs() < **least).count();
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

impl Profile {
    pub fn length(&self, length: f32) -> String {
        if self.ground_scale.is_some() { format!("{length:.0} px") } else { format!("{} m", number(length)) }
    }

    /// A place as the game's own nodes have it.
    pub fn place(&self, place: Vec3) -> String {
        let tenths = |value: f32| (value * 10.0).round() / 10.0 + 0.0;
        match self.ground_scale.map(|scale| (place.xz() * scale).round() + 0.0) {
            Some(pixels) => format!("({}, {})", pixels.x, pixels.y),
            None => format!("({}, {}, {})", tenths(place.x), tenths(place.y), tenths(place.z)),
        }
    }
}

impl Status {
    /// Its behaviour's state, or else its meter's.
    pub fn state_name(&self) -> &str {
        if self.is_on { self.state.as_deref().or(self.level.map(level_name)).unwrap_or("watching") } else { "off" }
    }

    /// What it suspects.
    pub fn focus_name(&self) -> Option<String> {
        Some(match self.focus.as_ref()? {
            (Cause::Sight, Some(target)) => format!("{target} (seen)"),
            (Cause::Noise, Some(target)) => format!("{target} (heard)"),
            (_, Some(target)) => format!("{target} (reported)"),
            (Cause::Noise, None) => "a noise".into(),
            (Cause::Evidence, None) => "evidence".into(),
            (Cause::Report, None) => "a report".into(),
            (Cause::Sight, None) => "something seen".into(),
        })
    }
}

impl Verdict {
    fn why_unseen(self, blocker: Option<&str>, light: f32) -> String {
        match self {
            Verdict::Visible => "it is only just in view",
            Verdict::NotATarget => "it has left the level, or is no longer a target",
            Verdict::Disabled => "the guard is switched off",
            Verdict::SameTeam => "it is on the guard's team",
            Verdict::Invisible => "it is invisible",
            Verdict::Concealed => "it is concealed",
            Verdict::Hiding => "it is in a hiding spot",
            Verdict::OutOfRange => "it is out of range",
            Verdict::OutsideCone => "it is outside the cone",
            Verdict::Blocked => return format!("{} is in the way", blocker.unwrap_or("something")),
            Verdict::TooDark => return format!("light {} is too dark at that distance", number(light)),
        }
        .into()
    }
}

impl Sighting {
    /// What the guard makes of it, in the present tense.
    pub fn describe(&self, profile: &Profile) -> String {
        if self.is_visible() {
            return format!("sees {}", self.grounds(profile));
        }
        let why = self.verdict.why_unseen(None, self.light);
        format!("does not see {} at {}: {why}", self.name, profile.length(self.distance))
    }

    fn grounds(&self, profile: &Profile) -> String {
        let factor = |applies: bool, name: &str, value: f32| applies.then(|| format!("{name} ×{}", number(value)));
        let parts = [
            Some(format!("{} at {}", self.name, profile.length(self.distance))),
            Some(format!("{} of {} points", self.points_seen, self.points)),
            (self.light < 1.0).then(|| format!("light {}", number(self.light))),
            self.is_crouching.then(|| "crouching".into()),
            factor(self.cover != 1.0, "visibility", self.cover),
            factor(!self.is_close && self.by_distance < WEAK, "far off", self.by_distance),
            factor(!self.is_close && self.by_angle < WEAK, "at the cone's edge", self.by_angle),
            factor(self.by_searching != 1.0, "searching", self.by_searching),
            self.is_close.then(|| "very close".into()),
            self.is_disguised.then(|| "in a disguise that it accepts".into()),
        ];
        let rate = match self.rate {
            rate if rate > 0.0 && profile.thresholds.is_none() => String::new(),
            rate if rate >= 0.005 => format!(": {} a second", number(rate)),
            rate if rate > 0.0 => ": next to no suspicion".into(),
            _ => ": no suspicion".into(),
        };
        format!("{}{rate}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl History {
    /// What has raised its suspicion at that time. That need not be its focus.
    fn cause_of_rise(&self, time: f64, profile: &Profile) -> String {
        let step = |(_, event): &(f64, Event)| match event {
            Event::Heard { source, added, .. } => Some((*added, format!(" from a noise of {source}"))),
            Event::Found { evidence, worth, .. } => Some((*worth, format!(" from finding {evidence}"))),
            Event::Told { caller: Caller::Report, added, .. } => Some((*added, " from a report".into())),
            Event::Told { added, .. } => Some((*added, " from a call".into())),
            Event::Loaded => Some((f32::MAX, " from a saved game".into())),
            _ => None,
        };
        let steps = self.marks.between(time, time).filter_map(step).filter(|(added, _)| *added > 0.0);
        if let Some((_, why)) = steps.max_by(|a, b| a.0.total_cmp(&b.0)) {
            return why;
        }
        let seen = self.sightings.at(time).into_iter().flatten().filter(|it| it.is_visible() && it.rate > 0.0);
        let Some(seen) = seen.max_by(|a, b| a.rate.total_cmp(&b.rate)) else { return " from a script".into() };
        let (since, before) =
            self.samples.entry_at(time - 1e-4).map_or((0.0, 0.0), |(since, it)| (*since, it.suspicion));
        let gain = self.samples.at(time).map_or(0.0, |sample| sample.suspicion) - before;
        // The rate is that of the look before the meter's change, so the factor for searching is not the present one.
        let grounds = Sighting { by_searching: 1.0, ..seen.clone() }.grounds(profile);
        // The rate may have been higher since the last sample, but not by this much.
        let is_enough = gain <= 3.0 * seen.rate * (time - since) as f32 + 10.0;
        if is_enough { format!(" from seeing {grounds}") } else { String::new() }
    }

    /// Says what a mark of that time stands for, and why.
    pub fn describe(&self, time: f64, event: &Event) -> String {
        let Some(profile) = self.profile_near(time) else { return event.kind().into() };
        let sample = self.samples.at(time).copied().unwrap_or_default();
        // Over the ground, since places are at the feet and the eye is not.
        let away = |place: Vec3| format!("{} away", profile.length(place.xz().distance(sample.eye.xz())));
        let gain = |added: f32| match profile.thresholds {
            Some(_) if added >= 0.005 => format!(": +{}", number(added)),
            Some(_) if added <= -0.005 => format!(": {}", number(added)),
            Some(_) => ": no more suspicion".into(),
            None => String::new(),
        };
        let focus = self.statuses.at(time).and_then(Status::focus_name).map(|focus| format!(", focus on {focus}"));
        let (suspicion, focus) = (number(sample.suspicion), focus.unwrap_or_default());
        match event {
            Event::Saw(sighting) => format!("saw {}", sighting.grounds(profile)),
            Event::Lost(Loss { name, last_seen, verdict, blocker, light }) => {
                format!(
                    "lost {name}, last seen {}: {}",
                    away(*last_seen),
                    verdict.why_unseen(blocker.as_deref(), *light)
                )
            }
            Event::Heard { source, tag, position, intensity, added } => {
                let what = if tag.is_empty() { "a noise" } else { tag };
                format!(
                    "heard {what} from {source}, {}, intensity {}{}",
                    away(*position),
                    number(*intensity),
                    gain(*added)
                )
            }
            Event::Found { evidence, position, is_body, worth } => {
                let what = if *is_body { "a body" } else { "evidence" };
                format!("found {evidence}, {}: {what}, worth {}", away(*position), number(*worth))
            }
            Event::CallStarted => format!("began to call for help: suspicion {suspicion}{focus}"),
            Event::Called(place) => format!("called the others to {}, {}", profile.place(*place), away(*place)),
            Event::Told { caller, target, position, added } => {
                let how = match caller {
                    Caller::Guard(name) => format!("was called by {name} to"),
                    Caller::Alarm => "was sent by the alarm to".into(),
                    Caller::Report => "got a report about".into(),
                };
                let target = target.as_ref().map(|target| format!("{target} at ")).unwrap_or_default();
                format!("{how} {target}{}, {}{}", profile.place(*position), away(*position), gain(*added))
            }
            Event::Door { door, opens: true } => format!("opened {door}, which was in its way"),
            Event::Door { door, opens: false } => format!("shut {door}, which is kept closed"),
            Event::Checked { spot } => format!("looked inside {spot}"),
            Event::Blocked { goal, blocker } => {
                let why = blocker.as_ref().map_or("it found no way there".into(), |it| format!("{it} is in the way"));
                format!("cannot reach {}, {}: {why}", profile.place(*goal), away(*goal))
            }
            Event::Caught { target } => format!("caught {target}"),
            Event::Meter { previous, current } if current > previous => {
                let threshold = profile.thresholds.map_or(0.0, |all| all[*current as usize - 1]);
                let (name, why) = (level_name(*current), self.cause_of_rise(time, profile));
                format!("meter rose to {name} ({}), with suspicion {suspicion}{why}", number(threshold))
            }
            Event::Meter { current, .. } => {
                format!("meter fell to {}, with suspicion {suspicion}", level_name(*current))
            }
            Event::State { previous, current } => {
                format!("went from {previous} to {current}: suspicion {suspicion}{focus}")
            }
            Event::Switched(true) => "was switched on".into(),
            Event::Switched(false) => "was switched off".into(),
            Event::Loaded => "was loaded from a saved game".into(),
            Event::Reset => "was reset".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_two_digits() {
        let values = [0.0, -0.001, 0.404, 0.999, 6.0, 7.24, 9.96, 20.0, 100.0, 123.4];
        assert_eq!(values.map(number), ["0", "0", "0.4", "1", "6", "7.2", "10", "20", "100", "123"]);
        assert_eq!([0.0, 59.96, 754.31].map(clock), ["0:00.0", "1:00.0", "12:34.3"]);
    }
}
