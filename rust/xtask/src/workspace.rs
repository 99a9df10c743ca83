//! Where things are in the checkout.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, ffi::OsStr, fs, process::Command};
use tempfile::TempDir;

/// The addon's place in the checkout, in the zip and in a Godot project.
pub const ADDON: &str = "addons/stealth_kit";

pub fn root() -> PathBuf {
    // `cargo run` sets the variable afresh, so it stays right when the checkout is moved.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&manifest).ancestors().nth(2).expect("xtask lies in rust/xtask").to_owned()
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Cargo, at the root of the checkout.
pub fn cargo() -> Command {
    cargo_like(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// A program that runs cargo, at the root of the checkout.
pub fn cargo_like(program: impl AsRef<OsStr>) -> Command {
    let mut cargo = Command::new(program);
    cargo.current_dir(root()).env("CARGO_TARGET_DIR", target());
    // What `cargo run` says about xtask would look like a changed environment to build scripts that watch it.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn file_url(path: &Path) -> String {
    format!("file:///{}", path.to_string_lossy().replace('\\', "/").trim_start_matches('/'))
}

/// A new folder under target/, which is deleted when dropped.
pub fn scratch() -> Result<TempDir> {
    let parent = target().join("godot");
    fs::create_dir_all(&parent)
        .and_then(|()| TempDir::with_prefix_in("run-", &parent))
        .with_context(|| format!("cannot make a folder in {}", parent.display()))
}
