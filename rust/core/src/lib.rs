//! The rules of Stealth Kit, with no engine.
//!
//! A host keeps a [`World`] of [`Guard`]s and [`Target`]s and ticks it. Space is right-handed with Y up. A 2D game
//! lies in the plane `y = 0`, with its own Y along Z.

#![cfg_attr(not(feature = "host"), allow(dead_code, unused_imports))]

pub mod behavior;
pub mod cone;
pub mod cover;
pub mod guard;
pub mod hearing;
#[cfg(feature = "host")]
pub mod host;
pub mod level;
pub mod light;
pub mod occluders;
pub mod save;
pub mod sight;
pub mod suspicion;

mod alarm;
mod animation;
mod defaults;
mod door;
mod frustum;
mod grid;
mod ground_motion;
mod hiding;
mod ids;
mod navmesh;
mod pose;
mod recording;
mod tally;
mod target;
mod voice;
mod workers;
mod world;

pub use glam::{self, Vec3};
pub use guard::Guard;
pub use ids::{GuardId, Id, Team};
pub use pose::Pose;
pub use target::{Girth, Target};
pub use workers::Workers;
pub use world::{Finding, Scale, World};
