//! Which nodes a tool may change.

use godot::classes::EditorInterface;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Report;
use super::tree::{cast, edited_scene_of, level_of, lineage};

/// The nodes that are selected in the editor.
pub fn selected() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map(|selection| selection.get_selected_nodes().iter_shared().collect()).unwrap_or_default()
}

/// Selects the nodes. One inside a closed instance is stood in for by that instance.
pub fn select(nodes: &[Gd<Node>]) {
    let Some(mut selection) = EditorInterface::singleton().get_selection() else { return };
    selection.clear();
    for node in nodes.iter().filter(|node| edited_scene_of(node).is_some()) {
        lineage(node).find(is_saved).inspect(|node| selection.add_node(node));
    }
}

/// Whether a change to the node is saved with the open scene. Nodes outside that scene are their script's business.
pub fn is_saved(node: &Gd<Node>) -> bool {
    let Some(scene) = edited_scene_of(node) else { return true };
    let mut node = node.clone();
    while node != scene {
        match node.get_owner() {
            Some(owner) if owner == scene || scene.is_editable_instance(&owner) => node = owner,
            _ => return false,
        }
    }
    true
}

/// Those of `nodes` that can be moved, each once. A node under another moves with it, and so is left out.
pub fn movable(nodes: &[Gd<Node>], report: &mut Report) -> Vec<Gd<Node3D>> {
    const REASONS: [&str; 4] = [
        "not a 3D node, so left out.",
        "not saved with this scene, so left out. Select the instance itself, or turn on Editable Children.",
        "locked, so left out.",
        "in another level than the first node, so left out.",
    ];
    let mut refused: [Vec<String>; 4] = Default::default();
    let (mut level, mut kept, mut ids) = (None, Vec::new(), FxHashSet::default());
    for node in nodes {
        let reason = match cast::<Node3D>(node) {
            None => 0,
            Some(_) if !is_saved(node) => 1,
            Some(_) if node.has_meta("_edit_lock_") && edited_scene_of(node).is_some() => 2,
            Some(_) if *level.get_or_insert_with(|| level_of(node)) != level_of(node) => 3,
            Some(spatial) => {
                kept.extend(ids.insert(node.instance_id()).then_some(spatial));
                continue;
            }
        };
        refused[reason].push(node.get_name().to_string());
    }
    refused.iter().zip(REASONS).for_each(|(names, reason)| report.note_about(names, reason));
    kept.retain(|node| !lineage(&node.clone().upcast()).skip(1).any(|above| ids.contains(&above.instance_id())));
    kept
}
