//! Tries a body on a way along the ground, up slopes and over steps, as `move_and_slide` and `steps` would take it.

use godot::prelude::*;
use stealth_core::glam::{Affine3A, Mat3A, Vec3A};
use stealth_core::host::{Contact, Level};
use stealth_core::{Id, Vec3};

use super::Mover;
use super::level::GuardLevel;
use super::measures::Measures;
use super::stance::yaw;
use super::steps::{LIFTS, is_loose};
use crate::engine::ColliderKind;
use crate::engine::convert::object_of;
use crate::engine::sweeps::Collision;

/// A surface is a floor from this height of its normal: a little over Godot's 45 degrees.
pub(super) const FLOOR: f32 = 0.69;
/// Metres by which the body is held off the floor, which then costs nothing.
const HOVER: f32 = 0.02;
/// After so many floors and steps, the rest of the way counts as free.
const MOST_SLIDES: usize = 6;

pub(super) fn is_character<D: Mover>(collider: Id) -> bool {
    object_of::<Node>(collider).and_then(|node| D::collider_kind(&node)) == Some(ColliderKind::Character)
}

impl<D: Mover> GuardLevel<'_, D> {
    pub fn sweep_body(&mut self, body: Rid, from: Vec3, to: Vec3) -> Option<Contact> {
        let (ahead, length) = (to - from).with_y(0.0).normalize_and_length();
        (length > 0.0).then_some(())?;
        let mut pose = self.stance.transform;
        if self.measures.swings {
            pose.matrix3 = Mat3A::from_rotation_y(yaw(self.stance.facing, ahead)) * pose.matrix3;
        }
        pose.translation = from.with_y(self.height_at(from)).into();
        // The mesh only roughly follows the floor, so a walker finds its own way up, and follows only a clear descent.
        let rise = to.y - from.y;
        let mut slope = if !self.is_grounded || rise < -0.3 { rise / length } else { 0.0 };
        if slope == 0.0 && self.is_lane_empty(pose.translation.into(), ahead, length) {
            return None;
        }
        let mut distance = 0.0;
        for _ in 0..MOST_SLIDES {
            let left = Some(length - distance).filter(|left| *left > 0.0)?;
            let hit = self.sweeper.test(body, pose, ahead.with_y(slope) * left, self.avoids)?;
            distance += hit.travel.dot(ahead);
            pose.translation += Vec3A::from(hit.travel);
            let shift = if hit.normal.y >= FLOOR {
                slope = -hit.normal.dot(ahead) / hit.normal.y;
                Vec3::Y * HOVER
            } else if hit.normal.dot(ahead) > -0.02 && hit.normal.y > -FLOOR {
                hit.normal * 0.005 * D::metre()
            } else if let Some(rise) = self.step_up(body, pose, &hit) {
                slope = 0.0;
                Vec3::Y * rise
            } else {
                return Some(Contact {
                    distance: distance.max(0.0),
                    point: hit.point.with_y(from.y),
                    normal: hit.normal.with_y(0.0).try_normalize().unwrap_or(-ahead),
                    collider: hit.collider,
                    is_character: is_character::<D>(hit.collider),
                });
            };
            pose.translation += Vec3A::from(shift);
        }
        None
    }

    /// Whether the mirror knows that nothing reaches into the box that the body would pass through.
    fn is_lane_empty(&self, from: Vec3, ahead: Vec3, length: f32) -> bool {
        let Measures { radius, soles, height, .. } = *self.measures;
        let half = Vec3::new(0.5 * (length + radius), 0.5 * height.max(0.01), radius);
        let frame = Affine3A {
            matrix3: Mat3A::from_cols(ahead.into(), Vec3A::Y, ahead.cross(Vec3::Y).into()),
            translation: (from + ahead * half.x + Vec3::Y * (half.y - soles)).into(),
        };
        self.mirror.is_some_and(|mirror| mirror.is_box_empty(&frame, half, self.solid()))
    }

    /// The height of the body's origin if it stood at a point of the mesh.
    fn height_at(&mut self, point: Vec3) -> f32 {
        if D::IS_FLAT {
            return 0.0;
        }
        let (position, soles) = (self.position, self.measures.soles);
        let is_here = (point - position).with_y(0.0).length() < 0.05;
        let rise = if is_here { 0.0 } else { self.floor_under_body(position).map_or(0.0, |own| point.y - own.y) };
        let floor = (self.is_grounded && rise.abs() > 0.01).then(|| self.cast(point + Vec3::Y * 0.4, point - Vec3::Y));
        let floor = floor.flatten().filter(|hit| hit.normal.y >= FLOOR && !is_character::<D>(hit.collider));
        floor.map_or(position.y + rise, |hit| hit.position.y + soles) + HOVER
    }

    /// How far the body must rise to get onto what it has hit, if that is a step.
    fn step_up(&mut self, body: Rid, pose: Affine3A, hit: &Collision) -> Option<f32> {
        let soles = pose.translation.y - self.measures.soles - HOVER;
        let is_low = self.is_grounded && !D::IS_FLAT && hit.point.y - soles <= self.step_height + 0.01;
        (is_low && self.step_height > 0.0 && !object_of(hit.collider).is_some_and(is_loose)).then_some(())?;
        let inward = -hit.normal.with_y(0.0).try_normalize()?;
        let over = (hit.point + inward * 0.03).with_y(soles + self.step_height + 0.01);
        let top = self.cast(over, over.with_y(soles - 0.5));
        top.is_none_or(|top| top.normal.y >= FLOOR).then_some(())?;
        // A ray may pass a thin door or start in a hollow wall, so the body has the last word.
        let known = top.map(|top| top.position.y - soles - 0.8 * HOVER).filter(|rise| *rise > 0.0);
        let mut rises = known.into_iter().chain(LIFTS.map(|share| share * self.step_height)).take(if known.is_some() {
            1
        } else {
            3
        });
        rises.find(|rise| {
            let lifted = Affine3A::from_translation(Vec3::Y * rise) * pose;
            let next = self.sweeper.test(body, lifted, inward * (self.measures.radius + 0.1), self.avoids);
            next.is_none_or(|next| (next.point - hit.point).dot(inward) > 0.1)
        })
    }
}
