use godot::prelude::*;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::Affine3A;
use stealth_core::level::{Aabb, BoundingVolume};
use stealth_core::{Guard, Pose, Vec3};

use super::patrol::{Patrol, Solids};
use super::sweep::{Sweep, Track};
use crate::editor::base::convert::object_of;
use crate::editor::base::tree::{cast, spatial_place};
use crate::engine::tree::body_above;
use crate::nodes::guard::spec_of;
use crate::server::behaviors::Mover;

/// A guard, and whatever moves its eye.
pub struct Watcher {
    guard: Guard,
    /// Its body, or else itself.
    pub carrier: InstanceId,
    /// The box round the places that it starts at or walks to, widened by its reach, and in 3D by twice that.
    pub haunt: Aabb,
    model_front: bool,
    pose: fn(Affine3A, bool) -> Option<Pose>,
    sweep: Sweep,
    /// A track that turns it on and off.
    switch: Option<Track>,
    patrol: Option<Patrol>,
}

impl Watcher {
    /// `None` for any other node, and for a guard that is never on.
    pub fn read<D: Mover>(node: &Gd<Node>, tracks: &[Track], solids: &Solids) -> Option<Watcher> {
        let spec = cast::<D::Node>(node).and_then(|_| spec_of(node))?;
        let switch = tracks.iter().find(|track| track.sets(node.instance_id(), "enabled")).cloned();
        if switch.is_none() && !node.get("enabled").booleanize() {
            return None;
        }
        let eye = object_of::<D::Node>(spec.eye).map_or(node.clone(), Gd::upcast);
        let carrier =
            object_of::<D::Node>(spec.body).or_else(|| body_above::<D>(node)).map_or(node.clone(), Gd::upcast);
        let patrol = Patrol::read::<D>(node, &carrier, spec.model_front, solids);
        let places = patrol.iter().flat_map(|patrol| patrol.stops.iter().copied());
        let places = places.chain([Vec3::from(spatial_place(&eye)?.translation)]);
        // A 2D map has no floor to end at.
        let margin = if D::IS_FLAT { 1.0 } else { 2.0 } * spec.settings.view.reach();
        Some(Watcher {
            haunt: Aabb::from_points(places).loosened(margin),
            guard: Guard::new(spec.settings),
            carrier: carrier.instance_id(),
            model_front: spec.model_front,
            pose: |transform, model_front| D::pose(D::from_affine(transform), model_front),
            sweep: Sweep::new::<D>(&eye, tracks),
            switch,
            patrol,
        })
    }

    pub fn is_side_on(&self) -> bool {
        self.patrol.as_ref().is_some_and(|patrol| patrol.plane == MovementPlane::Side)
    }

    pub fn is_stranded(&mut self) -> bool {
        self.patrol.as_mut().is_some_and(Patrol::is_stranded)
    }

    /// Moves on by `delta` to the time `seconds`. `None` while it is off.
    pub fn advance(&mut self, seconds: f64, delta: f32) -> Option<&Guard> {
        if self.switch.as_ref().is_some_and(|track| !track.value(seconds).booleanize()) {
            return None;
        }
        let walked = self.patrol.as_mut().map_or(Affine3A::IDENTITY, |patrol| patrol.advance(delta));
        self.guard.set_eye((self.pose)(walked * self.sweep.at(seconds), self.model_front)?);
        Some(&self.guard)
    }
}
