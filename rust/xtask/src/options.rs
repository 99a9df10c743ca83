//! The command line. Each command takes what it knows; whatever is left over is an error.

use crate::library::System;
use anyhow::{Context, Result, bail};
use std::{ffi::OsString, fmt::Display, str::FromStr};

pub struct Options {
    own: pico_args::Arguments,
    forwarded: Vec<OsString>,
}

impl Options {
    pub fn from_env() -> Self {
        Self::new(std::env::args_os().skip(1))
    }

    fn new(mut arguments: impl Iterator<Item = OsString>) -> Self {
        let own = arguments.by_ref().take_while(|argument| argument != "--").collect();
        Self { own: pico_args::Arguments::from_vec(own), forwarded: arguments.collect() }
    }

    pub fn command(&mut self) -> Result<Option<String>> {
        Ok(self.own.subcommand()?)
    }

    pub fn flag(&mut self, name: &'static str) -> bool {
        self.own.contains(name)
    }

    pub fn value<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.own.opt_value_from_str(name).with_context(|| format!("bad value for {name}"))
    }

    pub fn target(&mut self) -> Result<Option<&'static System>> {
        self.value::<String>("--target")?.map(|name| System::named(&name)).transpose()
    }

    /// What follows the first `--`.
    pub fn forwarded(&mut self) -> Vec<OsString> {
        std::mem::take(&mut self.forwarded)
    }

    /// The remaining plain words, of which the command accepts `at_most`.
    pub fn finish(self, at_most: usize) -> Result<Vec<String>> {
        let rest = self.own.finish().into_iter().chain(self.forwarded);
        let words: Vec<String> = rest.map(|word| word.to_string_lossy().into_owned()).collect();
        if let Some(word) = words.iter().find(|word| word.starts_with('-')).or(words.get(at_most)) {
            bail!("unexpected argument `{word}`; `cargo xtask help` lists what each command takes");
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(line: &str) -> Options {
        Options::new(line.split(' ').map(OsString::from))
    }

    #[test]
    fn only_the_first_separator_is_consumed() {
        let mut options = options("--xvfb -- --no-build -- --autoplay");
        assert!(options.flag("--xvfb"));
        assert!(!options.flag("--no-build"));
        assert_eq!(options.forwarded(), ["--no-build", "--", "--autoplay"]);
    }

    #[test]
    fn leftovers_are_named() {
        assert!(options("--no-biuld").finish(1).unwrap_err().to_string().contains("`--no-biuld`"));
        assert!(options("sight hearing").finish(1).unwrap_err().to_string().contains("`hearing`"));
    }
}
