//! Adapters between Godot and the core. They hold no state of the simulation.

pub mod callable;
pub mod cameras;
pub mod convert;
mod dim;
pub mod direct;
mod excluding_ray;
pub mod files;
mod geometry;
#[cfg(feature = "gdext-internals")]
pub mod interface;
pub mod lights;
pub mod mutex;
pub mod navigation;
pub mod one_way;
pub mod overlay;
mod owners;
mod physics_engine;
mod rays;
pub mod regions;
pub mod report;
pub mod rigs;
pub mod scripted;
pub mod shapes;
pub mod sweeps;
pub mod tree;
pub mod units_2d;

pub use dim::{ColliderKind, Dim, NodeClass};
pub use direct::Direct;
pub use geometry::{Dim2, Dim3, Geometry};
pub use owners::{Owners, Ownership};
pub use physics_engine::is_godot_physics_3d;
pub use rays::{RayCaster, SolidRays, prepare_host};
