//! Zones, ranges and routes in the 3D and 2D views. One description of a node serves both.

mod canvas;
mod figure;
mod handle;
mod spatial;
mod subject;
mod watch;

pub use canvas::Canvas;
pub use spatial::StealthGizmos;
pub use subject::has_gizmo;
