use std::fmt;

use super::{MOST_BYTES, MOST_DEPTH, VERSION};

/// Why text is not a save that this release can load.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SaveError {
    TooLarge(usize),
    TooDeep,
    CutShort,
    Malformed(String),
    NotASave,
    Newer(u64),
    /// The part that is wrong, and how.
    Invalid(String, String),
}

impl fmt::Display for SaveError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SaveError::TooLarge(bytes) => {
                write!(out, "the text is too large: {bytes} bytes, and the limit is {MOST_BYTES}")
            }
            SaveError::TooDeep => write!(out, "the text is nested too deep: the limit is {MOST_DEPTH} levels"),
            SaveError::CutShort => write!(out, "the text is empty or cut short"),
            SaveError::Malformed(cause) => write!(out, "the text is malformed JSON: {cause}"),
            SaveError::NotASave => write!(out, "the text is JSON, but not a Stealth Kit save with a format version"),
            SaveError::Newer(version) => {
                write!(out, "the save has format version {version}, which is newer than this Stealth Kit's {VERSION}")
            }
            SaveError::Invalid(part, cause) => write!(out, "{part} is invalid: {cause}"),
        }
    }
}

impl std::error::Error for SaveError {}
