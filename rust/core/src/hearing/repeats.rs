use smallvec::SmallVec;

use crate::Id;

/// A guard remembers this many sources at once; the oldest gives way.
const SOURCES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recent {
    pub source: Id,
    pub loudest: f32,
    pub time_left: f32,
}

/// The sources that a guard has just heard, so that running feet do not add up like gunshots.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Repeats(pub SmallVec<[Recent; 1]>);

impl Repeats {
    /// The part of `intensity` that is news: all of it, or what it has over the loudest from that source of late.
    pub fn admit(&mut self, source: Id, intensity: f32, window: f32) -> f32 {
        if let Some(recent) = self.0.iter_mut().find(|recent| recent.source == source) {
            let news = (intensity - recent.loudest).max(0.0);
            recent.loudest += news;
            return news;
        }
        if window > 0.0 && source != Id::NONE {
            if self.0.len() >= SOURCES {
                self.0.remove(0);
            }
            self.0.push(Recent { source, loudest: intensity, time_left: window });
        }
        intensity
    }

    #[inline]
    pub fn age(&mut self, delta: f32) {
        if !self.is_empty() {
            self.0.retain_mut(|recent| {
                recent.time_left -= delta;
                recent.time_left > 0.0
            });
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
