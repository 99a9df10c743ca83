use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Behavior, Memory};
use crate::behavior::Body;
use crate::behavior::navigation::Navigation;
use crate::behavior::search::Searches;
use crate::behavior::states::State;
use crate::behavior::values::level;

/// No number that a guard can come by is larger, and sums and squares of such numbers stay finite.
const MAX_NUMBER: f64 = 1e10;

/// A behaviour's running state, without its settings. One that was read has been checked, and is safe to load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked", into = "Unchecked")]
pub struct SavedBehavior(Box<Unchecked>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unchecked {
    #[serde(flatten)]
    memory: Memory,
    /// Whether a stimulus had come since the last tick.
    stimulus: bool,
}

impl From<SavedBehavior> for Unchecked {
    fn from(saved: SavedBehavior) -> Self {
        *saved.0
    }
}

impl TryFrom<Unchecked> for SavedBehavior {
    type Error = String;

    fn try_from(saved: Unchecked) -> Result<Self, String> {
        if let State::Search(search) = &saved.memory.state
            && search.carried.as_ref().is_some_and(|map| map.is_oversized())
        {
            return Err("a behavior's search map has too many cells".to_owned());
        }
        // Going through the written form checks every number, also those of fields that are added later. A number
        // too large for a float is written as null, and then cannot be read back as it was.
        let written = serde_json::to_value(&saved).map_err(|error| error.to_string())?;
        if !is_bounded(&written) || Unchecked::deserialize(&written).ok().as_ref() != Some(&saved) {
            return Err(format!("a behavior holds a number beyond {MAX_NUMBER:e}"));
        }
        Ok(SavedBehavior(Box::new(saved)))
    }
}

fn is_bounded(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().is_some_and(|number| number.abs() <= MAX_NUMBER),
        Value::Array(items) => items.iter().all(is_bounded),
        Value::Object(fields) => fields.values().all(is_bounded),
        Value::Null | Value::Bool(_) | Value::String(_) => true,
    }
}

impl Behavior {
    pub(in crate::behavior) fn save(&self, searches: &Searches, stimuli: u32) -> SavedBehavior {
        let mut memory = self.memory.clone();
        if let State::Search(search) = &mut memory.state {
            search.pack(searches);
        }
        memory.walker = memory.walker.as_saved();
        SavedBehavior(Box::new(Unchecked { memory, stimulus: stimuli != self.stimuli }))
    }

    /// Tells one that has yet to run where its body is, so that a save made now knows which way it faces.
    pub fn place(&mut self, body: &Body) {
        if self.memory.random.is_none() {
            self.memory.walker.place(body);
        }
    }

    /// Goes on from a save. `stimuli` is the guard's count after it was loaded itself.
    pub fn load(&mut self, saved: &SavedBehavior, stimuli: u32) {
        self.replace_memory(saved.0.memory.clone(), false);
        self.step.facing = level(self.memory.walker.facing()).normalize_or_zero();
        self.stimuli = stimuli.wrapping_sub(saved.0.stimulus.into());
    }
}
