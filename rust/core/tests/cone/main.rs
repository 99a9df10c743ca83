//! Cones against the sight rule, on levels whose answers are known.

mod bands;
mod floor;
mod outline;
mod rig;
#[cfg(feature = "host")]
mod still;
mod terrain;
mod volume;
