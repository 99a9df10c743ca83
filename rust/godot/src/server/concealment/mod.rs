//! Works out each target's light, cover and disguise, once a tick for all guards.

mod cover;
mod disguise;
mod light;
mod light_signal;
mod region;

use godot::prelude::*;
use stealth_core::occluders::Occluders;
use stealth_core::{Id, Scale, Target, Vec3};

use crate::server::ServerDim;
pub use cover::{apply_cover, apply_cover_to, set_cover, set_hidden};
pub use disguise::{apply_disguise_to, apply_disguises, set_disguise, set_restricted};
pub use light::{apply_light, light_at};
pub use light_signal::announce_light;

/// Somebody who crouches is looked for this many metres above the navigation mesh.
const CROUCHING: f32 = 0.3;

/// The lights, covers and restricted areas that are in the tree.
pub struct Concealment<D: ServerDim> {
    light: light::LightState<D>,
    covers: cover::Covers<D>,
    disguises: disguise::Disguises<D>,
    /// The `StealthTarget` nodes whose light level has yet to be announced, with that level.
    light_news: Vec<(Id, f32)>,
}

impl<D: ServerDim> Default for Concealment<D> {
    fn default() -> Self {
        let (light, covers, disguises, light_news) = Default::default();
        Concealment { light, covers, disguises, light_news }
    }
}

impl<D: ServerDim> Concealment<D> {
    pub fn note_child_change(&mut self, parent: Id) {
        self.covers.links.get_mut(&parent).into_iter().for_each(|(region, _)| region.forget_shapes());
        self.disguises.areas.get_mut(&parent).into_iter().for_each(|(region, _)| region.forget_shapes());
    }

    /// Whether darkness hides some target of that physics space.
    pub fn uses_light(&self, space: Rid) -> bool {
        self.light.hides_targets(space)
    }

    /// The share of a guard's range at which it would notice somebody who crouches on a point of the mesh.
    pub fn sight_range_at(&mut self, space: Rid, point: Vec3, scale: &Scale, occluders: &mut dyn Occluders) -> f32 {
        let mut target = Target::new(Id::NONE, point);
        target.points.push(point + Vec3::Y * if D::IS_FLAT { 0.0 } else { CROUCHING });
        target.crouching = true;
        for (region, cover) in self.covers.links.values_mut().filter(|(region, _)| region.space == Some(space)) {
            let is_near = region.bounds.is_some_and(|bounds| bounds.holds(point) || bounds.holds(target.points[0]));
            is_near.then(|| region.read()).flatten().into_iter().for_each(|it| cover.apply(&mut target, scale, it.1));
        }
        let light = self.light.level(space, &target, scale, occluders).unwrap_or(1.0);
        // Within its close distance a guard needs no light.
        target.cover * light.sqrt().max(f32::EPSILON)
    }
}
