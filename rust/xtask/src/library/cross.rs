//! Builds the release library for a named system, such that it runs on other people's machines.

use super::inspect::OLDEST_GLIBC;
use super::rust_target::StandardLibrary;
use super::{Os, System};
use crate::{files, process, workspace};
use anyhow::{Context, Result, ensure};
use std::env::{self, consts::OS};
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST_ANDROID_API: u32 = 21;

/// Builds the library unless `no_build`, and returns its path. Call `check_tools` first.
pub fn build(system: &System, no_build: bool) -> Result<PathBuf> {
    let path = folder().join(system.addon_path());
    if no_build {
        return super::built(path);
    }
    eprintln!("Building for {}. The first time takes a few minutes.", system.name);
    let name = match system.os {
        Os::Linux | Os::Android => "libstealth_kit.so",
        Os::Windows => "stealth_kit.dll",
        Os::Mac | Os::Ios => "libstealth_kit.dylib",
        Os::Web => "stealth_kit.wasm",
    };
    let mut linked = Vec::new();
    for target in system.targets {
        process::run(cargo(system, target, "build")?.args(["--release", "--package", "stealth-godot"]))?;
        linked.push(folder().join(target).join("release").join(name));
    }
    match system.os {
        Os::Mac => join_and_sign(&linked, &path)?,
        _ => files::copy(&linked[0], &path)?,
    }
    Ok(path)
}

/// Cargo with a subcommand, set up to compile and link for one of the system's targets.
pub fn cargo(system: &System, target: &str, subcommand: &str) -> Result<Command> {
    let mut cargo = match system.os {
        Os::Linux | Os::Windows | Os::Mac => workspace::cargo_like("cargo-zigbuild"),
        Os::Web | Os::Android | Os::Ios => workspace::cargo(),
    };
    let glibc = if system.os == Os::Linux { format!(".{}.{}", OLDEST_GLIBC.0, OLDEST_GLIBC.1) } else { String::new() };
    cargo.env("CARGO_TARGET_DIR", folder()).args([subcommand, "--target", &format!("{target}{glibc}")]);
    // Each is the oldest system that Godot 4.4 runs on.
    match target {
        "x86_64-apple-darwin" => _ = cargo.env("MACOSX_DEPLOYMENT_TARGET", "10.13"),
        "aarch64-apple-darwin" => _ = cargo.env("MACOSX_DEPLOYMENT_TARGET", "11.0"),
        "aarch64-apple-ios" => _ = cargo.env("IPHONEOS_DEPLOYMENT_TARGET", "12.0"),
        "aarch64-linux-android" => _ = cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", android_linker()?),
        _ => {}
    }
    StandardLibrary::find(target)?.pass_to(&mut cargo);
    Ok(cargo)
}

/// With no key, rcodesign signs ad hoc. Zig itself signs only for arm64.
fn join_and_sign(parts: &[PathBuf], path: &Path) -> Result<()> {
    let scratch = workspace::scratch()?;
    let universal = scratch.path().join(path.file_name().unwrap_or_default());
    process::output(
        Command::new("rcodesign").args(["macho-universal-create", "--output"]).arg(&universal).args(parts),
    )?;
    process::output(Command::new("rcodesign").args(["sign", "--binary-identifier", "libstealth_kit"]).arg(&universal))?;
    files::copy(&universal, path)
}

/// Names every tool that these builds need and that does not run, so that none is found missing after half an hour.
pub fn check_tools(systems: &[&System]) -> Result<()> {
    const ZIG: Tool = Tool {
        name: "cargo-zigbuild, with Zig",
        probe: &["cargo-zigbuild", "zig", "cc", "--", "--version"],
        remedy: "Run `pip install cargo-zigbuild \"ziglang==0.15.*\"` in an active Python environment",
    };
    const SIGNER: Tool = Tool {
        name: "rcodesign",
        probe: &["rcodesign", "--version"],
        remedy: "Run `cargo install --locked --no-default-features apple-codesign`",
    };
    const EMSCRIPTEN: Tool = Tool {
        name: "Emscripten 4",
        probe: &[if cfg!(windows) { "emcc.bat" } else { "emcc" }, "--version"],
        remedy: "Install it as https://emscripten.org/docs/getting_started/downloads.html says, and put emcc on PATH",
    };
    const XCODE: Tool = Tool {
        name: "Xcode",
        probe: &["xcrun", "--sdk", "iphoneos", "--show-sdk-path"],
        remedy: "Build on a Mac, with Xcode from the App Store",
    };
    let users: [(Tool, &[Os]); 4] = [
        (ZIG, &[Os::Linux, Os::Windows, Os::Mac]),
        (SIGNER, &[Os::Mac]),
        (EMSCRIPTEN, &[Os::Web]),
        (XCODE, &[Os::Ios]),
    ];
    let mut errors = Vec::new();
    for (tool, users) in users {
        let names: Vec<_> = systems.iter().filter(|it| users.contains(&it.os)).map(|it| it.name).collect();
        if !names.is_empty() {
            errors.extend(tool.demand(&format!("building for {}", names.join(", "))).err());
        }
    }
    if systems.iter().any(|system| system.os == Os::Android) {
        errors.extend(android_linker().err());
    }
    let errors: Vec<_> = errors.iter().map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\nerror: "));
    Ok(())
}

pub struct Tool {
    pub name: &'static str,
    /// A command that succeeds if the tool is there.
    pub probe: &'static [&'static str],
    pub remedy: &'static str,
}

impl Tool {
    pub fn demand(&self, job: &str) -> Result<()> {
        let Tool { name, probe, remedy } = self;
        let printed = process::output(Command::new(probe[0]).args(&probe[1..]).env("RUST_BACKTRACE", "0"));
        printed.map(drop).with_context(|| format!("{job} needs {name}. {remedy}. The cause"))
    }
}

/// Apart from the plain build's, whose macros and build scripts would otherwise be built again at each change-over.
fn folder() -> PathBuf {
    workspace::target().join("cross")
}

fn android_linker() -> Result<PathBuf> {
    const REMEDY: &str = "Install the NDK in Android Studio's SDK Manager, and set $ANDROID_NDK_HOME to its folder";
    let ndk =
        env::var_os("ANDROID_NDK_HOME").with_context(|| format!("building for android needs the NDK. {REMEDY}"))?;
    let (host, suffix) = (if OS == "macos" { "darwin" } else { OS }, if cfg!(windows) { ".cmd" } else { "" });
    let linker = PathBuf::from(ndk).join(format!(
        "toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android{OLDEST_ANDROID_API}-clang{suffix}"
    ));
    ensure!(linker.is_file(), "there is no {}. {REMEDY}", linker.display());
    Ok(linker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_is_named_with_its_remedy() {
        let tool = Tool { name: "a lathe", probe: &["stealth-kit-has-no-such-tool"], remedy: "Buy one" };
        let error = format!("{:#}", tool.demand("turning").unwrap_err());
        assert!(
            error.starts_with("turning needs a lathe. Buy one. The cause: cannot start stealth-kit-has"),
            "{error}"
        );
    }
}
