//! Finds the narrow places on the way, and who has the right of way in them.

use glam::Vec3;

use super::steering::REVIEW_TIME;
use super::{Tick, Walker};
use crate::behavior::BehaviorKey;
use crate::behavior::agents::{Activity, Agent, Priority};
use crate::behavior::polyline::{Leg, legs};
use crate::behavior::values::level;

/// How many metres before a narrow place a guard takes its turn, with the way that it needs to stop.
const APPROACH: f32 = 2.2;
/// Metres between two measures of the width: less than a doorway in a tile of 16 pixels is deep.
const STEP: f32 = 0.45;
/// A narrow place ends where the way is wide for this many metres, or after the second number.
const WIDE_FOR: f32 = 0.5;
const LONGEST: f32 = 40.0;
/// Metres that two bodies need between them to pass.
pub(super) const PASSING_GAP: f32 = 0.1;
/// Among so many neighbours, two streams need half a body more than that.
const CROWD: usize = 5;
/// Within this many metres of a narrow place, those who go the same way fall into single file.
const FUNNEL: f32 = 1.7;
/// Seconds after which it no longer lets in one who is not moving either, and for which it then lets in nobody.
const MOST_COURTESY: f32 = 3.0;
const PRESSING_TIME: f32 = 1.5;
/// For this many seconds, those who come up behind a guard with the right of way go through with it.
const CONVOY_TIME: f32 = 6.0;

/// A stretch of the path on which two cannot pass, as distances ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Passage {
    start: f32,
    end: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct RightOfWay {
    passage: Option<Passage>,
    /// How far ahead the width is known.
    measured: f32,
    priority: Option<Priority>,
    pub convoy_age: f32,
    /// How much further it keeps its ticket with no passage in sight.
    grace: f32,
    /// For how long it has been letting others go in before it. Below 0, it has done so in vain and presses on.
    letting_in: f32,
}

impl RightOfWay {
    pub fn advance(&mut self, distance: f32) {
        self.measured = (self.measured - distance).max(0.0);
        self.grace -= distance.max(0.0);
        self.passage = self.passage.map(|it| Passage { start: it.start - distance, end: it.end - distance });
    }

    pub fn forget_passage(&mut self) {
        (self.passage, self.measured, self.letting_in) = (None, 0.0, 0.0);
    }

    pub fn priority(&self) -> Option<Priority> {
        self.priority
    }

    pub fn is_letting_in(&self) -> bool {
        self.letting_in > 0.0
    }

    /// How far along the path others must keep out of its way.
    pub fn claim(&self, unit: f32) -> f32 {
        self.passage.map_or(0.0, |passage| passage.end) + 1.5 * unit
    }
}

impl Walker {
    /// Measures the way ahead, and takes a ticket on coming to a narrow place or being held up.
    pub(super) fn take_place_in_line(&mut self, tick: &mut Tick) {
        let own = tick.resources.agents.members.get_mut(tick.key);
        // While somebody makes way for it, it must not become the one to give way.
        let keeps = own.is_some_and(|own| std::mem::take(&mut own.is_awaited)) || self.live.yielding.is_some();
        let mut right = self.live.right_of_way;
        // On the far side of a door it has still to get past those who wait there.
        if right.passage.take_if(|passage| passage.end < 0.0).is_some() || self.live.yielding.is_some() {
            right.grace = 1.5 * APPROACH * tick.settings.unit;
        }
        if right.passage.is_none() && !(tick.resources.neighbors.is_empty() && tick.level.is_slow()) {
            right.passage = self.find_passage(&mut right.measured, tick);
        }
        if right.passage.is_none() && !self.stall.lasts(0.4) {
            right.priority.take_if(|_| !keeps && right.grace <= 0.0);
        } else if right.priority.is_none() {
            let ticket = tick.resources.agents.next_ticket();
            right.priority = Some(Priority { is_outside: true, convoy: ticket, ticket, depth: 0 });
            right.convoy_age = 0.0;
        }
        let is_outside = right.passage.is_none_or(|passage| passage.start > 0.0);
        right.priority.iter_mut().for_each(|priority| priority.is_outside = is_outside);
        self.live.right_of_way = right;
        let convoy = is_outside.then(|| self.convoy_ahead(tick)).flatten();
        let right = &mut self.live.right_of_way;
        if let Some((own, (convoy, age))) = right.priority.as_mut().zip(convoy).filter(|(own, it)| it.0 < own.convoy) {
            (own.convoy, right.convoy_age) = (convoy, age);
        }
        let waited = right.letting_in + REVIEW_TIME;
        self.live.right_of_way.letting_in = match waited > 0.0 && self.must_let_in(tick) == Some(true) {
            true => waited,
            false if waited > MOST_COURTESY => -PRESSING_TIME,
            false => waited.min(0.0),
        };
    }

    /// Where its passage begins, or where it is in that.
    pub(super) fn entrance(&self) -> Option<Vec3> {
        let start = self.live.right_of_way.passage?.start.max(0.0);
        self.legs(start, f32::MAX).next().map(|leg| leg.from)
    }

    /// Whether one who goes the same way is nearer to the entrance, but not yet by a body's length. If all pressed on,
    /// they would form an arch round the door.
    fn must_let_in(&self, tick: &Tick) -> Option<bool> {
        let (RightOfWay { passage, letting_in, .. }, unit) = (self.live.right_of_way, tick.settings.unit);
        (0.0..FUNNEL * unit).contains(&passage?.start).then_some(())?;
        let mut others = tick.resources.neighbors.iter().filter(|other| other.activity == Activity::Walking);
        Some(others.any(|near| {
            let lead = near.key.and_then(|key| self.lead_of(tick.resources.agents.get(key)?, tick));
            let spacing = tick.body.radius + near.body.radius + PASSING_GAP * unit;
            lead.is_some_and(|lead| lead > 0.0 && lead <= spacing)
                && (letting_in < MOST_COURTESY || near.body.velocity != Vec3::ZERO)
        }))
    }

