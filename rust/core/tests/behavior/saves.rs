use serde_json::{Value, json};
use stealth_core::Vec3;
use stealth_core::behavior::*;

use crate::rig::*;
use crate::squads::squad;

/// Two guards of a squad, one on a route and one wandering, `seconds` after the first has glimpsed a target.
fn story(seconds: f32) -> Rig {
    let mut rig = squad(&[(22.0, 30.0, "a"), (30.0, 32.0, "a")]);
    (15..25).for_each(|x| rig.level.put(x, 18, '#'));
    rig.actors[0].route = route(&[(22.0, 30.0), (22.0, 36.0), (16.0, 36.0)]);
    rig.behavior(1).settings.post_mode = PostMode::Wander;
    rig.run(1.0);
    rig.glimpse(0, at(26.0, 20.0), Vec3::NEG_Z, 100.0);
    rig.run(seconds);
    rig
}

fn written(rig: &Rig, actor: usize) -> Value {
    let actor = &rig.actors[actor];
    let text = serde_json::to_string(&rig.crowd.save(actor.key, actor.guard.stimuli())).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn load(rig: &mut Rig, actor: usize, saved: &SavedBehavior) {
    let stimuli = rig.actors[actor].guard.stimuli();
    rig.behavior(actor).load(saved, stimuli);
}

#[test]
fn play_goes_on_exactly_as_it_would_have() {
    for (seconds, state) in [(0.5, "chase"), (1.0, "chase"), (4.0, "search"), (12.0, "search"), (12.0, "return")] {
        let [mut original, mut copy] = [story(seconds), story(seconds)];
        for rig in [&mut original, &mut copy] {
            rig.until_state(20.0, state);
            rig.tick();
        }
        copy.crowd = Crowd::default();
        for actor in 0..2 {
            copy.actors[actor].key = copy.crowd.insert(Behavior::new(original.behavior(actor).settings.clone()));
            let mut value = written(&original, actor);
            // Godot's JSON reads every number as a float.
            leaves(&mut value)
                .into_iter()
                .filter(|leaf| leaf.is_number())
                .for_each(|leaf| *leaf = json!(leaf.as_f64()));
            load(&mut copy, actor, &serde_json::from_value(value).unwrap());
        }
        original.run(45.0);
        copy.run(45.0);
        assert!((0..2).all(|actor| original.actors[actor].trail == copy.actors[actor].trail), "saved at {seconds} s");
    }
}

#[test]
fn a_search_survives_a_move_to_another_crowd() {
    let mut rig = story(8.0);
    let cells: Vec<_> = rig.crowd.search_cells(rig.actors[0].key).collect();
    let mut crowd = Crowd::default();
    let key = crowd.insert(rig.crowd.remove(rig.actors[0].key).unwrap());
    crowd.begin_tick();
    assert!(!cells.is_empty() && crowd.search_cells(key).eq(cells));
}

#[test]
fn a_mutated_save_is_refused_or_plays() {
    let oddities =
        [json!(-1), json!(0), json!(0.5), json!(4e9), json!(-9e9), json!(1e300), json!(null), json!("chase")];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut refused, mut played) = (0, 0);
    for seconds in [0.5, 2.6, 8.0, 22.5, 40.0] {
        let mut rig = story(seconds);
        let (saved, body) = (written(&rig, 0), rig.actors[0].body);
        for _ in 0..200 {
            let mut value = saved.clone();
            // A few cells stand for all, or nearly every mutation would hit one.
            if let Some(Value::Array(cells)) = value.pointer_mut("/state/search/map/cells") {
                cells.truncate(4);
            }
            let mut leaves = leaves(&mut value);
            for _ in 0..2 {
                let index = random.usize(..leaves.len());
                *leaves[index] = random.choice(&oddities).unwrap().clone();
            }
            let Ok(mutated) = serde_json::from_value(value) else {
                refused += 1;
                continue;
            };
            played += 1;
            rig.actors[0].body = body;
            load(&mut rig, 0, &mutated);
            rig.run(0.25);
        }
    }
    assert!(refused > 100 && played > 100, "{refused} refused, {played} played");
}

#[test]
fn numbers_out_of_range_are_refused_with_the_reason() {
    let saved = written(&story(8.0), 0);
    let cells = Value::Array(vec![json!([0, 0, 0, 0, 0]); 300]);
    for (place, bad, reason) in [
        ("/walker/position/0", json!(1e300), "beyond"),
        ("/orders/speed", json!(1e300), "beyond"),
        ("/lead_age", json!(-1), "negative"),
        ("/duty/waypoint", json!(0.5), "not a count"),
        ("/random", json!("dice"), "hexadecimal"),
        ("/state/search/map/cells", cells, "too many cells"),
    ] {
        let mut value = saved.clone();
        *value.pointer_mut(place).unwrap() = bad;
        let error = serde_json::from_value::<SavedBehavior>(value).unwrap_err().to_string();
        assert!(error.contains(reason), "{place}: {error}");
    }
}

#[test]
fn the_detour_point_of_a_first_version_save_becomes_its_next_corner() {
    let mut saves: Vec<Value> = serde_json::from_str(include_str!("version_1.json")).unwrap();
    saves[0]["walker"]["stall"]["detour"] = json!([24.0, 0.0, 30.0]);
    let mut rig = story(0.0);
    load(&mut rig, 0, &serde_json::from_value(saves.swap_remove(0)).unwrap());
    assert!(rig.behavior(0).path().eq([at(24.0, 30.0), at(26.0, 20.0)]));
}

/// The format is kept for ever. This file is never rewritten; a new field needs a default.
#[test]
fn saves_of_the_first_version_still_load() {
    let saves: Vec<SavedBehavior> = serde_json::from_str(include_str!("version_1.json")).unwrap();
    let mut states = Vec::new();
    for saved in &saves {
        let mut rig = story(0.0);
        rig.behavior(0).scripted.push(StateName::new("attack"));
        load(&mut rig, 0, saved);
        states.push(rig.state(0).to_owned());
        rig.run(1.0);
    }
    assert_eq!(states, ["chase", "search", "return", "patrol", "alert", "idle", "attack"]);
}
