//! The coverage map: plays patrols and sweeps forward beside the scene, which is never touched, and paints the floor.

mod flat_level;
mod level;
mod paint;
mod patrol;
mod platforms;
mod survey;
mod sweep;
mod watcher;

pub use paint::{colour, paint, share_under};
pub use survey::{Grid, Request, Survey};
