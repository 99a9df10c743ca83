//! The mirror's test of whether a body's way is empty.
#![cfg(feature = "host")]

use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, Quat};
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Filter, Mirror, Ray};

const FILTER: Filter = Filter { mask: 1, viewer: stealth_core::Id::NONE, areas: false };

#[test]
fn a_box_that_is_called_empty_holds_nothing_that_a_ray_finds() {
    let (mut random, mut mirror) = (fastrand::Rng::with_seed(1), Mirror::new(1));
    let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
    mirror.insert(Collider::cuboid(Vec3::NEG_Y * 0.5, Vec3::new(60.0, 1.0, 60.0)));
    for _ in 0..60 {
        let centre = Vec3::new(between(-15.0, 15.0), between(0.0, 3.0), between(-15.0, 15.0));
        mirror.insert(Collider::cuboid(centre, Vec3::new(between(0.1, 5.0), 1.0, 0.2)).turned(between(0.0, 3.0)));
    }
    let (half, mut empty) = (Vec3::new(1.0, 0.9, 0.35), 0);
    for _ in 0..1000 {
        let centre = Vec3::new(between(-15.0, 15.0), 0.92, between(-15.0, 15.0));
        let frame = Affine3A::from_rotation_translation(Quat::from_rotation_y(between(0.0, 6.0)), centre);
        if mirror.is_box_empty(&frame, half, FILTER) {
            empty += 1;
            let mut inside = || frame.transform_point3(half * Vec3::from([0; 3].map(|_| between(-1.0, 1.0))));
            assert!((0..60).all(|_| !mirror.blocks(&Ray { from: inside(), to: inside(), filter: FILTER }).found));
        }
    }
    assert!((500..950).contains(&empty), "{empty}");
}

#[test]
fn a_layer_that_is_not_mirrored_may_hold_anything() {
    assert!(Mirror::new(1).is_box_empty(&Affine3A::IDENTITY, Vec3::ONE, FILTER));
    assert!(!Mirror::new(1).is_box_empty(&Affine3A::IDENTITY, Vec3::ONE, Filter { mask: 3, ..FILTER }));
}
