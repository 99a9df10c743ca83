use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Id;

/// Why a guard suspects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    Sight,
    Noise,
    Evidence,
    Report,
}

impl Cause {
    pub fn name(self) -> &'static str {
        self.rule().name
    }
}

/// Whom, where and why a guard suspects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub target: Option<Id>,
    pub position: Vec3,
    /// The target's velocity when last seen; zero for other causes.
    pub heading: Vec3,
    pub cause: Cause,
}
