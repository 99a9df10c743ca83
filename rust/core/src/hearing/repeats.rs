use smallvec::SmallVec;

use crate::Id;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recent {
    pub source: Id,
    pub loudest: f32,
    pub time_left: f32,
}

/// The sources that a guard has just heard, so that running feet do not add up like gunshots.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Repeats(SmallVec<[Recent; 1]>);

impl FromIterator<Recent> for Repeats {
    fn from_iter<I: IntoIterator<Item = Recent>>(recent: I) -> Repeats {
        let mut recent: SmallVec<_> = recent.into_iter().collect();
        recent.sort_unstable_by_key(|recent: &Recent| recent.source);
        Repeats(recent)
    }
}

impl Repeats {
    /// The part of `intensity` that is news: all of it, or what it has over the loudest from that source of late.
    pub fn admit(&mut self, source: Id, intensity: f32, window: f32) -> f32 {
        match self.0.binary_search_by_key(&source, |recent| recent.source) {
            Ok(at) => {
                let news = (intensity - self.0[at].loudest).max(0.0);
                self.0[at].loudest += news;
                news
            }
            Err(at) => {
                if window > 0.0 && source != Id::NONE {
                    self.0.insert(at, Recent { source, loudest: intensity, time_left: window });
                }
                intensity
            }
        }
    }

    /// In order of source.
    pub fn iter(&self) -> impl Iterator<Item = &Recent> {
        self.0.iter()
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
