//! Notices ground that has moved, and carries along what guards remember of it.

use smallvec::SmallVec;
use stealth_core::behavior::{MovementPlane, is_in_bounds};
use stealth_core::glam::Affine3A;
use stealth_core::host::GroundMotion;
use stealth_core::{Id, Vec3};

use super::{Behaviors, MapCopy, Mover};
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3, tree};
use crate::server::Server;

/// Comes first in the tick, so that what guards sense in it is not carried a second time.
pub fn follow_ground(server: &mut Server) {
    follow::<Dim3>(server);
    follow::<Dim2>(server);
}

fn follow<D: Mover>(server: &mut Server) {
    let (state, common) = D::split(server);
    let Behaviors { entries, groups, maps, of_guard, .. } = common.behaviors;
    for (&(rid, _), copy) in maps.iter_mut().filter(|((_, is_flat), _)| *is_flat == D::IS_FLAT) {
        let mut moves: SmallVec<[(usize, Affine3A); 8]> = SmallVec::new();
        for (index, (source, surface)) in copy.sources.iter_mut().zip(copy.mesh.surfaces()).enumerate() {
            if let Some(owner) = object_of::<D::Node>(source.owner).filter(|owner| tree::in_tree(owner).is_some()) {
                source.transform = D::transform(&owner);
            }
            let motion =
                (source.transform != surface.transform()).then(|| between(surface.transform(), source.transform));
            moves.extend(motion.flatten().map(|motion| (index, motion)));
        }
        copy.is_moving = !moves.is_empty();
        if !copy.is_moving {
            continue;
        }
        // When the whole level moves, so do the places that are far from any mesh.
        let is_whole = moves.len() == copy.sources.len()
            && moves.iter().all(|(_, motion)| motion.abs_diff_eq(moves[0].1, 1e-3 * D::metre()));
        let motion_at = |place: Vec3| {
            let index = if is_whole { moves[0].0 } else { copy.mesh.floor_below(place, u32::MAX, |_| false)?.1 };
            moves.binary_search_by_key(&index, |(index, _)| *index).ok().map(|at| moves[at].1)
        };
        let motion = GroundMotion(&motion_at);
        let walks_here = |node: &Id| entries.get(node).is_some_and(|entry| entry.map == Some(rid));
        for space in state.spaces.values_mut() {
            let is_worlds = groups.get(&Some(space.rid)).is_some_and(|group| group.map == Some(rid));
            for (id, guard) in space.world.guards_mut() {
                let behavior = of_guard.get(&id_of(&space.links[id].node));
                if behavior.map_or(is_worlds, walks_here) {
                    guard.carry(motion);
                }
            }
            if is_worlds {
                space.world.carry_targets(motion);
                state.steppers.iter_mut().for_each(|stepper| stepper.carry(space.rid, motion));
            }
        }
        for entry in entries.values_mut().filter(|entry| entry.map == Some(rid) && entry.is_flat == D::IS_FLAT) {
            let Some(group) = groups.get_mut(&entry.group) else { continue };
            let stood = group.crowd.get(entry.key).and_then(|behavior| behavior.last_position());
            if entry.spec.settings.space != MovementPlane::Side {
                entry.ground_motion = stood.and_then(motion_at);
                group.crowd.carry(entry.key, motion);
            }
        }
        moves.iter().for_each(|(index, _)| copy.mesh.move_surface(*index, copy.sources[*index].transform));
    }
}

impl Behaviors {
    /// Moves what every 2D guard that is seen from above remembers.
    pub fn carry_flat(&mut self, motion: GroundMotion) {
        for entry in self.entries.values().filter(|entry| entry.spec.settings.space == MovementPlane::Flat) {
            let Some(group) = self.groups.get_mut(&entry.group) else { continue };
            group.crowd.carry(entry.key, motion);
            group.crowd.get_mut(entry.key).into_iter().for_each(|it| it.set_walk_settings(entry.spec.walk_settings()));
        }
    }

    /// Has the maps and bodies of 2D guards read again.
    pub fn forget_flat_copies(&mut self) {
        for (&(rid, _), copy) in self.maps.iter_mut().filter(|((_, is_flat), _)| *is_flat) {
            *copy = MapCopy::new::<Dim2>(rid);
        }
        for entry in self.entries.values_mut().filter(|entry| entry.is_flat) {
            (entry.measures, entry.front, entry.hint) = Default::default();
        }
    }
}

/// What takes the one transform to the other, if both are sound. A plain shift is kept exact.
fn between(from: Affine3A, to: Affine3A) -> Option<Affine3A> {
    let motion = match from.matrix3 == to.matrix3 {
        true => Affine3A::from_translation((to.translation - from.translation).into()),
        false => to * from.inverse(),
    };
    (motion.is_finite() && to.inverse().is_finite() && is_in_bounds(to.translation.into())).then_some(motion)
}
