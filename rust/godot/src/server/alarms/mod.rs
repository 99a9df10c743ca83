//! Runs alarms: finds their guards, passes calls to them, and passes their orders on.

use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use stealth_core::behavior::{Behavior, is_in_bounds};
use stealth_core::host::recording::Caller;
use stealth_core::host::{Alarm, AlarmPhase, AlarmSettings, Reserve};
use stealth_core::{Guard, Id, Vec3};

use super::guards::Role;
use super::signals::{Emission, drain};
use super::{DimensionState, Server, ServerDim, behaviors, has_authority, with};
use crate::engine::convert::{id_of, object_of, to_vector2, to_vector3};
use crate::engine::{Dim2, Dim3, Geometry, tree};

/// Handlers that keep changing the phase get this many signals at once, and the rest at the next tick.
const MOST_AT_ONCE: usize = 16;

#[derive(Default)]
pub struct AlarmEntry {
    pub alarm: Alarm,
    /// Whether its place is a 2D one.
    pub is_flat: bool,
    exits: Id,
    /// `None` outside the tree.
    parent: Option<Id>,
    /// Its guards, in order of id.
    members: Vec<Id>,
    announced: AlarmPhase,
}

/// Every alarm, by its node. One stays until that is freed.
#[derive(Default)]
pub struct Alarms {
    entries: BTreeMap<Id, AlarmEntry>,
    /// The count of guards' comings and goings for which the members were found.
    found_for: Option<u64>,
    reserves: Vec<Reserve>,
}

impl Alarms {
    pub fn get(&mut self, node: Id) -> Option<&mut AlarmEntry> {
        self.entries.get_mut(&node)
    }

    /// The nodes of those that are in the tree, and in alert or evasion.
    pub fn raised(&self) -> impl Iterator<Item = Id> {
        self.entries.iter().filter(|(_, it)| it.parent.is_some() && it.alarm.phase().is_hunt()).map(|(id, _)| *id)
    }

    pub fn configure(&mut self, node: Id, settings: AlarmSettings, exits: Id) -> &mut AlarmEntry {
        let entry = self.entries.entry(node).or_default();
        (entry.alarm.settings, entry.exits) = (settings, exits);
        entry
    }
}

/// The alarm has entered the tree under that parent, or left it.
pub fn set_parent(server: &mut Server, node: Id, parent: Option<Id>) {
    let Some(entry) = server.alarms.entries.get_mut(&node) else { return };
    entry.parent = parent;
    std::mem::take(&mut entry.members).into_iter().for_each(|guard| dismiss(server, guard));
    server.alarms.found_for = None;
}

pub fn remove(server: &mut Server, node: Id) {
    set_parent(server, node, None);
    server.alarms.entries.remove(&node);
}

fn dismiss(server: &mut Server, guard: Id) {
    behaviors::with_guard(server, guard).into_iter().for_each(|(guard, behavior)| Alarm::dismiss(guard, behavior));
}

/// Gives each guard to the first alarm of its nearest ancestor that has one.
fn find_members(server: &mut Server) {
    let changes = Some(server.three.guard_changes + server.two.guard_changes);
    if std::mem::replace(&mut server.alarms.found_for, changes) == changes {
        return;
    }
    let entries = &mut server.alarms.entries;
    let by_parent: FxHashMap<Id, Id> = entries.iter().rev().filter_map(|(id, it)| Some((it.parent?, *id))).collect();
    let alarm_of =
        |node: Gd<Node>| Some((tree::lineage(&node).find_map(|it| by_parent.get(&id_of(&it)))?, id_of(&node)));
    let mut pairs: Vec<_> = guard_nodes(&server.three).chain(guard_nodes(&server.two)).filter_map(alarm_of).collect();
    pairs.sort_unstable();
    let mut gone = Vec::new();
    for (id, entry) in entries {
        let members = pairs.iter().filter(|(alarm, _)| *alarm == id).map(|(_, guard)| *guard).collect();
        let before = std::mem::replace(&mut entry.members, members);
        gone.extend(before.into_iter().filter(|guard| entry.members.binary_search(guard).is_err()));
    }
    gone.into_iter().for_each(|guard| dismiss(server, guard));
}

fn guard_nodes<D: ServerDim>(state: &DimensionState<D>) -> impl Iterator<Item = Gd<Node>> {
    let links = state.spaces.values().flat_map(|space| space.links.values());
    links.filter(|link| link.role == Role::Guard && link.in_tree).map(|link| link.node.clone().upcast())
}

/// Comes between the senses and the behaviours, outside the lock.
pub fn tick(delta: f32) {
    let nodes = with(|server| {
        let nodes: SmallVec<[Id; 8]> = server.alarms.entries.keys().copied().collect();
        (!nodes.is_empty()).then(|| find_members(server));
        nodes
    });
    for id in nodes.unwrap_or_default() {
        let node = object_of::<Node>(id).filter(|node| node.is_inside_tree() && node.can_process());
        if node.is_some_and(|node| has_authority(&node)) {
            with(|server| run(server, id, delta));
        }
        announce(id);
    }
}

