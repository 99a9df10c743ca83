//! Runs guards' behaviours.

mod access;
mod announce;
mod catches;
mod checks;
pub mod commands;
mod drive;
mod entry;
mod feet;
mod game_agents;
mod ground;
mod handles;
mod level;
mod maps;
mod measures;
mod motion;
mod pitch;
mod platforms;
pub mod reach;
mod rest;
pub mod route;
pub mod side_on;
mod stance;
mod steps;
mod sweep;
mod think;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use stealth_core::Id;
use stealth_core::behavior::{Behavior, BehaviorKey, Body, Crowd, SavedBehavior, SquadCall, is_in_bounds};

use crate::engine::{Dim2, Dim3};
use crate::server::{Server, with};
pub(super) use access::{tell, tell_squad, with_guard};
pub(super) use catches::bar_catches;
use entry::BehaviorEntry;
pub use entry::{Spec, TurnMode, exit, remove};
pub(super) use ground::follow_ground;
pub(super) use maps::MapCopy;
pub use motion::Mover;
use think::{act, attach_to_guard};

/// Every behaviour, in both dimensions.
#[derive(Default)]
pub struct Behaviors {
    /// By the behaviour's node. One stays here until its node is freed.
    entries: FxHashMap<Id, BehaviorEntry>,
    /// The order of their ticks, which is that of their arrival.
    order: Vec<Id>,
    /// The behaviour's node of each guard that has one.
    of_guard: FxHashMap<Id, Id>,
    /// By physics space. Behaviours that have yet to run have none.
    groups: FxHashMap<Option<Rid>, SpaceCrowd>,
    maps: maps::Maps,
    platforms: platforms::Platforms,
    /// Whether no time passed in the last tick, and in this one.
    is_time_stopped: [bool; 2],
    pub waypoints: route::Stops,
    /// The clip that a waypoint names, by its node.
    pub waypoint_clips: FxHashMap<Id, StringName>,
    /// This tick's calls of the guards that have an alarm, which is to hear them before their squads do.
    pub(super) radio_calls: Vec<(Id, SquadCall)>,
    names: announce::Names,
    /// Those that take part in this tick, during which handlers may add and free behaviours, and whether each is 2D.
    active: Vec<(Id, bool)>,
}

/// The behaviours of one world.
#[derive(Default)]
struct SpaceCrowd {
    crowd: Crowd,
    /// The node of each member.
    nodes: SecondaryMap<BehaviorKey, Id>,
    /// The navigation map of its world.
    map: Option<Rid>,
    missing_navigation: checks::MissingNavigation,
    reach_checks: checks::ReachChecks,
}

impl Behaviors {
    /// The crowd that holds a guard's behaviour, and its key there. Its positions are those of
    /// [`MovementPlane::inward`](stealth_core::behavior::MovementPlane::inward).
    pub fn of_guard(&self, guard: Id) -> Option<(&Crowd, BehaviorKey)> {
        let entry = self.entries.get(self.of_guard.get(&guard)?)?;
        Some((&self.groups.get(&entry.group)?.crowd, entry.key))
    }

    fn get(&mut self, node: Id) -> Option<(&mut BehaviorEntry, &mut Behavior)> {
        let entry = self.entries.get_mut(&node)?;
        let behavior = self.groups.get_mut(&entry.group)?.crowd.get_mut(entry.key)?;
        Some((entry, behavior))
    }
}

/// Runs after the senses' signals, outside the lock. `lend` shows the crowds the rest of their level.
pub(super) fn tick(delta: f64, lend: impl FnOnce(&mut Server)) {
    let active = with(|server| {
        let mut active = std::mem::take(&mut server.behaviors.active);
        active.clear();
        for at in 0..server.behaviors.order.len() {
            let node = server.behaviors.order[at];
            let is_flat = server.behaviors.entries[&node].is_flat;
            let is_ready =
                if is_flat { attach_to_guard::<Dim2>(server, node) } else { attach_to_guard::<Dim3>(server, node) };
            active.extend(is_ready.map(|()| (node, is_flat)));
        }
        server.behaviors.groups.retain(|_, group| !group.nodes.is_empty());
        server.behaviors.is_time_stopped = [server.behaviors.is_time_stopped[1], delta <= 0.0];
        server.behaviors.groups.values_mut().for_each(|group| group.crowd.obstacles_mut().clear());
        server.behaviors.platforms.begin_tick(delta);
        maps::update::<Dim3>(server);
        maps::update::<Dim2>(server);
        lend(server);
        server.behaviors.groups.values_mut().for_each(|group| group.crowd.begin_tick());
        active
    });
    let Some(active) = active else { return };
    for &(node, is_flat) in &active {
        if is_flat { act::<Dim2>(node, delta) } else { act::<Dim3>(node, delta) }
    }
    with(|server| server.behaviors.active = active);
    while let Some(check) = with(|server| server.behaviors.next_reach_check()).flatten() {
        check.run();
    }
}

/// The guard of that node has been reset. Runs outside the lock.
pub fn reset(guard: Id) {
    load(guard, None);
    announce(guard);
}

/// The running state of a guard's behaviour, if it has one. Runs outside the lock.
pub fn save(guard: Id) -> Option<SavedBehavior> {
    let node = with(|server| server.behaviors.of_guard.get(&guard).copied())??;
    let stance = commands::stance::<Dim3>(node).or_else(|| commands::stance::<Dim2>(node));
    with(|server| {
        if let Some((position, facing)) = stance.filter(|(position, _)| is_in_bounds(*position)) {
            server.behaviors.get(node)?.1.place(&Body::new(position, facing, 0.0));
        }
        let stimuli = server.guard_mut(guard)?.stimuli();
        let (crowd, key) = server.behaviors.of_guard(guard)?;
        crowd.save(key, stimuli)
    })?
}

/// Runs outside the lock, after the guard itself has been loaded and before [`announce()`]. A behaviour that the save
/// knows nothing of starts anew.
pub fn load(guard: Id, saved: Option<&SavedBehavior>) {
    let load = |behavior: &mut Behavior, stimuli| match saved {
        Some(saved) => behavior.load(saved, stimuli),
        None => behavior.reset(stimuli),
    };
    with(|server| change(server, guard, load));
    if saved.is_some() {
        stance::restore_facing::<Dim3>(guard);
        stance::restore_facing::<Dim2>(guard);
    }
}

/// Emits the pending signals of a guard's behaviour. Runs outside the lock.
pub fn announce(guard: Id) {
    with(|server| server.behaviors.of_guard.get(&guard).copied()).flatten().into_iter().for_each(announce::announce);
}

/// Replaces what a guard's behaviour remembers, given the guard's count of stimuli.
fn change(server: &mut Server, guard: Id, change: impl FnOnce(&mut Behavior, u32)) -> Option<()> {
    let stimuli = server.guard_mut(guard)?.stimuli();
    let node = *server.behaviors.of_guard.get(&guard)?;
    let (entry, behavior) = server.behaviors.get(node)?;
    change(behavior, stimuli);
    entry.name_states(behavior);
    (entry.ground_motion, entry.rest) = Default::default();
    entry.holds_decay = behavior.holds_decay();
    let holds = entry.holds_decay;
    server.guard_mut(guard)?.meter_mut().into_iter().for_each(|meter| meter.hold_decay(holds));
    Some(())
}
