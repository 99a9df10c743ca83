//! Moves bodies. That can run the user's code, so it happens outside the lock.

use std::sync::Arc;

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D, RigidBody2D, RigidBody3D, character_body_2d,
};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::{Affine3A, Mat3A};

use super::handles::Shared;
use super::stance::{Stance, yaw};
use super::{pitch, steps};
use crate::engine::convert::{from_vector2, from_vector3, to_vector2, to_vector3};
use crate::engine::{Dim2, Dim3, Direct, Geometry, is_godot_physics_3d, tree};
use crate::server::ServerDim;

/// The `motion_mode` of a character that has a floor.
const GROUNDED: i64 = 0;
/// How far a character that walks on Jolt is pressed into its floor in each tick, in metres. `move_and_slide` then
/// meets the floor in its first test and needs no second to snap to it, which is more than half of its cost.
const FLOOR_PRESS: f32 = 1e-4;

/// A body as the class that moves it. It may have been freed.
pub enum Driver {
    Character3(Gd<CharacterBody3D>),
    Character2(Gd<CharacterBody2D>),
    Rigid3(Gd<RigidBody3D>),
    Rigid2(Gd<RigidBody2D>),
    /// Anything else is moved by its transform.
    Plain,
}

/// What moves a body just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A character with gravity.
    Grounded,
    Floating,
    Rigid,
    Plain,
}

/// These expect the body to live.
impl Driver {
    pub fn kind(&self, plane: MovementPlane) -> Kind {
        match self {
            Driver::Character3(body) if Direct::of(body).get_motion_mode() == GROUNDED => Kind::Grounded,
            Driver::Character2(_) if plane == MovementPlane::Side => Kind::Grounded,
            Driver::Character3(_) | Driver::Character2(_) => Kind::Floating,
            Driver::Rigid3(body) if !body.is_freeze_enabled() => Kind::Rigid,
            Driver::Rigid2(body) if !body.is_freeze_enabled() => Kind::Rigid,
            _ => Kind::Plain,
        }
    }

    /// Whether the last `move_and_slide` ran into something that is no floor.
    pub fn is_touching(&self) -> bool {
        match self {
            Driver::Character3(body) => Direct::of(body).is_on_wall(),
            Driver::Character2(body) => Direct::of(body).is_on_wall(),
            _ => false,
        }
    }

    /// That of a character, which the game may have set.
    pub fn velocity(&self) -> Vec3 {
        match self {
            Driver::Character3(body) => from_vector3(Direct::of(body).get_velocity()),
            Driver::Character2(body) => from_vector2(Direct::of(body).get_velocity()),
            _ => Vec3::ZERO,
        }
    }

    /// That of a character. Other bodies must be asked for theirs.
    pub fn collision_mask(&self) -> Option<u32> {
        match self {
            Driver::Character3(body) => Some(Direct::of(body).get_collision_mask() as u32),
            Driver::Character2(body) => Some(Direct::of(body).get_collision_mask() as u32),
            _ => None,
        }
    }

    fn set_velocity(&self, velocity: Vec3) {
        match self {
            Driver::Character3(body) => Direct::of(body).set_velocity(&to_vector3(velocity)),
            Driver::Character2(body) => Direct::of(body).set_velocity(&to_vector2(velocity)),
            _ => {}
        }
    }

