//! One noise on its way to one guard.

use glam::Vec3;

use super::way_round::Way;
use super::{Heard, Noise, Paths};
use crate::occluders::{Filter, Occluders, Ray};
use crate::{Guard, GuardId, Id, Scale};

/// A noise made on the floor is taken to be this many metres above it, so that the floor does not muffle it.
const LIFT: f32 = 0.1;
/// A noise's own collider does not muffle it within this many metres.
const SOURCE_SIZE: f32 = 1.5;

/// A noise that is near enough to a guard, in a straight line, to be heard.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub heard: Heard,
    pub distance: f32,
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

/// The result of seeking one path.
pub(super) enum Round {
    Done(Option<Heard>),
    /// It needs another.
    Again,
}

impl Arrival {
    /// `None` if the guard cannot hear it or ignores it.
    pub fn new(noise: &Noise, id: GuardId, guard: &Guard, scale: &Scale) -> Option<Arrival> {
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

    /// How loud the noise is at its source: a gunshot is louder than a footstep, even one that is nearer.
    pub fn loudness(&self) -> f32 {
        self.heard.intensity * self.radius
    }

    /// What is heard with nothing in the way.
    pub fn direct(&self) -> Option<Heard> {
        self.after(self.distance, self.radius)
    }

    pub fn is_blocked(&self, metre: f32, occluders: &mut dyn Occluders) -> bool {
        self.is_stopped(self.start, self.ear, metre, occluders)
    }

    /// Seeks the way round. `corners` is a buffer.
    pub fn go_round(
        &mut self,
        scale: &Scale,
        occluders: &mut dyn Occluders,
        paths: &mut dyn Paths,
        corners: &mut Vec<Vec3>,
    ) -> Round {
        corners.clear();
        if self.is_from_ear {
            paths.find(self.ear, self.heard.position, corners);
            corners.reverse();
        } else {
            paths.find(self.heard.position, self.ear, corners);
        }
        let Some(&end) = corners.last() else { return Round::Done(self.muffled()) };
        let (metre, is_flat) = (scale.metre, scale.is_flat);
        let way = Way { from: self.start, corners, to: self.ear, metre, is_flat };
        let heard = (self.after(way.length().max(self.distance), self.radius))
            .filter(|_| way.is_open(|start, end| self.is_stopped(start, end, metre, occluders)));
        if heard.is_none() && !self.is_from_ear && !way.is_under(end, self.ear) {
            self.is_from_ear = true;
            return Round::Again;
        }
        Round::Done(heard)
    }

    fn after(&self, distance: f32, radius: f32) -> Option<Heard> {
        let intensity = self.heard.intensity * (1.0 - distance / radius);
        (distance < radius && distance <= self.hearing_distance).then_some(Heard { intensity, ..self.heard })
    }

    pub fn muffled(&self) -> Option<Heard> {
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
