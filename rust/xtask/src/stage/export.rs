//! Exports a staged project as a release game or a dedicated server for this system, or as a web game.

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

    /// Returns the page of a web game without threads, made from `shell`. Tests are exported too, as text.
    pub fn export_web(&self, template: &Path, shell: &Path) -> Result<PathBuf> {
        self.configure("[editor]\nexport/convert_text_resources_to_binary=false\n")?;
        let preset = "platform=\"Web\"\nexport_filter=\"all_resources\"\nscript_export_mode=0\n\
                      include_filter=\"*.txt, *.md, *.json, *.cfg\"\nexclude_filter=\"\"";
        let options = format!(
            "variant/extensions_support=true\nvariant/thread_support=false\nhtml/custom_html_shell={}",
            quoted(shell)
        );
        self.export_to("index.html", preset, &options, template)
    }

    /// `resources` is the preset's lines that say what is exported.
    fn export_as(&self, name: &str, resources: &str, template: &Path) -> Result<PathBuf> {
        let platform = if cfg!(windows) { "Windows Desktop" } else { "Linux" };
        let preset = format!("platform=\"{platform}\"\n{resources}\ninclude_filter=\"\"\nexclude_filter=\"tests/*\"");
        let options =
            format!("binary_format/architecture=\"{}\"\napplication/modify_resources=false", godot_arch(ARCH));
        self.export_to(&format!("{name}{EXE_SUFFIX}"), &preset, &options, template)
    }

    fn export_to(&self, file: &str, preset: &str, options: &str, template: &Path) -> Result<PathBuf> {
        let presets = format!(
            "[preset.0]\nname=\"Game\"\nrunnable=true\n{preset}\n\
             [preset.0.options]\ncustom_template/release={}\n{options}\n",
            quoted(template)
        );
        files::write(&self.project().join("export_presets.cfg"), presets)?;
        let folder = self.beside(&format!("exported {file}"));
        files::make_folder(&folder)?;
        let mut godot = self.godot();
        godot.args(["--headless", "--export-release", "Game"]).arg(folder.join(file));
        log::demand_clean(&format!("exporting {file}"), &Watch::seconds(600).run(godot)?)?;
        Ok(folder.join(file))
    }
}

fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.to_string_lossy().replace('\\', "/"))
}
