//! Godot's own descriptions of its API, one for each version that the kit supports.

use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

pub static VERSIONS: LazyLock<[Api; 4]> = LazyLock::new(|| {
    use gdextension_api::{version_4_4, version_4_5, version_4_6, version_4_7};
    [
        ("4.4", version_4_4::load_extension_api_json()),
        ("4.5", version_4_5::load_extension_api_json()),
        ("4.6", version_4_6::load_extension_api_json()),
        ("4.7", version_4_7::load_extension_api_json()),
    ]
    .map(|(version, json)| Api::new(version, &serde_json::from_str(&json).unwrap()))
});

/// Holds what needs no object: global functions and constants, and the names of the classes.
pub const GLOBAL: &str = "@GlobalScope";

struct Class {
    parent: Option<String>,
    /// With the hashes of each method, old signatures included.
    members: HashMap<String, Vec<i64>>,
}

pub struct Api {
    pub version: &'static str,
    classes: HashMap<String, Class>,
    /// The types that are no objects, such as `Vector3`.
    pub builtins: Vec<String>,
}

impl Api {
    fn new(version: &'static str, json: &Value) -> Api {
        let mut classes = HashMap::new();
        let mut global = members(json, &["utility_functions", "global_constants", "global_enums", "singletons"]);
        for class in list(json, "classes").chain(list(json, "builtin_classes")) {
            let members = members(class, &["methods", "properties", "members", "signals", "constants", "enums"]);
            classes.insert(name(class), Class { parent: class["inherits"].as_str().map(str::to_owned), members });
            global.insert(name(class), Vec::new());
        }
        classes.insert(GLOBAL.to_owned(), Class { parent: None, members: global });
        Api { version, classes, builtins: list(json, "builtin_classes").map(name).collect() }
    }

    /// The hashes of a member that the class has or inherits. Only a method has any.
    pub fn member(&self, class: &str, member: &str) -> Option<&[i64]> {
        let class = self.classes.get(class)?;
        class.members.get(member).map(Vec::as_slice).or_else(|| self.member(class.parent.as_ref()?, member))
    }

    /// Every name in the API, whatever it belongs to.
    pub fn names(&self) -> HashSet<&str> {
        self.classes.values().flat_map(|class| class.members.keys().map(String::as_str)).collect()
    }
}

fn members(owner: &Value, kinds: &[&str]) -> HashMap<String, Vec<i64>> {
    let mut members = HashMap::<_, Vec<_>>::new();
    let declared = kinds.iter().flat_map(|kind| list(owner, kind));
    for member in declared.flat_map(|member| list(member, "values").chain([member])) {
        let hashes = list(member, "hash_compatibility").chain([&member["hash"]]).filter_map(Value::as_i64);
        members.entry(name(member)).or_default().extend(hashes);
    }
    members
}

fn list<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    owner[key].as_array().into_iter().flatten()
}

fn name(item: &Value) -> String {
    item["name"].as_str().unwrap().to_owned()
}

/// The versions that fail `has`.
pub fn lacking(has: impl Fn(&Api) -> bool) -> Vec<&'static str> {
    VERSIONS.iter().filter(|api| !has(api)).map(|api| api.version).collect()
}
