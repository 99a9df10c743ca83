//! Reads a map of cells. Godot gives no notice when a cell is edited, so each pass lists them all, chunk by chunk,
//! and copies again the chunks whose lists have changed.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, IVec3};
use stealth_core::occluders::mirror::{Piece, Replica, Shape, weld};

use super::change_flag::ChangeFlag;
use super::reading::{Comparison, MirrorWriter, Reader, STEPS_PER_PIECE};
use crate::engine::convert::id_of;

/// A chunk is 16 by 16 cells, and 4 high.
const CHUNK_SHIFT: IVec3 = IVec3::new(4, 2, 4);

/// How many cells go into a fingerprint in the time that a pass takes for one.
const CELLS_PER_LOOK: usize = 24;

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
    /// The collision of such a cell about its own origin. `None` if the budget ran out.
    fn pieces(&mut self, kind: Kind, writer: &mut MirrorWriter) -> Option<Vec<Piece>>;
    /// `None` if the map cannot place cells any more.
    fn origin(&self, cell: IVec3) -> Option<Vec3>;
    /// A hash of all its cells and its collision layers, which is many times quicker than a pass, if there is one.
    fn fingerprint(&mut self) -> Option<u64>;
    /// Its `MeshLibrary` or `TileSet`.
    fn palette(&self) -> Option<Gd<Resource>>;
}

/// A map as it was when a pass began.
struct Snapshot {
    fingerprint: Option<u64>,
    layout: Layout,
    palette: Option<ChangeFlag>,
}

/// Where a few cells lie. It changes with the size, shape or arrangement of cells.
type Layout = [Option<Vec3>; 3];

fn layout_of(cells: &impl Cells) -> Layout {
    [IVec3::ZERO, IVec3::ONE, IVec3::new(1, 0, 2)].map(|cell| cells.origin(cell))
}

/// The collision of one kind of cell.
struct CellCollision {
    pieces: Vec<Piece>,
    /// Changes whenever the pieces do.
    version: u32,
    /// The pass in which they were last read.
    pass: u32,
}

/// A cell with collision, and the index and version of its collision.
type Entry = ([i32; 3], usize, u32);

#[derive(Default)]
struct Chunk {
    /// `None` while it is spare.
    place: Option<IVec3>,
    copied: Vec<Entry>,
    found: Vec<Entry>,
}

#[derive(Clone, Copy)]
enum CopyStep {
    Start,
    List { next: usize, places: usize },
    Copy { next: usize },
}

pub struct CellReader<C> {
    cells: C,
    step: CopyStep,
    pass: u32,
    /// The cells found and the looks taken in this pass.
    used: usize,
    looks: usize,
    last_looks: usize,
    last_places: usize,
    layout: Layout,
    /// From the first pass after a restart, if the map is watched.
    snapshot: Option<Snapshot>,
    kinds: FxHashMap<Kind, usize>,
    collisions: Vec<CellCollision>,
    /// Chunk `n` fills the slot `n + 1`. Slot 0 is for an unreadable map.
    chunks: Vec<Chunk>,
    chunk_at: FxHashMap<IVec3, usize>,
    /// Chunks that were emptied, to be used again elsewhere.
    spare_chunks: Vec<usize>,
}

impl<C: Cells> CellReader<C> {
    pub fn new(cells: C) -> CellReader<C> {
        let (layout, kinds, collisions, chunks, chunk_at, spare_chunks) = Default::default();
        CellReader {
            cells,
            step: CopyStep::Start,
            pass: 0,
            used: 0,
            looks: 0,
            last_looks: 0,
            last_places: 0,
            layout,
            snapshot: None,
            kinds,
            collisions,
            chunks,
            chunk_at,
            spare_chunks,
        }
    }

