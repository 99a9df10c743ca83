//! What scripts ask of a guard, and tell it.

use godot::prelude::*;
use stealth_core::guard::{Focus, Status};
use stealth_core::host::recording::{Caller, Event, suspicion_of};
use stealth_core::occluders::{Layered, Occluders, Open};
use stealth_core::sight::{Explanation, Reason};
use stealth_core::{Guard, Id};

use super::{Role, Topic, publish};
use crate::engine::convert::{id_of, object_of, variant_of};
use crate::engine::{prepare_host, tree};
use crate::server::targets::{self, discovery};
use crate::server::{DimensionState, Place, ServerDim, concealment, post, with};

/// Reads the guard of that node. `None` before it has first entered the tree.
pub fn read<D: ServerDim, R>(node: Id, read: impl FnOnce(&Guard) -> Option<R>) -> Option<R> {
    with(|server| read(D::state(server).guard(node)?))?
}

/// The id under which guards know a node: its own, or its parent's for a `StealthTarget`.
pub fn target_id(target: Option<Gd<Node>>) -> Id {
    let Some(target) = target else { return Id::NONE };
    let parent = target.get_parent().map_or(Id::NONE, |parent| id_of(&parent));
    let marks_parent = with(|server| {
        let mark = server.three.targets.mark_on(parent).or(server.two.targets.mark_on(parent));
        mark.is_some_and(|mark| mark.node == id_of(&target))
    });
    if marks_parent == Some(true) { parent } else { id_of(&target) }
}

pub fn visible_targets<D: ServerDim>(node: Id) -> Vec<Gd<D::Node>> {
    let seen = |guard: &Guard| Some(guard.tracks().filter_map(|track| object_of(track.target)).collect());
    read::<D, _>(node, seen).unwrap_or_default()
}

pub fn focus<D: ServerDim>(node: Id) -> Option<Focus> {
    read::<D, _>(node, Guard::focus)
}

pub fn can_see_point<D: ServerDim>(node: Id, point: D::Vector) -> bool {
    prepare_host(node);
    let seen = with(|server| {
        let (state, common) = D::split(server);
        let place = *state.places.get(&node)?;
        let can_cast = state.can_cast_rays();
        let space = &mut state.spaces[place.space];
        space.apply(common.options);
        let (guard, link) = space.world.guard_mut(place.guard).zip(space.links.get_mut(place.guard))?;
        if !can_cast {
            link.warn_once(
                Topic::Threads,
                "can_see_point needs physics, which runs on another thread now, so it gives false. Call it from \
                 _physics_process.",
            );
            return None;
        }
        let pose = link.pose().filter(|_| link.enabled)?;
        link.follow_zones(guard);
        let ray = guard.sight_line(&pose, D::to_core(point), D::metre())?;
        let member = link.node.clone().upcast();
        let new_body = link.body.as_ref().filter(|_| guard.is_warming_up()).and_then(tree::in_tree).cloned();
        space.caster.ready_at_once(space.rid, &member);
        new_body.into_iter().for_each(|body| discovery::claim_colliders(state, &body.upcast()));
        let space = &mut state.spaces[place.space];
        Some(!space.with_occluders(&state.owners, |_, occluders| occluders.blocks(&ray)))
    });
    seen.flatten().unwrap_or(false)
}

pub fn explain_target<D: ServerDim>(state: &mut DimensionState<D>, node: Id, target: Id) -> Explanation {
    let can_cast = state.can_cast_rays();
    let Some(&place) = state.places.get(&node) else { return Explanation::bare(Reason::Disabled) };
    let space = &mut state.spaces[place.space];
    if !space.links[place.guard].in_tree {
        return Explanation::bare(Reason::Disabled);
    }
    if can_cast && space.caster.is_in(space.rid) {
        return explain_now(state, place, target).unwrap_or(Explanation::bare(Reason::Disabled));
    }
    // The last look noted its live obstacles, and the mirror can be asked at any time.
    let mut explanation = space.world.explain(place.guard, target, None);
    if explanation.reason == Reason::Blocked && explanation.blocker.is_none() {
        let mut mirrored = Layered { mirror: space.mirror.mirror(), live: &mut Open };
        explanation.blocker = space.world.explain(place.guard, target, Some(&mut mirrored)).blocker;
    }
    explanation
}

