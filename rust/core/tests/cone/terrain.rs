use stealth_core::Vec3;
use stealth_core::cone::{LowCover, Settings};
use stealth_core::glam::Vec2;
use stealth_core::occluders::{Occluders, Ray};
use stealth_core::sight::{View, Zone};

use crate::rig::*;

/// As docs/cones.md states.
const MOST_TRIANGLES: usize = 16_384;

fn on_hills(distance: f32, angle: f32, mirrored: u32, settings: Settings) -> Rig {
    let mut rig = Rig::new(&[hills(512)], mirrored, &View::new([Zone::new(distance, angle, 0.0, 1.0)], 0.0), settings);
    for _ in 0..4 {
        rig.shared.lift_budget();
        rig.cone.request(stealth_core::cone::Work::Mesh, facing(EYE, 0.0), rig.to_local);
        let cones = std::slice::from_mut(&mut rig.cone);
        rig.shared.update(cones, rig.mirror.as_ref(), &mut rig.host, &mut stealth_core::Workers::new(1));
    }
    rig
}

/// How far the mesh is from the ground on average, along a line ahead.
fn mean_gap(rig: &mut Rig, length: f32) -> f32 {
    let gap = |step: u8| {
        let at = Vec3::new(0.3, 0.0, -1.0) * length * f32::from(step) / 20.0;
        let down = Ray { from: at + Vec3::Y * 9.0, to: at - Vec3::Y * 9.0, filter: rig.cone.settings().filter };
        (rig.drawn_at(Vec2::new(at.x, at.z)).unwrap().0 - rig.host.cast(&down).unwrap().position.y).abs()
    };
    (1..=20).map(gap).sum::<f32>() / 20.0
}

#[test]
fn a_usual_fan_follows_rough_terrain_well_within_the_cap() {
    let mut rig = on_hills(15.0, 90.0, 1, Settings::default());
    assert!(rig.cone.mesh().vertex_count() / 3 < MOST_TRIANGLES / 2);
    assert!(mean_gap(&mut rig, 14.0) < 0.06);
}

#[test]
fn a_huge_fan_is_simplified_to_the_cap_and_still_follows_the_hills() {
    let largest = Settings { resolution: 1024, low_cover: LowCover::Height(0.95), ..Settings::default() };
    for settings in [Settings::default(), largest, Settings { adaptive: false, ..largest }] {
        for (distance, angle, mirrored) in [(60.0, 90.0, 1), (500.0, 90.0, 1), (500.0, 360.0, 1), (500.0, 360.0, 0)] {
            let mut rig = on_hills(distance, angle, mirrored, settings);
            let (triangles, gap) = (rig.cone.mesh().vertex_count() / 3, mean_gap(&mut rig, 50.0));
            assert!(
                triangles <= MOST_TRIANGLES && gap < 0.12,
                "{distance} m, {angle}°: {triangles} triangles, {gap} m"
            );
        }
    }
}
