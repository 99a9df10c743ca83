use stealth_core::Vec3;
use stealth_core::guard::Cause;

use crate::rig::*;

const POST: Vec3 = Vec3::new(10.0, 0.0, 10.0);

fn on_post() -> Rig {
    Rig::new(Level::open(21), POST)
}

fn raise_floor(rig: &mut Rig, floor: f64) {
    let mut settings = *rig.meter(0).settings();
    settings.floor = floor;
    rig.meter(0).configure(settings);
}

#[test]
fn a_stone_draws_the_guard_off_its_post_and_it_comes_back() {
    let (mut rig, stone) = (on_post(), at(15.0, 10.0));
    rig.stimulate(0, Cause::Noise, stone, 40.0);
    rig.run(0.55);
    assert!(rig.degrees_off(0, stone) <= 1.0 && rig.position(0) == POST);
    rig.until(4.0, |rig| rig.position(0).distance(stone) <= 0.5);
    let looked = rig.until_state(5.0, "return");
    assert!((looked - 3.0).abs() < 0.1, "{looked}");
    rig.run(5.0);
    assert_eq!(rig.actors[0].states(), "alert return patrol");
    assert!(rig.position(0).distance(POST) <= 0.5 && rig.actors[0].body.facing.z < -0.999);
}

#[test]
fn a_glimpse_is_stared_at() {
    let mut rig = on_post();
    rig.glimpse(0, at(14.0, 5.0), Vec3::ZERO, 30.0);
    rig.run(2.0);
    assert!(rig.state(0) == "alert" && rig.degrees_off(0, at(14.0, 5.0)) <= 1.0);
    rig.until_state(2.0, "patrol");
    assert_eq!(rig.position(0), POST);
}

#[test]
fn faint_noises_get_a_glance_and_cannot_stop_a_patrol() {
    let (mut rig, tap) = (on_post(), at(15.0, 10.0));
    rig.actors[0].route = route(&[(10.0, 4.0), (10.0, 16.0)]);
    for _ in 0..20 {
        rig.stimulate(0, Cause::Noise, tap, 1.0);
        rig.run(0.6);
        assert!(rig.degrees_off(0, tap) <= 1.0);
    }
    assert_eq!((rig.actors[0].states().as_str(), rig.actors[0].waypoints()), ("", vec![0, 1]));
}

#[test]
fn footsteps_are_followed() {
    let mut rig = on_post();
    rig.meter(0).add(30.0);
    for step in 0..12 {
        rig.stimulate(0, Cause::Noise, at(18.0, 10.0 + 0.2 * step as f32), 1.0);
        rig.run(0.3);
    }
    assert!(rig.position(0).x > 15.0 && rig.actors[0].states() == "alert");
}

#[test]
fn a_chase_runs_to_the_last_known_position_and_winds_down() {
    let (mut rig, last) = (on_post(), at(10.0, 1.0));
    rig.glimpse(0, last, Vec3::X, 100.0);
    assert!(rig.behavior(0).holds_decay());
    rig.meter(0).set_suspicion(0.0);
    let ran = rig.until_state(3.0, "search");
    assert!((ran - 8.5 / 4.5).abs() < 0.1 && rig.position(0).distance(last) <= 0.5, "{ran}");
    assert!(rig.behavior(0).holds_decay());
    rig.until_state(40.0, "patrol");
    assert_eq!(rig.actors[0].states(), "chase search return patrol");
    assert!(!rig.behavior(0).holds_decay());
}

#[test]
fn a_chase_closes_on_a_running_target_and_stops_within_reach() {
    let mut rig = on_post();
    rig.stimulate(0, Cause::Sight, at(2.0, 4.0), 100.0);
    for tick in 0..360 {
        rig.actors[0].sees = Some((at(2.0 + 3.0 * DELTA * tick.min(300) as f32, 4.0), Vec3::X));
        rig.tick();
    }
    let gap = rig.position(0).distance(at(17.0, 4.0));
    assert!((0.7..1.2).contains(&gap) && rig.state(0) == "chase", "{gap}");
}

#[test]
fn a_full_meter_with_no_target_is_a_search() {
    let mut rig = on_post();
    rig.meter(0).add(100.0);
    rig.tick();
    assert_eq!(rig.state(0), "search");
}

#[test]
fn a_floor_starts_nothing_and_does_not_prevent_the_return() {
    let mut rig = on_post();
    raise_floor(&mut rig, 65.0);
    rig.run(1.0);
    assert_eq!(rig.state(0), "patrol");
    rig.stimulate(0, Cause::Noise, at(13.0, 10.0), 0.0);
    rig.run(45.0);
    assert_eq!(rig.actors[0].states(), "search return patrol");
}

#[test]
fn a_new_stimulus_restarts_the_state_that_fits() {
    let mut rig = on_post();
    rig.stimulate(0, Cause::Noise, at(13.0, 10.0), 30.0);
    rig.until_state(8.0, "return");
    rig.stimulate(0, Cause::Noise, at(13.0, 4.0), 1.0);
    rig.until(5.0, |rig| rig.position(0).distance(at(13.0, 4.0)) <= 0.5);
    assert_eq!(rig.actors[0].states(), "alert return alert");
}

#[test]
fn no_state_waits_for_a_turn_that_cannot_come() {
    for (turns, turn_speed) in [(false, 180.0), (true, 0.0)] {
        let mut rig = on_post();
        rig.actors[0].body.turns = turns;
        rig.behavior(0).settings.turn_speed = turn_speed;
        rig.stimulate(0, Cause::Noise, at(10.0, 14.0), 30.0);
        rig.run(15.0);
        assert_eq!(rig.actors[0].states(), "alert return patrol");
    }
}

#[test]
fn without_a_meter_it_still_looks() {
    let mut rig = on_post();
    rig.actors[0].guard.replace_meter(None);
    rig.glimpse(0, at(15.0, 9.0), Vec3::ZERO, 0.0);
    rig.run(0.6);
    assert!(rig.degrees_off(0, at(15.0, 9.0)) <= 1.0 && rig.state(0) == "patrol");
}

#[test]
fn a_floor_that_does_not_round_evenly_starts_nothing() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    for step in 1..=300 {
        let mut settings = *rig.meter(0).settings();
        settings.floor = f64::from(step) / 3.0;
        rig.meter(0).configure(settings);
        rig.tick();
    }
    assert_eq!(rig.actors[0].states(), "");
}

#[test]
fn evidence_does_not_break_off_a_chase() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 18.0));
    rig.glimpse(0, at(10.0, 2.0), Vec3::ZERO, 100.0);
    rig.run(0.5);
    rig.stimulate(0, Cause::Evidence, at(18.0, 10.0), 0.0);
    rig.until_state(5.0, "search");
    assert!(rig.position(0).distance(at(10.0, 2.0)) < 1.0);
}

#[test]
fn an_alarm_that_comes_and_goes_between_two_ticks_starts_nothing() {
    let mut rig = Rig::new(Level::open(21), at(10.0, 10.0));
    for floor in [70.0, 0.0] {
        let mut settings = *rig.meter(0).settings();
        settings.floor = floor;
        rig.meter(0).configure(settings);
    }
    rig.run(1.0);
    assert_eq!(rig.state(0), "patrol");
    rig.meter(0).add(1.0);
    rig.stimulate(0, Cause::Noise, at(3.0, 3.0), 0.0);
    rig.until_state(0.1, "search");
}
