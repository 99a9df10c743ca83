//! Finds out which nodes are targets, and whose each collider is.
//!
//! Every collision object is noted as it enters the tree. A changed layer gives no notice, so a share of them is
//! read again each tick.

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use stealth_core::Id;
use stealth_core::guard::GuardSettings;

use crate::engine::convert::{id_of, object_of};
use crate::engine::{ColliderKind, Ownership, tree};
use crate::server::{DimensionState, ServerDim, targets};

const KEPT_ENTRIES: usize = 1024;

/// A node in the tree that has collision.
pub struct Collider<D: ServerDim> {
    pub id: Id,
    pub kind: ColliderKind,
    /// `None` for a [`ColliderKind::Builder`].
    pub object: Option<Gd<D::Collider>>,
    pub layers: u32,
}

pub struct Discovery<D: ServerDim> {
    pub colliders: Vec<Collider<D>>,
    places: FxHashMap<Id, usize>,
    /// The spatial nodes that entered or left the tree before this tick, in order. They may have been freed.
    pub changes: Vec<Id>,
    noted: Vec<Id>,
    /// Nodes whose part must be worked out again, and those of which that goes for everything under them too.
    doubtful: Vec<Id>,
    doubtful_trees: Vec<Id>,
    /// The guards of each body, each with false if it is a lone cone.
    pub bodies: FxHashMap<Id, SmallVec<[(Id, bool); 1]>>,
    /// Areas that are never targets.
    pub covers: FxHashSet<Id>,
    /// How many guards use each pair of target and obstacle mask.
    masks: FxHashMap<(u32, u32), usize>,
    masks_changed: bool,
}

impl<D: ServerDim> Default for Discovery<D> {
    fn default() -> Self {
        let (colliders, places, changes, noted, doubtful, doubtful_trees, bodies, covers, masks) = Default::default();
        Discovery {
            colliders,
            places,
            changes,
            noted,
            doubtful,
            doubtful_trees,
            bodies,
            covers,
            masks,
            masks_changed: false,
        }
    }
}

impl<D: ServerDim> Discovery<D> {
    pub fn collider(&self, id: Id) -> Option<&Collider<D>> {
        self.places.get(&id).map(|&at| &self.colliders[at])
    }

    pub fn reconsider(&mut self, id: Id) {
        self.doubtful.push(id);
    }

    /// The nodes that have entered or left the tree since the last tick.
    pub fn pending(&self) -> &[Id] {
        &self.noted
    }

    pub fn reconsider_all(&mut self) {
        self.masks_changed = true;
    }

    pub fn replace_guard(
        &mut self,
        id: Id,
        is_guard: bool,
        before: Option<&GuardSettings>,
        after: Option<&GuardSettings>,
    ) {
        let masks = |settings: &GuardSettings| (settings.target_mask, settings.obstacle_mask);
        if before.map(masks) != after.map(masks) {
            if let Some(count) = after.map(|after| self.masks.entry(masks(after)).or_default()) {
                self.masks_changed |= *count == 0;
                *count += 1;
            }
            if let Some(pair) = before.map(masks)
                && self.masks.entry(pair).and_modify(|count| *count -= 1).or_default() == &0
            {
                self.masks.remove(&pair);
                self.masks_changed = true;
            }
        }
        let (before, after) = (before.map(|before| before.body), after.map(|after| after.body));
        if before != after {
            if let Some(body) = before {
                self.bodies.entry(body).or_default().retain(|(guard, _)| *guard != id);
                if self.bodies[&body].is_empty() {
                    self.bodies.remove(&body);
                }
            }
            after.into_iter().for_each(|body| self.bodies.entry(body).or_default().push((id, is_guard)));
            self.doubtful_trees.extend(before.into_iter().chain(after));
        }
    }

    /// The layers that block some guard's sight, if there are guards.
    pub fn obstacle_layers(&self) -> Option<u32> {
        self.masks.keys().map(|(_, obstacles)| *obstacles).reduce(|a, b| a | b)
    }

    /// Whether some guard takes a body on these layers for a target.
    fn is_sought(&self, collider: &Collider<D>) -> bool {
        self.masks.keys().any(|(targets, obstacles)| {
            collider.layers & targets != 0
                && (collider.kind != ColliderKind::Static || collider.layers & obstacles == 0)
        })
    }

    fn update_collider(&mut self, id: Id, node: Option<&Gd<Node>>) {
        let found = node.and_then(|node| {
            let (kind, object) = (D::collider_kind(node)?, node.clone().try_cast::<D::Collider>().ok());
            Some(Collider { id, kind, layers: object.as_ref().map_or(0, D::layers), object })
        });
        match (self.places.get(&id).copied(), found) {
            (Some(at), Some(collider)) => self.colliders[at] = collider,
            (None, Some(collider)) => {
                self.places.insert(id, self.colliders.len());
                self.colliders.push(collider);
            }
            (Some(at), None) => {
                self.places.remove(&id);
                self.colliders.swap_remove(at);
                self.colliders.get(at).map(|moved| self.places.insert(moved.id, at));
            }
            (None, None) => return,
        }
        self.doubtful.push(id);
    }
}

/// A spatial node has entered or left the tree.
pub fn note<D: ServerDim>(state: &mut DimensionState<D>, id: Id, parent: Id) {
    state.discovery.noted.push(id);
    if state.targets.is_known(id) {
        state.discovery.doubtful.push(id);
    }
    state.targets.note_child_change(parent);
}

