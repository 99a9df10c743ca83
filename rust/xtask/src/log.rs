//! Finds trouble in Godot's output. Godot exits with 0 after script errors and leaks, so the log must be read.

use crate::process::Run;
use anyhow::{Result, bail};

const PREFIXES: [&str; 4] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"];
const HARMLESS: [&str; 2] = [
    // Printed for every window under Xvfb, whatever the project asks for.
    "WARNING: Could not set V-Sync mode",
    // Printed when ticks run unthrottled and a busy machine holds up Jolt's worker threads. The step then waits.
    "WARNING: Jolt Physics job system exceeded the maximum number of jobs",
];

/// The errors, warnings, panics and leak reports among `lines`, each with its indented continuation.
pub fn messages(lines: &[String]) -> Vec<String> {
    let mut messages: Vec<String> = Vec::new();
    let mut open = false;
    for line in lines {
        if starts_message(line) {
            messages.push(line.clone());
            open = true;
            continue;
        }
        // From "at:" on come source locations, which an expected text must not match.
        open &= line.starts_with([' ', '\t']) && !line.trim_start().starts_with("at:");
        if let Some(message) = messages.last_mut().filter(|_| open) {
            message.push(' ');
            message.push_str(line.trim());
        }
    }
    messages
}

fn starts_message(line: &str) -> bool {
    let line = line.strip_prefix("USER ").unwrap_or(line);
    let starts_with = |prefix: &&str| line.starts_with(prefix);
    (PREFIXES.iter().any(starts_with) && !HARMLESS.iter().any(starts_with)) || is_panic(line)
}

pub fn is_panic(message: &str) -> bool {
    message.contains("[panic") || message.contains("panicked at")
}

/// `lines`, indented, without the middle if they are many.
pub fn excerpt(lines: &[String]) -> String {
    const KEPT: usize = 30;
    let indent = |lines: &[String]| lines.iter().map(|line| format!("    | {line}\n")).collect::<String>();
    match lines.len().saturating_sub(2 * KEPT) {
        0 => indent(lines),
        cut => format!("{}    ({cut} more lines)\n{}", indent(&lines[..KEPT]), indent(&lines[KEPT + cut..])),
    }
}

/// Fails unless Godot ended well and printed no error or warning.
pub fn demand_clean(what: &str, run: &Run) -> Result<()> {
    if let Some(failure) = &run.failure {
        bail!("{what}: Godot {failure}\n{}", excerpt(&run.lines));
    }
    if let Some(message) = messages(&run.lines).first() {
        bail!("{what}: {message}\n{}", excerpt(&run.lines));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_takes_its_continuation_but_not_its_location() {
        let log = "hello\nERROR: [panic src/a.rs:1]\n  too far\n   at: f (a.rs:1)\n   [0] g\nUSER WARNING: odd\nbye";
        let lines: Vec<String> = log.lines().map(String::from).collect();
        assert_eq!(messages(&lines), ["ERROR: [panic src/a.rs:1] too far", "USER WARNING: odd"]);
    }
}
