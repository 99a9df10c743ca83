use stealth_core::cone::{LowCover, Settings, Shape, Vertex, Work};
use stealth_core::glam::{Affine3A, Vec2};
use stealth_core::occluders::Mirror;
use stealth_core::occluders::mirror::{self, Collider, Identity, Piece, Replica};
use stealth_core::sight::View;
use stealth_core::{Pose, Vec3};

use crate::rig::*;

fn level() -> [Collider; 2] {
    [ground(), block(2.0, -8.0, [3.0, 3.0, 0.4])]
}

fn eye() -> Pose {
    facing(EYE, 0.0)
}

fn still(settings: Settings) -> Rig {
    let mut rig = Rig::new(&level(), 1, &plain_view(), settings);
    rig.settle(eye());
    assert!(rig.cone.was_kept());
    rig
}

fn mirror(rig: &mut Rig) -> &mut Mirror {
    rig.mirror.as_mut().unwrap()
}

fn rebuilds(rig: &mut Rig, ticks: usize) -> usize {
    let mut is_rebuilt = || {
        rig.look(eye());
        !rig.cone.was_kept()
    };
    (0..ticks).filter(|_| is_rebuilt()).count()
}

fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 1.5, z))
}

#[test]
fn a_still_cone_of_any_kind_is_not_rebuilt() {
    let plain = Settings::default();
    let banded = Settings { low_cover: LowCover::Height(1.0), ..plain };
    for settings in [plain, banded, Settings { adaptive: false, ..plain }, Settings { shape: Shape::Volume, ..plain }] {
        let mut rig = still(settings);
        assert_eq!(rebuilds(&mut rig, 400), 0);
        assert!(rig.cone.mesh().vertex_count() > 0);
    }
}

#[test]
fn a_thousand_doors_that_move_far_away_do_not_rebuild_it() {
    let mut rig = still(Settings::default());
    let doors: Vec<_> = (0..1000).map(|_| mirror(&mut rig).insert(block(40.0, 0.0, [1.0, 3.0, 0.1]))).collect();
    for tick in 0..20 {
        for (index, &door) in doors.iter().enumerate() {
            mirror(&mut rig).set_transform(door, at(30.0 + tick as f32, index as f32 * 0.2 - 100.0));
        }
        assert_eq!(rebuilds(&mut rig, 1), 0);
    }
}

#[test]
fn each_change_rebuilds_it_once() {
    let changes: [fn(&mut Rig); 7] = [
        |rig| _ = mirror(rig).insert(block(0.0, -14.0, [1.0, 3.0, 0.1])),
        |rig| _ = mirror(rig).insert(Collider::new(mirror::Shape::half_space(Vec3::Z, -9.0), Affine3A::IDENTITY)),
        |rig| rig.mirror = Some(mirror_of(&[ground(), block(-2.0, -8.0, [3.0, 3.0, 0.4])], 1)),
        |rig| rig.to_local = at(1.0, 0.0),
        |rig| rig.cone.configure(&View::default(), &Settings::default()),
        |rig| rig.cone.clear(),
        |rig| _ = rig.work(Work::Outline, facing(EYE, 1.0)),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut rig = still(Settings { floor: stealth_core::cone::Floor::Flat, ..Settings::default() });
        change(&mut rig);
        assert_eq!(rebuilds(&mut rig, 1), 1, "change {index}");
        rig.settle(eye());
        assert_eq!(rebuilds(&mut rig, 5), 0, "change {index}");
    }
}

#[test]
fn a_door_cuts_it_from_the_tick_it_comes_until_the_tick_it_goes() {
    let mut rig = still(Settings::default());
    let piece = Piece { shape: mirror::Shape::cuboid(Vec3::new(1.0, 3.0, 0.1)), local: Affine3A::IDENTITY, layers: 1 };
    let mut door = Replica::new(Identity::default(), at(90.0, 0.0));
    door.set(0, &[piece], mirror(&mut rig));
    let is_cut = |rig: &mut Rig| {
        rig.look(eye());
        rig.drawn_at(Vec2::new(0.01, -6.0)).is_none()
    };
    for (frame, cuts) in [(at(0.0, -3.0), true), (at(90.0, 0.0), false), (at(0.0, -3.0), true)] {
        door.set_frame(frame);
        while door.follow(mirror(&mut rig)).is_some() {}
        assert_eq!([is_cut(&mut rig), is_cut(&mut rig)], [cuts; 2]);
    }
    door.pop(0, mirror(&mut rig));
    assert!(!is_cut(&mut rig));
}

#[test]
fn it_is_rebuilt_while_the_host_has_a_say() {
    let changes: [fn(&mut Rig); 4] = [
        |rig| rig.mirror = None,
        |rig| mirror(rig).set_layers(2),
        |rig| rig.targets.push(Vec3::new(0.0, 1.0, -4.0)),
        |rig| {
            _ = mirror(rig).insert(Collider::new(mirror::Shape::unknown_within(-Vec3::ONE, Vec3::ONE), at(0.0, -5.0)))
        },
    ];
    for change in changes {
        let mut rig = still(Settings::default());
        change(&mut rig);
        assert_eq!(rebuilds(&mut rig, 10), 10);
    }
}

#[test]
fn it_comes_to_lie_on_a_changed_floor_as_a_new_cone_does() {
    let platform = block(0.0, -10.0, [8.0, 0.8, 6.0]);
    let mut rig = still(Settings::default());
    mirror(&mut rig).insert(platform.clone());
    assert!((2..20).contains(&rebuilds(&mut rig, 300)));
    let mut new = Rig::new(&[&level()[..], &[platform]].concat(), 1, &plain_view(), Settings::default());
    new.settle(eye());
    let vertices = |rig: &Rig| rig.cone.mesh().vertices().collect::<Vec<Vertex>>();
    assert_eq!(vertices(&rig), vertices(&new));
}

#[test]
fn a_kept_volume_still_finds_its_outline_when_asked() {
    let mut rig = still(Settings { shape: Shape::Volume, ..Settings::default() });
    rig.work(Work::Both, eye());
    assert!(!rig.cone.was_kept() && rig.outline().len() > 3);
}
