//! Objects of many pieces.

use stealth_core::glam::{Affine3A, Vec3};
use stealth_core::occluders::mirror::{Identity, Piece, Replica, Shape, weld};
use stealth_core::occluders::{Answer, Filter, Mirror, Ray};

fn piece(shape: Shape, center: Vec3) -> Piece {
    Piece { shape, local: Affine3A::from_translation(center), layers: 1 }
}

/// A short ray into a point.
fn probe(mirror: &Mirror, point: Vec3) -> (bool, u32) {
    let ray = Ray { from: point + Vec3::splat(0.01), to: point, filter: Filter { mask: 1, ..Filter::default() } };
    let Answer { found, live_mask } = mirror.blocks(&ray);
    (found, live_mask)
}

#[test]
fn welding_keeps_the_space_that_is_filled() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cells: Vec<Vec3> =
        (0..512).map(|i| Vec3::new((i % 16) as f32, (i / 256) as f32, (i / 16 % 16) as f32)).collect();
    let filled: Vec<bool> = cells.iter().map(|_| rng.f32() < 0.8).collect();
    let cubes =
        cells.iter().zip(&filled).filter(|cell| *cell.1).map(|(&cell, _)| piece(Shape::cuboid(Vec3::ONE), cell));
    let mut pieces: Vec<Piece> = cubes.collect();
    let before = pieces.len();
    weld(&mut pieces);
    assert!(pieces.len() * 3 < before);
    let mut mirror = Mirror::new(1);
    Replica::new(Identity::default(), Affine3A::IDENTITY).set(0, &pieces, &mut mirror);
    for (&cell, filled) in cells.iter().zip(filled) {
        assert_eq!([-0.45, 0.45].map(|offset| probe(&mirror, cell + offset).0), [filled; 2]);
    }
}

#[test]
fn welding_leaves_gaps_other_layers_and_turned_boxes() {
    let cube = |x: f32| piece(Shape::cuboid(Vec3::ONE), Vec3::X * x);
    let turned = Piece { local: cube(1.0).local * Affine3A::from_rotation_y(0.1), ..cube(1.0) };
    for (other, count) in [(cube(1.0), 1), (cube(1.01), 2), (Piece { layers: 2, ..cube(1.0) }, 2), (turned, 2)] {
        let mut pieces = vec![cube(0.0), other];
        weld(&mut pieces);
        assert_eq!(pieces.len(), count);
    }
}

#[test]
fn an_unchanged_slot_costs_nothing_and_a_move_reaches_every_slot() {
    let mut mirror = Mirror::new(1);
    let mut replica = Replica::new(Identity::default(), Affine3A::IDENTITY);
    let balls = [0.0, 3.0].map(|x| [piece(Shape::sphere(1.0), Vec3::X * x)]);
    assert_eq!([0, 1, 1].map(|slot| replica.set(slot, &balls[slot], &mut mirror)), [1, 1, 0]);
    replica.set_frame(Affine3A::from_translation(Vec3::Z * 50.0));
    while replica.follow(&mut mirror).is_some() {}
    assert!(probe(&mirror, Vec3::new(3.0, 0.0, 50.0)).0 && probe(&mirror, Vec3::Z * 50.0).0);
    while replica.pop(0, &mut mirror).is_some() {}
    assert!(mirror.is_empty() && replica.is_empty());
}

#[test]
fn a_body_is_left_to_the_host_while_its_scale_is_one_that_the_host_cannot_apply() {
    let mut mirror = Mirror::new(1);
    let mut replica = Replica::new(Identity { rigid_shapes: true, ..Identity::default() }, Affine3A::IDENTITY);
    replica.set(0, &[piece(Shape::sphere(1.0), Vec3::ZERO)], &mut mirror);
    replica.set(1, &[piece(Shape::cuboid(Vec3::ONE), Vec3::X * 9.0)], &mut mirror);
    for (scale, expected) in [(Vec3::new(1.0, 2.0, 1.0), (false, 1)), (Vec3::ONE, (true, 0))] {
        replica.set_frame(Affine3A::from_scale(scale));
        while replica.follow(&mut mirror).is_some() {}
        assert_eq!([Vec3::ZERO, Vec3::X * 9.0].map(|point| probe(&mirror, point)), [expected; 2]);
    }
}
