//! The mirror against parry's own ray casts, and its cross-sections against its rays.

use fastrand::Rng;
use parry3d::query::{Ray as ParryRay, RayCast};
use parry3d::shape::{SharedShape, Triangle};
use stealth_core::Id;
use stealth_core::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use stealth_core::occluders::mirror::{Collider, Edge, Shape, SurfaceBuilder};
use stealth_core::occluders::{Filter, Mirror, Ray};

const FILTER: Filter = Filter { mask: 1, viewer: Id::NONE, areas: false };
const KINDS: usize = 8;
const SPHERE: usize = 1;
const CAPSULE: usize = 2;
const CYLINDER: usize = 3;
const HULL: usize = 4;
/// Among the flat shapes.
const STADIUM: usize = 1;

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

fn vector(rng: &mut Rng, low: f32, high: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| between(rng, low, high)))
}

fn ray(from: Vec3, to: Vec3) -> Ray {
    Ray { from, to, filter: FILTER }
}

/// Upright, lying or leaning; plain, stretched or mirrored.
fn placement(rng: &mut Rng) -> Affine3A {
    let angles = vector(rng, -3.0, 3.0);
    let tilt = [Vec2::ZERO, Vec2::new(std::f32::consts::FRAC_PI_2, 0.0), angles.xz()][rng.usize(..3)];
    let scale = [Vec3::ONE, vector(rng, 0.5, 2.0), vector(rng, 0.5, 2.0) * Vec3::new(-1.0, 1.0, 1.0)][rng.usize(..3)];
    let rotation = Quat::from_euler(EulerRot::YXZ, angles.y, tilt.x, tilt.y);
    Affine3A::from_scale_rotation_translation(scale, rotation, vector(rng, -1.0, 1.0))
}

/// A shape, and the parts that are the same to parry.
fn twins(kind: usize, rng: &mut Rng) -> (Shape, Vec<SharedShape>) {
    let size = vector(rng, 0.5, 2.0);
    let points: Vec<Vec3> = (0..30).map(|_| vector(rng, -2.0, 2.0)).collect();
    let triangle = |a, b, c| SharedShape::new(Triangle::new(a, b, c));
    match kind {
        0 => (Shape::cuboid(size * 2.0), vec![SharedShape::cuboid(size.x, size.y, size.z)]),
        SPHERE => (Shape::sphere(size.x), vec![SharedShape::ball(size.x)]),
        CAPSULE => (Shape::capsule(size.x, 2.0 * (size.x + size.y)), vec![SharedShape::capsule_y(size.y, size.x)]),
        CYLINDER => (Shape::cylinder(size.x, 2.0 * size.y), vec![SharedShape::cylinder(size.y, size.x)]),
        HULL => (Shape::hull(&points), vec![SharedShape::convex_hull(&points).unwrap()]),
        5 => {
            let parts = points.chunks(3).map(|corners| triangle(corners[0], corners[1], corners[2])).collect();
            (SurfaceBuilder::mesh(points, true).finish(), parts)
        }
        6 => {
            let heights: Vec<f32> = points.iter().map(|point| point.y * 0.4).collect();
            let at = |x: usize, z: usize| Vec3::new(x as f32 - 2.5, heights[z * 6 + x], z as f32 - 2.0);
            let cell = |(x, z)| [at(x, z), at(x + 1, z + 1)].map(|corner| triangle(corner, at(x + 1, z), at(x, z + 1)));
            let parts = (0..20).map(|i| (i % 5, i / 5)).flat_map(cell).collect();
            (SurfaceBuilder::heightmap(heights, 6, true).finish(), parts)
        }
        _ => (Shape::half_space(size.normalize(), 0.0), vec![SharedShape::halfspace(size.normalize())]),
    }
}

