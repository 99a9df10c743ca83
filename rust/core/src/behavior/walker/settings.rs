use glam::Vec3;

use crate::Id;

/// How a guard walks. With the defaults it starts and turns at once, and leaves avoidance to the host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WalkSettings {
    /// World units a second, each second. 0 is instant.
    pub acceleration: f32,
    /// Whether it slows for sharp turns, and never walks away from where it faces unless the game turns it.
    pub turn_before_moving: bool,
    /// 0 is the walking speed.
    pub search_speed: f32,
    /// It avoids those who share one of these.
    pub avoidance_layers: u32,
    /// Seen from the side, whether it jumps or drops.
    pub leaps: bool,
    /// The number of directions that it can face, or 0 for any, and the radians from +X toward +Z of the first.
    pub facing_steps: u8,
    pub first_step: f32,
}

/// What is known of a body besides its [`Body`](crate::behavior::Body), whose radius holds all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Build {
    pub id: Id,
    /// From its middle to its side, as it walks.
    pub width: f32,
    /// The half sides of a box that does not turn.
    pub sides: Option<[Vec3; 2]>,
    /// Whether the host moves it with no physics, so that its steps must stop at what is in the way.
    pub is_carried: bool,
    /// Whether it follows the real floor, and not the height of its path.
    pub is_grounded: bool,
    /// Whether it may step aside when it has nowhere to go.
    pub makes_way: bool,
    /// Whether something that it cannot pass lies between it and the target that it sees.
    pub is_barred: bool,
}

impl Build {
    pub fn round(radius: f32) -> Build {
        Build {
            id: Id::NONE,
            width: radius,
            sides: None,
            is_carried: false,
            is_grounded: false,
            makes_way: true,
            is_barred: false,
        }
    }

    /// How far it reaches along a unit vector.
    pub(super) fn extent(&self, direction: Vec3) -> f32 {
        self.sides.map_or(self.width, |sides| sides.iter().map(|side| side.dot(direction).abs()).sum())
    }
}
