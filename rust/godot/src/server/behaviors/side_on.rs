//! Turns what 2D physics finds into the terms of a side-on guard, for the game and the editor alike.

use stealth_core::Vec3;
use stealth_core::behavior::MovementPlane;
use stealth_core::glam::{Vec2, Vec3Swizzles};
use stealth_core::host::{FloorHit, PlatformHit};
use stealth_core::occluders::Hit;

use crate::engine::sweeps::Collision;

pub const SIDE: MovementPlane = MovementPlane::Side;

pub fn outward(point: Vec2) -> Vec3 {
    SIDE.outward(point.extend(0.0))
}

pub fn inward(point: Vec3) -> Vec2 {
    SIDE.inward(point).xy()
}

/// For a ray that has hit the level.
pub fn floor_hit(hit: &Hit) -> FloorHit {
    if hit.normal == Vec3::ZERO { FloorHit::Inside } else { FloorHit::Surface(SIDE.inward(hit.position)) }
}

pub fn platform_hit(hit: &Collision) -> PlatformHit {
    PlatformHit { travel: inward(hit.travel), point: inward(hit.point), normal: inward(hit.normal) }
}
