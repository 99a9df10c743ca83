use stealth_core::Vec3;
use stealth_core::behavior::*;

use crate::rig::*;

fn patrolling(points: &[(f32, f32)]) -> Rig {
    let mut rig = Rig::empty(Level::open(12));
    rig.add(at(1.0, 1.0), "");
    rig.actors[0].route = route(points);
    rig
}

#[test]
fn loops_and_ping_pongs_without_breaking_stride() {
    for (mode, order) in [(RouteMode::Loop, [0, 1, 2, 0, 1, 2]), (RouteMode::PingPong, [0, 1, 2, 1, 0, 1])] {
        let mut rig = patrolling(&[(4.0, 1.0), (8.0, 5.0), (2.0, 8.0)]);
        rig.behavior(0).settings.route_mode = mode;
        rig.until(30.0, |rig| rig.actors[0].waypoints().len() == 6);
        assert_eq!(rig.actors[0].waypoints(), order);
        assert!(rig.actors[0].trail.windows(2).all(|pair| (pair[0].distance(pair[1]) - 2.0 * DELTA).abs() < 1e-4));
    }
}

#[test]
fn waits_and_looks_at_a_waypoint() {
    let mut rig = patrolling(&[(4.0, 1.0), (8.0, 1.0)]);
    rig.actors[0].route[0] = Waypoint { position: at(4.0, 1.0), wait: 2.0, look: Some(Vec3::Z) };
    rig.until(3.0, |rig| rig.actors[0].waypoints() == [0]);
    let place = rig.position(0);
    rig.run(1.0);
    assert!(rig.degrees_off(0, place + Vec3::Z) < 1.0);
    let rest = rig.until(3.0, |rig| rig.position(0) != place);
    assert!((rest - 1.0).abs() < 0.05, "{rest}");
}

#[test]
fn a_single_waypoint_is_a_post() {
    let mut rig = patrolling(&[(4.0, 1.0)]);
    rig.run(10.0);
    assert_eq!(rig.actors[0].waypoints(), [0]);
    rig.actors[0].route = route(&[(4.0, 8.0)]);
    rig.until(5.0, |rig| rig.actors[0].waypoints() == [0, 0]);
}

#[test]
fn a_route_may_shrink_under_the_guard() {
    let mut rig = patrolling(&[(2.0, 1.0), (4.0, 1.0), (6.0, 1.0), (8.0, 8.0)]);
    rig.until(5.0, |rig| rig.actors[0].waypoints().len() == 3);
    rig.actors[0].route.truncate(2);
    rig.until(5.0, |rig| rig.actors[0].waypoints() == [0, 1, 2, 1, 0]);
}

#[test]
fn an_off_mesh_waypoint_counts_and_a_cut_off_one_is_skipped() {
    let mut rig = patrolling(&[(3.0, 1.0), (3.0, -4.0), (10.0, 3.0)]);
    (0..12).for_each(|z| rig.level.put(7, z, '#'));
    rig.until(30.0, |rig| rig.actors[0].waypoints().len() == 4);
    assert_eq!(rig.actors[0].waypoints(), [0, 1, 0, 1]);
}

#[test]
fn scans_within_its_arc_and_stays_put() {
    let mut rig = Rig::new(Level::open(12), at(5.0, 5.0));
    rig.behavior(0).settings = Settings { scan_angle: 100.0, ..Settings::default() };
    let mut widest = 0f32;
    for _ in 0..120 {
        rig.run(0.5);
        widest = widest.max(rig.degrees_off(0, at(5.0, 0.0)));
    }
    assert!((30.0..=50.01).contains(&widest), "{widest}");
    assert_eq!(rig.position(0), at(5.0, 5.0));
}

#[test]
fn wanders_near_its_post_as_its_seed_says() {
    let trail = |random_seed| {
        let mut rig = Rig::empty(Level::open(30));
        rig.add(at(15.0, 15.0), "");
        rig.behavior(0).settings =
            Settings { post_mode: PostMode::Wander, wander_distance: 6.0, random_seed, ..Settings::default() };
        rig.run(40.0);
        rig.actors.remove(0).trail
    };
    let furthest = trail(7).iter().map(|place| place.distance(at(15.0, 15.0))).fold(0.0, f32::max);
    assert!((3.0..=6.0).contains(&furthest), "{furthest}");
    assert_eq!(trail(7), trail(7));
    assert_ne!(trail(7), trail(8));
}

#[test]
fn a_teleported_guard_takes_its_new_place_as_its_post() {
    let mut rig = Rig::new(Level::open(12), at(1.0, 1.0));
    rig.actors[0].body.position = at(9.0, 9.0);
    rig.run(2.0);
    assert_eq!(rig.position(0), at(9.0, 9.0));
}

#[test]
fn a_preview_walks_the_route_in_long_steps() {
    let corners = [(1.0, 1.0), (10.0, 1.0), (10.0, 10.0)];
    let mut level = Level::open(12);
    (0..8).for_each(|z| level.put(5, z, '#'));
    let mut preview = PatrolPreview::new(Settings::default(), route(&corners), at(1.0, 1.0), Vec3::X);
    let trail: Vec<_> = (0..120).map(|_| preview.advance(0.25, &mut level).0).collect();
    assert!(corners.iter().all(|&(x, z)| trail[8..].iter().any(|place| place.distance(at(x, z)) <= 0.5)));
    assert!(trail.iter().all(|&place| !level.is_solid(place)));
}

#[test]
fn waypoints_that_lie_together_are_reached_once() {
    let mut rig = patrolling(&[(4.0, 1.0), (4.2, 1.0)]);
    rig.run(5.0);
    assert_eq!(rig.actors[0].waypoints(), [0]);
}

#[test]
fn a_patrol_that_is_resumed_at_a_waypoint_does_not_reach_it_again() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.actors[0].route = route(&[(10.0, 8.0), (12.0, 8.0)]);
    rig.actors[0].route[0].wait = 1.0;
    rig.until(2.0, |rig| rig.actors[0].waypoints() == [0]);
    rig.behavior(0).stop();
    rig.run(1.0);
    rig.behavior(0).resume();
    rig.until(5.0, |rig| rig.actors[0].waypoints().len() == 3);
    assert_eq!(rig.actors[0].waypoints(), [0, 1, 0]);
}
