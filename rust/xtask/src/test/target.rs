//! The system that `cargo xtask test` runs on, and the Godot that runs there.

use super::browser::Browser;
use crate::engine::Engine;
use crate::library::cross::Tool;
use crate::library::{Os, System};
use anyhow::{Context, Result, bail, ensure};
use std::path::{self, PathBuf};
use std::process::Command;

const WINE: Tool =
    Tool { name: "Wine", probe: &["wine", "--version"], remedy: "On Debian, run `apt-get install wine wine64`" };

pub enum Target {
    /// The editor on this machine.
    Host,
    /// Another system's Godot, which need not be an editor.
    Program(PathBuf),
    Web(Browser),
}

impl Target {
    /// `godot` is what the user named with `--godot`.
    pub fn new(system: Option<&System>, godot: Option<PathBuf>, editor: &Engine) -> Result<Self> {
        if let Some(godot) = &godot {
            ensure!(godot.is_file(), "--godot names {}, which is no file", godot.display());
        }
        let (host, godot) = (System::host()?, godot.map(path::absolute).transpose()?);
        match (system.unwrap_or(host), godot) {
            (System { os: Os::Android | Os::Ios, name, .. }, _) => bail!("the tests cannot be run on {name}"),
            (System { os: Os::Web, .. }, godot) => {
                let template = godot.or_else(|| editor.installed_template("web_dlink_nothreads_debug.zip")).context(
                    "there is no web template with extension support and no threads. Install it under Editor > \
                     Manage Export Templates, or name its zip with --godot",
                )?;
                Ok(Self::Web(Browser::find(template)?))
            }
            (_, Some(godot)) => {
                if needs_wine(&godot) {
                    WINE.demand("running a Windows Godot")?;
                }
                Ok(Self::Program(godot))
            }
            (system, None) if system == host => Ok(Self::Host),
            (system, None) => bail!("name a Godot for {}, or a script that starts one, with --godot", system.name),
        }
    }
}

/// A command that starts `program`, through Wine if need be.
pub fn command(program: &path::Path) -> Command {
    if !needs_wine(program) {
        return Command::new(program);
    }
    let mut wine = Command::new("wine");
    wine.env("WINEDEBUG", "-all").arg(program);
    wine
}

/// Has cargo run the tests of a Windows build through Wine, unless this is Windows.
pub fn run_through_wine(cargo: &mut Command) -> Result<()> {
    if !cfg!(windows) {
        WINE.demand("running Windows programs")?;
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine").env("WINEDEBUG", "-all");
    }
    Ok(())
}

fn needs_wine(program: &path::Path) -> bool {
    !cfg!(windows) && program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(system: &str, godot: Option<&str>) -> String {
        let editor = Engine { path: "godot".into(), version: "0.0.none".into() };
        Target::new(Some(System::named(system).unwrap()), godot.map(PathBuf::from), &editor).err().unwrap().to_string()
    }

    #[test]
    fn a_target_that_cannot_be_run_says_what_it_needs() {
        assert!(refusal("windows-arm64", None).contains("name a Godot for windows-arm64"));
        assert!(refusal("windows", Some("nowhere.exe")).contains("nowhere.exe, which is no file"));
        assert!(refusal("web", None).contains("Manage Export Templates"));
        assert!(refusal("ios", None).contains("cannot be run on ios"));
    }
}