    /// Moves a character or a rigid body for one tick. A `delta` of 0 only sets its velocity.
    fn drive(&self, velocity: Vec3, has_gravity: bool, is_riding: bool, step_height: f32, delta: f32) {
        let (mut solid, mut flat) = (to_vector3(velocity), to_vector2(velocity));
        match self {
            Driver::Character3(body) => {
                if has_gravity {
                    let falls = delta > 0.0 && !Direct::of(body).is_on_floor();
                    solid.y = if delta > 0.0 && steps::climb(body, solid, step_height, delta) {
                        // A body that is not rising is snapped back to the floor.
                        0.01
                    } else {
                        self.velocity().y + if falls { body.get_gravity().y * delta } else { 0.0 }
                    };
                    if delta > 0.0 && !falls && solid.y == 0.0 && solid != Vector3::ZERO && !is_godot_physics_3d() {
                        solid.y = -FLOOR_PRESS / delta;
                    }
                }
                Direct::of(body).set_velocity(&solid);
                // It has gone with the ground already, and the platform must not move it a second time.
                let platforms = is_riding.then(|| body.get_platform_floor_layers());
                platforms.inspect(|_| body.clone().set_platform_floor_layers(0));
                if delta > 0.0 {
                    Direct::of(body).move_and_slide();
                }
                platforms
                    .filter(|_| body.is_instance_valid())
                    .inspect(|it| body.clone().set_platform_floor_layers(*it));
            }
            Driver::Character2(body) => {
                if has_gravity {
                    let pull = if delta == 0.0 || body.is_on_floor() { 0.0 } else { body.get_gravity().y };
                    flat.y = self.velocity().z + pull * delta;
                }
                Direct::of(body).set_velocity(&flat);
                if delta > 0.0 {
                    slide_2d(body, has_gravity, step_height + flat.x.abs() * delta * 1.1);
                }
            }
            Driver::Rigid3(body) => {
                solid.y = if has_gravity { body.get_linear_velocity().y } else { solid.y };
                body.clone().set_linear_velocity(solid);
            }
            Driver::Rigid2(body) => {
                flat.y = if has_gravity { body.get_linear_velocity().y } else { flat.y };
                body.clone().set_linear_velocity(flat);
            }
            Driver::Plain => {}
        }
    }
}

/// Moves a 2D character in the motion mode that suits, whatever its own. Seen from above there is no floor, and a
/// grounded body would ride on whatever touches its lower side. On a floor it follows a `descent` without leaving that.
fn slide_2d(body: &Gd<CharacterBody2D>, has_floor: bool, descent: f32) {
    use character_body_2d::MotionMode;
    let mode = |is_grounded| if is_grounded { MotionMode::GROUNDED } else { MotionMode::FLOATING };
    let is_mistaken = (Direct::of(body).get_motion_mode() == GROUNDED) != has_floor;
    if is_mistaken {
        body.clone().set_motion_mode(mode(has_floor));
    }
    let snap = has_floor.then(|| body.get_floor_snap_length()).filter(|snap| *snap < descent);
    snap.inspect(|_| body.clone().set_floor_snap_length(descent));
    Direct::of(body).move_and_slide();
    if body.is_instance_valid() {
        snap.inspect(|snap| body.clone().set_floor_snap_length(*snap));
        if is_mistaken {
            body.clone().set_motion_mode(mode(!has_floor));
        }
    }
}

/// A dimension in which behaviours move bodies. Vectors are the world's, not a behaviour's own.
pub trait Mover: ServerDim {
    fn driver(body: &Gd<Self::Node>) -> Driver;
    fn collision_mask(body: &Gd<Self::Node>) -> Option<u32>;
    /// Turns the node by what takes one direction to the other.
    fn turn(node: &Gd<Self::Node>, from: Vec3, to: Vec3, plane: MovementPlane);
    /// Puts a body at a position, turned about the vertical.
    fn place(stance: &Stance<Self>, position: Vec3, angle: f32);
}

impl Mover for Dim3 {
    fn driver(body: &Gd<Node3D>) -> Driver {
        let character = body.clone().try_cast().map(Driver::Character3);
        character.or_else(|body| body.try_cast().map(Driver::Rigid3)).unwrap_or(Driver::Plain)
    }

    fn collision_mask(body: &Gd<Node3D>) -> Option<u32> {
        body.clone().try_cast::<CollisionObject3D>().ok().map(|body| body.get_collision_mask())
    }

    fn turn(node: &Gd<Node3D>, from: Vec3, to: Vec3, _plane: MovementPlane) {
        let angle = yaw(from, to);
        if angle != 0.0 {
            node.clone().global_rotate(Vector3::UP, angle);
        }
    }

    fn place(stance: &Stance<Dim3>, position: Vec3, angle: f32) {
        let (node, was): (&Gd<Node3D>, _) = (&stance.body, &stance.transform);
        let matrix3 = if angle == 0.0 { was.matrix3 } else { Mat3A::from_rotation_y(angle) * was.matrix3 };
        Direct::of(node).set_global_transform(&Self::from_affine(Affine3A { matrix3, translation: position.into() }));
    }
}

