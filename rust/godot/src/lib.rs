//! Stealth Kit's GDExtension. Imports point one way: editor, nodes, server, engine, core.

mod editor;
mod engine;
mod help;
mod nodes;
mod server;

use godot::prelude::*;

struct StealthKit;

// SAFETY: this is the library's only entry point.
#[gdextension]
unsafe impl ExtensionLibrary for StealthKit {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            server::open();
            nodes::StealthServer::register();
            help::write_if_asked();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            nodes::StealthServer::unregister();
            server::close();
        }
    }
}
