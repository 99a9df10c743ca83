//! A guard's settings, on their way to the server.

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::guard::GuardSettings;
use stealth_core::hearing::HearingMode;
use stealth_core::sight::{View, Zone};

use crate::engine::convert::{names_of, team_of};
use crate::nodes::zone::ZoneList;
use crate::server::guards::{GuardSpec, Role};

#[deny(dead_code)]
pub struct GuardProperties {
    pub enabled: bool,
    pub team: StringName,
    pub accepted_disguises: PackedStringArray,
    pub touch_distance: f64,
    pub sound_mask: i64,
    pub view_distance: f64,
    pub view_angle: f64,
    pub close_distance: f64,
    pub update_interval: f64,
    pub lose_delay: f64,
    pub target_mask: i64,
    pub obstacle_mask: i64,
    pub areas_block_sight: bool,
    pub detection_rate: f64,
    pub distance_falloff: f64,
    pub angle_falloff: f64,
    pub crouch_multiplier: f64,
    pub searching_multiplier: f64,
    pub proximity_rate: f64,
    pub catch_distance: f64,
    pub hearing_distance: f64,
    pub hearing_mode: i64,
    pub noise_suspicion: f64,
    pub noise_repeat_time: f64,
    pub use_model_front: bool,
    pub vertical_angle: f64,
    pub low_cover_mask: i64,
    pub eye: Id,
    pub body: Id,
    pub extra_zones: Option<ZoneList>,
}

impl GuardProperties {
    pub fn into_spec(self) -> GuardSpec {
        let mut settings = GuardSettings::default();
        let main = Zone::new(self.view_distance as f32, self.view_angle as f32, self.vertical_angle as f32, 1.0);
        settings.view = View::new([main], self.close_distance as f32);
        settings.team = team_of(&self.team);
        settings.accepted_disguises = names_of(&self.accepted_disguises, |name| name.into());
        settings.touch_distance = self.touch_distance as f32;
        settings.sound_mask = self.sound_mask as u32;
        settings.target_mask = self.target_mask as u32;
        settings.obstacle_mask = self.obstacle_mask as u32;
        settings.low_cover_mask = self.low_cover_mask as u32;
        settings.areas_block = self.areas_block_sight;
        settings.update_interval = self.update_interval as f32;
        settings.lose_delay = self.lose_delay as f32;
        settings.detection_rate = self.detection_rate as f32;
        settings.distance_falloff = self.distance_falloff as f32;
        settings.angle_falloff = self.angle_falloff as f32;
        settings.crouch_multiplier = self.crouch_multiplier as f32;
        settings.searching_multiplier = self.searching_multiplier as f32;
        settings.proximity_rate = self.proximity_rate as f32;
        settings.catch_distance = self.catch_distance as f32;
        settings.hearing_distance = self.hearing_distance as f32;
        settings.noise_suspicion = self.noise_suspicion as f32;
        settings.noise_repeat_time = self.noise_repeat_time as f32;
        settings.hearing_mode =
            [HearingMode::Distance, HearingMode::Muffled, HearingMode::Path][self.hearing_mode as usize];
        GuardSpec {
            role: Role::Guard,
            enabled: self.enabled,
            settings,
            extra_zones: self.extra_zones.map(|list| list.0),
            eye: self.eye,
            body: self.body,
            model_front: self.use_model_front,
        }
    }
}
