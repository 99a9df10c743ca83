//! A behaviour's settings, on their way to the server.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::behavior::{MovementPlane, PostMode, RouteMode, Settings};
use stealth_core::host::{DoorKey, WalkSettings};

use super::StealthBehavior;
use crate::engine::Geometry;
use crate::engine::convert::names_of;
use crate::server::behaviors::{Spec, TurnMode};

#[deny(dead_code)]
pub struct BehaviorProperties {
    pub auto_transitions: bool,
    pub role: i64,
    pub keys: PackedStringArray,
    pub route_mode: i64,
    pub post_mode: i64,
    pub scan_angle: f64,
    pub wander_distance: f64,
    pub random_seed: i64,
    pub move_mode: i64,
    pub walk_speed: f64,
    pub run_speed: f64,
    pub search_speed: f64,
    pub acceleration: f64,
    pub turn_before_moving: bool,
    pub turn_speed: f64,
    pub stop_distance: f64,
    pub drive_body: bool,
    pub turn_mode: i64,
    pub navigation_layers: i64,
    pub body_radius: f64,
    pub investigate_time: f64,
    pub search_time: f64,
    pub squad: StringName,
    pub call_distance: f64,
    pub call_delay: f64,
    pub step_height: f64,
    pub side_on: bool,
    pub max_drop: f64,
    pub jump_height: f64,
    pub max_pitch: f64,
    pub facing_steps: i64,
    pub route: Id,
    pub avoidance_layers: i64,
    pub navigation_map: Option<Rid>,
}

impl BehaviorProperties {
    pub fn into_spec<D: Geometry>(self) -> Spec {
        let settings = Settings {
            space: match (D::IS_FLAT, self.side_on) {
                (false, _) => MovementPlane::Solid,
                (true, false) => MovementPlane::Flat,
                (true, true) => MovementPlane::Side,
            },
            unit: D::metre(),
            route_mode: [RouteMode::Loop, RouteMode::PingPong][self.route_mode as usize],
            post_mode: [PostMode::Scan, PostMode::Wander, PostMode::Still][self.post_mode as usize],
            scan_angle: self.scan_angle as f32,
            wander_distance: self.wander_distance as f32,
            walk_speed: self.walk_speed as f32,
            run_speed: self.run_speed as f32,
            turn_speed: self.turn_speed as f32,
            stop_distance: self.stop_distance as f32,
            investigate_time: self.investigate_time as f32,
            search_time: self.search_time as f32,
            call_distance: self.call_distance as f32,
            call_delay: self.call_delay as f32,
            auto_transitions: self.auto_transitions,
            squad: self.squad.to_string(),
            random_seed: self.random_seed as u64,
        };
        let mut walking = WalkSettings::default();
        (walking.acceleration, walking.search_speed) = (self.acceleration as f32, self.search_speed as f32);
        walking.turn_before_moving = self.turn_before_moving;
        walking.avoidance_layers = self.avoidance_layers as u32;
        walking.leaps = self.side_on && self.max_drop + self.jump_height > 0.0;
        walking.facing_steps = if self.side_on { 0 } else { self.facing_steps as u8 };
        Spec {
            settings,
            route: self.route,
            drive_body: self.drive_body,
            turn_mode: [TurnMode::Body, TurnMode::Guard, TurnMode::None][self.turn_mode as usize],
            navigation_layers: self.navigation_layers as u32,
            walking,
            is_carried: self.move_mode == StealthBehavior::MOVE_NAVIGATION,
            map: self.navigation_map,
            body_radius: self.body_radius as f32,
            step_height: self.step_height as f32,
            max_drop: self.max_drop as f32,
            jump_height: self.jump_height as f32,
            max_pitch: self.max_pitch as f32,
            is_civilian: self.role == StealthBehavior::ROLE_CIVILIAN,
            keys: names_of(&self.keys, DoorKey::named),
        }
    }
}
