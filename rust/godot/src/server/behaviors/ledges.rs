//! Paths for side-on games, which have no navigation mesh: along the floor, as far as a wall or a drop.

use stealth_core::Vec3;

use super::Mover;
use super::level::GuardLevel;
use super::sweep::is_character;

/// Metres between two looks at the floor.
const STRIDE: f32 = 0.5;
/// Metres that the floor may rise or fall in one stride: a little over 45 degrees.
const RISE: f32 = 0.6;
/// How far below the body's origin its floor may be, in metres.
const DROP: f32 = 4.0;
const MOST_STRIDES: usize = 1000;

/// Visits points of the floor from below `from` toward `to`. None if there is no floor there.
pub(super) fn follow<D: Mover>(level: &mut GuardLevel<D>, from: Vec3, to: Vec3, mut visit: impl FnMut(Vec3)) {
    let Some(mut here) = floor(level, from, DROP) else { return };
    visit(here);
    let stride = (STRIDE * D::METRE).copysign(to.x - from.x);
    for _ in 0..MOST_STRIDES {
        let is_last = (to.x - here.x).abs() <= stride.abs();
        let x = if is_last { to.x } else { here.x + stride };
        // There must be floor half a stride further too, so that a guard does not stop on the very brink.
        let next = floor(level, here.with_x(x), RISE);
        let Some(next) = next.filter(|next| floor(level, next.with_x(x + 0.5 * stride), RISE).is_some()) else {
            return;
        };
        here = next;
        visit(here);
        if is_last {
            return;
        }
    }
}

/// The floor at a point, from a step above it to `depth` metres below.
fn floor<D: Mover>(level: &mut GuardLevel<D>, point: Vec3, depth: f32) -> Option<Vec3> {
    let hit = level.cast(point + Vec3::Y * RISE * D::METRE, point - Vec3::Y * depth * D::METRE)?;
    // Somebody who stands there will have moved on, and has a floor.
    if is_character::<D>(hit.collider) {
        return Some(point);
    }
    (hit.normal != Vec3::ZERO).then(|| level.space.inward(hit.position))
}
