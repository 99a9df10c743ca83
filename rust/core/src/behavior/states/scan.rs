use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::behavior::values::Timer;
use crate::behavior::{MovementPlane, ranges};

/// Looks about: holds a direction for a while, then picks another at random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Scan {
    #[serde(default, with = "ranges::direction")]
    direction: Option<Vec3>,
    held: Timer,
}

impl Scan {
    /// Looks within `arc` degrees around `centre`, at first along it, changing after at most `period` seconds.
    pub fn tick(&mut self, centre: Vec3, arc: f32, period: f32, context: &mut Context) {
        if self.held.run(context.delta) >= period {
            self.held = Timer::at(context.random.between(0.0, 0.5 * period));
            let angle = context.random.between(-0.5, 0.5) * arc.to_radians();
            self.direction = Some(match context.settings.space {
                MovementPlane::Side if angle < 0.0 && arc >= 180.0 => -centre,
                MovementPlane::Side => centre,
                MovementPlane::Solid | MovementPlane::Flat => Quat::from_rotation_y(angle) * centre,
            });
        }
        match self.direction {
            Some(direction) => context.nav.rotate_toward(context.ahead(direction), 0.5 * context.settings.turn_speed),
            None => context.face_along(centre),
        };
    }

    pub fn turn(&mut self, turn: &dyn Fn(Vec3) -> Vec3) {
        self.direction = self.direction.map(turn);
    }

    /// Looks to either side, briskly, as a guard does who expects to find something.
    pub fn look_around(&mut self, context: &mut Context) {
        self.tick(context.nav.facing(), 240.0, 1.2, context);
    }
}
