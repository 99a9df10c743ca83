//! Finds bodies that were made directly on the physics server, as some terrain addons do.
//!
//! They have no node, and nothing lists them or tells when they are freed, so they cannot be copied. One live ray a
//! tick looks about from the guards' eyes, and a layer on which it meets such a body is left to physics from then on.

use std::f32::consts::TAU;

use godot::prelude::*;
use stealth_core::glam::{Affine3A, Vec2};
use stealth_core::occluders::mirror::{Collider, Shape};
use stealth_core::occluders::{Filter, Occluders, Ray};
use stealth_core::{GuardId, Id, Vec3};

use crate::engine::convert::object_of;
use crate::engine::{Owners, report};
use crate::server::targets::discovery::Discovery;
use crate::server::{ServerDim, Space};

/// The rays of the first check.
const FIRST_RAYS: usize = 128;
/// In metres.
const REACH: f32 = 24.0;
/// The share of a turn by which each ray is turned from the last. The golden ratio spreads them most evenly.
const TURN: f32 = 0.381_966;

#[derive(Default)]
pub struct SpotCheck {
    /// The guards that have not had their turn in this round.
    waiting: Vec<GuardId>,
    turns: f32,
    rays: usize,
    /// The last tick's rays that met such a body, and where. Physics on its own thread holds a removed body for one
    /// more tick, so it has to be met twice.
    suspects: Vec<(Ray, Vec3)>,
    /// The layers on which one has been found.
    given_up: u32,
}

pub fn run<D: ServerDim>(space: &mut Space<D>, discovery: &Discovery<D>, owners: &Owners) -> Option<()> {
    space.mirror.mirror().filter(|_| space.caster.is_in(space.rid))?;
    let upkeep = space.mirror.upkeep.as_mut()?;
    let mut physics = space.caster.rays(owners);
    let mut stranger = |ray: Ray, mask: u32| {
        let hit = physics.cast(&Ray { filter: Filter { mask, ..ray.filter }, ..ray });
        hit.filter(|hit| discovery.collider(hit.collider).is_none())
    };
    while let Some((ray, position)) = upkeep.spot_check.suspects.pop() {
        for layer in 0..32 {
            let layers = upkeep.layers() & !upkeep.spot_check.given_up & 1 << layer;
            if let Some(hit) = stranger(ray, layers).filter(|hit| hit.position.distance(position) < D::metre() * 0.1) {
                upkeep.spot_check.given_up |= layers;
                upkeep.insert(Collider { layers, ..Collider::new(Shape::unknown(), Affine3A::IDENTITY) });
                warn(hit.collider, layer + 1);
            }
        }
    }
    let (layers, check) = (upkeep.layers(), &mut upkeep.spot_check);
    for _ in 0..if check.rays == 0 { FIRST_RAYS } else { 1 } {
        if check.waiting.is_empty() {
            check.waiting.extend(space.links.keys());
        }
        let guard = check.waiting.pop()?;
        let eye = space.links.get(guard).and_then(|link| link.pose());
        let Some((eye, guard)) = eye.zip(space.world.guard(guard)) else { continue };
        let to = eye.origin + check.next_direction::<D>() * REACH * D::metre();
        let ray = Ray { from: eye.origin, to, filter: guard.settings().filter(false) };
        check.suspects.extend(stranger(ray, layers & !check.given_up).map(|hit| (ray, hit.position)));
    }
    Some(())
}

fn warn(maker: Id, layer: u32) {
    let name = object_of::<Node>(maker).map_or("StealthServer".into(), |node| report::name_of(&node));
    report::warning(format_args!(
        "{name}: a body on the mirrored layer {layer} was made directly on the physics server, so it cannot be \
         mirrored. Physics now answers for that whole layer, which is slower. Put the body on a layer that is not \
         mirrored."
    ));
}

impl SpotCheck {
    /// Mostly level, where walls are; every fourth dips to the ground.
    fn next_direction<D: ServerDim>(&mut self) -> Vec3 {
        (self.turns, self.rays) = ((self.turns + TURN).fract(), self.rays.wrapping_add(1));
        let level = Vec2::from_angle(self.turns * TAU);
        Vec3::new(level.x, if !D::IS_FLAT && self.rays.is_multiple_of(4) { -0.4 } else { 0.0 }, level.y)
    }
}
