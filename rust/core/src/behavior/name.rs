use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Urgency;

/// The name of a state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum StateName {
    Patrol,
    Alert,
    Search,
    Chase,
    Return,
    Idle,
    /// One that the game adds.
    Added(Arc<str>),
}

impl StateName {
    pub const BUILT_IN: [StateName; 6] =
        [Self::Patrol, Self::Alert, Self::Search, Self::Chase, Self::Return, Self::Idle];

    pub fn new(name: &str) -> StateName {
        Self::BUILT_IN.into_iter().find(|known| known.as_str() == name).unwrap_or_else(|| Self::Added(name.into()))
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Patrol => "patrol",
            Self::Alert => "alert",
            Self::Search => "search",
            Self::Chase => "chase",
            Self::Return => "return",
            Self::Idle => "idle",
            Self::Added(name) => name,
        }
    }

    /// `None` for the states that the meter cannot end.
    pub(super) fn rank(&self) -> Option<Urgency> {
        match self {
            Self::Patrol | Self::Return => Some(Urgency::Unaware),
            Self::Alert => Some(Urgency::Alert),
            Self::Search => Some(Urgency::Searching),
            Self::Chase => Some(Urgency::Chase),
            Self::Idle | Self::Added(_) => None,
        }
    }

    /// What follows when the state has run its course.
    pub(super) fn successor(&self) -> Option<StateName> {
        match self {
            Self::Chase => Some(Self::Search),
            Self::Alert | Self::Search => Some(Self::Return),
            Self::Return => Some(Self::Patrol),
            Self::Patrol | Self::Idle | Self::Added(_) => None,
        }
    }
}

impl From<String> for StateName {
    fn from(name: String) -> Self {
        StateName::new(&name)
    }
}

impl From<StateName> for String {
    fn from(name: StateName) -> Self {
        name.as_str().to_owned()
    }
}
