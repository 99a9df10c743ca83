//! Remembers where a mirror has changed, so that an answer about one place can outlive edits elsewhere.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::bounds::Bounds;

/// The cells along each side of the table. It repeats over the ground, so places this many cells apart share an entry.
const SIDE: i32 = 64;

/// One mirror at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision {
    mirror: u64,
    edits: u64,
}

/// The last edit in each square cell of the ground. Asking costs the same however many edits there have been.
pub(super) struct Changes {
    now: Revision,
    cell: f32,
    /// The last edit that had no bounds.
    everywhere: u64,
    /// Empty until the first edit.
    cells: Vec<u64>,
}

impl Changes {
    pub fn new(cell: f32) -> Changes {
        static MIRRORS: AtomicU64 = AtomicU64::new(0);
        let now = Revision { mirror: MIRRORS.fetch_add(1, Ordering::Relaxed), edits: 0 };
        Changes { now, cell, everywhere: 0, cells: Vec::new() }
    }

    pub fn revision(&self) -> Revision {
        self.now
    }

    pub fn note_everywhere(&mut self) {
        self.now.edits += 1;
        self.everywhere = self.now.edits;
    }

    pub fn note(&mut self, bounds: Bounds) {
        self.now.edits += 1;
        self.cells.resize((SIDE * SIDE) as usize, 0);
        for index in self.indices(bounds.min.xz(), bounds.max.xz()) {
            self.cells[index] = self.now.edits;
        }
    }

    pub fn is_unchanged(&self, since: Revision, min: Vec2, max: Vec2) -> bool {
        let is_old = |index: usize| self.cells.get(index).is_none_or(|&edit| edit <= since.edits);
        since == self.now
            || since.mirror == self.now.mirror && self.everywhere <= since.edits && self.indices(min, max).all(is_old)
    }

    /// The entries of the cells that a box in world X and Z touches.
    fn indices(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = [min, max].map(|corner| (corner / self.cell).floor().as_ivec2());
        let size = last.saturating_sub(first).min(IVec2::splat(SIDE - 1)) + 1;
        let wrapped = |first: i32, step: i32| first.wrapping_add(step) & (SIDE - 1);
        (0..size.y)
            .flat_map(move |z| (0..size.x).map(move |x| (wrapped(first.y, z) * SIDE + wrapped(first.x, x)) as usize))
    }
}
