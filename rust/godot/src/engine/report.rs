//! Messages to the developer. Each names the node, the value and the rule.

use std::fmt::Display;

use godot::classes::Os;
use godot::prelude::*;

use super::tree;

/// The node's path in the scene, or its name or class if it is in none.
pub fn name_of(node: &Gd<Node>) -> String {
    if !node.is_inside_tree() {
        let name = node.get_name();
        return if name.is_empty() { node.get_class().to_string() } else { name.to_string() };
    }
    match tree::edited_root(node) {
        Some(root) if root == *node => root.get_name().to_string(),
        Some(root) if root.is_ancestor_of(node) => format!("{}/{}", root.get_name(), root.get_path_to(node)),
        _ => node.get_path().to_string().trim_start_matches("/root/").to_string(),
    }
}

pub fn warn(node: &Gd<Node>, text: impl Display) {
    godot_warn!("{}: {text}", name_of(node));
}

/// Whether to warn about set-ups that cannot work. A release game does not.
pub fn is_debug_run() -> bool {
    Os::singleton().is_debug_build()
}
