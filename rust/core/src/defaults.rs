//! The defaults that the core's settings and the extension's classes share. Lengths are metres.
//!
//! They are `f64` because a scene file must find its 0.4 equal to the default, which a widened `f32` is not.

// Sight
pub const VIEW_DISTANCE: f64 = 15.0;
pub const VIEW_ANGLE: f64 = 90.0;
pub const CLOSE_DISTANCE: f64 = 2.0;
pub const UPDATE_INTERVAL: f64 = 0.0;
pub const LOSE_DELAY: f64 = 0.0;
pub const TARGET_MASK: u32 = 2;
pub const OBSTACLE_MASK: u32 = 1;
pub const DETECTION_RATE: f64 = 50.0;
pub const DISTANCE_FALLOFF: f64 = 2.0;
pub const ANGLE_FALLOFF: f64 = 2.0;
pub const CROUCH_MULTIPLIER: f64 = 0.4;
pub const SEARCHING_MULTIPLIER: f64 = 1.5;
pub const PROXIMITY_RATE: f64 = 100.0;
pub const CATCH_DISTANCE: f64 = 1.2;

// Hearing
pub const HEARING_DISTANCE: f64 = 20.0;
pub const NOISE_SUSPICION: f64 = 80.0;
pub const NOISE_REPEAT_TIME: f64 = 0.75;

// Behaviour
pub const SCAN_ANGLE: f64 = 180.0;
pub const WANDER_DISTANCE: f64 = 10.0;
pub const WALK_SPEED: f64 = 2.0;
pub const RUN_SPEED: f64 = 4.5;
pub const TURN_SPEED: f64 = 180.0;
pub const STOP_DISTANCE: f64 = 0.5;
pub const INVESTIGATE_TIME: f64 = 3.0;
pub const SEARCH_TIME: f64 = 20.0;
pub const CALL_DISTANCE: f64 = 20.0;
pub const CALL_DELAY: f64 = 1.0;
