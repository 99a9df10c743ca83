//! The systems that there can be a library for.

use anyhow::{Context, Result};
use std::env::consts::{ARCH, OS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Os {
    Linux,
    Windows,
    Mac,
    Web,
    Android,
    Ios,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct System {
    /// What `--target` takes.
    pub name: &'static str,
    pub os: Os,
    /// The library's name in the addon's `bin` folder.
    pub file: &'static str,
    /// Rust's name for each architecture in the library.
    pub targets: &'static [&'static str],
    /// Whether `package --all` builds it.
    pub in_all: bool,
}

#[rustfmt::skip]
pub static SYSTEMS: [System; 8] = [
    system("linux", Os::Linux, "libstealth_kit.linux.x86_64.so", &["x86_64-unknown-linux-gnu"], true),
    system("linux-arm64", Os::Linux, "libstealth_kit.linux.arm64.so", &["aarch64-unknown-linux-gnu"], true),
    system("windows", Os::Windows, "stealth_kit.windows.x86_64.dll", &["x86_64-pc-windows-gnu"], true),
    system("windows-arm64", Os::Windows, "stealth_kit.windows.arm64.dll", &["aarch64-pc-windows-gnullvm"], false),
    system("macos", Os::Mac, "libstealth_kit.macos.dylib", &["x86_64-apple-darwin", "aarch64-apple-darwin"], true),
    system("web", Os::Web, "stealth_kit.web.nothreads.wasm", &["wasm32-unknown-emscripten"], true),
    system("android", Os::Android, "libstealth_kit.android.arm64.so", &["aarch64-linux-android"], false),
    system("ios", Os::Ios, "libstealth_kit.ios.dylib", &["aarch64-apple-ios"], false),
];

const fn system(
    name: &'static str,
    os: Os,
    file: &'static str,
    targets: &'static [&'static str],
    in_all: bool,
) -> System {
    System { name, os, file, targets, in_all }
}

impl System {
    /// By its own name, or by one of Rust's for it.
    pub fn named(name: &str) -> Result<&'static System> {
        SYSTEMS.iter().find(|system| system.name == name || system.targets.contains(&name)).with_context(|| {
            let names: Vec<_> = SYSTEMS.iter().map(|system| system.name).collect();
            format!("there is no target `{name}`; the targets are {}", names.join(", "))
        })
    }

    /// The one that xtask runs on.
    pub fn host() -> Result<&'static System> {
        Self::desktop(OS, ARCH)
    }

    fn desktop(os: &str, arch: &str) -> Result<&'static System> {
        let fits =
            |system: &&System| system.name.split('-').next() == Some(os) && system.architectures().any(|it| it == arch);
        SYSTEMS.iter().find(fits).with_context(|| {
            format!("Stealth Kit builds for Linux, Windows and macOS on x86_64 and arm64, not for {os} on {arch}")
        })
    }

    /// By Rust's names.
    pub fn architectures(&self) -> impl Iterator<Item = &'static str> {
        self.targets.iter().filter_map(|target| target.split('-').next())
    }

    /// Relative to the addon's folder.
    pub fn addon_path(&self) -> String {
        format!("bin/{}", self.file)
    }
}

/// Godot's name for one of Rust's architectures.
pub fn godot_arch(arch: &str) -> &str {
    if arch == "aarch64" { "arm64" } else { arch }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_desktop_finds_its_library() {
        for (os, arch, file) in [
            ("linux", "x86_64", "libstealth_kit.linux.x86_64.so"),
            ("linux", "aarch64", "libstealth_kit.linux.arm64.so"),
            ("windows", "x86_64", "stealth_kit.windows.x86_64.dll"),
            ("windows", "aarch64", "stealth_kit.windows.arm64.dll"),
            ("macos", "x86_64", "libstealth_kit.macos.dylib"),
            ("macos", "aarch64", "libstealth_kit.macos.dylib"),
        ] {
            assert_eq!(System::desktop(os, arch).unwrap().file, file);
        }
    }

    #[test]
    fn other_systems_are_refused_by_name() {
        assert!(System::desktop("freebsd", "x86_64").unwrap_err().to_string().contains("freebsd"));
        let error = System::named("win64").unwrap_err().to_string();
        assert!(error.contains("`win64`") && error.contains("windows, windows-arm64"), "{error}");
    }

    #[test]
    fn rusts_names_are_taken_too() {
        assert_eq!(System::named("aarch64-apple-darwin").unwrap().name, "macos");
    }
}
