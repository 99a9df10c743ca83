//! Everything of one dimension.

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use stealth_core::{Guard, GuardId, Id};

use super::concealment::Concealment;
use super::doors::Doors;
use super::evidence::Findings;
use super::guards::GuardLink;
use super::guards::identity::Peers;
use super::hearing::SoundLosses;
use super::hearing::footsteps::Stepper;
use super::hiding::Spots;
use super::targets::Targets;
use super::targets::discovery::Discovery;
use super::{ServerDim, Space, SpaceId};
use crate::engine::Owners;
use crate::engine::sweeps::Sweeper;

/// Where a guard is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub space: SpaceId,
    pub guard: GuardId,
}

/// The physics spaces of one dimension, and what is known of its nodes.
pub struct DimensionState<D: ServerDim> {
    pub spaces: SlotMap<SpaceId, Space<D>>,
    /// By the guard's node. A guard stays here from its first entry into the tree until it is freed.
    pub places: FxHashMap<Id, Place>,
    pub owners: Owners,
    pub discovery: Discovery<D>,
    pub targets: Targets<D>,
    /// Every viewport in the tree, and perhaps some that have left it.
    pub viewports: Vec<Id>,
    pub(super) steppers: Vec<Stepper<D>>,
    pub(super) sweeper: Sweeper<D>,
    pub(super) peers: Peers,
    pub(super) concealment: Concealment<D>,
    pub(super) sound_losses: SoundLosses,
    pub(super) doors: Doors<D>,
    pub(super) spots: Spots<D>,
    pub(super) findings: Findings,
    /// How often a guard has entered or left the tree.
    pub(super) guard_changes: u64,
    /// The last tick that it has had.
    pub(super) ticks: u64,
    has_threaded_physics: bool,
}

impl<D: ServerDim> DimensionState<D> {
    pub(super) fn new() -> DimensionState<D> {
        let setting = format!("physics/{}/run_on_separate_thread", D::NAME.to_lowercase());
        let project = ProjectSettings::singleton();
        DimensionState {
            spaces: SlotMap::with_key(),
            places: FxHashMap::default(),
            owners: Owners::default(),
            discovery: Discovery::default(),
            targets: Targets::default(),
            viewports: Vec::new(),
            steppers: Vec::new(),
            sweeper: Sweeper::default(),
            peers: Peers::default(),
            concealment: Concealment::default(),
            sound_losses: SoundLosses::default(),
            doors: Doors::default(),
            spots: Spots::default(),
            findings: Findings::default(),
            guard_changes: 0,
            ticks: 0,
            has_threaded_physics: project.has_setting(&setting)
                && project.get_setting_with_override(&setting).booleanize(),
        }
    }

    /// The space that the node is in, if it is known.
    pub fn find_space(&self, node: &Gd<Node>) -> Option<SpaceId> {
        let rid = D::space_of(node)?;
        self.spaces.iter().find(|(_, space)| space.rid == rid).map(|(id, _)| id)
    }

    /// The space that the node is in. `None` if it is not in the tree.
    pub fn space_for(&mut self, node: &Gd<Node>) -> Option<SpaceId> {
        self.find_space(node).or_else(|| Some(self.spaces.insert(Space::new(D::space_of(node)?))))
    }

    pub fn has_threaded_physics(&self) -> bool {
        self.has_threaded_physics
    }

    /// Whether physics may be asked now. On its own thread, it may be asked only during a physics tick.
    pub fn can_cast_rays(&self) -> bool {
        godot::init::is_main_thread() && (!self.has_threaded_physics || Engine::singleton().is_in_physics_frame())
    }

    pub fn guard(&self, node: Id) -> Option<&Guard> {
        let place = self.places.get(&node)?;
        self.spaces[place.space].world.guard(place.guard)
    }

    pub fn guard_mut(&mut self, node: Id) -> Option<&mut Guard> {
        Some(self.guard_and_link(node)?.0)
    }

    pub fn guard_and_link(&mut self, node: Id) -> Option<(&mut Guard, &mut GuardLink<D>)> {
        let place = self.places.get(&node)?;
        let space = &mut self.spaces[place.space];
        Some((space.world.guard_mut(place.guard)?, space.links.get_mut(place.guard)?))
    }

    pub(super) fn reset_guard(&mut self, node: Id) {
        self.places.get(&node).inspect(|place| self.spaces[place.space].world.reset_guard(place.guard));
    }

    pub(super) fn drop_unused_spaces(&mut self) {
        self.spaces.retain(|_, space| {
            if space.is_unused() {
                space.caster.release();
            }
            !space.is_unused()
        });
    }
}
