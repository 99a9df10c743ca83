//! One guard's agent in Godot's avoidance.

use std::sync::{Arc, Mutex};

use godot::prelude::*;
use stealth_core::Vec3;

use super::navigation::{AgentSettings, Map, Navigator};
use crate::engine::convert::{from_vector2, from_vector3};

pub(super) struct Agent {
    rid: Rid,
    free: fn(Rid),
    pub settings: AgentSettings,
    /// The engine's answer, which comes between two ticks.
    safe_velocity: Arc<Mutex<Option<Vec3>>>,
    /// What the engine was last told. It allocates for each call, so only changes are passed on.
    position: Vec3,
    velocity: Vec3,
    max_speed: f32,
}

impl Agent {
    pub fn new<D: Navigator>(map: &Map, settings: AgentSettings) -> Agent {
        let safe_velocity = Arc::new(Mutex::new(None));
        let inbox = Arc::clone(&safe_velocity);
        let callback = Callable::from_sync_fn("take_stealth_safe_velocity", move |arguments| {
            // Godot 4.4 answers with a Vector3 in 2D too.
            let velocity = arguments.first().and_then(|answer| match answer.get_type() {
                VariantType::VECTOR2 => answer.try_to().ok().map(from_vector2),
                _ => answer.try_to().ok().map(from_vector3),
            });
            if let Ok(mut inbox) = inbox.lock() {
                *inbox = velocity.filter(|velocity| velocity.is_finite());
            }
        });
        let rid = D::new_agent(map, settings, &callback);
        let (position, velocity) = (Vec3::NAN, Vec3::ZERO);
        Agent { rid, free: D::free_agent, settings, safe_velocity, position, velocity, max_speed: -1.0 }
    }

    /// What avoidance added to the velocity that was last submitted. Applying the difference, and not the answer
    /// itself, lets a guard with nobody near it change course with no tick of delay.
    pub fn take_correction(&mut self) -> Vec3 {
        let safe = self.safe_velocity.lock().ok().and_then(|mut safe| safe.take());
        safe.map_or(Vec3::ZERO, |safe| safe - self.velocity)
    }

    pub fn forget(&mut self) {
        self.take_correction();
    }

    pub fn submit<D: Navigator>(&mut self, position: Vec3, velocity: Vec3) {
        if !self.position.abs_diff_eq(position, 1e-3 * D::METRE) {
            self.position = position;
            D::set_agent_position(self.rid, position);
        }
        if !self.velocity.abs_diff_eq(velocity, 1e-3 * D::METRE) {
            self.velocity = velocity;
            D::set_agent_velocity(self.rid, velocity);
        }
        if (self.max_speed - velocity.length()).abs() > 1e-3 * D::METRE {
            self.max_speed = velocity.length();
            D::set_agent_max_speed(self.rid, self.max_speed);
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        (self.free)(self.rid);
    }
}
