//! Which disguises fool a guard.

use std::sync::Arc;

use super::Guard;
use crate::suspicion::State;
use crate::{Id, Target};

/// Each target that has been found out, with what it wore.
pub(crate) type Unmasked = Vec<(Id, Arc<str>)>;

impl Guard {
    /// Whether it accepts the disguise on that wearer.
    pub(crate) fn accepts(&self, wearer: Id, disguise: &str) -> bool {
        self.settings.accepted_disguises.iter().any(|accepted| **accepted == *disguise)
            && !self.unmasked.iter().any(|(id, worn)| *id == wearer && **worn == *disguise)
    }

    /// Changing clothes in front of a guard who is giving chase fools nobody.
    #[inline]
    pub(crate) fn is_fooled_by(&self, target: &Target) -> bool {
        let is_watched = || self.sees_focus && self.quarry() == Some(target.id());
        target.valid_disguise().is_some_and(|disguise| self.accepts(target.id(), disguise) && !is_watched())
    }

    /// Remembers what the target of its chase wears, if it sees that or has just been told of it.
    pub(super) fn unmask<'a>(&mut self, target: impl Fn(Id) -> Option<&'a Target>) {
        let knows = std::mem::take(&mut self.was_told) || self.sees_focus;
        let Some(target) = self.quarry().filter(|_| knows).and_then(target) else { return };
        if let Some(disguise) = target.disguise.as_ref().filter(|disguise| self.accepts(target.id(), disguise)) {
            self.unmasked.push((target.id(), Arc::clone(disguise)));
        }
    }

    /// The target that it has found out, while its meter is in `Chase`.
    pub(crate) fn quarry(&self) -> Option<Id> {
        self.meter.as_ref().filter(|meter| meter.state() == State::Chase).and(self.focus?.target)
    }
}
