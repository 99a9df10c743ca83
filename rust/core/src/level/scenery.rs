use glam::{Affine3A, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;

use super::solid::Side;
use super::{Aabb, BoundingVolume, Bounds, Solid, TOUCH};

/// The share of its own length by which a prop backs out of something that it is sunk into. A crate whose origin is
/// its centre, put at floor height, needs half; one that clips the crate beside it must not jump on top.
const BACK_OUT: f32 = 0.75;

/// The solids of a level, indexed by place.
pub struct Scenery {
    pub(super) solids: Vec<Solid>,
    tree: Bvh,
}

/// Where a ray or a moving box met the scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneryHit {
    pub distance: f32,
    pub normal: Vec3,
    pub owner: usize,
}

impl Scenery {
    pub fn new(solids: Vec<Solid>) -> Scenery {
        let boxes: Vec<Aabb> = solids.iter().map(Solid::aabb).collect();
        Scenery { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), solids }
    }

    /// The box round everything, if there is anything.
    pub fn aabb(&self) -> Option<Aabb> {
        (!self.solids.is_empty()).then(|| self.tree.root_aabb())
    }

    pub fn add(&mut self, solid: Solid) {
        self.tree.insert(solid.aabb(), self.solids.len() as u32);
        self.solids.push(solid);
    }

    /// Applies a change in world space to every solid of an owner.
    pub fn move_owner(&mut self, owner: usize, change: Affine3A) {
        for (index, solid) in self.solids.iter_mut().enumerate().filter(|(_, solid)| solid.owner == owner) {
            if let Some(moved) = solid.moved(change) {
                self.tree.remove(index as u32);
                self.tree.insert(moved.aabb(), index as u32);
                *solid = moved;
            }
        }
    }

    /// The first surface that faces a unit ray. The ray leaves solids that it starts in unhindered.
    pub fn cast(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<SceneryHit> {
        let cast = |index: u32, reach| {
            self.solids[index as usize].cast(from, direction, reach, Side::Front).filter(|hit| hit.0 > 0.0)
        };
        let ray = Ray::new(from, direction);
        let (index, _) = self.tree.cast_ray(&ray, reach, |index, best| Some(cast(index, best)?.0))?;
        let (distance, normal) = cast(index, reach)?;
        Some(SceneryHit { distance, normal, owner: self.solids[index as usize].owner })
    }

    /// The first thing that a box meets on its way along a unit vector, among the owners that `counts` accepts. The
    /// distance is negative if the box is sunk into it.
    pub fn sweep(&self, bounds: &Bounds, direction: Vec3, counts: impl Fn(usize) -> bool) -> Option<SceneryHit> {
        let start = bounds.aabb().loosened(TOUCH);
        let far = self.aabb()?.merged(&start).extents().length();
        let region = start.merged(&start.translated(direction * far));
        let back = bounds.length_along(direction) * BACK_OUT + TOUCH;
        bounds.with_convex(|mover| {
            let mut first: Option<SceneryHit> = None;
            for solid in self.near(&region).filter(|solid| counts(solid.owner)) {
                solid.pieces(&region, |piece| {
                    if let Some((distance, normal)) = mover.sweep(direction, back, piece)
                        && first.is_none_or(|first| distance < first.distance)
                    {
                        first = Some(SceneryHit { distance, normal, owner: solid.owner });
                    }
                });
            }
            first
        })
    }

    pub(super) fn near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = &'a Solid> {
        self.tree.intersect_aabb(region).map(|index| &self.solids[index as usize])
    }
}
