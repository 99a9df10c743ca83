use godot::classes::editor_plugin::{AfterGuiInput, DockSlot};
use godot::classes::{Camera3D, Control, EditorPlugin, IEditorPlugin, InputEvent};
use godot::prelude::*;

use super::base::tree::{all_nodes, cast, edited_scene};
use super::debugger::StealthDebuggerPlugin;
use super::dock::StealthDock;
use super::gizmos::{Canvas, StealthGizmos, has_gizmo};
use super::warning_refresher::WarningRefresher;

const MENU_ITEM: &str = "Stealth Kit Dock";

/// Adds the dock, the gizmos and the debugger's tab. The editor makes one when the library loads, and frees it before
/// the library is unloaded, so whatever points into the library must be gone by the end of `exit_tree`.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct StealthEditorPlugin {
    dock: Option<Gd<StealthDock>>,
    gizmos: Option<Gd<StealthGizmos>>,
    debugger: Option<Gd<StealthDebuggerPlugin>>,
    canvas: Canvas,
    warning_refresher: WarningRefresher,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for StealthEditorPlugin {
    fn get_plugin_name(&self) -> GString {
        "Stealth Kit".into()
    }

    fn enter_tree(&mut self) {
        let (dock, gizmos) = (StealthDock::create(), StealthGizmos::create());
        (self.dock, self.gizmos) = (Some(dock.clone()), Some(gizmos.clone()));
        let debugger = self.debugger.insert(StealthDebuggerPlugin::new_gd()).clone();
        let mut base = self.base_mut();
        // Beside the inspector there is no room for another tab.
        base.add_control_to_dock(DockSlot::LEFT_BR, &dock);
        base.add_tool_menu_item(MENU_ITEM, &dock.callable("_reveal"));
        base.add_debugger_plugin(&debugger);
        base.add_node_3d_gizmo_plugin(&gizmos);
        base.set_input_event_forwarding_always_enabled();
        base.set_force_draw_over_forwarding_enabled();
        // After a reload of the library, the open scene's nodes have asked for their gizmos long ago.
        let open = edited_scene().iter().flat_map(all_nodes).filter(has_gizmo).collect::<Vec<_>>();
        for mut node in open.iter().filter_map(cast::<Node3D>) {
            node.clear_gizmos();
            node.update_gizmos();
        }
    }

    fn exit_tree(&mut self) {
        let (dock, gizmos, debugger) = (self.dock.take(), self.gizmos.take(), self.debugger.take());
        let mut base = self.base_mut();
        base.remove_tool_menu_item(MENU_ITEM);
        if let Some(mut debugger) = debugger {
            debugger.bind_mut().free_tabs();
            base.remove_debugger_plugin(&debugger);
        }
        gizmos.inspect(|gizmos| base.remove_node_3d_gizmo_plugin(gizmos));
        if let Some(dock) = dock.filter(Gd::is_instance_valid) {
            base.remove_control_from_docks(&dock);
            dock.free();
        }
    }

    fn process(&mut self, _delta: f64) {
        self.warning_refresher.step();
        let stale = self.gizmos.as_mut().map(|gizmos| gizmos.bind_mut().watch.stale()).unwrap_or_default();
        stale.iter().filter_map(cast::<Node3D>).for_each(|mut node| node.update_gizmos());
        if !self.canvas.watch.stale().is_empty() {
            self.base().update_overlays();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<Node2D>().is_ok_and(|node| has_gizmo(&node.upcast()))
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let Some(mut overlay) = overlay else { return };
        // The 2D view forwards its input only while a node that the plugin handles is selected.
        let handler = self.dock.as_ref().map(|dock| dock.callable("_canvas_input"));
        if let Some(handler) = handler.filter(|handler| !overlay.is_connected("gui_input", handler)) {
            overlay.connect("gui_input", &handler);
        }
        self.canvas.draw(overlay);
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let mut canvas = std::mem::take(&mut self.canvas);
        let used = {
            // An undo step makes the editor ask its plugins about the selection.
            let _unbound = self.base_mut();
            event.is_some_and(|event| canvas.input(event))
        };
        self.canvas = canvas;
        used
    }

    fn forward_3d_gui_input(&mut self, camera: Option<Gd<Camera3D>>, event: Option<Gd<InputEvent>>) -> i32 {
        let (Some(mut dock), Some(camera), Some(event)) = (self.dock.clone(), camera, event) else {
            return AfterGuiInput::PASS.ord();
        };
        let _unbound = self.base_mut();
        if dock.bind_mut().view_input(&camera, &event) { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }
}
