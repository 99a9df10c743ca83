//! Reads and moves bodies. Moving one can run the user's code, so that happens outside the lock.

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D, RigidBody2D, RigidBody3D,
};
use godot::prelude::*;
use stealth_core::behavior::{Space, Step};
use stealth_core::{Id, Vec3};

use super::navigation::Navigator;
use super::{TurnMode, steps};
use crate::engine::convert::{id_of, to_vector2, to_vector3};
use crate::engine::{Dim2, Dim3, tree};
use crate::server::guards::GuardLink;
use crate::server::{Served, with};

/// A dimension in which behaviours move bodies. Vectors are the world's, not a behaviour's own.
pub trait Mover: Served + Navigator {
    /// Whether the body's last move ran into something that is no floor.
    fn is_touching(body: &Gd<Self::Node>, space: Space) -> bool;
    fn collision_mask(body: &Gd<Self::Node>) -> Option<u32>;
    /// Moves the body for one tick. A `delta` of 0 only sets its velocity.
    fn drive(body: Gd<Self::Node>, velocity: Vec3, on_link: bool, space: Space, step_height: f32, delta: f32);
    /// Turns the node by what takes one direction to the other.
    fn turn(node: Gd<Self::Node>, from: Vec3, to: Vec3, space: Space);
}

impl Mover for Dim3 {
    fn is_touching(body: &Gd<Node3D>, _space: Space) -> bool {
        body.clone().try_cast::<CharacterBody3D>().is_ok_and(|body| body.is_on_wall())
    }

    fn collision_mask(body: &Gd<Node3D>) -> Option<u32> {
        body.clone().try_cast::<CollisionObject3D>().ok().map(|body| body.get_collision_mask())
    }

    fn drive(mut body: Gd<Node3D>, velocity: Vec3, on_link: bool, _space: Space, step_height: f32, delta: f32) {
        use godot::classes::character_body_3d::MotionMode;
        let mut velocity = to_vector3(velocity);
        if let Ok(mut body) = body.clone().try_cast::<CharacterBody3D>() {
            if body.get_motion_mode() == MotionMode::GROUNDED && !on_link {
                let falls = delta > 0.0 && !body.is_on_floor();
                velocity.y = if delta > 0.0 && steps::climb(&mut body, velocity, step_height, delta) {
                    // A body that is not rising is snapped back to the floor.
                    0.01
                } else {
                    body.get_velocity().y + if falls { body.get_gravity().y * delta } else { 0.0 }
                };
            }
            body.set_velocity(velocity);
            if delta > 0.0 {
                body.move_and_slide();
            }
        } else if let Some(mut body) =
            body.clone().try_cast::<RigidBody3D>().ok().filter(|body| !body.is_freeze_enabled())
        {
            velocity.y = if on_link { velocity.y } else { body.get_linear_velocity().y };
            body.set_linear_velocity(velocity);
        } else if velocity != Vector3::ZERO {
            body.global_translate(velocity * delta);
        }
    }

    fn turn(mut node: Gd<Node3D>, from: Vec3, to: Vec3, _space: Space) {
        let angle = from.with_y(0.0).cross(to).y.atan2(from.dot(to));
        if angle.abs() > 1e-4 && from.with_y(0.0).length() > 1e-3 {
            node.global_rotate(Vector3::UP, angle);
        }
    }
}

impl Mover for Dim2 {
    fn is_touching(body: &Gd<Node2D>, space: Space) -> bool {
        // Seen from above, what Godot calls a floor or a ceiling is one more wall.
        let touches = |body: Gd<CharacterBody2D>| {
            body.is_on_wall() || space != Space::Side && (body.is_on_floor() || body.is_on_ceiling())
        };
        body.clone().try_cast().is_ok_and(touches)
    }

    fn collision_mask(body: &Gd<Node2D>) -> Option<u32> {
        body.clone().try_cast::<CollisionObject2D>().ok().map(|body| body.get_collision_mask())
    }

    fn drive(mut body: Gd<Node2D>, velocity: Vec3, _on_link: bool, space: Space, _step_height: f32, delta: f32) {
        let (mut velocity, has_gravity) = (to_vector2(velocity), space == Space::Side);
        match body.clone().try_cast::<CharacterBody2D>().map_err(Gd::try_cast::<RigidBody2D>) {
            Ok(mut body) => {
                if has_gravity {
                    let pull = if delta == 0.0 || body.is_on_floor() { 0.0 } else { body.get_gravity().y };
                    velocity.y = body.get_velocity().y + pull * delta;
                }
                body.set_velocity(velocity);
                if delta > 0.0 {
                    body.move_and_slide();
                }
            }
            Err(Ok(mut body)) if !body.is_freeze_enabled() => {
                let y = if has_gravity { body.get_linear_velocity().y } else { velocity.y };
                body.set_linear_velocity(Vector2::new(velocity.x, y));
            }
            Err(_) if velocity != Vector2::ZERO => body.global_translate(velocity * delta),
            Err(_) => {}
        }
    }

