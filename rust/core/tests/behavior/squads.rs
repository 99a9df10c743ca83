use stealth_core::behavior::Event;
use stealth_core::guard::{Cause, Status};
use stealth_core::{Id, Vec3};

use crate::rig::*;

pub fn squad(members: &[(f32, f32, &str)]) -> Rig {
    let mut rig = Rig::empty(Level::open(45));
    members.iter().for_each(|&(x, z, squad)| rig.add(at(x, z), squad));
    rig.tick();
    rig
}

#[test]
fn a_call_reaches_the_squad_within_distance_after_its_delay_and_goes_no_further() {
    let mut rig = squad(&[(1.0, 20.0, "a"), (18.0, 20.0, "a"), (30.0, 20.0, "a"), (3.0, 20.0, "b"), (4.0, 20.0, "")]);
    rig.glimpse(0, at(1.0, 5.0), Vec3::ZERO, 100.0);
    let delay = rig.until(2.0, |rig| rig.state(1) == "chase");
    assert!((delay - 1.0).abs() < 0.05, "{delay}");
    rig.run(2.0);
    assert_eq!([2, 3, 4].map(|actor| rig.state(actor)), ["patrol"; 3]);
    assert_eq!(rig.behavior(1).destination(), Some(at(1.0, 5.0)));
    assert!(!rig.actors[1].events.contains(&Event::CallStarted));
}

#[test]
fn a_guard_that_is_knocked_out_in_time_tells_nobody() {
    let mut rig = squad(&[(1.0, 20.0, "a"), (8.0, 20.0, "a")]);
    rig.glimpse(0, at(1.0, 5.0), Vec3::ZERO, 100.0);
    rig.run(0.5);
    rig.actors[0].guard.set_status(Status::Off);
    rig.tick();
    rig.actors[0].guard.set_status(Status::Active);
    rig.run(3.0);
    assert!(rig.actors[0].events.contains(&Event::CallStarted) && rig.state(1) == "patrol");
}

#[test]
fn a_guard_that_keeps_sight_keeps_its_squad_informed_and_shouts_once() {
    let mut rig = squad(&[(1.0, 20.0, "a"), (10.0, 30.0, "a")]);
    rig.glimpse(0, at(1.0, 10.0), Vec3::ZERO, 100.0);
    for x in [2.0, 8.0] {
        rig.actors[0].sees = Some((at(x, 10.0), Vec3::X));
        rig.run(1.1);
        assert_eq!(rig.behavior(1).destination(), Some(at(x, 10.0)));
    }
    assert_eq!(rig.actors[0].events.iter().filter(|event| matches!(event, Event::SquadCalled(_))).count(), 1);
}

#[test]
fn a_squad_shares_one_map_and_splits_up() {
    let mut rig = squad(&[(22.0, 30.0, "a"), (21.0, 32.0, "a"), (23.0, 32.0, "a")]);
    rig.glimpse(0, at(22.0, 22.0), Vec3::ZERO, 100.0);
    rig.run(7.0);
    let maps = [0, 1, 2].map(|actor| rig.crowd.search_cells(rig.actors[actor].key).collect::<Vec<_>>());
    assert!(maps[0].len() > 100 && maps[0] == maps[1] && maps[0] == maps[2]);
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        let goals = [a, b].map(|actor| rig.behavior(actor).destination().unwrap());
        assert!(goals[0].distance(goals[1]) > 5.0, "{goals:?}");
    }
    assert_eq!(rig.actors.iter().filter(|actor| actor.closest_to(at(22.0, 22.0)) <= 0.5).count(), 1);
}

#[test]
fn the_finder_of_evidence_walks_over_before_it_tells() {
    for suspicion in [10.0, 60.0] {
        let mut rig = squad(&[(10.0, 20.0, "a"), (20.0, 20.0, "a")]);
        rig.stimulate(0, Cause::Evidence, at(10.0, 10.0), suspicion);
        rig.until(7.0, |rig| rig.state(1) != "patrol");
        assert!(rig.actors[0].closest_to(at(10.0, 10.0)) < 1.0);
        assert_eq!(rig.state(1), if suspicion < 60.0 { "alert" } else { "search" });
    }
}

