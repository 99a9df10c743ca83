//! Saved games, as JSON. Every later release reads what this one writes: a field is added with a default, or
//! the version rises.
//!
//! | Format | Search maps |
//! |---|---|
//! | 1 | Each searcher holds a copy, in `behavior.state.search.map` |
//! | 2 | Each is in `search_maps` once, and a searcher's `search_map` is its index there |

mod error;
mod guard;
pub(crate) mod parts;
mod read;
mod syntax;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use error::SaveError;
pub use guard::SavedGuard;

const FORMAT: &str = "stealth_kit";

/// The format that this release writes, and the newest that it reads.
pub const VERSION: u64 = 2;
/// Longer text is refused.
pub const MOST_BYTES: usize = 256 << 20;
/// Text that nests deeper is refused.
pub const MOST_DEPTH: usize = 32;

/// The state of guards and evidence, by the host's names for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Save {
    pub guards: BTreeMap<String, SavedGuard>,
    /// Whether each piece is still to be found.
    pub evidence: BTreeMap<String, bool>,
    /// Doors, alarms and the like, each with its name. One node may have several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<(String, parts::SavedPart)>,
}
