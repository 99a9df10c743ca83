//! A save holds each search map once, and takes memory of the order of its text.

use serde_json::{Value, json};
use stealth_core::Vec3;
use stealth_core::guard::Cause;
use stealth_core::save::Save;

use crate::rig::*;
use crate::saves::{load, whole_save};
use crate::squads::squad;

/// Guards who stand and search round one noise, with a map that has spread.
fn searching(squads: &[&str]) -> Rig {
    let members: Vec<_> = squads.iter().enumerate().map(|(at, &squad)| (2.0 + at as f32 % 40.0, 40.0, squad)).collect();
    let mut rig = squad(&members);
    for (actor, name) in squads.iter().enumerate() {
        rig.behavior(actor).settings.walk_speed = 0.0;
        rig.stimulate(actor, Cause::Noise, at(22.0, 15.0 + name.len() as f32), 70.0);
    }
    rig.run(6.0);
    assert!(rig.crowd.search_cells(rig.actors[0].key).count() > 200);
    rig
}

fn cells(rig: &Rig) -> Vec<Vec<(Vec3, f32)>> {
    rig.actors.iter().map(|actor| rig.crowd.search_cells(actor.key).collect()).collect()
}

/// The same save as release 0.1 laid it out.
fn in_format_1(text: &str) -> String {
    let mut value: Value = serde_json::from_str(text).unwrap();
    let maps = value.as_object_mut().unwrap().remove("search_maps").unwrap();
    for guard in value["guards"].as_object_mut().unwrap().values_mut() {
        let index = guard.as_object_mut().unwrap().remove("search_map").unwrap();
        guard["behavior"]["state"]["search"]["map"] = maps[index.as_u64().unwrap() as usize].clone();
    }
    value["version"] = json!(1);
    value.to_string()
}

#[test]
fn each_search_is_written_once_and_shared_again_after_a_load_of_either_format() {
    let squads = ["a", "a", "bb", "a", "bb", ""];
    let mut original = searching(&squads);
    let text = whole_save(&original).to_json();
    assert_eq!(text.matches("\"cells\"").count(), 3);
    let old = in_format_1(&text);
    assert_eq!(old.matches("\"cells\"").count(), 6);
    assert_eq!(Save::from_json(&old).unwrap().to_json(), text);

    let saved = cells(&original);
    original.run(2.0);
    for text in [text, old] {
        let (mut copy, save) = (searching(&squads), Save::from_json(&text).unwrap());
        copy.crowd = Default::default();
        for actor in 0..squads.len() {
            let settings = original.behavior(actor).settings.clone();
            copy.actors[actor].key = copy.crowd.insert(stealth_core::behavior::Behavior::new(settings));
            load(&mut copy, actor, save.guards[&actor.to_string()].behavior.as_ref().unwrap());
        }
        assert!(cells(&copy) == saved);
        copy.run(2.0);
        assert!(cells(&copy) == cells(&original));
    }
}

#[test]
fn a_large_search_is_saved_and_read_in_memory_of_the_order_of_the_text() {
    const GUARDS: usize = 1000;
    let rig = searching(&["a"; GUARDS]);
    let mut text = String::new();
    let saving = allocation_counter::measure(|| text = whole_save(&rig).to_json()).bytes_max as usize;
    let old = in_format_1(&text);
    let [reading, reading_old] =
        [&text, &old].map(|text| allocation_counter::measure(|| _ = Save::from_json(text).unwrap()).bytes_max as usize);
    assert!(text.len() < 1600 * GUARDS, "{} bytes of text", text.len());
    assert!(saving < 8 * text.len(), "{saving} bytes to save {}", text.len());
    assert!(reading.max(reading_old) < 2 * text.len(), "{reading} and {reading_old} bytes to read {}", text.len());
}

#[test]
fn a_wrong_index_of_a_map_is_refused_with_the_reason() {
    let saved: Value = serde_json::from_str(&whole_save(&searching(&["a"])).to_json()).unwrap();
    for (place, bad, reason) in [
        ("/guards/0/search_map", json!(1), "search_map is 1, but \"search_maps\" has 1 entries"),
        ("/guards/0/search_map", json!(-1), "search_map: -1 is not a count"),
        ("/guards/0/behavior/state", json!("idle"), "it has a search_map, but is not searching"),
    ] {
        let mut value = saved.clone();
        *value.pointer_mut(place).unwrap() = bad;
        let error = Save::from_json(&value.to_string()).unwrap_err().to_string();
        assert_eq!(error, format!("the guard \"0\" is invalid: {reason}"));
    }
}
