//! The editor plugin: gizmos, the level builder and the coverage map.

mod base;
mod coverage;
mod dock;
mod gizmos;
mod plugin;
mod tools;
mod warning_refresher;
