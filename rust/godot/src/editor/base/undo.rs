//! Changes to a scene. In the open scene each is one undo step; anywhere else it is simply made.
//!
//! Steps hold only the engine's own methods and properties, so they still work after the library is reloaded.

use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

use super::tree::edited_scene_of;

/// A property's value before and after a step.
pub struct Change {
    pub object: Gd<Object>,
    pub property: StringName,
    pub before: Variant,
    pub after: Variant,
}

impl Change {
    pub fn to(object: Gd<Object>, property: &str, after: Variant) -> Change {
        Change { before: object.get(property), object, property: property.into(), after }
    }
}

/// Makes the changes, which concern the scene of `context`.
pub fn change(action: &str, context: &Gd<Node>, changes: &[Change]) {
    if changes.is_empty() {
        return;
    }
    let Some(mut history) = begin(action, context) else {
        return changes.iter().for_each(|change| change.object.clone().set(&change.property, &change.after));
    };
    for Change { object, property, before, after } in changes {
        history.add_do_property(object, property, after);
        history.add_undo_property(object, property, before);
    }
    history.commit_action();
}

/// Adds `children` to `parent`. They and the nodes in `also_owned` will be saved with its scene.
pub fn add(action: &str, parent: &Gd<Node>, children: &[Gd<Node>], also_owned: &[Gd<Node>]) {
    let owner = edited_scene_of(parent).or_else(|| parent.get_owner()).unwrap_or_else(|| parent.clone());
    let owned = children.iter().chain(also_owned);
    let Some(mut history) = begin(action, parent) else {
        children.iter().for_each(|child| parent.clone().add_child_ex(child).force_readable_name(true).done());
        return owned.filter(|node| node.is_instance_valid()).for_each(|node| node.clone().set_owner(&owner));
    };
    for child in children {
        history.add_do_method(parent, "add_child", vslice![*child, true]);
        history.add_do_reference(child);
        history.add_undo_method(parent, "remove_child", vslice![*child]);
    }
    owned.for_each(|node| history.add_do_method(node, "set_owner", vslice![owner]));
    history.commit_action();
}

fn begin(action: &str, context: &Gd<Node>) -> Option<Gd<EditorUndoRedoManager>> {
    let scene = edited_scene_of(context)?;
    let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
    history.create_action_ex(action).custom_context(&scene).done();
    // A resource in a file of its own would otherwise go to another history than the node that uses it.
    history.force_fixed_history();
    Some(history)
}
