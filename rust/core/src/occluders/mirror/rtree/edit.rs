//! Insertion and removal, after the R*-tree: a full leaf first gives its outliers another try, and only then splits.

use std::array;

use super::super::bounds::Bounds;
use super::node::{Entry, Node, WIDTH};
use super::{NOWHERE, RTrees};

/// The fewest children of any node but the root.
const LEAST: usize = WIDTH / 4 + 1;
/// Enough for more items than a `u32` can count, with `LEAST` children to a node.
pub(super) const MOST_LEVELS: usize = 16;
/// How many entries of a full node are inserted afresh.
const OUTLIERS: usize = WIDTH / 4;

type Overflow = [Entry; WIDTH + 1];

impl RTrees {
    /// Starts an empty tree.
    pub fn new_tree(&mut self) -> u32 {
        self.new_node(0)
    }

    /// Gives up a tree if it is empty, and says whether it was.
    pub fn drop_if_empty(&mut self, root: u32) -> bool {
        let empty = self.node(root).len == 0;
        self.spare.extend(empty.then_some(root));
        empty
    }

    /// Adds an item that is in no tree.
    pub fn insert(&mut self, root: u32, item: u32, bounds: Bounds) {
        if self.leaf_of.len() <= item as usize {
            self.leaf_of.resize(item as usize + 1, NOWHERE);
        }
        self.place(root, (bounds, item), 0, 0);
    }

    /// Takes an item out of the tree that holds it.
    pub fn remove(&mut self, root: u32, item: u32) {
        self.take(root, self.leaf_of[item as usize], item);
        while self.node(root).level > 0 && self.node(root).len == 1 {
            let only = self.node(root).child(0);
            let node = self.node(only).clone();
            self.spare.push(only);
            *self.node_mut(root) = Node::new(node.level);
            node.entries().for_each(|entry| self.push(root, entry));
        }
    }

    /// Takes a child out of a node. A node that becomes too small is dissolved, and its children find new places.
    fn take(&mut self, root: u32, index: u32, child: u32) {
        self.node_mut(index).remove(child);
        if index == root || self.node(index).len >= LEAST {
            return self.refit(index);
        }
        let node = self.node(index).clone();
        self.spare.push(index);
        self.take(root, node.parent, index);
        for entry in node.entries() {
            self.place(root, entry, node.level, node.level + 1);
        }
    }

    /// Puts an entry into the node on `level` that grows least by it. Full nodes below `retry_from` split at once.
    fn place(&mut self, root: u32, entry: Entry, level: u32, retry_from: u32) {
        let mut index = root;
        while self.node(index).level > level {
            // Among boxes that need not grow, the small share of the area picks the smallest.
            let cost = |bounds: Bounds| bounds.union(entry.0).area() - bounds.area() * 0.999;
            let costs = self.node(index).entries().map(|(bounds, child)| (cost(bounds), child));
            index = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("only a leaf can be empty").1;
        }
        self.add(root, index, entry, retry_from);
    }

    fn add(&mut self, root: u32, mut index: u32, entry: Entry, retry_from: u32) {
        let node = self.node(index);
        if node.len < WIDTH {
            self.push(index, entry);
            return self.refit(index);
        }
        let level = node.level;
        let mut entries: Overflow = array::from_fn(|slot| if slot < WIDTH { node.get(slot) } else { entry });
        if level >= retry_from && index != root {
            let center = node.bounds().union(entry.0).center();
            sort_by(&mut entries, |bounds| -bounds.center().distance_squared(center));
            self.fill(index, &entries[OUTLIERS..]);
            return entries[..OUTLIERS].iter().rev().for_each(|&outlier| self.place(root, outlier, level, level + 1));
        }
        if index == root {
            index = self.new_node(level);
            *self.node_mut(root) = Node::new(level + 1);
            self.push(root, (Bounds::EMPTY, index));
        }
        let count = split(&mut entries);
        let sibling = self.new_node(level);
        self.fill(index, &entries[..count]);
        self.fill(sibling, &entries[count..]);
        self.add(root, self.node(index).parent, (self.node(sibling).bounds(), sibling), retry_from);
    }

    fn fill(&mut self, index: u32, entries: &[Entry]) {
        self.node_mut(index).len = 0;
        entries.iter().for_each(|&entry| self.push(index, entry));
        self.refit(index);
    }

    fn push(&mut self, index: u32, entry: Entry) {
        let node = self.node_mut(index);
        node.set(node.len, entry);
        node.len += 1;
        match node.level {
            0 => self.leaf_of[entry.1 as usize] = index,
            _ => self.node_mut(entry.1).parent = index,
        }
    }

    /// Brings the boxes above a node up to date.
    fn refit(&mut self, mut index: u32) {
        while self.node(index).parent != NOWHERE {
            let (bounds, parent) = (self.node(index).bounds(), self.node(index).parent);
            let slot = self.node(parent).slot_of(index);
            if self.node(parent).get(slot).0 == bounds {
                return;
            }
            self.node_mut(parent).set(slot, (bounds, index));
            index = parent;
        }
    }

    fn new_node(&mut self, level: u32) -> u32 {
        let Some(index) = self.spare.pop() else {
            self.nodes.push(Node::new(level));
            return self.nodes.len() as u32 - 1;
        };
        *self.node_mut(index) = Node::new(level);
        index
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }
}

fn sort_by(entries: &mut Overflow, key: impl Fn(Bounds) -> f32) {
    entries.sort_unstable_by(|a, b| key(a.0).total_cmp(&key(b.0)));
}

/// Orders the entries, and says how many go into the first of two nodes so that rays meet the fewest.
fn split(entries: &mut Overflow) -> usize {
    let mut best = (f32::INFINITY, LEAST, *entries);
    for axis in 0..3 {
        sort_by(entries, |bounds| bounds.center()[axis]);
        let mut rest = [Bounds::EMPTY; WIDTH + 2];
        for slot in (0..=WIDTH).rev() {
            rest[slot] = rest[slot + 1].union(entries[slot].0);
        }
        let mut first = Bounds::EMPTY;
        for count in 1..=WIDTH + 1 - LEAST {
            first = first.union(entries[count - 1].0);
            let cost = first.area() * count as f32 + rest[count].area() * (WIDTH + 1 - count) as f32;
            if count >= LEAST && cost < best.0 {
                best = (cost, count, *entries);
            }
        }
    }
    *entries = best.2;
    best.1
}
