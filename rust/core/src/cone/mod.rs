//! The outline of what an eye sees, and the mesh that shows it.
//!
//! A fan is worked out in the eye's level frame, where X is ahead and Y is to the right. Obstacles, whether they come
//! from the mirror's cross-section or from rays, go into one [`outline::Horizon`], which the zones then cut to length.

mod bands;
mod batch;
mod fan;
pub(crate) mod floor;
mod frame;
mod instant_look;
mod kept;
mod mesh;
mod outline;
mod penetration;
mod polygon;
pub(crate) mod probes;
mod profile;
mod settings;
mod simplify;
mod state;
mod surroundings;
mod volume;

pub use batch::Cones;
pub use instant_look::InstantLook;
pub use mesh::{Mesh, Vertex};
pub use profile::Sector;
pub use settings::{Floor, LowCover, Settings, Shape};
pub use state::{Cone, Work};
pub use surroundings::Physics;

#[deprecated(note = "renamed to `InstantLook`")]
pub type Glance = InstantLook;
