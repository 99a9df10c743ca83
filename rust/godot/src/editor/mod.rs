//! The editor plugin: gizmos, the level builder, the coverage map and the debugger's tab.

#![expect(clippy::disallowed_methods, reason = "the tools take no lock, and read scripted nodes as the editor does")]

mod base;
mod coverage;
mod debugger;
mod dock;
mod gizmos;
mod plugin;
mod tools;
mod warning_refresher;
