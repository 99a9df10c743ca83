//! Finds nodes whose script is gone. The engine loads such a node with no script and keeps no trace of the one it
//! had, so the scene's file is the only witness.

use godot::classes::{FileAccess, ResourceLoader, ResourceUid};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::editor::base::tree::scene_files;

/// For each scene file, the paths of its nodes with a missing script, and of that script.
#[derive(Default)]
pub struct MissingScripts(FxHashMap<String, Vec<(String, String)>>);

impl MissingScripts {
    /// The nodes, of the scene that `root` was loaded from, whose script is missing, with its path.
    pub fn under(&mut self, root: &Gd<Node>) -> Vec<(Gd<Node>, String)> {
        let mut found = Vec::new();
        for file in scene_files(root) {
            let listed = self.0.entry(file.to_string()).or_insert_with_key(|file| read(file));
            found.extend(
                listed.iter().filter_map(|(node, script)| Some((root.get_node_or_null(node)?, script.clone()))),
            );
        }
        found.retain(|(node, _)| node.get_script().is_none());
        found
    }
}

fn read(scene: &str) -> Vec<(String, String)> {
    if !FileAccess::file_exists(scene) {
        return Vec::new();
    }
    if !scene.ends_with(".tscn") {
        return read_binary(scene);
    }
    let text = FileAccess::get_file_as_string(scene).to_string();
    let (mut missing, mut node, mut found) = (FxHashMap::default(), None, Vec::new());
    for line in text.lines() {
        let field = |name: &str| line.split_once(&format!(" {name}=\""))?.1.split('"').next();
        if line.starts_with("[ext_resource type=\"Script\"") {
            let path = field("path").unwrap_or_default();
            if !exists(scene, field("uid").unwrap_or_default(), path) {
                missing.insert(field("id").unwrap_or_default(), path);
            }
        } else if line.starts_with("[node ") {
            let name = field("name").unwrap_or_default();
            node = Some(field("parent").map_or(".".to_owned(), |parent| format!("{parent}/{name}")));
        } else if let Some(id) = line.strip_prefix("script = ExtResource(\"").and_then(|rest| rest.split('"').next()) {
            found.extend(node.clone().zip(missing.get(id).map(|path| path.to_string())));
        }
    }
    found
}

/// A binary scene tells which scripts it needs but not for which node, so they are laid on its root.
fn read_binary(scene: &str) -> Vec<(String, String)> {
    let dependencies = ResourceLoader::singleton().get_dependencies(scene);
    let missing = dependencies.as_slice().iter().map(GString::to_string).filter_map(|entry| {
        let (uid, path) = (entry.split("::").next()?, entry.rsplit("::").next()?);
        let is_script = path.ends_with(".gd") || path.ends_with(".cs");
        (is_script && !exists(scene, uid, path)).then(|| (".".to_owned(), path.to_owned()))
    });
    missing.collect()
}

/// A script that has been moved is still found by its UID.
fn exists(scene: &str, uid: &str, path: &str) -> bool {
    let uids = ResourceUid::singleton();
    let moved = Some(uids.text_to_id(uid)).filter(|id| uids.has_id(*id)).map(|id| uids.get_id_path(id));
    let path = if path.contains("://") { path.into() } else { GString::from(scene).get_base_dir().path_join(path) };
    moved.into_iter().chain([path]).any(|path| FileAccess::file_exists(&path))
}
