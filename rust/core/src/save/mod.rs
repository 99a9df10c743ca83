//! Saved games, as JSON. Every later release reads what this one writes, so fields are only ever added, with defaults.

mod error;
mod guard;
mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use error::SaveError;
pub use guard::SavedGuard;

/// The format that this release writes, and the newest that it reads.
pub const VERSION: u64 = 1;
/// Longer text is refused.
pub const MOST_BYTES: usize = 64 << 20;
/// Text that nests deeper is refused.
pub const MOST_DEPTH: usize = 32;

/// The state of guards and evidence, by the host's names for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Save {
    pub guards: BTreeMap<String, SavedGuard>,
    /// Whether each piece is still to be found.
    pub evidence: BTreeMap<String, bool>,
}
