//! Tells whether a node that leaves the tree is about to be freed.
//!
//! A guard that is only reparented keeps what it sees, so leaving the tree ends no sighting by itself. But by the time
//! that a node is freed, much of its scene has been, and handlers would find that gone. So sightings end as early as it
//! is known that they must.

use godot::prelude::*;

use crate::engine::convert::{id_of, object_of};
use crate::engine::tree;
use crate::server::with;

/// How many of a node and its ancestors had an owner as it entered the tree. A scene that is being freed gives up the
/// nodes that it owns before it leaves the tree, and one that is only removed does so afterwards.
#[derive(Clone, Copy, Default)]
pub struct OwnerCount(u8);

impl OwnerCount {
    pub fn of(node: &Gd<Node>) -> OwnerCount {
        OwnerCount(tree::lineage(node).filter(|node| node.get_owner().is_some()).take(u8::MAX.into()).count() as u8)
    }
}

/// For a node that is leaving the tree: runs `end` now or within this frame, if the node turns out to go for good.
pub fn if_for_good(node: &Gd<Node>, at_entry: OwnerCount, end: impl Fn() + Send + Sync + 'static) {
    let (id, scene) = (id_of(node), node.get_tree().get_current_scene().map(|scene| id_of(&scene)));
    let is_doomed = move |node: &Gd<Node>| {
        let is_old_scene = |node: &Gd<Node>| Some(id_of(node)) == scene && node.get_parent().is_none();
        tree::lineage(node).any(|node| node.is_queued_for_deletion() || is_old_scene(&node))
    };
    if is_doomed(node) || OwnerCount::of(node).0 < at_entry.0 {
        return end();
    }
    let check = move |_: &[&Variant]| {
        if object_of::<Node>(id).is_some_and(|node| !node.is_inside_tree() && is_doomed(&node)) {
            end();
        }
    };
    Callable::from_sync_fn("end_stealth_sightings", check).call_deferred(&[]);
}

/// False while the game quits, when nothing is announced.
pub fn is_game_running() -> bool {
    with(|server| server.driver.is_running()) == Some(true)
}
