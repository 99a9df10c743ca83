//! `cargo xtask test`: the Rust tests, then the in-engine suites.

mod package;
mod rust;
mod selection;
mod suite;
mod tally;
mod transcript;

use crate::engine::Engine;
use crate::library::{self, Profile};
use crate::options::Options;
use crate::stage::Stage;
use crate::{files, workspace};
use anyhow::Result;
use std::sync::Mutex;
use std::{thread, time::Instant};
use suite::SUITES;
pub use tally::Failed;
use tally::Tally;

pub fn run(mut options: Options) -> Result<()> {
    let (engine_only, no_build) = (options.flag("--engine-only"), options.flag("--no-build"));
    let (package, headless) = (options.flag("--package"), options.flag("--headless"));
    let filter = options.finish(1)?.pop().unwrap_or_default();

    let mut tally = Tally::default();
    if package {
        package::run(&filter, &mut tally)?;
        return tally.close(&filter);
    }
    if !engine_only {
        rust::run(&filter, &mut tally)?;
    }
    run_suites(&filter, headless, no_build, &mut tally)?;
    tally.close(&filter)
}

fn run_suites(filter: &str, headless: bool, no_build: bool, tally: &mut Tally) -> Result<()> {
    let mut jobs = Vec::new();
    for suite in &SUITES {
        let files = selection::files(&workspace::root().join("godot_project"), suite.folder, filter)?;
        if files.is_empty() {
            continue;
        }
        match suite.excuse(headless) {
            Some(reason) => println!("{}: not run, {reason}", suite.title),
            None => jobs.push((suite, files)),
        }
    }
    if jobs.is_empty() {
        return Ok(());
    }

    let engine = Engine::find()?;
    let stage = Stage::new(&engine, &library::build(Profile::Dev, no_build)?)?;
    copy_manual(&stage)?;
    println!("Godot {}", engine.version);
    if let Err(error) = stage.import() {
        tally.add_error("import", &error);
    }

    let workers = thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    let (queue, tally) = (Mutex::new(jobs.into_iter()), Mutex::new(tally));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some((suite, files)) = next() {
                    let start = Instant::now();
                    match suite.run(&stage, &files, filter) {
                        Ok(run) => tally.lock().unwrap().add(suite.title, &transcript::judge(&run), start),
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
