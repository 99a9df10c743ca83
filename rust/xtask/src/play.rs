//! `cargo xtask demo` and `godot`: run the project.

use crate::engine::Engine;
use crate::engine::display::{self, Xvfb};
use crate::library::{self, Profile};
use crate::options::Options;
use crate::process::Watch;
use crate::stage::Stage;
use crate::{log, process};
use anyhow::{Result, bail};

pub fn demo(mut options: Options) -> Result<()> {
    let headless = options.flag("--headless") || !display::at_hand();
    // Release by default, since the benchmark can be started from the demo.
    let profile = if options.flag("--dev") { Profile::Dev } else { Profile::Release };
    let no_build = options.flag("--no-build");
    options.finish(0)?;

    let engine = Engine::find()?;
    let stage = Stage::new(&engine, &library::build(profile, no_build)?)?;
    stage.import()?;
    let mut godot = stage.godot();
    if !headless {
        return process::run(&mut godot);
    }
    godot.args(["--headless", "--fixed-fps", "60", "--", "--autoplay"]);
    log::demand_clean("the demo", &Watch::seconds(300).echoed().run(godot)?)
}

pub fn godot(mut options: Options) -> Result<()> {
    let (no_build, xvfb) = (options.flag("--no-build"), options.flag("--xvfb"));
    let timeout = options.value("--timeout")?.unwrap_or(300);
    let arguments = options.forwarded();
    options.finish(0)?;

    let engine = Engine::find()?;
    let stage = Stage::new(&engine, &library::build(Profile::Dev, no_build)?)?;
    // This command is how one looks into a broken project, so it goes on.
    if let Err(error) = stage.import() {
        eprintln!("warning: {error:#}");
    }
    let mut godot = stage.godot();
    let _server = xvfb.then(|| Xvfb::serve(&mut godot)).transpose()?;
    godot.args(arguments);
    match Watch::seconds(timeout).echoed().run(godot)?.failure {
        Some(failure) => bail!("Godot {failure}"),
        None => Ok(()),
    }
}
