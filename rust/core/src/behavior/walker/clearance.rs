//! Fits a path to the real body. The host's paths touch the corners of the mesh, and with tiles those are the walls'.

use glam::{Quat, Vec3};

use super::detour::Obstruction;
use super::{Tick, Walker};
use crate::behavior::Corner;
use crate::behavior::grid_search::reaches;
use crate::behavior::level::Contact;
use crate::behavior::polyline::Leg;
use crate::behavior::values::{Timer, level};

/// Metres that it leaves between the body and a wall.
const GAP: f32 = 0.06;
/// How far ahead it tries the way, in metres, and how far it goes between two tries when physics moves it.
const LOOK_AHEAD: f32 = 1.6;
pub(super) const LOOK_EVERY: f32 = 1.0;

/// Removes the corners at which the path does not bend.
pub(super) fn straighten(path: &mut Vec<Corner>, tolerance: f32) {
    let mut kept = 0;
    for index in 1..path.len() {
        let (before, corner) = (path[kept].position, path[index]);
        let needless = path.get(index + 1).is_some_and(|next| {
            let along = (next.position - before).normalize_or_zero();
            let aside = (corner.position - before).reject_from_normalized(along).length();
            !corner.link && !next.link && aside < tolerance
        });
        if !needless {
            kept += 1;
            path[kept] = corner;
        }
    }
    path.truncate(kept + 1);
}

/// Moves corners away from the walls that the body would touch there.
pub(super) fn fit_corners(path: &mut [Corner], tick: &mut Tick) {
    let mut before = path[0].position;
    for index in 1..path.len() - 1 {
        let (corner, next) = (path[index], path[index + 1]);
        let inward = level(corner.position - before).normalize_or_zero();
        let onward = level(next.position - corner.position).normalize_or_zero();
        before = corner.position;
        if !corner.link && !next.link && inward.dot(onward) < 0.9999 {
            let outward = (inward - onward).normalize_or_zero();
            path[index].position = fit_corner(corner.position, outward, tick).unwrap_or(corner.position);
        }
    }
}

/// Ends a path that stops at a drop, such as a lift's shaft, with the whole body on the floor.
pub(super) fn keep_from_brink(path: &mut [Corner], tick: &mut Tick) {
    if let [.., before, end] = path {
        let (leg, room) =
            (Leg { from: before.position, to: end.position }, tick.body.radius + GAP * tick.settings.unit);
        if !end.link && tick.level.is_drop(leg.to + leg.direction() * 0.8 * tick.body.radius) {
            end.position = leg.at(leg.length() - room);
        }
    }
}

/// `None` if there is no mesh at the corner.
fn fit_corner(corner: Vec3, outward: Vec3, tick: &mut Tick) -> Option<Vec3> {
    let unit = tick.settings.unit;
    // A map that lags behind moving ground puts corners a little off the mesh.
    let corner = tick.level.nearest(corner, unit)?;
    let reach = tick.body.radius + GAP * unit;
    let contact = tick.level.sweep(corner + outward * reach, corner);
    let Some(contact) = contact.filter(|it| !it.is_character && it.normal.dot(outward) > 0.0) else {
        return Some(corner);
    };
    let room = level(corner - contact.point).dot(contact.normal).max(0.0);
    let [left, right] = border_normals(corner, outward, tick).unwrap_or([outward; 2]);
    let [to_left, to_right] = [left, right].map(|normal| {
        // A long body that turns sweeps out its whole radius.
        let extent = if tick.build.sides.is_some() { tick.build.extent(normal) } else { tick.body.radius };
        (extent + GAP * unit - room).max(0.0)
    });
    let cosine = left.dot(right).clamp(-0.8, 0.99);
    let shift =
        (left * (to_left - cosine * to_right) + right * (to_right - cosine * to_left)) / (1.0 - cosine * cosine);
    // It goes no further than the middle of the way.
    let across = tick.level.walk(corner, corner + 2.0 * shift);
    Some(corner.midpoint(across))
}

/// The normals of the two borders that meet at a corner of the mesh, found by feeling round it.
fn border_normals(corner: Vec3, outward: Vec3, tick: &mut Tick) -> Option<[Vec3; 2]> {
    let unit = tick.settings.unit;
    let turned = |angle: f32| Quat::from_rotation_y(angle) * outward;
    let mut is_on_mesh = |angle: f32| tick.level.nearest(corner + turned(angle) * 0.15 * unit, 0.002 * unit).is_some();
    let half_turn = std::f32::consts::PI;
    (!is_on_mesh(half_turn)).then(|| {
        [half_turn, -half_turn].map(|whole| {
            let halves = (1..=7).map(|halving| whole * 0.5f32.powi(halving));
            let border = halves.fold(0.0, |on, more| if is_on_mesh(on + more) { on + more } else { on });
            turned(border - 0.5 * whole)
        })
    })
}

