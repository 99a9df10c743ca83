//! One noise on its way to one guard.

use glam::Vec3;
use smallvec::SmallVec;

use super::loss::{Loss, Obstacles, Passed};
use super::way_round::Way;
use super::{Heard, Noise, Paths};
use crate::behavior::open_way::OpenWaySearch;
use crate::occluders::{Filter, Occluders};
use crate::{Guard, GuardId, Id, Scale};

/// A noise made on the floor is taken to be this many metres above it, so that the floor does not muffle it.
const LIFT: f32 = 0.1;
/// The share of a noise's radius that plain obstacles leave when it is muffled.
const MUFFLED: f32 = 0.5;
/// So many ways round are found shut before no other is sought.
const MOST_SHUT_WAYS: usize = 4;

/// Which way round is sought next.
#[derive(Clone, Copy, PartialEq)]
enum Seek {
    Shortest,
    /// The same from the ear, since the ground nearest to the noise leads nowhere, as a table top does.
    FromEar,
    /// One that avoids the obstacles that were met, between these two points of the mesh.
    Longer([Vec3; 2]),
}

/// A noise that is near enough to a guard, in a straight line, to be heard.
#[derive(Clone)]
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
    /// On the straight line.
    through: Loss,
    seek: Seek,
    /// The loudest of the ways so far.
    best: Option<Heard>,
    /// Where ways round were obstructed.
    shut: SmallVec<[Vec3; MOST_SHUT_WAYS]>,
}

/// The result of seeking one path.
pub(super) enum Round {
    Done(Option<Heard>),
    /// It needs another.
    Again,
    /// This tick has no time for its search.
    Later,
}

/// What the search for ways round reuses.
#[derive(Default)]
pub(super) struct Buffers {
    corners: Vec<Vec3>,
    pub search: OpenWaySearch,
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
            || noise.disguise.as_ref().is_some_and(|disguise| guard.accepts(noise.target, disguise))
        {
            return None;
        }
        let Noise { position, intensity, tag, source, target, .. } = *noise;
        let lift = if scale.is_flat { 0.0 } else { LIFT * scale.metre };
        // A stone that strikes a wall sounds from the wall's surface, and not from inside it.
        let start = (position + Vec3::Y * lift * (ear.y - position.y).signum()).move_towards(ear, 0.02 * scale.metre);
        let mask = if settings.sound_mask == 0 { settings.obstacle_mask } else { settings.sound_mask };
        Some(Arrival {
            heard: Heard { guard: id, position, intensity, tag, source, target },
            distance,
            radius: noise.radius * scale.hearing,
            hearing_distance,
            start,
            ear,
            filter: Filter { mask, viewer: settings.body, areas: false },
            collider: noise.collider,
            through: Loss::NONE,
            seek: Seek::Shortest,
            best: None,
            shut: SmallVec::new(),
        })
    }

    /// How loud the noise is at its source: a gunshot is louder than a footstep, even one that is nearer.
    pub fn loudness(&self) -> f32 {
        self.heard.intensity * self.radius
    }

    fn obstacles<'a>(&self, metre: f32, occluders: &'a mut dyn Occluders, level: &'a mut dyn Paths) -> Obstacles<'a> {
        Obstacles { occluders, level, filter: self.filter, source: (self.collider, self.heard.position), metre }
    }

    /// Follows the straight line, and tells whether that takes anything from it.
    pub fn go_through(&mut self, metre: f32, occluders: &mut dyn Occluders, level: &mut dyn Paths) -> bool {
        self.through = self.obstacles(metre, occluders, level).between(self.start, self.ear, &mut Passed::new());
        self.best = self.after(self.distance, self.through.left(0.0));
        self.through != Loss::NONE
    }

    /// What is heard along the straight line, with no way round.
    pub fn muffled(&self) -> Option<Heard> {
        self.after(self.distance, self.through.left(MUFFLED))
    }

    /// Whether its shortest way round is known.
    pub fn has_way(&self) -> bool {
        matches!(self.seek, Seek::Longer(_))
    }

    /// What is heard if there is no time to seek further.
    pub fn so_far(&self) -> Option<Heard> {
        if self.has_way() { self.best } else { self.muffled() }
    }

    /// Seeks the next way round.
    pub fn go_round(
        &mut self,
        scale: &Scale,
        occluders: &mut dyn Occluders,
        level: &mut dyn Paths,
        Buffers { corners, search }: &mut Buffers,
    ) -> Round {
        let (metre, is_flat) = (scale.metre, scale.is_flat);
        corners.clear();
        match self.seek {
            Seek::Shortest => level.find(self.heard.position, self.ear, corners),
            Seek::FromEar => {
                level.find(self.ear, self.heard.position, corners);
                corners.reverse();
            }
            Seek::Longer(_) if !search.has_time() => return Round::Later,
            Seek::Longer(ends) => {
                let (lift, filter) = (Way::lift(metre, is_flat), self.filter);
                let mut is_stopped = |from: Vec3, to: Vec3| {
                    occluders.blocks(&crate::occluders::Ray { from: from + lift, to: to + lift, filter })
                };
                if let Some(ground) = level.ground() {
                    search.find(ground, ends, self.longest(), &self.shut, &mut is_stopped, corners);
                }
            }
        }
        let (Some(&first), Some(&end)) = (corners.first(), corners.last()) else { return Round::Done(self.so_far()) };
        let way = Way { from: self.start, corners, to: self.ear, metre, is_flat };
        let length = way.length().max(self.distance);
        let loss = (length < self.longest()).then(|| way.loss(&mut self.obstacles(metre, occluders, level)));
        let heard = loss.and_then(|loss| self.after(length, loss.left(0.0)));
        self.best = heard.into_iter().chain(self.best).max_by(|a, b| a.intensity.total_cmp(&b.intensity));
        if heard.is_none() && self.seek == Seek::Shortest && !way.is_under(end, self.ear) {
            self.seek = Seek::FromEar;
            return Round::Again;
        }
        // An obstacle between the mesh and the noise or the ear is on every way.
        let is_on_mesh = |place: &Vec3| way.is_over_mesh(*place) && self.shut.len() < MOST_SHUT_WAYS;
        let Some(place) = loss.and_then(|loss| loss.place).filter(is_on_mesh) else { return Round::Done(self.best) };
        self.shut.push(place - Way::lift(metre, is_flat));
        self.seek = Seek::Longer([first, end]);
        Round::Again
    }

    /// The length up to which an open way would be the loudest.
    fn longest(&self) -> f32 {
        let share = self.best.map_or(0.0, |best| best.intensity / self.heard.intensity.max(f32::MIN_POSITIVE));
        (self.radius * (1.0 - share)).min(self.hearing_distance.next_up())
    }

    /// What is heard that far away, with that share of its radius left.
    fn after(&self, distance: f32, share: f32) -> Option<Heard> {
        let radius = self.radius * share;
        let intensity = self.heard.intensity * (1.0 - distance / radius);
        (distance < radius && distance <= self.hearing_distance).then_some(Heard { intensity, ..self.heard })
    }
}
