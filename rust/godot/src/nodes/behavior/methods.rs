//! The bodies of a behaviour's methods.

use stealth_core::{Id, Vec3};

use crate::engine::tree;
use crate::server;
use crate::server::behaviors::commands::{self, order, read, stance, vector};
use crate::server::behaviors::{Mover, Spec};

pub fn configure<D: Mover>(node: Id, spec: Spec) {
    server::post(move |server| server.behaviors.configure(node, D::IS_FLAT, spec));
}

pub fn set_destination<D: Mover>(node: Id, position: D::Vector) {
    if let Some(position) = commands::place::<D>(node, "set_destination", position) {
        order(node, |behavior| behavior.set_destination(position));
    }
}

pub fn set_speed(node: Id, speed: f64) {
    if let Some(speed) = commands::speed(node, "set_speed", speed) {
        order(node, |behavior| behavior.set_speed(speed));
    }
}

pub fn is_at_destination<D: Mover>(node: Id) -> Option<bool> {
    let (here, _) = stance::<D>(node)?;
    read(node, |behavior| behavior.is_at_destination(here))
}

pub fn is_near<D: Mover>(node: Id, position: D::Vector, distance: f64) -> Option<bool> {
    let (here, _) = stance::<D>(node)?;
    read(node, |it| it.is_near(here, it.settings.space.inward(D::to_core(position)), distance as f32))
}

pub fn desired_velocity<D: Mover>(node: Id) -> D::Vector {
    let velocity = read(node, |behavior| {
        let step = behavior.step();
        vector::<D>(behavior, if step.on_link { step.velocity } else { step.velocity.with_y(0.0) })
    });
    velocity.unwrap_or(D::from_core(Vec3::ZERO))
}

pub fn desired_facing<D: Mover>(node: Id) -> D::Vector {
    let (step, plane) = read(node, |behavior| (behavior.step(), behavior.settings.space)).unwrap_or_default();
    let now = || stance::<D>(node)?.1.with_y(0.0).try_normalize();
    let ahead = if D::IS_FLAT { Vec3::X } else { Vec3::NEG_Z };
    D::direction_from_core(plane.outward(step.facing.try_normalize().or_else(now).unwrap_or(ahead)))
}

pub fn destination<D: Mover>(node: Id) -> D::Vector {
    read(node, |behavior| Some(vector::<D>(behavior, behavior.destination()?))).flatten().unwrap_or(D::NOWHERE)
}

pub fn path<D: Mover>(node: Id) -> Vec<D::Vector> {
    read(node, |behavior| behavior.path().map(|corner| vector::<D>(behavior, corner)).collect()).unwrap_or_default()
}

pub fn post<D: Mover>(node: Id) -> D::Vector {
    let here = stance::<D>(node).map(|(here, _)| here);
    let post = read(node, |behavior| Some(vector::<D>(behavior, behavior.post().or(here)?)));
    post.flatten().unwrap_or(D::from_core(Vec3::ZERO))
}

pub fn set_post<D: Mover>(node: Id, spec: Spec, post: D::Vector) {
    if !tree::in_editor() {
        configure::<D>(node, spec);
        commands::place::<D>(node, "post", post).and_then(|post| order(node, |behavior| behavior.set_post(post)));
    }
}
