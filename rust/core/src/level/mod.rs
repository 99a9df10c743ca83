//! Geometry for level-building tools. It works on placed shapes alone, so it needs no running physics.

mod arrange;
mod bounds;
mod convex;
mod coverage;
mod floor;
mod form;
mod overlap;
mod scatter;
mod scenery;
mod settle;
mod solid;
mod walkable;

pub use arrange::{Edge, align, distribute};
pub use bounds::Bounds;
pub use coverage::{Coverage, Stance};
pub use floor::Tile;
pub use form::Form;
pub use overlap::Overlap;
pub use parry3d::bounding_volume::{Aabb, BoundingVolume};
pub use scatter::{Placement, Scatter};
pub use scenery::{Scenery, SceneryHit};
pub use solid::Solid;
pub use walkable::Walkable;

/// Shapes that reach no further than this into each other merely touch.
pub const TOUCH: f32 = 0.001;

#[deprecated(note = "renamed to `SceneryHit`")]
pub type Strike = SceneryHit;
