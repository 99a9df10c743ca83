//! Runs other programs. Godot does not end after a script error, so its runs have time limits.

use anyhow::{Context, Result, bail, ensure};
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// An error in every frame fills memory long before a time limit is up.
const MAX_LINES: usize = 500_000;

/// Runs a tool on the user's terminal, and demands success.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// Runs a tool, demands success, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        bail!("`{}` failed ({}): {}", describe(command), output.status, errors.trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Each place where a program with one of these names could be, in the order of `folders`, which is like $PATH.
pub fn candidates(folders: &OsStr, names: &[&str]) -> impl Iterator<Item = PathBuf> {
    env::split_paths(folders)
        .flat_map(move |folder| names.iter().map(move |name| folder.join(format!("{name}{EXE_SUFFIX}"))))
}

#[derive(Clone, Copy)]
pub struct Watch {
    pub time_limit: Duration,
    /// How long the program may print nothing.
    pub silence_limit: Duration,
    /// Whether to print each line as it comes.
    pub echo: bool,
}

impl Watch {
    pub fn seconds(limit: u64) -> Self {
        Self { time_limit: Duration::from_secs(limit), silence_limit: Duration::MAX, echo: false }
    }

    pub fn echoed(self) -> Self {
        Self { echo: true, ..self }
    }

    /// Runs the program to its end, or kills it at a limit.
    pub fn run(self, mut command: Command) -> Result<Run> {
        // One pipe for both streams keeps errors in order with the lines around them.
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = command.spawn().with_context(|| cannot_start(&command))?;
        drop(command); // It holds the pipe open.

        let (sender, receiver) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            BufReader::new(reader).split(b'\n').map_while(io::Result::ok).try_for_each(|line| sender.send(line))
        });

        let (start, mut last_line, mut lines) = (Instant::now(), Instant::now(), Vec::new());
        let cause = loop {
            match receiver.recv_timeout(Duration::from_millis(200)) {
                Ok(bytes) => {
                    lines.push(self.line(&bytes));
                    last_line = Instant::now();
                }
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => match child.try_wait()? {
                    Some(status) => {
                        let rest = std::iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(1)).ok());
                        rest.take(MAX_LINES).for_each(|bytes| lines.push(self.line(&bytes)));
                        return Ok(Run { lines, failure: failure_of(status) });
                    }
                    None => thread::sleep(Duration::from_millis(10)),
                },
            }
            if start.elapsed() > self.time_limit {
                break format!("was stopped at its time limit of {:?}", self.time_limit);
            } else if last_line.elapsed() > self.silence_limit {
                break format!("hung: it printed nothing for {:?}", self.silence_limit);
            } else if lines.len() > MAX_LINES {
                break format!("was stopped after printing {MAX_LINES} lines");
            }
        };
        child.kill()?;
        child.wait()?;
        Ok(Run { lines, failure: Some(cause) })
    }

    fn line(self, bytes: &[u8]) -> String {
        let line = plain_text(bytes);
        if self.echo {
            println!("{line}");
        }
        line
    }
}

pub struct Run {
    /// Standard output and standard error, without colours.
    pub lines: Vec<String>,
    /// Unless the program ended well, how it ended: the rest of a sentence that starts with its name.
    pub failure: Option<String>,
}

fn failure_of(status: ExitStatus) -> Option<String> {
    (!status.success()).then(|| format!("ended with {status}"))
}

fn plain_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut pieces = text.trim_end_matches('\r').split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(watch: Watch, script: &str) -> Run {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        watch.run(command).unwrap()
    }

    #[test]
    fn both_streams_arrive_in_order_and_without_colours() {
        let run = shell(Watch::seconds(60), r"echo a; printf '\033[1;31mb\033[0m\r\n' >&2; echo c; exit 3");
        assert_eq!(run.lines, ["a", "b", "c"]);
        assert!(run.failure.unwrap().contains('3'));
    }

    #[test]
    fn a_silent_program_counts_as_hung() {
        let watch = Watch { silence_limit: Duration::from_millis(100), ..Watch::seconds(60) };
        assert!(shell(watch, "exec sleep 30").failure.unwrap().contains("hung"));
    }

    #[test]
    fn a_talkative_program_is_stopped_at_the_time_limit() {
        let run = shell(Watch::seconds(1), "while echo again; do sleep 0.05; done");
        assert!(run.failure.unwrap().contains("time limit"));
    }
}

#[cfg(all(test, windows))]
mod windows_tests {
    use super::*;

    fn shell(watch: Watch, script: &str) -> Run {
        let folder = tempfile::tempdir().unwrap();
        crate::files::write(&folder.path().join("run.bat"), script.replace('\n', "\r\n")).unwrap();
        let mut command = Command::new("cmd");
        command.arg("/c").arg(folder.path().join("run.bat"));
        watch.run(command).unwrap()
    }

    #[test]
    fn both_streams_arrive_in_order_and_without_carriage_returns() {
        let run = shell(Watch::seconds(60), "@echo off\necho a\necho b>&2\necho c\nexit 3");
        assert_eq!(run.lines, ["a", "b", "c"]);
        assert!(run.failure.unwrap().contains('3'));
    }

    #[test]
    fn a_program_is_stopped_at_the_time_limit() {
        let run = shell(Watch::seconds(1), "@echo off\n:again\ngoto again");
        assert!(run.failure.unwrap().contains("time limit"));
    }
}
