//! What the obstacles on a line take from a sound.

use glam::Vec3;
use smallvec::SmallVec;

use super::Paths;
use crate::Id;
use crate::occluders::{Filter, Hit, Occluders, Ray};

/// A ray is cast again this many metres past an obstacle's surface, and twice as far each time that is still inside.
const FIRST_STEP: f32 = 0.05;
/// A line that needs more rays than this is taken to be walled off.
const MOST_RAYS: usize = 24;
/// A noise's own collider does not muffle it within this many metres.
const SOURCE_SIZE: f32 = 1.5;

/// What is left of a noise's radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Loss {
    /// The share that the obstacles with a loss of their own leave.
    pub share: f32,
    /// Whether there is also an obstacle with none.
    pub is_walled: bool,
    /// Where the first obstacle is.
    pub place: Option<Vec3>,
}

impl Loss {
    pub const NONE: Loss = Loss { share: 1.0, is_walled: false, place: None };

    /// The share that is left, if any number of plain obstacles together leave `walled`.
    pub fn left(&self, walled: f32) -> f32 {
        self.share * if self.is_walled { walled } else { 1.0 }
    }

    pub fn and(self, other: Loss) -> Loss {
        let (share, is_walled) = (self.share * other.share, self.is_walled || other.is_walled);
        Loss { share, is_walled, place: self.place.or(other.place) }
    }
}

/// The colliders that have taken their share. Each does so once.
pub(super) type Passed = SmallVec<[Id; 4]>;

/// The obstacles of one noise on its way to one guard.
pub(super) struct Obstacles<'a> {
    pub occluders: &'a mut dyn Occluders,
    pub level: &'a mut dyn Paths,
    pub filter: Filter,
    /// The source's own collider, and where the noise was made.
    pub source: (Id, Vec3),
    pub metre: f32,
}

impl Obstacles<'_> {
    pub fn first(&mut self, from: Vec3, to: Vec3) -> Option<Hit> {
        let (own, place) = self.source;
        self.occluders
            .cast(&Ray { from, to, filter: self.filter })
            .filter(|hit| own.some() != Some(hit.collider) || hit.position.distance(place) >= SOURCE_SIZE * self.metre)
    }

    /// What sound loses from `start` to `end`.
    pub fn between(&mut self, start: Vec3, end: Vec3, passed: &mut Passed) -> Loss {
        let (mut loss, mut from, mut step) = (Loss::NONE, end, FIRST_STEP);
        for _ in 0..MOST_RAYS {
            let Some(hit) = self.first(from, start) else { return loss };
            let id = self.level.whole_of(hit.collider);
            if !passed.contains(&id) {
                match self.level.sound_loss(hit.collider) {
                    Some(0.0) => {}
                    Some(own) => loss = loss.and(Loss { share: 1.0 - own, place: Some(hit.position), ..Loss::NONE }),
                    None => loss = loss.and(Loss { is_walled: true, place: Some(hit.position), ..Loss::NONE }),
                }
                passed.extend(self.level.sound_loss(hit.collider).map(|_| id));
            }
            step = if hit.normal == Vec3::ZERO { 2.0 * step } else { FIRST_STEP };
            from = hit.position.move_towards(start, step * self.metre);
            if from == start || loss.share == 0.0 || !self.level.has_sound_losses() {
                return loss;
            }
        }
        Loss { is_walled: true, ..loss }
    }
}
