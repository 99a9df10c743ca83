//! Carries noises to guards.

use std::collections::VecDeque;

use glam::Vec3;
use rustc_hash::FxHashMap;
use slotmap::DenseSlotMap;

use super::way_round::Way;
use super::{Heard, HearingMode, Noise, Paths};
use crate::occluders::{Filter, Occluders, Ray};
use crate::{Guard, GuardId, Id, Scale};

/// Path queries cost tens of microseconds each. The nearest guards are served first; the rest hear ticks later.
const PATHS_PER_TICK: usize = 16;
/// When more than this wait, the oldest are judged as muffled instead.
const MOST_WAITING: usize = 8192;
/// A noise made on the floor is taken to be this many metres above it, so that the floor does not muffle it.
const LIFT: f32 = 0.1;
/// A noise's own collider does not muffle it within this many metres.
const SOURCE_SIZE: f32 = 1.5;

/// A noise that is near enough to a guard, in a straight line, to be heard.
#[derive(Clone, Copy)]
struct Arrival {
    heard: Heard,
    distance: f32,
    radius: f32,
    hearing_distance: f32,
    /// Where the sound leaves its source.
    start: Vec3,
    ear: Vec3,
    filter: Filter,
    /// The source's own collider.
    collider: Id,
    /// The way is to be sought from the ear, since the ground nearest to the noise leads nowhere, as a table top does.
    is_from_ear: bool,
}

impl Arrival {
    fn after(&self, distance: f32, radius: f32) -> Option<Heard> {
        let intensity = self.heard.intensity * (1.0 - distance / radius);
        (distance < radius && distance <= self.hearing_distance).then_some(Heard { intensity, ..self.heard })
    }

    fn muffled(&self) -> Option<Heard> {
        self.after(self.distance, self.radius / 2.0)
    }

    /// Whether something stops sound that goes from `start` to `end`.
    fn is_stopped(&self, start: Vec3, end: Vec3, metre: f32, occluders: &mut dyn Occluders) -> bool {
        occluders.cast(&Ray { from: end, to: start, filter: self.filter }).is_some_and(|hit| {
            self.collider.some() != Some(hit.collider)
                || hit.position.distance(self.heard.position) >= SOURCE_SIZE * metre
        })
    }
}

#[derive(Default)]
pub(crate) struct Bus {
    pub noises: Vec<Noise>,
    /// Whether noises have ever been judged as muffled for want of room.
    pub has_overflowed: bool,
    waiting: VecDeque<Arrival>,
    ears: Vec<(Vec3, GuardId)>,
    corners: Vec<Vec3>,
    /// How many of `noises` were made before each guard was reset.
    outdated: FxHashMap<GuardId, usize>,
}

impl Bus {
    pub fn is_busy(&self) -> bool {
        !self.noises.is_empty() || !self.waiting.is_empty()
    }

    /// The guard will hear nothing that has been made so far.
    pub fn drop_pending(&mut self, guard: GuardId) {
        self.waiting.retain(|arrival| arrival.heard.guard != guard);
        if !self.noises.is_empty() {
            self.outdated.insert(guard, self.noises.len());
        }
    }

    pub fn deliver(
        &mut self,
        guards: &DenseSlotMap<GuardId, Guard>,
        scale: &Scale,
        occluders: &mut dyn Occluders,
        paths: &mut dyn Paths,
        heard: &mut Vec<Heard>,
    ) {
        if !self.noises.is_empty() {
            self.ears.clear();
            let listening =
                guards.iter().filter(|(_, guard)| guard.is_active() && guard.settings.hearing_distance > 0.0);
            self.ears.extend(listening.map(|(id, guard)| (guard.eye.origin, id)));
        }
        let already_waiting = self.waiting.len();
        for (number, noise) in self.noises.drain(..).enumerate() {
            let radius = noise.radius * scale.hearing;
            for &(_, id) in self.ears.iter().filter(|(ear, _)| ear.distance_squared(noise.position) < radius * radius) {
                let is_current = self.outdated.get(&id).is_none_or(|count| number >= *count);
                let Some(arrival) = arrive(&noise, id, &guards[id], scale).filter(|_| is_current) else { continue };
                let mode = guards[id].settings.hearing_mode;
                if mode == HearingMode::Distance
                    || !arrival.is_stopped(arrival.start, arrival.ear, scale.metre, occluders)
                {
                    heard.extend(arrival.after(arrival.distance, radius));
                } else if mode == HearingMode::Muffled {
                    heard.extend(arrival.muffled());
                } else {
                    self.waiting.push_back(arrival);
                }
            }
        }
        self.outdated.clear();
        if self.waiting.len() > already_waiting {
            let nearest_first = |a: &Arrival, b: &Arrival| a.distance.total_cmp(&b.distance);
            self.waiting.make_contiguous()[already_waiting..].sort_unstable_by(nearest_first);
        }
        let excess = self.waiting.len().saturating_sub(MOST_WAITING);
        self.has_overflowed |= excess > 0;
        heard.extend(self.waiting.drain(..excess).filter_map(|arrival| arrival.muffled()));
        for _ in 0..PATHS_PER_TICK {
            let Some(arrival) = self.waiting.pop_front() else { break };
            heard.extend(self.go_round(&arrival, scale, occluders, paths));
        }
    }

    fn go_round(
        &mut self,
        arrival: &Arrival,
        scale: &Scale,
        occluders: &mut dyn Occluders,
        paths: &mut dyn Paths,
    ) -> Option<Heard> {
        self.corners.clear();
        if arrival.is_from_ear {
            paths.find(arrival.ear, arrival.heard.position, &mut self.corners);
            self.corners.reverse();
        } else {
            paths.find(arrival.heard.position, arrival.ear, &mut self.corners);
        }
        let Some(&end) = self.corners.last() else { return arrival.muffled() };
        let (metre, is_flat) = (scale.metre, scale.is_flat);
        let way = Way { from: arrival.start, corners: &self.corners, to: arrival.ear, metre, is_flat };
        let heard = (arrival.after(way.length().max(arrival.distance), arrival.radius))
            .filter(|_| way.is_open(|start, end| arrival.is_stopped(start, end, metre, occluders)));
        if heard.is_none() && !arrival.is_from_ear && !way.is_under(end, arrival.ear) {
            self.waiting.push_front(Arrival { is_from_ear: true, ..*arrival });
        }
        heard
    }
}

fn arrive(noise: &Noise, id: GuardId, guard: &Guard, scale: &Scale) -> Option<Arrival> {
    let settings = &guard.settings;
    let ear = guard.eye.origin;
    let (distance, hearing_distance) = (ear.distance(noise.position), settings.hearing_distance * scale.hearing);
    if distance > hearing_distance
        || settings.team.is_allied_with(noise.team)
        || noise.carriers.contains(&settings.body)
    {
        return None;
    }
    let Noise { position, intensity, tag, source, target, .. } = *noise;
    let lift = if scale.is_flat { 0.0 } else { LIFT * scale.metre };
    // A stone that strikes a wall sounds from the wall's surface, and not from inside it.
    let start = (position + Vec3::Y * lift * (ear.y - position.y).signum()).move_towards(ear, 0.02 * scale.metre);
    Some(Arrival {
        heard: Heard { guard: id, position, intensity, tag, source, target },
        distance,
        radius: noise.radius * scale.hearing,
        hearing_distance,
        start,
        ear,
        filter: Filter { areas: false, ..settings.filter(false) },
        collider: noise.collider,
        is_from_ear: false,
    })
}
