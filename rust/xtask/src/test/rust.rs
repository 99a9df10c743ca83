//! The tests that need no engine.

use super::{Tally, target};
use crate::library::{System, cross};
use crate::process::Watch;
use crate::workspace;
use anyhow::Result;
use std::{path::Path, process::Command, time::Instant};

/// For Windows they are Windows programs. For any other named system they are not run.
pub fn run(system: Option<&System>, filter: &str, tally: &mut Tally) -> Result<()> {
    for (package, folder) in [("stealth-core", workspace::target()), ("xtask", workspace::target().join("xtask"))] {
        let start = Instant::now();
        let mut cargo = match system {
            None => host_cargo(&folder),
            Some(system) if system.name == "windows" => windows_cargo(system)?,
            Some(system) => {
                println!("{package}: not run, since its tests are not built for {}", system.name);
                continue;
            }
        };
        cargo.args(["--quiet", "--no-fail-fast", "--package", package, "--all-features", "--", filter]);
        let run = Watch::seconds(3600).run(cargo)?;
        let (passed, mut failed) = count(&run.lines);
        if let Some(failure) = run.failure {
            println!("\nFAILED {package}: cargo test {failure}\n{}\n", run.lines.join("\n"));
            failed = failed.max(1);
        }
        tally.add_counts(package, passed, failed, start);
    }
    Ok(())
}

fn host_cargo(folder: &Path) -> Command {
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--target-dir"]).arg(folder);
    cargo
}

fn windows_cargo(system: &System) -> Result<Command> {
    cross::check_tools(&[system])?;
    let mut cargo = cross::cargo(system, system.targets[0], "test")?;
    target::run_through_wine(&mut cargo)?;
    Ok(cargo)
}

/// Sums the closing lines of all test binaries, as (passed, failed).
fn count(lines: &[String]) -> (usize, usize) {
    let total = |label: &str| {
        let results = lines.iter().filter(|line| line.starts_with("test result:"));
        results.filter_map(|line| line.split_once(label)?.0.rsplit(' ').next()?.parse::<usize>().ok()).sum()
    };
    (total(" passed;"), total(" failed;"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_add_up_over_binaries() {
        let lines = ["test result: ok. 12 passed; 0 failed; 1 ignored", "test result: FAILED. 3 passed; 2 failed; 0"];
        assert_eq!(super::count(&lines.map(String::from)), (15, 2));
    }
}
