use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ranges;

/// A point of a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    #[serde(rename = "at", with = "ranges::vector")]
    pub position: Vec3,
    /// Whether the way here from the corner before leaves the ground: a ladder, a jump.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub link: bool,
}

impl From<Vec3> for Corner {
    fn from(position: Vec3) -> Self {
        Corner { position, link: false }
    }
}

/// The level, as the host knows it.
pub trait Terrain {
    /// Fills the empty `path`, from the walkable point nearest to `from` to the reachable point nearest to `to`. It
    /// stays empty while there is nothing to walk on.
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>);

    /// The nearest walkable point, if there is any.
    fn closest_point(&mut self, to: Vec3) -> Option<Vec3>;

    /// Changes whenever the walkable area does.
    fn version(&mut self) -> u64 {
        0
    }

    /// Whether nothing that would stop the body lies between the points.
    fn is_passable(&mut self, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    /// Whether nothing that would hide a crouching target lies between the points.
    fn is_visible(&mut self, _from: Vec3, _to: Vec3) -> bool {
        true
    }
}
