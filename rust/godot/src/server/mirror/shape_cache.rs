//! The shapes that are costly to copy, made once however many colliders use them.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::occluders::mirror::{Shape, SurfaceBuilder};

use super::Mirrored;
use super::change_flag::ChangeFlag;
use super::reading::WorkBudget;
use crate::engine::convert::{id_of, object_of};

/// How many triangles are added between two looks at the budget, and the steps that each takes.
const BATCH: usize = 32;
pub const STEPS_PER_TRIANGLE: usize = 3;

/// A shape, or the work that will make it.
pub enum PendingShape {
    Done(Shape),
    Building(Box<SurfaceBuilder>),
}

impl From<SurfaceBuilder> for PendingShape {
    fn from(builder: SurfaceBuilder) -> PendingShape {
        PendingShape::Building(Box::new(builder))
    }
}

impl PendingShape {
    /// `None` if the budget ran out.
    pub fn finish(&mut self, budget: &mut WorkBudget) -> Option<Shape> {
        loop {
            match self {
                PendingShape::Done(shape) => return Some(shape.clone()),
                PendingShape::Building(_) if !budget.can_work() => return None,
                PendingShape::Building(builder) => {
                    budget.spend(BATCH * STEPS_PER_TRIANGLE);
                    if builder.advance(BATCH)
                        && let PendingShape::Building(builder) =
                            std::mem::replace(self, PendingShape::Done(Shape::unknown()))
                    {
                        *self = PendingShape::Done(builder.finish());
                    }
                }
            }
        }
    }
}

struct Entry {
    pending: PendingShape,
    stale: ChangeFlag,
}

#[derive(Default)]
pub struct ShapeCache {
    entries: FxHashMap<Id, Entry>,
    /// The resources, in the order in which they are checked for having been freed.
    order: Vec<Id>,
    next: usize,
}

impl ShapeCache {
    /// The resource's shape as it is now. `None` if the budget ran out.
    pub fn shape<D: Mirrored>(&mut self, resource: Gd<D::Resource>, budget: &mut WorkBudget) -> Option<Shape> {
        let id = id_of(&resource);
        if let Some(entry) = self.entries.get_mut(&id).filter(|entry| !entry.stale.is_set()) {
            return entry.pending.finish(budget);
        }
        let resource = match D::plain_shape(resource) {
            Ok(shape) => return Some(shape),
            Err(resource) => resource,
        };
        budget.begin(D::triangles_of(&resource) * STEPS_PER_TRIANGLE)?;
        let (pending, steps) = D::costly_shape(&resource);
        budget.spend(steps + 10);
        if self.entries.insert(id, Entry { pending, stale: ChangeFlag::new(resource.upcast()) }).is_none() {
            self.order.push(id);
        }
        self.entries.get_mut(&id)?.pending.finish(budget)
    }

    /// Checks a few resources, and forgets those that have been freed.
    pub fn sweep(&mut self) {
        for _ in 0..self.order.len().min(16) {
            self.next = (self.next + 1) % self.order.len();
            if object_of::<Object>(self.order[self.next]).is_none() {
                self.entries.remove(&self.order.swap_remove(self.next));
            }
        }
    }
}
