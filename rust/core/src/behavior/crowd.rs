use std::cmp::Reverse;

use glam::Vec3;
use slotmap::{SlotMap, new_key_type};

use super::level::{Level, PlainLevel};
use super::resources::Resources;
use super::search::{Claim, SearchMap, Searches};
use super::walker::Build;
use super::{Behavior, Body, Route, SavedBehavior, Senses, Step, Terrain, is_in_bounds};
use crate::ground_motion::GroundMotion;

/// The most paths that a crowd asks for in one tick. The guards that have waited longest go first.
pub const PATHS_PER_TICK: usize = 8;

/// The most closest points that it asks for, to spread search maps.
const PROBES_PER_TICK: usize = 24;

/// Searchers within this many metres of each other do not give up at the same moment.
const WITHIN_SIGHT: f32 = 40.0;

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
    pub(crate) resources: Resources,
    queue: Vec<(Reverse<u32>, BehaviorKey)>,
}

impl Crowd {
    pub fn insert(&mut self, behavior: Behavior) -> BehaviorKey {
        self.members.insert(behavior)
    }

    /// Takes a behaviour out, with a copy of its search map, so that it can go on in another crowd.
    pub fn remove(&mut self, key: BehaviorKey) -> Option<Behavior> {
        let mut behavior = self.members.remove(key)?;
        self.resources.agents.members.remove(key);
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
        self.end_a_search();
        self.resources.begin_tick();
        self.queue.clear();
        for (key, member) in &mut self.members {
            let path_request = member.path_request();
            path_request.granted = false;
            if std::mem::take(&mut path_request.asking) {
                self.queue.push((Reverse(path_request.ticks_waited), key));
            }
        }
        self.queue.sort_unstable();
        self.queue.truncate(PATHS_PER_TICK);
        for &(_, key) in &self.queue {
            self.members[key].path_request().granted = true;
        }
        self.resources.budget.paths = PATHS_PER_TICK - self.queue.len();
        self.resources.budget.probes = PROBES_PER_TICK;
    }

    fn share_searches(&mut self) {
        for map in self.searches.maps.values_mut() {
            map.shared.claims.clear();
            map.shared.in_use = false;
            (map.shared.ticked, map.shared.carried) = (false, false);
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

    /// Lets one searcher who is ready to give up do so, and makes those round it search a moment longer.
    fn end_a_search(&mut self) {
        if self.searches.maps.is_empty() {
            return;
        }
        let ready = self.members.values_mut().filter(|member| member.is_on_duty()).find_map(|member| {
            let place = member.position();
            member.search_mut()?.0.give_up().then_some(place)
        });
        let Some(place) = ready else { return };
        let is_near = |member: &Behavior| member.position().distance(place) < WITHIN_SIGHT * member.settings.unit;
        let count = self.members.values().filter(|member| member.search().is_some() && is_near(member)).count();
        for member in self.members.values_mut().filter(|member| is_near(member)) {
            member.search_mut().into_iter().for_each(|(search, _)| search.linger(count));
        }
    }

    pub(crate) fn carry_member(&mut self, key: BehaviorKey, motion: GroundMotion) {
        let Some(member) = self.members.get_mut(key) else { return };
        member.carry(motion);
        self.resources.agents.carry(key, motion);
        if let Some(search) = member.search().and_then(|search| search.key) {
            self.searches.carry(search, motion);
        }
    }

    /// Runs one member. `None`, and nothing happens, if no time has passed or its body is nowhere that can be walked.
    pub fn tick(&mut self, key: BehaviorKey, situation: &Situation, terrain: &mut dyn Terrain) -> Option<Step> {
        let (settings, radius) = (&self.members.get(key)?.settings, situation.body.radius);
        let mut level = PlainLevel { terrain, unit: settings.unit, radius, knee: settings.knee() };
        self.tick_member(key, situation, &Build::round(radius), &mut level)
    }

    pub(crate) fn tick_member(
        &mut self,
        key: BehaviorKey,
        situation: &Situation,
        build: &Build,
        level: &mut dyn Level,
    ) -> Option<Step> {
        if self.members.get(key)?.seeks_guard() {
            let helper = self.nearest_guard(key);
            self.members[key].helper = helper;
            self.resources.helper = helper.map(|helper| self.members[helper].position());
        }
        let member = self.members.get_mut(key)?;
        if !(is_in_bounds(situation.body.position) && situation.delta > 0.0) {
            member.freeze();
            return None;
        }
        // After a long hitch a guard takes one long step, and not a leap through the level.
        let situation = Situation { delta: situation.delta.min(1.0), ..*situation };
        Some(member.tick(key, &situation, build, level, &mut self.searches, &mut self.resources))
    }

    /// The guard that a civilian runs to: one of its squad, if it has one.
    fn nearest_guard(&self, civilian: BehaviorKey) -> Option<BehaviorKey> {
        let (from, squad) = (self.members[civilian].position(), &self.members[civilian].settings.squad);
        let guards = self.members.iter().filter(|(_, member)| member.is_on_duty() && !member.is_civilian);
        let guards = guards.filter(|(_, member)| squad.is_empty() || member.settings.squad == *squad);
        // Another storey is further than it looks.
        let distance = |member: &Behavior| ((member.position() - from) * Vec3::new(1.0, 4.0, 1.0)).length();
        guards.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|(key, _)| key)
    }

    /// A guard that has walked up to a place of its world.
    #[doc(hidden)]
    pub fn guard_at(&self, place: Vec3) -> Option<BehaviorKey> {
        let is_there = |member: &Behavior| member.is_on_duty() && !member.is_civilian && member.has_come_to(place);
        self.members.iter().find(|(_, member)| is_there(member)).map(|(key, _)| key)
    }

    /// The members that hear a call from this one.
    pub fn listeners(&self, caller: BehaviorKey) -> impl Iterator<Item = BehaviorKey> {
        let from = self.members.get(caller).filter(|from| from.is_civilian || !from.settings.squad.is_empty());
        self.members.iter().filter_map(move |(key, member)| {
            let from = from?;
            if from.is_civilian {
                return from.helper.filter(|helper| *helper == key);
            }
            let in_earshot = member.position().distance(from.position()) <= from.settings.call_distance;
            (key != caller && in_earshot && member.is_on_duty() && member.settings.squad == from.settings.squad)
                .then_some(key)
        })
    }

    /// A number for a member's search map, which those who share the map share.
    pub(crate) fn search_number(&self, key: BehaviorKey) -> Option<u64> {
        Some(slotmap::Key::data(&self.members.get(key)?.search()?.key?).as_ffi())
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
