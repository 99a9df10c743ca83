//! Suspicion: a value from 0 to 100, and the four states that it passes through.

mod meter;
mod settings;

pub use meter::{Meter, MeterInput, MeterNotice};
use serde::{Deserialize, Serialize};
pub use settings::{Disorder, MeterSettings};

#[deprecated(note = "renamed to `MeterInput`")]
pub type Stimulus = MeterInput;

/// The top of the scale.
pub const FULL: f64 = 100.0;

/// How worried a guard is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Unaware,
    Alert,
    Searching,
    Chase,
}

impl State {
    /// From calm to worst. A state's place here is its number.
    pub const ALL: [State; 4] = [State::Unaware, State::Alert, State::Searching, State::Chase];
}
