use stealth_core::Vec3;
use stealth_core::behavior::*;
use stealth_core::guard::Cause;

use crate::rig::*;

fn sent(level: Level, from: Vec3, to: Vec3) -> Rig {
    let mut rig = Rig::new(level, from);
    rig.behavior(0).change_state(StateName::Idle);
    rig.behavior(0).set_destination(to);
    rig
}

fn has_arrived(rig: &Rig) -> bool {
    rig.actors[0].events.contains(&Event::DestinationReached)
}

#[test]
fn waits_for_navigation_however_late_it_comes() {
    for (delay, warnings) in [(0.2, 0), (6.0, 1)] {
        let mut rig = sent(Level::default(), at(20.0, 20.0), at(24.0, 20.0));
        rig.run(delay);
        assert_eq!(rig.position(0), at(20.0, 20.0));
        rig.level = Level::open(30);
        rig.until(2.0, has_arrived);
        assert_eq!(rig.actors[0].events.iter().filter(|event| **event == Event::NoNavigation).count(), warnings);
    }
}

#[test]
fn does_not_head_for_the_part_of_a_map_that_loads_first() {
    let mut rig = sent(Level::open(3), at(20.0, 20.0), at(24.0, 20.0));
    rig.run(1.0);
    assert_eq!(rig.position(0), at(20.0, 20.0));
}

#[test]
fn without_navigation_every_state_turns_and_ends() {
    let mut rig = Rig::new(Level::default(), at(5.0, 5.0));
    rig.glimpse(0, at(9.0, 5.0), Vec3::ZERO, 100.0);
    rig.run(3.0);
    assert!(rig.degrees_off(0, at(9.0, 5.0)) <= 1.0);
    rig.run(22.0);
    assert_eq!(rig.actors[0].states(), "chase search return patrol");
}

#[test]
fn gives_up_at_a_sealed_door_and_stands_still() {
    let mut rig = sent(Level::new("...#... ...#... ...c... ...#... ...#..."), at(1.0, 2.0), at(6.0, 2.0));
    rig.until(3.0, |rig| rig.actors[0].blocks() == 1);
    rig.run(3.0);
    assert_eq!((rig.behavior(0).step().velocity, rig.actors[0].blocks()), (Vec3::ZERO, 1));
    assert!(!rig.behavior(0).is_at_destination(at(2.5, 2.0)));
    rig.level.put(3, 2, '.');
    rig.behavior(0).set_destination(at(6.0, 2.0));
    rig.until(3.0, has_arrived);
}

#[test]
fn steps_round_a_crate_that_navigation_does_not_know() {
    let mut rig = sent(Level::new("....... ....... ...c... ....... ......."), at(0.0, 2.0), at(6.0, 2.0));
    rig.until(5.0, has_arrived);
    assert_eq!(rig.actors[0].blocks(), 0);
}

#[test]
fn says_at_once_that_a_place_is_cut_off_and_goes_as_near_as_it_can() {
    let mut rig = sent(Level::new(".......#.. .......#.."), at(0.0, 0.0), at(9.0, 0.0));
    rig.tick();
    assert_eq!(rig.actors[0].blocks(), 1);
    rig.run(6.0);
    assert!(rig.position(0).x > 6.0 && rig.actors[0].blocks() == 1 && !has_arrived(&rig));
}

#[test]
fn arrives_with_a_stop_distance_of_zero_at_any_speed() {
    for speed in [0.3, 2.0, 150.0] {
        let mut rig = sent(Level::new("..#.. ..#.. ....."), at(0.0, 0.0), at(4.0, 0.0));
        rig.behavior(0).settings.stop_distance = 0.0;
        rig.behavior(0).set_speed(speed);
        rig.until(30.0, has_arrived);
        assert!(rig.position(0).distance(at(4.0, 0.0)) <= 0.02);
    }
}

#[test]
fn an_alarm_spreads_its_paths_over_ticks_and_starves_nobody() {
    let mut rig = Rig::empty(Level::open(20));
    (0..200).for_each(|index| rig.add(at((index % 20) as f32, (index / 20) as f32), ""));
    rig.tick();
    (0..200).for_each(|actor| rig.stimulate(actor, Cause::Sight, at(10.0, 19.0), 100.0));
    for _ in 0..200 / PATHS_PER_TICK {
        rig.level.paths_asked = 0;
        rig.tick();
        assert_eq!(rig.level.paths_asked, PATHS_PER_TICK);
    }
    assert!((0..200).all(|actor| rig.behavior(actor).step().velocity.length() > 4.0));
}
