use glam::Vec3;

use super::{Behavior, BehaviorKey, Body, Crowd, Senses, Settings, Situation, Terrain, Waypoint};
use crate::Pose;
use crate::sight::View;

/// Plays an undisturbed patrol forward with no engine body, for tools that show where guards will be.
#[derive(Debug)]
pub struct PatrolPreview {
    crowd: Crowd,
    key: BehaviorKey,
    route: Vec<Waypoint>,
    body: Body,
    view: View,
}

impl PatrolPreview {
    pub fn new(settings: Settings, route: Vec<Waypoint>, position: Vec3, facing: Vec3) -> PatrolPreview {
        let body = Body::new(position, facing, 0.4 * settings.unit);
        let mut crowd = Crowd::default();
        let key = crowd.insert(Behavior::new(settings));
        PatrolPreview { crowd, key, route, body, view: View::default() }
    }

    pub(crate) fn behavior_mut(&mut self) -> Option<&mut Behavior> {
        self.crowd.get_mut(self.key)
    }

    /// Moves on by `delta` seconds, a quarter or less for a faithful result. Gives the body's position and its facing
    /// along the ground.
    pub fn advance(&mut self, delta: f32, terrain: &mut dyn Terrain) -> (Vec3, Vec3) {
        let senses = Senses::calm(Pose::default(), &self.view);
        self.crowd.begin_tick();
        let situation = Situation { delta, body: self.body, senses, route: &self.route };
        if let Some(step) = self.crowd.tick(self.key, &situation, terrain) {
            self.body.position += step.velocity * delta;
            self.body.facing = step.facing;
        }
        self.crowd.get_mut(self.key).into_iter().flat_map(Behavior::drain_events).for_each(drop);
        (self.body.position, self.body.facing)
    }
}
