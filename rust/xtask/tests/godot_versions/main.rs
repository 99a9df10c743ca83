//! Checks what the compiler cannot against the API of each supported Godot: method hashes, and names in text.

mod api;
mod rust_names;
mod script_names;

use regex_lite::Regex;
use std::{fs, path::Path};
use walkdir::WalkDir;

/// The path and text of each file with this extension under a folder of the checkout.
fn sources(folder: &str, extension: &str) -> Vec<(String, String)> {
    let paths = WalkDir::new(Path::new("../..").join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    let found: Vec<_> = paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect();
    assert!(!found.is_empty(), "{folder} holds no .{extension} file");
    found
}

/// The first group of each match.
fn captures<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

fn wrong_hashes(source: &str) -> Vec<String> {
    let call = Regex::new(r"(\w+)::(\w+)\([^()]*\)\s*-> [\w()]+ = (\d+)").unwrap();
    let calls: Vec<_> = call.captures_iter(source).map(|found| found.extract::<3>().1).collect();
    assert_eq!(calls.len(), captures(r"= (\d{6,})", source).len(), "a hash was not recognised as a call's");
    let faults = calls.into_iter().map(|[class, method, hash]| {
        let number = hash.parse().unwrap();
        (class, method, api::lacking(|api| api.member(class, method).is_some_and(|known| known.contains(&number))))
    });
    let faults = faults.filter(|(.., lacking)| !lacking.is_empty());
    faults.map(|(class, method, lacking)| format!("{class}.{method} in {lacking:?}")).collect()
}

#[test]
fn every_raw_call_has_its_hash_in_every_version() {
    let direct: String = sources("rust/godot/src/engine/direct", "rs").into_iter().map(|(_, text)| text).collect();
    assert_eq!(wrong_hashes(&direct), [""; 0]);
    let changed = direct.replace("can_process() -> bool = 36873697", "can_process() -> bool = 36873698");
    assert_eq!(wrong_hashes(&changed), [r#"Node.can_process in ["4.4", "4.5", "4.6", "4.7"]"#]);
}
