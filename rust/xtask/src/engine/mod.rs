//! Finds a Godot 4 editor, installing one if need be.

mod debian;
pub mod display;
mod official;

use crate::files;
use crate::library::godot_arch;
use crate::process::{self, Watch};
use anyhow::{Context, Result, ensure};
use std::env::consts::{ARCH, OS};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs::File, process::Command};

const MINIMUM: (u32, u32) = (4, 4);

#[derive(Debug)]
pub struct Engine {
    pub path: PathBuf,
    /// As `--version` prints it, such as `4.6.3.stable.official.35e80b3a8`.
    pub version: String,
}

impl Engine {
    pub fn find() -> Result<Self> {
        Self::choose(env::var_os("GODOT"), &env::var_os("PATH").unwrap_or_default(), install)
    }

    fn choose(named: Option<OsString>, folders: &OsString, install: fn() -> Result<PathBuf>) -> Result<Self> {
        if let Some(named) = named.filter(|named| !named.is_empty()) {
            let on_path = env::split_paths(folders).map(|folder| folder.join(&named)).find(|path| path.is_file());
            let path = path::absolute(on_path.unwrap_or_else(|| named.into()))?;
            return Self::at(&path).context("$GODOT does not name a usable Godot editor");
        }
        match process::candidates(folders, &["godot4", "godot"]).find_map(|path| Self::at(&path).ok()) {
            Some(engine) => Ok(engine),
            None => install().and_then(|path| Self::at(&path)).context(
                "there is no Godot 4.4 or later on PATH, and installing one failed. \
                 Get it from https://godotengine.org/download and put its path in $GODOT. The cause",
            ),
        }
    }

    fn at(path: &Path) -> Result<Self> {
        let mut command = Command::new(path);
        command.args(["--headless", "--version"]);
        let lines = Watch::seconds(60).run(command)?.lines;
        let (number, version) = lines
            .iter()
            .find_map(|line| Some((parse_version(line)?, line.trim().to_owned())))
            .with_context(|| format!("{} printed no Godot version: {}", path.display(), lines.join(" ")))?;
        ensure!(number >= MINIMUM, "{} is Godot {version}; Stealth Kit needs 4.4 or later", path.display());
        Ok(Self { path: path.to_owned(), version })
    }

    /// A release export template for this system: Debian's, or one that the editor has installed.
    /// Games are not exported on macOS.
    pub fn release_template(&self) -> Option<PathBuf> {
        let file = match OS {
            "linux" => format!("linux_release.{}", godot_arch(ARCH)),
            "windows" => format!("windows_release_{}.exe", godot_arch(ARCH)),
            _ => return None,
        };
        let debians = self.path.with_file_name("godot-template-release");
        if debians.is_file() { Some(debians) } else { self.installed_template(&file) }
    }

    /// One of the export templates that the editor has installed.
    pub fn installed_template(&self, file: &str) -> Option<PathBuf> {
        let templates = dirs::data_dir()?.join(if OS == "linux" { "godot" } else { "Godot" }).join("export_templates");
        Some(templates.join(template_folder(&self.version)).join(file)).filter(|path| path.is_file())
    }
}

fn install() -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder")?;
    files::make_folder(&cache)?;
    // A second run waits here for the first one's download.
    let lock = File::create(cache.join("stealth-kit.lock")).with_context(|| cache.display().to_string())?;
    lock.lock()?;
    if debian::is_this_system() {
        debian::install(&cache.join("debian-godot"))
    } else {
        official::install(&official::Build::for_system(OS, ARCH)?, official::RELEASES, &cache.join("stealth-kit"))
    }
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// The version's numbers and status, such as `4.6.3.stable`.
fn template_folder(version: &str) -> String {
    let numbers = version.split('.').take_while(|part| part.parse::<u32>().is_ok()).count();
    version.split('.').take(numbers + 1).collect::<Vec<_>>().join(".")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// A folder with a `godot` that prints `version`.
    fn folder_with(version: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        // Written by a child: a file that this process held open could be busy while another test forks.
        let script = format!("printf '#!/bin/sh\\necho {version}' >godot && chmod +x godot");
        process::run(Command::new("sh").args(["-c", &script]).current_dir(&folder)).unwrap();
        folder
    }

    fn offline() -> Result<PathBuf> {
        anyhow::bail!("offline")
    }

    #[test]
    fn the_variable_comes_first_then_the_first_recent_engine_on_path() {
        let folders = ["3.5.stable", "4.3.stable", "4.10.stable", "4.4.1.stable"].map(folder_with);
        let path = env::join_paths(folders.iter().map(|folder| folder.path())).unwrap();
        assert_eq!(Engine::choose(None, &path, offline).unwrap().version, "4.10.stable");
        let named = folders[3].path().join("godot");
        assert_eq!(Engine::choose(Some(named.into()), &path, offline).unwrap().version, "4.4.1.stable");
    }

    #[test]
    fn an_old_engine_in_the_variable_is_refused() {
        let old = folder_with("4.3.stable");
        let error = Engine::choose(Some(old.path().join("godot").into()), &OsString::new(), offline).unwrap_err();
        assert!(format!("{error:#}").contains("is Godot 4.3.stable; Stealth Kit needs 4.4"), "{error:#}");
    }

    #[test]
    fn with_no_engine_the_error_gives_the_remedy_and_the_cause() {
        let empty = tempfile::tempdir().unwrap();
        let error = format!("{:#}", Engine::choose(None, &empty.path().into(), offline).unwrap_err());
        assert!(error.contains("$GODOT") && error.contains("offline"), "{error}");
    }

    #[test]
    fn templates_lie_under_the_version_without_its_build() {
        assert_eq!(template_folder("4.6.3.stable.official.35e80b3a8"), "4.6.3.stable");
        assert_eq!(template_folder("4.4.stable.official.4c311cbee"), "4.4.stable");
    }
}
