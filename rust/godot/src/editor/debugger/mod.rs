//! The Stealth tab of Godot's debugger. `server/debug/remote.rs` is the game's side.

mod controls;
mod guard_list;
mod mark_list;
mod paint;
mod picture;
mod plot;
mod tab;
mod view;

use std::collections::BTreeMap;

use godot::classes::{EditorDebuggerPlugin, IEditorDebuggerPlugin};
use godot::prelude::*;

use crate::server::debug::remote;
use tab::StealthDebugger;

/// Gives each session of the debugger a tab, and hands it its game's messages.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorDebuggerPlugin)]
pub struct StealthDebuggerPlugin {
    tabs: BTreeMap<i32, Gd<StealthDebugger>>,
    base: Base<EditorDebuggerPlugin>,
}

#[godot_api]
impl IEditorDebuggerPlugin for StealthDebuggerPlugin {
    fn setup_session(&mut self, session_id: i32) {
        let Some(mut session) = self.base_mut().get_session(session_id) else { return };
        let tab = StealthDebugger::create(session.clone());
        session.add_session_tab(&tab);
        // As the last of a dozen tabs it would lie behind the arrows, so it follows Stack Trace and Errors.
        tab.get_parent().into_iter().for_each(|mut tabs| tabs.move_child(&tab, 2));
        self.tabs.insert(session_id, tab);
    }

    fn has_capture(&self, capture: GString) -> bool {
        capture == remote::CAPTURE
    }

    fn capture(&mut self, message: GString, data: VarArray, session_id: i32) -> bool {
        let tab = self.tabs.get_mut(&session_id).filter(|tab| tab.is_instance_valid() && message == remote::ENTRIES);
        tab.map(|tab| tab.bind_mut().receive(&data)).is_some()
    }
}

impl StealthDebuggerPlugin {
    /// The editor would free them only at the end of the frame, when the library may have been unloaded.
    pub fn free_tabs(&mut self) {
        for (id, tab) in std::mem::take(&mut self.tabs).into_iter().filter(|(_, tab)| tab.is_instance_valid()) {
            self.base_mut().get_session(id).into_iter().for_each(|mut session| session.remove_session_tab(&tab));
            tab.free();
        }
    }
}
