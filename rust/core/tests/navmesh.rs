//! The copy of a navigation map, on levels of square cells.
#![cfg(feature = "host")]

use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, Quat};
use stealth_core::host::{Hint, NavMesh, Surface};

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// A square metre for each `.`, with rows along Z.
fn surface(picture: &str, layers: u32, transform: Affine3A) -> Surface {
    let cells = picture.split_whitespace().zip(0..).flat_map(|(row, z)| row.bytes().zip(0..).map(move |it| (it, z)));
    let squares = cells.filter(|((cell, _), _)| *cell == b'.').map(|((_, x), z): ((u8, u8), u8)| {
        let corner = at(x.into(), z.into());
        ([at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)].map(|offset| corner + offset), layers)
    });
    Surface::new(squares, transform, true).unwrap()
}

fn mesh(picture: &str) -> NavMesh {
    NavMesh::new(1.0, vec![surface(picture, 1, Affine3A::IDENTITY)])
}

fn shifted(x: f32, y: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, 0.0))
}

#[test]
fn a_walk_ends_at_the_first_border_and_may_run_along_one() {
    let mut mesh = mesh("...#.... ........");
    assert!(mesh.walk(at(0.5, 0.5), at(7.5, 0.5), 1).distance(at(3.0, 0.5)) < 0.02);
    assert!(mesh.walk(at(0.0, 1.0), at(8.0, 1.0), 1).distance(at(8.0, 1.0)) < 0.02);
    assert_eq!(mesh.walk(at(3.5, 0.5), at(7.5, 0.5), 1), at(3.5, 0.5));
    assert_eq!(mesh.walk(at(0.5, 0.5), at(2.5, 0.5), 2), at(0.5, 0.5));
}

#[test]
fn a_walk_crosses_a_seam_between_surfaces_but_no_wider_gap_and_no_storey() {
    for (next, reached) in [(shifted(2.2, 0.0), 4.0), (shifted(2.4, 0.0), 2.0), (shifted(2.0, 2.5), 2.0)] {
        let mut mesh = NavMesh::new(1.0, vec![surface("..", 1, Affine3A::IDENTITY), surface("..", 1, next)]);
        mesh.seam = 0.25;
        assert!((mesh.walk(at(0.5, 0.5), at(4.0, 0.5), 1).x - reached).abs() < 0.02, "{next}");
    }
}

#[test]
fn a_point_belongs_to_the_floor_below_it_unless_the_mesh_only_floats() {
    let storeys = NavMesh::new(1.0, [0.3, 3.3].map(|y| surface("...", 1, shifted(0.0, y))).into());
    for (height, has_ceiling, floor) in [(0.0, false, 0.3), (2.5, false, 0.3), (2.7, true, 0.3), (3.0, false, 3.3)] {
        let found = storeys.floor_below(Vec3::new(1.5, height, 0.5), 1, |_| has_ceiling).unwrap().0;
        assert_eq!(found.y, floor, "from {height}");
    }
    // Beside an upstairs wall the bake leaves no mesh, while there is some straight below.
    let ledge = NavMesh::new(1.0, vec![surface("...", 1, shifted(0.0, 0.3)), surface(".", 1, shifted(0.0, 3.3))]);
    assert_eq!(ledge.floor_below(Vec3::new(1.6, 3.0, 0.5), 1, |_| false).unwrap().0.y, 3.3);
}

#[test]
fn the_closest_point_keeps_to_the_layers_however_far_it_is() {
    let mesh = NavMesh::new(1.0, vec![surface("..", 1, Affine3A::IDENTITY), surface("..", 2, shifted(500.0, 0.0))]);
    assert_eq!(mesh.closest(at(1.0, 0.5), 2).unwrap().0, at(500.0, 0.5));
    assert_eq!(mesh.closest(at(-90.0, 0.5), 3).unwrap().0, at(0.0, 0.5));
    assert_eq!(mesh.closest(at(1.0, 0.5), 4), None);
}

