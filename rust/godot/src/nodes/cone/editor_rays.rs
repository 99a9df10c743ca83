//! Rays in the editor's physics, which holds the level but never steps.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::cone::Physics;
use stealth_core::guard::GuardSettings;
use stealth_core::occluders::{Hit, Occluders, Ray};

use crate::engine::convert::id_of;
use crate::engine::{Dim, Dim2, Dim3, Geometry, one_way, tree};
use crate::nodes::warnings::twin;

/// A ray that meets more targets and own colliders than this is taken to meet nothing.
const MOST_PASSED: usize = 32;

/// A dimension's direct space state.
pub trait Queried: Dim {
    type State: GodotClass;

    /// The state of a space, with every shape where its node is.
    fn state(space: Rid) -> Option<Gd<Self::State>>;
    fn intersect(state: &mut Gd<Self::State>, ray: &Ray, from_inside: bool, passed: &Array<Rid>) -> VarDictionary;
}

macro_rules! queried {
    ($dim:ty, $server:ty, $state:ty, $query:ty) => {
        impl Queried for $dim {
            type State = $state;

            fn state(space: Rid) -> Option<Gd<$state>> {
                // Godot Physics takes in new and resized shapes only when it steps, or before any body's impulse.
                let mut server = <$server>::singleton();
                let body = server.body_create();
                server.body_apply_central_impulse(body, Self::from_core(Vec3::ZERO));
                server.free_rid(body);
                server.space_get_direct_state(space)
            }

            fn intersect(state: &mut Gd<$state>, ray: &Ray, from_inside: bool, passed: &Array<Rid>) -> VarDictionary {
                let mut query = <$query>::new_gd();
                query.set_from(Self::from_core(ray.from));
                query.set_to(Self::from_core(ray.to));
                query.set_collision_mask(ray.filter.mask);
                query.set_collide_with_areas(ray.filter.areas);
                query.set_hit_from_inside(from_inside);
                query.set_exclude(passed);
                state.intersect_ray(&query)
            }
        }
    };
}

queried!(Dim3, PhysicsServer3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D);
queried!(Dim2, PhysicsServer2D, PhysicsDirectSpaceState2D, PhysicsRayQueryParameters2D);

/// The obstacles of one guard. Targets and its own body are none.
pub struct EditorRays<'a, D: Queried> {
    state: Gd<D::State>,
    guard: &'a GuardSettings,
    passed: Array<Rid>,
    /// The collider that was last found to block, which the next ray will likely meet too.
    blocker: Option<Gd<Node>>,
}

impl<'a, D: Queried> EditorRays<'a, D> {
    pub fn new(cone: &Gd<Node>, guard: &'a GuardSettings) -> Option<Self> {
        Some(EditorRays { state: D::state(D::space_of(cone)?)?, guard, passed: Array::new(), blocker: None })
    }

    fn passes(&self, collider: &Gd<Node>) -> bool {
        let marker = twin::<D>("StealthTarget");
        tree::lineage(collider).any(|node| {
            let moves = D::collider_kind(&node).is_some_and(|kind| !kind.is_level());
            let layers = node.clone().try_cast::<D::Collider>().map_or(0, |collider| D::layers(&collider));
            let is_target =
                || layers & self.guard.target_mask != 0 || tree::children(&node).any(|child| child.is_class(&marker));
            id_of(&node) == self.guard.body || (moves && is_target())
        })
    }
}

impl<D: Queried> Occluders for EditorRays<'_, D> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let (mut ray, mut from_inside) = (*ray, true);
        for _ in 0..MOST_PASSED {
            let found = D::intersect(&mut self.state, &ray, from_inside, &self.passed);
            let vector = |key: &str| found.get(key)?.try_to::<D::Vector>().ok();
            let (position, normal) = (D::to_core(vector("position")?), D::normal_to_core(vector("normal")?));
            let collider = found.get("collider").and_then(|collider| collider.try_to::<Gd<Node>>().ok());
            let position = if normal == Vec3::ZERO { ray.from } else { position };
            let hit = Hit { position, normal, collider: collider.as_ref().map(id_of).unwrap_or_default() };
            if one_way::is_transparent::<D>() && one_way::is_hit(&hit, found.get("shape")?.try_to().ok()?) {
                (ray.from, from_inside) = (position.move_towards(ray.to, 1e-3 * D::metre()), false);
                continue;
            }
            if collider == self.blocker || !collider.as_ref().is_some_and(|collider| self.passes(collider)) {
                self.blocker = collider;
                return Some(hit);
            }
            self.passed.push(found.get("rid")?.try_to::<Rid>().ok()?);
        }
        None
    }
}

impl<D: Queried> Physics for EditorRays<'_, D> {
    /// The preview shows the level alone.
    fn cast_at_targets(&mut self, _ray: &Ray) -> Option<Hit> {
        None
    }
}
