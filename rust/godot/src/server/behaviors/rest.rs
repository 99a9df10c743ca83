//! Spares a character that stands its `move_and_slide`, until something could move it.

use stealth_core::behavior::MovementPlane;
use stealth_core::glam::Affine3A;
use stealth_core::{Id, Vec3};

use super::Mover;
use super::level::GuardLevel;
use crate::engine::convert::object_of;
use crate::engine::tree;

/// Seconds between two checks that its floor is still there and that nothing is pushing into it.
const CHECK_TIME: f32 = 0.2;

#[derive(Clone, Copy, Default)]
pub(super) struct Rest {
    /// Where it stood on the last tick.
    position: Option<Vec3>,
    /// The floor, and where that was.
    floor: Option<(Id, Option<Affine3A>)>,
    time_left: f32,
}

impl Rest {
    /// For a body with no wish to move. False if physics must move it all the same.
    pub fn holds<D: Mover>(&mut self, delta: f32, level: &mut GuardLevel<D>) -> bool {
        let position = level.stance.position;
        let is_still = self.position.replace(position) == Some(position)
            && level.measures.driver.velocity() == Vec3::ZERO
            && level.has_landed();
        let transform_of = |id: Id| object_of::<D::Node>(id).as_ref().and_then(tree::in_tree).map(D::transform);
        self.time_left -= delta;
        if !is_still || self.floor.is_some_and(|(id, transform)| transform_of(id) != transform) {
            (self.floor, self.time_left) = (None, 0.0);
            return false;
        }
        if self.time_left <= 0.0 {
            self.time_left = CHECK_TIME;
            self.floor = Self::support(level).map(|id| (id, transform_of(id)));
        }
        self.floor.is_some()
    }

    /// What the body stands on, if that is still and nothing is in the body. One that floats needs nothing.
    fn support<D: Mover>(level: &mut GuardLevel<D>) -> Option<Id> {
        let Some(body) = level.measures.rid else { return (!level.is_grounded).then_some(Id::NONE) };
        let down = if level.plane == MovementPlane::Side { Vec3::Z } else { Vec3::NEG_Y };
        let motion = if level.is_grounded { down * 0.05 * D::metre() } else { Vec3::ZERO };
        let floor = level.sweeper.test(body, level.stance.transform, motion, false);
        let is_pushed = level.sweeper.travel().reject_from_normalized(down).length() > 0.005 * D::metre();
        let floor = floor.filter(|floor| floor.collider_velocity == Vec3::ZERO).map(|floor| floor.collider);
        if level.is_grounded { floor } else { Some(Id::NONE) }.filter(|_| !is_pushed)
    }
}
