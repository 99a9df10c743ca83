//! `cargo xtask test --package`: the ways into a user's project, each tried outside the checkout.

use super::Tally;
use super::browser::Browser;
use crate::addon::libraries::Libraries;
use crate::engine::Engine;
use crate::process::{self, Watch};
use crate::stage::{NO_TEMPLATE, Stage};
use crate::workspace::{self, ADDON};
use crate::{addon, archive, files, log};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

const USER_PROJECT: &str = "rust/xtask/godot/user_project";

type Step = fn(&Stage) -> Result<()>;

pub fn run(filter: &str, tally: &mut Tally) -> Result<()> {
    let engine = Engine::find()?;
    let routes: [(&str, Step, Step); 4] = [
        ("package/zip", from_zip, verify_game),
        ("package/installer", from_installer, verify_game),
        ("package/clone", from_clone, verify_game),
        ("package/server", from_zip, verify_server),
    ];
    for (name, install, verify) in routes.into_iter().filter(|(name, ..)| name.contains(filter)) {
        let stage = Stage::outside(&engine, &workspace::root().join(USER_PROJECT))?;
        tally.add_result(name, || install(&stage).and_then(|()| verify(&stage)));
    }
    if "package/core".contains(filter) {
        tally.add_result("package/core", core_from_git);
    }
    Ok(())
}

/// From the zip to a guard that spots a player in a browser.
pub fn web_game(engine: &Engine, browser: &Browser, libraries: &Libraries) -> Result<()> {
    let stage = Stage::outside(engine, &workspace::root().join(USER_PROJECT))?;
    archive::extract(&zip_beside(&stage, libraries)?, &stage.project())?;
    stage.import_afresh()?;
    let run = browser.run(&stage, &["--audio-driver", "Dummy", "--quit-after", "600"], Watch::seconds(300))?;
    log::demand_clean("the web game", &run)?;
    let spotted = run.lines.iter().any(|line| line.starts_with("spotted Player"));
    ensure!(spotted, "the guard spotted nobody in the browser\n{}", log::excerpt(&run.lines));
    Ok(())
}

/// The core's example, as a crate of its own that depends on the last commit.
fn core_from_git() -> Result<()> {
    let (root, user) = (workspace::root(), tempfile::TempDir::with_prefix("stealth core ")?);
    let dependency = format!("stealth-core = {{ git = \"{}\" }}", workspace::file_url(&workspace::root()));
    let manifest = format!("[package]\nname = \"sentry\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n");
    files::write(&user.path().join("Cargo.toml"), manifest)?;
    files::copy(&root.join("Cargo.lock"), &user.path().join("Cargo.lock"))?;
    files::copy(&root.join("rust/core/examples/sentry.rs"), &user.path().join("src/main.rs"))?;
    let mut cargo = workspace::cargo();
    cargo.current_dir(user.path()).env("CARGO_TARGET_DIR", workspace::target().join("core-user")).arg("run");
    let printed = process::output(&mut cargo)?;
    ensure!(printed.contains("Spotted") && printed.contains("Detected"), "the sentry saw nobody:\n{printed}");
    Ok(())
}

fn zip_beside(stage: &Stage, libraries: &Libraries) -> Result<PathBuf> {
    let zip = stage.beside("stealth_kit.zip");
    addon::write_zip(&zip, libraries)?;
    Ok(zip)
}

fn from_zip(stage: &Stage) -> Result<()> {
    archive::extract(&zip_beside(stage, &addon::libraries::own()?)?, &stage.project())
}

/// Through the editor's own installer, with the top folder stripped if it can be, as the Asset Library has it.
fn from_installer(stage: &Stage) -> Result<()> {
    let zip = zip_beside(stage, &addon::libraries::own()?)?;
    // The project's scenes cannot be opened until the kit is there.
    let empty = Stage::outside(stage.engine, &workspace::root().join("rust/xtask/godot/installer_project"))?;
    let mut godot = empty.godot();
    godot.args(["--headless", "--editor"]).env("STEALTH_KIT_ZIP", zip);
    let run = Watch::seconds(120).run(godot)?;
    ensure!(run.lines.iter().any(|line| line == "installed"), "the installer failed\n{}", log::excerpt(&run.lines));
    files::copy_tree(&empty.project().join(ADDON), &stage.project().join(ADDON), &[])
}

