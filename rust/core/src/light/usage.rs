//! Which targets have their light computed.

/// What a target's settings say about light.
#[derive(Clone, Copy, Debug, Default)]
pub struct LightUsage {
    /// It asks for darkness to hide it.
    pub use_light: bool,
    pub is_evidence: bool,
    /// The game supplies its level.
    pub has_override: bool,
}

impl LightUsage {
    /// Whether it makes the scene's lights count in its world. Where no target does, no level is computed.
    pub fn turns_lights_on(self) -> bool {
        self.use_light && !self.has_override
    }

    /// Whether its level is computed, in a world where the lights count. Where darkness hides the player, it hides
    /// bodies too.
    pub fn follows_lights(self) -> bool {
        (self.use_light || self.is_evidence) && !self.has_override
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_follows_lights_that_another_target_turns_on() {
        let answers = |use_light, is_evidence, has_override| {
            let usage = LightUsage { use_light, is_evidence, has_override };
            (usage.turns_lights_on(), usage.follows_lights())
        };
        assert_eq!(answers(false, false, false), (false, false));
        assert_eq!(answers(true, false, false), (true, true));
        assert_eq!(answers(false, true, false), (false, true));
        assert_eq!(answers(true, true, true), (false, false));
    }
}