fn flat_shape(kind: usize, rng: &mut Rng) -> Shape {
    let size = vector(rng, 0.5, 2.0).xz();
    let winding = if rng.bool() { 1.2 } else { -1.2 };
    match kind {
        0 => Shape::rectangle(size),
        STADIUM => Shape::stadium(size.x, 2.0 * (size.x + size.y)),
        2 => Shape::polygon(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|step| Vec2::from_angle(step * winding) * size)),
        _ => SurfaceBuilder::segments((0..8).map(|_| vector(rng, -2.0, 2.0).xz()).collect()).finish(),
    }
}

fn holding(shape: Shape, transform: Affine3A) -> Mirror {
    let mut mirror = Mirror::new(1);
    mirror.insert(Collider::new(shape, transform));
    mirror
}

#[test]
fn every_shape_stops_a_ray_where_parry_does() {
    let mut rng = Rng::with_seed(1);
    for kind in 0..KINDS {
        let (mut hits, mut differences) = (0, 0);
        for _ in 0..40 {
            let ((shape, parts), transform) = (twins(kind, &mut rng), placement(&mut rng));
            let (mirror, to_local) = (holding(shape, transform), transform.inverse());
            for _ in 0..100 {
                let ray = ray(vector(&mut rng, -5.0, 5.0), vector(&mut rng, -4.0, 4.0));
                let local =
                    ParryRay::new(to_local.transform_point3(ray.from), to_local.transform_vector3(ray.to - ray.from));
                let touches = parts.iter().filter_map(|part| part.cast_local_ray_and_get_normal(&local, 1.0, true));
                let expected = touches.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
                let found = mirror.cast(&ray).found;
                assert_eq!(mirror.blocks(&ray).found, found.is_some());
                hits += usize::from(found.is_some());
                differences += usize::from(match (found, expected) {
                    (Some(hit), Some(touch)) => {
                        let normal = (to_local.matrix3.transpose() * touch.normal).normalize_or_zero();
                        let normal = if touch.time_of_impact == 0.0 { Vec3::ZERO } else { normal };
                        hit.position.distance(ray.from.lerp(ray.to, touch.time_of_impact)) > 0.02
                            || hit.normal.distance(normal) > 0.1
                    }
                    (found, expected) => found.is_some() != expected.is_some(),
                });
            }
        }
        // Parry finds cylinders and hulls by iteration, which now and then stops short.
        let allowed = if matches!(kind, CYLINDER | HULL) { hits / 200 } else { 0 };
        assert!(hits > 400 && differences <= allowed, "kind {kind}: {differences} differences in {hits} hits");
    }
}

/// How far the eye sees along `direction`, by the edges.
fn reach(edges: &[Edge], eye: Vec2, direction: Vec2, range: f32) -> f32 {
    let distances = edges.iter().filter_map(|edge| {
        let (along, offset) = (edge.b - edge.a, edge.a - eye);
        let share = offset.perp_dot(direction) / direction.perp_dot(along);
        (0.0..=1.0).contains(&share).then(|| offset.perp_dot(along) / direction.perp_dot(along))
    });
    distances.filter(|&distance| distance >= 0.0).fold(range, f32::min)
}

