//! Saves and loads the level round the guards: doors, hiding spots, alarms, tallies, findings, and scripts that ask
//! for it.

use godot::classes::Json;
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::{SavedAlarm, SavedFinding, SavedPart};
use stealth_core::save::Save;

use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3, report};
use crate::server::evidence::Finding;
use crate::server::{NodeCalls, alarms, doors, tallies, with};

const SAVE: &str = "_save_stealth_state";
const LOAD: &str = "_load_stealth_state";

/// Finds a node by its name in the save.
pub(super) type Find<'a> = dyn FnMut(&str) -> Option<Id> + 'a;

/// Adds what a node has to save, but for what its script has.
pub(super) fn save(node: Id, name: &dyn Fn(Id) -> Option<String>, nodes: NodeCalls, save: &mut Save) {
    let spot = (nodes.spot_occupant)(node).map(|occupant| SavedPart::HidingSpot { occupant: name(occupant) });
    let held = with(|server| {
        let door = doors::save(&server.three, node).or_else(|| doors::save(&server.two, node)).map(SavedPart::Door);
        let alarm = server.alarms.get(node).map(|entry| (SavedAlarm::of(&entry.alarm, name), entry.is_flat));
        let found = server.three.findings.get(&node).or_else(|| server.two.findings.get(&node));
        let found = found.and_then(|&Finding { finder, place, has_gone_back, .. }| {
            Some(SavedPart::Found(SavedFinding { finder: name(finder)?, place, has_gone_back }))
        });
        let tally = server.tallies.get(node).map(|tally| SavedPart::Tally(*tally));
        [door, alarm.map(|(alarm, is_flat)| SavedPart::Alarm { alarm, is_flat }), found, tally]
    });
    for part in held.into_iter().flatten().chain([spot]).flatten() {
        name(node).into_iter().for_each(|name| save.add_part(name, part.clone()));
    }
}

pub(super) fn has_script_state(node: &Gd<Node>) -> bool {
    node.get_script().is_some() && node.has_method(SAVE)
}

/// Runs outside the lock.
#[expect(clippy::disallowed_methods, reason = "no lock is held")]
pub(super) fn save_script(node: Id) -> Option<SavedPart> {
    let mut node = object_of::<Node>(node)?;
    let state = node.try_call(SAVE, &[]).unwrap_or_default();
    if state.get_type() != VariantType::DICTIONARY {
        node.is_instance_valid()
            .then(|| report::warn(&node, format_args!("{SAVE} must return a Dictionary. Leaving it out.")));
        return None;
    }
    Some(SavedPart::Script(Json::stringify_ex(&state).full_precision(true).done().to_string()))
}

/// Forgets who was on the way to a piece of evidence or a door, before the save says.
pub(super) fn forget_finding(node: Id) {
    with(|server| (server.three.findings.remove(&node), server.two.findings.remove(&node)));
}

/// Whether a node is of the kind that the part was saved from.
pub(super) fn fits(node: &Gd<Node>, part: &SavedPart, nodes: NodeCalls) -> bool {
    let id = id_of(node);
    let is_door = || with(|it| doors::save(&it.three, id).or_else(|| doors::save(&it.two, id))).flatten().is_some();
    match part {
        SavedPart::Door(_) => is_door(),
        SavedPart::HidingSpot { .. } => (nodes.spot_occupant)(id).is_some(),
        SavedPart::Alarm { .. } => with(|server| server.alarms.get(id).is_some()) == Some(true),
        SavedPart::Found(_) => is_door() || (nodes.is_evidence_active)(id).is_some(),
        SavedPart::Script(_) => node.has_method(LOAD),
        SavedPart::Tally(_) => with(|server| server.tallies.get(id).is_some()) == Some(true),
    }
}

/// Sets a node's state, with no signal.
pub(super) fn load(node: Id, part: &SavedPart, nodes: NodeCalls, find: &mut Find) {
    match part {
        SavedPart::Door(saved) => {
            (nodes.load_door)(node, saved);
            forget_finding(node);
            with(|server| {
                (doors::load::<Dim3>(&mut server.three, node, saved), doors::load::<Dim2>(&mut server.two, node, saved))
            });
        }
        SavedPart::HidingSpot { occupant } => {
            (nodes.set_spot_occupant)(node, occupant.as_deref().and_then(find).unwrap_or_default());
        }
        SavedPart::Alarm { alarm, is_flat } => {
            let target = alarm.target().and_then(find);
            with(|server| {
                let entry = server.alarms.get(node)?;
                alarm.restore(&mut entry.alarm, target);
                entry.is_flat = *is_flat;
                Some(())
            });
        }
        SavedPart::Found(SavedFinding { finder, place, has_gone_back }) => {
            let Some(finder) = find(finder) else { return };
            let finding = Finding::new(finder, *place, *has_gone_back);
            with(|server| match server.two.places.contains_key(&finder) {
                true => server.two.findings.insert(node, finding),
                false => server.three.findings.insert(node, finding),
            });
        }
        SavedPart::Tally(saved) => _ = with(|server| server.tallies.load(node, *saved)),
        SavedPart::Script(_) => {}
    }
}

/// Emits what has changed, and gives a script its state. Runs outside the lock.
#[expect(clippy::disallowed_methods, reason = "no lock is held")]
pub(super) fn announce(node: Id, part: &SavedPart, nodes: NodeCalls) {
    match part {
        SavedPart::Door(_) => (nodes.announce_door)(node),
        SavedPart::Alarm { .. } => alarms::announce(node),
        SavedPart::Tally(_) => tallies::announce(node),
        SavedPart::Script(text) => {
            let (Some(mut node), mut json) = (object_of::<Node>(node), Json::new_gd()) else { return };
            let is_read =
                json.parse(text) == godot::global::Error::OK && json.get_data().get_type() == VariantType::DICTIONARY;
            if !(is_read && node.try_call(LOAD, &[json.get_data()]).is_ok()) && node.is_instance_valid() {
                report::warn(
                    &node,
                    format_args!("load_state skipped its state: that must be a Dictionary, which {LOAD} must take."),
                );
            }
        }
        SavedPart::HidingSpot { .. } | SavedPart::Found(_) => {}
    }
}
