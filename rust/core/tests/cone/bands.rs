use stealth_core::Vec3;
use stealth_core::cone::{Floor, LowCover, Settings};
use stealth_core::glam::Vec2;
use stealth_core::occluders::mirror::Collider;
use stealth_core::sight::View;

use crate::rig::*;

#[test]
fn the_solid_band_is_where_a_crouching_head_is_seen() {
    for mirrored in [0, 1] {
        let (mut wrong, mut hidden, mut counted) = (0, 0, 0);
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut cover = |_| {
                let size = [1.0 + 3.0 * random.f32(), 0.6 + 1.3 * random.f32(), 0.5];
                block(random.f32() * 16.0 - 8.0, -2.5 - random.f32() * 10.0, size).turned(random.f32() * 3.0)
            };
            let level: Vec<_> = (0..6).map(&mut cover).chain([ground()]).collect();
            let settings = Settings { low_cover: LowCover::Height(1.0), ..Settings::default() };
            let mut rig = Rig::new(&level, mirrored, &View::default(), settings);
            rig.settle(facing(EYE, 0.0));
            let outline = rig.outline();
            for _ in 0..600 {
                let point = Vec2::new(random.f32() * 22.0 - 11.0, 2.0 - random.f32() * 17.0);
                if depth_in(&outline, point) > 0.15 && point.length() > 2.0 && point.x.abs() < -0.95 * point.y {
                    let (_, alpha) = rig.drawn_at(point).expect("the bands fill the outline");
                    let sees = rig.sees(Vec3::new(point.x, 1.0, point.y));
                    counted += 1;
                    hidden += usize::from(!sees);
                    wrong += usize::from(sees != (alpha == 255));
                }
            }
        }
        assert!(hidden > counted / 10 && wrong < counted / 50, "{wrong} wrong and {hidden} hidden of {counted}");
    }
}

#[test]
fn cover_on_its_own_layers_hides_all_the_way() {
    let level = [Collider { layers: 4, ..block(0.0, -5.0, [2.0, 3.0, 0.4]) }, block(0.0, -12.0, [1.0, 3.0, 0.4])];
    let settings = Settings { low_cover: LowCover::Layers(4), floor: Floor::Ignore, ..Settings::default() };
    for mirrored in [0, 5] {
        let mut rig = Rig::new(&level, mirrored, &View::default(), settings);
        rig.look(facing(EYE, 0.0));
        let alpha = |x, z| rig.drawn_at(Vec2::new(x, z)).map(|(_, alpha)| alpha);
        let found = [alpha(0.1, -4.0), alpha(0.1, -6.0), alpha(2.0, -14.0), alpha(4.0, -14.0), alpha(0.1, -14.0)];
        assert_eq!(found, [Some(255), Some(128), Some(128), Some(255), None]);
        assert_eq!([alpha(0.01, 1.5), alpha(-0.01, 1.5)], [Some(255); 2]);
    }
}
