//! Finds colliders by place. The ground is divided into square tiles, each with a tree of its own, so a query costs
//! the same in a level of any size, and a crowded tile or a tall building costs only a logarithm more.

use std::ops::ControlFlow::{self, Continue};

use glam::{IVec2, Vec2, Vec3Swizzles, Vec4};
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Line};
use super::rtree::{PreparedLine, RTrees};

/// Tiles are numbered up to this in each direction. The outermost ones reach to infinity.
const OUTERMOST: f32 = 16384.0;

pub(super) struct Grid {
    /// A power of two, so that a box and a tile's border compare the same in world units and in tiles.
    tile: f32,
    trees: RTrees,
    roots: FxHashMap<IVec2, u32>,
    /// The tree of the items that reach over more than two tiles either way. All others are in each tile they touch.
    large: u32,
    large_count: usize,
    boxes: Vec<Option<Bounds>>,
}

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy)]
struct Tiles {
    min: IVec2,
    max: IVec2,
}

impl Tiles {
    fn is_small(self) -> bool {
        (self.max - self.min).max_element() < 2
    }

    fn iter(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y + 1).flat_map(move |y| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, y)))
    }
}

/// What the R-trees call an item in one of its tiles. Up to four neighbouring tiles differ in their lowest bits.
fn copy_of(item: u32, tile: IVec2) -> u32 {
    item << 2 | (tile.x & 1 | (tile.y & 1) << 1) as u32
}

impl Grid {
    pub fn new(tile: f32) -> Grid {
        let mut trees = RTrees::default();
        let large = trees.new_tree();
        let tile = 2f32.powi(tile.log2().round() as i32);
        Grid { tile, trees, roots: FxHashMap::default(), large, large_count: 0, boxes: Vec::new() }
    }

    /// Whether the item is held with a box that contains `bounds`.
    pub fn covers(&self, item: u32, bounds: Bounds) -> bool {
        self.boxes.get(item as usize).is_some_and(|held| held.is_some_and(|held| held.contains(bounds)))
    }

    /// Adds an item that is not held.
    pub fn insert(&mut self, item: u32, bounds: Bounds) {
        self.boxes.resize(self.boxes.len().max(item as usize + 1), None);
        self.boxes[item as usize] = Some(bounds);
        let tiles = self.tiles(bounds);
        if !tiles.is_small() {
            self.large_count += 1;
            return self.trees.insert(self.large, item << 2, bounds);
        }
        for tile in tiles.iter() {
            let root = *self.roots.entry(tile).or_insert_with(|| self.trees.new_tree());
            self.trees.insert(root, copy_of(item, tile), bounds);
        }
    }

    /// False if the item was not held.
    pub fn remove(&mut self, item: u32) -> bool {
        let Some(bounds) = self.boxes.get_mut(item as usize).and_then(Option::take) else { return false };
        let tiles = self.tiles(bounds);
        if !tiles.is_small() {
            self.large_count -= 1;
            self.trees.remove(self.large, item << 2);
            return true;
        }
        for tile in tiles.iter() {
            let root = self.roots[&tile];
            self.trees.remove(root, copy_of(item, tile));
            if self.trees.drop_if_empty(root) {
                self.roots.remove(&tile);
            }
        }
        true
    }

    /// Visits the items whose boxes the line meets before `limit`, which the visitor may lower. Some come twice.
    #[inline(always)]
    pub fn along(&self, line: &Line, mut limit: f32, mut visit: impl FnMut(u32, &mut f32) -> ControlFlow<()>) {
        let prepared = PreparedLine::new(line);
        let to = line.from + line.delta;
        let tiles = self.tiles(Bounds { min: line.from.min(to), max: line.from.max(to) });
        let _ = self.search(tiles, Some(line), |root, _| {
            self.trees.along(root, &prepared, &mut limit, |copy, limit| visit(copy >> 2, limit))
        });
    }

    /// Visits each item whose box overlaps `region`, once.
    #[inline(always)]
    pub fn overlapping(&self, region: Bounds, mut visit: impl FnMut(u32)) {
        let tiles = self.tiles(region);
        let _ = self.search(tiles, None, |root, tile| {
            // An item that starts in an earlier tile of the region is visited there.
            let floor = Vec2::select(tile.cmpgt(tiles.min), tile.as_vec2() * self.tile, Vec2::MIN);
            self.trees.overlapping(root, region, floor, |copy| visit(copy >> 2));
            Continue(())
        });
    }

    /// Visits the tree of large items, as if it were the first tile, and then the tiles, or those near `line`.
    #[inline(always)]
    fn search(
        &self,
        tiles: Tiles,
        line: Option<&Line>,
        mut visit: impl FnMut(u32, IVec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.large_count > 0 {
            visit(self.large, tiles.min)?;
        }
        let size = tiles.max - tiles.min + 1;
        let line = line.filter(|_| size.min_element() > 2);
        let lookups = if line.is_some() { size.x + size.y } else { size.x * size.y };
        if lookups > 16 + self.roots.len() as i32 {
            let within = |tile: IVec2| tile.clamp(tiles.min, tiles.max) == tile;
            return self.roots.iter().filter(|entry| within(*entry.0)).try_for_each(|(&tile, &root)| visit(root, tile));
        }
        for y in tiles.min.y..tiles.max.y + 1 {
            let (first, last) = line.map_or((tiles.min.x, tiles.max.x), |line| self.crossed(line, y, tiles));
            for tile in (first..last + 1).map(|x| IVec2::new(x, y)) {
                if let Some(&root) = self.roots.get(&tile) {
                    visit(root, tile)?;
                }
            }
        }
        Continue(())
    }

    /// The first and last of `tiles` that a slanting line may cross in one row.
    fn crossed(&self, line: &Line, row: i32, tiles: Tiles) -> (i32, i32) {
        if row.abs() >= OUTERMOST as i32 {
            return (tiles.min.x, tiles.max.x);
        }
        let (from, delta) = (line.from.xz().as_dvec2() / f64::from(self.tile), line.delta.xz().as_dvec2());
        let [a, b] = [-0.01, 1.01].map(|side| from.x + (f64::from(row) + side - from.y) * delta.x / delta.y);
        let column = |x: f64| (x.floor() as i32).clamp(tiles.min.x, tiles.max.x);
        (column(a.min(b) - 0.01), column(a.max(b) + 0.01))
    }

    #[inline(always)]
    fn tiles(&self, bounds: Bounds) -> Tiles {
        let corners = Vec4::from((bounds.min.xz(), bounds.max.xz())) / self.tile;
        let corners = corners.floor().max(Vec4::splat(-OUTERMOST)).min(Vec4::splat(OUTERMOST)).as_ivec4();
        let min = IVec2::new(corners.x, corners.y);
        Tiles { min, max: IVec2::new(corners.z, corners.w).max(min) }
    }
}
