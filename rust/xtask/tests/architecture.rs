//! Holds the extension's imports to the order that docs/architecture.md gives.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import those before it.
const LAYERS: [&str; 4] = ["engine", "server", "nodes", "editor"];
const FEATURES: [&str; 16] = [
    "targets",
    "concealment",
    "guards",
    "hearing",
    "mirror",
    "cones",
    "behaviors",
    "doors",
    "hiding",
    "alarms",
    "evidence",
    "tallies",
    "voices",
    "animation",
    "saves",
    "debug",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The modules that paths in the text name right after `parent`, alone or in braces.
fn named_after<'a>(text: &'a str, parent: &str) -> Vec<&'a str> {
    let first_word = |path: &'a str| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let paths = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap_or_default().split(',').collect(),
        None => vec![rest],
    };
    text.split(parent).skip(1).flat_map(paths).filter_map(first_word).collect()
}

fn wrong_way(folder: &Path, order: &[&str], parent: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (at, module) in order.iter().enumerate() {
        for file in sources(&folder.join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            let mut named = named_after(&text, parent);
            if file == folder.join(module).join("mod.rs") {
                named.extend(named_after(&text, "super::"));
            }
            let later = named.into_iter().filter(|name| order[at + 1..].contains(name));
            found.extend(later.map(|name| format!("{} imports {name}", file.display())));
        }
    }
    found
}

#[test]
fn imports_point_one_way() {
    let root = Path::new("../godot/src");
    assert_eq!(wrong_way(root, &LAYERS, "crate::"), [""; 0]);
    assert_eq!(wrong_way(&root.join("server"), &FEATURES, "server::"), [""; 0]);

    let folders = fs::read_dir(root.join("server")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), FEATURES.len(), "a new feature needs a place in the order");
    let backward: Vec<_> = FEATURES.into_iter().rev().collect();
    assert!(!wrong_way(&root.join("server"), &backward, "server::").is_empty(), "no import was recognised");
}
