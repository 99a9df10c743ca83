use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::level::{Aabb, BoundingVolume};
use stealth_core::{Guard, Vec3};

use super::patrol::Patrol;
use super::sweep::{Sweep, Track};
use crate::editor::base::convert::{object_of, to_transform3};
use crate::editor::base::tree::{cast, place};
use crate::engine::tree::body_above;
use crate::engine::{Dim3, Geometry};
use crate::nodes::guard::spec_of;

/// A guard, and whatever moves its eye.
pub struct Watcher {
    guard: Guard,
    /// Its body, or else itself.
    pub carrier: InstanceId,
    /// The box round the places that it starts at or walks to, widened by twice its reach.
    pub haunt: Aabb,
    model_front: bool,
    sweep: Sweep,
    /// A track that turns it on and off.
    switch: Option<Track>,
    patrol: Option<Patrol>,
}

impl Watcher {
    /// `None` for any other node, and for a guard that is never on.
    pub fn read(node: &Gd<Node>, tracks: &[Track]) -> Option<Watcher> {
        let (own, spec) = (cast::<Node3D>(node)?, spec_of(node)?);
        let switch = tracks.iter().find(|track| track.sets(node.instance_id(), "enabled")).cloned();
        if switch.is_none() && !node.get("enabled").booleanize() {
            return None;
        }
        let eye = object_of::<Node3D>(spec.eye).unwrap_or(own.clone());
        let carrier = object_of::<Node3D>(spec.body).or_else(|| body_above::<Dim3>(node)).unwrap_or(own.clone());
        let patrol = Patrol::read(&own, &carrier);
        let places =
            patrol.iter().flat_map(|patrol| patrol.stops.iter().copied()).chain([Vec3::from(place(&eye).translation)]);
        Some(Watcher {
            haunt: Aabb::from_points(places).loosened(2.0 * spec.settings.view.reach()),
            guard: Guard::new(spec.settings),
            carrier: carrier.instance_id(),
            model_front: node.get("use_model_front").booleanize(),
            sweep: Sweep::new(&eye, tracks),
            switch,
            patrol,
        })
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
        self.guard.set_eye(Dim3::pose(to_transform3(walked * self.sweep.at(seconds)), self.model_front)?);
        Some(&self.guard)
    }
}
