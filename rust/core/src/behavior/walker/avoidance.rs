//! Swerves and slows for those who are near, by trying a fan of velocities.
//!
//! Guards choose one after another, each knowing what the earlier ones chose, so two never dodge to the same side and
//! the result does not depend on threads. The fan is cut to the room that the mesh leaves to each side.

use glam::Vec3;

use super::passage::room_beside;
use super::steering::REVIEW_TIME;
use super::{Tick, Walker};
use crate::Id;
use crate::behavior::BehaviorKey;
use crate::behavior::agents::{Activity, Neighbor};
use crate::behavior::values::level;

const MOST_NEIGHBORS: usize = 10;
/// Seconds within which a collision counts: with one who moves, and with one who stands and is gone round by a detour.
const HORIZON: f32 = 1.5;
const STANDING_HORIZON: f32 = 0.45;
/// Metres that it likes to leave: to one who stands, one who comes against it, and one that it follows.
const GAPS: [f32; 3] = [0.04, 0.1, 0.25];
/// The sines of the angles that it tries to each side, and the shares of its speed.
const SINES: [f32; 7] = [0.0, 0.09, 0.2, 0.38, 0.6, 0.82, 0.97];
const SHARES: [f32; 3] = [1.0, 0.6, 0.25];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Avoidance {
    /// The velocity that it chose, ahead and to the right, as shares of the preferred one. `None` is straight on.
    swerve: Option<[f32; 2]>,
    /// Whether somebody may come within a step before the next review.
    pub is_close: bool,
    /// Whether it was free to walk on its last tick.
    pub can_move: bool,
    /// Who is right in its way: their key if they are a member, their body, and what they do.
    pub held_by: Option<(Option<BehaviorKey>, Id, Activity)>,
}

impl Avoidance {
    pub fn apply(&self, preferred: Vec3) -> Vec3 {
        self.swerve.map_or(preferred, |[ahead, right]| preferred * ahead + preferred.cross(Vec3::Y) * right)
    }
}

/// A neighbour, as this guard must allow for it.
struct Threat {
    offset: Vec3,
    velocity: Vec3,
    radius: f32,
    horizon: f32,
}

impl Threat {
    /// Seconds until the two are nearest at that velocity.
    fn time(&self, velocity: Vec3) -> f32 {
        let closing = velocity - self.velocity;
        self.offset.dot(closing) / closing.length_squared().max(f32::MIN_POSITIVE)
    }

    /// Grows as a collision within `limit` seconds is sooner, deeper and faster. A stop costs 1.
    fn cost(&self, velocity: Vec3, limit: f32, speed: f32) -> f32 {
        let (closing, time) = (velocity - self.velocity, self.time(velocity));
        let miss = (self.offset - closing * time.min(limit)).length();
        if time <= 0.0 || miss >= self.radius {
            return 0.0;
        }
        let least = (self.offset - closing * time).length_squared();
        let left = (time - (self.radius * self.radius - least).max(0.0).sqrt() / closing.length()).max(0.0);
        let urgency = (1.0 / (left + 0.25) - 1.0 / (self.horizon + 0.25)).max(0.0);
        let force = (closing.dot(self.offset.normalize_or_zero()) / (0.4 * speed)).min(1.0);
        1.8 * (1.35 - miss / self.radius) * urgency * force
    }
}

impl Walker {
    /// Lists the nearest of those that it could meet within the horizon.
    pub(super) fn find_neighbors(&mut self, speed: f32, tick: &mut Tick) {
        let (resources, unit, radius) = (&mut *tick.resources, tick.settings.unit, tick.body.radius);
        let gap = |other: &Neighbor| level(other.body.position - self.position).length() - other.body.radius - radius;
        let (found, reach) = (&mut resources.neighbors, radius + (2.2 * speed).clamp(3.0 * unit, 8.0 * unit));
        found.clear();
        resources.agents.near(tick.key, self.position, reach, tick.walking.avoidance_layers, |other| {
            let place = found.partition_point(|known| gap(known) <= gap(&other));
            if place < MOST_NEIGHBORS {
                found.truncate(MOST_NEIGHBORS - 1);
                found.insert(place, other);
            }
        });
        let soon = 2.0 * (REVIEW_TIME + tick.delta) * speed.max(tick.settings.run_speed) + 0.3 * unit;
        self.live.avoidance.is_close = found.first().is_some_and(|nearest| gap(nearest) < soon);
    }

    pub(super) fn clear_swerve(&mut self) {
        (self.live.avoidance.swerve, self.live.avoidance.held_by) = (None, None);
    }

