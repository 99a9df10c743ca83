//! Exports a staged project as a release game for this system.

use super::Stage;
use crate::library::godot_arch;
use crate::process::Watch;
use crate::{files, log};
use anyhow::Result;
use std::env::consts::{ARCH, EXE_SUFFIX};
use std::path::{Path, PathBuf};

pub const NO_TEMPLATE: &str = "Godot's release export template was not found. On Linux and Windows, install it \
                               under Editor > Manage Export Templates";

impl Stage<'_> {
    /// Returns the game's program, which always starts the main scene and reads an override.cfg beside it.
    pub fn export(&self, template: &Path) -> Result<PathBuf> {
        let platform = if cfg!(windows) { "Windows Desktop" } else { "Linux" };
        let template = template.to_string_lossy().replace('\\', "/");
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\n\
             runnable=true\nexport_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"tests/*\"\n\
             [preset.0.options]\ncustom_template/release=\"{template}\"\n\
             binary_format/architecture=\"{}\"\napplication/modify_resources=false\n",
            godot_arch(ARCH)
        );
        files::write(&self.project().join("export_presets.cfg"), preset)?;
        files::make_folder(&self.beside("export"))?;
        let game = self.beside("export").join(format!("game{EXE_SUFFIX}"));
        let mut godot = self.godot();
        godot.args(["--headless", "--export-release", "Game"]).arg(&game);
        log::demand_clean("exporting the game", &Watch::seconds(600).run(godot)?)?;
        Ok(game)
    }
}
