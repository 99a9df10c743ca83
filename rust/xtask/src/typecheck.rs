//! `cargo xtask typecheck`: shipped GDScript must declare every type.

use crate::engine::Engine;
use crate::library::{self, Profile};
use crate::options::Options;
use crate::process::{Run, Watch};
use crate::stage::Stage;
use crate::workspace::ADDON;
use crate::{files, log};
use anyhow::{Result, ensure};

/// Godot spares addons by default: through `exclude_addons` up to 4.5, and `directory_rules` since.
const STRICT: &str = "[debug]\ngdscript/warnings/untyped_declaration=2\n\
                      gdscript/warnings/exclude_addons=false\ngdscript/warnings/directory_rules={}\n";
const LOADER: &str = include_str!("../godot/load_all.gd");

pub fn run(mut options: Options) -> Result<()> {
    let no_build = options.flag("--no-build");
    options.finish(0)?;
    let engine = Engine::find()?;
    let stage = Stage::new(&engine, &library::build(Profile::Dev, no_build)?)?;
    stage.import()?;
    stage.configure(STRICT)?;

    // Scenes and resources too, since they can have scripts built in.
    let mut shipped = files::list(&stage.project(), &["tests", ".godot"])?;
    shipped.retain(|file| [".gd", ".tscn", ".tres"].iter().any(|extension| file.ends_with(extension)));
    let run = load(&stage, &shipped)?;
    log::demand_clean("checking types", &run)?;
    ensure!(run.lines.iter().any(|line| line == "@@ done"), "the check ended early\n{}", log::excerpt(&run.lines));

    // Godot ignores settings that it does not know, so a renamed one would let everything pass.
    let untyped = format!("{ADDON}/untyped.gd");
    files::write(&stage.project().join(&untyped), "extends Node\nvar speed = 1\n")?;
    let messages = log::messages(&load(&stage, &[untyped])?.lines);
    let refused = messages.iter().any(|message| message.contains("\"speed\" has no static type"));
    ensure!(refused, "Godot {} accepted an untyped script, so the check proves nothing", engine.version);

    println!("{} scripts, scenes and resources are statically typed", shipped.len());
    Ok(())
}

fn load(stage: &Stage, resources: &[String]) -> Result<Run> {
    files::write(&stage.project().join("load_all.gd"), LOADER)?;
    files::write(&stage.project().join("load_all.txt"), resources.join("\n"))?;
    let mut godot = stage.godot();
    godot.args(["--headless", "--script", "res://load_all.gd"]);
    Watch::seconds(300).run(godot)
}