    /// How much nearer to the entrance another is, if both are going in by the same one.
    pub(super) fn lead_of(&self, other: &Agent, tick: &Tick) -> Option<f32> {
        let (own, theirs) = (self.entrance()?, other.entrance.filter(|_| other.yields_to.is_none())?);
        (own.distance(theirs) < 1.2 * tick.settings.unit).then(|| self.meets(other, false, tick))??;
        let gap = |from: Vec3| level(from - own.midpoint(theirs)).length();
        Some(gap(self.ground()) - gap(other.ground))
    }

    fn find_passage(&self, measured: &mut f32, tick: &mut Tick) -> Option<Passage> {
        let unit = tick.settings.unit;
        let limit = APPROACH * unit + self.braking_distance(tick);
        if *measured > limit {
            return None;
        }
        let (mut passage, mut walked) = (None::<Passage>, 0.0);
        for (leg, corner) in self.legs(0.0, limit + LONGEST * unit).zip(self.path.iter().rev()) {
            while *measured <= walked + leg.length() {
                if *measured > passage.map_or(limit, |passage| passage.end + WIDE_FOR * unit) {
                    return passage;
                }
                if corner.link || is_narrow(leg.at(*measured - walked), leg.direction(), tick) {
                    passage.get_or_insert(Passage { start: *measured, end: 0.0 }).end = *measured + STEP * unit;
                }
                *measured += STEP * unit;
            }
            walked += leg.length();
        }
        passage
    }

    /// The convoy of a guard just ahead that is going the same way, and its age.
    fn convoy_ahead(&self, tick: &Tick) -> Option<(u64, f32)> {
        let others = tick.resources.neighbors.iter().filter_map(|other| tick.resources.agents.get(other.key?));
        let same_way = others.filter(|other| {
            // One who is leaving the way has only borrowed its priority.
            other.convoy_age < CONVOY_TIME && other.yields_to.is_none() == (other.activity == Activity::Walking)
        });
        let same_way = same_way.filter(|other| self.meets(other, false, tick).is_some());
        same_way.filter_map(|other| Some((other.priority?.convoy, other.convoy_age))).min_by_key(|(convoy, _)| *convoy)
    }

    /// The first place of its passage that the other means to take too, coming `against` it or going the same way.
    fn meets(&self, other: &Agent, against: bool, tick: &Tick) -> Option<Vec3> {
        let (Passage { start, end }, unit) = (self.live.right_of_way.passage?, tick.settings.unit);
        let room = tick.body.radius + other.body?.radius + PASSING_GAP * unit;
        legs(self.ground(), self.path(), start, end).find_map(|own| {
            let mut theirs = other.legs(other.claim).filter(|leg| {
                let (agreement, is_ahead) = (own.direction().dot(leg.direction()), leg.from - own.from);
                if against { agreement < -0.1 && is_ahead.dot(own.direction()) > 0.0 } else { agreement > 0.5 }
            });
            theirs.find_map(|leg: Leg| {
                let places = [own.from, own.closest(leg.to), own.closest(leg.from), own.to];
                places.into_iter().find(|place| leg.passes(*place, room, unit))
            })
        })
    }

    /// The first in line of those who come against it in its passage and go first, and where they would meet.
    pub(super) fn oncoming(&self, tick: &Tick) -> Option<(BehaviorKey, Vec3)> {
        let RightOfWay { passage, priority, .. } = self.live.right_of_way;
        let (agents, mut first, mut least) = (&tick.resources.agents, None, priority?);
        let reach = passage?.end + (APPROACH + 2.0) * tick.settings.unit;
        agents.near(tick.key, self.position, reach, tick.walking.avoidance_layers, |near| {
            let Some((key, other)) = near.key.and_then(|key| Some((key, agents.get(key)?))) else { return };
            if let Some(theirs) = other.priority.filter(|theirs| *theirs < least && other.yields_to != Some(tick.key))
                && let Some(place) = self.meets(other, true, tick)
            {
                (first, least) = (Some((key, place)), theirs);
            }
        });
        first
    }
}

/// How far the body's middle can go from a point of the mesh toward one side, up to `most`.
fn room(point: Vec3, side: Vec3, most: f32, tick: &mut Tick) -> f32 {
    let inset = tick.inset(point);
    level(tick.level.walk(point, point + side * (most + 2.0 * inset)) - point).length() - inset
}

/// The room to the right and to the left of a point.
pub(super) fn room_beside(point: Vec3, ahead: Vec3, most: f32, tick: &mut Tick) -> Option<[f32; 2]> {
    let (point, right) = (tick.level.nearest(point, 0.5 * tick.settings.unit)?, ahead.cross(Vec3::Y));
    Some([right, -right].map(|side| room(point, side, most, tick)))
}

fn is_narrow(point: Vec3, ahead: Vec3, tick: &mut Tick) -> bool {
    let bodies = if tick.resources.neighbors.len() < CROWD { 2.0 } else { 3.0 };
    let (needed, right) = (bodies * tick.body.radius + PASSING_GAP * tick.settings.unit, ahead.cross(Vec3::Y));
    let Some(point) = tick.level.nearest(point, 0.5 * tick.settings.unit) else { return false };
    let first = room(point, right, 0.55 * needed, tick);
    let second = room(point, -right, 1.01 * (needed - first), tick);
    first + second < needed && room(point, right, 1.01 * (needed - second), tick) + second < needed
}