/// Hands the calls of this tick to their alarms, and then to the callers' squads. It comes after the behaviours.
pub fn take_calls() {
    while let Some((guard, call)) = with(|server| server.behaviors.radio_calls.pop()).flatten() {
        let alarm = with(|server| {
            let is_flat = server.two.places.contains_key(&guard);
            let mut entries = server.alarms.entries.iter_mut();
            let alarm = entries.find(|(_, entry)| entry.members.binary_search(&guard).is_ok()).map(|(id, entry)| {
                entry.alarm.take_call(&call);
                entry.is_flat = is_flat;
                *id
            });
            alarm.inspect(|id| _ = run(server, *id, 0.0));
            behaviors::tell_squad(server, guard, &call);
            alarm
        });
        alarm.flatten().into_iter().for_each(announce);
    }
}

/// A guard with no behaviour has found evidence at that place. The signals follow with the alarm's tick.
pub fn take_finding(server: &mut Server, camera: Id, place: Vec3) {
    (!server.alarms.entries.is_empty()).then(|| find_members(server));
    let is_flat = server.two.places.contains_key(&camera);
    for entry in server.alarms.entries.values_mut().filter(|entry| entry.members.binary_search(&camera).is_ok()) {
        entry.alarm.take_finding(place);
        entry.is_flat = is_flat;
    }
}

fn run(server: &mut Server, id: Id, delta: f32) -> Option<()> {
    let mut entry = std::mem::take(server.alarms.entries.get_mut(&id)?);
    entry.alarm.tick(delta);
    for &member in &entry.members {
        let (is_flat, before) = (server.two.places.contains_key(&member), entry.alarm.place());
        let Some((guard, behavior)) = behaviors::with_guard(server, member) else { continue };
        entry.alarm.observe(guard, behavior.as_deref());
        entry.is_flat = if entry.alarm.place() == before { entry.is_flat } else { is_flat };
    }
    if entry.alarm.needs_plan(if entry.is_flat { Dim2::metre() } else { Dim3::metre() }) {
        if entry.is_flat { plan::<Dim2>(server, &mut entry) } else { plan::<Dim3>(server, &mut entry) }
    }
    for &member in &entry.members {
        let is_elsewhere = entry.alarm.place().is_some() && server.two.places.contains_key(&member) != entry.is_flat;
        let direct =
            |guard: &mut Guard, it: Option<&mut Behavior>| entry.alarm.direct(guard, it.filter(|_| !is_elsewhere));
        behaviors::tell(server, member, |_| Caller::Alarm, direct);
    }
    entry.alarm.end_orders();
    server.alarms.entries.insert(id, entry).map(drop)
}

fn plan<D: ServerDim>(server: &mut Server, entry: &mut AlarmEntry) {
    let mut reserves = std::mem::take(&mut server.alarms.reserves);
    for (at, member) in entry.members.iter().enumerate() {
        let (state, common) = D::split(server);
        let pair = state.guard(*member).zip(common.behaviors.of_guard_mut(*member));
        reserves.extend(pair.and_then(|(guard, behavior)| Reserve::of(at, guard, behavior)));
    }
    let holder = object_of::<Node>(entry.exits);
    let exits = holder.iter().flat_map(tree::children).filter_map(|child| child.try_cast::<D::Node>().ok());
    let exits = exits.filter_map(|exit| tree::in_tree(&exit).map(D::position)).filter(|exit| is_in_bounds(*exit));
    // Guards that have yet to have a tick cannot be placed.
    if !reserves.is_empty() {
        entry.alarm.plan(&mut reserves, exits);
    }
    for reserve in reserves.drain(..) {
        server.behaviors.of_guard_mut(entry.members[reserve.index]).into_iter().for_each(|it| reserve.give_orders(it));
    }
    server.alarms.reserves = reserves;
}

/// Emits the pending signals of an alarm. Runs outside the lock.
pub fn announce(id: Id) {
    let mut turns = 0..MOST_AT_ONCE;
    drain(|| with(|server| turns.by_ref().map_while(|_| next_signal(server, id)).flatten().next())?);
}

/// `None` once there is nothing to say.
fn next_signal(server: &mut Server, id: Id) -> Option<Option<Emission>> {
    let (entry, node) = (server.alarms.entries.get_mut(&id)?, object_of::<Node>(id)?);
    let (previous, current) = (std::mem::replace(&mut entry.announced, entry.alarm.phase()), entry.alarm.phase());
    if previous != current {
        let arguments = || smallvec![(previous as i64).to_variant(), (current as i64).to_variant()];
        return Some(Emission::new(&node, &server.names.phase_changed, arguments));
    }
    let place = entry.alarm.take_request()?;
    Some(Emission::new(&node, &server.names.reinforcements_requested, || smallvec![entry.shown(place)]))
}

impl AlarmEntry {
    /// A place as scripts see it.
    pub fn shown(&self, place: Vec3) -> Variant {
        if self.is_flat { to_vector2(place).to_variant() } else { to_vector3(place).to_variant() }
    }
}
