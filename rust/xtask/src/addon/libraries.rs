//! The libraries that go into an addon.

use crate::files;
use crate::library::{self, Profile, SYSTEMS, System, cross, inspect};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Each system's built file.
pub type Libraries = BTreeMap<&'static System, PathBuf>;

pub fn own() -> Result<Libraries> {
    Ok([(System::host()?, library::build(Profile::Release, false)?)].into())
}

/// The portable library of `target`, and one for this system: the editor needs that, whatever the game is for.
pub fn for_project(target: Option<&'static System>, profile: Profile, no_build: bool) -> Result<Libraries> {
    let (mut libraries, host) = (portable(target.as_slice(), no_build)?, System::host()?);
    if target != Some(host) {
        libraries.insert(host, library::build(profile, no_build)?);
    }
    Ok(libraries)
}

/// These are meant for other machines, so one that would not run on them all is refused.
pub fn portable(systems: &[&'static System], no_build: bool) -> Result<Libraries> {
    if !no_build {
        cross::check_tools(systems)?;
    }
    let mut libraries = Libraries::new();
    for &system in systems {
        let path = cross::build(system, no_build)?;
        let limits = inspect::library(system, &path)?.limits;
        ensure!(limits.is_empty(), "{} would not run everywhere: {}", path.display(), limits.join("; "));
        libraries.insert(system, path);
    }
    Ok(libraries)
}

/// The libraries at any depth in `folder`, as `cargo xtask build` names them on each system.
pub fn in_folder(folder: &Path) -> Result<Libraries> {
    let mut found = Libraries::new();
    for file in files::list(folder, &[])? {
        if let Some(system) = SYSTEMS.iter().find(|system| file.rsplit('/').next() == Some(system.file)) {
            let earlier = found.insert(system, folder.join(file));
            ensure!(earlier.is_none(), "{} holds two copies of {}", folder.display(), system.file);
        }
    }
    let known: Vec<_> = SYSTEMS.iter().map(|system| system.file).collect();
    ensure!(!found.is_empty(), "{} holds none of {}", folder.display(), known.join(", "));
    Ok(found)
}

/// Prints what each holds, and fails on one that Godot could not load.
pub fn describe(libraries: &Libraries) -> Result<()> {
    for (system, path) in libraries {
        let report = inspect::library(system, path)?;
        println!("{}: {}", system.addon_path(), report.summary);
        for limit in report.limits {
            println!("  warning: {limit}. `--target {}` builds one that runs on more machines", system.name);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_from_other_systems_are_found_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let after = |file: &str| {
            files::write(&folder.path().join(file), "").unwrap();
            in_folder(folder.path()).map(|found| found.keys().map(|system| system.addon_path()).collect::<Vec<_>>())
        };
        assert!(after("stealth_kit.dll").unwrap_err().to_string().contains("stealth_kit.windows.x86_64.dll"));
        assert_eq!(after("a/libstealth_kit.macos.dylib").unwrap(), ["bin/libstealth_kit.macos.dylib"]);
        assert!(after("b/libstealth_kit.macos.dylib").unwrap_err().to_string().contains("two copies"));
    }
}
