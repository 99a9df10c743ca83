//! Balanced trees of boxes (R-trees) whose nodes test all their children at once.
//!
//! Every edit touches one path, so neither a door nor a level that is still loading costs a long frame.
//! `benches/mirror_tree` compares them with parry's `Bvh`, and docs/architecture.md has the figures.

mod edit;
mod node;

use std::ops::ControlFlow::{self, Continue};

use glam::Vec2;

use super::bounds::Bounds;
use node::Node;
pub(super) use node::PreparedLine;

const NOWHERE: u32 = u32::MAX;

/// Trees that share their storage. Each is named by its root, which never moves. Items are small numbers that the
/// caller chooses, and each is in one tree at most.
#[derive(Debug, Default)]
pub(super) struct RTrees {
    nodes: Vec<Node>,
    /// Nodes that can be used again.
    spare: Vec<u32>,
    /// The leaf that holds each item.
    leaf_of: Vec<u32>,
}

impl RTrees {
    /// The box round all of a tree.
    pub fn bounds(&self, root: u32) -> Bounds {
        self.node(root).bounds()
    }

    /// Visits the items whose boxes the line meets before `limit`, which the visitor may lower.
    #[inline(always)]
    pub fn along(
        &self,
        root: u32,
        prepared: &PreparedLine,
        limit: &mut f32,
        mut visit: impl FnMut(u32, &mut f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.walk(
            root,
            limit,
            |node, limit| node.met_by(prepared, *limit),
            |leaf, slot, limit| visit(leaf.child(slot), limit),
        )
    }

    /// Visits the items whose boxes overlap `region`, less those whose least corner lies below `floor` in X or Z.
    #[inline(always)]
    pub fn overlapping(&self, root: u32, region: Bounds, floor: Vec2, mut visit: impl FnMut(u32)) {
        let choose = |node: &Node, _: &()| node.overlapping(region, if node.level == 0 { floor } else { Vec2::MIN });
        let _ = self.walk(root, &mut (), choose, |leaf, slot, ()| {
            visit(leaf.child(slot));
            Continue(())
        });
    }

    /// Depth first. `choose` gives a bit for each child of a node that is worth a visit.
    #[inline(always)]
    fn walk<S>(
        &self,
        root: u32,
        state: &mut S,
        choose: impl Fn(&Node, &S) -> u32,
        mut visit: impl FnMut(&Node, u32, &mut S) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // For each level above the present one: a node, and its children that still wait.
        let mut path = [(0u32, 0u32); edit::MOST_LEVELS];
        let mut depth = 0;
        let mut index = root;
        loop {
            let node = self.node(index);
            let mut waiting = choose(node, state);
            if node.level == 0 {
                while waiting != 0 {
                    visit(node, waiting.trailing_zeros(), state)?;
                    waiting &= waiting - 1;
                }
            } else {
                path[depth] = (index, waiting);
                depth += usize::from(waiting != 0);
            }
            if depth == 0 {
                return Continue(());
            }
            let (parent, waiting) = &mut path[depth - 1];
            index = self.node(*parent).child(waiting.trailing_zeros());
            *waiting &= *waiting - 1;
            depth -= usize::from(*waiting == 0);
        }
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }
}
