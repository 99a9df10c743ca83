//! Builds the extension's library, and names it as stealth_kit.gdextension expects.

use crate::{process, workspace};
use anyhow::{Result, bail, ensure};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

/// Builds the library unless `no_build`, and returns its path.
pub fn build(profile: Profile, no_build: bool) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    let path = workspace::target().join(folder).join(format!("{DLL_PREFIX}stealth_kit{DLL_SUFFIX}"));
    if !no_build {
        if !path.exists() {
            eprintln!("The first {name} build takes a few minutes.");
        }
        // One package at a time: `--workspace` would unify features, and so rebuild the slow `godot` crates.
        process::run(workspace::cargo().args(["build", "--package", "stealth-godot", "--profile", name]))?;
    }
    ensure!(path.exists(), "{} has not been built; run without --no-build", path.display());
    Ok(path)
}

/// This system's library, relative to the addon's folder.
pub fn addon_path() -> Result<String> {
    addon_path_on(OS, ARCH)
}

pub fn all_addon_paths() -> Vec<String> {
    let on_both = |os| ["x86_64", "aarch64"].map(|arch| addon_path_on(os, arch));
    let mut paths: Vec<_> = ["linux", "windows", "macos"].into_iter().flat_map(on_both).flatten().collect();
    paths.dedup();
    paths
}

fn addon_path_on(os: &str, arch: &str) -> Result<String> {
    Ok(match (os, godot_arch(arch)) {
        ("linux", arch @ ("x86_64" | "arm64")) => format!("bin/libstealth_kit.linux.{arch}.so"),
        ("windows", arch @ ("x86_64" | "arm64")) => format!("bin/stealth_kit.windows.{arch}.dll"),
        ("macos", _) => "bin/libstealth_kit.macos.dylib".to_owned(),
        _ => bail!("Stealth Kit builds for Linux, Windows and macOS on x86_64 and arm64, not for {os} on {arch}"),
    })
}

/// Godot's name for one of Rust's architectures.
pub fn godot_arch(arch: &str) -> &str {
    if arch == "aarch64" { "arm64" } else { arch }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn the_gdextension_file_lists_each_system_under_its_own_tags() {
        let file = files::read(&workspace::root().join(workspace::ADDON).join("stealth_kit.gdextension")).unwrap();
        for (tags, os, arch) in [
            ("linux.x86_64", "linux", "x86_64"),
            ("linux.arm64", "linux", "aarch64"),
            ("windows.x86_64", "windows", "x86_64"),
            ("windows.arm64", "windows", "aarch64"),
            ("macos", "macos", "x86_64"),
            ("macos", "macos", "aarch64"),
        ] {
            let line = format!("{tags} = \"{}\"", addon_path_on(os, arch).unwrap());
            assert!(file.contains(&line), "{line}");
        }
    }

    #[test]
    fn other_systems_are_refused_by_name() {
        assert!(addon_path_on("freebsd", "x86_64").unwrap_err().to_string().contains("freebsd"));
    }
}
