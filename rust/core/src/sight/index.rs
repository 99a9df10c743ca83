//! Finds the targets near a guard's view: a grid over packed arrays, tested four at a time.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{View, rule};
use crate::{Pose, Target};

const LANES: usize = 4;
/// Below this many targets, testing them all is faster than finding cells.
const FEWEST_FOR_GRID: usize = 32;
const TARGETS_PER_CELL: usize = 2;
const SAMPLES: usize = 64;

/// The bounding spheres of the targets that are present, sorted by cell. Rows of cells lie end to end, so a guard
/// scans one stretch for each row that it reaches.
#[derive(Default)]
pub(super) struct Index {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
    target: Vec<u32>,
    /// Where each cell begins, and the last one ends.
    starts: Vec<u32>,
    side: usize,
    corner: Vec2,
    cells_per_unit: Vec2,
    largest_radius: f32,
    spheres: Vec<(Vec3, f32, u32)>,
}

impl Index {
    pub fn rebuild(&mut self, targets: &[Target]) {
        let mut spheres = std::mem::take(&mut self.spheres);
        spheres.clear();
        for (at, target) in targets.iter().enumerate().filter(|(_, target)| target.present) {
            let (centre, radius) = target.bounds();
            if centre.is_finite() && radius.is_finite() {
                // The margin covers rounding, which grows with the distance from the origin.
                spheres.push((centre, radius + 1e-3 + centre.abs().max_element() * 1e-6, at as u32));
            }
        }
        self.lay_out_grid(&spheres);
        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        for (centre, ..) in &spheres {
            let cell = self.cell(*centre);
            self.starts[cell] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        for lane in [&mut self.x, &mut self.y, &mut self.z, &mut self.radius] {
            lane.resize(spheres.len() + LANES, 0.0);
        }
        self.target.resize(spheres.len(), 0);
        for &(centre, radius, target) in spheres.iter().rev() {
            let cell = self.cell(centre);
            self.starts[cell] -= 1;
            let at = self.starts[cell] as usize;
            (self.x[at], self.y[at], self.z[at]) = centre.into();
            (self.radius[at], self.target[at]) = (radius, target);
        }
        self.largest_radius = spheres.iter().map(|sphere| sphere.1).fold(0.0, f32::max);
        self.spheres = spheres;
    }

    pub fn len(&self) -> usize {
        self.target.len()
    }

    /// Calls `found` with each target that may have a sight point in the view, and a few that do not.
    #[inline]
    pub fn near(&self, eye: &Pose, view: &View, mut found: impl FnMut(usize)) {
        if self.side == 1 {
            return self.scan(0, self.len(), eye, view, &mut found);
        }
        let reach = Vec2::splat(view.reach() + self.largest_radius);
        let (left, first_row) = self.column_and_row(eye.origin.xz() - reach);
        let (right, last_row) = self.column_and_row(eye.origin.xz() + reach);
        for row in first_row..=last_row {
            let (start, end) = (self.starts[row * self.side + left], self.starts[row * self.side + right + 1]);
            self.scan(start as usize, end as usize, eye, view, &mut found);
        }
    }

    #[inline(always)]
    fn scan(&self, start: usize, end: usize, eye: &Pose, view: &View, found: &mut impl FnMut(usize)) {
        for at in (start..end).step_by(LANES) {
            let load = |lane: &[f32]| Vec4::from_slice(&lane[at..at + LANES]);
            let (x, y, z) = (load(&self.x) - eye.origin.x, load(&self.y) - eye.origin.y, load(&self.z) - eye.origin.z);
            let radius = load(&self.radius);
            let distance = (x * x + y * y + z * z).sqrt();
            let ahead = x * eye.forward.x + y * eye.forward.y + z * eye.forward.z;
            // Moving a point by r changes each side of the cone's inequality by at most r.
            let in_cone = (ahead + radius * 2.0).cmpge(distance * view.bounding_cos());
            let is_close = (distance - radius).cmple(Vec4::splat(view.close_distance()));
            let in_range = (distance - radius).cmple(Vec4::splat(view.reach()));
            let lanes = (in_range & (in_cone | is_close)).bitmask() & ((1 << (end - at).min(LANES)) - 1);
            rule::each(lanes).for_each(|lane| found(self.target[at + lane] as usize));
        }
    }

    /// Fits the grid to most of the targets, so that one that has fallen out of the level does not stretch it. The
    /// outer cells reach to infinity.
    fn lay_out_grid(&mut self, spheres: &[(Vec3, f32, u32)]) {
        let count = spheres.len();
        self.side = if count < FEWEST_FOR_GRID { 1 } else { (count / TARGETS_PER_CELL).isqrt() };
        if self.side == 1 {
            return;
        }
        let span = |axis: usize| {
            let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| spheres[i * count / SAMPLES].0[axis]);
            sample.sort_unstable_by(f32::total_cmp);
            (sample[2], sample[SAMPLES - 3])
        };
        let (x, z) = (span(0), span(2));
        self.corner = Vec2::new(x.0, z.0);
        self.cells_per_unit = self.side as f32 / Vec2::new(x.1 - x.0, z.1 - z.0).clamp(Vec2::splat(1e-3), Vec2::MAX);
    }

    #[inline]
    fn column_and_row(&self, point: Vec2) -> (usize, usize) {
        let cell = (point - self.corner) * self.cells_per_unit;
        ((cell.x as u32 as usize).min(self.side - 1), (cell.y as u32 as usize).min(self.side - 1))
    }

    fn cell(&self, point: Vec3) -> usize {
        let (column, row) = self.column_and_row(point.xz());
        row * self.side + column
    }
}
