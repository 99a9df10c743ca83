//! Where a lost target could be, and which guards are looking for it together.

mod ground;
mod growth;
mod map;
mod table;

use std::sync::Arc;

use glam::Vec3;
use slotmap::{SlotMap, new_key_type};

use super::values::level;
use super::{Lead, Settings, Terrain};
use crate::ground_motion::GroundMotion;
pub(super) use ground::Ground;
pub(super) use map::Claim;
pub(crate) use map::SearchMap;
pub use table::SearchMapTable;

new_key_type! {
    pub(super) struct SearchKey;
}

/// The side of a cell, in metres.
const CELL: f32 = 1.5;

/// The searches that are going on in one world.
#[derive(Debug, Default)]
pub(super) struct Searches {
    pub maps: SlotMap<SearchKey, SearchMap>,
    pub ground: Ground,
    /// Finished maps, kept for their buffers.
    spare: Vec<SearchMap>,
}

impl Searches {
    /// The search that the guard's squad has going at a place, and not in the next room or on another storey.
    fn find(&self, place: Vec3, settings: &Settings, terrain: &mut dyn Terrain) -> Option<SearchKey> {
        let mut is_here = |origin: Vec3| {
            origin == place
                || level(origin - place).length() <= 3.0 * settings.unit
                    && (origin.y - place.y).abs() <= 2.0 * settings.unit
                    && terrain.is_visible(origin + settings.knee(), place + settings.knee())
        };
        self.maps.iter().find(|(_, map)| map.is_shared_with(settings) && is_here(map.origin())).map(|(key, _)| key)
    }

    /// The squad's search of a lead that is `age` seconds old, unless it began before the lead and knows less.
    pub fn current(&self, lead: &Lead, age: f32, settings: &Settings, terrain: &mut dyn Terrain) -> Option<SearchKey> {
        self.find(lead.position, settings, terrain).filter(|&key| self.knows_of(key, age))
    }

    /// Whether the search began no earlier than a lead that is `age` seconds old.
    fn knows_of(&self, key: SearchKey, age: f32) -> bool {
        self.maps[key].age() <= age + 0.25
    }

    /// Joins the squad's search of a lead, beginning it or beginning it again as needed.
    pub fn join(&mut self, lead: &Lead, age: f32, settings: &Settings, terrain: &mut dyn Terrain) -> SearchKey {
        let key = match self.find(lead.position, settings, terrain) {
            Some(key) if self.knows_of(key, age) => return key,
            Some(key) => key,
            None => self.maps.insert(self.spare.pop().unwrap_or_default()),
        };
        self.maps[key].begin(lead, &settings.squad);
        key
    }

    /// Takes in a map that a guard brought from a save or another world. Squadmates bring equal ones, and share again.
    pub fn adopt(&mut self, map: Arc<SearchMap>, settings: &Settings) -> SearchKey {
        let known = self.maps.iter().find(|(_, known)| known.is_shared_with(settings) && known.is_copy_of(&map));
        known.map(|(key, _)| key).unwrap_or_else(|| {
            let mut map = Arc::unwrap_or_clone(map);
            map.shared.squad.clone_from(&settings.squad);
            self.maps.insert(map)
        })
    }

    /// Moves a map with the ground, once a tick however many guards share it.
    pub fn carry(&mut self, key: SearchKey, motion: GroundMotion) {
        if let Some(map) = self.maps.get_mut(key).filter(|map| !map.shared.carried) {
            map.shared.carried = true;
            map.carry(motion);
            self.ground.forget();
        }
    }

    /// Ends the searches that nobody takes part in.
    pub fn retire_unused(&mut self) {
        self.maps.retain(|_, map| {
            let used = map.shared.in_use;
            if !used {
                self.spare.push(std::mem::take(map));
            }
            used
        });
    }
}
