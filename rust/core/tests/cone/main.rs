//! Cones against the sight rule, on levels whose answers are known.

mod bands;
mod floor;
mod outline;
mod rig;
mod volume;