/// Compares a section with rays all round, and counts those that hit.
fn check_section(mirror: &Mirror, eye: Vec3, is_round: bool) -> usize {
    let (mut edges, range) = (Vec::new(), 12.0);
    let inside = mirror.section(eye, eye.xz() - range, eye.xz() + range, FILTER, &mut edges).found;
    assert!(edges.iter().all(|edge| (edge.b - edge.a).perp_dot(eye.xz() - edge.a) < 0.0));
    let cast = |from: Vec3, to: Vec3| mirror.cast(&ray(from, to)).found;
    assert_eq!(inside, cast(eye, eye + Vec3::X).is_some_and(|hit| hit.normal == Vec3::ZERO));
    let mut hits = 0;
    for step in (0..200).filter(|_| !inside) {
        let flat = Vec2::from_angle(step as f32 * 0.0314);
        let direction = Vec3::new(flat.x, 0.0, flat.y);
        let outlined = eye + direction * reach(&edges, eye.xz(), flat, range);
        let Some(hit) = cast(eye, eye + direction * range) else {
            assert!(outlined.distance(eye) > range - 1e-3, "an edge at {outlined} stands for nothing");
            continue;
        };
        hits += 1;
        // Every shape may be a millimetre off, which lets a ray pass the very end of an edge.
        let is_at_end =
            edges.iter().flat_map(|edge| [edge.a, edge.b]).any(|end| end.distance(hit.position.xz()) < 1e-3);
        // Chords lie inside a round shape, so the outline may let a ray in, though never deep.
        let middle = hit.position.midpoint(outlined);
        let grazes = || {
            let aside = [Vec3::Y, direction.cross(Vec3::Y)].map(|side| side * 0.015);
            aside.iter().flat_map(|&side| [side, -side]).any(|side| cast(eye + side, middle + side).is_none())
        };
        let passes_by = || outlined.distance(eye) > range - 1e-3 && is_shallow(mirror, hit.position, direction);
        let error = (outlined - hit.position).dot(hit.normal).abs();
        assert!(
            error < 1e-3 || is_at_end || is_round && (error < 0.011 || grazes() || passes_by()),
            "{error} off at {outlined}, seen from {eye}"
        );
    }
    hits
}

/// Whether a ray that enters at `entry` would miss if it ran 15 mm to one side.
fn is_shallow(mirror: &Mirror, entry: Vec3, direction: Vec3) -> bool {
    (0..16).any(|step| {
        let side = Quat::from_axis_angle(direction, step as f32 * 0.393) * Vec3::Y * 0.015;
        !mirror.blocks(&ray(entry + side - direction, entry + side + direction * 12.0)).found
    })
}

#[test]
fn sections_match_rays_in_3d() {
    let mut rng = Rng::with_seed(2);
    for kind in 0..KINDS {
        let mut hits = 0;
        for _ in 0..150 {
            let mirror = holding(twins(kind, &mut rng).0, placement(&mut rng));
            hits += check_section(
                &mirror,
                vector(&mut rng, -5.0, 5.0) * Vec3::new(1.0, 0.3, 1.0),
                matches!(kind, SPHERE | CAPSULE | CYLINDER),
            );
        }
        assert!(hits > 500, "kind {kind}");
    }
}

#[test]
fn sections_match_rays_in_2d() {
    let mut rng = Rng::with_seed(3);
    for kind in 0..4 {
        let mut hits = 0;
        for _ in 0..100 {
            let scale = Vec3::new(between(&mut rng, 0.5, 2.0), 1.0, if rng.bool() { 1.0 } else { -1.5 });
            let transform = Affine3A::from_rotation_y(rng.f32() * 6.0) * Affine3A::from_scale(scale);
            let mirror = holding(flat_shape(kind, &mut rng), transform);
            hits += check_section(&mirror, vector(&mut rng, -5.0, 5.0).with_y(0.0), kind == STADIUM);
        }
        assert!(hits > 500, "kind {kind}");
    }
}

#[test]
fn a_one_sided_mesh_blocks_only_from_the_front_even_when_mirrored() {
    let corners = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::Y, Vec3::new(1.0, -1.0, 0.0)];
    for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
        let mirror = holding(SurfaceBuilder::mesh(corners.clone(), false).finish(), Affine3A::from_scale(scale));
        assert_eq!(mirror.cast(&ray(Vec3::Z, -Vec3::Z)).found.unwrap().normal, Vec3::Z);
        assert!(!mirror.blocks(&ray(-Vec3::Z, Vec3::Z)).found);
        assert!(check_section(&mirror, Vec3::Z, false) > 0);
        assert_eq!(check_section(&mirror, -Vec3::Z, false), 0);
    }
}

