//! A raycast that excludes every target, for lines of sight through many of them.
//!
//! `intersect_ray` allocates for its result. But unlike a `RayCast` node it does not copy its exclusions for each cast.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::occluders::{Hit, Ray};
use stealth_core::{Id, Vec3};

use super::convert::object_of;
use super::{Dim2, Dim3, Geometry, Owners};

/// The list is made anew once hits have added this many bodies to it, since a tile map keeps replacing its own.
const MOST_ADDED: usize = 4096;

/// A dimension's `intersect_ray`.
pub trait RayQueries: Geometry {
    type RayParameters: GodotClass;
    type SpaceState: GodotClass;

    fn new_ray_parameters() -> Gd<Self::RayParameters>;
    /// The body or area of a collision object.
    fn collider_rid(collider: Id) -> Option<Rid>;
    fn set_excluded(parameters: &mut Gd<Self::RayParameters>, bodies: &Array<Rid>);
    fn set_query_filter(parameters: &mut Gd<Self::RayParameters>, mask: u32, areas: bool, from_inside: bool);
    /// What answers rays in the world of a node that is in the tree.
    fn space_state(node: &Gd<Node>) -> Option<Gd<Self::SpaceState>>;
    fn intersect_ray(
        state: &mut Gd<Self::SpaceState>,
        parameters: &mut Gd<Self::RayParameters>,
        from: Vec3,
        to: Vec3,
    ) -> VarDictionary;
}

/// The keys of a result. Making one allocates.
struct Keys {
    position: Variant,
    normal: Variant,
    collider_id: Variant,
    rid: Variant,
}

pub struct ExcludingRay<D: RayQueries> {
    parameters: Gd<D::RayParameters>,
    /// What `parameters` is set to, which saves setting it again.
    filter: Option<(u32, bool, bool)>,
    keys: Keys,
    excluded: Array<Rid>,
    /// That of the owners from which `excluded` was made.
    version: Option<u64>,
    added: usize,
}

impl<D: RayQueries> Default for ExcludingRay<D> {
    fn default() -> Self {
        let [position, normal, collider_id, rid] = ["position", "normal", "collider_id", "rid"].map(Variant::from);
        let keys = Keys { position, normal, collider_id, rid };
        ExcludingRay {
            parameters: D::new_ray_parameters(),
            filter: None,
            keys,
            excluded: Array::new(),
            version: None,
            added: 0,
        }
    }
}

impl<D: RayQueries> ExcludingRay<D> {
    /// The first hit that is no part of a target. It adds to `casts`.
    pub fn cast(
        &mut self,
        state: &mut Gd<D::SpaceState>,
        ray: &Ray,
        from_inside: bool,
        owners: &Owners,
        casts: &mut usize,
    ) -> Option<Hit> {
        if self.version.replace(owners.version()) != Some(owners.version()) || self.added > MOST_ADDED {
            (self.excluded, self.added) = (owners.parts_of_targets().filter_map(D::collider_rid).collect(), 0);
            D::set_excluded(&mut self.parameters, &self.excluded);
        }
        let filter = (ray.filter.mask, ray.filter.areas, from_inside);
        if self.filter.replace(filter) != Some(filter) {
            D::set_query_filter(&mut self.parameters, ray.filter.mask, ray.filter.areas, from_inside);
        }
        // As a `RayCast` does, since physics cannot cast a ray of no length.
        let to = if ray.to == ray.from { ray.to + if D::IS_FLAT { Vec3::Z } else { Vec3::Y } * 0.01 } else { ray.to };
        loop {
            *casts += 1;
            let result = D::intersect_ray(state, &mut self.parameters, ray.from, to);
            if result.is_empty() {
                return None;
            }
            let collider = Id(result.get_or_nil(&self.keys.collider_id).try_to::<i64>().unwrap_or(0) as u64);
            // CSG, grid maps and tile maps do not tell their bodies, which are known only once they are hit.
            if owners.is_part_of_target(collider)
                && let Ok(body) = result.get_or_nil(&self.keys.rid).try_to::<Rid>()
                && !self.excluded.contains(body)
            {
                self.excluded.push(body);
                self.added += 1;
                D::set_excluded(&mut self.parameters, &self.excluded);
                continue;
            }
            let vector = |key: &Variant| result.get_or_nil(key).try_to::<D::Vector>();
            let normal = vector(&self.keys.normal).map_or(Vec3::ZERO, D::normal_to_core);
            let position = if normal == Vec3::ZERO {
                ray.from
            } else {
                vector(&self.keys.position).map_or(Vec3::ZERO, D::to_core)
            };
            return Some(Hit { position, normal, collider });
        }
    }
}

macro_rules! implement_ray_queries {
    ($dim:ty: $state:ty, $collider:ty, $parameters:ty) => {
        impl RayQueries for $dim {
            type RayParameters = $parameters;
            type SpaceState = $state;

            fn new_ray_parameters() -> Gd<$parameters> {
                <$parameters>::new_gd()
            }

            fn collider_rid(collider: Id) -> Option<Rid> {
                object_of::<$collider>(collider).map(|collider| collider.get_rid())
            }

            fn set_excluded(parameters: &mut Gd<$parameters>, bodies: &Array<Rid>) {
                parameters.set_exclude(bodies);
            }

            fn set_query_filter(parameters: &mut Gd<$parameters>, mask: u32, areas: bool, from_inside: bool) {
                parameters.set_collision_mask(mask);
                parameters.set_collide_with_areas(areas);
                parameters.set_hit_from_inside(from_inside);
            }

            fn space_state(node: &Gd<Node>) -> Option<Gd<$state>> {
                Self::world_of(&node.get_viewport()?)?.get_direct_space_state()
            }

            fn intersect_ray(
                state: &mut Gd<$state>,
                parameters: &mut Gd<$parameters>,
                from: Vec3,
                to: Vec3,
            ) -> VarDictionary {
                parameters.set_from(Self::from_core(from));
                parameters.set_to(Self::from_core(to));
                state.intersect_ray(&*parameters)
            }
        }
    };
}

implement_ray_queries!(Dim3: PhysicsDirectSpaceState3D, CollisionObject3D, PhysicsRayQueryParameters3D);
implement_ray_queries!(Dim2: PhysicsDirectSpaceState2D, CollisionObject2D, PhysicsRayQueryParameters2D);
