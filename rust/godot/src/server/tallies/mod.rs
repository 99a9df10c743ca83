//! Runs tallies: shows each what the guards and alarms under its parent are doing.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;
use stealth_core::host::{Count, LevelStatus, Tally};

use super::behaviors::Behaviors;
use super::guards::{GuardLink, Role};
use super::{Server, ServerDim, Space, has_authority, signals, with};
use crate::engine::convert::{id_of, object_of};

#[derive(Default)]
struct TallyEntry {
    tally: Tally,
    /// `None` outside the tree.
    parent: Option<Id>,
    /// What has been seen of this tick so far.
    status: LevelStatus,
    announced: [u32; 5],
    /// A client's alarm takes its phase from the server, whose tally has counted that.
    is_client: bool,
}

/// Every tally, by its node. One stays until that is freed.
#[derive(Default)]
pub struct Tallies(BTreeMap<Id, TallyEntry>);

impl Tallies {
    pub fn get(&self, node: Id) -> Option<&Tally> {
        self.0.get(&node).map(|entry| &entry.tally)
    }

    pub fn get_or_add(&mut self, node: Id) -> &mut Tally {
        &mut self.0.entry(node).or_default().tally
    }

    pub fn load(&mut self, node: Id, tally: Tally) {
        let entry = self.0.entry(node).or_default();
        (entry.tally, entry.status) = (tally, LevelStatus::default());
    }

    /// It has entered the tree under that parent, or left it.
    pub fn set_parent(&mut self, node: Id, parent: Option<Id>) {
        if parent.is_some() || self.0.contains_key(&node) {
            self.0.entry(node).or_default().parent = parent;
        }
    }

    pub fn remove(&mut self, node: Id) {
        self.0.remove(&node);
    }

    /// Comes before the senses' signals, so that a handler that ends the level finds this tick counted.
    pub(super) fn observe<D: ServerDim>(&mut self, space: &mut Space<D>, behaviors: &Behaviors) {
        for entry in self.0.values_mut() {
            let Some(level) = entry.parent.and_then(object_of::<Node>) else { continue };
            let is_member =
                |link: &GuardLink<D>| link.role == Role::Guard && is_under(&level, &link.node.clone().upcast());
            for found in space.world.findings() {
                if space.world.target(found.evidence).is_some_and(|it| it.is_body)
                    && is_member(&space.links[found.guard])
                {
                    entry.tally.add(Count::BodiesFound);
                }
            }
            for (id, guard) in space.world.stirred_guards_mut() {
                let behavior = behaviors.of_guard(id_of(&space.links[id].node)).and_then(|(crowd, key)| crowd.get(key));
                let status = entry.status.with(LevelStatus::of(guard, behavior));
                if status != entry.status && is_member(&space.links[id]) {
                    entry.status = status;
                }
            }
            entry.tally.note(entry.status);
        }
    }
}

fn is_under(level: &Gd<Node>, node: &Gd<Node>) -> bool {
    level == node || level.is_ancestor_of(node)
}

/// Comes after the alarms' and the guards' ticks, outside the lock. A turn of `sense_now` passes in a pause too.
pub fn tick(delta: f32, is_turn: bool) {
    for id in with(|server| server.tallies.0.keys().copied().collect::<SmallVec<[Id; 4]>>()).unwrap_or_default() {
        if let Some(node) = object_of::<Node>(id).filter(|node| node.is_inside_tree()) {
            let delta = if is_turn || node.can_process() { delta } else { 0.0 };
            let is_client = !has_authority(&node);
            with(|server| {
                server.tallies.0.get_mut(&id)?.is_client = is_client;
                let (alarms, entry) = (alarm_status(server, id), server.tallies.0.get_mut(&id)?);
                entry.tally.tick(std::mem::take(&mut entry.status).with(alarms), delta);
                Some(())
            });
        }
        announce(id);
    }
}

/// A count as it is now, with an alarm that has been raised since the last tick.
pub fn count(server: &mut Server, id: Id, count: Count) -> Option<u32> {
    let (alarms, entry) = (alarm_status(server, id), server.tallies.0.get_mut(&id)?);
    entry.tally.note(alarms);
    Some(entry.tally.get(count))
}

fn alarm_status(server: &Server, id: Id) -> LevelStatus {
    let parent = server.tallies.0.get(&id).filter(|entry| !entry.is_client).and_then(|entry| entry.parent);
    let is_own = |alarm: Gd<Node>| parent.and_then(object_of::<Node>).is_some_and(|level| is_under(&level, &alarm));
    LevelStatus::of_alarms(server.alarms.raised().filter_map(object_of::<Node>).any(is_own))
}

/// Emits `changed` if a count is not what it was at the last. Runs outside the lock.
pub fn announce(id: Id) {
    let has_changed = |server: &mut Server| {
        let entry = server.tallies.0.get_mut(&id)?;
        Some(std::mem::replace(&mut entry.announced, entry.tally.counts()) != entry.announced)
    };
    if with(has_changed).flatten() == Some(true) {
        signals::emit(id, |names| &names.changed, SmallVec::new);
    }
}
