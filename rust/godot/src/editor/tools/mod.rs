//! The level builder's operations, for the dock and for scripts.

mod api;
pub mod arguments;
pub mod audit;
pub mod moves;
pub mod overlaps;
pub mod prefabs;
mod scripts;
pub mod warnings;
mod waypoints;
