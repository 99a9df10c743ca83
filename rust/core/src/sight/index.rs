//! Finds the targets near a guard's view.

use glam::{Vec3, Vec4};

use super::View;
use crate::grid::{Grid, Lanes};
use crate::{Pose, Target};

/// The bounding spheres of the targets that are present.
#[derive(Default)]
pub(super) struct Index(Grid);

impl Index {
    pub fn rebuild(&mut self, targets: &[Target], guards: usize) {
        let present = targets.iter().enumerate().filter(|(_, target)| target.present);
        let spheres = present.map(|(at, target)| {
            let (centre, radius) = target.bounds();
            (at, centre, radius)
        });
        self.0.rebuild(spheres, guards);
    }

    /// Calls `found` with each target that reaches into the cube round a point.
    pub fn around(&self, point: Vec3, reach: f32, found: impl FnMut(usize)) {
        self.0.in_box(point - reach, point + reach, found);
    }

    /// Calls `found` with each target that may have a sight point in the view, and a few that do not.
    #[inline]
    pub fn near(&self, eye: &Pose, view: &View, found: impl FnMut(usize)) {
        let may_be_in_view = |Lanes { x, y, z, radius }| {
            let (x, y, z) = (x - eye.origin.x, y - eye.origin.y, z - eye.origin.z);
            let distance = (x * x + y * y + z * z).sqrt();
            let ahead = x * eye.forward.x + y * eye.forward.y + z * eye.forward.z;
            // Moving a point by r changes each side of the cone's inequality by at most r.
            let in_cone = (ahead + radius * 2.0).cmpge(distance * view.bounding_cos());
            let is_close = (distance - radius).cmple(Vec4::splat(view.close_distance()));
            let in_range = (distance - radius).cmple(Vec4::splat(view.reach()));
            in_range & (in_cone | is_close)
        };
        self.0.select(eye.origin - view.reach(), eye.origin + view.reach(), may_be_in_view, found);
    }
}
