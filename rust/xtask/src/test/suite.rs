//! The in-engine suites, and how Godot is started for each.

use super::target::{self, Target};
use crate::engine::display::{self, Xvfb};
use crate::files;
use crate::process::{self, Run, Watch};
use crate::stage::{GODOT_PHYSICS, JOLT, NO_MAIN_SCENE, Stage};
use anyhow::Result;
use std::{path::PathBuf, process::Command, time::Duration};

const RUNNER: &str = "res://tests/runner.tscn";
const THREADS: &str = "[physics]\n2d/run_on_separate_thread=true\n3d/run_on_separate_thread=true\n";
const PHYSICAL_LIGHT: &str = "[rendering]\nlights_and_shadows/use_physical_light_units=true\n";
const EDITOR_RUNNER: &str = "[editor_plugins]\nenabled=PackedStringArray(\"res://tests/runner.editor.cfg\")\n";

#[derive(PartialEq)]
enum Host {
    Headless,
    Window,
    Editor,
    CountedHeap,
}

pub struct Suite {
    pub title: &'static str,
    /// The folder in godot_project/tests/.
    pub folder: &'static str,
    host: Host,
    settings: &'static [&'static str],
}

pub static SUITES: [Suite; 9] = [
    Suite { title: "engine, Godot Physics", folder: "engine", host: Host::Headless, settings: &[GODOT_PHYSICS] },
    Suite { title: "engine, Jolt", folder: "engine", host: Host::Headless, settings: &[JOLT] },
    Suite { title: "editor", folder: "editor", host: Host::Editor, settings: &[EDITOR_RUNNER, NO_MAIN_SCENE] },
    Suite { title: "rendered", folder: "rendered", host: Host::Window, settings: &[GODOT_PHYSICS] },
    Suite { title: "physical light", folder: "physical_light", host: Host::Window, settings: &[PHYSICAL_LIGHT] },
    Suite {
        title: "threaded, Godot Physics",
        folder: "threaded",
        host: Host::Headless,
        settings: &[GODOT_PHYSICS, THREADS],
    },
    Suite { title: "threaded, Jolt", folder: "threaded", host: Host::Headless, settings: &[JOLT, THREADS] },
    Suite {
        title: "allocation, Godot Physics",
        folder: "allocation",
        host: Host::CountedHeap,
        settings: &[GODOT_PHYSICS],
    },
    Suite { title: "allocation, Jolt", folder: "allocation", host: Host::CountedHeap, settings: &[JOLT] },
];

impl Suite {
    /// Why the suite is left out of this run, if it is.
    pub fn excuse(&self, headless: bool, target: &Target) -> Option<&'static str> {
        let glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
        let is_web = matches!(target, Target::Web(_));
        match self.host {
            Host::Headless if is_web && self.settings.contains(&THREADS) => Some("since the web has no threads"),
            Host::Headless if is_web && self.settings.contains(&JOLT) => Some("since a web template may lack Jolt"),
            Host::Window | Host::Editor | Host::CountedHeap if !matches!(target, Target::Host) => {
                Some("since another Godot runs only the headless suites")
            }
            Host::CountedHeap if !glibc => Some("since the allocation counter needs Linux with glibc"),
            Host::Window if headless => Some("because of --headless"),
            _ => None,
        }
    }

    /// Runs `tests` in a copy of the imported project.
    pub fn run(&self, imported: &Stage, target: &Target, tests: &[String], filter: &str) -> Result<Run> {
        let stage = imported.duplicate()?;
        stage.configure(&self.settings.concat())?;
        files::write(&stage.project().join("test_plan.txt"), tests.join("\n"))?;
        // Not an argument: Godot rewrites those that hold spaces.
        files::write(&stage.project().join("test_filter.txt"), filter)?;
        let mut for_runner = vec!["--", "--run-tests"];
        if self.settings.contains(&JOLT) {
            for_runner.push("--skip-2d");
        }
        // The runner has a limit for each test and prints a heartbeat, so silence means a frozen main thread.
        let watch = Watch { silence_limit: Duration::from_secs(180), ..Watch::seconds(3600) };

        let mut godot = match target {
            Target::Host => stage.godot(),
            Target::Program(program) => stage.opened_by(target::command(program)),
            Target::Web(browser) => {
                stage.configure(&format!("[application]\nrun/main_scene=\"{RUNNER}\"\n"))?;
                return browser.run(&stage, &[&["--headless", "--fixed-fps", "60"], &for_runner[..]].concat(), watch);
            }
        };
        godot.args(["--fixed-fps", "60"]);
        let needs_server = self.host == Host::Window && !display::at_hand();
        let _server = needs_server.then(|| Xvfb::serve(&mut godot)).transpose()?;
        match self.host {
            Host::Headless => godot.arg("--headless"),
            Host::Window => godot.args(["--rendering-method", "gl_compatibility", "--audio-driver", "Dummy"]),
            Host::Editor => godot.args(["--headless", "--editor"]),
            Host::CountedHeap => godot.arg("--headless").env("LD_PRELOAD", build_counter(&stage)?),
        };
        if self.host != Host::Editor {
            godot.arg(RUNNER);
        }
        godot.args(for_runner);
        watch.run(godot)
    }
}

fn build_counter(stage: &Stage) -> Result<PathBuf> {
    let library = stage.beside("allocation_counter.so");
    let source = stage.project().join("tests/support/allocation_counter.c");
    process::output(Command::new("cc").args(["-shared", "-fPIC", "-O2", "-o"]).arg(&library).arg(source))?;
    Ok(library)
}
