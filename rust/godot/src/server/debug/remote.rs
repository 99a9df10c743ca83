//! The game's side of the debugger's Stealth tab.
//!
//! | Message | From | Holds |
//! |---|---|---|
//! | `stealth_kit:entries` | The game | The recording's format version, and new entries |
//! | `stealth_kit:pick` | The editor | The instance id of the guard to highlight, or 0 |

use godot::classes::EngineDebugger;
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::recording::VERSION;

use super::sampling;
use crate::engine::{callable, tree};
use crate::server::{Server, post, with};

pub const CAPTURE: &str = "stealth_kit";
pub const ENTRIES: &str = "stealth_kit:entries";
pub const PICK: &str = "stealth_kit:pick";

const SEND_TICKS: u64 = 12;
/// Godot refuses a message of more than 8 MiB. A game that has more waiting catches up over several.
const MOST_BYTES: usize = 1 << 20;

pub fn connect() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() && !tree::in_editor() && !debugger.has_capture(CAPTURE) {
        debugger.register_message_capture(CAPTURE, &callable::from_fn("take_stealth_message", take_message));
        post(|server| server.recording.sent = server.recording.sent.or(Some(0)));
    }
}

/// The engine's debugger outlives this library, so it must not keep a callable into it.
pub fn disconnect() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() && debugger.has_capture(CAPTURE) {
        with(|server| {
            sampling::sample(server, true);
            send(server);
        });
        debugger.unregister_message_capture(CAPTURE);
    }
}

fn take_message(arguments: &[&Variant]) -> bool {
    let [message, data] = arguments else { return false };
    let picked = data.try_to::<VarArray>().ok().and_then(|data| data.get(0)?.try_to::<i64>().ok());
    let picked = picked.filter(|_| PICK.strip_prefix("stealth_kit:") == Some(&message.to_string()));
    picked.map(|picked| post(move |server| server.drawing.picked = Id(picked as u64))).is_some()
}

pub fn send_if_due(server: &mut Server) {
    if server.ticks.is_multiple_of(SEND_TICKS) {
        send(server);
    }
}

fn send(server: &mut Server) {
    let log = server.recording.recorder.log();
    let Some(sent) = server.recording.sent.as_mut().filter(|sent| **sent < log.end()) else { return };
    let bytes = log.read(sent, MOST_BYTES);
    EngineDebugger::singleton().send_message(ENTRIES, &varray![VERSION, &PackedByteArray::from(bytes)]);
}
