//! Questions about a scene, which need not be inside a tree.

use godot::classes::{EditorInterface, ResourceLoader, SubViewport};
use godot::prelude::*;
use stealth_core::glam::Affine3A;

use super::convert::from_transform3;
use crate::engine::tree::in_editor;
pub use crate::engine::tree::lineage;

/// The scene that is open in the editor. Exported games have no editor classes, so nothing else may ask for it.
pub fn edited_scene() -> Option<Gd<Node>> {
    in_editor().then(|| EditorInterface::singleton().get_edited_scene_root()).flatten()
}

/// The open scene, if `node` is part of it.
pub fn edited_scene_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    edited_scene().filter(|scene| scene == node || scene.is_ancestor_of(node))
}

/// The file that the node is an instance of, then those which that scene inherits from.
pub fn scene_files(node: &Gd<Node>) -> impl Iterator<Item = GString> + use<> {
    let base_of = |file: &GString| {
        let scene = ResourceLoader::singleton().exists(file).then(|| try_load::<PackedScene>(file).ok())??;
        let state = scene.get_state().filter(|state| state.get_node_count() > 0)?;
        Some(state.get_node_instance(0)?.get_path())
    };
    std::iter::successors(Some(node.get_scene_file_path()).filter(|file| !file.is_empty()), base_of)
}

/// The top of the level that `node` is in: the open scene, the nearest viewport, or else its last ancestor.
pub fn level_of(node: &Gd<Node>) -> Gd<Node> {
    let scene = edited_scene();
    let is_top = |node: &Gd<Node>| Some(node) == scene.as_ref() || node.get_parent().is_none() || starts_world(node);
    lineage(node).find(is_top).unwrap_or_else(|| node.clone())
}

fn starts_world(node: &Gd<Node>) -> bool {
    cast::<SubViewport>(node).is_some_and(|view| view.is_using_own_world_3d() || view.get_world_3d().is_some())
}

/// `root` and all below it, in tree order.
pub fn all_nodes(root: &Gd<Node>) -> Vec<Gd<Node>> {
    collect(root, |_| true)
}

/// The same, without viewports that have a 3D world of their own.
pub fn world_nodes(root: &Gd<Node>) -> Vec<Gd<Node>> {
    collect(root, |node| !starts_world(node))
}

fn collect(root: &Gd<Node>, enters: impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let (mut nodes, mut waiting) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = waiting.pop() {
        waiting.extend((0..node.get_child_count()).rev().filter_map(|index| node.get_child(index)).filter(&enters));
        nodes.push(node);
    }
    nodes
}

pub fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

/// The node's transform in the level.
pub fn place(node: &Gd<Node3D>) -> Affine3A {
    if node.is_inside_tree() {
        return from_transform3(node.get_global_transform());
    }
    parent_place(node) * from_transform3(node.get_transform())
}

/// The same for a node of either dimension.
pub fn spatial_place(node: &Gd<Node>) -> Option<Affine3A> {
    cast(node).as_ref().map(place).or_else(|| cast(node).as_ref().map(super::flat::place))
}

/// The space in which the node's own transform is given.
pub fn parent_place(node: &Gd<Node3D>) -> Affine3A {
    node.get_parent().filter(|_| !node.is_set_as_top_level()).map_or(Affine3A::IDENTITY, |parent| space_of(&parent))
}

/// The space of the node's children.
pub fn space_of(node: &Gd<Node>) -> Affine3A {
    cast::<Node3D>(node).map_or(Affine3A::IDENTITY, |node| place(&node))
}

pub fn is_shown(node: &Gd<Node3D>) -> bool {
    if node.is_inside_tree() {
        return node.is_visible_in_tree();
    }
    lineage(&node.clone().upcast()).map_while(|node| cast::<Node3D>(&node)).all(|node| node.is_visible())
}

/// The node's path from `root`, or the name of `root` itself.
pub fn label(root: &Gd<Node>, node: &Gd<Node>) -> String {
    if root.is_ancestor_of(node) { root.get_path_to(node).to_string() } else { node.get_name().to_string() }
}
