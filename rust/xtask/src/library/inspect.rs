//! Checks a library without running it.

use super::contents::{Contents, Format};
use super::{Os, System};
use anyhow::{Context, Result, ensure};
use std::{fs, path::Path};

pub const OLDEST_GLIBC: (u32, u32) = (2, 28);
const ENTRY_SYMBOL: &str = "stealth_kit_init";

#[derive(Debug)]
pub struct Report {
    pub summary: String,
    /// Why it would not run on every machine of its system.
    pub limits: Vec<String>,
}

/// Fails if Godot could not load the file on `system` at all.
pub fn library(system: &System, path: &Path) -> Result<Report> {
    let report = || judge(system, &Contents::read(&fs::read(path)?)?);
    report().with_context(|| format!("{} is no library for {}", path.display(), system.name))
}

fn judge(system: &System, parts: &[Contents]) -> Result<Report> {
    let format = match system.os {
        Os::Linux | Os::Android => Format::Elf,
        Os::Windows => Format::Pe,
        Os::Mac | Os::Ios => Format::MachO,
        Os::Web => Format::Wasm,
    };
    ensure!(!parts.is_empty(), "it holds no code");
    let held: Vec<_> = parts.iter().map(|part| part.architecture).collect();
    let lacking = system.architectures().filter(|architecture| !held.contains(architecture));
    let mut limits: Vec<_> = lacking.map(|architecture| format!("it has no code for {architecture}")).collect();
    for part in parts {
        let architecture = part.architecture;
        ensure!(part.format == format, "its format is {:?}, not {format:?}", part.format);
        ensure!(system.architectures().any(|wanted| wanted == architecture), "its code is for {architecture}");
        ensure!(part.exports.iter().any(|name| name == ENTRY_SYMBOL), "it does not export {ENTRY_SYMBOL}");
        let foreign = part.dependencies.iter().filter(|name| !comes_with(system.os, name));
        limits.extend(foreign.map(|name| format!("it needs {name}, which is no part of the system")));
        if let Some((major, minor)) = part.glibc.filter(|&version| version > OLDEST_GLIBC) {
            limits.push(format!("it needs glibc {major}.{minor}"));
        }
        if system.os == Os::Mac && !part.is_signed {
            limits.push(format!("its code for {architecture} is not signed"));
        }
    }
    let glibc = parts[0].glibc.map(|(major, minor)| format!(", glibc {major}.{minor}")).unwrap_or_default();
    let signed = if parts.iter().all(|part| part.is_signed) { ", signed" } else { "" };
    Ok(Report { summary: format!("{}{glibc}{signed}", held.join(" and ")), limits })
}

fn comes_with(os: Os, library: &str) -> bool {
    let starts = match os {
        Os::Linux => "libc.so libm.so libdl.so libpthread.so librt.so libutil.so libgcc_s.so ld-linux",
        Os::Android => "libc.so libm.so libdl.so liblog.so",
        Os::Windows => "api-ms-win- kernel32. ntdll. advapi32. bcrypt. bcryptprimitives. msvcrt. userenv. ws2_32.",
        Os::Mac | Os::Ios => "/usr/lib/ /System/Library/",
        // Godot's template has the C library, and no support for exceptions.
        Os::Web => "",
    };
    starts.split_whitespace().any(|start| library.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(format: Format, architecture: &'static str, dependencies: &[&str]) -> Contents {
        let dependencies = dependencies.iter().map(|name| name.to_string()).collect();
        Contents {
            format,
            architecture,
            exports: vec![ENTRY_SYMBOL.into()],
            dependencies,
            glibc: None,
            is_signed: true,
        }
    }

    fn limits(system: &str, parts: &[Contents]) -> Vec<String> {
        judge(System::named(system).unwrap(), parts).unwrap().limits
    }

    fn refusal(system: &str, bytes: &[u8]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        format!("{:#}", library(System::named(system).unwrap(), file.path()).unwrap_err())
    }

    #[test]
    fn a_runtime_that_players_may_lack_is_named() {
        let dll = part(Format::Pe, "x86_64", &["kernel32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "vcruntime140.dll"]);
        assert_eq!(limits("windows", &[dll]), ["it needs vcruntime140.dll, which is no part of the system"]);
    }

    #[test]
    fn glibc_may_be_2_28_at_most() {
        let needing = |minor| [Contents { glibc: Some((2, minor)), ..part(Format::Elf, "x86_64", &["libc.so.6"]) }];
        assert_eq!(limits("linux", &needing(28)), [""; 0]);
        assert_eq!(limits("linux", &needing(29)), ["it needs glibc 2.29"]);
    }

    #[test]
    fn macos_needs_both_architectures_and_both_signed() {
        let [intel, arm] = ["x86_64", "aarch64"].map(|it| part(Format::MachO, it, &["/usr/lib/libSystem.B.dylib"]));
        assert_eq!(limits("macos", &[intel.clone(), arm.clone()]), [""; 0]);
        assert_eq!(limits("macos", std::slice::from_ref(&arm)), ["it has no code for x86_64"]);
        let unsigned = Contents { is_signed: false, ..intel };
        assert_eq!(limits("macos", &[unsigned, arm]), ["its code for x86_64 is not signed"]);
    }

    #[test]
    fn what_is_no_library_is_refused() {
        assert!(refusal("windows", b"").contains("is no library for windows"));
        assert!(refusal("linux", b"version https://git-lfs.github.com/spec/v1").contains("its format is unknown"));
        assert!(refusal("web", b"\0asm\x01\0\0\0").contains("side modules"));
    }

    #[test]
    fn a_program_has_no_entry_symbol_and_suits_no_other_system() {
        let program = fs::read(std::env::current_exe().unwrap()).unwrap();
        assert!(refusal(System::host().unwrap().name, &program).contains("does not export stealth_kit_init"));
        assert!(refusal("web", &program).contains("not Wasm"));
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
    fn a_real_librarys_needs_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let compile = |name: &str, source: &str, options: &[&str]| {
            fs::write(folder.path().join("a.c"), source).unwrap();
            let mut cc = std::process::Command::new("cc");
            cc.current_dir(&folder).args(["-shared", "-fPIC", "a.c", "-o", name]).args(options);
            crate::process::run(&mut cc).unwrap();
        };
        compile("libextra.so", "int extra(void) { return 1; }", &[]);
        // gettid came with glibc 2.30.
        let source = "int extra(void), gettid(void); int stealth_kit_init(void) { return extra() + gettid(); }";
        compile("kit.so", source, &["-L.", "-lextra"]);
        let path = folder.path().join("kit.so");
        let found = library(System::named("linux").unwrap(), &path).unwrap().limits;
        assert_eq!(found, ["it needs libextra.so, which is no part of the system", "it needs glibc 2.30"]);
        assert!(refusal("linux-arm64", &fs::read(path).unwrap()).contains("its code is for x86_64"));
    }
}
