//! `cargo xtask test`: the Rust tests, then the in-engine suites.

mod browser;
mod package;
mod rust;
mod selection;
mod suite;
mod tally;
mod target;
mod transcript;

use crate::addon::libraries;
use crate::engine::Engine;
use crate::library::{Profile, System};
use crate::options::Options;
use crate::stage::Stage;
use crate::{files, workspace};
use anyhow::{Result, ensure};
use std::sync::Mutex;
use std::{path::PathBuf, thread, time::Instant};
use suite::SUITES;
pub use tally::Failed;
use tally::Tally;
use target::Target;

struct Plan {
    filter: String,
    headless: bool,
    no_build: bool,
    /// The system whose release library is tested, in place of this one's dev library.
    system: Option<&'static System>,
}

pub fn run(mut options: Options) -> Result<()> {
    let (engine_only, no_build) = (options.flag("--engine-only"), options.flag("--no-build"));
    let (package, headless) = (options.flag("--package"), options.flag("--headless"));
    let (system, godot) = (options.target()?, options.value::<PathBuf>("--godot")?);
    let plan = Plan { filter: options.finish(1)?.pop().unwrap_or_default(), headless, no_build, system };
    let is_plain = system.is_none() && godot.is_none();

    let mut tally = Tally::default();
    if package {
        ensure!(is_plain, "--package tests this system, and takes no --target or --godot");
        package::run(&plan.filter, &mut tally)?;
        return tally.close(&plan.filter);
    }
    let target = if is_plain { Target::Host } else { Target::new(system, godot, &Engine::find()?)? };
    if !engine_only {
        rust::run(system, &plan.filter, &mut tally)?;
    }
    run_suites(&plan, &target, &mut tally)?;
    tally.close(&plan.filter)
}

fn run_suites(plan: &Plan, target: &Target, tally: &mut Tally) -> Result<()> {
    const WEB_GAME: &str = "web/game";
    let filter = plan.filter.as_str();
    let mut jobs = Vec::new();
    for suite in &SUITES {
        let files = selection::files(&workspace::root().join("godot_project"), suite.folder, filter)?;
        if files.is_empty() {
            continue;
        }
        match suite.excuse(plan.headless, target) {
            Some(reason) => println!("{}: not run, {reason}", suite.title),
            None => jobs.push((suite, files)),
        }
    }
    let browser = if let Target::Web(browser) = target { WEB_GAME.contains(filter).then_some(browser) } else { None };
    if jobs.is_empty() && browser.is_none() {
        return Ok(());
    }

    let engine = Engine::find()?;
    let libraries = libraries::for_project(plan.system, Profile::Dev, plan.no_build)?;
    if let Some(browser) = browser {
        tally.add_result(WEB_GAME, || package::web_game(&engine, browser, &libraries));
    }
    let stage = Stage::with_libraries(&engine, &libraries)?;
    copy_manual(&stage)?;
    println!("Godot {}", engine.version);
    if let Err(error) = stage.import() {
        tally.add_error("import", &error);
    }

    let may_skip = !matches!(target, Target::Host);
    let workers = thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    let (queue, tally) = (Mutex::new(jobs.into_iter()), Mutex::new(tally));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some((suite, files)) = next() {
                    let start = Instant::now();
                    match suite.run(&stage, target, &files, filter) {
                        Ok(run) => tally.lock().unwrap().add(suite.title, &transcript::judge(&run, may_skip), start),
                        Err(error) => tally.lock().unwrap().add_error(suite.title, &error),
                    }
                }
            });
        }
    });
    Ok(())
}

/// For the test that runs the manual's code samples.
fn copy_manual(stage: &Stage) -> Result<()> {
    let (root, manual) = (workspace::root(), stage.project().join("tests/manual"));
    files::copy(&root.join("README.md"), &manual.join("README.md"))?;
    files::copy_tree(&root.join("docs"), &manual, &["images", "classes"])
}
