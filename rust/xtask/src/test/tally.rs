//! Counts and prints results: a line for each group of tests, and the log of each failure.

use crate::log;
use anyhow::Result;
use std::{fmt, time::Instant};

/// The end of a run whose failures have been printed already.
#[derive(Debug)]
pub struct Failed;

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("tests failed")
    }
}

impl std::error::Error for Failed {}

/// One test, which passed if it has no problems.
#[derive(Debug, Default)]
pub struct Verdict {
    pub name: String,
    pub problems: Vec<String>,
    pub log: Vec<String>,
    /// The class or feature for want of which it was skipped.
    pub lacking: Option<String>,
}

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Tally {
    pub fn add(&mut self, group: &str, verdicts: &[Verdict], start: Instant) {
        const SHOWN: usize = 10;
        let failures: Vec<_> = verdicts.iter().filter(|verdict| !verdict.problems.is_empty()).collect();
        for Verdict { name, problems, log, .. } in &failures {
            println!("\nFAILED {name}  ({group})");
            problems.iter().take(SHOWN).for_each(|problem| println!("  {problem}"));
            if problems.len() > SHOWN {
                println!("  and {} more", problems.len() - SHOWN);
            }
            println!("{}", log::excerpt(log));
        }
        let mut skipped = 0;
        for verdict in verdicts.iter().filter(|verdict| verdict.problems.is_empty()) {
            if let Some(lacking) = &verdict.lacking {
                println!("skipped {}  ({group}): this Godot lacks {lacking}", verdict.name);
                skipped += 1;
            }
        }
        self.skipped += skipped;
        self.add_counts(group, verdicts.len() - failures.len() - skipped, failures.len(), start);
    }

    pub fn add_counts(&mut self, group: &str, passed: usize, failed: usize, start: Instant) {
        self.passed += passed;
        self.failed += failed;
        if passed + failed > 0 {
            let seconds = start.elapsed().as_secs_f32();
            println!("{group}: {passed} of {} ok in {seconds:.1} s", passed + failed);
        }
    }

    /// Runs one test.
    pub fn add_result(&mut self, name: &str, test: impl FnOnce() -> Result<()>) {
        let start = Instant::now();
        match test() {
            Ok(()) => self.add_counts(name, 1, 0, start),
            Err(error) => self.add_error(name, &error),
        }
    }

    pub fn add_error(&mut self, group: &str, error: &anyhow::Error) {
        self.failed += 1;
        println!("\nFAILED {group}\n  {error:#}");
    }

    pub fn close(self, filter: &str) -> Result<()> {
        if self.passed + self.failed + self.skipped == 0 {
            println!("No test ran: none has \"{filter}\" in its name.");
        }
        let skipped = if self.skipped > 0 { format!(", {} skipped", self.skipped) } else { String::new() };
        println!("{} passed, {} failed{skipped}", self.passed, self.failed);
        if self.failed > 0 || self.passed == 0 { Err(Failed.into()) } else { Ok(()) }
    }
}