    fn turn(mut node: Gd<Node2D>, from: Vec3, to: Vec3, space: Space) {
        if space == Space::Side {
            if from.x * to.x < 0.0 {
                node.apply_scale(Vector2::new(-1.0, 1.0));
            }
            return;
        }
        // The angle is taken in the parent's frame, which may be mirrored.
        let global = node.get_global_transform();
        if from.cross(to).y.atan2(from.dot(to)).abs() > 1e-4 && global.determinant() != 0.0 {
            let to_parent = node.get_transform() * global.affine_inverse();
            let [from, to] = [from, to].map(|direction| to_parent.basis_xform(to_vector2(direction)));
            let angle = (node.get_rotation() + from.angle_to(to)) % std::f32::consts::TAU;
            node.set_rotation(angle);
        }
    }
}

/// The size of what a behaviour moves.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub body: Id,
    pub radius: f32,
}

impl Build {
    pub fn of<D: Mover>(body: &Gd<D::Node>, radius: f32, space: Space) -> Build {
        let measured = || {
            let scale = D::transform(body).matrix3;
            let half = D::body_extent(&body.clone().upcast())?.half();
            let depth = if space == Space::Side { 0.0 } else { half.z * scale.z_axis.length() };
            Some(depth.max(half.x * scale.x_axis.length())).filter(|radius| (1e-3..1e6).contains(radius))
        };
        let radius = if radius > 0.0 { radius } else { measured().unwrap_or(0.4 * D::METRE) };
        Build { body: id_of(body), radius }
    }
}

/// What a behaviour moves, where that is, and which way the guard faces.
pub(super) struct Stance<D: Mover> {
    pub body: Gd<D::Node>,
    pub position: Vec3,
    pub facing: Vec3,
}

impl<D: Mover> Stance<D> {
    pub fn of(link: &GuardLink<D>) -> Option<Stance<D>> {
        let body = link.body.as_ref().and_then(tree::in_tree).or(tree::in_tree(&link.node))?.clone();
        let mut facing = link.pose()?.forward;
        if link.eye.is_some() {
            // A head that sways must not steer the body, so the eye only tells which end of the guard is its front.
            let ahead = D::pose_of(&link.node, link.model_front)?.forward;
            facing = if ahead.dot(facing) < -0.5 { -ahead } else { ahead };
        }
        Some(Stance { position: D::position(&body), body, facing })
    }

    /// A body that cannot process has left its physics space, and moving it is an engine error.
    pub fn is_movable(&self) -> bool {
        tree::in_tree(&self.body).is_some_and(|body| body.upcast_ref::<Node>().can_process())
    }
}

/// Turns a loaded guard before it next looks, if the behaviour turns the guard's own node. Games save the transforms
/// of bodies, and seldom those of their children.
pub(super) fn restore_facing<D: Mover>(guard: Id) {
    let turn = with(|server| {
        let (realm, common) = D::split(server);
        let (_, link) = realm.guard_and_link(guard)?;
        let (actor, behavior) = common.behaviors.get(*common.behaviors.of_guard.get(&guard)?)?;
        let (space, facing) = (behavior.settings.space, behavior.step().facing);
        let turns = actor.spec.drive_body && actor.spec.turn_mode == TurnMode::Guard && facing != Vec3::ZERO;
        Some((link.node.clone(), Stance::of(link).filter(|_| turns)?.facing, space.outward(facing), space))
    });
    if let Some((node, from, to, space)) = turn.flatten() {
        D::turn(node, from, to, space);
    }
}

/// A step, ready to apply.
pub(super) struct Motion<D: Mover> {
    pub stance: Stance<D>,
    pub turned: Option<Gd<D::Node>>,
    pub step: Step,
    pub space: Space,
    pub step_height: f32,
    pub delta: f32,
}

impl<D: Mover> Motion<D> {
    pub fn apply(self) {
        let Motion { stance, turned, step, space, step_height, delta } = self;
        if let Some(node) = turned.filter(|node| tree::in_tree(node).is_some()) {
            D::turn(node, stance.facing, space.outward(step.facing), space);
        }
        if stance.is_movable() {
            D::drive(stance.body, space.outward(step.velocity), step.on_link, space, step_height, delta);
        }
    }
}
