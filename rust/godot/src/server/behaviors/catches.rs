//! Keeps guards from catching what they cannot get at, as through glass or bars.

use godot::prelude::*;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::Affine3A;
use stealth_core::{Id, Vec3};

use super::Behaviors;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{ColliderKind, tree};
use crate::server::{Server, ServerDim, SpaceId};

/// A guard reaches over what is no higher than this many metres.
const LOW: f32 = 0.5;
/// Whoever is further from the mesh than this many metres may be in a doorway that only a link leads through.
const ON_MESH: f32 = 0.3;

pub fn bar_catches<D: ServerDim>(server: &mut Server, space: SpaceId) {
    let (state, common) = D::split(server);
    let space = &mut state.spaces[space];
    for (id, guard) in space.world.stirred_guards_mut().filter(|(_, guard)| guard.is_active() && guard.may_catch()) {
        let (link, reach) = (&space.links[id], guard.settings().catch_distance);
        let body = link.body.as_ref().and_then(tree::in_tree);
        let pose = body.map_or(Affine3A::from_translation(guard.eye().origin), D::transform);
        let from = Vec3::from(pose.translation);
        let is_civilian = common.behaviors.of_guard_mut(id_of(&link.node)).is_some_and(|it| it.is_civilian());
        guard.bar_targets(|target, to| {
            let (ahead, distance) = (to - from).with_y(0.0).normalize_and_length();
            if is_civilian || distance == 0.0 || distance > 2.0 * reach {
                return is_civilian;
            }
            let mut is_blocked = |body: Rid, lift: f32| {
                let lifted = Affine3A::from_translation(Vec3::Y * lift) * pose;
                state.sweeper.test(body, lifted, ahead * distance, true).is_some_and(|hit| {
                    let kind = object_of::<Node>(hit.collider).and_then(|node| D::collider_kind(&node));
                    let is_target = state.owners.get(hit.collider).is_some_and(|owned| owned.target == target);
                    let is_between = hit.normal.dot(ahead) < -0.5 && (to - hit.point).dot(ahead) > 0.05 * D::metre();
                    is_between && !is_target && kind != Some(ColliderKind::Character)
                })
            };
            let lifts: &[f32] = if D::IS_FLAT { &[0.0] } else { &[0.05, LOW.max(to.y - from.y + 0.05)] };
            let solid = body.filter(|body| body.upcast_ref::<Node>().can_process()).and_then(D::body_rid);
            solid.is_some_and(|body| lifts.iter().all(|lift| is_blocked(body, *lift)))
                || common.behaviors.is_mesh_cut(id_of(&link.node), from, to).unwrap_or(false)
        });
    }
}

impl Behaviors {
    /// Whether the guard's navigation mesh has a gap between two places on one floor.
    fn is_mesh_cut(&mut self, guard: Id, from: Vec3, to: Vec3) -> Option<bool> {
        let entry =
            self.entries.get(self.of_guard.get(&guard)?).filter(|it| it.spec.settings.space != MovementPlane::Side)?;
        let (unit, layers) = (entry.spec.settings.unit, entry.spec.navigation_layers);
        let mesh = &mut self.maps.get_mut(&(entry.map?, entry.is_flat)).filter(|copy| !copy.has_unread)?.mesh;
        let floor = |place: Vec3| {
            let (floor, _) = mesh.floor_below(place, layers, |_| false)?;
            ((floor - place).with_y(0.0).length() < ON_MESH * unit).then_some(floor)
        };
        let (from, to) = (floor(from)?, floor(to)?);
        let is_cut = (mesh.walk(from, to, layers) - to).with_y(0.0).length() > 0.05 * unit;
        Some(is_cut && (from.y - to.y).abs() < LOW * unit)
    }
}
