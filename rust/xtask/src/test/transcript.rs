//! Turns the output of tests/runner.gd into verdicts.

use super::tally::Verdict;
use crate::log;
use crate::process::Run;

/// A test's share of the output, or all that lies between tests.
#[derive(Default)]
struct Section {
    verdict: Verdict,
    /// Texts, with how often each must appear. `None` is any number of times.
    announced: Vec<(String, Option<usize>)>,
}

impl Section {
    fn named(name: &str) -> Self {
        Self { verdict: Verdict { name: name.to_owned(), ..Verdict::default() }, ..Self::default() }
    }

    fn expect(&mut self, text: &str, count: usize) {
        match self.announced.iter_mut().find(|(known, count)| known == text && count.is_some()) {
            Some((_, total)) => *total = total.map(|total| total + count),
            None => self.announced.push((text.to_owned(), Some(count))),
        }
    }

    fn close(mut self) -> Verdict {
        let messages = log::messages(&self.verdict.log);
        for (text, expected) in &self.announced {
            let seen = messages.iter().filter(|message| message.contains(text)).count();
            if let Some(expected) = expected.filter(|&expected| expected != seen) {
                self.verdict.problems.push(format!("expected {expected} message(s) with \"{text}\", saw {seen}"));
            }
        }
        for message in messages {
            if log::is_panic(&message) || !self.announced.iter().any(|(text, _)| message.contains(text)) {
                self.verdict.problems.push(format!("unexpected {message}"));
            }
        }
        self.verdict
    }
}

/// A verdict for each test, and a failed one for trouble outside them, such as a leak at exit.
/// An editor has every class and feature, so only another Godot `may_skip`.
pub fn judge(run: &Run, may_skip: bool) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    let mut outside = Section::named("outside any test");
    let mut current: Option<Section> = None;
    let mut done = false;
    for line in &run.lines {
        let section = current.as_mut().unwrap_or(&mut outside);
        let report = line.strip_prefix("@@ ").unwrap_or_default();
        match report.split_once(' ').unwrap_or((report, "")) {
            ("begin", name) => current = Some(Section::named(name)),
            ("end", _) => verdicts.extend(current.take().map(Section::close)),
            ("fail", reason) => section.verdict.problems.push(reason.to_owned()),
            ("skip", need) if may_skip => section.verdict.lacking = Some(need.to_owned()),
            ("skip", need) => section.verdict.problems.push(format!("it needs {need}, which the editor lacks")),
            ("allow", text) => section.announced.push((text.to_owned(), None)),
            ("expect", rest) => match rest.split_once(' ').map(|(count, text)| (count.parse(), text)) {
                Some((Ok(count), text)) => section.expect(text, count),
                _ => section.verdict.problems.push(format!("expect_message takes a count and a text, not: {rest}")),
            },
            ("done", _) => done = true,
            ("alive", _) => {}
            _ => section.verdict.log.push(line.clone()),
        }
    }

    let problems = &mut current.as_mut().unwrap_or(&mut outside).verdict.problems;
    problems.extend(run.failure.iter().map(|failure| format!("Godot {failure}")));
    if !done {
        problems.push("the runner's closing line is missing, so later tests did not run".to_owned());
    }
    verdicts.extend(current.map(Section::close));
    verdicts.extend(Some(outside.close()).filter(|verdict| !verdict.problems.is_empty()));
    verdicts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each problem of a log, as "test: problem".
    fn problems(log: &str, failure: Option<&str>) -> Vec<String> {
        let run = Run { lines: log.lines().map(String::from).collect(), failure: failure.map(String::from) };
        judge(&run, false)
            .iter()
            .flat_map(|v| v.problems.iter().map(|problem| format!("{}: {problem}", v.name)))
            .collect()
    }

    fn problems_in_test(body: &str) -> Vec<String> {
        problems(&format!("@@ begin a\n{body}\n@@ end\n@@ done"), None)
    }

    #[test]
    fn a_script_error_fails_its_test() {
        assert_eq!(problems_in_test("SCRIPT ERROR: null"), ["a: unexpected SCRIPT ERROR: null"]);
    }

    #[test]
    fn expected_messages_are_counted_exactly() {
        let log = |warnings| format!("@@ expect 1 far\n@@ expect 1 far\n{}", "WARNING: too far\n".repeat(warnings));
        assert!(problems_in_test(&log(2)).is_empty());
        assert_eq!(problems_in_test(&log(1)), ["a: expected 2 message(s) with \"far\", saw 1"]);
        assert_eq!(problems_in_test(&log(3)).len(), 1);
    }

    #[test]
    fn an_allowance_ends_with_its_test() {
        let log = "@@ begin a\n@@ allow far\nERROR: far\n@@ end\n@@ begin b\nERROR: far\n@@ end\n@@ done";
        assert_eq!(problems(log, None), ["b: unexpected ERROR: far"]);
    }

    #[test]
    fn only_another_godot_may_skip_a_test() {
        assert_eq!(problems_in_test("@@ skip Nod3D"), ["a: it needs Nod3D, which the editor lacks"]);
        let lines = ["@@ begin a", "@@ skip threads", "@@ end", "@@ done"].map(String::from).into();
        let verdicts = judge(&Run { lines, failure: None }, true);
        assert_eq!((verdicts[0].lacking.as_deref(), verdicts[0].problems.len()), (Some("threads"), 0));
    }

    #[test]
    fn a_panic_cannot_be_allowed() {
        assert_eq!(problems_in_test("@@ allow far\nERROR: [panic a.rs:1] far").len(), 1);
    }

    #[test]
    fn a_leak_after_the_closing_line_fails_the_run() {
        let log = "@@ begin a\n@@ end\n@@ done\nWARNING: instances leaked";
        assert_eq!(problems(log, None), ["outside any test: unexpected WARNING: instances leaked"]);
    }

    #[test]
    fn a_crash_is_laid_on_the_running_test() {
        assert_eq!(problems("@@ begin a", Some("crashed"))[0], "a: Godot crashed");
    }

    #[test]
    fn quitting_early_fails_the_run() {
        assert!(problems("@@ begin a\n@@ end", None)[0].contains("closing line"));
    }
}
