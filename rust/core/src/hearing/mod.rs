//! Who hears a noise, and how loud.

mod arrival;
mod bus;
mod loss;
mod path_queue;
mod repeats;
pub(crate) mod stride;
mod way_round;

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::guard::{Cause, Stimulus};
use crate::{Guard, GuardId, Id, Team};
pub(crate) use bus::Bus;
pub(crate) use repeats::{Recent, Repeats};
pub use way_round::{NoPaths, Paths};

/// How sound gets past obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HearingMode {
    /// In a straight line, through anything.
    Distance,
    /// Obstacles between halve the noise's radius, but for those that have a loss of their own.
    Muffled,
    /// Where the straight line is blocked, by the loudest way: round as a walker would go, or through obstacles that
    /// have a loss of their own. Any other obstacle stops it.
    Path,
}

/// A sound at one place and time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    pub position: Vec3,
    pub radius: f32,
    pub intensity: f32,
    /// For the host's own use.
    pub tag: u32,
    /// What made it. Repeats from one source count once.
    pub source: Id,
    /// The target that the source is part of.
    pub target: Id,
    /// The source's own collider, which does not muffle it.
    pub collider: Id,
    /// The guards' bodies that the source is part of. Those guards ignore it.
    pub carriers: SmallVec<[Id; 2]>,
    pub team: Team,
    /// Guards that accept this on `target` ignore the noise.
    pub disguise: Option<Arc<str>>,
}

impl Noise {
    pub fn new(position: Vec3, radius: f32, intensity: f32) -> Noise {
        let (source, target, collider) = (Id::NONE, Id::NONE, Id::NONE);
        let (carriers, team) = Default::default();
        Noise { position, radius, intensity, tag: 0, source, target, collider, carriers, team, disguise: None }
    }
}

/// A noise as it reaches one guard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    pub guard: GuardId,
    /// Where it was made, whichever way it came.
    pub position: Vec3,
    /// What is left of it. The host may change this before the guard takes it in.
    pub intensity: f32,
    pub tag: u32,
    pub source: Id,
    pub(crate) target: Id,
}

impl Guard {
    pub(crate) fn hear(&mut self, heard: &Heard) {
        // A noise names nobody, but one from the target that it already suspects keeps the trail.
        let target = self.focus.and_then(|focus| focus.target).filter(|target| *target == heard.target);
        let news = self.repeats.admit(heard.source, heard.intensity, self.settings.noise_repeat_time);
        let suspicion = f64::from(self.settings.noise_suspicion) * f64::from(news);
        let noise = Stimulus::at(Cause::Noise, heard.position, target, suspicion);
        if self.perceive(Stimulus { strength: heard.intensity, ..noise }) {
            self.last_noise = Some(heard.position);
        }
    }
}
