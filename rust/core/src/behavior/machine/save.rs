use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Behavior, Lifecycle, Memory};
use crate::behavior::navigation::Navigation;
use crate::behavior::search::{SearchMap, Searches};
use crate::behavior::states::State;
use crate::behavior::values::level;
use crate::behavior::{Body, Settings};

/// A behaviour's running state, without its settings. One that was read has been checked, and is safe to load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Memory")]
pub struct SavedBehavior(Box<Memory>);

/// Each number has been checked against its range by now. This checks what they mean together.
impl TryFrom<Memory> for SavedBehavior {
    type Error = String;

    fn try_from(memory: Memory) -> Result<Self, String> {
        let name = memory.state.name();
        if memory.stage == Lifecycle::Done && memory.state.successor().is_none() {
            return Err(format!("the stage is \"done\", but the state \"{}\" has no end", name.as_str()));
        }
        Ok(SavedBehavior(Box::new(memory)))
    }
}

impl SavedBehavior {
    /// The place for its search map. `None` unless it is searching.
    pub(crate) fn search_map_mut(&mut self) -> Option<&mut Option<Arc<SearchMap>>> {
        if let State::Search(search) = &mut self.0.state { Some(&mut search.carried) } else { None }
    }
}

impl Behavior {
    pub(in crate::behavior) fn save(&self, searches: &Searches, stimuli: u32) -> SavedBehavior {
        let mut memory = self.memory.clone();
        if let State::Search(search) = &mut memory.state {
            search.pack(searches);
        }
        memory.walker = memory.walker.as_saved();
        memory.stimulus = stimuli != self.stimuli;
        SavedBehavior(Box::new(memory))
    }

    /// Tells one that has yet to run where its body is, so that a save made now knows which way it faces.
    pub fn place(&mut self, body: &Body) {
        if self.memory.random.is_none() {
            self.memory.walker.place(body);
        }
    }

    /// Goes on from a save. `stimuli` is the guard's count after it was loaded itself.
    pub fn load(&mut self, saved: &SavedBehavior, stimuli: u32) {
        self.replace_memory(Memory::clone(&saved.0), false);
        let Settings { walk_speed, run_speed, unit, .. } = self.settings;
        let ordered = self.memory.orders.speed.unwrap_or_default();
        let walk_speed = walk_speed * self.alarm.haste.unwrap_or(1.0).max(1.0);
        self.memory.walker.fit_to(walk_speed.max(run_speed).max(self.walk_settings.search_speed).max(ordered), unit);
        self.step.facing = level(self.memory.walker.facing()).normalize_or_zero();
        self.stimuli = stimuli.wrapping_sub(saved.0.stimulus.into());
    }
}
