//! Holds a place for an alarm, in place of the patrol.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Context;
use super::scan::Scan;
use crate::behavior::navigation::Progress;
use crate::behavior::ranges;
use crate::behavior::values::level;
use crate::ground_motion::GroundMotion;

/// The degrees within which it looks about, and the most seconds that it holds one direction.
const ARC: f32 = 140.0;
const DWELL_TIME: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Watch {
    #[serde(with = "ranges::vector")]
    place: Vec3,
    /// Where the trouble is.
    #[serde(with = "ranges::vector")]
    toward: Vec3,
    /// Whether the trip that the guard is on, or has ended, is this one's.
    pub has_set_off: bool,
    scan: Scan,
}

impl Watch {
    pub fn new(place: Vec3, toward: Vec3) -> Watch {
        Watch { place, toward, has_set_off: false, scan: Scan::default() }
    }

    pub fn carry(&mut self, motion: GroundMotion) {
        [&mut self.place, &mut self.toward].into_iter().for_each(|place| motion.carry(place));
    }

    pub(in crate::behavior) fn tick(&mut self, context: &mut Context) {
        if !std::mem::replace(&mut self.has_set_off, true) {
            context.nav.stop();
            if !context.nav.is_near(self.place, context.settings.stop_distance) {
                context.nav.set_destination(self.place);
            }
        }
        if context.nav.progress() == Progress::Walking {
            context.nav.set_pace(context.settings.run_speed);
        } else {
            let centre = level(self.toward - self.place).normalize_or(context.nav.facing());
            self.scan.tick(centre, ARC, DWELL_TIME, context);
        }
    }
}
