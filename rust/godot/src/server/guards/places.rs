//! What scripts ask about a place: how well lit it is, and who would see somebody there.

use godot::prelude::*;
use stealth_core::sight::Reason;
use stealth_core::{Id, Target, Vec3};

use super::Role;
use crate::engine::convert::id_of;
use crate::engine::{prepare_host, report};
use crate::server::{DimensionState, ServerDim, SpaceId, concealment, with};

/// Runs a query in the world of a node, with rays ready. `None`, with a message, if it cannot be asked.
fn ask<D: ServerDim, R>(
    method: &str,
    node: &Gd<Node>,
    query: impl FnOnce(&mut DimensionState<D>, SpaceId, bool) -> R,
) -> Option<R> {
    prepare_host(id_of(node));
    with(|server| {
        let is_watching = server.is_watching();
        server.wake();
        let (state, common) = D::split(server);
        if !state.can_cast_rays() {
            let text = "needs physics, which runs on another thread now. Call it from _physics_process.";
            report::error(format_args!("StealthServer.{method} {text}"));
            return None;
        }
        let id = state.space_for(node)?;
        let space = &mut state.spaces[id];
        space.apply(common.options);
        space.caster.ready_at_once(space.rid, node);
        Some(query(state, id, is_watching))
    })?
}

pub fn light_at<D: ServerDim>(node: &Gd<Node>, point: Vec3) -> Option<f32> {
    ask::<D, _>("get_light_at", node, |state, space, is_watching| {
        concealment::light_at(state, space, node, point, is_watching)
    })
}

pub fn observers_at<D: ServerDim>(node: &Gd<Node>, point: Vec3) -> Option<Vec<Gd<Node>>> {
    ask::<D, _>("get_observers_at", node, |state, id, is_watching| {
        let mut target = Target::new(Id::NONE, point);
        concealment::apply_cover_to(state, id, &mut target);
        if state.concealment.uses_light(state.spaces[id].rid) {
            target.light = concealment::light_at(state, id, node, point, is_watching);
        }
        let space = &mut state.spaces[id];
        let guards = space.links.iter().filter(|(_, link)| link.role == Role::Guard);
        let eyes: Vec<_> = guards.filter_map(|(id, link)| Some((id, link.pose()?, link.node.clone()))).collect();
        space.with_occluders(&state.owners, |world, occluders| {
            let seeing = eyes.into_iter().filter(|(id, eye, _)| {
                let verdict = world.guard(*id).map(|it| it.explain_from(*eye, &target, false, D::metre(), occluders));
                verdict.is_some_and(|verdict| verdict.reason == Reason::Visible)
            });
            seeing.map(|(_, _, node)| node.upcast()).collect()
        })
    })
}

/// The guards that are in the tree, in the world of a node.
pub fn guards_with<D: ServerDim>(state: &DimensionState<D>, node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let links = state.find_space(node).into_iter().flat_map(|space| state.spaces[space].links.values());
    links.filter(|link| link.role == Role::Guard && link.in_tree).map(|link| link.node.clone().upcast())
}
