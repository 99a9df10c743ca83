//! Spreads the search for the ways of noises over ticks.

use std::cmp::Ordering;

use super::Heard;
use super::arrival::{Arrival, Round};

/// Path queries cost tens of microseconds each. A tick makes this many, or more if some noise would else be too late.
const USUAL_PATHS: usize = 16;
const MOST_PATHS: usize = 128;
/// A noise is heard within this many ticks, counting the one in which it is made.
const TICKS: usize = 10;

struct Waiting {
    arrival: Arrival,
    /// The ticks in which it may still be heard, counting this one.
    ticks_left: usize,
}

impl Waiting {
    /// The loudest noise comes first, then the oldest, then the nearest guard.
    fn order(&self, other: &Waiting) -> Ordering {
        (other.arrival.loudness().total_cmp(&self.arrival.loudness()))
            .then(self.ticks_left.cmp(&other.ticks_left))
            .then(self.arrival.distance.total_cmp(&other.arrival.distance))
    }
}

/// The arrivals that wait for a path. Those that get none in time are judged as muffled.
#[derive(Default)]
pub(super) struct PathQueue {
    waiting: Vec<Waiting>,
    is_sorted: bool,
    /// Whether any has ever been judged so.
    pub has_overflowed: bool,
}

impl PathQueue {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn push(&mut self, arrival: Arrival) {
        self.waiting.push(Waiting { arrival, ticks_left: TICKS });
        self.is_sorted = false;
    }

    pub fn retain(&mut self, keep: impl Fn(&Arrival) -> bool) {
        self.waiting.retain(|waiting| keep(&waiting.arrival));
    }

    /// Lets a tick pass. Each call of `go_round` costs one path.
    pub fn serve(&mut self, heard: &mut Vec<Heard>, mut go_round: impl FnMut(&mut Arrival) -> Round) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.waiting.sort_unstable_by(Waiting::order);
        }
        let room = self.waiting.len().min(MOST_PATHS * TICKS);
        self.has_overflowed |= room < self.waiting.len();
        heard.extend(self.waiting.drain(room..).filter_map(|waiting| waiting.arrival.so_far()));

        let needed: f32 = self.waiting.iter().map(|waiting| (waiting.ticks_left as f32).recip()).sum();
        let planned = (needed.ceil() as usize).clamp(USUAL_PATHS, MOST_PATHS);
        let mut paths = 0;
        self.waiting.retain_mut(|Waiting { arrival, ticks_left }| {
            *ticks_left -= 1;
            while paths < if *ticks_left == 0 { MOST_PATHS } else { planned } {
                let round = go_round(arrival);
                paths += usize::from(!matches!(round, Round::Later));
                match round {
                    Round::Done(result) => {
                        heard.extend(result);
                        return false;
                    }
                    Round::Again => {}
                    Round::Later => break,
                }
            }
            if *ticks_left == 0 {
                self.has_overflowed |= !arrival.has_way();
                heard.extend(arrival.so_far());
            }
            *ticks_left > 0
        });
    }
}
