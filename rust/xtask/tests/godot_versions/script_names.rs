//! The engine's names in shipped scripts and scenes. `cargo xtask typecheck` shows that one version has them all.

use crate::api::{self, GLOBAL, VERSIONS};
use crate::{captures, sources};
use std::collections::BTreeSet;

const SHIPPED: [&str; 3] = ["addons/stealth_kit", "godot_project/demo", "godot_project/benchmark"];

/// The versions that lack a name which another version has in one of these classes.
fn lacking(classes: &BTreeSet<&str>, name: &str) -> Vec<&'static str> {
    let lacking = api::lacking(|api| classes.iter().any(|class| api.member(class, name).is_some()));
    if lacking.len() == VERSIONS.len() { Vec::new() } else { lacking }
}

/// Types are not inferred: a word may belong to any class that the script names, or to any built-in type.
fn in_script(text: &str) -> Vec<String> {
    let code: String = text.lines().flat_map(|line| [line.split('#').next().unwrap(), "\n"]).collect();
    let words: BTreeSet<_> = captures(r"([A-Za-z_]\w*)", &code).into_iter().collect();
    let declared = captures(r"\b(?:var|const|func|signal|enum|class|for) (\w+)", &code);
    let mut classes: BTreeSet<_> = words.iter().copied().filter(|word| word.starts_with(char::is_uppercase)).collect();
    classes.extend(VERSIONS[0].builtins.iter().map(String::as_str).chain([GLOBAL, "SceneTree", "Viewport"]));
    let used = words.iter().filter(|word| !declared.contains(word));
    used.filter_map(|word| fault(word, lacking(&classes, word))).collect()
}

/// Each node's or resource's class, and the properties that are set on it.
fn in_scene(text: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for section in text.split("\n[") {
        let Some(&class) = captures(r#"\A.* type="(\w+)""#, section).first() else { continue };
        faults.extend(fault(class, lacking(&[GLOBAL].into(), class)));
        let properties = captures(r"\n(\w+) = ", section).into_iter();
        faults.extend(properties.filter_map(|name| fault(name, lacking(&[class].into(), name))));
    }
    faults
}

fn fault(name: &str, lacking: Vec<&str>) -> Option<String> {
    (!lacking.is_empty()).then(|| format!("{name} is not in {}", lacking.join(", ")))
}

fn in_shipped(extension: &str, check: fn(&str) -> Vec<String>) -> Vec<String> {
    let files = SHIPPED.into_iter().flat_map(|folder| sources(folder, extension));
    files.flat_map(|(path, text)| check(&text).into_iter().map(move |fault| format!("{path}: {fault}"))).collect()
}

#[test]
fn shipped_scripts_use_what_every_version_has() {
    assert_eq!(in_shipped("gd", in_script), [""; 0]);
    let script = "extends Node\nfunc _ready():\n\tOS.add_logger(Logger.new())  # No AreaLight3D\n\tget_tree().quit()";
    assert_eq!(in_script(script), ["Logger is not in 4.4", "add_logger is not in 4.4"]);
}

#[test]
fn shipped_scenes_use_what_every_version_has() {
    assert_eq!(in_shipped("tscn", in_scene), [""; 0]);
    let scene = "[gd_scene]\n[node name=\"A\" type=\"AreaLight3D\"]\n[node name=\"B\" type=\"NavigationAgent3D\"]\n\
                 radius = 1\npath_search_max_polygons = 0";
    assert_eq!(in_scene(scene), ["AreaLight3D is not in 4.4, 4.5, 4.6", "path_search_max_polygons is not in 4.4"]);
}
