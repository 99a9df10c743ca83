//! From the last look to focus, suspicion and catches.

use glam::Vec3Swizzles;

use super::{Attention, Cause, Focus, Guard, Stimulus};
use crate::suspicion::{Meter, MeterInput, State};
use crate::{Id, Target};

/// A caught target must get this much further away than the catch distance before it can be caught again.
const RELEASE: f32 = 1.25;

impl Guard {
    /// Lets `delta` seconds pass, and tells whether there is something to announce.
    pub(crate) fn integrate<'a>(&mut self, delta: f64, target: impl Fn(Id) -> Option<&'a Target>) -> bool {
        if self.is_active() {
            self.follow_meter();
            let rate = self.follow_tracks(delta as f32);
            self.repeats.age(delta as f32);
            if let Some(meter) = &mut self.meter {
                match &mut self.suspects {
                    Some(suspects) => suspects.tick(delta, &self.memory.current, meter),
                    None => meter.tick(delta, MeterInput { rate, within_reach: false }),
                }
                self.unmask(&target);
                self.catch(target);
            }
        }
        self.attention = Attention::default();
        self.stirred = !self.memory.current.is_empty()
            || !self.repeats.is_empty()
            || !self.meter.as_ref().is_none_or(Meter::is_at_rest);
        self.memory.has_notice() || self.meter.as_ref().is_some_and(Meter::has_notice)
    }

    /// Whether the host should keep its feet up to date: it sees a target and might catch it.
    #[inline]
    pub fn may_catch(&self) -> bool {
        self.meter.is_some() && self.settings.catch_distance > 0.0 && !self.memory.current.is_empty()
    }

    /// Ages broken sightings, focuses on the most suspicious target, and returns its rate.
    fn follow_tracks(&mut self, delta: f32) -> f64 {
        let (mut best, mut most, mut sighting) = (0.0, 0.0, None);
        let apart = self.suspects.as_deref().zip(self.meter.as_ref());
        for track in &mut self.memory.current {
            if track.seen && !track.in_sight() {
                track.seen = track.broken_for < self.settings.lose_delay;
                track.broken_for += delta;
            }
            let claim = apart.map_or(Some(0.0), |(suspects, meter)| suspects.claim(track.target, meter));
            let claim = claim.filter(|_| track.rate > 0.0);
            let suspected = claim.is_some();
            if suspected && !track.suspected {
                self.stimuli = self.stimuli.wrapping_add(1);
            }
            (track.suspected, track.fresh) = (suspected, false);
            if let Some(claim) = claim.filter(|claim| (*claim, track.rate) > (most, best)) {
                (most, best) = (claim, track.rate);
                let (position, heading) = (track.position, track.heading);
                sighting = Some(Focus { target: Some(track.target), position, heading, cause: Cause::Sight });
            }
        }
        self.sees_focus =
            sighting.is_some_and(|focus| self.perceive(Stimulus { focus, strength: best, suspicion: 0.0 }));
        f64::from(best)
    }

    /// Catches each suspicious target in reach once, one in a tick. It goes by where they are now, and not by the last
    /// look.
    fn catch<'a>(&mut self, target: impl Fn(Id) -> Option<&'a Target>) {
        let Some(meter) = &mut self.meter else { return };
        let (from, has_body) = (self.feet.unwrap_or(self.eye.origin), self.feet.is_some());
        for track in &mut self.memory.current {
            let reach = self.settings.catch_distance * if track.caught { RELEASE } else { 1.0 };
            let is_near = |target: &Target| {
                // A guard with no body is only an eye, which is level with a target's head and not with its feet.
                let is_level = (target.origin.y - from.y).abs() <= reach
                    || (!has_body && target.spans_height(from.y, reach * 0.1));
                reach > 0.0 && is_level && target.origin.xz().distance(from.xz()) <= reach
            };
            let is_found_out = self.suspects.as_ref().is_none_or(|suspects| suspects.is_found_out(track.target));
            if meter.state() != State::Chase || !is_found_out || !target(track.target).is_some_and(is_near) {
                track.caught = false;
            } else if track.rate > 0.0
                && (track.suspected || self.suspects.is_none())
                && !track.caught
                && !track.barred
                && !meter.catch_due
            {
                (track.caught, meter.catch_due, self.caught) = (true, true, track.target);
            }
        }
    }
}
