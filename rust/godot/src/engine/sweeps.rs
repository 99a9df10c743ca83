//! Tries a body's own shapes on a move that it does not make.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::{Id, Vec3};

use super::{Dim, Dim2, Dim3, Geometry};

/// What a body meets first.
#[derive(Clone, Copy, Debug)]
pub struct Collision {
    /// How far it got, with the push out of whatever it started in.
    pub travel: Vec3,
    pub point: Vec3,
    pub normal: Vec3,
    pub collider: Id,
    pub collider_velocity: Vec3,
}

pub trait Sweeps: Dim {
    type Parameters: GodotClass;
    type Outcome: GodotClass;

    /// The node's body on the physics server, if it is one.
    fn body_rid(node: &Gd<Self::Node>) -> Option<Rid>;
    /// Whether the first body passes through the second.
    fn set_exception(body: Rid, other: Rid, passes: bool);
    /// Puts a body where its node is at once. An animatable one otherwise goes there in the next physics step.
    fn place_in_physics(node: &Gd<Self::Node>);
    fn new_query() -> (Gd<Self::Parameters>, Gd<Self::Outcome>);
    fn exclude(parameters: &mut Gd<Self::Parameters>, bodies: &Array<Rid>);
    fn test_motion(query: &mut Query<Self>, body: Rid, from: Affine3A, motion: Vec3) -> Option<Collision>;
    fn travel(query: &Query<Self>) -> Vec3;
}

type Query<D> = (Gd<<D as Sweeps>::Parameters>, Gd<<D as Sweeps>::Outcome>);

/// The objects that all the sweeps of one dimension reuse, so that none allocates.
pub struct Sweeper<D: Sweeps> {
    /// One that meets everything, one that passes the bodies of guards, and one that passes those of `named`.
    queries: [Option<Query<D>>; 3],
    passed: Vec<Rid>,
    named: Vec<Rid>,
}

impl<D: Sweeps> Default for Sweeper<D> {
    fn default() -> Self {
        Sweeper { queries: [None, None, None], passed: Vec::new(), named: Vec::new() }
    }
}

impl<D: Sweeps> Sweeper<D> {
    /// Names the bodies of guards.
    pub fn set_passed(&mut self, bodies: impl Iterator<Item = Rid> + Clone) {
        if !bodies.clone().eq(self.passed.iter().copied()) {
            self.passed.clear();
            self.passed.extend(bodies);
            D::exclude(&mut self.queries[1].get_or_insert_with(D::new_query).0, &self.passed.iter().copied().collect());
        }
    }

    /// The body must be in a physics space.
    pub fn test(&mut self, body: Rid, from: Affine3A, motion: Vec3, passes_guards: bool) -> Option<Collision> {
        self.test_with(usize::from(passes_guards), body, from, motion)
    }

    /// As `test`, through those bodies. It allocates when they are others than the last time.
    pub fn test_past(&mut self, body: Rid, from: Affine3A, motion: Vec3, others: &[Rid]) -> Option<Collision> {
        if !others.is_empty() && others != self.named {
            others.clone_into(&mut self.named);
            D::exclude(&mut self.queries[2].get_or_insert_with(D::new_query).0, &others.iter().copied().collect());
        }
        self.test_with(if others.is_empty() { 0 } else { 2 }, body, from, motion)
    }

    fn test_with(&mut self, query: usize, body: Rid, from: Affine3A, motion: Vec3) -> Option<Collision> {
        let query = self.queries[query].get_or_insert_with(D::new_query);
        let is_sound = from.is_finite() && motion.is_finite() && from.matrix3.determinant() != 0.0;
        is_sound.then(|| D::test_motion(query, body, from, motion)).flatten()
    }

    /// How far the body got in the last test that met everything, whether or not it met anything.
    pub fn travel(&self) -> Vec3 {
        self.queries[0].as_ref().map_or(Vec3::ZERO, D::travel)
    }
}

macro_rules! implement_sweeps {
    ($dim:ty: $server:ty, $body:ty, $parameters:ty, $outcome:ty, $module:ident) => {
        impl Sweeps for $dim {
            type Parameters = $parameters;
            type Outcome = $outcome;

            fn body_rid(node: &Gd<Self::Node>) -> Option<Rid> {
                node.clone().try_cast::<$body>().ok().map(|body| body.get_rid())
            }

            fn set_exception(body: Rid, other: Rid, passes: bool) {
                match passes {
                    true => <$server>::singleton().body_add_collision_exception(body, other),
                    false => <$server>::singleton().body_remove_collision_exception(body, other),
                }
            }

            fn place_in_physics(node: &Gd<Self::Node>) {
                let (Some(body), mut server) = (Self::body_rid(node), <$server>::singleton()) else { return };
                let mode = server.body_get_mode(body);
                server.body_set_mode(body, $module::BodyMode::STATIC);
                server.body_set_state(body, $module::BodyState::TRANSFORM, &node.get_global_transform().to_variant());
                server.body_set_mode(body, mode);
            }

            fn new_query() -> Query<Self> {
                let mut parameters = <$parameters>::new_gd();
                parameters.set_margin(0.001 * Self::metre());
                (parameters, <$outcome>::new_gd())
            }

            fn exclude(parameters: &mut Gd<$parameters>, bodies: &Array<Rid>) {
                parameters.set_exclude_bodies(bodies);
            }

            fn test_motion(query: &mut Query<Self>, body: Rid, from: Affine3A, motion: Vec3) -> Option<Collision> {
                let (parameters, outcome) = query;
                parameters.set_from(Self::from_affine(from));
                parameters.set_motion(Self::from_core(motion));
                <$server>::singleton().body_test_motion_ex(body, &*parameters).result(&*outcome).done().then(|| {
                    Collision {
                        travel: Self::to_core(outcome.get_travel()),
                        point: Self::to_core(outcome.get_collision_point()),
                        normal: Self::normal_to_core(outcome.get_collision_normal()),
                        collider: Id(outcome.get_collider_id()),
                        collider_velocity: Self::to_core(outcome.get_collider_velocity()),
                    }
                })
            }

            fn travel(query: &Query<Self>) -> Vec3 {
                Self::to_core(query.1.get_travel())
            }
        }
    };
}

implement_sweeps!(Dim3: PhysicsServer3D, PhysicsBody3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
    physics_server_3d);
implement_sweeps!(Dim2: PhysicsServer2D, PhysicsBody2D, PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D,
    physics_server_2d);
