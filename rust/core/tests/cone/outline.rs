use std::f32::consts::TAU;

use stealth_core::cone::{Cone, Cones, Settings, Work};
use stealth_core::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3Swizzles};
use stealth_core::occluders::mirror::Collider;
use stealth_core::sight::{View, Zone};
use stealth_core::{Vec3, Workers};

use crate::rig::*;

fn views() -> [View; 5] {
    let zone = |distance, angle| Zone::new(distance, angle, 0.0, 1.0);
    [
        plain_view(),
        View::default(),
        View::new([zone(20.0, 60.0), zone(10.0, 180.0)], 2.0),
        View::new([zone(12.0, 360.0)], 0.0),
        View::new([Zone::new(15.0, 250.0, 40.0, 1.0)], 0.0),
    ]
}

/// The share of points, more than `margin` from the outline, on which it and the sight rule disagree.
fn disagreement(mirrored: u32, margin: f32) -> f32 {
    let (mut wrong, mut counted, mut seen) = (0, 0, 0);
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let view = &views()[seed as usize % 5];
        let mut rig = Rig::new(&scattered(&mut random), mirrored, view, on_layers(3));
        let mut tilt = || if seed % 3 == 0 { random.f32() - 0.5 } else { 0.0 };
        let (pitch, roll) = (tilt(), tilt());
        rig.look(turned(EYE, Quat::from_euler(EulerRot::YXZ, random.f32() * TAU, pitch, roll)));
        let outline = rig.outline();
        for _ in 0..1000 {
            let point = Vec2::from_angle(random.f32() * TAU) * random.f32().sqrt() * view.reach() * 1.05;
            let depth = depth_in(&outline, point);
            if depth.abs() > margin {
                let sees = rig.sees(Vec3::new(point.x, EYE.y, point.y));
                counted += 1;
                seen += usize::from(sees);
                wrong += usize::from(sees != (depth > 0.0));
            }
        }
    }
    assert!(seen > counted / 10, "only {seen} of {counted} points were in sight");
    wrong as f32 / counted as f32
}

#[test]
fn an_exact_outline_is_the_sight_rule() {
    assert_eq!(disagreement(3, 0.03), 0.0);
}

#[test]
fn an_adaptive_outline_is_the_sight_rule_to_two_centimetres() {
    for mirrored in [0, 1] {
        let share = disagreement(mirrored, 0.02);
        assert!(share < 0.001, "{share} disagree with layers {mirrored} mirrored");
    }
}

#[test]
fn an_adaptive_outline_takes_few_rays() {
    let settings = Settings { floor_mask: 0, ..on_layers(3) };
    let rays = |level: &[Collider]| Rig::new(level, 0, &plain_view(), settings).look(facing(EYE, 0.1));
    assert!(rays(&[]) <= 32);
    assert!(rays(&[block(0.0, -5.0, [40.0, 3.0, 0.4])]) <= 32);
    let total: usize = (0..100).map(|seed| rays(&scattered(&mut fastrand::Rng::with_seed(seed)))).sum();
    assert!(total < 100 * 72, "{total} rays for 100 cones");
}

#[test]
fn an_exact_outline_asks_the_host_nothing_and_has_only_corners() {
    let tiles: Vec<_> = (-20..20).map(|x| block(x as f32 * 0.7, -5.0, [0.7, 3.0, 0.4])).collect();
    let mut rig = Rig::new(&tiles, 1, &plain_view(), Settings::default());
    assert_eq!(rig.look(facing(EYE, 0.0)), 0);
    let expected = [Vec2::ZERO, Vec2::new(-4.8, -4.8), Vec2::new(4.8, -4.8)];
    assert_eq!(rig.outline().len(), 3, "{:?}", rig.outline());
    assert!(rig.outline().iter().zip(expected).all(|(point, expected)| point.distance(expected) < 1e-3));
}

#[test]
fn a_plain_outline_casts_exactly_its_resolution() {
    for view in views() {
        let settings = Settings { adaptive: false, resolution: 17, floor_mask: 0, ..Settings::default() };
        assert_eq!(Rig::new(&[], 0, &view, settings).look(facing(EYE, 0.0)), 17);
    }
    let mut rig = Rig::new(&[], 0, &plain_view(), Settings { adaptive: false, resolution: 3, ..Settings::default() });
    rig.look(facing(EYE, 0.0));
    let side = 15.0 * 0.5f32.sqrt();
    let expected = [Vec2::ZERO, Vec2::new(-side, -side), Vec2::new(0.0, -15.0), Vec2::new(side, -side)];
    assert_eq!(rig.outline().len(), 4);
    assert!(rig.outline().iter().zip(expected).all(|(point, expected)| point.distance(expected) < 1e-3));
}

#[test]
fn a_shadow_stays_on_its_corner_while_the_eye_turns_and_walks() {
    let corner = Vec2::new(1.0, -4.8);
    for mirrored in [0, 1] {
        let mut rig = Rig::new(&[block(4.0, -5.0, [6.0, 3.0, 0.4])], mirrored, &plain_view(), Settings::default());
        for step in 0..400 {
            let eye = EYE + Vec3::X * (1.2 + step as f32 * 0.002);
            rig.look(facing(eye, step as f32 * 0.001));
            let on_the_edge = eye.xz() + (corner - eye.xz()).normalize() * 14.5;
            for point in [corner, on_the_edge] {
                assert!(depth_in(&rig.outline(), point).abs() < 0.005, "step {step}, mirrored {mirrored}");
            }
        }
    }
}