#[test]
fn the_filter_picks_layers_areas_and_owners() {
    let wall = Collider::cuboid(Vec3::ZERO, Vec3::ONE);
    let ask = |collider: &Collider, filter: Filter| {
        let mut mirror = Mirror::new(0b011);
        mirror.insert(collider.clone());
        let answer = mirror.blocks(&Ray { from: Vec3::Z, to: -Vec3::Z, filter });
        let mut edges = Vec::new();
        let live_mask = mirror.section(Vec3::Z, Vec2::splat(-2.0), Vec2::splat(2.0), filter, &mut edges).live_mask;
        assert_eq!((!edges.is_empty(), live_mask), (answer.found, answer.live_mask));
        (answer.found, answer.live_mask)
    };
    assert_eq!(ask(&wall, Filter { mask: 0b101, ..FILTER }), (true, 0b100));
    assert_eq!(ask(&wall, Filter { mask: 0b010, ..FILTER }), (false, 0));
    let smoke = Collider { area: true, ..wall.clone() };
    assert_eq!([false, true].map(|areas| ask(&smoke, Filter { areas, ..FILTER }).0), [false, true]);
    let own = Collider { owner: Id(7), ..wall.clone() };
    assert_eq!([0, 7, 8].map(|id| ask(&own, Filter { viewer: Id(id), ..FILTER }).0), [true, false, true]);
    assert_eq!(ask(&Collider { shape: Shape::unknown(), ..wall.clone() }, FILTER), (false, 1));
    let unknown = Collider { shape: wall.shape.to_unknown(), ..wall };
    assert_eq!(ask(&unknown, FILTER), (false, 1));
    assert_eq!(ask(&Collider { transform: Affine3A::from_translation(Vec3::X * 9.0), ..unknown }, FILTER), (false, 0));
}

#[test]
fn no_ray_slips_along_the_seam_between_two_tiles() {
    for shape in [
        Shape::rectangle(Vec2::ONE),
        Shape::polygon(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Vec2::from)),
    ] {
        let mut mirror = holding(shape.clone(), Affine3A::from_translation(Vec3::X * 0.5));
        mirror.insert(Collider::new(shape, Affine3A::from_translation(Vec3::X * -0.5)));
        assert!(mirror.blocks(&ray(Vec3::Z * 3.0, Vec3::Z * -3.0)).found);
    }
}

#[test]
fn broken_input_blocks_nothing_or_is_left_to_the_host() {
    let flat = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
    let dart = [Vec2::ZERO, Vec2::new(2.0, 1.0), Vec2::new(0.0, 2.0), Vec2::ONE];
    let hulls = [&flat[..], &[Vec3::ONE; 5], &[Vec3::NAN; 4], &[]].map(Shape::hull);
    assert!(hulls.iter().chain(&[Shape::polygon(&dart), Shape::polygon(&[])]).all(Shape::is_unknown));
    let mut mirror = Mirror::new(1);
    for transform in [Affine3A::ZERO, Affine3A::NAN, Affine3A::from_translation(Vec3::INFINITY)] {
        mirror.insert(Collider::new(Shape::sphere(1.0), transform));
        mirror.insert(Collider::new(Shape::half_space(Vec3::Y, 1.0), transform));
    }
    let empty = [SurfaceBuilder::mesh(vec![Vec3::NAN; 4], true), SurfaceBuilder::heightmap(vec![0.0], 0, true)];
    for shape in empty.map(SurfaceBuilder::finish).into_iter().chain([Shape::sphere(f32::NAN)]) {
        mirror.insert(Collider::new(shape, Affine3A::IDENTITY));
    }
    assert!(!mirror.blocks(&ray(Vec3::Z, -Vec3::Z)).found);
    let key = mirror.insert(Collider::new(Shape::sphere(0.5), Affine3A::ZERO));
    mirror.set_transform(key, Affine3A::IDENTITY);
    assert!(mirror.blocks(&ray(Vec3::Z, -Vec3::Z)).found);
    assert!(!mirror.blocks(&ray(Vec3::NAN, Vec3::Z)).found);
}

