use serde_json::{Value, json};
use stealth_core::Vec3;
use stealth_core::behavior::*;
use stealth_core::guard::Cause;
use stealth_core::save::{Save, SavedGuard};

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

pub fn whole_save(rig: &Rig) -> Save {
    let mut save = Save::default();
    for (number, actor) in rig.actors.iter().enumerate() {
        let mut saved = SavedGuard::of(&actor.guard, |id| Some(id.0.to_string()));
        saved.behavior = rig.crowd.save(actor.key, actor.guard.stimuli());
        save.guards.insert(number.to_string(), saved);
    }
    save
}

/// The JSON pointer of each number. The first item of a list of lists stands for all.
fn numbers(value: &Value, at: &str) -> Vec<String> {
    match value {
        Value::Array(items) if items.first().is_some_and(Value::is_array) => numbers(&items[0], &format!("{at}/0")),
        Value::Array(items) => items.iter().zip(0..).flat_map(|(it, i)| numbers(it, &format!("{at}/{i}"))).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(key, it)| numbers(it, &format!("{at}/{key}"))).collect(),
        Value::Number(_) => vec![at.to_owned()],
        _ => Vec::new(),
    }
}

/// The story at each of its stages, and under the game's orders.
fn scenes() -> [fn() -> Rig; 7] {
    fn after(mut rig: Rig, change: impl FnOnce(&mut Rig)) -> Rig {
        change(&mut rig);
        rig.run(0.1);
        rig
    }
    [
        || story(0.5),
        || story(8.0),
        || story(24.0),
        || story(45.0),
        || after(story(45.0), |rig| rig.behavior(0).investigate(at(30.0, 30.0))),
        || after(story(45.0), |rig| rig.stimulate(0, Cause::Evidence, at(30.0, 30.0), 0.0)),
        || {
            after(story(45.0), |rig| {
                rig.behavior(0).set_destination(at(30.0, 30.0));
                rig.behavior(0).set_speed(3.0);
                rig.behavior(0).turn_toward(at(0.0, 0.0), 1.0, Vec3::ZERO, Vec3::X);
            })
        },
    ]
}

pub fn load(rig: &mut Rig, actor: usize, saved: &SavedBehavior) {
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
        ("/walker/position/0", json!(1e300), "a coordinate is 1e300, but must be from"),
        ("/orders/speed", json!(1e300), "a speed is 1e300"),
        ("/orders/speed", json!(-1), "a speed is -1.0, but must be from 0 to"),
        ("/orders/turn", json!({"toward": [0, 0, 0], "speed": -1}), "a speed is -1.0"),
        ("/duty/facing/0", json!(2), "a coordinate of a direction is 2.0"),
        ("/lead_age", json!(-1), "a time is -1.0"),
        ("/state/search/map/cells/0/3", json!(70_000), "a cell's cost is 70000"),
        ("/state/search/map/cells/0/4", json!(4), "a cell's flags are 4"),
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
fn a_patrol_that_claims_to_be_over_is_refused() {
    let mut value = written(&story(45.0), 0);
    value["stage"] = json!("done");
    let error = serde_json::from_value::<SavedBehavior>(value).unwrap_err().to_string();
    assert_eq!(error, "the stage is \"done\", but the state \"patrol\" has no end");
}

/// A field that is added without a range fails here.
#[test]
fn every_number_has_a_range_and_its_error_names_the_field() {
    let mut tried = 0;
    for scene in scenes() {
        let saved: Value = serde_json::from_str(&whole_save(&scene()).to_json()).unwrap();
        for part in ["/guards/0/behavior", "/guards/1/behavior", "/search_maps"] {
            for place in numbers(saved.pointer(part).unwrap(), part) {
                let mut value = saved.clone();
                *value.pointer_mut(&place).unwrap() = json!(1e20);
                let error = Save::from_json(&value.to_string()).expect_err(&place).to_string();
                let field = place.rsplit('/').find(|key| key.parse::<u32>().is_err()).unwrap();
                assert!(error.contains(field) && !error.contains("column"), "{place}: {error}");
                tried += 1;
            }
        }
    }
    assert!(tried > 500, "{tried}");
}

#[test]
fn no_number_that_loads_keeps_a_guard_from_its_patrol() {
    let (mut played, mut stuck) = (0, Vec::new());
    for scene in scenes() {
        let mut rig = scene();
        rig.actors.truncate(1);
        let (saved, body, guard) = (written(&rig, 0), rig.actors[0].body, rig.actors[0].guard.clone());
        for (place, number) in numbers(&saved, "").iter().flat_map(|place| [-1e10, -1.0, 1e10].map(|it| (place, it))) {
            let mut value = saved.clone();
            *value.pointer_mut(place).unwrap() = json!(number);
            let Ok(changed) = serde_json::from_value(value) else { continue };
            (rig.actors[0].body, rig.actors[0].guard) = (body, guard.clone());
            rig.actors[0].events.clear();
            rig.actors[0].trail.clear();
            load(&mut rig, 0, &changed);
            let patrols = (0..120).any(|_| {
                rig.run(1.0);
                rig.actors[0].waypoints().len() >= 2
            });
            stuck.extend((!patrols).then(|| format!("{place} = {number} in {}", rig.state(0))));
            played += 1;
        }
    }
    assert!(stuck.is_empty() && played > 500, "{played} played: {stuck:#?}");
}

#[test]
fn a_loaded_guard_is_no_faster_than_it_can_run_and_soon_looks_where_it_is_going() {
    let mut rig = story(0.5);
    let mut value = written(&rig, 0);
    (value["walker"]["velocity"], value["walker"]["checked"]) = (json!([1e9, 0, 0]), json!(1e9));
    load(&mut rig, 0, &serde_json::from_value(value).unwrap());
    let walker = &written(&rig, 0)["walker"];
    assert!(walker["velocity"][0].as_f64().unwrap() < 4.6 && walker["checked"].as_f64().unwrap() < 5.0, "{walker}");
}

#[test]
fn whatever_a_host_passes_in_the_save_can_be_read() {
    let orders: [fn(&mut Rig, f32); 6] = [
        |rig, odd| rig.behavior(0).set_speed(odd),
        |rig, odd| rig.behavior(0).set_destination(Vec3::splat(odd)),
        |rig, odd| rig.behavior(0).investigate(Vec3::splat(odd)),
        |rig, odd| _ = rig.behavior(0).turn_toward(Vec3::splat(odd), odd, Vec3::ZERO, Vec3::X),
        |rig, odd| rig.actors[0].guard.report(Vec3::splat(odd), odd.into(), None),
        |rig, odd| rig.meter(0).set_suspicion(odd.into()),
    ];
    for (number, order) in orders.iter().enumerate() {
        for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0] {
            let mut rig = story(0.5);
            order(&mut rig, odd);
            let read = Save::from_json(&whole_save(&rig).to_json());
            assert!(read.is_ok(), "order {number} with {odd}: {read:?}");
        }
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
