//! What scripts ask of a behaviour and tell it to do.

use godot::prelude::*;
use stealth_core::behavior::{Behavior, MAX_COORDINATE, Senses, StateName, is_in_bounds};
use stealth_core::{Id, Vec3};

use super::Mover;
use super::announce::announce;
use super::entry::{Topic, TurnMode};
use super::stance::Stance;
use crate::engine::convert::{id_of, object_of};
use crate::engine::tree;
use crate::server::with;

const MOST_SPEED: f64 = 1e6;
/// How many metres ahead a guard looks that has nothing to look at.
const LOOK_DISTANCE: f32 = 4.0;

/// `None` until the node has entered the tree or been given an order.
pub fn read<R>(node: Id, read: impl FnOnce(&Behavior) -> R) -> Option<R> {
    with(|server| server.behaviors.get(node).map(|(_, behavior)| read(behavior)))?
}

/// One of the behaviour's own vectors, as scripts see it.
pub fn vector<D: Mover>(behavior: &Behavior, vector: Vec3) -> D::Vector {
    D::from_core(behavior.settings.space.outward(vector))
}

/// Gives an order about movement.
pub fn order<R>(node: Id, order: impl FnOnce(&mut Behavior) -> R) -> Option<R> {
    with(|server| {
        server.behaviors.get_or_add(node).filter(|(entry, _)| !entry.ignores_orders).map(|(_, it)| order(it))
    })?
}

/// A script's position as the behaviour takes it. `None`, with a message, if it is nowhere.
pub fn place<D: Mover>(node: Id, method: &str, position: D::Vector) -> Option<Vec3> {
    with(|server| {
        let (entry, behavior) = server.behaviors.get_or_add(node)?;
        if !is_in_bounds(D::to_core(position)) {
            let rule = format_args!("must be finite and within {MAX_COORDINATE} of the origin");
            entry.warn_once(
                Topic::Argument,
                format_args!("{method} was given {position}, but it {rule}. Ignoring the call."),
            );
            return None;
        }
        Some(behavior.settings.space.inward(D::to_core(position)))
    })?
}

/// A script's speed. `None`, with a message, if it is no speed. An infinite one is as fast as can be.
pub fn speed(node: Id, method: &str, speed: f64) -> Option<f32> {
    if speed >= 0.0 {
        return Some(speed.min(MOST_SPEED) as f32);
    }
    let text = format!("{method} was given the speed {speed}, but it must be 0 or more. Ignoring the call.");
    with(|server| server.behaviors.get_or_add(node).map(|(entry, _)| entry.warn_once(Topic::Argument, text)));
    None
}

pub fn change_state(node: Id, name: &StringName) {
    with(|server| {
        // States that have never been in the tree have not announced themselves.
        for state in tree::children(&object_of(node)?).filter(|child| child.is_class("StealthState")) {
            server.behaviors.add_state(node, id_of(&state));
        }
        let (entry, behavior) = server.behaviors.get_or_add(node)?;
        entry.name_states(behavior);
        if !behavior.change_state(StateName::new(&name.to_string())) {
            let added = behavior.scripted.iter().filter(|state| matches!(state, StateName::Added(_)));
            let known: Vec<_> =
                StateName::BUILT_IN.iter().chain(added).map(|state| state.as_str().to_owned()).collect();
            let text = format!(
                "there is no state \"{name}\", so it stays in \"{}\". Use one of {}, or add a StealthState child of that name.",
                behavior.state().as_str(),
                known.join(", ")
            );
            entry.warn_once(Topic::State, text);
        }
        Some(())
    });
    announce(node);
}

pub fn resume<D: Mover>(node: Id) {
    with(|server| {
        let (state, common) = D::split(server);
        let (entry, behavior) = common.behaviors.get_or_add(node)?;
        entry.name_states(behavior);
        if let Some(guard) = state.guard(entry.guard) {
            behavior.catch_up(&Senses::of(guard, behavior.settings.space));
        }
        behavior.resume();
        Some(())
    });
    announce(node);
}

pub fn investigate<D: Mover>(node: Id, position: D::Vector) {
    if let Some(position) = place::<D>(node, "investigate", position) {
        with(|server| server.behaviors.get(node).map(|(_, behavior)| behavior.investigate(position)));
        announce(node);
    }
}

/// Where the body is and which way the guard faces now, as the behaviour takes them.
pub fn stance<D: Mover>(node: Id) -> Option<(Vec3, Vec3)> {
    with(|server| {
        let (state, common) = D::split(server);
        let (entry, behavior) = common.behaviors.get(node)?;
        let (stance, plane) = (Stance::of(state.guard_and_link(entry.guard)?.1, entry)?, behavior.settings.space);
        let is_imagined = entry.spec.turn_mode == TurnMode::None && behavior.step().facing != Vec3::ZERO;
        Some((
            plane.inward(stance.position),
            if is_imagined { behavior.step().facing } else { plane.inward(stance.facing) },
        ))
    })?
}

pub fn turn_toward<D: Mover>(node: Id, position: D::Vector, degrees_per_second: f64) -> Option<bool> {
    let (position, rate) =
        (place::<D>(node, "turn_toward", position)?, speed(node, "turn_toward", degrees_per_second)?);
    let (from, facing) = stance::<D>(node)?;
    order(node, |behavior| behavior.turn_toward(position, rate, from, facing))
}

/// The node that a behaviour moves.
pub fn body<D: Mover>(node: Id) -> Option<Gd<Node>> {
    with(|server| {
        let (state, common) = D::split(server);
        let (_, link) = state.guard_and_link(common.behaviors.entries.get(&node)?.guard)?;
        Some(link.body.as_ref().filter(|body| body.is_instance_valid()).unwrap_or(&link.node).clone().upcast())
    })?
}

/// Where a head should look: at what the guard watches, or else a few metres along its way at the height of its eye.
pub fn look_position<D: Mover>(node: Id) -> Option<D::Vector> {
    let (position, facing) = stance::<D>(node)?;
    with(|server| {
        let (state, common) = D::split(server);
        let (entry, behavior) = common.behaviors.get(node)?;
        let eye = behavior.settings.space.inward(state.guard_and_link(entry.guard)?.1.pose()?.origin);
        Some(vector::<D>(behavior, looks_at(behavior, position, facing, eye, D::metre())))
    })?
}

/// The same for a body and an eye that are given as the behaviour takes them.
pub fn looks_at(behavior: &Behavior, position: Vec3, facing: Vec3, eye: Vec3, metre: f32) -> Vec3 {
    let far = LOOK_DISTANCE * metre;
    let corner = behavior.path().find(|corner| (*corner - position).with_y(0.0).length() > 0.25 * far);
    let level = |direction: Vec3| eye + direction.with_y(0.0).normalize_or_zero() * far;
    // A state that only looks in a direction names a point far along it.
    let watched = behavior.look_target().map(|it| if it.distance(eye) > 20.0 * far { level(it - eye) } else { it });
    watched.unwrap_or_else(|| level(corner.map_or(facing, |it| it - position)))
}
