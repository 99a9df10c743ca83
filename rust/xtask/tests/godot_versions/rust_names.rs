//! The engine's names that the extension gives as strings.

use crate::api::{self, GLOBAL, VERSIONS};
use crate::{captures, sources};
use std::collections::BTreeSet;

/// Each member that is used by name, after the classes that it is used on.
const MEMBERS: &[(&str, &str)] = &[
    ("BaseButton", "pressed"),
    ("Control", "draw gui_input"),
    ("EditorDebuggerSession", "started"),
    ("EditorFileSystem", "filesystem_changed"),
    ("EditorUndoRedoManager", "history_changed version_changed"),
    ("GeometryInstance3D", "material_override"),
    ("CanvasItem", "material"),
    ("GridMap", "bake_navigation"),
    ("ItemList", "item_activated item_selected multi_selected"),
    ("FileDialog", "file_selected"),
    ("LineEdit", "text_changed"),
    ("MeshInstance3D", "mesh"),
    ("Node", "add_child remove_child set_owner tree_exiting"),
    ("Node2D Node3D", "top_level"),
    ("Node3D", "basis position quaternion rotation rotation_degrees transform"),
    ("Range", "value_changed"),
    ("Resource", "changed"),
    ("SceneTree", "node_added node_removed physics_frame"),
    ("TabContainer", "set_current_tab"),
    ("TileMap TileMapLayer", "tile_set _tile_data_runtime_update"),
    ("Tree", "item_selected nothing_selected"),
    ("Viewport", "is_using_xr"),
];

/// Names that the code looks for at run time and can do without, with the versions whose API lacks them.
const OPTIONAL: [(&str, &str, &[&str]); 4] = [
    ("EditorDock", "make_visible", &["4.4", "4.5"]),
    ("NavigationPathQueryParameters3D", "path_search_max_polygons", &["4.4"]),
    ("CSGShape3D", "_get_root_collision_instance", &["4.4", "4.5", "4.6", "4.7"]),
    ("CSGShape3D", "_update_shape", &["4.4", "4.5", "4.6", "4.7"]),
];

/// Keys of the kit's own dictionaries, which these tests would take for the engine's names.
const OWN_KEYS: [&str; 2] = ["blocker", "id"];

/// The calls that take the name of a class or of a member as their first string.
const BY_NAME: &str = r#"(?:is_class|has_method|has_signal|is_connected|connect|disconnect|callable|call|try_call|call_deferred|native_property|listen|add_do_method|add_undo_method|add_do_property|add_undo_property|\.set|node\.get)\([^"();]*"(\w+)""#;

fn source() -> String {
    let texts = sources("rust/godot/src", "rs").into_iter().map(|(_, text)| text);
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    texts.flat_map(|text| text.lines().filter(is_code).map(|line| format!("{line}\n")).collect::<Vec<_>>()).collect()
}

fn members() -> impl Iterator<Item = (&'static str, &'static str)> {
    let pairs = |(classes, members): (&'static str, &'static str)| {
        classes.split(' ').flat_map(move |class| members.split(' ').map(move |member| (class, member)))
    };
    MEMBERS.iter().copied().flat_map(pairs)
}

#[test]
fn each_member_is_in_every_version() {
    let source = source();
    let always = members().map(|(class, member)| (class, member, &[][..]));
    for (class, member, lacking) in always.chain(OPTIONAL) {
        assert_eq!(api::lacking(|api| api.member(class, member).is_some()), lacking, "{class}.{member}");
        assert!(source.contains(&format!("\"{member}\"")), "{member} is no longer used");
    }
}

/// The strings in calls by name that are neither the kit's own, nor a class of every version, nor listed above.
fn unchecked(source: &str) -> BTreeSet<&str> {
    let snapshots: String =
        sources("godot_project/tests/engine/compatibility/fixtures", "txt").into_iter().map(|(_, text)| text).collect();
    let mut known: BTreeSet<&str> = snapshots.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    known.extend(members().map(|(_, member)| member).chain(OPTIONAL.iter().flat_map(|it| [it.0, it.1])));
    known.extend(OWN_KEYS);
    let is_class = |name: &str| api::lacking(|api| api.member(GLOBAL, name).is_some()).is_empty();
    let is_own_method = |name: &str| source.contains(&format!("fn {name}("));
    let names = captures(BY_NAME, source).into_iter();
    names.filter(|name| !known.contains(name) && !is_class(name) && !is_own_method(name)).collect()
}

#[test]
fn every_call_by_name_is_checked() {
    assert_eq!(unchecked(&source()), BTreeSet::new(), "add these to MEMBERS");
    let added = r#"node.is_class("AreaLight3D"); node.is_class("Node3D"); tree.connect("tree_changed", &it);"#;
    assert_eq!(unchecked(added), ["AreaLight3D", "tree_changed"].into());
}

/// For strings that reach the engine by other ways, such as through a list.
fn in_some_versions_only(source: &str) -> BTreeSet<&str> {
    let names = VERSIONS.each_ref().map(api::Api::names);
    let is_partial = |word: &&str| (1..names.len()).contains(&names.iter().filter(|it| it.contains(word)).count());
    captures(r#""(\w+)""#, source).into_iter().filter(|word| !OWN_KEYS.contains(word)).filter(is_partial).collect()
}

#[test]
fn no_other_string_is_a_name_that_came_or_went() {
    assert_eq!(in_some_versions_only(&source()), ["EditorDock", "make_visible", "path_search_max_polygons"].into());
    assert_eq!(in_some_versions_only(r#"["Logger", "GridMap"]"#), ["Logger"].into());
}