/// Goes by where the eye and the target are now. `None` if the guard has no eye.
fn explain_now<D: ServerDim>(state: &mut DimensionState<D>, place: Place, target: Id) -> Option<Explanation> {
    let Some(mut target) = targets::read_target(state, target, place.space) else {
        return Some(Explanation::bare(Reason::NotATarget));
    };
    concealment::apply_cover_to(state, place.space, &mut target);
    concealment::apply_disguise_to(state, place.space, &mut target);
    let space = &mut state.spaces[place.space];
    let link = &mut space.links[place.guard];
    link.follow_zones(space.world.guard_mut(place.guard)?);
    let (eye, keeps_rate) = (link.pose()?, link.identity.modifies_rate);
    space.with_occluders(&state.owners, |world, occluders| {
        Some(world.guard(place.guard)?.explain_from(eye, &target, keeps_rate, D::metre(), occluders))
    })
}

/// The guards that see the target, and the highest suspicion among those that see or suspect it.
pub fn watchers<D: ServerDim>(state: &DimensionState<D>, target: Id, mut observer: impl FnMut(&Gd<D::Node>)) -> f64 {
    let Some(space) = state.targets.links.get(&target).map(|link| &state.spaces[link.space]) else { return 0.0 };
    let mut highest = 0.0_f64;
    for (id, guard) in space.world.guards().filter(|(id, _)| space.links[*id].role == Role::Guard) {
        let sees = guard.track(target).is_some();
        if sees {
            observer(&space.links[id].node);
        }
        let suspects = guard.focus().is_some_and(|focus| focus.target == Some(target));
        if let Some(meter) = guard.meter().filter(|_| space.links[id].enabled && space.links[id].in_tree) {
            let shared = if sees || suspects { meter.suspicion() } else { 0.0 };
            highest = highest.max(if meter.settings().per_target { guard.suspicion_of(target) } else { shared });
        }
    }
    highest
}

pub fn explain<D: ServerDim>(node: Id, target: Id) -> VarDictionary {
    let Explanation { reason, factors, blocker, .. } = with(|server| {
        let (state, common) = D::split(server);
        state.spaces.values_mut().for_each(|space| space.apply(common.options));
        explain_target(state, node, target)
    })
    .unwrap_or(Explanation::bare(Reason::Disabled));
    let mut result = vdict! {
        "reason" => reason.name(),
        "rate" => factors.rate,
        "exposure" => factors.exposure,
        "stealth" => factors.stealth,
        "light" => factors.light,
        "searching" => factors.searching,
        "sensitivity" => factors.sensitivity,
        "distance_factor" => factors.distance,
        "angle_factor" => factors.angle,
        "close" => factors.close,
    };
    result.set("blocker", &variant_of(blocker.unwrap_or_default()));
    result
}

pub fn report<D: ServerDim>(node: Id, position: D::Vector, suspicion: f64, target: Id) {
    post(move |server| {
        let (state, common) = D::split(server);
        let Some((guard, link)) = state.guard_and_link(node) else { return };
        if D::to_core(position).is_finite() && !suspicion.is_nan() {
            let (position, before) = (D::to_core(position), suspicion_of(guard));
            guard.report(position, suspicion, target.some());
            if common.recording.is_on() && guard.status() != Status::Off {
                let added = suspicion_of(guard) - before;
                let told = |target| Event::Told { caller: Caller::Report, target, position, added };
                common.recording.mark(node, |names| told(target.some().map(|target| names.of(target))));
                common.recording.recorder.follow_meter(node, guard);
            }
        } else {
            let text =
                format!("report got position {position} and suspicion {suspicion}, but needs numbers. Ignoring it.");
            link.warn_once(Topic::Argument, text);
        }
    });
    publish::announce_guard::<D>(node);
}

/// Leaves its signals to [`publish::announce_guard`].
pub fn reset<D: ServerDim>(node: Id) {
    post(move |server| {
        D::state(server).reset_guard(node);
        server.recording.mark(node, |_| Event::Reset);
    });
}
