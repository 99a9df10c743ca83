//! Runs a staged project as a web export, in a headless Chromium.

use crate::process::{self, Run, Watch};
use crate::stage::Stage;
use crate::{files, workspace};
use anyhow::{Context, Result};
use std::env;
use std::path::PathBuf;
use std::process::Command;

const PAGE: &str = include_str!("../../godot/test_page.html");
/// What the page puts before each line of Godot's, and before its exit code.
const LINE: &str = "] \"godot: ";
const EXIT: &str = "exit code ";
/// Godot without threads prints this as it ends, with no extension loaded too.
const GODOTS_OWN_LEAK: &str = "Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE";

pub struct Browser {
    program: PathBuf,
    template: PathBuf,
}

impl Browser {
    pub fn find(template: PathBuf) -> Result<Self> {
        let folders = env::var_os("PATH").unwrap_or_default();
        let mut candidates = process::candidates(&folders, &["chromium", "chromium-browser", "google-chrome"]);
        let program = env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| candidates.find(|path| path.is_file()));
        let program = program.context(
            "testing for the web needs Chromium or Chrome on PATH, or in $CHROMIUM. On Debian, run `apt-get install chromium`",
        )?;
        Ok(Self { program, template })
    }

    /// Starts the main scene with Godot's `arguments`. The result holds what Godot printed, and how it ended.
    pub fn run(&self, stage: &Stage, arguments: &[&str], watch: Watch) -> Result<Run> {
        let shell = stage.beside("test_page.html");
        files::write(&shell, PAGE.replace("$TEST_ARGUMENTS", &serde_json::to_string(arguments)?))?;
        let page = stage.export_web(&self.template, &shell)?;

        let mut chromium = Command::new(&self.program);
        chromium.args(["--headless", "--enable-logging=stderr", "--allow-file-access-from-files"]);
        // WebGL with no GPU, and nothing from the network.
        chromium.args(["--enable-unsafe-swiftshader", "--no-first-run", "--disable-background-networking"]);
        chromium.args(["--disable-component-update", "--disable-sync", "--disable-quic"]);
        chromium.arg(format!("--user-data-dir={}", stage.beside("chromium").display()));
        if is_root(stage) {
            chromium.arg("--no-sandbox"); // It does not start otherwise.
        }
        chromium.arg(workspace::file_url(&page));
        Ok(from_console(watch.run(chromium)?))
    }
}

#[cfg(unix)]
fn is_root(stage: &Stage) -> bool {
    stage.project().metadata().is_ok_and(|folder| std::os::unix::fs::MetadataExt::uid(&folder) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Stage) -> bool {
    false
}

/// Picks Godot's output from Chromium's log. With none, the log is left whole, since it says why.
fn from_console(chromium: Run) -> Run {
    let text = |line: &String| Some(line.split_once(LINE)?.1.rsplit_once("\", source: ")?.0.to_owned());
    let lines: Vec<String> =
        chromium.lines.iter().filter_map(text).filter(|line| !line.ends_with(GODOTS_OWN_LEAK)).collect();
    let failure = chromium.failure.or(match lines.iter().find_map(|line| line.strip_prefix(EXIT)) {
        Some("0") => None,
        Some(code) => Some(format!("ended with {EXIT}{code}")),
        None => Some("did not end before the browser did".to_owned()),
    });
    Run { lines: if lines.is_empty() { chromium.lines } else { lines }, failure }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(printed: &[&str]) -> Run {
        let logged =
            printed.iter().map(|text| format!("[1:2:INFO:CONSOLE:9] \"godot: {text}\", source: file:///a (9)"));
        from_console(Run { lines: logged.chain(["[1:2:ERROR:bus.cc:4] no bus".into()]).collect(), failure: None })
    }

    #[test]
    fn godots_lines_are_taken_whole_and_the_browsers_are_not() {
        let run = after(&["ERROR: \"a\", source: b", "exit code 0"]);
        assert_eq!((run.lines, run.failure), (vec!["ERROR: \"a\", source: b".into(), "exit code 0".into()], None));
    }

    #[test]
    fn only_an_exit_code_of_zero_is_success() {
        assert_eq!(after(&["exit code 3"]).failure.unwrap(), "ended with exit code 3");
        assert!(after(&["hello"]).failure.unwrap().contains("did not end"));
    }
}