impl Mover for Dim2 {
    fn driver(body: &Gd<Node2D>) -> Driver {
        let character = body.clone().try_cast().map(Driver::Character2);
        character.or_else(|body| body.try_cast().map(Driver::Rigid2)).unwrap_or(Driver::Plain)
    }

    fn collision_mask(body: &Gd<Node2D>) -> Option<u32> {
        body.clone().try_cast::<CollisionObject2D>().ok().map(|body| body.get_collision_mask())
    }

    fn turn(node: &Gd<Node2D>, from: Vec3, to: Vec3, plane: MovementPlane) {
        if plane == MovementPlane::Side {
            if from.x * to.x < 0.0 {
                node.clone().apply_scale(Vector2::new(-1.0, 1.0));
            }
            return;
        }
        // The angle is taken in the parent's frame, which may be mirrored.
        let global = (yaw(from, to) != 0.0).then(|| node.get_global_transform());
        if let Some(global) = global.filter(|global| global.determinant() != 0.0) {
            let to_parent = node.get_transform() * global.affine_inverse();
            let [from, to] = [from, to].map(|direction| to_parent.basis_xform(to_vector2(direction)));
            let angle = (node.get_rotation() + from.angle_to(to)) % std::f32::consts::TAU;
            node.clone().set_rotation(angle);
        }
    }

    fn place(stance: &Stance<Dim2>, position: Vec3, angle: f32) {
        let (node, facing): (&Gd<Node2D>, _) = (&stance.body, stance.facing);
        Direct::of(node).set_global_position(&to_vector2(position));
        if angle != 0.0 && node.is_instance_valid() {
            Self::turn(node, facing, Mat3A::from_rotation_y(angle) * facing, MovementPlane::Flat);
        }
    }
}

/// What is done with the body besides placing and turning it.
pub(super) enum Drive {
    Nothing,
    /// The body is placed, and a character is told its velocity.
    Show(Arc<Driver>, Vec3),
    /// Physics moves it.
    Move {
        driver: Arc<Driver>,
        velocity: Vec3,
        has_gravity: bool,
        /// Whether it goes with ground that is moving.
        is_riding: bool,
        step_height: f32,
        delta: f32,
    },
}

/// A step, ready to apply.
pub(super) struct Motion<D: Mover> {
    pub stance: Stance<D>,
    /// Where the body is put, before any physics.
    pub position: Vec3,
    /// The way to face, and the node to turn unless that is the body.
    pub turn: Option<(Vec3, Option<Shared<D>>)>,
    /// The node that looks up or down, and by how many radians.
    pub pitch: Option<(Shared<D>, f32)>,
    pub plane: MovementPlane,
    pub drive: Drive,
}

impl<D: Mover> Motion<D> {
    /// No code of the user's may have run since the stance was read.
    pub fn apply(self) {
        let Motion { stance, position, turn, pitch, plane, drive } = self;
        let (mut angle, mut other) = (0.0, None);
        match turn {
            Some((facing, None)) if plane != MovementPlane::Side => angle = yaw(stance.facing, facing),
            Some((facing, node)) => other = Some((facing, node.unwrap_or_else(|| stance.body.clone()))),
            None => {}
        }
        if let Drive::Show(driver, velocity) = &drive {
            driver.set_velocity(*velocity);
        }
        let is_placed = angle != 0.0 || position != stance.position;
        if is_placed {
            D::place(&stance, position, angle);
        }
        let is_touched = is_placed || other.is_some() || pitch.is_some();
        if let Some((facing, node)) = other.filter(|(_, node)| tree::in_tree(&**node).is_some()) {
            D::turn(&node, stance.facing, facing, plane);
        }
        if let Some((node, angle)) = pitch.filter(|(node, _)| tree::in_tree(&**node).is_some()) {
            pitch::apply::<D>(&node, angle);
        }
        if let Drive::Move { driver, velocity, has_gravity, is_riding, step_height, delta } = drive
            && (!is_touched || stance.is_movable())
        {
            driver.drive(velocity, has_gravity, is_riding, step_height, delta);
        }
    }
}
