//! Decides when each voice speaks and stops.

use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::guard::Status;
use stealth_core::host::{Bark, Chorus, Voice};
use stealth_core::{Id, Team, Vec3};

use super::{Server, ServerDim, with};
use crate::engine::{Dim2, Dim3};

/// A voice node's settings.
#[derive(Clone, Copy, Default)]
pub struct VoiceSpec {
    pub guard: Id,
    pub can_process: bool,
    pub line_time: f32,
    pub repeat_time: f32,
}

/// A physics space with a squad's name, or with a guard that has no squad.
type Squad = (Rid, Team, Id);

#[derive(Default)]
struct VoiceEntry {
    spec: VoiceSpec,
    voice: Voice,
    squad: Option<Squad>,
    position: Vec3,
    is_speaking: bool,
}

/// The voices that are in the tree, by their nodes.
#[derive(Default)]
pub struct Voices {
    entries: BTreeMap<Id, VoiceEntry>,
    /// Each with whether one of its guards has run in this tick.
    choruses: FxHashMap<Squad, (Chorus, bool)>,
}

impl Voices {
    /// `None` removes it.
    pub fn configure(&mut self, node: Id, spec: Option<VoiceSpec>) {
        match spec {
            Some(spec) => self.entries.entry(node).or_default().spec = spec,
            None => {
                self.forget(node);
                self.entries.remove(&node);
                self.choruses.retain(|squad, _| self.entries.values().any(|entry| entry.squad == Some(*squad)));
            }
        }
    }

    /// Ends its line, and lets it take its guard as it next finds it.
    pub fn forget(&mut self, node: Id) {
        if let Some(entry) = self.entries.get_mut(&node) {
            entry.voice.forget();
            entry.squad.and_then(|squad| self.choruses.get_mut(&squad)).into_iter().for_each(|it| it.0.forget(node));
        }
    }

    pub fn wish(&mut self, node: Id, bark: Bark) {
        self.entries.get_mut(&node).into_iter().for_each(|entry| entry.voice.wish(bark));
    }

    /// Which of these lines the voice is to say.
    pub fn pick(&mut self, node: Id, lines: impl Iterator<Item = Id>) -> Option<usize> {
        self.choruses.get_mut(&self.entries.get(&node)?.squad?)?.0.pick(lines)
    }

    /// Starts its line again, now that its length is known.
    pub fn begin(&mut self, node: Id, bark: Bark, seconds: f32) -> Option<()> {
        let entry = self.entries.get(&node)?;
        self.choruses.get_mut(&entry.squad?)?.0.begin(node, bark, entry.position, seconds, entry.spec.repeat_time);
        Some(())
    }
}

/// The guard has been reset or loaded. Its voices say nothing of that.
pub fn forget_guard(server: &mut Server, guard: Id) {
    let own = server.voices.entries.iter().filter(|(_, entry)| entry.spec.guard == guard);
    own.map(|(id, _)| *id).collect::<Vec<_>>().into_iter().for_each(|id| server.voices.forget(id));
}

/// Comes after the behaviours, outside the lock.
pub fn tick(delta: f32) {
    let Some(Some(speak)) = with(|server| (!server.voices.entries.is_empty()).then_some(server.nodes.speak)) else {
        return;
    };
    let mut after = Id::NONE;
    while let Some((id, bark)) = with(|server| next_change(server, &mut after, delta)).flatten() {
        speak(id, bark);
    }
    with(|server| {
        let choruses = server.voices.choruses.values_mut();
        choruses
            .filter_map(|(chorus, has_run)| std::mem::take(has_run).then_some(chorus))
            .for_each(|it| it.tick(delta));
    });
}

/// The next voice that starts a line, or ends one.
fn next_change(server: &mut Server, after: &mut Id, delta: f32) -> Option<(Id, Option<Bark>)> {
    loop {
        let (&id, entry) = server.voices.entries.range(Id(after.0 + 1)..).next()?;
        *after = id;
        let is_flat = server.two.places.contains_key(&entry.spec.guard);
        let change = if is_flat { run::<Dim2>(server, id, delta) } else { run::<Dim3>(server, id, delta) };
        if let Some(change) = change {
            return Some((id, change));
        }
    }
}

fn run<D: ServerDim>(server: &mut Server, id: Id, delta: f32) -> Option<Option<Bark>> {
    let (state, common) = D::split(server);
    let entry = common.voices.entries.get_mut(&id)?;
    let (place, guard) = (*state.places.get(&entry.spec.guard)?, state.guard(entry.spec.guard)?);
    if guard.status() == Status::Paused || !entry.spec.can_process {
        return None;
    }
    let behavior = common.behaviors.of_guard_mut(entry.spec.guard);
    let name = behavior.as_ref().map_or(Team::default(), |behavior| Team::named(&behavior.settings.squad));
    let squad =
        (state.spaces[place.space].rid, name, if name == Team::default() { entry.spec.guard } else { Id::NONE });
    let (chorus, has_run) = common.voices.choruses.entry(squad).or_default();
    (entry.squad, entry.position, *has_run) = (Some(squad), guard.eye().origin, true);
    if guard.is_active() {
        entry.voice.follow(guard, behavior.as_deref(), delta);
    } else {
        entry.voice.forget();
        chorus.silence(id);
    }
    let bark = entry.voice.has_wish().then(|| chorus.grant(&mut entry.voice, entry.position, D::metre())).flatten();
    bark.inspect(|bark| chorus.begin(id, *bark, entry.position, entry.spec.line_time, entry.spec.repeat_time));
    let was_speaking = std::mem::replace(&mut entry.is_speaking, chorus.speaking(id).is_some());
    (bark.is_some() || was_speaking && !entry.is_speaking).then_some(bark)
}
