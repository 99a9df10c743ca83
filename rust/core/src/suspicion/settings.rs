use super::State;

/// How a meter rises and falls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeterSettings {
    /// Alert, searching and chase begin at or above these.
    pub rise: [f64; 3],
    /// They end below these.
    pub revert: [f64; 3],
    /// Suspicion lost per second.
    pub decay_rate: f64,
    /// Seconds from the last rise until decay begins.
    pub decay_delay: f64,
    /// Suspicion is lifted to this and never falls below it.
    pub floor: f64,
    /// Whether a guard with this meter suspects each target apart.
    pub per_target: bool,
}

impl Default for MeterSettings {
    fn default() -> Self {
        MeterSettings {
            rise: [25.0, 60.0, 85.0],
            revert: [15.0, 50.0, 75.0],
            decay_rate: 10.0,
            decay_delay: 2.0,
            floor: 0.0,
            per_target: false,
        }
    }
}

/// A threshold that is out of order, by its place in [`MeterSettings::rise`] or [`MeterSettings::revert`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disorder {
    /// It is above the next state's threshold, and is lowered to that.
    RiseAboveNext(usize),
    /// It is above its own state's rising threshold, and is lowered to that.
    RevertAboveRise(usize),
}

impl MeterSettings {
    /// The first threshold that is out of order.
    pub fn disorder(&self) -> Option<Disorder> {
        let rise = (0..2).find(|&i| self.rise[i] > self.rise[i + 1]).map(Disorder::RiseAboveNext);
        rise.or_else(|| (0..3).find(|&i| self.revert[i] > self.rise[i]).map(Disorder::RevertAboveRise))
    }

    pub(super) fn ordered(mut self) -> MeterSettings {
        for i in (0..3).rev() {
            self.rise[i] = self.rise[i].min(self.rise[(i + 1).min(2)]);
            self.revert[i] = self.revert[i].min(self.rise[i]);
        }
        self
    }

    pub(super) fn next_state(&self, state: State, suspicion: f64) -> State {
        let mut level = state as usize;
        while level < 3 && suspicion >= self.rise[level] {
            level += 1;
        }
        // Nothing is below 0, so a revert threshold of 0 ends its state there, unless the state also begins there.
        let ended = |i: usize| suspicion < self.revert[i] || (suspicion == 0.0 && self.rise[i] > 0.0);
        while level > 0 && ended(level - 1) {
            level -= 1;
        }
        State::ALL[level]
    }
}