#[test]
fn a_guard_that_was_told_does_not_call_when_a_noise_renews_its_chase() {
    let mut rig = squad(&[(1.0, 20.0, "a"), (5.0, 20.0, "a")]);
    rig.glimpse(0, at(1.0, 5.0), Vec3::ZERO, 100.0);
    rig.until(10.0, |rig| rig.state(1) == "search");
    rig.stimulate(1, Cause::Sight, at(20.0, 5.0), 0.0);
    rig.actors[1].cause = Cause::Noise;
    rig.run(2.0);
    assert_eq!(rig.state(1), "chase");
    assert!(!rig.actors[1].events.contains(&Event::CallStarted));
}

#[test]
fn leads_on_the_two_sides_of_a_wall_are_searched_apart() {
    let mut rig = squad(&[(10.0, 10.0, "a"), (30.0, 10.0, "a")]);
    (0..40).for_each(|z| rig.level.put(20, z, '#'));
    rig.stimulate(0, Cause::Noise, at(19.0, 10.0), 70.0);
    rig.run(1.0);
    rig.stimulate(1, Cause::Noise, at(21.0, 10.0), 70.0);
    rig.run(6.0);
    assert!(rig.crowd.search_cells(rig.actors[0].key).all(|(place, _)| place.x < 20.0));
    assert!(rig.actors[0].closest_to(at(19.0, 10.0)) <= 0.5);
}

#[test]
fn a_late_call_does_not_start_the_chase_again() {
    let mut rig = squad(&[(20.0, 20.0, "a"), (21.0, 20.0, "a"), (20.0, 19.0, "a")]);
    rig.behavior(1).settings.call_delay = 3.0;
    for actor in 0..2 {
        rig.glimpse(actor, at(20.5, 18.0), Vec3::ZERO, 100.0);
    }
    rig.run(5.0);
    let has_called = |actor: &Actor| actor.events.iter().any(|event| matches!(event, Event::SquadCalled(_)));
    assert!(rig.actors[..2].iter().all(has_called));
    // The third saw nothing, and is told of the same sighting twice.
    assert_eq!(rig.actors.iter().map(Actor::states).collect::<Vec<_>>(), ["chase search"; 3]);
}

#[test]
fn a_late_call_does_not_turn_a_chaser_back_to_an_older_sighting() {
    let mut rig = squad(&[(20.0, 30.0, "a"), (21.0, 30.0, "a")]);
    rig.glimpse(0, at(10.0, 10.0), Vec3::ZERO, 100.0);
    rig.run(0.5);
    rig.glimpse(1, at(30.0, 10.0), Vec3::ZERO, 100.0);
    rig.run(0.7);
    assert_eq!(rig.behavior(1).destination(), Some(at(30.0, 10.0)));
    rig.run(0.5);
    assert_eq!(rig.behavior(0).destination(), Some(at(30.0, 10.0)));
}

#[test]
fn a_newer_sighting_or_another_target_does_call_a_searcher_away() {
    for is_other_target in [false, true] {
        let mut rig = squad(&[(20.0, 20.0, "a"), (30.0, 20.0, "a")]);
        rig.behavior(0).settings.call_delay = 60.0;
        rig.glimpse(0, at(20.0, 19.0), Vec3::ZERO, 100.0);
        rig.run(if is_other_target { 0.0 } else { 2.0 });
        rig.glimpse(1, at(30.0, 5.0), Vec3::ZERO, 100.0);
        if is_other_target {
            rig.actors[1].guard.report(at(30.0, 5.0), 0.0, Some(Id(2)));
        }
        rig.run(1.2);
        assert_eq!(rig.actors[0].states(), "chase search chase");
        assert_eq!(rig.behavior(0).destination(), Some(at(30.0, 5.0)));
    }
}
