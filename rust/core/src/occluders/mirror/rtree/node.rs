use std::array;

use glam::{Vec2, Vec3A, Vec4};

use super::super::bounds::{Bounds, Line};
use super::NOWHERE;

/// The most children of a node.
pub(super) const WIDTH: usize = 16;
const GROUPS: usize = WIDTH / 4;

/// A child and its box. In a leaf the child is an item; elsewhere it is a node.
pub(super) type Entry = (Bounds, u32);

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// The children's boxes, four to a vector: least X, Y and Z, then greatest X, Y and Z.
    sides: [[Vec4; GROUPS]; 6],
    children: [u32; WIDTH],
    pub len: usize,
    /// 0 for a leaf.
    pub level: u32,
    pub parent: u32,
}

/// A line, prepared for testing against many boxes.
pub struct PreparedLine {
    from: [Vec4; 3],
    reciprocal: [Vec4; 3],
    /// For each axis, the rows of `sides` by which the line enters and leaves.
    rows: [(usize, usize); 3],
}

impl PreparedLine {
    #[inline(always)]
    pub(in super::super) fn new(line: &Line) -> PreparedLine {
        let reciprocal = line.reciprocal();
        let backward = reciprocal.is_negative_bitmask() as usize;
        PreparedLine {
            from: line.from.to_array().map(Vec4::splat),
            reciprocal: reciprocal.to_array().map(Vec4::splat),
            rows: array::from_fn(|axis| {
                let flip = 3 * (backward >> axis & 1);
                (axis + flip, axis + 3 - flip)
            }),
        }
    }
}

impl Node {
    pub fn new(level: u32) -> Node {
        Node { sides: [[Vec4::ZERO; GROUPS]; 6], children: [NOWHERE; WIDTH], len: 0, level, parent: NOWHERE }
    }

    #[inline(always)]
    pub fn child(&self, slot: u32) -> u32 {
        self.children[slot as usize % WIDTH]
    }

    /// A bit for each child whose box the line meets between 0 and `limit`.
    #[inline(always)]
    pub fn met_by(&self, prepared: &PreparedLine, limit: f32) -> u32 {
        self.select(|group| {
            let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(limit));
            for axis in 0..3 {
                let reach = |row: usize| (self.sides[row][group] - prepared.from[axis]) * prepared.reciprocal[axis];
                enter = enter.max(reach(prepared.rows[axis].0));
                leave = leave.min(reach(prepared.rows[axis].1));
            }
            enter.cmple(leave).bitmask()
        })
    }

    /// A bit for each child whose box overlaps `region`, and starts at or beyond `floor` in X and Z.
    #[inline(always)]
    pub fn overlapping(&self, region: Bounds, floor: Vec2) -> u32 {
        self.select(|group| {
            let along = |axis: usize| {
                self.sides[axis][group].cmple(Vec4::splat(region.max[axis]))
                    & self.sides[axis + 3][group].cmpge(Vec4::splat(region.min[axis]))
            };
            let starts =
                self.sides[0][group].cmpge(Vec4::splat(floor.x)) & self.sides[2][group].cmpge(Vec4::splat(floor.y));
            (along(0) & along(1) & along(2) & starts).bitmask()
        })
    }

    #[inline(always)]
    fn select(&self, test: impl Fn(usize) -> u32) -> u32 {
        let mut bits = 0;
        for group in 0..GROUPS {
            bits |= test(group) << (4 * group);
        }
        bits & ((1 << self.len) - 1)
    }

    pub fn get(&self, slot: usize) -> Entry {
        let corner = |row: usize| Vec3A::from_array(array::from_fn(|axis| self.sides[row + axis][slot / 4][slot % 4]));
        (Bounds { min: corner(0), max: corner(3) }, self.children[slot])
    }

    pub fn set(&mut self, slot: usize, (bounds, child): Entry) {
        for axis in 0..3 {
            self.sides[axis][slot / 4][slot % 4] = bounds.min[axis];
            self.sides[axis + 3][slot / 4][slot % 4] = bounds.max[axis];
        }
        self.children[slot] = child;
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.len).map(|slot| self.get(slot))
    }

    pub fn bounds(&self) -> Bounds {
        self.entries().fold(Bounds::EMPTY, |all, entry| all.union(entry.0))
    }

    pub fn slot_of(&self, child: u32) -> usize {
        self.children[..self.len].iter().position(|&other| other == child).expect("a node lists all its children")
    }

    pub fn remove(&mut self, child: u32) {
        let slot = self.slot_of(child);
        self.len -= 1;
        self.set(slot, self.get(self.len));
    }
}