/// Tests the last commit, not the work tree.
fn from_clone(stage: &Stage) -> Result<()> {
    let (url, clone) = (workspace::file_url(&workspace::root()), stage.beside("clone"));
    process::output(Command::new("git").args(["clone", "--depth", "1", &url]).arg(&clone))?;

    // A copy spares rebuilding the dependencies. In a shared folder, cargo would later take the clone's build of
    // our own crates for the work tree's.
    let target = workspace::scratch()?;
    copy_with_times(&workspace::target().join("release"), &target.path().join("release"))?;
    let mut cargo = workspace::cargo();
    cargo.current_dir(clone).env("CARGO_TARGET_DIR", target.path()).args(["xtask", "install"]).arg(stage.project());
    process::output(&mut cargo).map(drop)
}

/// Cargo judges freshness by modification times.
fn copy_with_times(from: &Path, to: &Path) -> Result<()> {
    if !from.exists() {
        return Ok(());
    }
    for file in files::list(from, &[])? {
        files::copy(&from.join(&file), &to.join(&file))?;
        let modified = fs::metadata(from.join(&file))?.modified()?;
        fs::File::options().write(true).open(to.join(&file))?.set_modified(modified)?;
    }
    Ok(())
}

fn verify_game(stage: &Stage) -> Result<()> {
    for (file, text) in [("LICENSE", "MIT"), ("README.md", "Stealth Kit"), (addon::NOTICES, "Mozilla Public License")] {
        ensure!(files::read(&stage.project().join(ADDON).join(file))?.contains(text), "{file} lacks \"{text}\"");
    }
    let shipped = files::list(&stage.project().join(ADDON), &[])?;
    stage.import_afresh()?;
    let imported = files::list(&stage.project().join(ADDON), &[])?;
    let added: Vec<_> = imported.iter().filter(|file| !shipped.contains(file)).collect();
    ensure!(added.is_empty(), "the addon must ship what the editor added to it: {added:?}");
    demand_detection(stage.godot(), "debug")?;
    let game = stage.export(&stage.engine.release_template().context(NO_TEMPLATE)?)?;
    // The game must stand on its own.
    files::remove_folder(&stage.project())?;
    demand_detection(stage.isolated(&game), "release")
}

/// Every shipped scene must run with its visuals stripped. Only the two things that cannot be read may warn, once each.
fn verify_server(stage: &Stage) -> Result<()> {
    const WARNINGS: [&str; 2] = ["Weather: the sky's material was stripped", "Torch: its texture was stripped"];
    stage.configure("[application]\nrun/main_scene=\"res://server/server.tscn\"\n")?;
    addon::register(&stage.project())?;
    let template = stage.engine.release_template().context(NO_TEMPLATE)?;
    let program = stage.export_server(&template, &["server/kept_torch.tscn", "server/kept_environment.tres"])?;
    let scenes = files::list(&stage.project().join(ADDON).join("scenes"), &[])?;
    files::remove_folder(&stage.project())?;

    let mut server = stage.isolated(&program);
    server.args(["--fixed-fps", "60", "--quit-after", "3000"]);
    let run = Watch::seconds(120).run(server)?;
    let (messages, excerpt) = (log::messages(&run.lines), log::excerpt(&run.lines));
    if let Some(failure) = &run.failure {
        bail!("the server {failure}\n{excerpt}");
    }
    let is_given = |warning: &&str| messages.iter().any(|message| message.contains(warning));
    ensure!(
        messages.len() == WARNINGS.len() && WARNINGS.iter().all(is_given),
        "the server must print just {WARNINGS:?}\n{excerpt}"
    );
    let ran = scenes.iter().filter(|file| file.ends_with(".tscn")).map(|scene| format!("ran {scene}"));
    for line in ran.chain(["the server has finished".into()]) {
        ensure!(run.lines.contains(&line), "the server did not print \"{line}\"\n{excerpt}");
    }
    Ok(())
}

fn demand_detection(mut game: Command, build: &str) -> Result<()> {
    game.args(["--headless", "--fixed-fps", "60", "--quit-after", "300"]);
    let run = Watch::seconds(120).run(game)?;
    log::demand_clean(&format!("the {build} build"), &run)?;
    let spotted = run.lines.contains(&format!("spotted Player in a {build} build"));
    ensure!(spotted, "the guard spotted nobody in the {build} build\n{}", log::excerpt(&run.lines));
    Ok(())
}
