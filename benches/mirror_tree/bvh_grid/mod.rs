//! The mirror's own grid, with a `Bvh` in each tile.

#[path = "../../../rust/core/src/occluders/mirror/grid.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod grid;
mod rtree;

use criterion::Criterion;

use crate::bounds;
use crate::level::Level;

impl_index_for_grid!(grid::Grid, "grid of Bvhs");

pub fn measure(criterion: &mut Criterion, level: &Level, expected: &[(f32, usize)]) {
    crate::measure::<grid::Grid>(criterion, level, expected);
}
