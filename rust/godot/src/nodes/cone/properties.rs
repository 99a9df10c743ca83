//! A cone's settings, on their way to the server.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::cone::{Floor, Shape};
use stealth_core::guard::GuardSettings;
use stealth_core::sight::{View, Zone};

use super::materials::ConeMaterials;
use crate::engine::Geometry;
use crate::server::cones::look::Style;
use crate::server::cones::{ConeSpec, Mode, Solid};
use crate::server::guards::{GuardSpec, Role};

#[deny(dead_code)]
pub struct ConeProperties {
    pub view_distance: f64,
    pub view_angle: f64,
    pub target_mask: i64,
    pub obstacle_mask: i64,
    pub areas_block_sight: bool,
    pub resolution: i64,
    pub adaptive: bool,
    pub cut_at_targets: bool,
    pub update_mode: i64,
    pub update_interval: f64,
    pub idle_color: Color,
    pub suspicious_color: Color,
    pub detected_color: Color,
    pub shape: i64,
    pub follow_floor: bool,
    pub floor_mask: i64,
    pub show_low_cover: bool,
    pub crouch_height: f64,
    pub wall_penetration: f64,
    pub y_sort_mode: i64,
}

impl ConeProperties {
    pub fn specs<D: Geometry>(&self, materials: &ConeMaterials) -> (ConeSpec, GuardSpec) {
        let (solid, style) = match self.shape() {
            _ if D::IS_FLAT => (Solid::NONE, Style::Flat),
            Shape::Volume => (self.solid(), Style::Volume),
            _ => (self.solid(), Style::Fan),
        };
        let spec = ConeSpec {
            mode: self.mode(),
            resolution: self.resolution as u32,
            adaptive: self.adaptive,
            cut_at_targets: self.cut_at_targets,
            shows_low_cover: self.show_low_cover,
            wall_penetration: self.wall_penetration as f32,
            lies_on_floor: [None, Some(true), Some(false)][self.y_sort_mode as usize],
            solid,
            materials: materials.materials(style, [self.idle_color, self.suspicious_color, self.detected_color]),
        };
        (spec, self.sensor())
    }

    /// The guard that it is when alone.
    pub fn sensor(&self) -> GuardSpec {
        let mut settings = GuardSettings::default();
        settings.view = View::new([Zone::new(self.view_distance as f32, self.view_angle as f32, 0.0, 1.0)], 0.0);
        settings.target_mask = self.target_mask as u32;
        settings.obstacle_mask = self.obstacle_mask as u32;
        settings.areas_block = self.areas_block_sight;
        settings.update_interval = if let Mode::Interval(interval) = self.mode() { interval } else { 0.0 };
        (settings.hearing_distance, settings.finds_evidence) = (0.0, false);
        let (role, eye, body) = (Role::Sensor, Id::NONE, Id::NONE);
        GuardSpec { role, enabled: true, settings, extra_zones: None, eye, body, model_front: false }
    }

    pub fn shape(&self) -> Shape {
        [Shape::Fan, Shape::Volume][self.shape as usize]
    }

    fn mode(&self) -> Mode {
        [Mode::Physics, Mode::Process, Mode::Interval(self.update_interval as f32), Mode::Manual]
            [self.update_mode as usize]
    }

    fn solid(&self) -> Solid {
        Solid {
            shape: self.shape(),
            floor: if self.follow_floor { Floor::Follow } else { Floor::Flat },
            floor_mask: self.floor_mask as u32,
            crouch_height: self.crouch_height as f32,
        }
    }
}
