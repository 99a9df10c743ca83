//! Somewhere for Godot to draw: the user's display, or a private X server.

use anyhow::{Context, Result, ensure};
use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub fn at_hand() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// A running Xvfb, which ends when dropped. Under `xvfb-run`, killing the child at a time limit would miss Godot.
pub struct Xvfb(Child);

impl Xvfb {
    /// Starts a server on a free display, and points `godot` at it.
    pub fn serve(godot: &mut Command) -> Result<Self> {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Self)
            .context("cannot start Xvfb, which stands in for a display (on Debian: apt-get install xvfb)")?;
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().expect("it is piped")).read_line(&mut number)?;
        ensure!(!number.trim().is_empty(), "Xvfb ended without opening a display");
        godot.env("DISPLAY", format!(":{}", number.trim())).env_remove("WAYLAND_DISPLAY");
        godot.args(["--display-driver", "x11", "--audio-driver", "Dummy"]);
        Ok(server)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Either fails only if the server has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
