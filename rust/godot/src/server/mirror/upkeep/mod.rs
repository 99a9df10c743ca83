//! One space's sources, and the order in which their news is dealt with.

mod examine;
mod passes;
mod scenery;
mod watch;

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::occluders::Mirror;
use stealth_core::occluders::mirror::{Collider, Replica};

use super::audit::Round;
use super::reading::{MirrorWriter, WorkBudget};
use super::source::{MoveNotifier, Source};
use super::spot_check::SpotCheck;
use super::{Mirrored, move_notifier};
use crate::engine::Owners;
use crate::server::ServerDim;
use crate::server::targets::discovery::Discovery;
pub use examine::SOURCE_STEPS;
pub use watch::Watch;

pub struct Upkeep<D: Mirrored> {
    writer: MirrorWriter,
    sources: FxHashMap<Id, Box<Source<D>>>,
    /// The source of each move notifier.
    move_notifiers: FxHashMap<Id, Id>,
    serials: u64,
    rigid_shapes: bool,
    /// Whether it leaves out all that moves.
    is_scenery: bool,
    is_ready: bool,
    doubts_all: bool,
    moved: Vec<Id>,
    /// Nodes that have entered or left the tree, or changed hands.
    doubtful: VecDeque<Id>,
    /// Sources to be read once more.
    late: Vec<Id>,
    urgent: VecDeque<Id>,
    /// The copies of sources that have gone.
    rubble: Vec<Replica>,
    /// Sources that need a move notifier, and move notifiers that have lost their source.
    orders: Vec<Id>,
    retired: Vec<Id>,
    /// That of bodies, and that of maps.
    rounds: [Round; 2],
    pub spot_check: SpotCheck,
    pub watch: Watch,
}

impl<D: Mirrored> Upkeep<D> {
    pub fn layers(&self) -> u32 {
        self.writer.mirror.layers()
    }

    pub fn mirror(&self) -> Option<&Mirror> {
        self.is_ready.then_some(&self.writer.mirror)
    }

    /// How many colliders have been added, removed or moved so far.
    pub fn changes(&self) -> usize {
        self.writer.changes
    }

    /// Whether it is the automatic mirror, which only cones are drawn from.
    pub fn is_automatic(&self) -> bool {
        self.writer.is_watched
    }

    /// Adds a collider that stands for no source, and stays.
    pub fn insert(&mut self, collider: Collider) {
        self.writer.mirror.insert(collider);
    }

    pub fn note_move(&mut self, source: Id) {
        self.moved.push(source);
    }

    pub fn doubt(&mut self, node: Id) {
        self.doubtful.push_back(node);
    }

    /// Physics answers from now until everything has been read again.
    pub fn doubt_all(&mut self) {
        (self.doubts_all, self.is_ready) = (true, false);
    }

    /// The sources that need a move notifier, each with this space.
    pub fn take_orders(&mut self) -> impl Iterator<Item = (Rid, Id)> {
        self.orders.drain(..).map(|source| (self.writer.space, source))
    }

    /// Takes a move notifier that was ordered for that space. False if it is not wanted here.
    pub fn adopt(&mut self, space: Rid, source: Id, move_notifier: Id) -> bool {
        let waiting = self.sources.get_mut(&source).filter(|source| source.move_notifier == MoveNotifier::Ordered);
        let Some(waiting) = waiting.filter(|_| space == self.writer.space) else { return false };
        waiting.move_notifier = MoveNotifier::Attached(move_notifier);
        self.move_notifiers.insert(move_notifier, source);
        true
    }
}

impl<D: ServerDim> Upkeep<D> {
    pub fn new(space: Rid, layers: u32, is_watched: bool, discovery: &Discovery<D>) -> Upkeep<D> {
        let (shape_cache, shape_nodes, pieces) = Default::default();
        let mirror = Mirror::new(layers).with_unit(D::metre());
        Upkeep {
            writer: MirrorWriter {
                mirror,
                space,
                shape_cache,
                budget: WorkBudget::TICK,
                shape_nodes,
                pieces,
                is_watched,
                changes: 0,
            },
            sources: FxHashMap::default(),
            move_notifiers: FxHashMap::default(),
            serials: 0,
            rigid_shapes: D::has_rigid_shapes(),
            is_scenery: false,
            is_ready: false,
            doubts_all: false,
            moved: Vec::new(),
            doubtful: discovery.colliders.iter().map(|collider| collider.id).collect(),
            late: Vec::new(),
            urgent: VecDeque::new(),
            rubble: Vec::new(),
            orders: Vec::new(),
            retired: Vec::new(),
            rounds: [Round::of_shapes(), Round::of_cells()],
            spot_check: SpotCheck::default(),
            watch: Watch::new(D::metre()),
        }
    }

    /// One tick of a mirror whose layers the user has named.
    pub fn tick(&mut self, discovery: &Discovery<D>, owners: &Owners) {
        self.follow_news(discovery, owners, WorkBudget::TICK);
        if self.is_ready {
            // An audit that finds a change gets a whole tick's budget for it.
            self.writer.budget = WorkBudget::TICK;
            self.audit(f64::INFINITY);
            self.is_ready = self.urgent.is_empty();
        }
        move_notifier::retire(std::mem::take(&mut self.retired));
    }

    /// Deals with what discovery and the move notifiers report, as far as the budget goes, and gives what is left of it.
    pub fn follow_news(&mut self, discovery: &Discovery<D>, owners: &Owners, budget: WorkBudget) -> WorkBudget {
        self.writer.budget = budget;
        self.doubtful.extend(discovery.changes.iter().chain(&owners.changed));
        while let Some(source) = self.late.pop() {
            self.hasten(source);
        }
        if std::mem::take(&mut self.doubts_all) {
            let all: Vec<Id> = self.rounds.iter().flat_map(Round::members).collect();
            all.into_iter().for_each(|source| self.review(source));
        }
        while let Some(id) = self.moved.pop() {
            if self.sources.get_mut(&id).is_some_and(|source| !source.follow(&mut self.writer)) {
                self.enqueue(id);
            }
        }
        // No body may be read while news of its shapes is waiting.
        self.is_ready = self.examine_all(discovery, owners).and_then(|()| self.catch_up()).is_some();
        self.writer.budget
    }

    /// Has a source read now, and again in the next tick if its collision may still be on its way.
    fn review(&mut self, id: Id) {
        self.hasten(id);
        self.late.extend(self.sources.get(&id).filter(|source| source.is_late()).map(|_| id));
    }

    /// Has a source read from its beginning before the mirror answers again.
    fn hasten(&mut self, id: Id) {
        self.sources.get_mut(&id).into_iter().for_each(|source| source.restart());
        self.enqueue(id);
    }

    fn enqueue(&mut self, id: Id) {
        if self.sources.get_mut(&id).is_some_and(|source| !std::mem::replace(&mut source.is_urgent, true)) {
            self.urgent.push_back(id);
        }
    }
}

impl<D: Mirrored> Drop for Upkeep<D> {
    fn drop(&mut self) {
        move_notifier::retire(self.move_notifiers.keys().chain(&self.retired).copied().collect());
    }
}
