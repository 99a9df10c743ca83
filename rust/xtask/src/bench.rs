//! `cargo xtask bench`: criterion on the core, then the benchmark scene on both physics engines.

use crate::engine::Engine;
use crate::library::{self, Profile};
use crate::options::Options;
use crate::process::{self, Watch};
use crate::stage::{GODOT_PHYSICS, JOLT, NO_TEMPLATE, Stage};
use crate::{files, log, workspace};
use anyhow::Result;

/// A release game buffers its output otherwise, and results would show only at the end.
const SETTINGS: &str = "[application]\nrun/main_scene=\"res://benchmark/main.tscn\"\nrun/flush_stdout_on_print=true\n";

pub fn run(mut options: Options) -> Result<()> {
    let (no_criterion, no_build) = (options.flag("--no-criterion"), options.flag("--no-build"));
    let forwarded = options.forwarded();
    let filters = options.finish(usize::MAX)?;

    let engine = Engine::find()?;
    if !no_criterion {
        process::run(workspace::cargo().args(["bench", "--package", "stealth-core"]))?;
    }
    let stage = Stage::new(&engine, &library::build(Profile::Release, no_build)?)?;
    stage.import()?;
    stage.configure(SETTINGS)?;
    let game = engine.release_template().map(|template| stage.export(&template)).transpose()?;
    if game.is_none() {
        println!("{NO_TEMPLATE}. Running in the editor binary, where GDScript and the engine are slower.");
    }

    for (title, physics) in [("Godot Physics", GODOT_PHYSICS), ("Jolt", JOLT)] {
        println!("\n{title}, {}", if game.is_some() { "release export" } else { "editor binary" });
        let (mut command, overrides) = match &game {
            Some(game) => (stage.isolated(game), game.with_file_name("override.cfg")),
            None => (stage.godot(), stage.project().join("override.cfg")),
        };
        files::write(&overrides, physics)?;
        command.args(["--headless", "--fixed-fps", "60", "--"]).args(&filters).args(&forwarded);
        log::demand_clean("the benchmark", &Watch::seconds(3600).echoed().run(command)?)?;
    }
    Ok(())
}
