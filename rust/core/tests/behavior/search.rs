use stealth_core::Vec3;
use stealth_core::behavior::Terrain;
use stealth_core::guard::Cause;

use crate::rig::*;

/// Searches until it gives up, and gives the seconds that took.
fn search(rig: &mut Rig, place: Vec3) -> f32 {
    rig.behavior(0).settings.search_time = 120.0;
    rig.stimulate(0, Cause::Noise, place, 70.0);
    rig.tick();
    rig.until_state(121.0, "return")
}

#[test]
fn an_empty_room_is_cleared_by_looking_not_by_pacing() {
    let mut rig = Rig::new(Level::open(12), at(6.0, 10.0));
    let took = search(&mut rig, at(6.0, 6.0));
    assert!(took < 10.0 && rig.actors[0].closest_to(at(6.0, 6.0)) <= 0.5, "{took}");
}

#[test]
fn looks_behind_every_piece_of_cover() {
    let mut level = Level::open(17);
    (2..6).for_each(|x| level.put(x, 3, '#'));
    (9..14).for_each(|z| level.put(13, z, '#'));
    let mut rig = Rig::new(level, at(8.0, 14.0));
    assert!(search(&mut rig, at(8.0, 8.0)) < 40.0);
    for hideout in [at(3.0, 1.5), at(15.0, 12.0)] {
        assert!(rig.actors[0].trail.iter().any(|&place| rig.level.is_visible(place, hideout)), "{hideout}");
    }
}

#[test]
fn goes_through_a_narrow_door_wherever_the_grid_falls() {
    for door in 2..8 {
        let mut level = Level::open(12);
        (0..12).filter(|&z| z != door).for_each(|z| level.put(7, z, '#'));
        let mut rig = Rig::new(level, at(1.0, 5.0));
        search(&mut rig, at(4.0, 5.0));
        assert!(rig.actors[0].trail.iter().any(|place| place.x > 7.0), "door at {door}");
    }
}

#[test]
fn the_likelihood_does_not_pass_through_walls() {
    let mut level = Level::open(14);
    (0..14).for_each(|z| level.put(7, z, '#'));
    let mut rig = Rig::new(level, at(1.0, 13.0));
    rig.stimulate(0, Cause::Noise, at(6.0, 2.0), 70.0);
    rig.run(3.0);
    let cells: Vec<_> = rig.crowd.search_cells(rig.actors[0].key).collect();
    assert!(cells.len() > 30 && cells.iter().all(|(place, _)| place.x < 7.0));
}

#[test]
fn at_a_junction_it_follows_the_heading() {
    let corridor = ".".repeat(41);
    let stem = format!("{0}...{0} ", "#".repeat(19)).repeat(8);
    for heading in [Vec3::X, Vec3::NEG_X] {
        let mut rig = Rig::new(Level::new(&format!("{corridor} {corridor} {corridor} {stem}")), at(20.0, 9.0));
        rig.glimpse(0, at(20.0, 1.0), heading, 100.0);
        rig.run(7.0);
        assert!((rig.position(0).x - 20.0) * heading.x > 3.0, "{} after {heading}", rig.position(0));
    }
}

#[test]
fn gives_up_after_the_search_time() {
    let mut rig = Rig::new(Level::open(50), at(25.0, 25.0));
    rig.behavior(0).settings.search_time = 6.0;
    rig.stimulate(0, Cause::Noise, at(25.0, 22.0), 70.0);
    let took = rig.until_state(7.0, "return");
    assert!((took - 6.0).abs() < 0.05, "{took}");
    rig.tick();
    assert_eq!(rig.crowd.search_cells(rig.actors[0].key).count(), 0);
}
