//! JSON text of any format version to a save. No tree of the whole text is built, so memory stays of its order.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{FORMAT, MOST_BYTES, Save, SaveError, SavedGuard, VERSION, syntax};
use crate::behavior::{SearchMap, SearchMapTable};

/// The fields of an object, each still as text.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

impl Save {
    /// Reads and checks the whole text. A byte-order mark, any white space, any order of keys, and whole numbers
    /// written as floats, as Godot's JSON writes them, make no difference.
    pub fn from_json(text: &str) -> Result<Save, SaveError> {
        if text.len() > MOST_BYTES {
            return Err(SaveError::TooLarge(text.len()));
        }
        let text = text.trim_start_matches('\u{feff}');
        syntax::check(text)?;
        let top: Fields = serde_json::from_str(text).map_err(|_| SaveError::NotASave)?;
        check_version(&top)?;
        let guards: Fields = field(&top, "guards")?;
        let mut save = Save { evidence: field(&top, "evidence")?, ..Save::default() };
        save.parts = field::<Option<_>>(&top, "parts")?.unwrap_or_default();
        let maps: Vec<Arc<SearchMap>> = field::<Option<_>>(&top, "search_maps")?.unwrap_or_default();
        let mut table = SearchMapTable::default();
        for (name, guard) in guards {
            let guard = read_guard(guard, &maps, &mut table);
            let guard = guard.map_err(|cause| SaveError::Invalid(format!("the guard \"{name}\""), cause))?;
            save.guards.insert(name, guard);
        }
        Ok(save)
    }
}

fn check_version(top: &Fields) -> Result<(), SaveError> {
    let is_ours = field::<String>(top, "format").is_ok_and(|format| format == FORMAT);
    let version = field::<f64>(top, "version").ok().filter(|version| is_ours && version.fract() == 0.0);
    match version.map(|version| version as u64) {
        Some(1..=VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(SaveError::Newer(newer)),
        _ => Err(SaveError::NotASave),
    }
}

fn read_guard(text: &RawValue, maps: &[Arc<SearchMap>], table: &mut SearchMapTable) -> Result<SavedGuard, String> {
    let mut guard: SavedGuard = parse(text)?;
    guard.clamp_numbers()?;
    if let Some(index) = guard.search_map.take() {
        let count = maps.len();
        let map = maps.get(index as usize);
        let map = map.ok_or_else(|| format!("search_map is {index}, but \"search_maps\" has {count} entries"))?;
        let place = guard.behavior.as_mut().and_then(|behavior| behavior.search_map_mut());
        *place.ok_or("it has a search_map, but is not searching")? = Some(Arc::clone(map));
    } else if let Some(behavior) = &mut guard.behavior {
        // In format 1, each searcher holds a copy of its map.
        table.share(behavior);
    }
    Ok(guard)
}

/// A field that is missing is read as null.
fn field<'a, T: Deserialize<'a>>(top: &Fields<'a>, name: &str) -> Result<T, SaveError> {
    let text = top.get(name).copied().unwrap_or(RawValue::NULL);
    parse(text).map_err(|cause| SaveError::Invalid(format!("\"{name}\""), cause))
}

/// An error names the field at fault. Keeping track of fields is slow, so only text that has failed is read that way.
fn parse<'a, T: Deserialize<'a>>(text: &'a RawValue) -> Result<T, String> {
    T::deserialize(text).or_else(|_| serde_path_to_error::deserialize(text)).map_err(|error| {
        // Lines and columns count from the start of this part, which would mislead.
        let position = format!(" at line {} column {}", error.inner().line(), error.inner().column());
        error.to_string().trim_end_matches(&position).to_owned()
    })
}