#[test]
fn edits_in_any_order_leave_the_same_answers_as_testing_every_collider() {
    let mut rng = Rng::with_seed(4);
    let mut mirror = Mirror::new(1);
    let mut balls = Vec::new();
    // It grows to a few thousand, churns, empties, and grows again.
    for growth in [90, 90, 50, 50, 5, 5, 5, 90] {
        for _ in 0..4000 {
            let center = vector(&mut rng, -40.0, 40.0) * Vec3::new(1.0, 0.1, 1.0);
            if balls.is_empty() || rng.u32(..100) < growth {
                let key = mirror.insert(Collider::new(Shape::sphere(0.5), Affine3A::from_translation(center)));
                balls.push((key, center));
                continue;
            }
            let (key, _) = balls.swap_remove(rng.usize(..balls.len()));
            mirror.remove(key);
            mirror.set_transform(key, Affine3A::IDENTITY);
            if let Some((key, at)) = rng.choice(&mut balls) {
                *at = if rng.bool() { center } else { *at + center * 0.003 };
                mirror.set_transform(*key, Affine3A::from_translation(*at));
            }
        }
        assert_eq!(mirror.len(), balls.len());
        assert!(balls.iter().all(|&(_, center)| mirror.blocks(&ray(center + 0.28, center + 0.281)).found));
        for _ in 0..200 {
            let (from, delta) = (vector(&mut rng, -40.0, 40.0).with_y(1.0), vector(&mut rng, -9.0, 9.0));
            let delta = delta * [Vec3::ONE, Vec3::new(9.0, 0.1, 9.0), Vec3::new(500.0, 0.1, 500.0)][rng.usize(..3)];
            let ball = parry3d::shape::Ball::new(0.5);
            let times =
                balls.iter().filter_map(|&(_, at)| ball.cast_local_ray(&ParryRay::new(from - at, delta), 1.0, true));
            let expected = from + delta * times.fold(1.0, f32::min);
            let found = mirror.cast(&ray(from, from + delta)).found.map_or(from + delta, |hit| hit.position);
            assert!(found.distance(expected) < 0.05, "{found} for {expected}");
        }
    }
}

#[test]
fn a_section_lists_each_wall_once_whatever_its_size_and_the_regions() {
    let mut rng = Rng::with_seed(5);
    let mut mirror = Mirror::new(1);
    let mut walls = Vec::new();
    for _ in 0..500 {
        // Whole numbers put many sides exactly on the borders of tiles.
        let center = vector(&mut rng, -90.0, 90.0).round().with_y(0.0);
        let half = Vec3::new([1.0, 6.0, 40.0][rng.usize(..3)], 1.0, [1.0, 7.0][rng.usize(..2)]);
        mirror.insert(Collider::cuboid(center, half * 2.0));
        walls.push((center.xz(), half.xz()));
    }
    for reach in [3.0, 15.0, 60.0, 1e4, 1e30].repeat(20) {
        let (eye, mut edges) = (vector(&mut rng, -90.0, 90.0).with_y(0.0), Vec::new());
        mirror.section(eye, eye.xz() - reach, eye.xz() + reach, FILTER, &mut edges);
        let gaps = walls.iter().map(|&(center, half)| (center - eye.xz()).abs() - half);
        let facing =
            gaps.filter(|gap| gap.max_element() < reach).map(|gap| gap.cmpgt(Vec2::ZERO).bitmask().count_ones());
        assert_eq!(edges.len() as u32, facing.sum::<u32>());
    }
}

#[test]
fn an_eye_exactly_on_a_solid_is_inside_it() {
    let square = [Vec2::ONE, Vec2::new(-1.0, 1.0), -Vec2::ONE, Vec2::new(1.0, -1.0)];
    let flat = [Shape::rectangle(Vec2::splat(2.0)), Shape::polygon(&square), Shape::stadium(1.0, 4.0)];
    for shape in
        flat.into_iter().chain([Shape::sphere(1.0), Shape::cylinder(1.0, 2.0), Shape::half_space(Vec3::X, 1.0)])
    {
        let mirror = holding(shape, Affine3A::IDENTITY);
        assert!(mirror.section(Vec3::X, Vec2::splat(-5.0), Vec2::splat(5.0), FILTER, &mut Vec::new()).found);
    }
}
