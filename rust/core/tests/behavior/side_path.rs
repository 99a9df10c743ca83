//! Paths along the floor of a side-on level.

use stealth_core::Vec3;
use stealth_core::host::{FloorHit, find_side_path};

/// The path from 1 m above x = 0, in metres, over ground of the given height. Somebody stands from x = 2 to 3.
fn path(to: f32, height: impl Fn(f32) -> f32) -> Vec<Vec3> {
    let [in_metres, in_pixels] = [1.0, 32.0].map(|unit| {
        let cast = |from: Vec3, to: Vec3| match height(from.x / unit) * unit {
            _ if (2.0..3.0).contains(&(from.x / unit)) => Some(FloorHit::Character),
            ground if ground > from.y => Some(FloorHit::Inside),
            ground => (ground >= to.y).then_some(FloorHit::Surface(from.with_y(ground))),
        };
        let mut points = Vec::new();
        find_side_path(Vec3::Y * unit, Vec3::X * to * unit, unit, cast, |point| points.push(point / unit));
        points
    });
    assert_eq!(in_metres, in_pixels);
    in_metres
}

fn end(to: f32, height: impl Fn(f32) -> f32) -> Option<(f32, f32)> {
    path(to, height).last().map(|point| (point.x, point.y))
}

#[test]
fn it_runs_along_the_floor_either_way_and_past_a_character() {
    assert_eq!(path(-1.25, |_| 0.0), [0.0, -0.5, -1.0, -1.25].map(|x| Vec3::X * x));
    assert_eq!(end(7.25, |_| 0.0), Some((7.25, 0.0)));
}

#[test]
fn it_takes_slopes_of_45_degrees_and_no_steeper() {
    for sign in [1.0, -1.0] {
        assert_eq!(end(8.0, |x| sign * (x - 4.0).max(0.0)), Some((8.0, sign * 4.0)));
        assert_eq!(end(8.0, |x| sign * 1.5 * (x - 4.0).max(0.0)), Some((4.0, 0.0)));
    }
}

#[test]
fn it_ends_short_of_a_wall_or_a_drop() {
    for beyond in [3.0, -3.0] {
        assert_eq!(end(9.0, |x| if x > 5.1 { beyond } else { 0.0 }), Some((4.5, 0.0)));
    }
}

#[test]
fn there_is_none_without_a_floor_within_four_metres() {
    assert_eq!(end(1.0, |_| -2.5), Some((1.0, -2.5)));
    assert_eq!(end(1.0, |_| -3.5), None);
}

#[test]
fn an_endless_floor_is_followed_only_so_far() {
    assert_eq!(end(1e6, |_| 0.0), Some((500.0, 0.0)));
}
