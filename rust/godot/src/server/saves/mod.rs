//! `save_state` and `load_state`. Nodes are named by their paths from the root that the game gives.

mod parts;

use std::collections::BTreeSet;

use godot::global::Error;
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::SearchMapTable;
use stealth_core::host::recording::Event;
use stealth_core::save::{Save, SaveError, SavedGuard};

use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3, report, tree};
use crate::server::guards::{Role, publish};
use crate::server::hearing::footsteps;
use crate::server::{DimensionState, NodeCalls, Server, ServerDim, behaviors, cones, voices, while_loading, with};

/// A message names this many missing nodes, and counts the rest.
const MOST_NAMED: usize = 10;

/// The switch and meter of a guard node.
struct Parts {
    enabled: bool,
    meter: Option<Gd<Node>>,
}

fn parts_of(server: &mut Server, node: Id) -> Option<Parts> {
    parts_of_in(&mut server.three, node).or_else(|| parts_of_in(&mut server.two, node))
}

fn parts_of_in<D: ServerDim>(state: &mut DimensionState<D>, node: Id) -> Option<Parts> {
    let (_, link) = state.guard_and_link(node).filter(|(_, link)| link.role == Role::Guard)?;
    Some(Parts { enabled: link.enabled, meter: link.meter.clone() })
}

fn usable_root(root: Option<Gd<Node>>, method: &str) -> Option<Gd<Node>> {
    let root = root.filter(|root| root.is_inside_tree());
    if root.is_none() {
        report::error(format_args!(
            "StealthServer.{method}: root must be a node in the tree, such as the level or one guard."
        ));
    }
    root
}

pub fn save(root: Option<Gd<Node>>) -> String {
    let Some(root) = usable_root(root, "save_state") else { return String::new() };
    let Some(nodes) = with(|server| server.nodes) else { return String::new() };
    // A level that saves as it exits the tree is the last to leave it.
    let top = tree::lineage(&root).last();
    let path = |node: &Gd<Node>| (tree::lineage(node).last() == top).then(|| root.get_path_to(node).to_string());
    let (mut save, mut maps) = (Save::default(), SearchMapTable::default());
    let (name, mut scripts) = (|other: Id| path(&object_of(other)?), Vec::new());
    tree::walk(&root, &mut |node| {
        let id = id_of(node);
        parts::save(id, &name, nodes, &mut save);
        scripts.extend(parts::has_script_state(node).then(|| Some((id, path(node)?))).flatten());
        save.evidence.extend((nodes.is_evidence_active)(id).and_then(|active| Some((path(node)?, active))));
        let guard = with(|server| {
            let enabled = parts_of(server, id)?.enabled;
            let mut saved = SavedGuard::of(server.guard_mut(id)?, name);
            saved.enabled = enabled;
            Some(saved)
        });
        if let Some(mut saved) = guard.flatten() {
            saved.behavior = behaviors::save(id);
            saved.behavior.iter_mut().for_each(|behavior| maps.share(behavior));
            save.guards.extend(path(node).map(|path| (path, saved)));
        }
    });
    // A script may free any node.
    let name = report::name_of(&root);
    for (id, path) in scripts {
        parts::save_script(id).into_iter().for_each(|part| save.add_part(path.clone(), part));
    }
    save.try_to_json().unwrap_or_else(|error| {
        report::error(format_args!("{name}: save_state saved nothing, because {error}. Save the level in parts."));
        String::new()
    })
}

pub fn load(root: Option<Gd<Node>>, text: &str) -> Error {
    let Some(root) = usable_root(root, "load_state") else { return Error::ERR_INVALID_PARAMETER };
    let Some(nodes) = with(|server| server.nodes) else { return Error::ERR_BUSY };
    match Save::from_json(text) {
        Ok(save) => {
            while_loading(|| apply(&root, &save, nodes));
            Error::OK
        }
        Err(error) => {
            report::error(format_args!("{}: load_state changed nothing, because {error}.", report::name_of(&root)));
            match error {
                SaveError::CutShort | SaveError::Malformed(_) => Error::ERR_PARSE_ERROR,
                SaveError::NotASave | SaveError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
                _ => Error::ERR_INVALID_DATA,
            }
        }
    }
}

/// Sets every guard's state before any signal is emitted, so that handlers find the whole game loaded.
fn apply(root: &Gd<Node>, save: &Save, nodes: NodeCalls) {
    with(|server| {
        footsteps::forget_travel(&mut server.three);
        footsteps::forget_travel(&mut server.two);
    });
    let mut missing = BTreeSet::new();
    let mut find = |path: &str, fits: &dyn Fn(&Gd<Node>) -> bool| {
        // The engine reports a path with an empty subname as an error of its own.
        let node = (!path.is_empty() && !path.contains([':', '\0']))
            .then(|| root.get_node_or_null(path))
            .flatten()
            .filter(fits);
        if node.is_none() {
            missing.insert(path.to_string());
        }
        node
    };
    let is_under_root = |node: &Gd<Node>| node == root || root.is_ancestor_of(node);
    for (path, active) in &save.evidence {
        find(path, &|node| is_under_root(node) && (nodes.is_evidence_active)(id_of(node)).is_some())
            .into_iter()
            .for_each(|node| {
                (nodes.set_evidence_active)(id_of(&node), *active);
                parts::forget_finding(id_of(&node));
            });
    }
    let mut loaded_parts = Vec::new();
    for (path, part) in save.parts() {
        if let Some(node) = find(path, &|node| is_under_root(node) && parts::fits(node, part, nodes)) {
            parts::load(id_of(&node), part, nodes, &mut |path| find(path, &|_| true).map(|node| id_of(&node)));
            loaded_parts.push((id_of(&node), part));
        }
    }
    let parts = |node: &Gd<Node>| with(|server| parts_of(server, id_of(node))).flatten();
    let mut loaded = Vec::new();
    for (path, saved) in &save.guards {
        let Some(node) = find(path, &|node| is_under_root(node) && parts(node).is_some()) else { continue };
        let id = id_of(&node);
        if let Some((meter, floor)) = parts(&node).and_then(|parts| parts.meter).zip(saved.suspicion_floor()) {
            (nodes.set_suspicion_floor)(id_of(&meter), floor);
        }
        (nodes.set_guard_enabled)(id, saved.enabled);
        with(|server| {
            server.three.reset_guard(id);
            server.two.reset_guard(id);
            voices::forget_guard(server, id);
            server.recording.mark(id, |_| Event::Loaded);
            let guard = server.guard_mut(id)?;
            saved.restore(guard, |path| find(path, &|_| true).map(|node| id_of(&node)));
            Some(())
        });
        loaded.push((id, saved));
    }
    if !missing.is_empty() {
        let named: Vec<_> = missing.iter().take(MOST_NAMED).map(|path| format!("\"{path}\"")).collect();
        let rest = missing.len() - named.len();
        let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
        report::warn(root, format_args!("load_state skipped nodes that no longer exist: {}{rest}.", named.join(", ")));
    }
    for (id, saved) in &loaded {
        behaviors::load(*id, saved.behavior.as_ref());
    }
    loaded_parts.into_iter().for_each(|(id, part)| parts::announce(id, part, nodes));
    for (id, _) in loaded {
        publish::announce_guard::<Dim3>(id);
        publish::announce_guard::<Dim2>(id);
        behaviors::announce(id);
    }
    cones::announce();
}
