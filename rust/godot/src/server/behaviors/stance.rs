//! Where a behaviour's body is, and which way it faces.

use godot::prelude::*;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::Affine3A;
use stealth_core::{Id, Pose, Vec3};

use super::Mover;
use super::entry::{BehaviorEntry, TurnMode};
use super::handles::{Shared, share};
use crate::engine::{Direct, tree};
use crate::server::guards::GuardLink;
use crate::server::with;

pub struct Stance<D: Mover> {
    pub(super) body: Shared<D>,
    pub transform: Affine3A,
    pub position: Vec3,
    pub facing: Vec3,
    pub eye: Pose,
    /// A body that cannot has left its physics space, and moving it is an engine error.
    pub can_process: bool,
}

impl<D: Mover> Stance<D> {
    pub(super) fn of(link: &GuardLink<D>, entry: &mut BehaviorEntry) -> Option<Stance<D>> {
        let eye = link.pose()?;
        let body = link.body.as_ref().and_then(tree::in_tree).unwrap_or(&link.node);
        let (transform, can_process) = (D::transform(body), Direct::of(body).can_process());
        let (body, mut facing) = (share::<D>(&mut entry.handles.get::<D>()?.body, body), eye.forward);
        if link.eye.is_some() {
            // A head that sways must not steer the body, so the eye only tells which end of the guard is its front.
            let ahead = D::pose_of(&link.node, link.model_front)?.forward;
            facing = if ahead.dot(facing) < -0.5 { -ahead } else { ahead };
        }
        let turns_body = entry.spec.turn_mode == TurnMode::Body && entry.spec.settings.space != MovementPlane::Side;
        if turns_body && link.body.is_some() {
            facing = entry.front.steady::<D>(facing, &transform, &link.node);
        }
        Some(Stance { position: transform.translation.into(), body, transform, facing, eye, can_process })
    }

    /// Whether it can still be moved, after code of the user's may have run.
    pub fn is_movable(&self) -> bool {
        tree::in_tree(&*self.body).is_some_and(|body| Direct::of(body).can_process())
    }
}

/// The front of a body, in its own frame. That is where its guard faces, unless the guard turns on the body, as under a
/// head bone: then it is the body's nearest axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Front {
    last: Option<Vec3>,
    axis: Option<Vec3>,
}

impl Front {
    fn steady<D: Mover>(&mut self, facing: Vec3, body: &Affine3A, guard: &Gd<D::Node>) -> Vec3 {
        if self.axis.is_none() && self.last.is_some_and(|last| (body.matrix3 * last).abs_diff_eq(facing, 1e-4)) {
            return facing;
        }
        let Some(own) = (body.matrix3.inverse() * facing).with_y(0.0).try_normalize() else { return facing };
        let is_bone = |node: Gd<Node>| ["BoneAttachment3D", "Bone2D"].iter().any(|class| node.is_class(*class));
        let last = self.last.replace(own);
        let has_turned = last.is_some_and(|last| !last.abs_diff_eq(own, 1e-4));
        let is_unsteady = has_turned || last.is_none() && tree::lineage(&guard.clone().upcast()).any(is_bone);
        let is_reversed = !has_turned && self.axis.is_some_and(|axis| axis.dot(own) < -0.98);
        if is_unsteady && self.axis.is_none() || is_reversed {
            let (own, [main, side]) =
                (last.unwrap_or(own), if D::IS_FLAT { [Vec3::X, Vec3::Z] } else { [Vec3::Z, Vec3::X] });
            let axis = if own.dot(side).abs() > 0.94 { side } else { main };
            self.axis = Some(axis * own.dot(axis).signum());
        }
        self.axis.map_or(facing, |axis| (body.matrix3 * axis).normalize_or(facing))
    }
}

/// Turns a loaded guard before it next looks, if the behaviour turns the guard's own node. Games save the transforms
/// of bodies, and seldom those of their children.
pub(super) fn restore_facing<D: Mover>(guard: Id) {
    let turn = with(|server| {
        let (state, common) = D::split(server);
        let (_, link) = state.guard_and_link(guard)?;
        let (entry, behavior) = common.behaviors.get(*common.behaviors.of_guard.get(&guard)?)?;
        let (plane, facing) = (behavior.settings.space, behavior.step().facing);
        let turns = entry.spec.drive_body && entry.spec.turn_mode == TurnMode::Guard && facing != Vec3::ZERO;
        Some((link.node.clone(), Stance::of(link, entry).filter(|_| turns)?.facing, plane.outward(facing), plane))
    });
    if let Some((node, from, to, plane)) = turn.flatten() {
        D::turn(&node, from, to, plane);
    }
}

/// The angle about the vertical from one direction to another. 0 if it is too small to be worth a turn.
pub(super) fn yaw(from: Vec3, to: Vec3) -> f32 {
    let from = from.with_y(0.0);
    let (sine, cosine) = (from.cross(to).y, from.dot(to));
    if sine.abs() <= 1e-4 * cosine || from.length_squared() < 1e-6 { 0.0 } else { sine.atan2(cosine) }
}