    fn start(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<CopyStep> {
        writer.pieces.clear();
        let places = match self.cells.survey(writer.mirror.layers(), std::mem::take(&mut self.used)) {
            Survey::Places(places) => places,
            Survey::Unreadable(layers) => {
                writer.pieces.push(Piece { shape: Shape::unknown(), local: Affine3A::IDENTITY, layers });
                0
            }
        };
        writer.budget.begin(places.saturating_sub(self.last_places) * STEPS_PER_PIECE)?;
        self.last_places = places;
        writer.file(replica, 0);
        self.looks = 0;
        self.look(1, writer);
        let layout = layout_of(&self.cells);
        if writer.is_watched && self.snapshot.is_none() {
            let (fingerprint, palette) = (self.cells.fingerprint(), self.cells.palette().map(ChangeFlag::new));
            self.snapshot = Some(Snapshot { fingerprint, layout, palette });
        }
        if std::mem::replace(&mut self.layout, layout) != layout {
            self.collisions.iter_mut().for_each(|collision| collision.version += 1);
        }
        self.chunks.iter_mut().for_each(|chunk| chunk.found.clear());
        self.pass = self.pass.wrapping_add(1);
        Some(CopyStep::List { next: 0, places })
    }

    fn list(&mut self, place: usize, writer: &mut MirrorWriter) -> Option<()> {
        let Some((cell, kind)) = self.cells.cell(place) else {
            // An empty place takes a fraction of the time.
            self.look(usize::from(place.is_multiple_of(4)), writer);
            return Some(());
        };
        let index = *self.kinds.entry(kind).or_insert_with(|| {
            self.collisions.push(CellCollision { pieces: Vec::new(), version: 0, pass: self.pass.wrapping_sub(1) });
            self.collisions.len() - 1
        });
        let collision = &mut self.collisions[index];
        if collision.pass != self.pass {
            let pieces = self.cells.pieces(kind, writer)?;
            writer.budget.spend(4);
            collision.version += u32::from(collision.pieces != pieces);
            (collision.pieces, collision.pass) = (pieces, self.pass);
        }
        if !collision.pieces.is_empty() {
            let chunk = *self.chunk_at.entry(cell >> CHUNK_SHIFT).or_insert_with(|| {
                self.spare_chunks.pop().unwrap_or_else(|| {
                    self.chunks.push(Chunk::default());
                    self.chunks.len() - 1
                })
            });
            self.chunks[chunk].place = Some(cell >> CHUNK_SHIFT);
            self.chunks[chunk].found.push((cell.to_array(), index, collision.version));
        }
        self.used += 1;
        self.look(1, writer);
        Some(())
    }

    fn look(&mut self, looks: usize, writer: &mut MirrorWriter) {
        self.looks += looks;
        // The audit's pace was set by the last pass, so what the map has gained since is not held to it.
        if self.looks > self.last_looks { writer.budget.spend(looks) } else { writer.budget.look(looks) }
    }

    fn copy(&mut self, index: usize, replica: &mut Replica, writer: &mut MirrorWriter) {
        let chunk = &mut self.chunks[index];
        if let Some(place) = chunk.place.take_if(|_| chunk.found.is_empty()) {
            *chunk = Chunk::default();
            self.chunk_at.remove(&place);
            self.spare_chunks.push(index);
            writer.pieces.clear();
            return writer.file(replica, index + 1);
        }
        if chunk.found == chunk.copied {
            return;
        }
        chunk.copied.clone_from(&chunk.found);
        writer.pieces.clear();
        for &(cell, collision, _) in &chunk.copied {
            let Some(origin) = self.cells.origin(cell.into()) else { continue };
            let moved =
                |piece: &Piece| Piece { local: Affine3A::from_translation(origin) * piece.local, ..piece.clone() };
            writer.pieces.extend(self.collisions[collision].pieces.iter().map(moved));
        }
        writer.budget.spend(writer.pieces.len());
        weld(&mut writer.pieces);
        writer.file(replica, index + 1);
    }
}

impl<C: Cells> Reader for CellReader<C> {
    fn read(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize> {
        loop {
            self.step = match self.step {
                CopyStep::Start => self.start(replica, writer)?,
                CopyStep::List { next, places } if next == places => CopyStep::Copy { next: 0 },
                CopyStep::List { next, places } => {
                    writer.budget.can_look().then(|| self.list(next, writer))??;
                    CopyStep::List { next: next + 1, places }
                }
                CopyStep::Copy { next } if next == self.chunks.len() => break,
                CopyStep::Copy { next } => {
                    writer.budget.can_work().then(|| self.copy(next, replica, writer))?;
                    CopyStep::Copy { next: next + 1 }
                }
            };
        }
        self.step = CopyStep::Start;
        self.last_looks = self.looks;
        Some(self.looks)
    }

    fn restart(&mut self) {
        (self.step, self.snapshot) = (CopyStep::Start, None);
    }

    fn compare(&mut self) -> Option<Comparison> {
        let Snapshot { fingerprint, layout, palette } = self.snapshot.as_ref()?;
        let has_changed = Some((*fingerprint)?) != self.cells.fingerprint()
            || *layout != layout_of(&self.cells)
            || palette.as_ref().map(|flag| flag.resource) != self.cells.palette().as_ref().map(id_of)
            || palette.as_ref().is_some_and(ChangeFlag::is_set);
        Some(Comparison { has_changed, looks: 8 + self.last_looks / CELLS_PER_LOOK })
    }

    fn has_cells(&self) -> bool {
        true
    }
}
