//! The geometry behind the level builder.

use stealth_core::glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};
use stealth_core::level::{Aabb, Bounds, Edge, Form, Scatter, Scenery, Solid, Walkable, align, distribute};

const LEVEL: usize = 1000;

fn at(position: Vec3) -> Affine3A {
    Affine3A::from_translation(position)
}

fn solid(owner: usize, form: Form, transform: Affine3A) -> Solid {
    Solid::new(owner, form, transform).unwrap()
}

fn cube(owner: usize, position: Vec3) -> Solid {
    solid(owner, Form::cuboid(Vec3::splat(0.5)), at(position))
}

fn prop(position: Vec3) -> Bounds {
    Bounds { local: Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.5)), transform: at(position) }
}

/// The same box as a cuboid, a hull and a mesh.
fn box_forms(half: Vec3) -> [Form; 3] {
    let (vertices, indices) = Aabb::from_half_extents(Vec3::ZERO, half).to_trimesh();
    let corners: Vec<Vec3> = indices.iter().flat_map(|[a, b, c]| [a, c, b].map(|i| vertices[*i as usize])).collect();
    [Form::cuboid(half), Form::hull(&vertices).unwrap(), Form::triangles(&corners).unwrap()]
}

fn floor() -> Solid {
    solid(LEVEL, Form::cuboid(vec3(500.0, 0.5, 500.0)), at(Vec3::NEG_Y * 0.5))
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.distance(expected) < 5e-4, "expected {expected}, got {actual}");
}

fn dropped(solids: Vec<Solid>, prop: Bounds) -> Option<Vec3> {
    Some(Scenery::new(solids).drop_all(&[prop], false)[0]?.origin())
}

fn depth(a: Solid, b: Solid) -> Option<f32> {
    Scenery::new(vec![a, b]).overlaps().first().map(|overlap| overlap.depth)
}

#[test]
fn a_prop_rests_on_any_kind_of_floor_from_above_or_half_sunk() {
    for form in box_forms(vec3(500.0, 0.5, 500.0)) {
        for height in [40.0, 0.5, 0.0] {
            let floor = solid(LEVEL, form.clone(), at(Vec3::NEG_Y * 0.5));
            assert_near(dropped(vec![floor], prop(vec3(3.0, height, 7.0))).unwrap(), vec3(3.0, 0.5, 7.0));
        }
    }
}

#[test]
fn a_point_does_not_slip_between_two_triangles() {
    let [.., mesh] = box_forms(vec3(5.0, 0.5, 5.0));
    let point = Bounds { local: Aabb::new(Vec3::ZERO, Vec3::ZERO), transform: at(Vec3::Y * 3.0) };
    assert_near(dropped(vec![solid(LEVEL, mesh, Affine3A::IDENTITY)], point).unwrap(), Vec3::Y * 0.5);
}

#[test]
fn a_prop_rests_on_round_shapes() {
    for form in [Form::ball(1.0), Form::capsule(0.3, 2.0), Form::cylinder(0.3, 2.0)] {
        let rest = dropped(vec![solid(LEVEL, form, Affine3A::IDENTITY)], prop(vec3(0.2, 9.0, 0.1)));
        assert_near(rest.unwrap(), vec3(0.2, 1.5, 0.1));
    }
}

#[test]
fn a_corner_catches_a_ledge_but_a_flush_wall_does_not() {
    for form in box_forms(Vec3::splat(0.5)) {
        let scenery = || vec![floor(), solid(LEVEL, form.clone(), at(vec3(1.0, 0.5, 0.0)))];
        assert_near(dropped(scenery(), prop(vec3(0.05, 5.0, 0.0))).unwrap(), vec3(0.05, 1.5, 0.0));
        assert_near(dropped(scenery(), prop(vec3(0.0, 5.0, 0.0))).unwrap(), vec3(0.0, 0.5, 0.0));
        assert_near(dropped(scenery(), prop(vec3(0.05, 0.5, 0.0))).unwrap(), vec3(0.05, 0.5, 0.0));
    }
}

#[test]
fn nothing_below_means_no_move() {
    assert_eq!(dropped(vec![], prop(Vec3::ZERO)), None);
    assert_eq!(dropped(vec![cube(LEVEL, Vec3::Y)], prop(Vec3::ZERO)), None);
}

#[test]
fn props_stack_whatever_their_order() {
    let spots = [Vec3::Y * 9.0, Vec3::Y * 3.0, Vec3::Y * 3.0];
    let solids = spots.iter().enumerate().map(|(owner, spot)| cube(owner, *spot)).chain([floor()]).collect();
    let rested = Scenery::new(solids).drop_all(&spots.map(prop), false);
    for (rest, height) in rested.iter().zip([2.5, 0.5, 1.5]) {
        assert_near(rest.unwrap().origin(), Vec3::Y * height);
    }
}

