//! Why a guard does or does not see a target.

use glam::Vec3;

use super::rule::{self, Factors};
use super::touch;
use crate::guard::Status;
use crate::occluders::Occluders;
use crate::{Guard, Id, Target};

/// The verdict on a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    Visible,
    NotATarget,
    Disabled,
    SameTeam,
    Invisible,
    Concealed,
    OutOfRange,
    OutsideCone,
    Blocked,
    TooDark,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Reason::Visible => "visible",
            Reason::NotATarget => "not_a_target",
            Reason::Disabled => "disabled",
            Reason::SameTeam => "same_team",
            Reason::Invisible => "invisible",
            Reason::Concealed => "concealed",
            Reason::OutOfRange => "out_of_range",
            Reason::OutsideCone => "outside_cone",
            Reason::Blocked => "blocked",
            Reason::TooDark => "too_dark",
        }
    }
}

/// A verdict with its grounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    pub reason: Reason,
    pub factors: Factors,
    /// The obstacle in the way, when the reason is [`Reason::Blocked`].
    pub blocker: Option<Id>,
    /// Where the line of sight ends: on the target, or on the obstacle.
    pub end: Option<Vec3>,
}

impl Explanation {
    /// A verdict that needs no grounds.
    pub fn bare(reason: Reason) -> Explanation {
        Explanation { reason, factors: Factors::default(), blocker: None, end: None }
    }

    /// Without `occluders`, obstacles are as the last look found them.
    pub(crate) fn of(
        guard: &Guard,
        target: &Target,
        metre: f32,
        mut occluders: Option<&mut dyn Occluders>,
    ) -> Explanation {
        let verdict = |reason, visible| Explanation {
            reason,
            factors: rule::factors(guard, target, visible),
            blocker: None,
            end: Some(target.point(0, guard.eye.origin)),
        };
        let track = guard.track(target.id()).filter(|track| track.in_sight());
        let is_felt = guard.status != Status::Off
            && touch::is_in_reach(guard, target, metre)
            && occluders.as_mut().map_or(track.is_some(), |it| touch::is_unobstructed(guard, target, metre, *it));
        if is_felt {
            let (exposure, rate) = track.map_or(touch::sighting(guard, target), |it| (it.exposure, it.rate));
            let factors = Factors { rate, exposure, close: true, ..rule::factors(guard, target, 0) };
            return Explanation { factors, ..verdict(Reason::Visible, 0) };
        }
        if let Some(reason) = (guard.status == Status::Off).then_some(Reason::Disabled).or(rule::refusal(guard, target))
        {
            return verdict(reason, 0);
        }
        let in_view = rule::points_in_view(guard, target, rule::lit_range(target));
        if in_view == 0 {
            return verdict(why_out_of_view(guard, target), 0);
        }
        let mut explanation = match occluders {
            Some(occluders) => {
                let (mut visible, mut first_hit) = (in_view, None);
                for point in rule::each(in_view) {
                    let ray = rule::ray_to(guard, target, point, metre);
                    if let Some(hit) = occluders.cast(&ray).filter(|hit| rule::hides(hit, &ray, target, metre)) {
                        visible &= !(1 << point);
                        first_hit.get_or_insert(hit);
                    }
                }
                match first_hit.filter(|_| visible == 0) {
                    Some(hit) => Explanation {
                        blocker: hit.collider.some(),
                        end: Some(hit.position),
                        ..verdict(Reason::Blocked, 0)
                    },
                    None => verdict(Reason::Visible, visible),
                }
            }
            None if track.is_some() => verdict(Reason::Visible, in_view),
            None => {
                let noted =
                    guard.blockers.iter().flat_map(|noted| noted.iter()).find(|(hidden, _)| *hidden == target.id());
                Explanation { blocker: noted.map(|(_, blocker)| *blocker), ..verdict(Reason::Blocked, 0) }
            }
        };
        if let Some(track) = track.filter(|_| explanation.reason == Reason::Visible) {
            // The rate in force, which the host may have overridden.
            (explanation.factors.rate, explanation.factors.exposure) = (track.rate, track.exposure);
        }
        explanation
    }
}

fn why_out_of_view(guard: &Guard, target: &Target) -> Reason {
    let eye = guard.eye.origin;
    if rule::points_in_view(guard, target, 1.0) != 0 {
        Reason::TooDark
    } else if (0..target.point_count()).all(|i| target.point(i, eye).distance(eye) >= guard.view().reach()) {
        Reason::OutOfRange
    } else {
        Reason::OutsideCone
    }
}