/// Brings colliders, owners and targets up to date. Of the colliders, the share `turn` of `turns` is read again.
pub fn discover<D: ServerDim>(state: &mut DimensionState<D>, turn: usize, turns: usize) {
    let found = &mut state.discovery;
    found.changes.clear();
    std::mem::swap(&mut found.changes, &mut found.noted);
    for at in 0..found.changes.len() {
        let id = found.changes[at];
        let node = object_of::<Node>(id).filter(|node| node.is_inside_tree());
        found.update_collider(id, node.as_ref());
    }
    let count = found.colliders.len();
    for collider in &mut found.colliders[count * turn / turns..count * (turn + 1) / turns] {
        let layers = collider.object.as_ref().filter(|object| object.is_instance_valid()).map_or(0, D::layers);
        if std::mem::replace(&mut collider.layers, layers) != layers {
            found.doubtful.push(collider.id);
        }
    }
    if std::mem::take(&mut found.masks_changed) {
        let mut doubtful = std::mem::take(&mut found.doubtful);
        doubtful
            .extend(found.colliders.iter().filter(|collider| found.is_sought(collider)).map(|collider| collider.id));
        doubtful.extend(state.targets.ids());
        found.doubtful = doubtful;
    }
    settle_doubts(state);
    // A level's worth of entries is needed only as it loads.
    let Discovery { noted, doubtful, doubtful_trees, .. } = &mut state.discovery;
    [noted, doubtful, doubtful_trees].into_iter().for_each(|list| list.shrink_to(KEPT_ENTRIES));
}

fn settle_doubts<D: ServerDim>(state: &mut DimensionState<D>) {
    while !state.discovery.doubtful.is_empty() || !state.discovery.doubtful_trees.is_empty() {
        while let Some(root) = state.discovery.doubtful_trees.pop() {
            let Some(root) = object_of::<Node>(root) else { continue };
            tree::walk(&root, &mut |node| {
                if state.discovery.places.contains_key(&id_of(node)) || state.targets.is_known(id_of(node)) {
                    state.discovery.doubtful.push(id_of(node));
                }
            });
        }
        // By age, so that the order of targets does not depend on that of a hash table.
        let mut doubtful = std::mem::take(&mut state.discovery.doubtful);
        doubtful.sort_unstable();
        doubtful.dedup();
        doubtful.drain(..).for_each(|id| classify(state, id));
        state.discovery.doubtful = doubtful;
    }
}

/// The target that the node is or lies under, and the guards' bodies likewise.
pub fn ownership_of<D: ServerDim>(state: &DimensionState<D>, node: &Gd<Node>) -> Ownership {
    let mut ownership = Ownership::default();
    for id in tree::lineage(node).map(|node| id_of(&node)) {
        if ownership.target == Id::NONE && state.targets.owns_colliders(id) {
            ownership.target = id;
        }
        if state.discovery.bodies.contains_key(&id) {
            ownership.bodies.push(id);
        }
    }
    ownership
}

/// Gives the colliders under a guard's body to it now, for a query that comes before the next tick.
pub fn claim_colliders<D: ServerDim>(state: &mut DimensionState<D>, body: &Gd<Node>) {
    tree::walk(body, &mut |node| {
        if D::collider_kind(node).is_some() && state.owners.get(id_of(node)).is_none() {
            state.owners.set(id_of(node), ownership_of(state, node));
            state.discovery.reconsider(id_of(node));
        }
    });
}

fn classify<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    let owned_colliders = state.targets.owns_colliders(id);
    let node = object_of::<Node>(id).filter(|node| node.is_inside_tree());
    let mut ownership = Ownership::default();
    match &node {
        Some(node) => {
            ownership = node.get_parent().map(|parent| ownership_of(state, &parent)).unwrap_or_default();
            if state.discovery.bodies.contains_key(&id) {
                ownership.bodies.insert(0, id);
            }
            let plain = state.discovery.collider(id).filter(|collider| is_plain_target(state, collider, &ownership));
            targets::update_target(state, node, plain.map(|collider| collider.kind), &ownership.bodies);
        }
        None => targets::retire_target(state, id),
    }
    if state.targets.owns_colliders(id) {
        ownership.target = id;
    }
    if state.targets.owns_colliders(id) != owned_colliders {
        state.discovery.doubtful_trees.push(id);
    }
    ownership.is_fixture = ownership.target != Id::NONE
        && state.discovery.collider(id).is_some_and(|collider| collider.kind == ColliderKind::Static);
    state.owners.set(id, if state.discovery.collider(id).is_some() { ownership } else { Ownership::default() });
}

/// Hit boxes and bones are parts of their owner. A character is its own, also when it rides on another body.
fn is_plain_target<D: ServerDim>(state: &DimensionState<D>, collider: &Collider<D>, above: &Ownership) -> bool {
    let has_guard =
        |body: &Id| state.discovery.bodies.get(body).is_some_and(|guards| guards.iter().any(|(_, is_guard)| *is_guard));
    let is_part = above.target != Id::NONE || above.bodies.iter().any(has_guard);
    state.discovery.is_sought(collider)
        && !has_guard(&collider.id)
        && !state.discovery.covers.contains(&collider.id)
        && (!is_part || collider.kind == ColliderKind::Character)
}
