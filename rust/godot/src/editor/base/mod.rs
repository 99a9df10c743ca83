//! What every level tool stands on: the selection, its bounds, the level's geometry, undo and drawing.

pub mod convert;
pub mod drawing;
pub mod flat;
pub mod geometry;
pub mod parts;
pub mod routes;
pub mod selection;
pub mod tree;
pub mod undo;
pub mod widgets;

use godot::classes::{EditorInterface, InputEvent, InputEventKey, Texture2D};
use godot::global::Key;
use godot::prelude::*;

/// What a tool did, and what it has to say about the rest.
#[derive(Default)]
pub struct Report {
    /// How many nodes were moved or added.
    pub count: usize,
    pub notes: Vec<String>,
}

impl Report {
    /// Nothing was done, for this reason.
    pub fn refusal(note: impl Into<String>) -> Report {
        Report { count: 0, notes: vec![note.into()] }
    }

    /// Adds one note about several nodes, if there are any.
    pub fn note_about(&mut self, names: &[String], what: &str) {
        const NAMED: usize = 3;
        match names.len() {
            0 => {}
            1..=NAMED => self.notes.push(format!("{}: {what}", names.join(", "))),
            all => self.notes.push(format!("{} and {} more: {what}", names[..NAMED].join(", "), all - NAMED)),
        }
    }
}

/// "1 node", "2 nodes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn editor_icon(name: &str) -> Option<Gd<Texture2D>> {
    EditorInterface::singleton().get_editor_theme()?.get_icon(name, "EditorIcons")
}

pub fn is_escape(event: &Gd<InputEvent>) -> bool {
    pressed_key(event) == Some(Key::ESCAPE)
}

/// A key that went down with no modifier.
pub fn pressed_key(event: &Gd<InputEvent>) -> Option<Key> {
    let key = event.clone().try_cast::<InputEventKey>().ok()?;
    (key.is_pressed() && key.get_modifiers_mask().ord() == 0).then(|| key.get_keycode())
}
