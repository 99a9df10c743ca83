//! Gets the standard library for another system: from rustup, or else built from its source.

use crate::{process, workspace};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::{env, process::Command};

pub enum StandardLibrary {
    Installed,
    /// The `library` folder of Rust's source.
    Source(PathBuf),
}

impl StandardLibrary {
    pub fn find(target: &str) -> Result<Self> {
        let installed = rustc_prints(&["target-libdir", "--target", target])?;
        if !installed.is_dir() {
            rustup(&["target", "add", target]);
        }
        if installed.is_dir() {
            return Ok(Self::Installed);
        }
        let source = match env::var_os("RUST_SRC_PATH") {
            Some(named) => std::path::absolute(named)?,
            None => {
                rustup(&["component", "add", "rust-src"]);
                rustc_prints(&["sysroot"])?.join("lib/rustlib/src/rust/library")
            }
        };
        ensure!(
            source.join("std").is_dir(),
            "Rust has no standard library for {target}, and {source} does not hold its source. Run `rustup target \
             add {target}`, or set $RUST_SRC_PATH to the `library` folder of the source of this version of Rust",
            source = source.display(),
        );
        Ok(Self::Source(source))
    }

    /// Call it after `cargo` has got its subcommand.
    pub fn pass_to(&self, cargo: &mut Command) {
        if let Self::Source(source) = self {
            // Building the standard library is unstable, and cargo has no other way to be told where its source is.
            cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
            // Macros are built again when RUSTC_BOOTSTRAP changes, and with them every other target's library.
            cargo.env("CARGO_BUILD_BUILD_DIR", workspace::target().join("cross/from-source"));
            cargo.arg("-Zbuild-std=std,panic_unwind");
        }
    }
}

fn rustc_prints(arguments: &[&str]) -> Result<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    Ok(process::output(rustc.current_dir(workspace::root()).arg("--print").args(arguments))?.trim().into())
}

/// It may be missing or fail. The caller looks for what it should have fetched.
fn rustup(arguments: &[&str]) {
    let _ = process::run(Command::new("rustup").current_dir(workspace::root()).args(arguments));
}
