//! What shows a developer why: the overlay, the counters, and the recording with its ways out of the game.

mod draw;
pub mod history;
pub mod marks;
pub mod monitors;
pub mod remote;
pub mod sampling;

pub use draw::{Drawing, draw};
