//! Stealth Kit's GDExtension. Imports point one way: editor, nodes, server, engine, core.

mod editor;
mod engine;
mod help;
mod nodes;
mod server;

use godot::prelude::*;
#[cfg(feature = "gdext-internals")]
use godot::sys;

struct StealthKit;

/// The entry symbol of stealth_kit.gdextension.
#[cfg(feature = "gdext-internals")]
#[unsafe(no_mangle)]
unsafe extern "C" fn stealth_kit_init(
    interface: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: these are the engine's arguments to an entry point.
    unsafe { gdext_rust_init(engine::interface::wrap(interface), library, initialization) }
}

// SAFETY: this is the only extension in the library.
#[cfg_attr(feature = "gdext-internals", gdextension)]
#[cfg_attr(not(feature = "gdext-internals"), gdextension(entry_symbol = stealth_kit_init))]
unsafe impl ExtensionLibrary for StealthKit {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            server::open(nodes::CALLS);
            nodes::StealthServer::register();
            help::write_if_asked();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            nodes::StealthServer::unregister();
            server::close();
            engine::report::flush();
        }
    }
}
