//! What a guard has sensed or been told, and which of several gets its attention.
//!
//! A sense makes [`Stimulus`]es and gives them to [`Guard::perceive`]. Its row in [`Cause::rule`] decides what
//! they do to focus and suspicion. Behaviours treat a cause that they do not name as they do a report.

use glam::Vec3;

use super::{Cause, Focus, Guard};
use crate::Id;

/// One thing that a guard has sensed.
#[derive(Clone, Copy)]
pub(crate) struct Stimulus {
    pub focus: Focus,
    /// Decides between those of one priority. Of equals, the later wins.
    pub strength: f32,
    pub suspicion: f64,
}

impl Stimulus {
    /// One that comes from a place, and not from something that moves.
    pub fn at(cause: Cause, position: Vec3, target: Option<Id>, suspicion: f64) -> Stimulus {
        Stimulus { focus: Focus { target, position, heading: Vec3::ZERO, cause }, strength: 0.0, suspicion }
    }
}

/// How long a stimulus keeps those of lower priority from becoming the focus.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Not,
    OneTick,
    /// It comes in every tick, and its sense counts it as news when it begins.
    WhileItLasts,
}

#[derive(Clone, Copy)]
enum Gain {
    /// The meter's tick takes its rate.
    Rate,
    /// Up to just short of a chase.
    Spike,
    Add,
}

#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub name: &'static str,
    priority: u8,
    holds: Holds,
    gain: Gain,
}

impl Cause {
    #[inline]
    pub(crate) fn rule(self) -> Rule {
        match self {
            Cause::Sight => Rule { name: "sight", priority: 4, holds: Holds::WhileItLasts, gain: Gain::Rate },
            Cause::Report => Rule { name: "report", priority: 3, holds: Holds::Not, gain: Gain::Add },
            Cause::Evidence => Rule { name: "evidence", priority: 2, holds: Holds::OneTick, gain: Gain::Spike },
            Cause::Noise => Rule { name: "noise", priority: 1, holds: Holds::OneTick, gain: Gain::Spike },
        }
    }
}

/// The priority and strength of the best stimulus of this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Attention(u8, f32);

impl Guard {
    /// Returns whether it is the best of this tick so far. A suspicious target in sight stays the focus even then.
    #[inline]
    pub(crate) fn perceive(&mut self, stimulus: Stimulus) -> bool {
        let rule = stimulus.focus.cause.rule();
        let attention = Attention(rule.priority, stimulus.strength);
        let is_best = attention >= self.attention;
        self.stirred = true;
        if is_best {
            if !self.sees_focus || rule.priority >= Cause::Sight.rule().priority {
                self.focus = Some(stimulus.focus);
            }
            self.attention = if rule.holds == Holds::OneTick { attention } else { Attention::default() };
            self.stimuli = self.stimuli.wrapping_add((rule.holds != Holds::WhileItLasts).into());
        }
        let named = stimulus.focus.target.filter(|_| matches!(rule.gain, Gain::Add));
        if named.is_some() {
            self.was_told = true;
            self.follow_meter();
        }
        match (rule.gain, &mut self.meter) {
            (Gain::Spike, Some(meter)) => meter.spike(stimulus.suspicion),
            (Gain::Add, Some(meter)) => match self.suspects.as_mut().zip(named) {
                Some((suspects, target)) => suspects.add(target, stimulus.suspicion, meter),
                None => meter.add(stimulus.suspicion),
            },
            (Gain::Rate, _) | (_, None) => {}
        }
        is_best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn focus_after(stimuli: &[(Cause, f32)]) -> f32 {
        let mut guard = Guard::default();
        for (index, &(cause, strength)) in stimuli.iter().enumerate() {
            guard.perceive(Stimulus { strength, ..Stimulus::at(cause, Vec3::X * index as f32, None, 0.0) });
        }
        guard.focus().expect("there was a stimulus").position.x
    }

    #[test]
    fn within_a_tick_priority_decides_and_then_strength() {
        assert_eq!(focus_after(&[(Cause::Noise, 0.2), (Cause::Noise, 0.9), (Cause::Noise, 0.5)]), 1.0);
        assert_eq!(focus_after(&[(Cause::Evidence, 0.0), (Cause::Noise, 0.9)]), 0.0);
        assert_eq!(focus_after(&[(Cause::Evidence, 0.0), (Cause::Report, 0.0)]), 1.0);
        assert_eq!(focus_after(&[(Cause::Report, 0.0), (Cause::Noise, 0.1)]), 1.0);
    }
}
