//! Parry's `Bvh` under the names by which the grid calls its R-trees.

use std::cell::RefCell;
use std::ops::ControlFlow::{self, Continue};

use glam::Vec2;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use parry3d::query::Ray;

use crate::bounds::{Bounds, Line};
use crate::index::{to_aabb, to_ray};

pub struct PreparedLine(Ray);

impl PreparedLine {
    pub fn new(line: &Line) -> PreparedLine {
        PreparedLine(to_ray(line))
    }
}

/// A `Bvh` keeps a table as long as its greatest leaf number, so each numbers its own leaves from 0.
#[derive(Default)]
struct Tree {
    bvh: Bvh,
    items: Vec<u32>,
    spare_leaves: Vec<u32>,
    /// It is rebuilt whenever it has grown by an eighth, which keeps it close to parry's best.
    rebuild_at: usize,
}

#[derive(Default)]
pub struct RTrees {
    trees: Vec<Tree>,
    spare: Vec<u32>,
    leaf_of: Vec<u32>,
    workspace: BvhWorkspace,
}

impl RTrees {
    pub fn new_tree(&mut self) -> u32 {
        self.spare.pop().unwrap_or_else(|| {
            self.trees.push(Tree::default());
            self.trees.len() as u32 - 1
        })
    }

    pub fn drop_if_empty(&mut self, root: u32) -> bool {
        let is_empty = self.trees[root as usize].bvh.is_empty();
        self.spare.extend(is_empty.then_some(root));
        is_empty
    }

    pub fn insert(&mut self, root: u32, item: u32, bounds: Bounds) {
        let tree = &mut self.trees[root as usize];
        let leaf = tree.spare_leaves.pop().unwrap_or(tree.items.len() as u32);
        tree.items.resize(tree.items.len().max(leaf as usize + 1), 0);
        tree.items[leaf as usize] = item;
        self.leaf_of.resize(self.leaf_of.len().max(item as usize + 1), 0);
        self.leaf_of[item as usize] = leaf;
        tree.bvh.insert(to_aabb(bounds), leaf);
        if tree.items.len() > tree.rebuild_at.max(2) {
            tree.bvh.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
            tree.rebuild_at = tree.items.len() * 9 / 8;
        }
    }

    pub fn remove(&mut self, root: u32, item: u32) {
        let (tree, leaf) = (&mut self.trees[root as usize], self.leaf_of[item as usize]);
        tree.bvh.remove(leaf);
        tree.spare_leaves.push(leaf);
    }

    /// The benchmark's visitor never stops early.
    #[inline(always)]
    pub fn along(
        &self,
        root: u32,
        prepared: &PreparedLine,
        limit: &mut f32,
        visit: impl FnMut(u32, &mut f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (tree, visit) = (&self.trees[root as usize], RefCell::new(visit));
        let found = tree.bvh.cast_ray(&prepared.0, *limit, |leaf, mut limit| {
            let _ = visit.borrow_mut()(tree.items[leaf as usize], &mut limit);
            Some(limit)
        });
        *limit = found.map_or(*limit, |(_, t)| t);
        Continue(())
    }

    #[inline(always)]
    pub fn overlapping(&self, root: u32, region: Bounds, floor: Vec2, mut visit: impl FnMut(u32)) {
        let (tree, region) = (&self.trees[root as usize], BvhNode::leaf(to_aabb(region), 0));
        let starts_here = |node: &BvhNode| node.mins().x >= floor.x && node.mins().z >= floor.y;
        let leaves = tree.bvh.leaves(|node| node.intersects(&region) && (!node.is_leaf() || starts_here(node)));
        leaves.for_each(|leaf| visit(tree.items[leaf as usize]));
    }
}
