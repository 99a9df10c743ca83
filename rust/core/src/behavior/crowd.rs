use std::cmp::Reverse;

use glam::Vec3;
use slotmap::{SlotMap, new_key_type};

use super::search::{Claim, SearchMap, Searches};
use super::walker::Allowance;
use super::{Behavior, Body, Route, SavedBehavior, Senses, Step, Terrain, is_in_bounds};

/// The most paths that a crowd asks for in one tick. The guards that have waited longest go first.
pub const PATHS_PER_TICK: usize = 8;

/// The most closest points that it asks for, to spread search maps and to keep swerving guards on walkable ground.
const PROBES_PER_TICK: usize = 24;

new_key_type! {
    /// Names a behaviour in its crowd.
    pub struct BehaviorKey;
}

/// One guard on one tick.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub delta: f32,
    pub body: Body,
    pub senses: Senses<'a>,
    pub route: &'a dyn Route,
}

/// The behaviours of one world, and what they share: searches, and a budget for questions to the terrain.
#[derive(Debug, Default)]
pub struct Crowd {
    members: SlotMap<BehaviorKey, Behavior>,
    searches: Searches,
    allowance: Allowance,
    queue: Vec<(Reverse<u32>, BehaviorKey)>,
}

impl Crowd {
    pub fn insert(&mut self, behavior: Behavior) -> BehaviorKey {
        self.members.insert(behavior)
    }

    /// Takes a behaviour out, with a copy of its search map, so that it can go on in another crowd.
    pub fn remove(&mut self, key: BehaviorKey) -> Option<Behavior> {
        let mut behavior = self.members.remove(key)?;
        if let Some((search, _)) = behavior.search_mut() {
            search.pack(&self.searches);
        }
        Some(behavior)
    }

    pub fn get(&self, key: BehaviorKey) -> Option<&Behavior> {
        self.members.get(key)
    }

    pub fn get_mut(&mut self, key: BehaviorKey) -> Option<&mut Behavior> {
        self.members.get_mut(key)
    }

    /// Comes once a tick, before the members' ticks.
    pub fn begin_tick(&mut self) {
        self.share_searches();
        self.queue.clear();
        for (key, member) in &mut self.members {
            let ticket = member.ticket();
            ticket.granted = false;
            if std::mem::take(&mut ticket.asking) {
                self.queue.push((Reverse(ticket.ticks_waited), key));
            }
        }
        self.queue.sort_unstable();
        self.queue.truncate(PATHS_PER_TICK);
        for &(_, key) in &self.queue {
            self.members[key].ticket().granted = true;
        }
        self.allowance.paths = PATHS_PER_TICK - self.queue.len();
        self.allowance.probes = PROBES_PER_TICK;
    }

    fn share_searches(&mut self) {
        for map in self.searches.maps.values_mut() {
            map.shared.claims.clear();
            map.shared.in_use = false;
            map.shared.ticked = false;
        }
        for (searcher, member) in &mut self.members {
            let (on_duty, position) = (member.is_on_duty(), member.position());
            let Some((search, settings)) = member.search_mut() else { continue };
            search.unpack(&mut self.searches, settings);
            if let Some(map) = search.key.and_then(|key| self.searches.maps.get_mut(key)) {
                map.shared.in_use = true;
                map.shared.claims.extend(on_duty.then_some(Claim { searcher, position, goal: search.goal }));
            }
        }
        self.searches.retire_unused();
    }

    /// Runs one member. `None`, and nothing happens, if no time has passed or its body is nowhere that can be walked.
    pub fn tick(&mut self, key: BehaviorKey, situation: &Situation, terrain: &mut dyn Terrain) -> Option<Step> {
        let member = self.members.get_mut(key)?;
        if !(is_in_bounds(situation.body.position) && situation.delta > 0.0) {
            member.freeze();
            return None;
        }
        // After a long hitch a guard takes one long step, and not a leap through the level.
        let situation = Situation { delta: situation.delta.min(1.0), ..*situation };
        Some(member.tick(key, &situation, terrain, &mut self.searches, &mut self.allowance))
    }

    /// The members that hear a call from this one.
    pub fn listeners(&self, caller: BehaviorKey) -> impl Iterator<Item = BehaviorKey> {
        let from = self.members.get(caller).filter(|from| !from.settings.squad.is_empty());
        self.members.iter().filter_map(move |(key, member)| {
            let from = from?;
            let in_earshot = member.position().distance(from.position()) <= from.settings.call_distance;
            (key != caller && in_earshot && member.is_on_duty() && member.settings.squad == from.settings.squad)
                .then_some(key)
        })
    }

    /// The cells of a member's search map, each with a likelihood from 1 down to 0 where a guard has looked.
    pub fn search_cells(&self, key: BehaviorKey) -> impl Iterator<Item = (Vec3, f32)> {
        let search = self.members.get(key).and_then(Behavior::search);
        let map = search.and_then(|search| search.carried.as_deref().or_else(|| self.searches.maps.get(search.key?)));
        map.into_iter().flat_map(SearchMap::likelihoods)
    }

    /// `stimuli` is the guard's count now, so that one which the member has yet to act on is kept.
    pub fn save(&self, key: BehaviorKey, stimuli: u32) -> Option<SavedBehavior> {
        Some(self.members.get(key)?.save(&self.searches, stimuli))
    }
}
