//! Checks that text is JSON, and not nested too deep, without keeping any of it.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;

use super::{MOST_DEPTH, SaveError};

pub(super) fn check(text: &str) -> Result<(), SaveError> {
    let mut reader = serde_json::Deserializer::from_str(text);
    LevelsLeft(MOST_DEPTH).deserialize(&mut reader).and_then(|()| reader.end()).map_err(|error| {
        match error.classify() {
            Category::Eof => SaveError::CutShort,
            Category::Data => SaveError::TooDeep,
            Category::Syntax | Category::Io => SaveError::Malformed(error.to_string()),
        }
    })
}

/// Accepts any value with at most this many levels of arrays and objects.
#[derive(Clone, Copy)]
struct LevelsLeft(usize);

impl LevelsLeft {
    fn inside<E: Error>(self) -> Result<LevelsLeft, E> {
        self.0.checked_sub(1).map(LevelsLeft).ok_or_else(|| E::custom("too deep"))
    }
}

impl<'de> DeserializeSeed<'de> for LevelsLeft {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for LevelsLeft {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let inside = self.inside()?;
        while items.next_element_seed(inside)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let inside = self.inside()?;
        while fields.next_key::<IgnoredAny>()?.is_some() {
            fields.next_value_seed(inside)?;
        }
        Ok(())
    }
}
