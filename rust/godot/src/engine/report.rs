//! Messages to the developer. Each names the node, the value and the rule.
//!
//! Printing runs the game's `Logger`s, which may call any method and free any node. So messages are queued, and
//! printed by a deferred call, when no lock is held and no node is bound.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::Mutex;

use godot::classes::Os;
use godot::prelude::*;

use super::callable;
use super::mutex::lock;
use super::tree;

enum Message {
    Warning(String),
    Error(String),
}

static QUEUE: Mutex<Vec<Message>> = Mutex::new(Vec::new());

thread_local! {
    static IS_PRINTING: Cell<bool> = const { Cell::new(false) };
}

/// The node's path in the scene, or its name or class if it is in none.
pub fn name_of(node: &Gd<Node>) -> String {
    if !node.is_inside_tree() {
        let name = node.get_name();
        return if name.is_empty() { node.get_class().to_string() } else { name.to_string() };
    }
    match tree::edited_root(node) {
        Some(root) if root == *node => root.get_name().to_string(),
        Some(root) if root.is_ancestor_of(node) => format!("{}/{}", root.get_name(), root.get_path_to(node)),
        _ => node.get_path().to_string().trim_start_matches("/root/").to_string(),
    }
}

pub fn warn(node: &Gd<Node>, text: impl Display) {
    warning(format_args!("{}: {text}", name_of(node)));
}

/// A warning that is about no node.
pub fn warning(text: impl Display) {
    push(Message::Warning(text.to_string()));
}

pub fn error(text: impl Display) {
    push(Message::Error(text.to_string()));
}

/// Prints what is queued. Call it only where the game's code may run.
#[expect(clippy::disallowed_macros, reason = "the one place that prints")]
pub fn flush() {
    if IS_PRINTING.replace(true) {
        return;
    }
    let messages = std::mem::take(&mut *lock(&QUEUE));
    for message in messages {
        match message {
            Message::Warning(text) => godot_warn!("{text}"),
            Message::Error(text) => godot_error!("{text}"),
        }
    }
    IS_PRINTING.set(false);
}

fn push(message: Message) {
    lock(&QUEUE).push(message);
    // A logger that causes a message for each that it gets would never let the frame end. Those wait for a tick.
    if !IS_PRINTING.get() {
        callable::from_fn("print_stealth_messages", |_| flush()).call_deferred(&[]);
    }
}

/// Whether to warn about set-ups that cannot work. A release game does not.
pub fn is_debug_run() -> bool {
    Os::singleton().is_debug_build()
}
