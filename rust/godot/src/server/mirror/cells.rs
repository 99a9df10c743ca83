//! Reads a map of cells. Godot gives no notice when a cell is edited, so each pass lists them all, chunk by chunk,
//! and copies again the chunks whose lists have changed.

use rustc_hash::FxHashMap;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, IVec3};
use stealth_core::occluders::mirror::{Piece, Replica, Shape, weld};

use super::reading::{Desk, Reader};

/// A chunk is 16 by 16 cells, and 4 high.
const CHUNK_SHIFT: IVec3 = IVec3::new(4, 2, 4);

/// Cells of one kind have the same collision.
pub type Kind = [i32; 4];

/// What a pass over a map has to do.
pub enum Survey {
    /// Visit this many places.
    Places(usize),
    /// Leave these layers to physics.
    Unreadable(u32),
}

/// A `GridMap` or a `TileMapLayer`. 2D cells have a Y of 0.
pub trait Cells {
    /// Starts a pass. `used` is the number of cells that the last one found.
    fn survey(&mut self, layers: u32, used: usize) -> Survey;
    /// The cell at a place of the survey, unless it is empty.
    fn cell(&self, place: usize) -> Option<(IVec3, Kind)>;
    /// The collision of such a cell about its own origin. `None` if the effort ran out.
    fn pieces(&mut self, kind: Kind, desk: &mut Desk) -> Option<Vec<Piece>>;
    /// `None` if the map cannot place cells any more.
    fn origin(&self, cell: IVec3) -> Option<Vec3>;
}

/// The collision of one kind of cell.
struct Swatch {
    pieces: Vec<Piece>,
    /// Changes whenever the pieces do.
    version: u32,
    /// The pass in which they were last read.
    pass: u32,
}

/// A cell with collision, and the index and version of its swatch.
type Entry = ([i32; 3], usize, u32);

#[derive(Default)]
struct Chunk {
    copied: Vec<Entry>,
    found: Vec<Entry>,
}

#[derive(Clone, Copy)]
enum Stage {
    Start,
    List { next: usize, places: usize },
    Copy { next: usize },
}

pub struct CellReader<C> {
    cells: C,
    stage: Stage,
    pass: u32,
    /// The cells found and the looks taken in this pass.
    used: usize,
    looks: usize,
    last_looks: usize,
    /// Where a few cells lie. It changes with the size, shape or arrangement of cells.
    layout: [Option<Vec3>; 3],
    kinds: FxHashMap<Kind, usize>,
    swatches: Vec<Swatch>,
    /// Chunk `n` fills the slot `n + 1`. Slot 0 is for an unreadable map.
    chunks: Vec<Chunk>,
    chunk_at: FxHashMap<IVec3, usize>,
}

impl<C: Cells> CellReader<C> {
    pub fn new(cells: C) -> CellReader<C> {
        let (layout, kinds, swatches, chunks, chunk_at) = Default::default();
        CellReader {
            cells,
            stage: Stage::Start,
            pass: 0,
            used: 0,
            looks: 0,
            last_looks: 0,
            layout,
            kinds,
            swatches,
            chunks,
            chunk_at,
        }
    }

    fn start(&mut self, replica: &mut Replica, desk: &mut Desk) -> Stage {
        desk.pieces.clear();
        let places = match self.cells.survey(desk.mirror.layers(), std::mem::take(&mut self.used)) {
            Survey::Places(places) => places,
            Survey::Unreadable(layers) => {
                desk.pieces.push(Piece { shape: Shape::unknown(), local: Affine3A::IDENTITY, layers });
                0
            }
        };
        desk.file(replica, 0);
        self.looks = 0;
        self.look(1, desk);
        let layout = [IVec3::ZERO, IVec3::ONE, IVec3::new(1, 0, 2)].map(|cell| self.cells.origin(cell));
        if std::mem::replace(&mut self.layout, layout) != layout {
            self.swatches.iter_mut().for_each(|swatch| swatch.version += 1);
        }
        self.chunks.iter_mut().for_each(|chunk| chunk.found.clear());
        self.pass = self.pass.wrapping_add(1);
        Stage::List { next: 0, places }
    }

    fn list(&mut self, place: usize, desk: &mut Desk) -> Option<()> {
        let Some((cell, kind)) = self.cells.cell(place) else {
            // An empty place takes a fraction of the time.
            self.look(usize::from(place.is_multiple_of(4)), desk);
            return Some(());
        };
        let index = *self.kinds.entry(kind).or_insert_with(|| {
            self.swatches.push(Swatch { pieces: Vec::new(), version: 0, pass: self.pass.wrapping_sub(1) });
            self.swatches.len() - 1
        });
        let swatch = &mut self.swatches[index];
        if swatch.pass != self.pass {
            let pieces = self.cells.pieces(kind, desk)?;
            desk.effort.spend(4);
            swatch.version += u32::from(swatch.pieces != pieces);
            (swatch.pieces, swatch.pass) = (pieces, self.pass);
        }
        if !swatch.pieces.is_empty() {
            let chunk = *self.chunk_at.entry(cell >> CHUNK_SHIFT).or_insert_with(|| {
                self.chunks.push(Chunk::default());
                self.chunks.len() - 1
            });
            self.chunks[chunk].found.push((cell.to_array(), index, swatch.version));
        }
        self.used += 1;
        self.look(1, desk);
        Some(())
    }

    fn look(&mut self, looks: usize, desk: &mut Desk) {
        self.looks += looks;
        // The audit's pace was set by the last pass, so what the map has gained since is not held to it.
        if self.looks > self.last_looks { desk.effort.spend(looks) } else { desk.effort.look(looks) }
    }

    fn copy(&mut self, index: usize, replica: &mut Replica, desk: &mut Desk) {
        let chunk = &mut self.chunks[index];
        if chunk.found == chunk.copied {
            return;
        }
        chunk.copied.clone_from(&chunk.found);
        desk.pieces.clear();
        for &(cell, swatch, _) in &chunk.copied {
            let Some(origin) = self.cells.origin(cell.into()) else { continue };
            let moved =
                |piece: &Piece| Piece { local: Affine3A::from_translation(origin) * piece.local, ..piece.clone() };
            desk.pieces.extend(self.swatches[swatch].pieces.iter().map(moved));
        }
        desk.effort.spend(desk.pieces.len());
        weld(&mut desk.pieces);
        desk.file(replica, index + 1);
    }
}

impl<C: Cells> Reader for CellReader<C> {
    fn read(&mut self, replica: &mut Replica, desk: &mut Desk) -> Option<usize> {
        loop {
            self.stage = match self.stage {
                Stage::Start => self.start(replica, desk),
                Stage::List { next, places } if next == places => Stage::Copy { next: 0 },
                Stage::List { next, places } => {
                    desk.effort.can_look().then(|| self.list(next, desk))??;
                    Stage::List { next: next + 1, places }
                }
                Stage::Copy { next } if next == self.chunks.len() => break,
                Stage::Copy { next } => {
                    desk.effort.can_work().then(|| self.copy(next, replica, desk))?;
                    Stage::Copy { next: next + 1 }
                }
            };
        }
        self.stage = Stage::Start;
        self.last_looks = self.looks;
        Some(self.looks)
    }

    fn restart(&mut self) {
        self.stage = Stage::Start;
    }

    fn has_cells(&self) -> bool {
        true
    }
}
