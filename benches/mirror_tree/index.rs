//! The ways to find boxes by place, behind one trait.

use std::ops::ControlFlow::{self, Continue};

use glam::Vec2;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::Ray;

use crate::bounds::{Bounds, Line};
use crate::rtree::{PreparedLine, RTrees};

pub trait Index {
    const NAME: &str;
    /// How many boxes one step of building adds.
    const STEP: usize = 1000;

    fn empty() -> Self;
    /// Adds boxes, numbered from `first`.
    fn add(&mut self, first: u32, boxes: &[Bounds]);
    fn move_to(&mut self, item: u32, bounds: Bounds);
    /// Where on the line the first box lies, or 1.
    fn cast(&self, line: &Line, boxes: &[Bounds]) -> f32;
    /// How many boxes overlap the region.
    fn count(&self, region: Bounds) -> usize;
}

/// The test of a shape, which is the same for every index.
#[inline]
fn hit(line: &Line, bounds: Bounds, limit: f32) -> Option<f32> {
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - line.from) * line.reciprocal());
    let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    (enter <= leave && enter < limit).then_some(enter)
}

/// A visitor that keeps the nearest hit in `nearest`.
#[inline]
pub fn keep_nearest(line: &Line, boxes: &[Bounds], nearest: &mut f32) -> impl FnMut(u32, &mut f32) -> ControlFlow<()> {
    move |item, limit| {
        if let Some(t) = hit(line, boxes[item as usize], *limit) {
            (*nearest, *limit) = (t, t);
        }
        Continue(())
    }
}

pub fn to_aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.into(), bounds.max.into())
}

#[inline]
pub fn to_ray(line: &Line) -> Ray {
    Ray::new(line.from.into(), line.delta.into())
}

/// The mirror's grid is compiled once for each kind of tree.
macro_rules! impl_index_for_grid {
    ($grid:ty, $name:literal) => {
        impl $crate::index::Index for $grid {
            const NAME: &str = $name;

            fn empty() -> Self {
                Self::new(16.0)
            }

            fn add(&mut self, first: u32, boxes: &[bounds::Bounds]) {
                (first..).zip(boxes).for_each(|(item, &bounds)| self.insert(item, bounds));
            }

            fn move_to(&mut self, item: u32, bounds: bounds::Bounds) {
                self.remove(item);
                self.insert(item, bounds);
            }

            fn cast(&self, line: &bounds::Line, boxes: &[bounds::Bounds]) -> f32 {
                let mut nearest = 1.0;
                self.along(line, 1.0, $crate::index::keep_nearest(line, boxes, &mut nearest));
                nearest
            }

            fn count(&self, region: bounds::Bounds) -> usize {
                let mut count = 0;
                self.overlapping(region, |_| count += 1);
                count
            }
        }
    };
}

pub struct OneRTree {
    trees: RTrees,
    root: u32,
}

impl Index for OneRTree {
    const NAME: &str = "one R-tree";

    fn empty() -> Self {
        let mut trees = RTrees::default();
        OneRTree { root: trees.new_tree(), trees }
    }

    fn add(&mut self, first: u32, boxes: &[Bounds]) {
        (first..).zip(boxes).for_each(|(item, &bounds)| self.trees.insert(self.root, item, bounds));
    }

    fn move_to(&mut self, item: u32, bounds: Bounds) {
        self.trees.remove(self.root, item);
        self.trees.insert(self.root, item, bounds);
    }

    fn cast(&self, line: &Line, boxes: &[Bounds]) -> f32 {
        let mut nearest = 1.0;
        let _ =
            self.trees.along(self.root, &PreparedLine::new(line), &mut 1.0, keep_nearest(line, boxes, &mut nearest));
        nearest
    }

    fn count(&self, region: Bounds) -> usize {
        let mut count = 0;
        self.trees.overlapping(self.root, region, Vec2::MIN, |_| count += 1);
        count
    }
}

#[derive(Default)]
pub struct OneBvh<const IS_BULK: bool> {
    tree: Bvh,
    workspace: BvhWorkspace,
}

/// Built in one step, which gives parry's best tree.
pub type BulkBvh = OneBvh<true>;
/// Built by insertion, and improved after each step as parry's documentation advises.
pub type GrownBvh = OneBvh<false>;

impl<const IS_BULK: bool> Index for OneBvh<IS_BULK> {
    const NAME: &str = if IS_BULK { "one Bvh, built at once" } else { "one Bvh, grown" };
    const STEP: usize = if IS_BULK { usize::MAX } else { OneRTree::STEP };

    fn empty() -> Self {
        Self::default()
    }

    fn add(&mut self, first: u32, boxes: &[Bounds]) {
        if IS_BULK {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().copied().map(to_aabb).enumerate());
            return;
        }
        (first..).zip(boxes).for_each(|(item, &bounds)| self.tree.insert(to_aabb(bounds), item));
        self.tree.optimize_incremental(&mut self.workspace);
        self.tree.refit(&mut self.workspace);
    }

    /// Parry's cheapest move. It only grows the boxes above, and the refit that would shrink them is not counted.
    fn move_to(&mut self, item: u32, bounds: Bounds) {
        self.tree.insert(to_aabb(bounds), item);
    }

    fn cast(&self, line: &Line, boxes: &[Bounds]) -> f32 {
        let found = self.tree.cast_ray(&to_ray(line), 1.0, |item, limit| hit(line, boxes[item as usize], limit));
        found.map_or(1.0, |(_, t)| t)
    }

    fn count(&self, region: Bounds) -> usize {
        self.tree.intersect_aabb(&to_aabb(region)).count()
    }
}