#[test]
fn a_hint_does_not_outlast_a_move() {
    let (mut mesh, mut hint) = (mesh("."), Hint::default());
    assert_eq!(mesh.nearest_with(&mut hint, at(0.7, 0.2), 0.1, 1), Some(at(0.7, 0.2)));
    mesh.move_surface(0, shifted(10.0, 0.0));
    assert_eq!(mesh.nearest_with(&mut hint, at(0.7, 0.2), 0.1, 1), None);
    assert_eq!(mesh.nearest_with(&mut hint, at(10.7, 0.2), 0.1, 1), Some(at(10.7, 0.2)));
}

#[test]
fn a_short_path_is_taut_and_yields_to_what_might_be_better() {
    let mut mesh = mesh("..... .###. .....");
    let (from, to) = (at(1.5, 0.5), at(1.5, 2.5));
    assert_eq!(mesh.short_path(from, to, 1, [].into_iter()).unwrap(), [from, at(1.0, 1.0), at(1.0, 2.0), to]);
    assert_eq!(mesh.short_path(from, to, 1, [at(2.0, 0.5)].into_iter()), None);
    assert_eq!(self::mesh("... ### ...").short_path(from, to, 1, [].into_iter()), None);
}

#[test]
fn a_short_path_does_not_pass_between_cells_that_touch_at_a_corner() {
    assert_eq!(mesh(".# #.").short_path(at(0.5, 0.5), at(1.5, 1.5), 1, [].into_iter()), None);
}

/// The shortest way, by Dijkstra's algorithm over every corner of every cell.
fn shortest(mesh: &mut NavMesh, corners: &[Vec3], from: Vec3, to: Vec3) -> f32 {
    let mut open: Vec<(Vec3, f32)> = corners.iter().chain([&to]).map(|it| (*it, f32::MAX)).collect();
    let (mut here, mut walked) = (from, 0.0);
    while here != to && walked < f32::MAX {
        for (place, length) in open.iter_mut().filter(|(place, _)| mesh.walk(here, *place, 1).distance(*place) < 0.02) {
            *length = length.min(walked + here.distance(*place));
        }
        let next = (0..open.len()).min_by(|a, b| open[*a].1.total_cmp(&open[*b].1)).unwrap();
        (here, walked) = open.swap_remove(next);
    }
    walked
}

#[test]
fn short_paths_on_random_turned_and_mirrored_levels_stay_on_the_mesh_and_are_nearly_the_shortest() {
    let (mut random, mut found, mut total, mut best) = (fastrand::Rng::with_seed(1), 0, 0.0, 0.0);
    for _ in 0..150 {
        // Pillars and walls never touch corner to corner, which a line could pass and a path could not.
        let mut cell = |x: usize, z: usize| {
            if x % 2 == 1 && z % 2 == 1 || (x + z) % 2 == 1 && random.f32() < 0.2 { '#' } else { '.' }
        };
        let rows: Vec<String> = (0..7).map(|z| (0..7).map(|x| cell(x, z)).collect()).collect();
        let scale = Vec3::new(if random.bool() { 1.0 } else { -1.0 }, 1.0, 1.0);
        let turn =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(random.f32() * 6.0), at(9.0, 4.0));
        let mut mesh = NavMesh::new(1.0, vec![surface(&rows.join(" "), 1, turn)]);
        let mut along = || f32::from(random.u8(0..4) * 2) + 0.05 + 0.9 * random.f32();
        let [from, to] = [at(along(), along()), at(along(), along())].map(|end| turn.transform_point3(end));
        let Some(path) = mesh.short_path(from, to, 1, [].into_iter()).map(<[Vec3]>::to_vec) else { continue };
        assert!(path[0].distance(from) < 1e-4 && path[path.len() - 1].distance(to) < 1e-4);
        assert!(path.windows(2).all(|leg| mesh.walk(leg[0], leg[1], 1).distance(leg[1]) < 0.02), "{rows:?} {path:?}");
        let corners: Vec<Vec3> =
            (0..64u8).map(|it| turn.transform_point3(at((it % 8).into(), (it / 8).into()))).collect();
        total += path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
        best += shortest(&mut mesh, &corners, from, to);
        found += 1;
    }
    assert!(found > 120 && total < 1.03 * best, "{found} paths, {total} m for {best} m");
}
