//! Helpers for the scene tree. The walks allocate nothing.

use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::{ColliderKind, Dim, direct};

/// The node, then its ancestors.
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// Its children, internal ones too.
pub fn children(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let node = node.clone();
    let count = node.get_child_count_ex().include_internal(true).done();
    (0..count).filter_map(move |at| node.get_child_ex(at).include_internal(true).done())
}

/// Calls `visit` with the node and then with everything under it, in tree order.
pub fn walk(node: &Gd<Node>, visit: &mut dyn FnMut(&Gd<Node>)) {
    visit(node);
    children(node).for_each(|child| walk(&child, visit));
}

/// The nearest ancestor that is a collision object and not static.
pub fn body_above<D: Dim>(node: &Gd<Node>) -> Option<Gd<D::Node>> {
    let moves = |kind: ColliderKind| !kind.is_level();
    lineage(node).skip(1).find(|node| D::collider_kind(node).is_some_and(moves))?.try_cast().ok()
}

/// The node, if it lives and is in the tree.
pub fn in_tree<T: Inherits<Node> + super::dim::NodeClass>(node: &Gd<T>) -> Option<&Gd<T>> {
    direct::is_in_tree(node).then_some(node)
}

/// Adds an internal last child to a node in the tree, with no signal. A script on the parent is still notified.
pub fn add_silently(parent: &Gd<Node>, child: &Gd<Node>) {
    let mut emitters = [parent.clone().upcast::<Object>(), parent.get_tree().upcast()]
        .map(|object| (object.is_blocking_signals(), object));
    emitters.iter_mut().for_each(|(_, object)| object.set_block_signals(true));
    parent.clone().add_child_ex(child).internal(InternalMode::BACK).done();
    for (was_blocking, object) in emitters.iter_mut().filter(|(_, object)| object.is_instance_valid()) {
        object.set_block_signals(*was_blocking);
    }
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn is_paused() -> bool {
    scene_tree().is_some_and(|tree| tree.is_paused())
}

/// The scene that is open in the editor, asked of a node in the tree.
pub fn edited_root(node: &Gd<Node>) -> Option<Gd<Node>> {
    in_editor().then(|| node.get_tree().get_edited_scene_root()).flatten()
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
