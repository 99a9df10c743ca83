//! Saves: the round trip, and the loader on bad text.

#[path = "support/crowd.rs"]
mod crowd;

use crowd::Crowd;
use fastrand::Rng;
use serde_json::Value;
use stealth_core::hearing::Noise;
use stealth_core::save::{MOST_BYTES, Save, SaveError, SavedGuard};
use stealth_core::{Id, Vec3};

fn played(seed: u64, ticks: usize) -> Crowd {
    let mut crowd = Crowd::new(seed, 12, 20, 20);
    for (number, (_, guard)) in crowd.world.guards_mut().enumerate() {
        guard.configure(|settings| (settings.lose_delay, settings.update_interval) = (0.3, 0.1 * (number % 3) as f32));
    }
    for tick in 0..ticks {
        if tick % 37 == 0 {
            let mut noise = Noise::new(Vec3::ZERO, 25.0, 0.4);
            noise.source = Id(3);
            crowd.world.emit(noise);
        }
        crowd.tick(0.03);
    }
    crowd
}

fn save(crowd: &Crowd) -> Save {
    let mut save = Save::default();
    for (number, (_, guard)) in crowd.world.guards().enumerate() {
        save.guards.insert(number.to_string(), SavedGuard::of(guard, |id| Some(id.0.to_string())));
    }
    save
}

fn load(crowd: &mut Crowd, save: &Save) {
    for (number, (_, guard)) in crowd.world.guards_mut().enumerate() {
        save.guards.get(&number.to_string()).inspect(|saved| saved.restore(guard, |name| name.parse().ok().map(Id)));
    }
}

#[test]
fn play_goes_on_as_it_would_have() {
    for seed in 0..40 {
        let mut original = played(seed, 20 + seed as usize * 7);
        let saved = save(&original);
        let read = Save::from_json(&saved.to_json()).unwrap();
        assert_eq!(read, saved);

        let mut copy = played(seed, 90);
        load(&mut copy, &read);
        assert_eq!(save(&copy), saved);
        copy.world.guards_mut().zip(original.world.guards()).for_each(|((_, to), (_, from))| to.set_eye(from.eye()));
        for _ in 0..200 {
            original.tick(0.03);
            copy.tick(0.03);
        }
        for ((_, a), (_, b)) in original.world.guards().zip(copy.world.guards()) {
            assert!((a.meter().unwrap().suspicion() - b.meter().unwrap().suspicion()).abs() < 1e-4, "seed {seed}");
            assert_eq!(a.focus(), b.focus());
            assert!(a.tracks().map(|track| track.target).eq(b.tracks().map(|track| track.target)));
        }
    }
}

#[test]
fn the_form_of_the_text_makes_no_difference() {
    let saved = save(&played(1, 100));
    let text = saved.to_json();
    let sorted = serde_json::to_string_pretty(&serde_json::from_str::<Value>(&text).unwrap()).unwrap();
    for other in
        [format!("\u{feff}{text}"), sorted.replace('\n', "\r\n"), text.replace("\"version\":2", "\"version\":2.0")]
    {
        assert_ne!(other, text);
        assert_eq!(Save::from_json(&other).as_ref(), Ok(&saved));
    }
}

#[test]
fn each_fault_is_named() {
    let text = save(&played(1, 100)).to_json();
    let error = |text: &str| Save::from_json(text).unwrap_err();
    assert_eq!(error(""), SaveError::CutShort);
    assert_eq!(error(&text[..text.len() - 1]), SaveError::CutShort);
    assert!(matches!(error("{nonsense}"), SaveError::Malformed(_)));
    assert_eq!(error("[1]"), SaveError::NotASave);
    assert_eq!(error(&text.replace("\"version\":2", "\"version\":3")), SaveError::Newer(3));
    assert_eq!(error(&"[".repeat(100_000)), SaveError::TooDeep);
    assert_eq!(error(&("[".repeat(33) + &"]".repeat(33))), SaveError::TooDeep);
    assert_eq!(error(&" ".repeat(MOST_BYTES + 1)), SaveError::TooLarge(MOST_BYTES + 1));
    let message = error(&text.replacen("\"floor\":0.0", "\"floor\":101", 1)).to_string();
    assert_eq!(message, "the guard \"0\" is invalid: floor is 101, but must be from 0 to 100");
}

#[test]
fn text_that_is_too_large_to_read_is_not_handed_out() {
    let mut save = Save::default();
    assert_eq!(save.try_to_json(), Ok(save.to_json()));
    save.evidence.insert("x".repeat(MOST_BYTES), true);
    assert!(matches!(save.try_to_json(), Err(SaveError::TooLarge(_))));
}

#[test]
fn noises_of_any_intensity_leave_a_save_that_can_be_read() {
    for intensity in [f32::INFINITY, f32::MAX, f32::NAN, -1.0] {
        let mut crowd = played(1, 5);
        let mut noise = Noise::new(Vec3::ZERO, 100.0, 1.0);
        (noise.source, noise.intensity) = (Id(4), intensity);
        crowd.world.emit(noise);
        crowd.tick(0.03);
        Save::from_json(&save(&crowd).to_json()).unwrap();
    }
}

#[test]
fn mutated_text_is_refused_or_safe_to_play() {
    const PIECES: [&str; 10] = ["", "null", "-1", "1e39", "1e-320", "9999999999999999999", "\"x\"", "[]", "{}", "0"];
    let (mut crowd, mut random) = (played(2, 100), Rng::with_seed(2));
    let text = save(&crowd).to_json();
    let (mut refused, mut accepted) = (0, 0);
    for _ in 0..3000 {
        let start = random.usize(..text.len());
        let start = text[start..].find([':', ',']).map_or(start, |found| start + found + 1);
        let end = text[start..].find([',', '}', ']']).map_or(start, |found| start + found);
        match Save::from_json(&format!("{}{}{}", &text[..start], PIECES[random.usize(..PIECES.len())], &text[end..])) {
            Err(_) => refused += 1,
            Ok(read) => {
                accepted += 1;
                load(&mut crowd, &read);
                crowd.tick(0.03);
                Save::from_json(&save(&crowd).to_json()).unwrap();
            }
        }
    }
    assert!(refused > 300 && accepted > 300, "{refused} refused, {accepted} accepted");
}
