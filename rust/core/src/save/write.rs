//! A save to JSON text.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::parts::SavedPart;
use super::{FORMAT, MOST_BYTES, Save, SaveError, SavedGuard, VERSION};
use crate::behavior::SearchMapTable;

/// Written in this order, so the guards fill the table of maps before it is written.
#[derive(Serialize)]
struct Document<'a> {
    format: &'a str,
    version: u64,
    guards: Guards<'a>,
    evidence: &'a BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    parts: &'a [(String, SavedPart)],
    #[serde(serialize_with = "write_maps")]
    search_maps: &'a RefCell<SearchMapTable>,
}

/// Writes one guard at a time, with the index of its search map in place of the map.
struct Guards<'a>(&'a BTreeMap<String, SavedGuard>, &'a RefCell<SearchMapTable>);

impl Serialize for Guards<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, guard)| {
            let mut guard = guard.clone();
            let map = guard.behavior.as_mut().and_then(|behavior| behavior.search_map_mut()?.take());
            guard.search_map = map.map(|map| self.1.borrow_mut().index_of(&map));
            (name, guard)
        }))
    }
}

fn write_maps<S: Serializer>(table: &RefCell<SearchMapTable>, serializer: S) -> Result<S::Ok, S::Error> {
    table.borrow().maps().serialize(serializer)
}

impl Save {
    /// The text, whatever its length. See [`try_to_json`](Save::try_to_json).
    pub fn to_json(&self) -> String {
        let search_maps = &RefCell::default();
        let guards = Guards(&self.guards, search_maps);
        let (evidence, parts) = (&self.evidence, &self.parts[..]);
        let document = Document { format: FORMAT, version: VERSION, guards, evidence, parts, search_maps };
        serde_json::to_string(&document).expect("a save has only string keys, so it always serialises")
    }

    /// Text that [`from_json`](Save::from_json) accepts, or else [`SaveError::TooLarge`].
    pub fn try_to_json(&self) -> Result<String, SaveError> {
        let text = self.to_json();
        if text.len() > MOST_BYTES { Err(SaveError::TooLarge(text.len())) } else { Ok(text) }
    }
}
