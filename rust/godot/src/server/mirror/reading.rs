//! What the readers of all kinds of source share.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::occluders::Mirror;
use stealth_core::occluders::mirror::{Piece, Replica};

use super::shape_cache::ShapeCache;

/// The steps that it takes to read a shape or a cell, and to file its copy.
pub const STEPS_PER_PIECE: usize = 3;

/// What may still be done in this tick. It is counted and not timed, so that a replay takes the same course.
#[derive(Clone, Copy)]
pub struct WorkBudget {
    /// In steps of about half a microsecond.
    pub work: i64,
    /// How many more shapes or cells the audit is to check.
    pub looks: i64,
    /// How much more work may be begun, for this and later ticks, before the copy no longer pays.
    pub allowance: i64,
}

impl WorkBudget {
    /// 3 to 7 ms.
    pub const TICK: WorkBudget = WorkBudget { work: 6000, looks: i64::MAX, allowance: i64::MAX };

    pub fn spend(&mut self, steps: usize) {
        self.work -= steps as i64;
    }

    /// Call it before beginning a large job. `None`, and no more work in this tick, if that is past the allowance.
    pub fn begin(&mut self, steps: usize) -> Option<()> {
        self.allowance = self.allowance.saturating_sub(steps as i64);
        if self.allowance < 0 {
            self.work = self.work.min(0);
        }
        (self.allowance >= 0).then_some(())
    }

    pub fn look(&mut self, shapes: usize) {
        self.spend(shapes);
        self.looks -= shapes as i64;
    }

    pub fn can_work(&self) -> bool {
        self.work > 0
    }

    pub fn can_look(&self) -> bool {
        self.can_work() && self.looks > 0
    }
}

/// One space's mirror, and all that reading into it takes.
pub struct MirrorWriter {
    pub mirror: Mirror,
    pub space: Rid,
    pub shape_cache: ShapeCache,
    pub budget: WorkBudget,
    /// The body of each `CollisionShape` and `CollisionPolygon`, for when one has been freed.
    pub shape_nodes: FxHashMap<Id, Id>,
    /// The slot that is being read.
    pub pieces: Vec<Piece>,
    /// Whether the mirror is the automatic one, whose sources are watched.
    pub is_watched: bool,
    /// How many colliders have been added, removed or moved so far.
    pub changes: usize,
}

impl MirrorWriter {
    /// Moves `pieces` into a slot.
    pub fn file(&mut self, replica: &mut Replica, slot: usize) {
        let count = replica.set(slot, &self.pieces, &mut self.mirror);
        self.budget.spend(2 * count);
        self.changes += count;
        self.pieces.clear();
    }

    /// Empties all but the first `keep` slots. `None` if the budget ran out.
    pub fn trim(&mut self, replica: &mut Replica, keep: usize) -> Option<()> {
        while let Some(count) = replica.pop(keep, &mut self.mirror) {
            self.budget.spend(2 * count);
            self.changes += count;
            self.budget.can_work().then_some(())?;
        }
        Some(())
    }

    /// Brings the pieces to where their frame is. `None` if the budget ran out.
    pub fn follow(&mut self, replica: &mut Replica) -> Option<()> {
        while let Some(count) = replica.follow(&mut self.mirror) {
            self.budget.spend(count);
            self.changes += count;
            self.budget.can_work().then_some(())?;
        }
        Some(())
    }
}

pub struct Comparison {
    pub has_changed: bool,
    /// What it cost to find out.
    pub looks: usize,
}

/// Reads the collision of one node, which lives and is in the tree.
pub trait Reader {
    /// Goes on with a pass over the node. At its end, gives the number of looks that a pass takes; `None` if the
    /// budget ran out before that.
    fn read(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize>;

    /// Makes the next pass start from the beginning, and trust nothing that could have changed.
    fn restart(&mut self);

    /// Whether the node makes its collision only at the end of the frame in which it was added or edited.
    fn is_late(&self) -> bool {
        false
    }

    /// Whether the last pass copied all the collision that the node can have without being rebuilt, so that the mirror
    /// knows where it is, and the node is of a kind that seldom moves.
    fn is_fixed(&self) -> bool {
        false
    }

    /// Whether the node has changed since the last restart, if that can be told faster than by a pass.
    fn compare(&mut self) -> Option<Comparison> {
        None
    }

    /// Whether it reads a map of cells.
    fn has_cells(&self) -> bool {
        false
    }
}
