//! Which nodes are targets or evidence, and their settings.

pub mod discovery;
mod link;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stealth_core::{Id, Target, Team, Vec3};

use crate::engine::ColliderKind;
use crate::engine::convert::id_of;
use crate::server::{DimensionState, ServerDim, SpaceId};
pub use link::TargetLink;

/// The settings of a `StealthTarget`, which marks its parent, or of a `StealthEvidence`, which marks itself.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The node that has these settings.
    pub node: Id,
    pub team: Team,
    pub crouching: bool,
    pub invisible: bool,
    pub visibility: f32,
    pub use_light: bool,
    pub use_occluders: bool,
    /// Replaces the computed light level.
    pub light_override: Option<f32>,
    /// The suspicion that it is worth as evidence.
    pub evidence: Option<f64>,
    pub is_body: bool,
    pub calls_squad: bool,
    /// Makes its one sight point lie this many metres above its origin, with no body.
    pub height: Option<f32>,
    pub active: bool,
    /// What `light_level_changed` last gave. `None` if the settings for light have changed since.
    pub announced_light: Option<f32>,
}

impl Mark {
    pub fn new(node: Id) -> Mark {
        Mark {
            node,
            team: Team::default(),
            crouching: false,
            invisible: false,
            visibility: 1.0,
            use_light: false,
            use_occluders: false,
            light_override: None,
            evidence: None,
            is_body: false,
            calls_squad: true,
            height: None,
            active: true,
            announced_light: None,
        }
    }

    /// What `get_light_level` gives. `computed` is the level that the scene's lights give its target.
    pub fn light_level(&self, computed: impl FnOnce() -> Option<f32>) -> f32 {
        self.light_override.or_else(|| self.use_light.then(computed)?).unwrap_or(1.0)
    }
}

pub struct Targets<D: ServerDim> {
    pub links: FxHashMap<Id, TargetLink<D>>,
    /// By the node that is marked. The first counts.
    pub marks: FxHashMap<Id, SmallVec<[Mark; 1]>>,
    /// Other nodes whose children are a target's markers or shapes, with that target.
    sources: FxHashMap<Id, Id>,
}

impl<D: ServerDim> Default for Targets<D> {
    fn default() -> Self {
        Targets { links: FxHashMap::default(), marks: FxHashMap::default(), sources: FxHashMap::default() }
    }
}

impl<D: ServerDim> Targets<D> {
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.links.keys().copied()
    }

    pub fn is_known(&self, id: Id) -> bool {
        self.links.contains_key(&id) || self.marks.contains_key(&id)
    }

    pub fn mark_on(&self, id: Id) -> Option<&Mark> {
        self.marks.get(&id)?.first()
    }

    /// Whether the node is a target whose colliders block no sight. Evidence and level geometry go on blocking.
    pub fn owns_colliders(&self, id: Id) -> bool {
        let owns = |link: &TargetLink<D>| link.mark.map_or(!link.is_static(), |mark| mark.evidence.is_none());
        self.links.get(&id).is_some_and(|link| link.is_current && owns(link))
    }

    pub fn note_child_change(&mut self, parent: Id) {
        for target in [Some(parent), self.sources.get(&parent).copied()].into_iter().flatten() {
            self.links.entry(target).and_modify(|link| link.has_stale_parts = true);
        }
    }
}

/// Adds or changes a mark on the node `subject`.
pub fn set_mark<D: ServerDim>(state: &mut DimensionState<D>, subject: Id, mark: Mark) {
    let marks = state.targets.marks.entry(subject).or_default();
    match marks.iter_mut().find(|other| other.node == mark.node) {
        Some(known) => {
            let has_same_light = (known.use_light, known.light_override) == (mark.use_light, mark.light_override);
            *known = Mark { announced_light: known.announced_light.filter(|_| has_same_light), ..mark };
        }
        None => {
            marks.push(mark);
            state.discovery.reconsider(subject);
        }
    }
    if let Some(link) = state.targets.links.get_mut(&subject).filter(|link| link.mark.is_some()) {
        link.mark = marks.first().copied();
    }
}

pub fn remove_mark<D: ServerDim>(state: &mut DimensionState<D>, subject: Id, node: Id) {
    state.targets.marks.entry(subject).or_default().retain(|mark| mark.node != node);
    if state.targets.mark_on(subject).is_none() {
        state.targets.marks.remove(&subject);
    }
    state.targets.sources.remove(&node);
    state.discovery.reconsider(subject);
}

/// The core target of that node, if it is a target now.
pub fn target<D: ServerDim>(state: &DimensionState<D>, id: Id) -> Option<&Target> {
    state.spaces[state.targets.links.get(&id).filter(|link| link.is_current)?.space].world.target(id)
}

/// A copy of the core target, as its nodes are now, with the light of the last tick and no cover.
pub fn read_target<D: ServerDim>(state: &mut DimensionState<D>, id: Id, space: SpaceId) -> Option<Target> {
    let link = state.targets.links.get_mut(&id).filter(|link| link.space == space)?;
    let last = state.spaces[space].world.target(id)?;
    let mut target = last.clone();
    target.present = link.update(&mut target, &mut state.targets.sources);
    target.light = last.light;
    Some(target)
}

/// Makes a node in the tree a target or not. `plain` is its kind if its layers make it one.
pub fn update_target<D: ServerDim>(
    state: &mut DimensionState<D>,
    node: &Gd<Node>,
    plain: Option<ColliderKind>,
    carriers: &[Id],
) {
    let (id, mark) = (id_of(node), state.targets.mark_on(id_of(node)).copied());
    let spatial = node.clone().try_cast::<D::Node>().ok().filter(|_| plain.is_some() || mark.is_some());
    let Some((spatial, space)) = spatial.and_then(|spatial| Some((spatial, state.space_for(node)?))) else {
        return retire_target(state, id);
    };
    let link = state.targets.links.entry(id).or_insert_with(|| TargetLink::new(spatial, space));
    if link.space != space {
        state.spaces[std::mem::replace(&mut link.space, space)].world.remove_target(id);
    }
    (link.mark, link.is_current, link.has_stale_parts) = (mark, true, true);
    link.plain = plain;
    let world = &mut state.spaces[space].world;
    if world.target(id).is_none() {
        world.add_target(Target::new(id, Vec3::ZERO));
    }
    if let Some(target) = world.target_mut(id) {
        target.carriers = carriers.into();
        target.is_static = link.is_static();
        target.layers = state.discovery.collider(id).filter(|_| mark.is_none()).map(|collider| collider.layers);
    }
}

pub fn retire_target<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    state.targets.links.entry(id).and_modify(|link| link.is_current = false);
}

/// Reads where each target is, and drops those that have been freed.
pub fn gather_targets<D: ServerDim>(state: &mut DimensionState<D>) {
    let Targets { links, sources, .. } = &mut state.targets;
    links.retain(|id, link| {
        let world = &mut state.spaces[link.space].world;
        if !link.node.is_instance_valid() {
            world.remove_target(*id);
            link.body.iter().for_each(|body| _ = sources.remove(&id_of(body)));
            return false;
        }
        if let Some(target) = world.target_mut(*id) {
            target.present = link.update(target, sources);
        }
        true
    });
}
