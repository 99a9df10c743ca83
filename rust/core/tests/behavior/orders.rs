use stealth_core::Vec3;
use stealth_core::behavior::*;
use stealth_core::guard::Cause;

use crate::rig::*;

fn scripting(name: &str) -> Rig {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).scripted.push(StateName::new(name));
    rig
}

#[test]
fn an_added_state_holds_against_the_meter_until_resumed() {
    let (mut rig, attack) = (scripting("attack"), StateName::new("attack"));
    assert!(!rig.behavior(0).change_state(StateName::new("dance")));
    assert!(rig.behavior(0).change_state(attack.clone()));
    rig.glimpse(0, at(10.0, 2.0), Vec3::ZERO, 100.0);
    rig.run(1.0);
    assert_eq!((rig.state(0), rig.position(0)), ("attack", at(10.0, 10.0)));
    rig.actors[0].events.clear();
    rig.behavior(0).resume();
    rig.tick();
    let changed = Event::StateChanged { previous: attack.clone(), current: StateName::Chase };
    assert_eq!(rig.actors[0].events, [Event::Exited(attack), changed]);
    rig.until(3.0, |rig| rig.position(0).distance(at(10.0, 2.0)) <= 0.5);
}

#[test]
fn a_replaced_state_is_entered_restarted_and_succeeded_like_the_built_in_one() {
    let mut rig = scripting("search");
    rig.stimulate(0, Cause::Noise, at(10.0, 2.0), 70.0);
    rig.run(1.0);
    assert!(rig.behavior(0).is_scripted() && rig.position(0) == at(10.0, 10.0));
    rig.actors[0].events.clear();
    rig.stimulate(0, Cause::Noise, at(10.0, 3.0), 1.0);
    rig.tick();
    assert_eq!(rig.actors[0].events, [Event::Exited(StateName::Search), Event::Entered(StateName::Search)]);
    rig.behavior(0).resume();
    assert_eq!(rig.state(0), "return");
}

#[test]
fn removing_the_running_state_hands_back_control() {
    let mut rig = scripting("attack");
    rig.behavior(0).change_state(StateName::new("attack"));
    rig.behavior(0).scripted.clear();
    rig.tick();
    assert_eq!(rig.state(0), "patrol");
}

#[test]
fn without_automatic_transitions_only_the_game_switches() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).settings.auto_transitions = false;
    rig.glimpse(0, at(10.0, 2.0), Vec3::ZERO, 100.0);
    assert_eq!(rig.state(0), "patrol");
    rig.behavior(0).change_state(StateName::Chase);
    rig.run(5.0);
    assert!(rig.state(0) == "chase" && rig.position(0).distance(at(10.0, 2.0)) <= 0.5);
    assert!(!rig.behavior(0).holds_decay() && rig.behavior(0).is_at_destination(at(10.0, 2.0)));
}

#[test]
fn a_destination_interrupts_a_patrol_and_a_stop_holds_it() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.actors[0].route = route(&[(10.0, 5.0), (15.0, 5.0)]);
    rig.behavior(0).set_destination(at(4.0, 10.0));
    rig.until(12.0, |rig| rig.actors[0].waypoints() == [0]);
    assert!(rig.actors[0].closest_to(at(4.0, 10.0)) <= 0.5);
    let place = rig.position(0);
    rig.behavior(0).stop();
    rig.run(1.0);
    assert_eq!(rig.position(0), place);
    rig.behavior(0).resume();
    rig.until(4.0, |rig| rig.actors[0].waypoints() == [0, 1]);
}

#[test]
fn one_turn_order_is_carried_through_at_its_speed() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).change_state(StateName::Idle);
    assert!(!rig.behavior(0).turn_toward(at(15.0, 10.0), 45.0, at(10.0, 10.0), Vec3::NEG_Z));
    let took = rig.until(3.0, |rig| rig.degrees_off(0, at(15.0, 10.0)) <= 1.0);
    assert!((took - 2.0).abs() < 0.05, "{took}");
}

#[test]
fn a_reset_guard_does_what_a_new_one_does() {
    let play = |rig: &mut Rig| {
        rig.behavior(0).settings.post_mode = PostMode::Wander;
        rig.actors[0].trail.clear();
        rig.run(10.0);
        rig.actors[0].trail.clone()
    };
    let mut new = Rig::empty(Level::open(21));
    new.add(at(10.0, 10.0), "");
    let mut used = Rig::new(Level::open(21), at(3.0, 3.0));
    used.glimpse(0, at(10.0, 2.0), Vec3::X, 100.0);
    used.run(4.0);
    used.actors[0].guard.reset();
    let stimuli = used.actors[0].guard.stimuli();
    used.behavior(0).reset(stimuli);
    used.actors[0].body = new.actors[0].body;
    assert_eq!(play(&mut used), play(&mut new));
}

#[test]
fn a_target_in_plain_sight_is_chased_whatever_lowered_the_state() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).settings.auto_transitions = false;
    rig.stimulate(0, Cause::Sight, at(10.0, 2.0), 100.0);
    rig.actors[0].sees = Some((at(10.0, 2.0), Vec3::ZERO));
    rig.run(0.1);
    rig.behavior(0).settings.auto_transitions = true;
    rig.until_state(0.1, "chase");
    rig.behavior(0).investigate(at(1.0, 1.0));
    rig.until_state(0.1, "chase");
}

#[test]
fn an_arrival_does_not_outlast_a_teleport() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).change_state(StateName::Idle);
    rig.behavior(0).set_destination(at(10.0, 8.0));
    rig.run(1.0);
    assert!(rig.behavior(0).is_at_destination(at(10.0, 8.5)) && !rig.behavior(0).is_at_destination(at(15.0, 8.5)));
}

#[test]
fn a_destination_given_on_every_tick_ends_once() {
    for (goal, ending) in [(at(3.0, 0.0), Event::DestinationReached), (at(8.0, 0.0), Event::PathBlocked(at(8.0, 0.0)))]
    {
        let mut rig = Rig::new(Level::new(".....#...."), at(0.0, 0.0));
        for _ in 0..360 {
            rig.behavior(0).set_destination(goal);
            rig.tick();
        }
        assert_eq!(rig.actors[0].events, [ending]);
    }
}

#[test]
fn a_script_that_waits_for_each_arrival_gets_each_however_near() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).change_state(StateName::Idle);
    for step in 0..20 {
        rig.actors[0].events.clear();
        rig.behavior(0).set_destination(at(10.0 + 0.1 * step as f32, 10.0));
        rig.until(1.0, |rig| rig.actors[0].events.contains(&Event::DestinationReached));
    }
}

#[test]
fn a_script_that_waits_gets_each_arrival_at_the_same_place() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    rig.behavior(0).change_state(StateName::Idle);
    for _ in 0..10 {
        rig.actors[0].events.clear();
        rig.behavior(0).set_destination(at(12.0, 10.0));
        rig.until(2.0, |rig| rig.actors[0].events.contains(&Event::DestinationReached));
    }
}

#[test]
fn a_guard_that_is_sent_on_every_tick_comes_back_when_pushed() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    for tick in 0..240 {
        rig.actors[0].body.position.z += if tick == 120 { 2.0 } else { 0.0 };
        rig.behavior(0).set_destination(at(12.0, 10.0));
        rig.tick();
    }
    assert!(rig.position(0).distance(at(12.0, 10.0)) <= 0.5);
}
