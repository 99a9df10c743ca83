//! Builds the extension's library, for this system or another.

mod contents;
pub mod cross;
pub mod inspect;
mod rust_target;
mod system;

use crate::{process, workspace};
use anyhow::{Result, ensure};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
pub use system::{Os, SYSTEMS, System, godot_arch};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

/// Builds the library with this system's own linker unless `no_build`, and returns its path.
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
    built(path)
}

fn built(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.exists(), "{} has not been built; run without --no-build", path.display());
    Ok(path)
}
