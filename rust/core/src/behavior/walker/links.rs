//! Crosses navigation links: ladders, jumps and doors.

use glam::Vec3;

use super::{Step, Tick, Walker};
use crate::behavior::Corner;
use crate::behavior::values::level;

impl Walker {
    /// Goes straight along a link, or up the wall or out over the ledge that is in the way.
    pub(super) fn cross(&mut self, exit: Corner, speed: f32, tick: &mut Tick) -> Step {
        let (delta, unit) = (tick.delta, tick.settings.unit);
        let offset = exit.position + Vec3::Y * self.lift - self.position;
        let (ahead, slack) = (level(offset).normalize_or_zero(), 0.5 * unit);
        let heading = if level(offset).length() > 0.3 * unit { ahead } else { Vec3::ZERO };
        let share = self.turn(heading, heading, tick);
        if share > 0.5 {
            self.stall.run(delta, speed, unit);
        }
        let left_over = self.planned.is_none();
        if left_over && (offset.length() < 0.15 * unit || self.stall.is_stuck()) {
            self.drop_path();
        }
        // Once it is as high as the exit, it climbs only what is no more than a step. A door is not climbed.
        let (here, is_below) = (self.ground(), offset.y > 0.3 * unit);
        let is_alone = !self.live.avoidance.is_close;
        let mut is_step =
            || is_alone && offset.y > -slack && tick.level.sweep(here, here + ahead * 0.2 * unit).is_none();
        let velocity = if tick.body.touching && (is_below || is_step()) {
            (Vec3::Y + 0.3 * ahead).normalize() * speed
        } else if offset.y < -slack
            && (tick.has_plane() || heading != Vec3::ZERO)
            && self.live.rise > -0.05 * speed * delta
        {
            (ahead - 0.1 * Vec3::Y).normalize() * speed
        } else {
            (offset / delta).clamp_length_max(speed)
        } * share;
        let along = self.accelerated(level(velocity), tick).project_onto_normalized(ahead);
        let along = self.keep_apart(along, f32::MAX, tick).dot(ahead).clamp(0.0, level(velocity).length());
        self.velocity = ahead * along;
        let rise = if tick.body.touching { 1.0 } else { (along / level(velocity).length()).min(1.0) } * velocity.y;
        Step { velocity: self.velocity.with_y(rise), preferred: level(velocity), facing: self.facing, on_link: true }
    }
}
