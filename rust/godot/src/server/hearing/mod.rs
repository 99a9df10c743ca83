//! Noises on their way into the core, and the paths that sound takes.

pub mod footsteps;
mod level;

use std::marker::PhantomData;

use godot::prelude::*;
use stealth_core::hearing::Noise;
use stealth_core::{Id, Team};

use crate::engine::convert::id_of;
use crate::engine::{Owners, report, tree};
use crate::server::targets::discovery;
use crate::server::{DimensionState, ServerDim, Space};
use level::SoundLevel;
pub use level::{MapCopies, SoundLosses};

/// Queues a noise in the world of `source`, which must be in the tree. A disguise excuses a footstep, and no other noise.
pub fn emit<D: ServerDim>(
    state: &mut DimensionState<D>,
    source: &Gd<Node>,
    mut noise: Noise,
    tag: &StringName,
    is_footstep: bool,
) {
    let Some(space) = state.find_space(source).filter(|space| !state.spaces[*space].links.is_empty()) else { return };
    let ownership = discovery::ownership_of(state, source);
    (noise.source, noise.target, noise.carriers) = (id_of(source), ownership.target, ownership.bodies);
    let mut lineage = tree::lineage(source).map(|node| id_of(&node));
    noise.team = lineage.find_map(|id| team_of(state, id)).unwrap_or_default();
    let mut lineage = tree::lineage(source);
    let collider = lineage.find(|node| node.clone().try_cast::<D::Collider>().is_ok());
    noise.collider = collider.map_or(Id::NONE, |collider| id_of(&collider));
    let maker = state.spaces[space].world.target(noise.target).filter(|_| is_footstep);
    noise.disguise = maker.and_then(|target| target.valid_disguise().cloned());
    let is_paused = is_paused(&state.spaces[space]);
    let Space { tags, world, paused_noises, .. } = &mut state.spaces[space];
    noise.tag = tags.iter().position(|known| known == tag).unwrap_or_else(|| {
        tags.push(tag.clone());
        tags.len() - 1
    }) as u32;
    if is_paused { paused_noises.push(noise) } else { world.emit(noise) }
}

/// The team of a target, a guard or a guard's body, if it has one.
fn team_of<D: ServerDim>(state: &DimensionState<D>, id: Id) -> Option<Team> {
    let guards = state.discovery.bodies.get(&id).into_iter().flatten().map(|(guard, _)| *guard).chain([id]);
    let guard_teams = guards.filter_map(|guard| state.guard(guard)).map(|guard| guard.settings().team);
    state.targets.mark_on(id).map(|mark| mark.team).into_iter().chain(guard_teams).find(|team| *team != Team::default())
}

/// Whether the tree's pause has stopped every guard.
fn is_paused<D: ServerDim>(space: &Space<D>) -> bool {
    !space.world.guards().any(|(_, guard)| guard.is_active()) && tree::is_paused()
}

/// Finds what each guard hears this tick. Noises made just before a pause wait for its end. Returns the number of rays
/// and of paths.
pub fn listen<D: ServerDim>(
    space: &mut Space<D>,
    owners: &Owners,
    losses: &mut SoundLosses,
    copies: &mut dyn MapCopies,
) -> (usize, usize) {
    let mut heard = std::mem::take(&mut space.heard);
    heard.clear();
    space.paused_noises.clear();
    let mut counts = (0, 0);
    if !space.world.has_noise() {
        space.tags.clear();
    } else if !is_paused(space) {
        let mut paths =
            SoundLevel::<D> { member: space.any_member(), losses, copies, query: None, count: 0, dim: PhantomData };
        counts.0 = space.with_occluders(owners, |world, occluders| {
            world.listen(occluders, &mut paths, &mut heard);
            occluders.rays
        });
        counts.1 = paths.count;
        if space.world.has_muffled_excess() && !std::mem::replace(&mut space.has_warned_of_noise, true) {
            report::warning(
                "StealthServer: too many noises wait for a path to guards with HEARING_PATH, so the quietest count \
                 as muffled. Use HEARING_MUFFLED for some guards, or make fewer noises.",
            );
        }
    }
    space.heard = heard;
    counts
}
