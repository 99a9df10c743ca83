//! Paths for side-on games, which have no navigation mesh: along the floor, as far as a wall or a drop.

use glam::Vec3;

/// Metres between two looks at the floor.
const STRIDE: f32 = 0.5;
/// Metres that the floor may rise or fall in one stride: a little over 45 degrees.
const RISE: f32 = 0.6;
/// How far below the body's origin its floor may be, in metres.
const DROP: f32 = 4.0;
const MOST_STRIDES: usize = 1000;

/// What a downward ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloorHit {
    Surface(Vec3),
    Character,
    /// The ray began inside a solid.
    Inside,
}

/// Visits points of the floor from below `from` toward `to`, and none if there is no floor there. `unit` is the length
/// of a metre, and `cast` gives the first thing that would stop the body on a ray between two points.
pub fn find_side_path(
    from: Vec3,
    to: Vec3,
    unit: f32,
    mut cast: impl FnMut(Vec3, Vec3) -> Option<FloorHit>,
    mut visit: impl FnMut(Vec3),
) {
    // The floor at a point, from a step above it to `depth` metres below.
    let mut floor = |point: Vec3, depth: f32| match cast(point + Vec3::Y * RISE * unit, point - Vec3::Y * depth * unit)?
    {
        FloorHit::Surface(position) => Some(position),
        // Somebody who stands there will have moved on, and has a floor.
        FloorHit::Character => Some(point),
        FloorHit::Inside => None,
    };
    let Some(mut here) = floor(from, DROP) else { return };
    visit(here);
    let stride = (STRIDE * unit).copysign(to.x - from.x);
    for _ in 0..MOST_STRIDES {
        let is_last = (to.x - here.x).abs() <= stride.abs();
        let x = if is_last { to.x } else { here.x + stride };
        // There must be floor half a stride further too, so that a guard does not stop on the very brink.
        let next = floor(here.with_x(x), RISE);
        let Some(next) = next.filter(|next| floor(next.with_x(x + 0.5 * stride), RISE).is_some()) else {
            return;
        };
        here = next;
        visit(here);
        if is_last {
            return;
        }
    }
}
