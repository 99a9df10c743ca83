use stealth_core::Vec3;
use stealth_core::cone::{Floor, Settings};
use stealth_core::glam::{Affine3A, Quat, Vec2};
use stealth_core::occluders::mirror::{Collider, Shape};

use crate::rig::*;

/// Checks that over a grid of points the fan is between 1 cm and `most` above what `floor` gives.
fn assert_lies_on(rig: &Rig, most: f32, floor: impl Fn(Vec2) -> Option<f32>) {
    let points = (0..60).flat_map(|row| (-6..=6).map(move |x| Vec2::new(x as f32 * 0.13, -1.03 - row as f32 * 0.21)));
    for (point, floor) in points.filter_map(|point| Some((point, floor(point)?))) {
        let (height, _) = rig.drawn_at(point).unwrap_or_else(|| panic!("nothing is drawn at {point}"));
        assert!((0.01..most).contains(&(height - floor)), "{height} over a floor of {floor} at {point}");
    }
}

fn settled(level: &[Collider], mirrored: u32, eye: Vec3) -> Rig {
    let mut rig = Rig::new(level, mirrored, &plain_view(), Settings::default());
    rig.settle(facing(eye, 0.0));
    rig
}

#[test]
fn with_no_floor_the_fan_stays_at_the_eye() {
    assert!(settled(&[], 0, EYE).cone.mesh().vertices().all(|vertex| vertex.position.y == EYE.y));
}

#[test]
fn walls_and_props_on_a_level_floor_add_no_triangles() {
    let level = [ground(), block(0.2, -4.0, [1.2, 1.0, 1.2]).turned(0.5), block(0.0, -8.0, [9.0, 1.2, 0.6])];
    let (rig, bare) = (settled(&level, 0, EYE), settled(&[ground()], 0, EYE));
    assert_lies_on(&rig, 0.05, |_| Some(0.0));
    assert_eq!(rig.cone.mesh().vertex_count(), bare.cone.mesh().vertex_count());
}

#[test]
fn the_fan_climbs_a_ramp_onto_a_platform() {
    let slope = Quat::from_rotation_x(0.25f32.atan());
    let middle = Vec3::new(0.0, 0.5, -5.3) - slope * Vec3::Y * 0.1;
    let ramp = Shape::cuboid(Vec3::new(2.0, 0.2, 17f32.sqrt()));
    let ramp = Collider::new(ramp, Affine3A::from_rotation_translation(slope, middle));
    for mirrored in [0, 1] {
        let rig = settled(&[ground(), ramp.clone(), block(0.0, -12.3, [8.0, 1.0, 10.0])], mirrored, EYE);
        assert_lies_on(&rig, 0.25, |point| Some(((-point.y - 3.3) / 4.0).clamp(0.0, 1.0)));
        assert_lies_on(&rig, 0.05, |point| (point.y < -8.5).then_some(1.0));
        assert!(rig.drawn_at(Vec2::new(3.0, -6.5)).is_some_and(|(height, _)| height < 0.05));
    }
}

#[test]
fn the_fan_clears_every_step_of_a_stair_both_ways() {
    for rise in [0.18, -0.18] {
        let height = |z: f32| ((-z - 3.0) / 0.3).ceil().clamp(0.0, 6.0) * rise;
        let slab = |near: f32, far: f32| {
            let centre = Vec3::new(0.0, height(near.midpoint(far)) - 2.0, near.midpoint(far));
            Collider::cuboid(centre, Vec3::new(40.0, 4.0, near - far))
        };
        let steps = (0..5).map(|step| slab(-3.0 - 0.3 * step as f32, -3.3 - 0.3 * step as f32));
        let level: Vec<_> = steps.chain([slab(10.0, -3.0), slab(-4.5, -30.0)]).collect();
        assert_lies_on(&settled(&level, 0, EYE), 0.45, |point| Some(height(point.y)));
    }
}

#[test]
fn the_fan_drops_over_a_ledge() {
    let rig = settled(&[ground(), block(0.0, 0.0, [20.0, 3.0, 10.0])], 0, EYE + Vec3::Y * 3.0);
    assert_lies_on(&rig, 0.05, |point| ((point.y + 5.0).abs() > 0.1).then_some(if point.y > -5.0 { 3.0 } else { 0.0 }));
}

#[test]
fn a_known_floor_costs_few_rays_and_a_changed_one_is_noticed() {
    let mut rig = settled(&[ground()], 0, EYE);
    let rays: usize = (0..300).map(|_| rig.look(facing(EYE, 0.0))).sum();
    assert!(rays < 300 * 42, "{rays} rays");
    rig.add(block(0.0, -10.0, [8.0, 0.8, 6.0]));
    (0..150).for_each(|_| _ = rig.look(facing(EYE, 0.0)));
    assert_lies_on(&rig, 0.05, |point| (-12.0..-8.0).contains(&point.y).then_some(0.8));
}

#[test]
fn floor_that_is_built_a_tick_late_is_found_at_once() {
    let mut rig = Rig::new(&[ground()], 0, &plain_view(), Settings::default());
    rig.look(facing(EYE, 0.0));
    rig.add(block(0.0, -10.0, [8.0, 0.8, 6.0]));
    rig.settle(facing(EYE, 0.0));
    assert_lies_on(&rig, 0.05, |point| (-12.0..-8.0).contains(&point.y).then_some(0.8));
}

#[test]
fn a_flat_fan_ignores_all_but_the_floor_under_the_eye() {
    let settings = Settings { floor: Floor::Flat, ..Settings::default() };
    let mut rig = Rig::new(&[ground(), block(0.0, -10.0, [8.0, 0.8, 6.0])], 0, &plain_view(), settings);
    assert!(rig.look(facing(EYE, 0.0)) <= 33);
    assert_lies_on(&rig, 0.05, |_| Some(0.0));
}
