use super::{FULL, MeterSettings, State};

/// Suspicion is kept to nine decimals, so that JSON writers which keep only 14 digits, as Godot's does, lose nothing.
const STEPS: f64 = 1e9;

fn rounded(suspicion: f64) -> f64 {
    (suspicion.clamp(0.0, FULL) * STEPS + 0.5) as i64 as f64 / STEPS
}

/// What acts on a meter during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeterInput {
    /// Suspicion per second.
    pub rate: f64,
    /// Whether a target is seen and near enough to catch.
    pub within_reach: bool,
}

/// A change that the host has yet to announce.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeterNotice {
    Suspicion(f64),
    State {
        previous: State,
        current: State,
    },
    /// The meter entered [`State::Chase`].
    Detected,
    Caught,
}

/// Suspicion with hysteresis and decay.
///
/// Notices are the difference between what is so and what was last announced. So they form one unbroken chain, also
/// when a listener changes the meter before hearing them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meter {
    suspicion: f64,
    announced: f64,
    state: State,
    announced_state: State,
    detection_due: bool,
    pub(crate) catch_due: bool,
    pub(crate) is_paused: bool,
    has_caught: bool,
    pub(crate) decay_held: bool,
    /// Its last rise was only that of the floor.
    is_lifted: bool,
    /// Seconds since the last rise, counted no further than the decay delay needs.
    pub(crate) calm_for: f64,
    settings: MeterSettings,
}

impl Meter {
    pub fn suspicion(&self) -> f64 {
        self.suspicion
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// The settings in use, with thresholds put in order.
    pub fn settings(&self) -> &MeterSettings {
        &self.settings
    }

    pub fn configure(&mut self, settings: MeterSettings) {
        // Rounded as suspicion is, or a meter that rests on its floor could stand just above it.
        self.settings = MeterSettings { floor: rounded(settings.floor), ..settings.ordered() };
        self.set_suspicion(self.suspicion);
    }

    /// Clamps to the floor and to 100. NaN changes nothing.
    pub fn set_suspicion(&mut self, value: f64) {
        if value.is_nan() {
            return;
        }
        let is_lifted = value < self.settings.floor;
        let value = rounded(value.max(self.settings.floor));
        if value > self.suspicion {
            (self.calm_for, self.is_lifted) = (0.0, is_lifted);
        }
        self.suspicion = value;
        self.state = self.settings.next_state(self.state, value);
    }

    /// Overrides the state, for a copy of a meter that runs elsewhere.
    pub fn set_state(&mut self, state: State) {
        self.state = state;
    }

    /// Adds to suspicion, or takes from it.
    pub fn add(&mut self, amount: f64) {
        if amount > 0.0 {
            self.calm_for = 0.0;
        }
        self.set_suspicion(self.suspicion + amount);
    }

    /// Adds what a noise or evidence is worth. That alone never starts a chase, and never lowers suspicion.
    pub fn spike(&mut self, amount: f64) {
        if amount > 0.0 && !self.is_paused {
            let cap = self.settings.revert[2].min(self.settings.rise[2] - 1e-6);
            self.calm_for = 0.0;
            self.set_suspicion((self.suspicion + amount).min(cap).max(self.suspicion));
        }
    }

    /// Pauses decay, as during a chase.
    pub fn hold_decay(&mut self, held: bool) {
        self.decay_held = held;
    }

    /// Makes ticks and spikes pass it by.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Returns to the floor, as if new.
    pub fn reset(&mut self) {
        let Meter { announced, announced_state, settings, is_paused, .. } = *self;
        *self = Meter { announced, announced_state, settings, is_paused, ..Meter::default() };
        self.set_suspicion(0.0);
    }

    /// As [`tick`](Meter::tick), with a [`spike`](Meter::spike) first. A tick with a spike has no decay.
    pub fn tick_with_spike(&mut self, delta: f64, input: MeterInput, spike: f64) {
        self.spike(spike);
        self.tick(if spike > 0.0 && input.rate <= 0.0 { 0.0 } else { delta }, input);
    }

    pub fn tick(&mut self, delta: f64, input: MeterInput) {
        if self.is_paused {
            return;
        }
        if input.rate > 0.0 {
            self.add(input.rate * delta);
        } else if self.suspicion > self.settings.floor {
            let decaying = (self.calm_for + delta - self.settings.decay_delay).min(delta);
            self.calm_for = (self.calm_for + delta).min(self.settings.decay_delay);
            if decaying > 0.0 && !self.decay_held {
                self.set_suspicion(self.suspicion - self.settings.decay_rate * decaying);
            }
        }
        let caught = input.within_reach && self.state == State::Chase;
        self.catch_due |= caught && !self.has_caught;
        self.has_caught = caught;
    }

    /// Whether more than a floor, present or past, has brought it where it is.
    pub(crate) fn is_roused(&self) -> bool {
        self.suspicion > self.settings.floor && !self.is_lifted
    }

    /// Whether a tick with no stimulus would change nothing.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        self.suspicion <= self.settings.floor && !self.has_caught && !self.has_notice()
    }

    #[inline]
    pub fn has_notice(&self) -> bool {
        self.suspicion != self.announced || self.state != self.announced_state || self.detection_due || self.catch_due
    }

    #[inline]
    pub(crate) fn has_new_state(&self) -> bool {
        self.state != self.announced_state
    }

    /// Takes the next change to announce. A new value comes first, unless `skip_value`.
    pub fn next_notice(&mut self, skip_value: bool) -> Option<MeterNotice> {
        if self.suspicion != self.announced && !skip_value {
            self.announced = self.suspicion;
            return Some(MeterNotice::Suspicion(self.suspicion));
        }
        if self.state != self.announced_state {
            let previous = std::mem::replace(&mut self.announced_state, self.state);
            self.detection_due = self.state == State::Chase;
            return Some(MeterNotice::State { previous, current: self.state });
        }
        if std::mem::take(&mut self.detection_due) {
            return Some(MeterNotice::Detected);
        }
        std::mem::take(&mut self.catch_due).then_some(MeterNotice::Caught)
    }
}
