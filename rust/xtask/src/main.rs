//! `cargo xtask`: everything between a fresh clone and a running, tested or packaged Stealth Kit.

mod addon;
mod archive;
mod bench;
mod engine;
mod files;
mod library;
mod log;
mod options;
mod play;
mod process;
mod reference;
mod stage;
mod test;
mod typecheck;
mod workspace;

use anyhow::{Result, bail};
use options::Options;
use std::process::ExitCode;

const USAGE: &str = "\
Usage: cargo xtask <command>

  demo [--headless] [--dev] [--no-build]
      Open the demo. With no display or --headless, a scripted player walks it and the signals are printed.
  test [filter] [--engine-only] [--headless] [--no-build]
      Run the Rust tests and the in-engine suites. The filter is a part of \"suite/file::method [variant]\".
  test --target SYSTEM [--godot FILE] [filter] [--engine-only] [--no-build]
      Run the headless suites on that system's release library. FILE is its Godot, or for the web an export template.
  test --package [filter]
      Install from the zip and from a clone, and detect a target in the editor binary and in an exported game.
  typecheck [--no-build]
      Check that shipped GDScript is statically typed.
  reference [--check] [--no-build]
      Write docs/classes/ from the doc comments, or with --check fail if it is out of date.
  bench [filters] [--no-criterion] [--no-build]
      Run criterion, then the benchmark scene on both physics engines. The filters go to the scene.
  build [--target SYSTEM]
      Leave a complete release addon in addons/stealth_kit/.
  install <project> [--target SYSTEM]
      Build the addon and copy it into a Godot project, with that system's library beside this one's.
  package [--all] [--target SYSTEM] [--libraries FOLDER] [--no-build]
      Write target/stealth_kit.zip. --all is linux, linux-arm64, windows, macos and web. FOLDER holds more libraries.
  godot [--no-build] [--xvfb] [--timeout SECONDS] -- <arguments>
      Run Godot on a temporary copy of godot_project.

SYSTEM is linux, linux-arm64, windows, windows-arm64, macos, web, android or ios.
Godot 4.4 or later is taken from $GODOT, then from PATH, and is otherwise installed into your cache folder.";

fn main() -> ExitCode {
    match run(Options::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<test::Failed>() => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut options: Options) -> Result<()> {
    let help = options.flag("--help") || options.flag("-h");
    match options.command()?.as_deref().filter(|_| !help) {
        Some("test") => test::run(options),
        Some("demo") => play::demo(options),
        Some("typecheck") => typecheck::run(options),
        Some("reference") => reference::run(options),
        Some("bench") => bench::run(options),
        Some("build") => addon::build(options),
        Some("install") => addon::install(options),
        Some("package") => addon::package(options),
        Some("godot") => play::godot(options),
        None | Some("help") => {
            println!("{USAGE}");
            Ok(())
        }
        Some(other) => bail!("there is no command `{other}`\n\n{USAGE}"),
    }
}
