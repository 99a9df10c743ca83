//! The lock around the server.

use std::cell::Cell;
use std::sync::Mutex;

use super::{NodeCalls, Server};
use crate::engine::mutex::lock;
use crate::engine::report;

type Change = Box<dyn FnOnce(&mut Server)>;

struct Shared<T>(T);

// SAFETY: the contents are not `Send` only because they hold handles to Godot objects, which the engine lets any
// thread own. The mutexes serialise every access, and the engine guards its own nodes against the wrong thread.
unsafe impl<T> Send for Shared<T> {}

static SERVER: Mutex<Shared<Option<Server>>> = Mutex::new(Shared(None));
/// Changes posted by the thread that holds the server, from a notification that its own engine call set off.
static BACKLOG: Mutex<Shared<Vec<Change>>> = Mutex::new(Shared(Vec::new()));

thread_local! {
    // No destructors: one would keep the library from being unloaded.
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
    static HAS_BACKLOG: Cell<bool> = const { Cell::new(false) };
    static HAS_REFUSED: Cell<bool> = const { Cell::new(false) };
}

struct Holding;

impl Drop for Holding {
    fn drop(&mut self) {
        IS_HELD.set(false);
        HAS_REFUSED.set(false);
    }
}

pub fn open(nodes: NodeCalls) {
    lock(&SERVER).0 = Some(Server::new(nodes));
}

/// Drops the server, which joins its threads.
pub fn close() {
    let server = lock(&SERVER).0.take();
    drop(server);
    lock(&BACKLOG).0 = Vec::new();
}

/// Runs `work` on the server. `None` if it is closed, or, with an error, if this thread holds it already.
#[inline]
pub fn with<R>(work: impl FnOnce(&mut Server) -> R) -> Option<R> {
    if IS_HELD.replace(true) {
        refuse();
        return None;
    }
    let _holding = Holding;
    let mut guard = lock(&SERVER);
    let server = guard.0.as_mut()?;
    let result = work(server);
    if HAS_BACKLOG.get() {
        catch_up(server);
    }
    Some(result)
}

/// Prints the queued messages, so that they come with the caller's backtrace. No node may be bound.
pub fn flush_messages() {
    if !IS_HELD.get() {
        report::flush();
    }
}

/// Makes a change to the server: now, or when the work that this thread is doing on it is done.
pub fn post(change: impl FnOnce(&mut Server) + 'static) {
    if IS_HELD.get() {
        lock(&BACKLOG).0.push(Box::new(change));
        HAS_BACKLOG.set(true);
    } else {
        with(change);
    }
}

/// The kit runs none of the game's code under the lock, but the engine may: an error of its own goes to `Logger`s.
#[cold]
fn refuse() {
    if !HAS_REFUSED.replace(true) {
        report::error(
            "Stealth Kit was called from inside its own update, as by a Logger on an engine error. That call did \
             nothing, and its result means nothing. Make it with call_deferred.",
        );
    }
}

#[cold]
fn catch_up(server: &mut Server) {
    while HAS_BACKLOG.replace(false) {
        let changes = std::mem::take(&mut lock(&BACKLOG).0);
        changes.into_iter().for_each(|change| change(server));
    }
}
