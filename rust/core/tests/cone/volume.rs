use stealth_core::Vec3;
use stealth_core::cone::{Settings, Shape};
use stealth_core::glam::Quat;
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