#[test]
fn a_prop_lies_flat_on_a_slope_over_its_own_spot() {
    let turn = Quat::from_rotation_z(0.4);
    for form in box_forms(vec3(10.0, 0.5, 10.0)) {
        let mut scenery = Scenery::new(vec![solid(LEVEL, form, Affine3A::from_quat(turn))]);
        let standing =
            Bounds { local: Aabb::new(vec3(-1.0, 0.0, -0.3), vec3(1.0, 2.0, 0.3)), ..prop(vec3(2.0, 9.0, 1.0)) };
        let rest = scenery.drop_all(&[standing], true)[0].unwrap();
        assert_near(rest.transform.y_axis.into(), turn * Vec3::Y);
        assert_near(rest.origin(), vec3(2.0, 2.0 * 0.4f32.tan() + 0.5 / 0.4f32.cos(), 1.0));
    }
}

#[test]
fn a_snap_takes_the_nearer_side_and_slides_over_the_floor() {
    let scenery = || Scenery::new(vec![floor(), cube(LEVEL, vec3(5.0, 0.5, 0.0)), cube(LEVEL, vec3(-3.0, 0.5, 0.0))]);
    let snapped = |x: f32| scenery().snap_all(&[prop(vec3(x, 0.5, 0.0))], Vec3::X)[0].unwrap().origin();
    assert_near(snapped(0.0), vec3(-2.0, 0.5, 0.0));
    assert_near(snapped(2.0), vec3(4.0, 0.5, 0.0));
    assert_near(snapped(4.3), vec3(4.0, 0.5, 0.0));
    assert_near(scenery().slide_all(&[prop(Vec3::Y * 0.5)], Vec3::X)[0].unwrap().origin(), vec3(4.0, 0.5, 0.0));
    assert_eq!(scenery().snap_all(&[prop(Vec3::Y * 0.5)], Vec3::Z), [None]);
}

fn spans(spans: &[(f32, f32)]) -> Vec<Aabb> {
    spans.iter().map(|(low, high)| Aabb::new(Vec3::Z * *low, Vec3::Z * *high)).collect()
}

#[test]
fn align_goes_by_the_box_round_all() {
    let boxes = spans(&[(0.0, 2.0), (6.0, 10.0)]);
    assert_eq!(align(&boxes, 2, Edge::Minimum), [0.0, -6.0]);
    assert_eq!(align(&boxes, 2, Edge::Centre), [4.0, -3.0]);
    assert_eq!(align(&boxes, 2, Edge::Maximum), [8.0, 0.0]);
}

#[test]
fn distribute_keeps_the_ends() {
    let boxes = spans(&[(10.0, 16.0), (0.0, 2.0), (2.0, 4.0)]);
    assert_eq!(distribute(&boxes, 2, false), [0.0, 0.0, 4.0]);
    assert_eq!(distribute(&boxes, 2, true), [0.0, 0.0, 3.0]);
    assert_eq!(distribute(&boxes[..1], 2, true), [0.0]);
}

#[test]
fn boxes_of_any_form_overlap_by_their_depth_and_may_touch() {
    for origin in [Vec3::ZERO, vec3(4000.1, 30.0, -2500.7)] {
        for (a, ours) in box_forms(Vec3::splat(0.5)).into_iter().enumerate() {
            for (b, theirs) in box_forms(Vec3::splat(0.5)).into_iter().enumerate() {
                let apart = |x: f32| {
                    depth(solid(0, ours.clone(), at(origin)), solid(1, theirs.clone(), at(origin + Vec3::X * x)))
                };
                assert_eq!(apart(1.0), None, "forms {a} and {b}");
                for x in [0.75, 0.0] {
                    assert!(apart(x).is_some_and(|depth| (depth + x - 1.0).abs() < 2e-3), "{a}, {b}: {:?}", apart(x));
                }
            }
        }
    }
}

#[test]
fn shapes_whose_boxes_meet_need_not_overlap() {
    let ball = |owner, position| solid(owner, Form::ball(0.5), at(position));
    assert_eq!(depth(ball(0, Vec3::ZERO), ball(1, vec3(0.8, 0.8, 0.0))), None);
    let turned = |owner, x| {
        let place = Affine3A::from_rotation_y(0.7) * at(Vec3::X * x);
        solid(owner, Form::cuboid(Vec3::splat(0.5)), place)
    };
    assert_eq!(depth(turned(0, 0.0), turned(1, 1.0)), None);
}

