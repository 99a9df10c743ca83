//! Exports a staged project as a release game, or a dedicated server, for this system.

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
        self.export_as("game", "export_filter=\"all_resources\"", template)
    }

    /// Returns the program of a dedicated server, with the visuals of every file stripped but those in `kept`.
    pub fn export_server(&self, template: &Path, kept: &[&str]) -> Result<PathBuf> {
        let kept: String = kept.iter().map(|file| format!(", \"res://{file}\": \"keep\"")).collect();
        let resources = format!(
            "dedicated_server=true\nexport_filter=\"customized\"\ncustomized_files={{\"res://\": \"strip\"{kept}}}"
        );
        self.export_as("server", &resources, template)
    }

    /// `resources` is the preset's lines that say what is exported.
    fn export_as(&self, name: &str, resources: &str, template: &Path) -> Result<PathBuf> {
        let platform = if cfg!(windows) { "Windows Desktop" } else { "Linux" };
        let template = template.to_string_lossy().replace('\\', "/");
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\n\
             runnable=true\n{resources}\ninclude_filter=\"\"\nexclude_filter=\"tests/*\"\n\
             [preset.0.options]\ncustom_template/release=\"{template}\"\n\
             binary_format/architecture=\"{}\"\napplication/modify_resources=false\n",
            godot_arch(ARCH)
        );
        files::write(&self.project().join("export_presets.cfg"), preset)?;
        let folder = self.beside(&format!("exported {name}"));
        files::make_folder(&folder)?;
        let game = folder.join(format!("{name}{EXE_SUFFIX}"));
        let mut godot = self.godot();
        godot.args(["--headless", "--export-release", "Game"]).arg(&game);
        log::demand_clean(&format!("exporting the {name}"), &Watch::seconds(600).run(godot)?)?;
        Ok(game)
    }
}
