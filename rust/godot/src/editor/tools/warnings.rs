//! Reads the stealth nodes' configuration warnings.

use godot::classes::SubViewport;
use godot::classes::node::{DuplicateFlags, ProcessMode};
use godot::prelude::*;

use crate::editor::base::tree::{all_nodes, lineage};
use crate::engine::tree::scene_tree;
use crate::nodes::warnings::STAND_IN;

const METHOD: &str = "get_setup_warnings";

pub fn has_warnings(node: &Gd<Node>) -> bool {
    node.has_method(METHOD)
}

fn warnings_of(node: &Gd<Node>) -> Vec<String> {
    let warnings = node.clone().call(METHOD, &[]).try_to::<PackedStringArray>().unwrap_or_default();
    warnings.as_slice().iter().map(GString::to_string).collect()
}

/// A node judges its set-up only inside a tree. For a scene that is in none, a copy without scripts is put in a
/// world of its own, so that none of the game's code runs and the scene stays as it is.
pub struct Warnings(Option<StandIn>);

struct StandIn {
    original: Gd<Node>,
    copy: Gd<Node>,
    stage: Gd<SubViewport>,
}

impl Warnings {
    pub fn new(root: &Gd<Node>, nodes: &[Gd<Node>]) -> Warnings {
        if root.is_inside_tree() || !nodes.iter().any(has_warnings) {
            return Warnings(None);
        }
        let stand_in = lineage(root).last().and_then(StandIn::new);
        if stand_in.is_none() {
            let text = "StealthLevelTools.audit: the scene tree has not started, so the stealth nodes' own warnings \
                        are left out. Await process_frame first.";
            godot::global::push_warning(vslice![text]);
        }
        Warnings(stand_in)
    }

    pub fn of(&self, node: &Gd<Node>) -> Vec<String> {
        let judge = match &self.0 {
            _ if !has_warnings(node) => None,
            Some(StandIn { original, copy, .. }) => copy.get_node_or_null(&original.get_path_to(node)),
            None => Some(node.clone()),
        };
        judge.iter().flat_map(warnings_of).collect()
    }
}

impl StandIn {
    fn new(original: Gd<Node>) -> Option<StandIn> {
        // While the first scene starts, the root takes no children, but the node that is asking does.
        let is_free = |node: &Gd<Node>| node.is_inside_tree() && node.is_node_ready();
        let root = scene_tree()?.get_root()?.upcast();
        let mut host = if is_free(&root) { root } else { all_nodes(&root).into_iter().find(is_free)? };
        let copy = original.duplicate_node_ex().flags(DuplicateFlags::from_ord(0)).done();
        let mut stage = SubViewport::new_alloc();
        stage.set_use_own_world_3d(true);
        stage.set_process_mode(ProcessMode::DISABLED);
        stage.set_meta(STAND_IN, &true.to_variant());
        stage.add_child(&copy);
        host.add_child(&stage);
        Some(StandIn { original, copy, stage })
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.stage.clone().free();
    }
}