#[test]
fn a_thin_pole_always_casts_a_shadow_when_mirrored_and_once_met_when_live() {
    for mirrored in [0, 1] {
        let mut rig = Rig::new(&[block(0.3, -10.0, [0.05, 3.0, 0.05])], mirrored, &plain_view(), Settings::default());
        let mut met = mirrored != 0;
        for step in 0..300 {
            let eye = EYE + Vec3::X * step as f32 * 0.005;
            rig.look(facing(eye, step as f32 * 0.001));
            let shaded = depth_in(&rig.outline(), eye.xz().lerp(Vec2::new(0.3, -10.0), 1.3)) < 0.0;
            assert!(shaded || !met, "step {step}, mirrored {mirrored}");
            met |= shaded;
        }
        assert!(met);
    }
}

#[test]
fn a_doorway_narrower_than_the_rays_is_found_between_two_walls() {
    let level = [block(-4.8, -10.0, [10.0, 3.0, 0.05]), block(5.32, -10.0, [10.0, 3.0, 0.05])];
    let mut rig = Rig::new(&level, 0, &plain_view(), Settings { resolution: 8, ..Settings::default() });
    rig.look(facing(EYE, 0.0));
    assert!(depth_in(&rig.outline(), Vec2::new(0.26, -10.0) * 1.3) > 0.05);
}

#[test]
fn a_ray_goes_toward_each_target_and_may_be_cut_by_it() {
    let level = [Collider { layers: TARGETS, ..block(1.0, -12.0, [0.3, 1.8, 0.3]) }];
    for mirrored in [0, 1] {
        let mut rig = Rig::new(&level, mirrored, &plain_view(), Settings { resolution: 4, ..Settings::default() });
        let behind = Vec2::new(1.0, -12.0) * 1.2;
        rig.look(facing(EYE, 0.0));
        assert!(depth_in(&rig.outline(), behind) > 0.0);
        rig.targets.push(Vec3::new(1.0, 0.0, -12.0));
        rig.look(facing(EYE, 0.0));
        assert!(depth_in(&rig.outline(), behind) < -0.1);
    }
}

#[test]
fn an_eye_that_slides_into_a_wall_never_sees_through_it() {
    for (mirrored, adaptive) in [(0, false), (0, true), (1, true)] {
        for view in views() {
            let settings = Settings { adaptive, ..Settings::default() };
            let mut rig = Rig::new(&[block(0.0, -0.5, [100.0, 3.0, 1.0])], mirrored, &view, settings);
            for (step, gap) in (0..60).map(|step| 0.15 * 0.7f32.powi(step)).chain([0.0, -0.1]).enumerate() {
                rig.look(facing(EYE + Vec3::Z * gap, step as f32 * 0.37));
                assert!(rig.cone.mesh().vertices().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()));
                let through =
                    rig.outline().into_iter().find(|point| !point.is_finite() || point.y < gap.min(0.0) - 0.02);
                assert_eq!(through, None, "gap {gap}, mirrored {mirrored}, adaptive {adaptive}, {view:?}");
            }
        }
    }
}

#[test]
fn a_view_of_nothing_has_an_outline_with_no_area() {
    let down = turned(EYE, Quat::from_rotation_x(-1.2));
    for (distance, angle, eye) in [(0.0, 90.0, facing(EYE, 0.0)), (15.0, 0.0, facing(EYE, 0.0)), (15.0, 90.0, down)] {
        for adaptive in [false, true] {
            let view = View::new([Zone::new(distance, angle, 0.0, 1.0)], 0.0);
            let mut rig = Rig::new(&[ground()], 0, &view, Settings { adaptive, ..Settings::default() });
            rig.look(eye);
            assert!(rig.outline().iter().all(|&point| point == Vec2::ZERO));
            assert_eq!(rig.cone.mesh().vertex_count(), 0);
        }
    }
}

#[test]
fn the_mesh_faces_up_and_maps_the_view_even_when_mirrored() {
    for scale in [Vec3::ONE, Vec3::new(-2.0, 1.0, 3.0)] {
        let mut rig = Rig::new(&[], 0, &View::default(), Settings::default());
        rig.to_local = Affine3A::from_scale(scale);
        rig.look(facing(EYE, 0.0));
        let vertices: Vec<_> = rig.cone.mesh().vertices().collect();
        assert!(!vertices.is_empty());
        for triangle in vertices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner].position);
            assert!((c - a).cross(b - a).y > 0.0);
        }
        assert!(vertices.iter().all(|vertex| ((vertex.position / scale).xz() / 30.0 + 0.5).distance(vertex.uv) < 1e-5));
    }
}

#[test]
fn threads_change_nothing() {
    let meshes = |threads: usize| {
        let mut random = fastrand::Rng::with_seed(7);
        let level = [scattered(&mut random), vec![ground()]].concat();
        let mut rig = Rig::new(&level, 1, &plain_view(), Settings::default());
        let mut cones: Vec<Cone> = (0..400).map(|_| Cone::default()).collect();
        let (mut shared, mut workers) = (Cones::default(), Workers::new(threads));
        for _ in 0..3 {
            for (index, cone) in cones.iter_mut().enumerate() {
                cone.configure(&View::default(), &on_layers(if index % 10 == 0 { 3 } else { 1 }));
                let eye = EYE + Vec3::new(random.f32(), 0.0, random.f32()) * 20.0;
                cone.request(Work::Mesh, facing(eye, random.f32() * TAU), Affine3A::IDENTITY);
            }
            shared.advance(&cones, rig.mirror.as_ref(), &mut rig.host);
            shared.update(&mut cones, rig.mirror.as_ref(), &mut rig.host, &mut workers);
        }
        assert_eq!(workers.started(), threads - 1);
        cones.iter().map(|cone| cone.mesh().position_bytes().to_vec()).collect::<Vec<_>>()
    };
    assert!(meshes(1) == meshes(3));
}
