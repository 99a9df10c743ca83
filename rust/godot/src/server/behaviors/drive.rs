//! Decides how a body is moved: by physics, over the mesh, with the ground, or not at all.

use std::sync::Arc;

use godot::prelude::Gd;
use stealth_core::Vec3;
use stealth_core::behavior::{MovementPlane, Step};
use stealth_core::glam::Affine3A;

use super::Mover;
use super::entry::BehaviorEntry;
use super::level::GuardLevel;
use super::motion::{Drive, Driver, Kind, Motion};
use super::stance::Stance;

const PHYSICS_TIME: f32 = 1.5;
/// The most seconds that a guard falls for once it is off.
pub(super) const FALL_TIME: f32 = 3.0;

/// How a body is moved on this tick.
#[derive(Clone, Copy)]
pub(super) struct MoveMode {
    kind: Kind,
    /// Whether it is carried over the mesh, and not moved by physics.
    pub is_carried: bool,
    /// Whether it stands on the floor, and does not hover.
    pub is_grounded: bool,
}

impl MoveMode {
    /// Where a sweep finds a wall, physics gets a try: it may get over that, and a real wall stops it too.
    pub fn of(entry: &mut BehaviorEntry, kind: Kind, is_snagged: bool, delta: f32) -> MoveMode {
        entry.physics_time = if is_snagged && kind != Kind::Plain { PHYSICS_TIME } else { entry.physics_time - delta };
        let (spec, plane) = (&entry.spec, entry.spec.settings.space);
        MoveMode {
            kind,
            // A platform game has no mesh, and nothing but physics can move a rigid body.
            is_carried: spec.is_carried
                && entry.physics_time <= 0.0
                && spec.drive_body
                && plane != MovementPlane::Side
                && kind != Kind::Rigid,
            is_grounded: kind == Kind::Grounded || kind == Kind::Rigid && plane != MovementPlane::Flat,
        }
    }

    /// The motion of the ground, if the body has yet to make it. A parent may have moved it already.
    pub fn ride(self, entry: &BehaviorEntry, position: Vec3, ground: Option<Affine3A>) -> Option<Affine3A> {
        let rides = entry.spec.drive_body && self.kind != Kind::Rigid;
        let is_left = |motion: &Affine3A| {
            position.distance(entry.left_at) < position.distance(motion.transform_point3(entry.left_at))
        };
        ground.filter(|motion| rides && is_left(motion))
    }

    /// Where the body is put for a step toward a corner, and what is then done with it.
    pub fn drive<D: Mover>(
        self,
        entry: &mut BehaviorEntry,
        (position, is_riding): (Vec3, bool),
        (step, corner): (&Step, Option<Vec3>),
        delta: f32,
        level: &mut GuardLevel<D>,
    ) -> (Vec3, Drive) {
        let velocity = level.plane.outward(step.velocity);
        entry.left_at = position + velocity * delta;
        // Off the mesh, on a link, only physics knows the way.
        if self.kind == Kind::Plain || self.is_carried && !step.on_link {
            if self.is_grounded {
                entry.left_at.y = entry.feet.height(position, velocity * delta, delta, level);
            }
            let velocity = velocity.with_y((entry.left_at.y - position.y) / delta);
            return (entry.left_at, Drive::Show(Arc::clone(&level.measures.driver), velocity));
        }
        if velocity != Vec3::ZERO || step.on_link || self.kind == Kind::Rigid {
            entry.rest = Default::default();
        } else if entry.rest.holds(delta, level) {
            return (position, Drive::Nothing);
        }
        let rise = level.platform_shift(step.velocity, corner.filter(|_| step.on_link));
        let position = rise.map_or(position, |rise| position.with_z(position.z - rise));
        let (driver, has_gravity) = (Arc::clone(&level.measures.driver), self.is_grounded && !step.on_link);
        (position, Drive::Move { driver, velocity, has_gravity, is_riding, step_height: level.step_height, delta })
    }
}

/// Clears the body's velocity once, so that whatever is animated by it stops too.
pub(super) fn halt<D: Mover>(entry: &mut BehaviorEntry, stance: Stance<D>) -> Option<Motion<D>> {
    (std::mem::take(&mut entry.was_driving) && stance.can_process).then_some(())?;
    let (driver, plane) = (Arc::<Driver>::from(D::driver(&stance.body)), entry.spec.settings.space);
    let has_gravity = plane != MovementPlane::Flat && driver.kind(plane) != Kind::Floating;
    let drive =
        Drive::Move { driver, velocity: Vec3::ZERO, has_gravity, is_riding: false, step_height: 0.0, delta: 0.0 };
    Some(Motion { position: stance.position, stance, turn: None, pitch: None, plane, drive })
}

/// Lets a side-on character that was switched off in the air come down.
pub(super) fn fall<D: Mover>(entry: &mut BehaviorEntry, stance: Stance<D>, delta: f32) -> Option<Motion<D>> {
    let driver = Arc::<Driver>::from(D::driver(&stance.body));
    let is_solid = driver.collision_mask() != Some(0) && D::body_extent(&Gd::clone(&stance.body).upcast()).is_some();
    let is_in_air = matches!(&*driver, Driver::Character2(body) if !body.is_on_floor());
    entry.fall_time = if is_solid && is_in_air && stance.can_process { entry.fall_time - delta } else { 0.0 };
    let drive =
        Drive::Move { driver, velocity: Vec3::ZERO, has_gravity: true, is_riding: false, step_height: 0.0, delta };
    let (position, plane) = (stance.position, MovementPlane::Side);
    (entry.fall_time > 0.0).then_some(Motion { position, stance, turn: None, pitch: None, plane, drive })
}
