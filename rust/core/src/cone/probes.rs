//! The rays with which a host looks for obstacles that its mirror lacks.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::DEPTH;
use super::{Cone, Floor, LowCover, Shape};
use crate::occluders::{Filter, Ray};
use crate::sight::Zone;

/// However short a zone, its rays are no further apart than this, in radians.
const COARSEST_STEP: f32 = TAU / 24.0;
/// In a fan that lies on a floor, one ray in this many has a second that slopes down to it.
const RAYS_PER_SLOPE: usize = 6;
/// How far below the eye such a ray ends, in metres.
const SLOPE_DEPTH: f32 = 2.0;

/// Gives rays through all that the cone covers, as close together as the first rays of a live one. `phase`, from 0 to
/// 1, shifts them by that share of their spacing.
pub fn probe_rays(cone: &Cone, phase: f32, mut cast: impl FnMut(Ray)) {
    let (eye, view, settings) = (cone.eye(), cone.view(), cone.settings());
    let (from, filter) = (eye.origin, settings.filter);
    let width = view.zones().first().map_or(0.0, |zone| 2.0 * zone.half_angle());
    let finest = width.clamp(0.01, FRAC_PI_2) / settings.resolution.saturating_sub(2).max(1) as f32;
    if settings.shape == Shape::Volume {
        for zone in view.zones() {
            let half_height = if zone.half_vertical() > 0.0 { zone.half_vertical() } else { zone.half_angle() };
            for pitch in spread(half_height.min(FRAC_PI_2), 2.0 * finest, phase, settings.resolution) {
                for yaw in spread(zone.half_angle(), 2.0 * finest, phase, settings.resolution) {
                    let toward = (eye.forward * yaw.x + eye.right() * yaw.y) * pitch.x + eye.up * pitch.y;
                    cast(Ray { from, to: from + toward * zone.distance(), filter });
                }
            }
        }
        return;
    }
    let floor = Filter { mask: settings.floor_mask, areas: false, ..filter };
    let has_floor = settings.floor != Floor::Ignore && floor.mask != 0;
    if has_floor {
        cast(Ray { from, to: from - Vec3::Y * DEPTH, filter: floor });
    }
    let low_mask = if let LowCover::Layers(mask) = settings.low_cover { mask } else { 0 };
    let heading = eye.forward.xz().normalize_or(Vec2::X);
    let reach_at = |angle: f32| {
        let zones = view.zones().iter().filter(|zone| angle <= zone.half_angle());
        zones.map(Zone::distance).fold(view.close_distance(), f32::max)
    };
    for (side, mut angle) in [(1.0, phase * finest), (-1.0, (1.0 - phase) * finest)] {
        let mut count = 0usize;
        while angle <= PI && reach_at(angle) > 0.0 {
            let level = heading.rotate(Vec2::from_angle(side * angle)) * reach_at(angle);
            let to = from + Vec3::new(level.x, 0.0, level.y);
            cast(Ray { from, to, filter: Filter { mask: filter.mask | low_mask, ..filter } });
            count += 1;
            if has_floor && count.is_multiple_of(RAYS_PER_SLOPE) {
                let filter = Filter { mask: filter.mask | floor.mask, ..filter };
                cast(Ray { from, to: to - Vec3::Y * SLOPE_DEPTH * settings.unit, filter });
            }
            let next = angle + (finest * view.reach() / reach_at(angle)).clamp(1e-3, COARSEST_STEP);
            // One ray goes straight back, where the two sides would leave a gap of up to two steps.
            angle = if side > 0.0 && angle < PI { next.min(PI) } else { next };
        }
    }
}

/// The cosines and sines of at most `most` angles from `-half` to `half`, about `step` apart.
fn spread(half: f32, step: f32, phase: f32, most: u32) -> impl Iterator<Item = Vec2> {
    let count = ((2.0 * half / step).ceil() as u32).clamp(1, most.max(1));
    (0..count).map(move |at| Vec2::from_angle(half * (2.0 * (at as f32 + phase) / count as f32 - 1.0)))
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::Pose;
    use crate::cone::{Settings, Work};
    use crate::occluders::Mirror;
    use crate::occluders::mirror::Collider;
    use crate::sight::View;

    fn finds(shape: Shape, centre: Vec3, side: f32, phase: f32) -> bool {
        let (mut cone, mut mirror, mut found) = (Cone::default(), Mirror::new(1), false);
        cone.configure(&View::new([Zone::new(10.0, 90.0, 0.0, 1.0)], 2.0), &Settings { shape, ..Settings::default() });
        cone.request(Work::Mesh, Pose::default(), Affine3A::IDENTITY);
        mirror.insert(Collider::cuboid(centre, Vec3::splat(side)));
        probe_rays(&cone, phase, |ray| found |= mirror.blocks(&ray).found);
        found
    }

    #[test]
    fn a_post_is_found_wherever_it_cuts_the_cone() {
        for phase in [0.0, 0.3, 0.99] {
            for degrees in -180..180 {
                let turn = Vec2::from_angle((degrees as f32).to_radians());
                let toward = Vec3::new(turn.y, 0.0, -turn.x);
                assert!(finds(Shape::Fan, toward * 1.7, 0.6, phase), "close by, at {degrees} degrees");
                if !(44..50).contains(&i32::abs(degrees)) {
                    assert_eq!(finds(Shape::Fan, toward * 9.5, 0.6, phase), degrees.abs() < 45, "at {degrees} degrees");
                }
            }
            assert!(finds(Shape::Fan, Vec3::NEG_Y * 20.0, 1.0, phase), "the floor");
            assert!(finds(Shape::Volume, Vec3::new(2.0, 3.0, -6.0), 1.0, phase));
        }
    }
}
