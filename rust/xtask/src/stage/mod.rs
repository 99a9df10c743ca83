//! Temporary copies of a Godot project. Runs never write to the checkout, and any number can go on at once.

mod export;
mod import;

use crate::addon::libraries::Libraries;
use crate::engine::Engine;
use crate::library::System;
use crate::workspace::{self, ADDON};
use crate::{addon, files};
use anyhow::Result;
pub use export::NO_TEMPLATE;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const GODOT_PHYSICS: &str = "[physics]\n3d/physics_engine=\"GodotPhysics3D\"\n";
pub const JOLT: &str = "[physics]\n3d/physics_engine=\"Jolt Physics\"\n";
/// Keeps the editor from opening the main scene as it starts.
pub const NO_MAIN_SCENE: &str = "[application]\nrun/main_scene=\"\"\n";

pub struct Stage<'a> {
    pub engine: &'a Engine,
    folder: TempDir,
}

impl<'a> Stage<'a> {
    /// godot_project/ with the addon and `library` in it, not yet imported.
    pub fn new(engine: &'a Engine, library: &Path) -> Result<Self> {
        Self::with_libraries(engine, &[(System::host()?, library.to_owned())].into())
    }

    pub fn with_libraries(engine: &'a Engine, libraries: &Libraries) -> Result<Self> {
        let stage = Self { engine, folder: workspace::scratch()? };
        let (root, project) = (workspace::root(), stage.project());
        files::copy_tree(&root.join("godot_project"), &project, &[".godot", ADDON, "override.cfg", "target"])?;
        for (system, library) in libraries {
            files::copy(library, &project.join(ADDON).join(system.addon_path()))?;
        }
        addon::copy_sources(&project)?;
        Ok(stage)
    }

    /// A copy of `project` in the system's temporary folder, with no addon in it.
    pub fn outside(engine: &'a Engine, project: &Path) -> Result<Self> {
        let stage = Self { engine, folder: TempDir::with_prefix("stealth kit ")? };
        files::copy_tree(project, &stage.project(), &[])?;
        Ok(stage)
    }

    pub fn duplicate(&self) -> Result<Self> {
        let copy = Self { engine: self.engine, folder: workspace::scratch()? };
        files::copy_tree(&self.project(), &copy.project(), &[])?;
        Ok(copy)
    }

    pub fn project(&self) -> PathBuf {
        self.beside("project")
    }

    /// A place outside the project that lasts as long as it does.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Appends to project.godot, where the last value wins. The editor would ignore an override.cfg.
    pub fn configure(&self, settings: &str) -> Result<()> {
        let path = self.project().join("project.godot");
        files::write(&path, format!("{}\n{settings}", files::read(&path)?))
    }

    /// Godot, on this project.
    pub fn godot(&self) -> Command {
        self.opened_by(Command::new(&self.engine.path))
    }

    /// Another Godot, on this project.
    pub fn opened_by(&self, godot: Command) -> Command {
        let mut command = self.isolate(godot);
        command.arg("--path").arg(self.project());
        command
    }

    /// A Godot binary with `user://` and editor settings of its own. macOS has no variable for that.
    pub fn isolated(&self, program: &Path) -> Command {
        self.isolate(Command::new(program))
    }

    fn isolate(&self, mut command: Command) -> Command {
        for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA"] {
            command.env(name, self.folder.path());
        }
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }
}
