use std::sync::Arc;

use crate::hearing::HearingMode;
use crate::occluders::Filter;
use crate::sight::View;
use crate::{Id, Team, defaults};

/// What a guard senses and how keenly. Distances are world units and times are seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[repr(C)]
pub struct GuardSettings {
    pub view: View,
    pub target_mask: u32,
    /// A target this near along the ground is felt. 0 feels nothing.
    pub touch_distance: f32,
    pub obstacle_mask: u32,
    /// Obstacles that hide only crouching targets, for worlds with no height.
    pub low_cover_mask: u32,
    /// Whether areas on `obstacle_mask` block sight.
    pub areas_block: bool,
    /// The guard's own body, which neither blocks its sight nor is seen or heard.
    pub body: Id,
    pub team: Team,
    /// 0 looks every tick.
    pub update_interval: f32,
    /// How long sight must stay broken before a target is lost.
    pub lose_delay: f32,
    /// Suspicion per second at best.
    pub detection_rate: f32,
    /// Exponent; 0 turns the falloff off.
    pub distance_falloff: f32,
    /// Exponent; 0 turns the falloff off.
    pub angle_falloff: f32,
    pub crouch_multiplier: f32,
    pub searching_multiplier: f32,
    /// The least rate within the close distance.
    pub proximity_rate: f32,
    /// 0 never catches.
    pub catch_distance: f32,
    pub hearing_distance: f32,
    /// The spike for a noise heard at intensity 1.
    pub noise_suspicion: f32,
    /// Noises from one source within this time count once, as the loudest of them.
    pub noise_repeat_time: f32,
    pub hearing_mode: HearingMode,
    pub finds_evidence: bool,
    /// The layers that muffle sound. 0 is `obstacle_mask`.
    pub sound_mask: u32,
    /// Their wearers are innocent until they are found out.
    pub accepted_disguises: Box<[Arc<str>]>,
}

impl Default for GuardSettings {
    fn default() -> Self {
        GuardSettings {
            view: View::default(),
            target_mask: defaults::TARGET_MASK,
            obstacle_mask: defaults::OBSTACLE_MASK,
            low_cover_mask: 0,
            areas_block: false,
            body: Id::NONE,
            team: Team::default(),
            update_interval: defaults::UPDATE_INTERVAL as f32,
            lose_delay: defaults::LOSE_DELAY as f32,
            detection_rate: defaults::DETECTION_RATE as f32,
            distance_falloff: defaults::DISTANCE_FALLOFF as f32,
            angle_falloff: defaults::ANGLE_FALLOFF as f32,
            crouch_multiplier: defaults::CROUCH_MULTIPLIER as f32,
            searching_multiplier: defaults::SEARCHING_MULTIPLIER as f32,
            proximity_rate: defaults::PROXIMITY_RATE as f32,
            catch_distance: defaults::CATCH_DISTANCE as f32,
            hearing_distance: defaults::HEARING_DISTANCE as f32,
            noise_suspicion: defaults::NOISE_SUSPICION as f32,
            noise_repeat_time: defaults::NOISE_REPEAT_TIME as f32,
            hearing_mode: HearingMode::Muffled,
            finds_evidence: true,
            touch_distance: 0.0,
            sound_mask: 0,
            accepted_disguises: Box::default(),
        }
    }
}

impl GuardSettings {
    /// What blocks its sight of a standing or a crouching target.
    #[inline]
    pub fn filter(&self, crouching: bool) -> Filter {
        let mask = self.obstacle_mask | if crouching { self.low_cover_mask } else { 0 };
        Filter { mask, viewer: self.body, areas: self.areas_block }
    }
}
