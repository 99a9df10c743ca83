//! Applies many covers to many targets.

use glam::Vec3;

use super::Cover;
use crate::World;
use crate::grid::Grid;

/// The points by which a world's targets may be in cover, so that each cover tries only those in its box.
#[derive(Default)]
pub struct CoverPoints {
    /// Each with its target's place in the world.
    points: Vec<(usize, Vec3)>,
    grid: Grid,
}

impl CoverPoints {
    /// Reads the targets that are present, for about that many `covers`. Call it again when targets have changed.
    pub fn rebuild(&mut self, world: &World, covers: usize) {
        let scale = world.scale();
        self.points.clear();
        for (at, target) in world.targets().iter().enumerate().filter(|(_, target)| target.present) {
            self.points.extend(super::points_of(target, &scale).map(|point| (at, point)));
        }
        self.grid.rebuild(self.points.iter().enumerate().map(|(at, (_, point))| (at, *point, 0.0)), covers);
    }

    /// As [`Cover::apply`] to every target, for a cover that lies between `min` and `max`.
    pub fn apply(&self, world: &mut World, cover: Cover, min: Vec3, max: Vec3, mut holds: impl FnMut(Vec3) -> bool) {
        let targets = world.target_slice_mut();
        self.grid.in_box(min, max, |found| {
            let (at, point) = self.points[found];
            if cover.would_hide(&targets[at]) && holds(point) {
                targets[at].cover = cover.visibility;
            }
        });
    }
}
