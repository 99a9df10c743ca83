use serde::{Deserialize, Serialize};

/// The host's own name for something: a target, a guard's body, a collider, the source of a noise.
///
/// The core only compares and orders these. Events about several things come in the order of their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

impl Id {
    /// Names nothing.
    pub const NONE: Id = Id(0);

    /// The id, unless it is [`Id::NONE`].
    pub fn some(self) -> Option<Id> {
        (self != Id::NONE).then_some(self)
    }
}

slotmap::new_key_type! {
    /// A guard's place in a [`World`](crate::World).
    pub struct GuardId;
}

/// A side. The default is no side at all, which is nobody's ally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Team(u64);

impl Team {
    /// The team of that name; the empty name gives none.
    pub fn named(name: &str) -> Team {
        use std::hash::BuildHasher;
        if name.is_empty() { Team(0) } else { Team(rustc_hash::FxBuildHasher.hash_one(name) | 1) }
    }

    pub fn is_allied_with(self, other: Team) -> bool {
        self == other && self.0 != 0
    }
}
