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

/// Comes after the alarms' and the guards' ticks, outside the lock.
pub fn tick(delta: f32) {
    for id in with(|server| server.tallies.0.keys().copied().collect::<SmallVec<[Id; 4]>>()).unwrap_or_default() {
        // A client's alarm takes its phase from the server, whose tally has counted that.
        let has_alarm = with(|server| server.alarms.raised().next().is_some()) == Some(true);
        let counts_alarms = has_alarm && object_of::<Node>(id).is_some_and(|node| has_authority(&node));
        with(|server| run(server, id, counts_alarms, delta));
        announce(id);
    }
}

fn run(server: &mut Server, id: Id, counts_alarms: bool, delta: f32) -> Option<()> {
    let entry = server.tallies.0.get_mut(&id)?;
    let (mut status, level) = (std::mem::take(&mut entry.status), entry.parent?);
    let level = counts_alarms.then(|| object_of::<Node>(level)).flatten();
    let mut alarms = server.alarms.raised().filter_map(object_of::<Node>);
    status.is_alarm_raised = level.is_some_and(|level| alarms.any(|alarm| is_under(&level, &alarm)));
    entry.tally.tick(status, delta);
    Some(())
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
