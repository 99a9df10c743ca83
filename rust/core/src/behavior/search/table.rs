//! The distinct search maps of a save.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SearchMap;
use crate::behavior::SavedBehavior;

/// Keeps one of each search map, however many saved behaviours bring a copy of it.
#[derive(Debug, Default)]
pub struct SearchMapTable {
    maps: Vec<Arc<SearchMap>>,
    by_fingerprint: FxHashMap<u64, SmallVec<[u32; 1]>>,
}

impl SearchMapTable {
    /// Swaps the behaviour's copy of its map for the table's, which frees the copy.
    pub fn share(&mut self, behavior: &mut SavedBehavior) {
        if let Some(Some(map)) = behavior.search_map_mut() {
            let index = self.index_of(map);
            *map = Arc::clone(&self.maps[index as usize]);
        }
    }

    /// Adds the map if it is new.
    pub(crate) fn index_of(&mut self, map: &Arc<SearchMap>) -> u32 {
        let alike = self.by_fingerprint.entry(map.fingerprint()).or_default();
        alike.iter().copied().find(|&index| self.maps[index as usize] == *map).unwrap_or_else(|| {
            let index = self.maps.len() as u32;
            alike.push(index);
            self.maps.push(Arc::clone(map));
            index
        })
    }

    pub(crate) fn maps(&self) -> &[Arc<SearchMap>] {
        &self.maps
    }
}
