use glam::Vec3;

use crate::defaults;

/// The plane in which a guard moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MovementPlane {
    /// Three dimensions.
    #[default]
    Solid,
    /// Seen from above: the plane `y = 0`.
    Flat,
    /// Seen from the side: the plane `z = 0`. The guard flips between +X and -X and cannot step aside.
    Side,
}

impl MovementPlane {
    /// A vector of the guard's world as a behaviour takes it. Seen from the side, the plane `y = 0` stands up, with +Z
    /// becoming down.
    pub fn inward(self, vector: Vec3) -> Vec3 {
        if self == MovementPlane::Side { Vec3::new(vector.x, -vector.z, vector.y) } else { vector }
    }

    /// The reverse of [`MovementPlane::inward`].
    pub fn outward(self, vector: Vec3) -> Vec3 {
        if self == MovementPlane::Side { Vec3::new(vector.x, vector.z, -vector.y) } else { vector }
    }
}

/// What follows the last waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RouteMode {
    #[default]
    Loop,
    PingPong,
}

/// How a guard without a route spends its patrol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PostMode {
    /// Stands and looks in random directions.
    #[default]
    Scan,
    /// Walks among random places around its post.
    Wander,
    /// Stands and looks ahead.
    Still,
}

/// Lengths are world units, times seconds and angles degrees. All are finite and not negative.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub space: MovementPlane,
    /// The length of a metre. It scales every tolerance and the cells of the search map.
    pub unit: f32,
    pub route_mode: RouteMode,
    pub post_mode: PostMode,
    /// The arc, from edge to edge, within which a guard scans.
    pub scan_angle: f32,
    pub wander_distance: f32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub turn_speed: f32,
    pub stop_distance: f32,
    pub auto_transitions: bool,
    pub investigate_time: f32,
    pub search_time: f32,
    /// Empty calls nobody and shares no search.
    pub squad: String,
    pub call_distance: f32,
    pub call_delay: f32,
    /// 0 takes the seed from where the guard starts, so that neighbours do not move in step.
    pub random_seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings::new(MovementPlane::Solid, 1.0)
    }
}

impl Settings {
    /// The defaults for a world in which a metre is `unit` long.
    pub fn new(space: MovementPlane, unit: f32) -> Settings {
        Settings {
            space,
            unit,
            route_mode: RouteMode::Loop,
            post_mode: PostMode::Scan,
            scan_angle: defaults::SCAN_ANGLE as f32,
            wander_distance: defaults::WANDER_DISTANCE as f32 * unit,
            walk_speed: defaults::WALK_SPEED as f32 * unit,
            run_speed: defaults::RUN_SPEED as f32 * unit,
            turn_speed: defaults::TURN_SPEED as f32,
            stop_distance: defaults::STOP_DISTANCE as f32 * unit,
            auto_transitions: true,
            investigate_time: defaults::INVESTIGATE_TIME as f32,
            search_time: defaults::SEARCH_TIME as f32,
            squad: String::new(),
            call_distance: defaults::CALL_DISTANCE as f32 * unit,
            call_delay: defaults::CALL_DELAY as f32,
            random_seed: 0,
        }
    }

    /// From the ground to the height at which rays look for obstacles and for someone hiding.
    pub(super) fn knee(&self) -> Vec3 {
        if self.space == MovementPlane::Flat { Vec3::ZERO } else { Vec3::Y * 0.3 * self.unit }
    }
}