    pub(super) fn choose_swerve(&mut self, preferred: Vec3, tick: &mut Tick) {
        let (speed, ahead, unit) = (preferred.length(), preferred.normalize_or_zero(), tick.settings.unit);
        let before = self.live.avoidance.swerve.unwrap_or([1.0, 0.0]);
        self.clear_swerve();
        let Some(leg) = self.legs(0.0, f32::MAX).next().filter(|_| speed > 0.0) else { return };
        // Beyond the next corner it no longer goes this way.
        let is_last = self.path.len() == 1 && !self.is_stepping_aside();
        let reach = (leg.length() + if is_last { -tick.settings.stop_distance } else { 0.1 * unit }).max(0.1 * unit);
        let limit = |velocity: Vec3, threat: &Threat| {
            (reach / velocity.length()).max(if threat.velocity == Vec3::ZERO { 0.0 } else { 0.6 })
        };
        let threats: smallvec::SmallVec<[Threat; MOST_NEIGHBORS]> =
            tick.resources.neighbors.iter().map(|other| self.threat(other, ahead, tick)).collect();
        let is_threat = |threat: &Threat| threat.cost(preferred, limit(preferred, threat), speed) > 0.0;
        if !threats.iter().any(is_threat) {
            return;
        }
        let in_the_way = tick.resources.neighbors.iter().zip(&threats).find(|(_, threat)| is_threat(threat));
        self.live.avoidance.held_by = in_the_way
            .filter(|(_, threat)| threat.offset.length() < threat.radius + unit)
            .map(|(other, _)| (other.key, other.body.id, other.activity));

        let (right, most) = (ahead.cross(Vec3::Y), 2.0 * tick.body.radius + unit);
        let [here, further] = [leg.from, leg.at(0.7 * unit)]
            .map(|place| room_beside(place, ahead, most, tick).unwrap_or_default().map(|room| room.max(0.0)));
        let cost = |[forward, aside]: [f32; 2], room: f32| {
            let risks = threats.iter().map(|threat| {
                let time = threat.time((ahead * forward + right * aside) * speed).max(0.01);
                let velocity = ahead * forward * speed + right * (aside * speed).clamp(-room / time, room / time);
                threat.cost(velocity, limit(velocity, threat), speed)
            });
            let change = (forward - before[0]).hypot(aside - before[1]);
            // Where both sides are as good, everybody keeps right.
            (1.0 - forward).hypot(aside) + 0.25 * change + 0.15 * (-aside).max(0.0) + risks.sum::<f32>()
        };
        let mut best = ([0.0, 0.0], cost([0.0, 0.0], 0.0));
        for (sine, side) in SINES.into_iter().flat_map(|sine| [(sine, 0), (sine, 1)]).skip(1) {
            let room = if sine > 0.7 { here[side] } else { here[side].min(further[side]) };
            for share in SHARES {
                let aside = (sine * share).min(room / (0.3 * speed)) * [1.0, -1.0][side];
                let swerve = [(1.0 - sine * sine).sqrt() * share, aside];
                if (1.0 - swerve[0]).hypot(aside) < best.1 {
                    best = std::cmp::min_by(best, (swerve, cost(swerve, room)), |a, b| a.1.total_cmp(&b.1));
                }
            }
        }
        self.live.avoidance.swerve = Some(best.0);
    }

    fn threat(&self, other: &Neighbor, ahead: Vec3, tick: &Tick) -> Threat {
        let (offset, velocity) = (level(other.body.position - self.position), level(other.body.velocity));
        let agent = other.key.and_then(|key| tick.resources.agents.get(key));
        let theirs = agent.and_then(|agent| agent.legs(f32::MAX).next());
        let heading = theirs.map_or(velocity.normalize_or_zero(), |leg| leg.direction());
        // Of two whose ways cross or join, the one who is further from there keeps clear.
        let lead = offset.dot(ahead + heading);
        let is_behind = other.key.is_some_and(|key| lead < 0.0 || lead == 0.0 && key > tick.key);
        // Two who have both stopped for the other would wait for ever, so the first in line squeezes past.
        let is_first = |own| agent.is_some_and(|agent| agent.priority.is_none_or(|theirs| own < theirs));
        let (gap, velocity, horizon) = match other.activity {
            _ if self.stall.lasts(0.4) && self.live.right_of_way.priority().is_some_and(is_first) => {
                (0.03, Vec3::ZERO, STANDING_HORIZON)
            }
            _ if agent.is_some_and(|agent| agent.is_letting_in) => (GAPS[0], Vec3::ZERO, STANDING_HORIZON),
            Activity::Walking if ahead.dot(heading) < -0.5 => (GAPS[1], velocity, HORIZON),
            Activity::Walking if !is_behind => (GAPS[2], velocity, HORIZON),
            _ => (GAPS[0], Vec3::ZERO, STANDING_HORIZON),
        };
        Threat { offset, velocity, radius: tick.body.radius + other.body.radius + gap * tick.settings.unit, horizon }
    }
}
