//! Godot from Debian testing, since stable has only Godot 3.
//!
//! The packages and all their libraries are unpacked into a private folder, and the binaries are pointed at them.
//! The system's own packages stay as they are, and nothing needs root.

use crate::{files, process};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Mesa comes along because the system's drivers cannot be loaded beside testing's libraries.
const PACKAGES: &str =
    "godot godot-template-release godot-template-debug libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri patchelf";

pub fn is_this_system() -> bool {
    os_release("ID").as_deref() == Some("debian")
}

/// Returns the editor's path, unpacking it into `home` first if it is not there.
pub fn install(home: &Path) -> Result<PathBuf> {
    let (root, apt, ready) = (home.join("root"), home.join("apt"), home.join("ready"));
    if !ready.exists() {
        eprintln!("Unpacking Godot from Debian testing into {}. This happens once.", home.display());
        for leftover in [&root, &apt] {
            files::remove_folder(leftover)?;
        }
        files::make_folder(&root)?;
        for package in download(&apt)? {
            process::output(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
        }
        files::remove_folder(&apt)?;
        relocate(&root)?;
        files::write(&ready, "")?;
    }
    Ok(root.join("usr/bin/godot"))
}

/// Fetches the packages with an apt state of their own in `apt`, and returns their paths.
fn download(apt: &Path) -> Result<Vec<PathBuf>> {
    let format = ["indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"];
    let sources = process::output(Command::new("apt-get").args(format))?;
    let mirror = mirror_among(&sources, &os_release("VERSION_CODENAME").unwrap_or_default())
        .context("apt's sources name no Debian mirror")?;

    for folder in ["lists/partial", "cache/archives/partial", "parts"] {
        files::make_folder(&apt.join(folder))?;
    }
    files::write(&apt.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    // Nothing counts as installed, so every dependency is fetched. The system's hooks are not for this state.
    files::write(&apt.join("status"), "")?;
    let settings = format!(
        "Dir::Etc::SourceList \"{0}/sources.list\"; Dir::Etc::SourceParts \"{0}/parts\";\n\
         Dir::State::Lists \"{0}/lists\"; Dir::State::status \"{0}/status\"; Dir::Cache \"{0}/cache\";\n\
         APT::Install-Recommends false; Acquire::Languages none; Acquire::Retries 3; Debug::NoLocking true;\n\
         #clear APT::Default-Release;\n#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n",
        apt.display()
    );
    files::write(&apt.join("apt.conf"), settings)?;
    let apt_get = |arguments: &str| {
        process::output(Command::new("apt-get").arg("-c").arg(apt.join("apt.conf")).args(arguments.split(' ')))
    };
    apt_get("update --error-on=any")?;
    apt_get(&format!("install --yes --download-only {PACKAGES}"))?;
    entries(&apt.join("cache/archives"), |name| name.ends_with(".deb"))
}

/// The address that serves this system's own release, from lines of "release address".
fn mirror_among<'a>(sources: &'a str, codename: &str) -> Option<&'a str> {
    let own = |release: &str| [codename, "oldstable", "stable", "testing", "unstable", "sid"].contains(&release);
    let candidates = sources.lines().filter_map(|line| line.split_once(' ')).filter(|(release, _)| own(release));
    // Other vendors use the same release names, but seldom Debian's own path.
    let is_archive = |address: &str| address.trim_end_matches('/').ends_with("/debian");
    let rank = |(release, address): &(&str, &str)| {
        (!address.contains("debian.org"), !is_archive(address), *release != codename)
    };
    candidates.min_by_key(rank).map(|(_, address)| address)
}

/// Makes the binaries use the loader and libraries under `root`.
fn relocate(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let loader = entries(&libraries, |name| name.starts_with("ld-linux"))?.pop().context("libc6 held no loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    // A library with a RUNPATH of its own ignores the executable's RPATH, and would load the system's libraries.
    for library in entries(&libraries, |name| name.starts_with("libpulse") || name.starts_with("libLLVM"))? {
        process::output(patchelf().arg("--remove-rpath").arg(library))?;
    }
    let rpath = format!("{0}:{0}/pulseaudio", libraries.display());
    for binary in entries(&root.join("usr/bin"), |name| name.starts_with("godot"))? {
        let options = ["--force-rpath", "--set-rpath", &rpath, "--set-interpreter"];
        process::output(patchelf().args(options).arg(&loader).arg(binary))?;
    }
    Ok(())
}

/// The regular files directly in `folder` whose names pass `wanted`.
fn entries(folder: &Path, wanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        if entry.file_type()?.is_file() && wanted(&entry.file_name().to_string_lossy()) {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

fn os_release(key: &str) -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    text.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"').to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_not_a_vendors_nor_the_security_archive() {
        let sources = "stable https://browser.example/deb/\n\
                       bookworm https://database.example/apt/\n\
                       bookworm-security http://mirror.example/debian-security/\n\
                       bookworm http://mirror.example/debian/";
        assert_eq!(mirror_among(sources, "bookworm"), Some("http://mirror.example/debian/"));
        assert_eq!(mirror_among("nodistro https://vendor.example/", "bookworm"), None);
    }
}
