//! Walks a guard's patrol with the game's own rules, on the navigation map that the editor keeps.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::{Corner, PatrolPreview, Terrain};
use stealth_core::glam::Affine3A;

use crate::editor::base::tree::place;
use crate::engine::navigation::{Map, Navigator};
use crate::engine::tree::children;
use crate::engine::{Dim, Dim3};
use crate::nodes::behavior::{spec_of, waypoints_of};
use crate::server::behaviors::TurnMode;

/// A whole look's worth of walking at once would cut corners and lengthen waits.
const TICKS_PER_LOOK: usize = 6;

pub struct Patrol {
    preview: PatrolPreview,
    ground: Ground,
    pub stops: Vec<Vec3>,
    /// Where the body is in the editor, and which way it faces.
    start: (Vec3, Vec3),
    /// The origin of the node that turns, if any does.
    pivot: Option<Vec3>,
}

impl Patrol {
    /// `None` if the guard has no behaviour. `carrier` is the node that the behaviour moves.
    pub fn read(guard: &Gd<Node3D>, carrier: &Gd<Node3D>) -> Option<Patrol> {
        let node = guard.clone().upcast();
        let spec =
            children(&node).filter(|child| child.is_class("StealthBehavior")).find_map(|child| spec_of(&child))?;
        let route = waypoints_of::<Dim3>(&spec);
        let facing = Dim3::pose_of(guard, guard.get("use_model_front").booleanize())?.forward;
        let start = (place(carrier).translation.into(), facing.with_y(0.0).normalize_or(Vec3::NEG_Z));
        let stops = route.iter().map(|waypoint| waypoint.position).collect();
        let mut preview = PatrolPreview::new(spec.settings.clone(), route, start.0, start.1);
        preview.set_walk_settings(spec.walking);
        Some(Patrol {
            ground: Ground { map: Dim3::map_of(&node)?, layers: spec.navigation_layers },
            stops,
            preview,
            start,
            pivot: match spec.turn_mode {
                TurnMode::Body => Some(start.0),
                TurnMode::Guard => Some(place(guard).translation.into()),
                TurnMode::None => None,
            },
        })
    }

    /// Whether it has a route and nothing to walk on.
    pub fn is_stranded(&mut self) -> bool {
        !self.stops.is_empty() && self.ground.closest_point(self.start.0).is_none()
    }

    /// Walks on, and gives the change in world space that takes the guard from its place in the editor to there.
    pub fn advance(&mut self, delta: f32) -> Affine3A {
        let ticks = (0..TICKS_PER_LOOK).map(|_| self.preview.advance(delta / TICKS_PER_LOOK as f32, &mut self.ground));
        let (position, facing) = ticks.fold(self.start, |_, latest| latest);
        let angle = self.start.1.cross(facing).y.atan2(self.start.1.dot(facing));
        let turn = self.pivot.map_or(Affine3A::IDENTITY, |pivot| {
            Affine3A::from_translation(pivot) * Affine3A::from_rotation_y(angle) * Affine3A::from_translation(-pivot)
        });
        Affine3A::from_translation(position - self.start.0) * turn
    }
}

struct Ground {
    map: Map,
    layers: u32,
}

impl Terrain for Ground {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        if self.version() > 0 {
            Dim3::find_path(&self.map, self.layers, from, to, path);
        }
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        (self.version() > 0).then(|| Dim3::closest_point(&self.map, to)).flatten()
    }

    fn version(&mut self) -> u64 {
        Dim3::map_version(&self.map).into()
    }
}
