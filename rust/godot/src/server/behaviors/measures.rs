//! The size and kind of what a behaviour moves.

use std::sync::Arc;

use godot::prelude::*;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::Affine3A;
use stealth_core::host::Build;
use stealth_core::{Id, Vec3};

use super::Mover;
use super::entry::{Spec, TurnMode};
use super::motion::{Driver, Kind};
use super::stance::Stance;
use crate::engine::convert::id_of;

pub(super) struct Measures {
    pub body: Id,
    pub driver: Arc<Driver>,
    pub kind: Kind,
    /// Its body on the physics server, if it has shapes there.
    pub rid: Option<Rid>,
    /// Holds all of it, seen from above.
    pub radius: f32,
    /// How far its origin is above its soles.
    pub soles: f32,
    pub height: f32,
    pub is_round: bool,
    /// Whether it is no circle, and turns with its guard.
    pub swings: bool,
    width: f32,
    /// The half sides of a box that does not turn, in its own frame.
    sides: Option<[Vec3; 2]>,
}

impl Measures {
    pub fn of<D: Mover>(stance: &Stance<D>, spec: &Spec) -> Measures {
        let (node, basis) = (Gd::clone(&stance.body).upcast(), stance.transform.matrix3);
        let extent = D::body_extent(&node).filter(|extent| (extent.max - extent.min).is_finite());
        let driver = D::driver(&stance.body);
        let is_side = spec.settings.space == MovementPlane::Side;
        let span = extent.map_or([0.0; 2], |extent| match is_side {
            true => {
                let upright = extent.moved(Affine3A::from_mat3(basis.into()));
                [-upright.max.z, -upright.min.z]
            }
            false => [extent.min.y, extent.max.y].map(|end| end * basis.y_axis.length()),
        });
        let mut measures = Measures {
            body: id_of(&stance.body),
            kind: driver.kind(spec.settings.space),
            driver: driver.into(),
            rid: extent.and_then(|_| D::body_rid(&stance.body)),
            radius: if spec.body_radius > 0.0 { spec.body_radius } else { 0.4 * D::metre() },
            soles: -span[0],
            height: span[1] - span[0],
            is_round: D::is_round(&node),
            swings: false,
            width: 0.0,
            sides: None,
        };
        measures.width = measures.radius;
        let Some(extent) = extent.filter(|_| spec.body_radius == 0.0) else { return measures };
        // It turns about its origin, which need not be its middle.
        let reach = extent.min.abs().max(extent.max.abs());
        let depth = if is_side { 0.0 } else { reach.z };
        let own = [Vec3::X * reach.x, Vec3::Z * depth];
        let [x, z] = own.map(|side| basis * side);
        let is_round = measures.is_round;
        let radius = if is_round { x.length().max(z.length()) } else { x.length().hypot(z.length()) };
        if (1e-3..1e6).contains(&radius) {
            let is_circle = is_round && (x.length() - z.length()).abs() < 0.05 * radius;
            let right = stance.facing.cross(Vec3::Y).normalize_or(Vec3::X);
            measures.swings = !is_circle && spec.turn_mode == TurnMode::Body;
            measures.sides = (!is_circle && !measures.swings).then_some(own);
            measures.radius = radius;
            measures.width = match (is_circle, measures.swings) {
                (true, _) => radius,
                (_, true) => (x.dot(right).abs() + z.dot(right).abs()).min(radius),
                _ => x.length().max(z.length()),
            };
        }
        measures
    }

    pub fn build(&self, transform: &Affine3A) -> Build {
        let mut build = Build::round(self.width);
        (build.id, build.sides) = (self.body, self.sides.map(|sides| sides.map(|side| transform.matrix3 * side)));
        build
    }
}
