//! What blocks sight: the host's physics, asked live, and a mirrored copy that needs no engine.

mod layered;
pub mod mirror;

use glam::Vec3;

use crate::Id;
pub use layered::Layered;
pub use mirror::Mirror;

/// A line of sight. One that starts inside a solid obstacle is blocked at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub from: Vec3,
    pub to: Vec3,
    pub filter: Filter,
}

/// Which colliders count as obstacles. Those that belong to a target never do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The collision layers that block.
    pub mask: u32,
    /// The body that is looking. Its own colliders do not block.
    pub viewer: Id,
    /// Whether areas, such as smoke, block too.
    pub areas: bool,
}

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub position: Vec3,
    /// Zero when the ray started inside the obstacle.
    pub normal: Vec3,
    /// The node that was hit.
    pub collider: Id,
}

/// Answers rays.
pub trait Occluders {
    /// The first obstacle along the ray.
    fn cast(&mut self, ray: &Ray) -> Option<Hit>;

    /// Whether there is any. Often cheaper than [`Occluders::cast`].
    fn blocks(&mut self, ray: &Ray) -> bool {
        self.cast(ray).is_some()
    }
}

/// A world with nothing in the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Open;

impl Occluders for Open {
    fn cast(&mut self, _ray: &Ray) -> Option<Hit> {
        None
    }
}

/// What the mirror knows about a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer<T> {
    pub found: T,
    /// The layers that must still be asked live: those that are not mirrored, and those on which the ray passes
    /// something that could not be copied.
    pub live_mask: u32,
}
