//! `cargo xtask build`, `install` and `package`: the release addon, in the checkout, in a project or in a zip.

mod gdextension;
pub mod libraries;
mod notices;
mod replace;

use crate::library::{Profile, SYSTEMS};
use crate::options::Options;
use crate::workspace::{self, ADDON};
use crate::{archive, files};
use anyhow::{Context, Result, ensure};
use libraries::Libraries;
use std::path::{Path, PathBuf};

pub const NOTICES: &str = "THIRD_PARTY_NOTICES.txt";
/// What `build` adds to the sources in the addon's folder.
const GENERATED: [&str; 3] = ["bin", "LICENSE", NOTICES];
/// The Asset Library's installer strips a zip's top folder if nothing lies beside it, and that would be `addons`.
const BESIDE_ADDONS: (&str, &str) = (
    "stealth_kit_install.txt",
    "Stealth Kit belongs in res://addons/stealth_kit/. Restart the editor after installing it.\n\
     You can delete this file. It only keeps Godot's installer from dropping the addons folder.\n",
);

pub fn build(mut options: Options) -> Result<()> {
    let target = options.target()?;
    options.finish(0)?;
    let addon = workspace::root().join(ADDON);
    add_generated(&addon, &target.map_or_else(libraries::own, |system| libraries::portable(&[system], false))?)?;
    println!("Built {}", addon.display());
    Ok(())
}

pub fn install(mut options: Options) -> Result<()> {
    let target = options.target()?;
    let project = PathBuf::from(options.finish(1)?.pop().context("name a project: cargo xtask install <folder>")?);
    let project = if project.ends_with("project.godot") { project.with_file_name("") } else { project };
    ensure!(project.join("project.godot").is_file(), "{} holds no project.godot", project.display());
    let libraries = libraries::for_project(target, Profile::Release, false)?;
    assemble(&project, &libraries)?;
    register(&project)?;
    let addon = project.join(ADDON);
    println!("Installed {}", addon.display());
    for system in SYSTEMS.iter().filter(|it| !libraries.contains_key(it) && addon.join(it.addon_path()).exists()) {
        println!("{} is from an earlier install. `--target {}` renews it.", system.addon_path(), system.name);
    }
    println!("If the project is open in Godot, restart the editor: it goes on running the library that it has loaded.");
    Ok(())
}

pub fn package(mut options: Options) -> Result<()> {
    let (no_build, elsewhere) = (options.flag("--no-build"), options.value::<PathBuf>("--libraries")?);
    let (all, target) = (options.flag("--all"), options.target()?);
    options.finish(0)?;
    let mut libraries = elsewhere.map_or(Ok(Libraries::new()), |folder| libraries::in_folder(&folder))?;
    let named: Vec<_> = SYSTEMS.iter().filter(|&system| all && system.in_all || target == Some(system)).collect();
    libraries.extend(libraries::portable(&named, no_build)?);
    if named.is_empty() && !no_build {
        libraries.extend(libraries::own()?);
    }
    ensure!(!libraries.is_empty(), "with --no-build, name a folder of built libraries with --libraries");
    let zip = workspace::target().join("stealth_kit.zip");
    write_zip(&zip, &libraries)?;
    println!("Wrote {}", zip.display());
    Ok(())
}

pub fn write_zip(zip: &Path, libraries: &Libraries) -> Result<()> {
    libraries::describe(libraries)?;
    let folder = workspace::scratch()?;
    assemble(folder.path(), libraries)?;
    files::write(&folder.path().join(BESIDE_ADDONS.0), BESIDE_ADDONS.1)?;
    archive::create(folder.path(), zip)
}

/// Copies the addon's sources into `project`, which has its libraries already. Files that are not ours stay.
pub fn copy_sources(project: &Path) -> Result<()> {
    let (sources, addon) = (workspace::root().join(ADDON), project.join(ADDON));
    if addon.canonicalize().ok() == Some(sources.canonicalize()?) {
        return Ok(()); // The project's folder is a link to the checkout's.
    }
    for file in files::list(&sources, &GENERATED)? {
        // The project's scenes refer to the UIDs that it has, which its editor may have made up.
        let is_kept = file.ends_with(".uid") && addon.join(&file).exists();
        if !is_kept && file != gdextension::FILE {
            replace::file(&sources.join(&file), &addon.join(&file))?;
        }
    }
    // Last: an open editor that finds this file loads the library at once.
    let text = gdextension::for_folder(&files::read(&sources.join(gdextension::FILE))?, &addon);
    replace::text(&text, &addon.join(gdextension::FILE))
}

/// Lists the extension where Godot looks at start-up. Without that, a game run before the editor has seen the
/// project lacks the classes, and a first headless import aborts on exit.
pub fn register(project: &Path) -> Result<()> {
    let (path, entry) = (project.join(".godot/extension_list.cfg"), format!("res://{ADDON}/{}", gdextension::FILE));
    let list = if path.exists() { files::read(&path)? } else { String::new() };
    let others: String = list.lines().filter(|line| *line != entry).map(|line| format!("{line}\n")).collect();
    files::write(&path, format!("{others}{entry}\n"))
}

fn assemble(project: &Path, libraries: &Libraries) -> Result<()> {
    add_generated(&project.join(ADDON), libraries)?;
    copy_sources(project)
}

fn add_generated(addon: &Path, libraries: &Libraries) -> Result<()> {
    files::write(&addon.join(NOTICES), notices::generate()?)?;
    files::copy(&workspace::root().join("LICENSE"), &addon.join("LICENSE"))?;
    libraries.iter().try_for_each(|(system, built)| replace::file(built, &addon.join(system.addon_path())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registering_keeps_other_extensions_and_lists_ours_once() {
        let project = tempfile::tempdir().unwrap();
        let list = project.path().join(".godot/extension_list.cfg");
        files::write(&list, "res://other.gdextension").unwrap();
        register(project.path()).unwrap();
        register(project.path()).unwrap();
        let expected = "res://other.gdextension\nres://addons/stealth_kit/stealth_kit.gdextension\n";
        assert_eq!(files::read(&list).unwrap(), expected);
    }

    #[test]
    fn an_upgrade_renews_scripts_and_keeps_the_projects_uids() {
        let project = tempfile::tempdir().unwrap();
        let scenes = project.path().join(ADDON).join("scenes");
        files::write(&scenes.join("sweep.gd"), "old").unwrap();
        files::write(&scenes.join("sweep.gd.uid"), "uid://theirs").unwrap();
        copy_sources(project.path()).unwrap();
        assert!(files::read(&scenes.join("sweep.gd")).unwrap().contains("class_name StealthSweep"));
        assert_eq!(files::read(&scenes.join("sweep.gd.uid")).unwrap(), "uid://theirs");
        assert!(files::read(&scenes.join("indicator.gd.uid")).unwrap().starts_with("uid://"));
    }
}
