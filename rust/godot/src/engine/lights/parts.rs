//! Finds the meshes or sprites of a target, whose layers decide which lights fall on it.

use godot::classes::{CanvasLayer, Viewport};
use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::host::DrawnPart;

use super::{Lights, Reader};
use crate::engine::tree;

/// Parts that are drawn alike are listed once.
pub type Parts = SmallVec<[DrawnPart; 2]>;

/// Hidden parts count only when none is shown, as for a player in first person or one that blinks.
pub(super) fn find<D: Lights>(root: &Gd<Node>, reader: &Reader, parts: &mut Parts) {
    parts.clear();
    for shown in [true, false] {
        if parts.is_empty() {
            collect::<D>(root, shown, reader, parts);
        }
    }
    if parts.is_empty() {
        parts.push(D::as_part(root));
    }
}

fn collect<D: Lights>(node: &Gd<Node>, shown: bool, reader: &Reader, parts: &mut Parts) {
    if D::part_visibility(node) == Some(shown) {
        let part = D::as_part(node);
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    for child in tree::children(node).filter(|child| !reader.ignores(child) && !is_drawn_apart(child)) {
        collect::<D>(&child, shown, reader, parts);
    }
}

/// Whether what is under the node is drawn somewhere else, as a HUD is.
fn is_drawn_apart(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<CanvasLayer>().is_ok() || node.clone().try_cast::<Viewport>().is_ok()
}
