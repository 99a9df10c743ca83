//! Walks a guard's patrol with the game's own rules, on the navigation map that the editor keeps.

use std::cell::LazyCell;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::{Corner, MovementPlane, PatrolPreview, Terrain};
use stealth_core::glam::Affine3A;
use stealth_core::occluders::Mirror;

use super::platforms::Platforms;
use crate::editor::base::tree::spatial_place;
use crate::engine::navigation::Map;
use crate::engine::tree::children;
use crate::nodes::behavior::{spec_of, waypoints_of};
use crate::server::behaviors::{Mover, TurnMode};

/// A 2D level's collision, which is read if a side-on guard needs it.
pub type Solids<'a> = LazyCell<Rc<Mirror>, &'a dyn Fn() -> Rc<Mirror>>;

/// A whole look's worth of walking at once would cut corners and lengthen waits.
const TICKS_PER_LOOK: usize = 6;

pub struct Patrol {
    preview: PatrolPreview,
    ground: Box<dyn Terrain>,
    pub plane: MovementPlane,
    pub stops: Vec<Vec3>,
    /// Where the body is in the editor, and which way it faces.
    start: (Vec3, Vec3),
    /// The origin of the node that turns, if any does.
    pivot: Option<Vec3>,
}

impl Patrol {
    /// `None` if the guard has no behaviour. `carrier` is the node that the behaviour moves.
    pub fn read<D: Mover>(guard: &Gd<Node>, carrier: &Gd<Node>, model_front: bool, solids: &Solids) -> Option<Patrol> {
        let spec = children(guard).find_map(|child| spec_of(&child))?;
        let (route, plane, own) = (waypoints_of::<D>(&spec), spec.settings.space, spatial_place(guard)?);
        let facing = plane.inward(D::pose(D::from_affine(own), model_front)?.forward);
        let start = (Vec3::from(spatial_place(carrier)?.translation), facing.with_y(0.0).normalize_or(Vec3::NEG_Z));
        let stops = route.iter().map(|waypoint| plane.outward(waypoint.position)).collect();
        let mut preview = PatrolPreview::new(spec.settings.clone(), route, plane.inward(start.0), start.1);
        preview.set_walk_settings(spec.walk_settings());
        let ground: Box<dyn Terrain> = match plane {
            MovementPlane::Side => Box::new(Platforms::new(carrier, &spec, Rc::clone(solids))),
            _ => {
                Box::new(Ground::<D> { map: D::map_of(guard)?, layers: spec.navigation_layers, dimension: PhantomData })
            }
        };
        let pivot = match spec.turn_mode {
            TurnMode::Body => Some(start.0),
            TurnMode::Guard => Some(own.translation.into()),
            TurnMode::None => None,
        };
        Some(Patrol { ground, plane, stops, preview, start, pivot })
    }

    /// Whether it has a route and nothing to walk on.
    pub fn is_stranded(&mut self) -> bool {
        !self.stops.is_empty() && self.ground.closest_point(self.plane.inward(self.start.0)).is_none()
    }

    /// Walks on, and gives the change in world space that takes the guard from its place in the editor to there.
    pub fn advance(&mut self, delta: f32) -> Affine3A {
        let ticks = (0..TICKS_PER_LOOK).map(|_| self.preview.advance(delta / TICKS_PER_LOOK as f32, &mut *self.ground));
        let (position, facing) = ticks.fold(self.start, |_, latest| latest);
        let angle = self.start.1.cross(facing).y.atan2(self.start.1.dot(facing));
        let turn = match self.plane {
            MovementPlane::Side => Affine3A::from_scale(Vec3::ONE.with_x(self.start.1.dot(facing).signum())),
            _ => Affine3A::from_rotation_y(angle),
        };
        let turn = self.pivot.map_or(Affine3A::IDENTITY, |pivot| {
            Affine3A::from_translation(pivot) * turn * Affine3A::from_translation(-pivot)
        });
        Affine3A::from_translation(self.plane.outward(position) - self.start.0) * turn
    }
}

struct Ground<D> {
    map: Map,
    layers: u32,
    dimension: PhantomData<D>,
}

impl<D: Mover> Terrain for Ground<D> {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        if self.version() > 0 {
            D::find_path(&self.map, self.layers, from, to, path);
        }
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        (self.version() > 0).then(|| D::closest_point(&self.map, to)).flatten()
    }

    fn version(&mut self) -> u64 {
        D::map_version(&self.map).into()
    }
}
