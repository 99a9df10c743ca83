//! Where a grid's cells lie.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::Sphere;

const SPHERES_PER_CELL: usize = 2;
const SAMPLES: usize = 64;

/// Cells of about equal sides, over the two axes along which the spheres are most spread. The outer cells reach to
/// infinity.
pub(super) struct Layout {
    axes: [usize; 2],
    columns: usize,
    rows: usize,
    corner: Vec2,
    cells_per_unit: Vec2,
}

impl Layout {
    pub fn most_cells(spheres: usize) -> usize {
        (spheres / SPHERES_PER_CELL).max(1)
    }

    pub fn fit(spheres: &[Sphere]) -> Layout {
        let (min, max) = usual_bounds(spheres);
        let size = (max - min).clamp(Vec3::splat(1e-3), Vec3::MAX);
        let axes = match size.min_position() {
            0 => [1, 2],
            1 => [0, 2],
            _ => [0, 1],
        };
        let (corner, size) = (along(axes, min), along(axes, size));
        let cells = Layout::most_cells(spheres.len());
        let rows = ((cells as f32 * (size.y / size.x)).sqrt() as usize).clamp(1, cells);
        let columns = cells / rows;
        Layout { axes, columns, rows, corner, cells_per_unit: Vec2::new(columns as f32, rows as f32) / size }
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    #[inline]
    pub fn cell(&self, point: Vec3) -> usize {
        let (column, row) = self.column_and_row(point);
        row * self.columns + column
    }

    /// The cells that the box reaches, a row at a time.
    #[inline]
    pub fn rows_over(&self, min: Vec3, max: Vec3) -> impl Iterator<Item = Range<usize>> {
        let ((left, first), (right, last)) = (self.column_and_row(min), self.column_and_row(max));
        (first..last + 1).map(move |row| row * self.columns + left..row * self.columns + right + 1)
    }

    #[inline]
    fn column_and_row(&self, point: Vec3) -> (usize, usize) {
        let cell = (along(self.axes, point) - self.corner) * self.cells_per_unit;
        ((cell.x as u32 as usize).min(self.columns - 1), (cell.y as u32 as usize).min(self.rows - 1))
    }
}

#[inline]
fn along(axes: [usize; 2], point: Vec3) -> Vec2 {
    Vec2::new(point[axes[0]], point[axes[1]])
}

/// The box around the centres, less any far from the rest, such as that of a target which has fallen out of the level.
fn usual_bounds(spheres: &[Sphere]) -> (Vec3, Vec3) {
    // Steps of the golden ratio do not fall in with the rows of things that were placed in a pattern.
    let pick = |i: usize| (u64::from((i as u32).wrapping_mul(0x9E37_79B9)) * spheres.len() as u64) >> 32;
    let (mut low, mut high) = (Vec3::ZERO, Vec3::ZERO);
    for axis in 0..3 {
        let mut sample: [f32; SAMPLES] = std::array::from_fn(|i| spheres[pick(i) as usize].centre[axis]);
        sample.sort_unstable_by(f32::total_cmp);
        (low[axis], high[axis]) = (sample[2], sample[SAMPLES - 3]);
    }
    let slack = (high - low) / 4.0;
    let widen = |(min, max): (Vec3, Vec3), sphere: &Sphere| (min.min(sphere.centre), max.max(sphere.centre));
    let (min, max) = spheres.iter().fold((low, high), widen);
    (min.max(low - slack), max.min(high + slack))
}
