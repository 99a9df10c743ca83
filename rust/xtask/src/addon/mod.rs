//! `cargo xtask build`, `install` and `package`: the release addon, in the checkout, in a project or in a zip.

mod notices;
mod replace;

use crate::library::{self, Profile};
use crate::options::Options;
use crate::workspace::{self, ADDON};
use crate::{archive, files};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const NOTICES: &str = "THIRD_PARTY_NOTICES.txt";
/// What `build` adds to the sources in the addon's folder.
const GENERATED: [&str; 3] = ["bin", "LICENSE", NOTICES];

/// Library files, by their paths in the addon.
type Libraries = BTreeMap<String, PathBuf>;

pub fn build(options: Options) -> Result<()> {
    options.finish(0)?;
    let addon = workspace::root().join(ADDON);
    add_generated(&addon, &own_library()?)?;
    println!("Built {}", addon.display());
    Ok(())
}

pub fn install(options: Options) -> Result<()> {
    let project = PathBuf::from(options.finish(1)?.pop().context("name a project: cargo xtask install <folder>")?);
    let project = if project.ends_with("project.godot") { project.with_file_name("") } else { project };
    ensure!(project.join("project.godot").is_file(), "{} holds no project.godot", project.display());
    assemble(&project, &own_library()?)?;
    register(&project)?;
    println!("Installed {}", project.join(ADDON).display());
    Ok(())
}

pub fn package(mut options: Options) -> Result<()> {
    let (no_build, elsewhere) = (options.flag("--no-build"), options.value::<PathBuf>("--libraries")?);
    options.finish(0)?;
    let mut libraries = elsewhere.map_or(Ok(Libraries::new()), |folder| libraries_in(&folder))?;
    if !no_build {
        libraries.extend(own_library()?);
    }
    ensure!(!libraries.is_empty(), "with --no-build, name a folder of built libraries with --libraries");
    let zip = workspace::target().join("stealth_kit.zip");
    write_zip(&zip, &libraries)?;
    println!("Wrote {}, with {}", zip.display(), libraries.into_keys().collect::<Vec<_>>().join(", "));
    Ok(())
}

pub fn own_library() -> Result<Libraries> {
    Ok([(library::addon_path()?, library::build(Profile::Release, false)?)].into())
}

pub fn write_zip(zip: &Path, libraries: &Libraries) -> Result<()> {
    let folder = workspace::scratch()?;
    assemble(folder.path(), libraries)?;
    archive::create(folder.path(), zip)
}

/// Copies the addon's sources into `project`. Files that are there already and not ours stay.
pub fn copy_sources(project: &Path) -> Result<()> {
    let sources = workspace::root().join(ADDON);
    // Not a plain copy, which would empty each file if the project's addon folder is a link to this one.
    let put = |file: &String| replace::file(&sources.join(file), &project.join(ADDON).join(file));
    files::list(&sources, &GENERATED)?.iter().try_for_each(put)
}

/// Lists the extension where Godot looks at start-up. Without that, a game run before the editor has seen the
/// project lacks the classes, and a first headless import aborts on exit.
pub fn register(project: &Path) -> Result<()> {
    let (path, entry) = (project.join(".godot/extension_list.cfg"), format!("res://{ADDON}/stealth_kit.gdextension"));
    let list = if path.exists() { files::read(&path)? } else { String::new() };
    let others: String = list.lines().filter(|line| *line != entry).map(|line| format!("{line}\n")).collect();
    files::write(&path, format!("{others}{entry}\n"))
}

fn assemble(project: &Path, libraries: &Libraries) -> Result<()> {
    // The library first: an open editor that finds the .gdextension file loads it at once.
    add_generated(&project.join(ADDON), libraries)?;
    copy_sources(project)
}

fn add_generated(addon: &Path, libraries: &Libraries) -> Result<()> {
    files::write(&addon.join(NOTICES), notices::generate()?)?;
    files::copy(&workspace::root().join("LICENSE"), &addon.join("LICENSE"))?;
    libraries.iter().try_for_each(|(path, built)| replace::file(built, &addon.join(path)))
}

/// The libraries at any depth in `folder`, as `cargo xtask build` names them on each system.
fn libraries_in(folder: &Path) -> Result<Libraries> {
    let known = library::all_addon_paths();
    let mut found = Libraries::new();
    for file in files::list(folder, &[])? {
        let path = format!("bin/{}", file.rsplit('/').next().unwrap_or_default());
        if known.contains(&path) {
            ensure!(!found.contains_key(&path), "{} holds two copies of {path}", folder.display());
            found.insert(path, folder.join(file));
        }
    }
    ensure!(!found.is_empty(), "{} holds none of {}", folder.display(), known.join(", ").replace("bin/", ""));
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_from_other_systems_are_found_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let after = |file: &str| {
            files::write(&folder.path().join(file), "").unwrap();
            libraries_in(folder.path()).map(|found| found.into_keys().collect::<Vec<_>>())
        };
        assert!(after("stealth_kit.dll").unwrap_err().to_string().contains("stealth_kit.windows.x86_64.dll"));
        assert_eq!(after("a/libstealth_kit.macos.dylib").unwrap(), ["bin/libstealth_kit.macos.dylib"]);
        assert!(after("b/libstealth_kit.macos.dylib").unwrap_err().to_string().contains("two copies"));
    }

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
}
