//! Keeps the warning signs of the scene dock true. The editor asks a node for its warnings only when that node
//! changes, but a guard's also depend on the player, its route and the navigation mesh.

use std::time::{Duration, Instant};

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::base::tree::{all_nodes, edited_scene};
use super::tools::warnings::has_warnings;
use crate::engine::navigation::Navigator;
use crate::engine::{Dim2, Dim3};

const PAUSE: Duration = Duration::from_millis(250);
/// A warning may search the whole scene, so a level with many guards is gone through over several frames.
const PER_FRAME: usize = 4;

/// Changes with an undo step, with the number of nodes, and with a bake.
type Revision = (InstanceId, u64, i32, [Option<u32>; 2]);

#[derive(Default)]
pub struct WarningRefresher {
    looked: Option<Instant>,
    revision: Option<Revision>,
    waiting: Vec<Gd<Node>>,
}

impl WarningRefresher {
    /// Does a frame's work.
    pub fn step(&mut self) {
        if self.waiting.is_empty() && self.looked.is_none_or(|looked| looked.elapsed() > PAUSE) {
            self.looked = Some(Instant::now());
            self.look();
        }
        let rest = self.waiting.len().saturating_sub(PER_FRAME);
        self.waiting
            .drain(rest..)
            .filter(Gd::is_instance_valid)
            .for_each(|mut node| node.update_configuration_warnings());
    }

    fn look(&mut self) {
        let Some(scene) = edited_scene() else { return };
        let revision = revision(&scene);
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.waiting = all_nodes(&scene).into_iter().filter(has_warnings).collect();
        }
    }
}

fn revision(scene: &Gd<Node>) -> Option<Revision> {
    fn baked<D: Navigator>(scene: &Gd<Node>) -> Option<u32> {
        D::map_of(scene).map(|map| D::map_version(&map))
    }
    let manager = EditorInterface::singleton().get_editor_undo_redo()?;
    let history = manager.get_history_undo_redo(manager.get_object_history_id(scene))?;
    let nodes = scene.is_inside_tree().then(|| scene.get_tree().get_node_count())?;
    Some((scene.instance_id(), history.get_version(), nodes, [baked::<Dim3>(scene), baked::<Dim2>(scene)]))
}
