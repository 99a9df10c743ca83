//! Hands the help pages to `cargo xtask reference`. Godot's `--doctool` lists an extension's members, but not the
//! text that the extension gives the editor.

use std::path::PathBuf;

pub fn write_if_asked() {
    let Some(folder) = std::env::var_os("STEALTH_KIT_HELP_FOLDER").map(PathBuf::from) else { return };
    for page in godot::docs::__gather_xml_docs() {
        let class = page.split("<class name=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap_or_default();
        let path = folder.join(class).with_extension("xml");
        if let Err(error) = std::fs::write(&path, page.trim_start()) {
            crate::engine::report::error(format_args!("Cannot write {}: {error}", path.display()));
        }
    }
}
