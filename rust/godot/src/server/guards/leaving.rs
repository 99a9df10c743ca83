//! Tells whether a node that leaves the tree is about to be freed.
//!
//! A guard that is only reparented keeps what it sees, so leaving the tree ends no sighting by itself. But by the time
//! that a node is freed, much of its scene has been, and handlers would find that gone. So sightings end as early as it
//! is known that they must.

use godot::prelude::*;
use stealth_core::Id;

use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim, Dim2, Dim3, callable, tree};
use crate::server::{next_tick, with};

const NOTIFIER: &str = "StealthExitNotifier";

/// A scene that is being freed gives up its nodes before it leaves the tree, while one that is only removed keeps them.
fn owns_nodes(scene: &Gd<Node>) -> bool {
    tree::children(scene).any(|child| child.get_owner().as_ref() == Some(scene))
}

/// Whether it or an ancestor is queued for deletion.
fn is_queued(node: &Gd<Node>) -> bool {
    tree::lineage(node).any(|node| node.is_queued_for_deletion())
}

/// The scene that owns the node, if any.
pub fn owner_of(node: &Gd<Node>) -> Id {
    node.get_owner().filter(owns_nodes).map_or(Id::NONE, |owner| id_of(&owner))
}

/// For a node that is leaving the tree: runs `end` now or within this frame, if the node turns out to go for good.
pub fn if_for_good(node: &Gd<Node>, owner_at_entry: Id, end: impl Fn() + Send + Sync + 'static) {
    let (id, scene) = (id_of(node), node.get_tree().get_current_scene().map(|scene| id_of(&scene)));
    let is_doomed = move |node: &Gd<Node>| {
        is_queued(node) || tree::lineage(node).last().is_some_and(|top| Some(id_of(&top)) == scene)
    };
    if is_doomed(node) || object_of(owner_at_entry).is_some_and(|owner| !owns_nodes(&owner)) {
        return end();
    }
    let check = move |_: &[&Variant]| {
        if object_of::<Node>(id).is_some_and(|node| !node.is_inside_tree() && is_doomed(&node)) {
            end();
        }
    };
    callable::from_fn("end_stealth_sightings", check).call_deferred(&[]);
}

/// Has `end` called with each scene above the node that was instantiated by itself, such as a level, as that begins to
/// leave the tree for good. An empty internal child tells of that, since the last child is the first to leave.
pub fn watch_scenes_above(node: &Gd<Node>, end: fn(&Gd<Node>)) {
    let is_body = |node: &Gd<Node>| Dim3::collider_kind(node).or_else(|| Dim2::collider_kind(node)).is_some();
    let is_scene = |node: &Gd<Node>| node.get_owner().is_none() && !node.get_scene_file_path().is_empty();
    let lacks_notifier = |scene: &Gd<Node>| !scene.has_node(NOTIFIER);
    for scene in tree::lineage(node).skip(1).filter(|node| is_scene(node) && !is_body(node) && lacks_notifier(node)) {
        // A scene refuses children while it enters the tree.
        next_tick(id_of(&scene), move |scene: Gd<Node>| {
            if scene.is_inside_tree() && lacks_notifier(&scene) {
                add_notifier(scene, end);
            }
        });
    }
}

fn add_notifier(scene: Gd<Node>, end: fn(&Gd<Node>)) {
    let id = id_of(&scene);
    let owned_nodes = owns_nodes(&scene);
    let on_exit = move |_: &[&Variant]| {
        let Some(scene) = object_of::<Node>(id).filter(|_| is_game_running()) else { return };
        if owned_nodes && !owns_nodes(&scene)
            || scene.get_tree().get_current_scene().as_ref() == Some(&scene)
            || is_queued(&scene)
        {
            end(&scene);
        }
    };
    let mut notifier = Node::new_alloc();
    notifier.set_name(NOTIFIER);
    notifier.connect("tree_exiting", &callable::from_fn("end_stealth_sightings", on_exit));
    tree::add_silently(&scene, &notifier);
}

/// False while the game quits, when nothing is announced.
pub fn is_game_running() -> bool {
    with(|server| server.driver.is_running()) == Some(true)
}
