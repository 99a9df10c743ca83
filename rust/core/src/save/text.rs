//! A save to JSON text and back.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MOST_BYTES, MOST_DEPTH, Save, SaveError, SavedGuard, VERSION};

const FORMAT: &str = "stealth_kit";

#[derive(Serialize)]
struct Envelope<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    save: &'a Save,
}

impl Save {
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Envelope { format: FORMAT, version: VERSION, save: self })
            .expect("a save has only string keys, so it always serialises")
    }

    /// Reads and checks the whole text. A byte-order mark, any white space, any order of keys, and whole numbers
    /// written as floats, as Godot's JSON writes them, make no difference.
    pub fn from_json(text: &str) -> Result<Save, SaveError> {
        if text.len() > MOST_BYTES {
            return Err(SaveError::TooLarge(text.len()));
        }
        let mut value: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| match error {
                _ if error.is_eof() => SaveError::CutShort,
                _ if error.to_string().starts_with("recursion limit") => SaveError::TooDeep,
                _ => SaveError::Malformed(error.to_string()),
            })?;
        normalise(&mut value, 1)?;
        match value["version"].as_u64().filter(|_| value["format"] == FORMAT) {
            Some(1..=VERSION) => {}
            Some(newer) if newer > VERSION => return Err(SaveError::Newer(newer)),
            _ => return Err(SaveError::NotASave),
        }
        let invalid = |part: &str, cause: String| SaveError::Invalid(part.into(), cause);
        let guards = value["guards"].as_object().ok_or_else(|| invalid("\"guards\"", "it must be an object".into()))?;
        let evidence = Deserialize::deserialize(&value["evidence"]);
        let mut save =
            Save { evidence: evidence.map_err(|error| invalid("\"evidence\"", error.to_string()))?, ..Save::default() };
        for (name, guard) in guards {
            let guard = SavedGuard::deserialize(guard).map_err(|error| error.to_string());
            let guard = guard.and_then(|guard| guard.validate().map(|()| guard));
            save.guards.insert(name.clone(), guard.map_err(|cause| invalid(&format!("the guard \"{name}\""), cause))?);
        }
        Ok(save)
    }
}

/// Turns floats that are whole numbers into integers, which both kinds of field accept.
fn normalise(value: &mut Value, depth: usize) -> Result<(), SaveError> {
    match value {
        Value::Array(_) | Value::Object(_) if depth > MOST_DEPTH => Err(SaveError::TooDeep),
        Value::Array(items) => items.iter_mut().try_for_each(|item| normalise(item, depth + 1)),
        Value::Object(fields) => fields.values_mut().try_for_each(|field| normalise(field, depth + 1)),
        Value::Number(number) => {
            if let Some(whole) =
                number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0 && float.abs() < 9e15)
            {
                *number = (whole as i64).into();
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