#[test]
fn round_shapes_rest_on_a_large_floor_and_meet_their_duplicates() {
    for form in [Form::ball(1.0), Form::capsule(0.3, 2.0), Form::cylinder(0.3, 2.0)] {
        for step in 0..200 {
            let spot = vec3(step as f32 * 2.3 - 200.0, 1.0, step as f32 * -1.7);
            let placed = |owner, sunk: f32| solid(owner, form.clone(), at(spot - Vec3::Y * sunk));
            assert_eq!(depth(floor(), placed(0, 0.0)), None);
            let sunk = depth(floor(), placed(0, 0.05));
            assert!(sunk.is_some_and(|depth| (depth - 0.05).abs() < 1e-3), "{sunk:?} at {spot}");
            assert!(depth(placed(0, 0.0), placed(1, 0.0)).is_some_and(|depth| depth > 0.59));
        }
    }
}

#[test]
fn a_crate_inside_a_closed_mesh_overlaps_it() {
    let [.., mesh] = box_forms(Vec3::splat(3.0));
    assert_eq!(depth(solid(0, mesh, Affine3A::IDENTITY), cube(1, vec3(1.0, 0.2, 0.1))), Some(2.5));
}

#[test]
fn uneven_scale_counts_and_an_owner_never_overlaps_itself() {
    let long = || solid(0, Form::ball(0.5), Affine3A::from_scale(vec3(4.0, 1.0, 1.0)));
    assert!(depth(long(), cube(1, Vec3::X * 2.4)).is_some_and(|depth| (depth - 0.1).abs() < 1e-3));
    assert_eq!(depth(long(), cube(1, Vec3::Z * 1.1)), None);
    assert_eq!(depth(long(), cube(0, Vec3::ZERO)), None);
}

#[test]
fn broken_input_makes_no_solid() {
    assert!(Solid::new(0, Form::ball(1.0), Affine3A::from_scale(Vec3::X)).is_none());
    assert!(Solid::new(0, Form::ball(f32::NAN), Affine3A::IDENTITY).is_none());
    assert!(Form::triangles(&[Vec3::ZERO, Vec3::X, Vec3::NAN]).is_none());
    for points in [vec![], vec![Vec3::ONE; 5], vec![Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]] {
        assert!(Form::hull(&points).is_none());
    }
}

#[test]
fn scatter_is_seeded_spaced_grounded_and_clear_of_walls() {
    let area = Aabb::new(vec3(-10.0, 0.0, -10.0), vec3(10.0, 2.0, 10.0));
    let run = |seed, count| {
        let settings =
            Scatter { area, count, spacing: 2.0, seed, turn: 360.0, min_scale: 0.5, max_scale: 1.5, to_slope: false };
        let wall = solid(LEVEL, Form::cuboid(vec3(2.0, 10.0, 20.0)), Affine3A::IDENTITY);
        settings.run(&[prop(Vec3::ZERO); 2], &mut Scenery::new(vec![floor(), wall]))
    };
    let placed = run(1, 25);
    assert_eq!(placed.len(), 25);
    assert_eq!(placed, run(1, 25));
    assert_ne!(placed, run(2, 25));
    assert!(run(1, 500).len() < 120);
    assert!(placed.iter().any(|one| one.kind == 0) && placed.iter().any(|one| one.kind == 1));
    for (index, one) in placed.iter().enumerate() {
        let (scale, _, spot) = one.transform.to_scale_rotation_translation();
        assert!((0.5..=1.5).contains(&scale.x) && (spot.y - scale.y / 2.0).abs() < 1e-3, "{scale} at {spot}");
        assert!(spot.x.abs() > 2.2 && area.contains_local_point(spot));
        assert!(placed[..index].iter().all(|other| other.transform.translation.xz().distance(spot.xz()) >= 2.0));
    }
}

#[test]
fn the_nearest_walkable_point_is_on_a_polygon() {
    let walkable = Walkable::new([vec![Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 1.0), Vec3::Z]]).unwrap();
    assert_near(walkable.nearest(vec3(0.2, 1.0, 0.9)), vec3(0.2, 0.0, 0.9));
    assert_near(walkable.nearest(vec3(4.0, 0.0, 0.5)), vec3(1.0, 0.0, 0.5));
    assert!(Walkable::new([vec![], vec![Vec3::X; 3]]).is_none());
}

#[test]
fn flat_and_crowded_hulls_bear_a_prop() {
    let mut random = fastrand::Rng::with_seed(3);
    for thickness in [0.0, 1e-6, 1e-3, 1.0] {
        for _ in 0..50 {
            let corners = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)].map(|(x, z)| vec3(x, 0.0, z));
            let mut inner = || vec3(random.i8(-2..=2).into(), -thickness * random.f32(), random.i8(-2..=2).into());
            let points: Vec<Vec3> = corners.into_iter().chain((0..20).map(|_| inner())).collect();
            let slab = solid(LEVEL, Form::hull(&points).unwrap(), Affine3A::IDENTITY);
            assert_near(dropped(vec![slab], prop(Vec3::Y * 3.0)).unwrap(), Vec3::Y * 0.5);
        }
    }
}
