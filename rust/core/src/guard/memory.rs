use glam::Vec3;
use smallvec::SmallVec;

use crate::Id;

/// What a guard knows of a target that it has seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    pub target: Id,
    /// Its origin when last seen.
    pub position: Vec3,
    /// Its velocity then.
    pub heading: Vec3,
    /// The visible share of its sight points at the last look.
    pub exposure: f32,
    /// Suspicion per second.
    pub rate: f32,
    /// Whether it counts as seen. This outlasts the line of sight by the guard's lose delay.
    pub seen: bool,
    /// Whether this tick's look set the rate.
    pub fresh: bool,
    pub(crate) broken_for: f32,
    /// Whether it was suspicious at the last tick.
    pub(crate) suspected: bool,
    pub(crate) announced: bool,
    /// It has been caught, and has not got away since.
    pub(crate) caught: bool,
    /// Something that the guard cannot pass, such as glass, lies between them.
    pub(crate) barred: bool,
    /// The target no longer exists; the track goes once its loss is announced.
    pub(crate) gone: bool,
}

impl Track {
    pub(crate) fn new(target: Id) -> Track {
        Track {
            target,
            position: Vec3::ZERO,
            heading: Vec3::ZERO,
            exposure: 0.0,
            rate: 0.0,
            seen: false,
            fresh: false,
            broken_for: 0.0,
            suspected: false,
            announced: false,
            caught: false,
            barred: false,
            gone: false,
        }
    }

    /// Whether the last look reached it.
    #[inline]
    pub fn in_sight(&self) -> bool {
        self.exposure > 0.0
    }

    pub(crate) fn break_sight(&mut self) {
        self.exposure = 0.0;
        self.rate = 0.0;
    }

    pub(crate) fn lose(&mut self) {
        self.break_sight();
        self.seen = false;
        self.suspected = false;
        self.caught = false;
    }
}

/// A guard's tracks. Those that need attention each tick are kept apart from those that are only remembered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// Seen, or not yet announced as lost. In order of target.
    pub current: SmallVec<[Track; 1]>,
    /// Last known positions of the rest. In order of target.
    pub past: SmallVec<[(Id, Vec3); 1]>,
}

impl Memory {
    pub fn get(&self, target: Id) -> Option<&Track> {
        self.find(target).ok().map(|at| &self.current[at])
    }

    pub fn get_mut(&mut self, target: Id) -> Option<&mut Track> {
        self.find(target).ok().map(|at| &mut self.current[at])
    }

    #[inline]
    pub fn get_or_add(&mut self, target: Id) -> &mut Track {
        let at = self.find(target).unwrap_or_else(|at| {
            self.current.insert(at, Track::new(target));
            at
        });
        &mut self.current[at]
    }

    pub fn last_known(&self, target: Id) -> Option<Vec3> {
        match self.get(target) {
            Some(track) => (!track.gone).then_some(track.position),
            None => self.find_past(target).ok().map(|at| self.past[at].1),
        }
    }

    pub fn remember(&mut self, target: Id, position: Vec3) {
        match self.find_past(target) {
            Ok(at) => self.past[at].1 = position,
            Err(at) => self.past.insert(at, (target, position)),
        }
    }

    /// Forgets the targets that `doomed` picks. Those announced as seen still get their notice of loss.
    pub fn forget(&mut self, doomed: impl Fn(Id) -> bool) {
        self.past.retain(|(target, _)| !doomed(*target));
        for track in self.current.iter_mut().filter(|track| doomed(track.target)) {
            track.lose();
            track.gone = true;
        }
    }

    #[inline]
    pub fn has_notice(&self) -> bool {
        self.current.iter().any(|track| !track.seen || !track.announced)
    }

    /// Takes the next track to announce: as lost if it is not `seen`, else as spotted. Losses come first.
    pub fn next_notice(&mut self) -> Option<Track> {
        while let Some(at) = self.current.iter().position(|track| !track.seen) {
            let track = self.current.remove(at);
            if !track.gone {
                self.remember(track.target, track.position);
            }
            if track.announced {
                return Some(track);
            }
        }
        let track = self.current.iter_mut().find(|track| !track.announced)?;
        track.announced = true;
        Some(*track)
    }

    #[inline]
    fn find(&self, target: Id) -> Result<usize, usize> {
        self.current.binary_search_by_key(&target, |track| track.target)
    }

    fn find_past(&self, target: Id) -> Result<usize, usize> {
        self.past.binary_search_by_key(&target, |(id, _)| *id)
    }
}
