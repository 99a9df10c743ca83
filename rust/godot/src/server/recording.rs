//! The recorder as every feature meets it: a switch, and a way to add a mark. `debug` does the rest.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::host::recording::{Caller, Event, Name, Recorder, suspicion_of};
use stealth_core::{Guard, Id};

use super::debug::sampling::Sampling;
use crate::engine::convert::object_of;
use crate::engine::tree;

/// A longer name is cut.
const MOST_CHARACTERS: usize = 200;
const MOST_NAMES: usize = 16_384;

#[derive(Default)]
pub struct Recording {
    is_on: bool,
    pub recorder: Recorder,
    pub names: NodeNames,
    pub(super) sampling: Sampling,
    /// How much of the log the editor has had. `None` with no debugger.
    pub(super) sent: Option<u64>,
}

impl Recording {
    pub(super) fn new(is_on: bool) -> Recording {
        Recording { is_on, ..Recording::default() }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn set_on(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_on, is_on) && !is_on {
            self.recorder.stop();
            (self.names, self.sampling) = Default::default();
        }
    }

    pub fn clear(&mut self) {
        self.recorder.clear();
        (self.names, self.sampling) = Default::default();
    }

    #[inline]
    pub fn mark(&mut self, guard: Id, event: impl FnOnce(&mut NodeNames) -> Event) {
        if self.is_on {
            self.recorder.mark(guard, event(&mut self.names));
        }
    }

    /// Runs what may pass a call to a guard, and adds a mark if the guard takes it.
    #[inline]
    pub fn tell(
        &mut self,
        node: Id,
        guard: &mut Guard,
        caller: impl FnOnce(&mut NodeNames) -> Caller,
        tell: impl FnOnce(&mut Guard),
    ) {
        let before = self.is_on.then(|| (guard.stimuli(), suspicion_of(guard)));
        tell(guard);
        let is_news = |(stimuli, _): &(u32, f32)| *stimuli != guard.stimuli();
        if let Some(((_, suspicion), focus)) = before.filter(is_news).zip(guard.focus()) {
            let (added, target) = (suspicion_of(guard) - suspicion, focus.target.map(|target| self.names.of(target)));
            self.mark(node, |names| Event::Told { caller: caller(names), target, position: focus.position, added });
            self.recorder.follow_meter(node, guard);
        }
    }
}

/// What a recording calls nodes and tags. Asking the engine allocates, so each is asked once.
#[derive(Default)]
pub struct NodeNames {
    nodes: FxHashMap<Id, Name>,
    tags: FxHashMap<StringName, Name>,
}

impl NodeNames {
    pub fn of(&mut self, id: Id) -> Name {
        let read = || object_of::<Node>(id).map_or("a freed node".into(), |node| cut(named(&node).get_name()));
        remember(&mut self.nodes, &id, read)
    }

    pub fn of_tag(&mut self, tag: &StringName) -> Name {
        remember(&mut self.tags, tag, || cut(tag))
    }
}

fn remember<K: Clone + Eq + std::hash::Hash>(
    known: &mut FxHashMap<K, Name>,
    key: &K,
    read: impl FnOnce() -> Name,
) -> Name {
    known.get(key).cloned().unwrap_or_else(|| {
        if known.len() >= MOST_NAMES {
            known.clear();
        }
        known.entry(key.clone()).or_insert(read()).clone()
    })
}

/// A node of the kit's that still has its class for a name goes by its parent's: "Player", and not "NoiseEmitter".
fn named(node: &Gd<Node>) -> Gd<Node> {
    let is_part = |node: &Gd<Node>| {
        let class = node.get_class().to_string();
        let is_attachment = ["StealthGuard", "StealthEvidence", "NoiseEmitter"].iter().any(|it| class.starts_with(it));
        is_attachment && node.get_name().to_string().trim_start_matches('@').starts_with(&class)
    };
    let is_level = |node: &Gd<Node>| node.get_parent().is_none_or(|parent| parent.is_class("Viewport"));
    let found = tree::lineage(node).find(|node| !is_part(node)).filter(|node| !is_level(node)).unwrap_or(node.clone());
    // The head of a camera goes by the scene that it is in, if that is small and has no other.
    let is_pivot = found != *node && !["CollisionObject3D", "CollisionObject2D"].iter().any(|it| found.is_class(*it));
    let scene =
        found.get_parent().filter(|above| is_pivot && node.get_owner().as_ref() == Some(above) && !is_level(above));
    let has_one = |scene: &Gd<Node>| {
        let holds_one = |child: &Gd<Node>| tree::children(child).any(|it| it.get_class() == node.get_class());
        scene.get_child_count() <= 8 && tree::children(scene).filter(holds_one).count() == 1
    };
    scene.filter(has_one).unwrap_or(found)
}

pub fn cut(text: impl ToString) -> Name {
    text.to_string().chars().take(MOST_CHARACTERS).collect::<String>().into()
}
