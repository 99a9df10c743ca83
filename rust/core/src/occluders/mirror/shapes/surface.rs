use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::super::bounds::{Bounds, Line};
use super::super::cut::Cut;
use super::super::rtree::{PreparedLine, RTrees};
use super::patches::Patches;
use super::{Kind, Shape, Touch};

/// A hollow shape of many pieces.
#[derive(Debug)]
pub(super) struct Surface {
    pub bounds: Bounds,
    patches: Patches,
    two_sided: bool,
    trees: RTrees,
    root: u32,
}

impl Surface {
    pub fn cast(&self, line: &Line, mut limit: f32, any: bool) -> Option<Touch> {
        let mut found = None;
        let two_sided = self.two_sided || self.patches.is_over_one_cell(line);
        let _ = self.trees.along(self.root, &PreparedLine::new(line), &mut limit, |patch, limit| {
            self.patches.for_each_piece(patch as usize, |piece| {
                if let Some(touch) = piece.cast(line, *limit, two_sided) {
                    (found, *limit) = (Some(touch), touch.t);
                }
            });
            if any && found.is_some() { Break(()) } else { Continue(()) }
        });
        found
    }

    pub fn section(&self, cut: &mut Cut) {
        self.trees.overlapping(self.root, cut.region(), Vec2::MIN, |patch| {
            self.patches.for_each_piece(patch as usize, |piece| piece.section(cut, self.two_sided));
        });
    }
}

/// Makes a hollow [`Shape`]. A large one takes long, so the work can be spread over many frames.
#[derive(Debug)]
pub struct SurfaceBuilder {
    surface: Surface,
    done: usize,
}

impl SurfaceBuilder {
    /// Triangles of three corners each, clockwise as seen from the front. Unless `two_sided`, a ray passes through
    /// them from behind.
    pub fn mesh(corners: Vec<Vec3>, two_sided: bool) -> SurfaceBuilder {
        SurfaceBuilder::new(Patches::Triangles(corners), two_sided)
    }

    /// Heights in rows of `width` along X, one unit apart and centred on the origin. NaN makes a hole. Unless
    /// `two_sided`, a ray passes through from below, but as in Godot Physics not one that stays within a cell.
    pub fn heightmap(heights: Vec<f32>, width: usize, two_sided: bool) -> SurfaceBuilder {
        let depth = heights.len().checked_div(width).unwrap_or(0);
        SurfaceBuilder::new(Patches::Heights { heights, width, depth }, two_sided)
    }

    /// 2D segments of two ends each, which block from both sides.
    pub fn segments(ends: Vec<Vec2>) -> SurfaceBuilder {
        SurfaceBuilder::new(Patches::Segments(ends), true)
    }

    fn new(patches: Patches, two_sided: bool) -> SurfaceBuilder {
        let mut trees = RTrees::default();
        let root = trees.new_tree();
        SurfaceBuilder { surface: Surface { bounds: Bounds::EMPTY, patches, two_sided, trees, root }, done: 0 }
    }

    /// Does up to `steps` of the work, each about a microsecond's worth. True once nothing is left.
    pub fn advance(&mut self, steps: usize) -> bool {
        let Surface { patches, trees, root, .. } = &mut self.surface;
        let end = self.done.saturating_add(steps).min(patches.len());
        for patch in self.done..end {
            let mut bounds = Bounds::EMPTY;
            patches.for_each_piece(patch, |piece| bounds = bounds.union(piece.bounds()));
            if bounds.is_usable() {
                trees.insert(*root, patch as u32, bounds.loosened(1e-4));
            }
        }
        self.done = end;
        end == patches.len()
    }

    /// Does whatever work is left.
    pub fn finish(mut self) -> Shape {
        self.advance(usize::MAX);
        self.surface.bounds = self.surface.trees.bounds(self.surface.root);
        Shape(Kind::Surface(Arc::new(self.surface)))
    }
}
