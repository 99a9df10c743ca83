//! The floor and the tally behind the coverage map.

use stealth_core::glam::{Affine3A, Vec3, vec3};
use stealth_core::level::{Coverage, Form, Scenery, Solid, Stance, Tile};
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Mirror, Open};
use stealth_core::sight::Surroundings;
use stealth_core::{Guard, Id, Pose, Target, World};

const HEIGHTS: [f32; 2] = [1.8, 1.0];
const GROUND: (Vec3, Vec3) = (vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0));
const LOW_WALL: (Vec3, Vec3) = (vec3(0.0, 0.7, -5.25), vec3(4.0, 1.4, 0.3));
const PILLAR: (Vec3, Vec3) = (vec3(5.0, 2.0, -7.0), vec3(2.0, 4.0, 2.0));

fn floor(boxes: &[(Vec3, Vec3)]) -> Vec<Tile> {
    let solid =
        |(centre, size): &(Vec3, Vec3)| Solid::new(0, Form::cuboid(*size / 2.0), Affine3A::from_translation(*centre));
    let scenery = Scenery::new(boxes.iter().filter_map(solid).collect());
    scenery.floor(&scenery.aabb().unwrap(), 0.5, HEIGHTS[1])
}

fn mirror(boxes: &[(Vec3, Vec3)]) -> Mirror {
    let mut mirror = Mirror::new(u32::MAX);
    boxes.iter().for_each(|(centre, size)| _ = mirror.insert(Collider::cuboid(*centre, *size)));
    mirror
}

fn guard(forward: Vec3) -> Guard {
    let mut guard = Guard::default();
    guard.set_eye(Pose::new(Vec3::Y * 1.6, forward, Vec3::Y).unwrap());
    guard
}

fn share(coverage: &Coverage, stance: Stance, x: f32, z: f32) -> f32 {
    coverage.shares(stance).find(|(tile, _)| tile.centre.distance(vec3(x, 0.0, z)) < 0.01).unwrap().1
}

#[test]
fn the_floor_has_storeys_but_no_wall_tops_and_no_gaps_too_low_to_enter() {
    let slab = |x, y| (vec3(x, y, 10.0), vec3(4.0, 0.2, 4.0));
    let tiles = floor(&[GROUND, LOW_WALL, PILLAR, slab(10.0, 2.9), slab(-10.0, 0.6)]);
    let heights = |x: f32, z: f32| -> Vec<i32> {
        let column = tiles.iter().filter(|tile| (tile.centre.x, tile.centre.z) == (x, z));
        column.map(|tile| (tile.centre.y * 10.0).round() as i32).collect()
    };
    assert_eq!(heights(0.25, 0.25), [0]);
    assert_eq!(heights(10.25, 10.25), [30, 0]);
    assert_eq!(heights(-10.25, 10.25), [7]);
    assert_eq!(heights(5.25, -7.25), [40]);
    assert_eq!(heights(0.25, -5.25), [0; 0]);
    assert_eq!(heights(0.25, -5.75), [0]);
}

#[test]
fn shares_go_by_time_stance_and_cover() {
    let boxes = [GROUND, LOW_WALL];
    let grass = |at: Vec3, stance| at.z > 8.0 && stance == Stance::Crouching;
    let mut coverage = Coverage::new(floor(&boxes), mirror(&boxes), HEIGHTS, grass);
    for forward in [Vec3::NEG_Z, Vec3::NEG_Z, Vec3::NEG_Z, Vec3::Z] {
        coverage.next_moment();
        coverage.watch(&guard(forward));
        coverage.watch(&guard(forward));
    }
    let both = |x, z| [Stance::Standing, Stance::Crouching].map(|stance| share(&coverage, stance, x, z));
    assert_eq!(both(0.25, -3.25), [0.75, 0.75]);
    assert_eq!(both(0.25, -6.25), [0.75, 0.0], "behind the low wall");
    assert_eq!(both(0.25, 9.25), [0.25, 0.0], "in the grass");
    assert_eq!(both(0.75, 0.25), [1.0, 1.0], "within the close distance");
    assert_eq!(both(9.25, 0.25), [0.0, 0.0]);
}

#[test]
fn the_map_agrees_with_a_running_world_on_every_tile() {
    let boxes = [GROUND, LOW_WALL, PILLAR];
    let watcher = guard(vec3(0.4, -0.1, -1.0));
    let mut coverage = Coverage::new(floor(&boxes), mirror(&boxes), HEIGHTS, |_, _| false);
    coverage.next_moment();
    coverage.watch(&watcher);
    for (stance, height) in [Stance::Standing, Stance::Crouching].into_iter().zip(HEIGHTS) {
        let mut world = World::default();
        let key = world.add_guard(watcher.clone());
        for (id, (tile, _)) in (1..).zip(coverage.shares(stance)) {
            let mut target = Target::new(Id(id), tile.centre);
            target.fit_points(
                tile.centre + Vec3::Y * height / 2.0,
                [Vec3::X * 0.4, Vec3::Y * height / 2.0, Vec3::Z * 0.4],
            );
            world.add_target(target);
        }
        let (obstacles, mut open) = (mirror(&boxes), Open);
        for _ in 0..4 {
            let mut around = Surroundings::new(&mut open);
            around.mirror = Some(&obstacles);
            world.guard_mut(key).unwrap().advance(0.1);
            world.look(0.1, &mut around);
        }
        let seen: Vec<u64> = world.guard(key).unwrap().tracks().map(|track| track.target.0).collect();
        let mapped: Vec<u64> = (1..).zip(coverage.shares(stance)).filter(|(_, it)| it.1 > 0.0).map(|it| it.0).collect();
        assert!(seen.len() > 400);
        assert_eq!(seen, mapped);
    }
}