impl Walker {
    /// How far a body that is moved with no physics goes between two tries of the way: not so far that a door which
    /// shuts meanwhile could get behind its middle.
    pub(super) fn carried_stride(tick: &Tick) -> f32 {
        (0.9 * tick.build.width).clamp(0.1 * tick.settings.unit, 0.4 * tick.settings.unit)
    }

    /// Tries the body on the way ahead, and goes round what it would meet. If there is no way round, it walks on: a
    /// door may open, and physics may get over what this takes for a wall. A guard that `is_stalled` tries everything
    /// again.
    pub(super) fn look_ahead(&mut self, is_stalled: bool, tick: &mut Tick) {
        let unit = tick.settings.unit;
        if self.checked > 0.0 && !is_stalled {
            return;
        }
        // A door that it is going to open is nothing to go round.
        let door = self.live.door.ahead.filter(|_| !is_stalled).map(|door| door - 2.0 * tick.body.radius);
        let far = door.map_or(LOOK_AHEAD * unit, |door| door.min(LOOK_AHEAD * unit));
        let Some(leg) = self.legs(0.0, far).next() else { return };
        self.checked = if tick.build.is_carried { Self::carried_stride(tick) } else { LOOK_EVERY * unit };
        let Some(contact) = self.sweep(leg, tick) else {
            // Physics may snag where the sweep gets by, as at the side of a stair. Another line mostly does it.
            let is_driven = tick.body.touching || tick.build.is_grounded && tick.build.makes_way;
            if is_stalled && is_driven && self.live.avoidance.held_by.is_none() {
                self.take_detour(0.0, Obstruction::Snag, tick);
            }
            return;
        };
        let is_at_end = self.legs(contact.distance + tick.settings.stop_distance, f32::MAX).next().is_none();
        let is_known = self.live.impasse.is_some_and(|place| level(place - contact.point).length() < unit);
        let is_target = level(contact.point - self.destination).length() < Self::closest_approach(tick);
        if !is_stalled && (is_at_end || is_known || contact.is_character) || contact.is_character && is_target {
            return;
        }
        if (is_stalled || !self.bend(leg, &contact, tick))
            && !self.take_detour(contact.distance, Obstruction::Collider, tick)
        {
            self.checked = 0.0;
        } else if is_stalled && self.live.impasse.is_some() && self.live.detours.1 <= 2 {
            self.step_along(&contact, tick);
        }
    }

    /// Tries the body on a leg, and remembers how much of it is free.
    pub(super) fn sweep(&mut self, leg: Leg, tick: &mut Tick) -> Option<Contact> {
        self.live.contact = tick.level.sweep(leg.from, leg.to);
        let free = self.live.contact.map_or(leg.to, |it| leg.at(it.distance - 0.03 * tick.settings.unit));
        self.live.clear = Some((Leg { to: free, ..leg }, Timer::default()));
        self.live.contact
    }

    /// Walks along what it touches until the next corner is straight ahead. That finds a gap with no room to spare.
    fn step_along(&mut self, contact: &Contact, tick: &mut Tick) {
        let (here, unit) = (self.ground(), tick.settings.unit);
        let Some(corner) = self.path.last() else { return };
        let along = level(corner.position - here).reject_from_normalized(contact.normal);
        let leg = Leg { from: here, to: here + along + contact.normal * 0.01 * unit };
        if (0.05 * unit..0.6 * unit).contains(&along.length()) && reaches(tick.level, leg, unit) {
            self.path.push(leg.to.into());
            (self.from, self.live.is_path_new) = (here, true);
        }
    }

    /// Gets past something that the body only grazes, with one more corner.
    fn bend(&mut self, leg: Leg, contact: &Contact, tick: &mut Tick) -> bool {
        let (ahead, unit) = (leg.direction(), tick.settings.unit);
        let right = ahead.cross(Vec3::Y);
        let offset = level(contact.point - leg.from).dot(right);
        let side = if offset > 0.0 { -right } else { right };
        let extent = tick.build.extent(side);
        let beside = contact.point.with_y(leg.at(contact.distance).y) + side * (extent + GAP * unit);
        let Some(beside) = tick.level.nearest(beside, 0.02 * unit) else { return false };
        let (bent, next) = (Leg { from: leg.from, to: beside }, self.path[self.path.len() - 1].position);
        let onward = Leg { from: beside, to: next };
        let fits = offset.abs() > 0.3 * extent
            && level(beside - leg.from).dot(ahead) > 0.1 * unit
            && onward.direction().dot(ahead) > 0.0
            && [bent, onward].into_iter().all(|leg| reaches(tick.level, leg, unit))
            && tick.level.sweep(bent.from, bent.to).is_none()
            && tick.level.sweep(onward.from, onward.at(extent + 0.2 * unit)).is_none();
        if fits {
            self.path.push(beside.into());
            (self.from, self.live.is_path_new) = (leg.from, true);
        }
        fits
    }
}
