//! Godot's physics, as the core's cones ask it.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::cone::Physics;
use stealth_core::occluders::{Hit, Occluders, Ray};

use crate::engine::{Dim, Owners, Ownership, RayCaster};

/// Casts rays that stop at targets alone, which the space's own rays all pass through.
pub(super) struct TargetRays<D: Dim> {
    caster: RayCaster<D>,
    /// The colliders that rays have met and must pass, learnt anew in each update.
    passed: Owners,
}

impl<D: Dim> Default for TargetRays<D> {
    fn default() -> Self {
        TargetRays { caster: RayCaster::default(), passed: Owners::default() }
    }
}

impl<D: Dim> TargetRays<D> {
    /// Call it before casting, with a node that is in the space.
    pub fn ready(&mut self, space: Rid, member: &Gd<Node>) {
        self.caster.ready(space, member);
        while let Some(collider) = self.passed.changed.pop() {
            let rest = self.passed.changed.len();
            self.passed.set(collider, Ownership::default());
            self.passed.changed.truncate(rest);
        }
    }

    pub fn release(&mut self) {
        self.caster.release();
    }

    fn cast(&mut self, ray: &Ray, owners: &Owners) -> Option<Hit> {
        loop {
            let hit = self.caster.rays(&self.passed).cast(ray).filter(|hit| hit.collider != Id::NONE)?;
            let ownership = match owners.get(hit.collider).filter(|owned| owned.target != Id::NONE) {
                Some(owned) if !owned.bodies.contains(&ray.filter.viewer) => return Some(hit),
                // A target that carries the cone still cuts other cones.
                Some(owned) => Ownership { bodies: owned.bodies.clone(), ..Ownership::default() },
                None => Ownership { target: hit.collider, ..Ownership::default() },
            };
            // A collider that is met again could not be passed, so there is no getting further.
            if self.passed.get(hit.collider) == Some(&ownership) {
                return None;
            }
            self.passed.set(hit.collider, ownership);
        }
    }
}

/// The rays of one space, counted.
pub(super) struct SpaceRays<'a, D: Dim, O> {
    pub obstacles: O,
    pub targets: &'a mut TargetRays<D>,
    pub owners: &'a Owners,
    pub count: usize,
}

impl<D: Dim, O: Occluders> Occluders for SpaceRays<'_, D, O> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.count += 1;
        self.obstacles.cast(ray)
    }
}

impl<D: Dim, O: Occluders> Physics for SpaceRays<'_, D, O> {
    fn cast_at_targets(&mut self, ray: &Ray) -> Option<Hit> {
        self.count += 1;
        self.targets.cast(ray, self.owners)
    }
}
