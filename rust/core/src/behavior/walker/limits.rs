//! The last word on each step: it leads into nobody, off no mesh and, where no physics sees to that, into no wall.

use glam::Vec3;

use super::{Tick, Walker};
use crate::behavior::navigation::Progress;
use crate::behavior::polyline::Leg;
use crate::behavior::values::level;

/// Within this many metres of its path a guard is taken to be on the mesh. Paths cross the gaps between regions.
const ON_PATH: f32 = 0.015;
const WIDEST_SEAM: f32 = 0.3;
/// Metres that are always left between two bodies, so that physics has nothing to push apart.
const SKIN: f32 = 0.02;
/// How hard it brakes for somebody, in metres a second, each second.
const BRAKING: f32 = 20.0;
/// Seconds for which a way that was found free is trusted.
const TRUST_TIME: f32 = 0.3;

impl Walker {
    pub(super) fn limit(&mut self, wanted: Vec3, tick: &mut Tick) -> Vec3 {
        self.live.is_touching = false;
        let is_trusted = self.live.clear.as_mut().is_some_and(|(_, age)| age.run(tick.delta) < TRUST_TIME);
        if wanted == Vec3::ZERO {
            return wanted;
        }
        let mut velocity = self.keep_apart(wanted, BRAKING * tick.settings.unit, tick);
        if tick.has_plane() {
            velocity = self.keep_on_mesh(velocity, tick);
            if tick.build.is_carried {
                velocity = self.keep_out_of_walls(velocity, is_trusted, tick);
            }
        }
        // Sliding along one limit may lead into another.
        let is_sound = velocity == wanted
            || self.keep_apart(velocity, f32::MAX, tick).abs_diff_eq(velocity, 0.1 * tick.settings.unit);
        if is_sound { velocity } else { Vec3::ZERO }
    }

    pub(super) fn keep_apart(&self, mut velocity: Vec3, braking: f32, tick: &Tick) -> Vec3 {
        if !self.live.avoidance.is_close {
            return velocity;
        }
        let (radius, speed) = (tick.body.radius + SKIN * tick.settings.unit, velocity.length());
        let reach = radius + speed * tick.delta + 0.5 * speed * speed / braking;
        tick.resources.agents.near(tick.key, self.position, reach, tick.walking.avoidance_layers, |other| {
            let (toward, distance) = level(other.body.position - self.position).normalize_and_length();
            let gap = (distance - radius - other.body.radius).max(0.0);
            let most = (gap / tick.delta).min((2.0 * gap * braking).sqrt() + other.body.velocity.dot(toward).max(0.0));
            if distance > 0.0 {
                velocity -= toward * (velocity.dot(toward) - most).max(0.0);
            }
        });
        velocity
    }

    /// How far a point is from the leg that it is walking.
    pub(super) fn off_path(&self, point: Vec3) -> f32 {
        self.path.last().map_or(f32::MAX, |corner| Leg { from: self.from, to: corner.position }.gap(point))
    }

    fn keep_on_mesh(&mut self, mut velocity: Vec3, tick: &mut Tick) -> Vec3 {
        let (here, unit) = (self.ground(), tick.settings.unit);
        let is_on_path = self.off_path(here + velocity * tick.delta) <= ON_PATH * unit;
        if is_on_path && (!self.live.outdated || tick.level.is_slow()) {
            return velocity;
        }
        let slack = if is_on_path { WIDEST_SEAM } else { 0.005 } * unit;
        for is_last in [false, false, true] {
            let next = here + velocity * tick.delta;
            let Some(nearest) = tick.level.nearest(next, 0.5 * unit + velocity.length() * tick.delta) else { break };
            let (outward, off) = level(next - nearest).normalize_and_length();
            if off <= slack {
                self.lift +=
                    (0.2 * (here.y - nearest.y)).clamp(-0.05 * unit, 0.05 * unit) * f32::from(tick.build.is_grounded);
                break;
            }
            self.notice_slip(nearest, off, tick);
            let excess = velocity.dot(outward).min((off - 0.5 * slack) / tick.delta);
            if excess <= 0.02 * unit {
                break;
            }
            velocity = if is_last { Vec3::ZERO } else { velocity - outward * excess };
        }
        velocity
    }

    /// Physics slides a body round one that it does not avoid, and so toward the brink. It goes back, and only once.
    fn notice_slip(&mut self, nearest: Vec3, off: f32, tick: &mut Tick) {
        let is_pushed = tick.body.touching && self.live.contact.is_some_and(|contact| contact.is_character);
        let is_going_back = self.path.last().is_some_and(|next| next.position.distance(nearest) < 0.3 * self.live.unit);
        if is_pushed && off > 0.1 * tick.settings.unit && !is_going_back && self.progress == Progress::Walking {
            if std::mem::replace(&mut self.set_back, true) {
                self.end_trip(Progress::Blocked, tick);
            } else {
                self.path.push(nearest.into());
                self.from = self.ground();
            }
        }
    }

    /// Stops the step at what the body would touch, and slides it along that.
    fn keep_out_of_walls(&mut self, velocity: Vec3, is_trusted: bool, tick: &mut Tick) -> Vec3 {
        let (here, unit, stride) = (self.ground(), tick.settings.unit, Self::carried_stride(tick));
        let step = velocity * tick.delta;
        let is_known = |(leg, _): (Leg, _)| {
            let (offset, whole) = (level(here + step - leg.from), level(leg.to - leg.from));
            offset.dot(whole) < whole.length_squared()
                && offset.length_squared() < (1.3 * stride).powi(2)
                && leg.gap(here + step) < 0.025 * unit
        };
        if step == Vec3::ZERO || is_trusted && self.live.clear.is_some_and(is_known) {
            return velocity;
        }
        let leg = Leg { from: here, to: here + step.clamp_length_min(stride + step.length()) };
        let room = |distance: f32| (distance - 0.005 * unit).max(0.0);
        let Some(contact) = self.sweep(leg, tick).filter(|it| room(it.distance) < step.length()) else {
            return velocity;
        };
        self.live.is_touching = true;
        let free = step.clamp_length_max(room(contact.distance));
        let slid = free + (step - free).reject_from_normalized(contact.normal);
        let slid = self.keep_on_mesh(slid / tick.delta, tick) * tick.delta;
        let nudge = contact.normal * 0.005 * unit;
        let is_free =
            slid.length() > 0.1 * step.length() && tick.level.sweep(here + nudge, here + nudge + slid).is_none();
        (if is_free { slid } else { free }) / tick.delta
    }
}
