//! Finds the places where someone can stand.

use glam::{Affine3A, Vec3};

use super::{Aabb, Bounds, Scenery};

/// The cosine of the steepest slope that a character walks on by default.
const STEEPEST: f32 = 0.7;
/// How far the floor must go on beside a tile's centre. The top of a wall is narrower.
const FOOTING: f32 = 0.45;
/// The height of a stair.
const STEP: f32 = 0.35;
/// Surfaces in one column, after which the rest are left out.
const MOST_STOREYS: usize = 32;

/// A square of floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub centre: Vec3,
    pub normal: Vec3,
}

impl Scenery {
    /// The floor of every storey within `region`, on a grid of squares that are `side` wide, wherever there is
    /// `headroom` above it.
    pub fn floor(&self, region: &Aabb, side: f32, headroom: f32) -> Vec<Tile> {
        let steps = |low: f32, high: f32| {
            ((low / side).floor() as i32..(high / side).ceil() as i32).map(|at| (at as f32 + 0.5) * side)
        };
        let mut tiles: Vec<Tile> = Vec::new();
        for z in steps(region.mins.z, region.maxs.z) {
            for x in steps(region.mins.x, region.maxs.x) {
                let mut from = Vec3::new(x, region.maxs.y + STEP, z);
                for _ in 0..MOST_STOREYS {
                    let Some(hit) = self.cast(from, Vec3::NEG_Y, from.y - region.mins.y + STEP) else { break };
                    let tile = Tile { centre: from - Vec3::Y * hit.distance, normal: hit.normal };
                    tiles.extend(Some(tile).filter(|tile| self.has_room(tile, headroom)));
                    from = tile.centre - Vec3::Y * 0.01;
                }
            }
        }
        tiles
    }

    /// Whether a point is inside a solid.
    pub fn holds(&self, point: Vec3) -> bool {
        self.meets_post(point, 0.0)
    }

    fn has_room(&self, tile: &Tile, headroom: f32) -> bool {
        let stands = |offset: Vec3| self.cast(tile.centre + offset + Vec3::Y * STEP, Vec3::NEG_Y, 2.0 * STEP).is_some();
        // One side may be a wall or a drop, but not both.
        let is_wide = |axis: Vec3| stands(axis * FOOTING) || stands(axis * -FOOTING);
        tile.normal.y >= STEEPEST
            && is_wide(Vec3::X)
            && is_wide(Vec3::Z)
            && !self.meets_post(tile.centre + Vec3::Y * 0.03, headroom - 0.05)
    }

    fn meets_post(&self, foot: Vec3, height: f32) -> bool {
        let local = Aabb::new(Vec3::splat(-0.005), Vec3::splat(0.005) + Vec3::Y * height);
        let post = Bounds { local, transform: Affine3A::from_translation(foot) }.solid(0);
        post.is_some_and(|post| self.intersects(&post))
    }
}
