//! Changes the measures of 2D worlds while a game runs.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::host::GroundMotion;

use super::Server;
use crate::engine::units_2d;

pub fn set_metre(server: &mut Server, pixels: f32) {
    if pixels != units_2d::metre() {
        units_2d::set_metre(pixels);
        server.two.sweeper = Default::default();
        forget_copies(server);
    }
}

/// What is kept in ground coordinates stays where it is on the canvas.
pub fn set_ground_scale(server: &mut Server, scale: Vector2) {
    let ratio = units_2d::ground_scale() / scale;
    if ratio == Vector2::ONE {
        return;
    }
    units_2d::set_ground_scale(scale);
    forget_copies(server);
    let change = Affine3A::from_scale(Vec3::new(ratio.x, 1.0, ratio.y));
    let motion = GroundMotion(&|_| Some(change));
    for space in server.two.spaces.values_mut() {
        space.world.guards_mut().for_each(|(_, guard)| guard.carry(motion));
        space.world.carry_targets(motion);
        server.two.steppers.iter_mut().for_each(|stepper| stepper.carry(space.rid, motion));
    }
    server.two.doors.rescale(change);
    server.behaviors.carry_flat(motion);
}

/// Has the 2D level read again.
pub fn forget_copies(server: &mut Server) {
    server.two.spaces.values_mut().for_each(|space| space.mirror = Default::default());
    server.behaviors.forget_flat_copies();
    server.behaviors.forget_platforms();
}
