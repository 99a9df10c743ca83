use stealth_core::Vec3;
use stealth_core::cone::{Settings, Shape, Vertex};
use stealth_core::glam::{Affine3A, Quat};
use stealth_core::occluders::mirror::{Collider, SurfaceBuilder};
use stealth_core::occluders::{Hit, Ray};
use stealth_core::sight::{View, Zone};

use crate::rig::*;

#[test]
fn a_volume_fills_its_zone_and_stops_at_the_world() {
    let eye = turned(Vec3::Y * 5.0, Quat::from_rotation_x(-0.8));
    for vertical in [0.0, 30.0] {
        let view =
            |slack: f32| View::new([Zone::new(15.0 + slack, 60.0 + slack, vertical * (1.0 + slack / 30.0), 1.0)], 0.0);
        let settings = Settings { shape: Shape::Volume, ..Settings::default() };
        let mut rig = Rig::new(&[ground(), block(0.0, -9.0, [40.0, 9.0, 2.0])], 0, &view(0.0), settings);
        rig.look(eye);
        let ends = rig.cone.mesh().vertices().map(|vertex| vertex.position).filter(|&end| end != eye.origin);
        let ends: Vec<_> = ends.collect();
        assert!(ends.iter().all(|&end| view(1.0).contains(&eye, end)));
        assert!(ends.iter().any(|&end| !view(-1.0).contains(&eye, end)));
        assert!(
            ends.iter().all(|end| (0.0..0.05).contains(&end.y.min(end.z + 8.0))),
            "each lies on the floor or the wall"
        );
    }
}

/// The share of some directions in which the lit part of the mesh is not where a ray ends, and the most rays cast.
fn wrong_share(level: &[Collider], adaptive: bool) -> (f32, usize) {
    let view = |angle: f32| View::new([Zone::new(15.0, angle, 0.0, 1.0)], 0.0);
    let settings = Settings { shape: Shape::Volume, adaptive, ..on_layers(3) };
    let (mut rig, truth) = (Rig::new(level, 0, &view(70.0), settings), mirror_of(level, 3));
    let mut random = fastrand::Rng::with_seed(7);
    let (mut wrong, mut tried, mut most_rays) = (0, 0, 0);
    for turn in 0..24 {
        let eye = turned(Vec3::Y * 4.0, Quat::from_rotation_y(turn as f32 * 0.26) * Quat::from_rotation_x(-0.5));
        most_rays = most_rays.max(rig.look(eye));
        let corners: Vec<_> = rig.cone.mesh().vertices().map(|vertex| vertex.position).collect();
        let far_end = corners.chunks(3).filter(|triangle| triangle[0] != eye.origin).flatten().copied().collect();
        let drawn = mirror_of(&[Collider::new(SurfaceBuilder::mesh(far_end, true).finish(), Affine3A::IDENTITY)], 1);
        for _ in 0..2000 {
            let toward = (eye.forward + Vec3::from([(); 3].map(|()| random.f32() * 1.6 - 0.8))).normalize();
            if view(66.0).contains(&eye, eye.origin + toward) {
                let ray = |length| Ray { from: eye.origin, to: eye.origin + toward * length, filter: settings.filter };
                let real = truth.cast(&ray(15.0)).found.map_or(ray(15.0).to, |hit| hit.position);
                let is_near = |hit: Hit| hit.position.distance(real) < 0.3;
                wrong += usize::from(!drawn.cast(&ray(16.0)).found.is_some_and(is_near));
                tried += 1;
            }
        }
    }
    (wrong as f32 / tried as f32, most_rays)
}

#[test]
fn an_adaptive_volume_has_clean_edges_with_no_more_rays() {
    for seed in 0..4 {
        let mut level = scattered(&mut fastrand::Rng::with_seed(seed));
        level.push(ground());
        let ((plain, plain_rays), (adaptive, rays)) = (wrong_share(&level, false), wrong_share(&level, true));
        assert!(adaptive < 0.07 && adaptive < plain / 3.0, "{adaptive} is wrong, and {plain} without");
        assert!(rays <= plain_rays, "{rays} rays against {plain_rays}");
    }
}

#[test]
fn a_volume_is_finite_whatever_its_zones_and_wherever_its_eye() {
    let mut level = scattered(&mut fastrand::Rng::with_seed(5));
    level.extend([ground(), block(0.0, 0.0, [2.0, 2.0, 2.0])]);
    for (angle, vertical) in [(0.01, 0.0), (179.0, 0.0), (350.0, 0.0), (360.0, 0.0), (360.0, 30.0), (360.0, 180.0)] {
        for (resolution, height) in [(2, 3.0), (32, 1.0), (32, 2.0), (1024, 3.0)] {
            let view = View::new([Zone::new(15.0, angle, vertical, 1.0), Zone::new(6.0, 90.0, 20.0, 1.0)], 2.0);
            let mut rig = Rig::new(&level, 3, &view, Settings { shape: Shape::Volume, resolution, ..on_layers(3) });
            rig.look(facing(Vec3::Y * height, 0.3));
            let is_in_reach = |vertex: Vertex| vertex.position.distance(rig.eye.origin) < 15.2 && vertex.uv.is_finite();
            assert!(rig.cone.mesh().vertices().all(is_in_reach), "{angle} by {vertical}, {resolution}, at {height}");
        }
    }
}
