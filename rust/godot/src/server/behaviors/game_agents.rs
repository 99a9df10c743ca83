//! The game's own navigation agents and obstacles. Guards avoid them in the core. Only a guard that one of them might
//! have to avoid gets an agent in Godot's avoidance.

use std::sync::{Arc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::host::Obstacle;
use stealth_core::{Id, Vec3};

use crate::engine::navigation::{AgentSettings, Map, Navigator};

/// A map that has none is asked once in this many ticks, and so is which guards are near one.
const LOOK_EVERY: u64 = 12;
/// Within this many metres of an agent, a guard is shown to it.
const NEAR: f32 = 15.0;
/// An obstacle's outline is lined with circles of this radius in metres, and no more than so many.
const OUTLINE_RADIUS: f32 = 0.12;
const MOST_CIRCLES: f32 = 1000.0;

#[derive(Default)]
pub(super) struct GameAgents {
    pub obstacles: Vec<Obstacle>,
    /// Where those that avoid others are, and the layers that they avoid.
    avoiders: Vec<(Vec3, u32)>,
    /// The guards' agents, and whether each still has its guard. A freed one stays listed until the server's next step.
    own: FxHashMap<Rid, Weak<()>>,
    outline: Vec<Vec3>,
}

impl GameAgents {
    pub fn read<D: Navigator>(&mut self, map: &Map, tick: u64) {
        if self.obstacles.is_empty() && !tick.is_multiple_of(LOOK_EVERY) {
            return;
        }
        let GameAgents { obstacles, avoiders, own, outline } = self;
        obstacles.clear();
        avoiders.clear();
        D::agents(map, &|agent| own.contains_key(&agent), &mut |body, avoids| {
            if body.radius > 0.0 && (body.position + body.velocity * body.radius).is_finite() {
                obstacles.push(body);
                avoiders.extend((avoids != 0).then_some((body.position, avoids)));
            }
        });
        own.retain(|_, guard| guard.strong_count() > 0);
        D::outlines(map, &mut |corners, layers| {
            outline.clear();
            outline.extend(corners);
            line_with_circles(outline, layers, D::metre(), obstacles);
        });
    }

    /// Gives a guard an agent while one of the game's is near, and tells that where the guard is.
    pub fn show<D: Navigator>(&mut self, map: &Map, agent: &mut Option<Agent>, guard: &Obstacle, tick: u64) {
        let settings = AgentSettings { radius: guard.radius, layers: guard.layers };
        agent.take_if(|agent| self.avoiders.is_empty() || agent.settings != settings || agent.map != map.rid);
        if !self.avoiders.is_empty() && tick.is_multiple_of(LOOK_EVERY) {
            let is_near = |&(at, avoids): &(Vec3, u32)| {
                avoids & guard.layers != 0 && at.distance(guard.position) < NEAR * D::metre()
            };
            if self.avoiders.iter().any(is_near) {
                let agent = agent.get_or_insert_with(|| Agent::new::<D>(map, settings));
                self.own.insert(agent.rid, Arc::downgrade(&agent.life));
            } else {
                *agent = None;
            }
        }
        agent.iter_mut().for_each(|agent| agent.submit::<D>(guard.position, guard.velocity));
    }
}

fn line_with_circles(outline: &[Vec3], layers: u32, metre: f32, obstacles: &mut Vec<Obstacle>) {
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| (*from, *to - *from));
    let length: f32 = edges().map(|(_, along)| along.length()).sum();
    let radius = (OUTLINE_RADIUS * metre).max(0.5 * length / MOST_CIRCLES);
    let winding: f32 = edges().map(|(from, along)| (from - outline[0]).cross(along).y).sum();
    for (from, along) in edges().filter(|_| length.is_finite()) {
        let inward = Vec3::Y.cross(along).normalize_or_zero() * radius.copysign(winding);
        let (count, first) = ((0.5 * along.length() / radius).ceil(), from + inward);
        let places = (0..count as u32).map(|at| first + along * (at as f32 + 0.5) / count);
        obstacles.extend(places.map(|position| Obstacle {
            position,
            velocity: Vec3::ZERO,
            radius,
            layers,
            id: Id::NONE,
        }));
    }
}

/// A guard in Godot's avoidance.
pub(super) struct Agent {
    rid: Rid,
    map: Rid,
    free: fn(Rid),
    life: Arc<()>,
    settings: AgentSettings,
    /// What the engine was last told. It allocates for each call, so only changes are passed on.
    position: Vec3,
    velocity: Vec3,
    max_speed: f32,
}

impl Agent {
    fn new<D: Navigator>(map: &Map, settings: AgentSettings) -> Agent {
        let (rid, life) = (D::new_agent(map, settings), Arc::new(()));
        let (position, velocity) = (Vec3::NAN, Vec3::ZERO);
        Agent { rid, map: map.rid, free: D::free_rid, life, settings, position, velocity, max_speed: -1.0 }
    }

    fn submit<D: Navigator>(&mut self, position: Vec3, velocity: Vec3) {
        if !self.position.abs_diff_eq(position, 1e-3 * D::metre()) {
            self.position = position;
            D::set_agent_position(self.rid, position);
        }
        if !self.velocity.abs_diff_eq(velocity, 1e-3 * D::metre()) {
            self.velocity = velocity;
            D::set_agent_velocity(self.rid, velocity);
        }
        if (self.max_speed - velocity.length()).abs() > 1e-3 * D::metre() {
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
