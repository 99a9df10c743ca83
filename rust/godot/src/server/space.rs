//! One physics world.

use godot::prelude::*;
use slotmap::SecondaryMap;
use stealth_core::hearing::{Heard, Noise};
use stealth_core::occluders::{Hit, Layered, Mirror, Occluders, Ray};
use stealth_core::{GuardId, Scale, World};

use super::ServerDim;
use super::guards::GuardLink;
use super::guards::scripts::Question;
use super::guards::setup::Checks;
use super::mirror::MirrorSlot;
use super::options::Options;
use crate::engine::{Owners, RayCaster, SolidRays, tree};

slotmap::new_key_type! {
    /// Valid until the start of a tick finds the space without guards, targets and users.
    pub struct SpaceId;
}

/// The guards and targets of one physics space. Nothing is seen or heard across spaces.
pub struct Space<D: ServerDim> {
    pub rid: Rid,
    pub world: World,
    pub links: SecondaryMap<GuardId, GuardLink<D>>,
    pub caster: RayCaster<D>,
    pub mirror: MirrorSlot<D>,
    /// Whatever needs the space without being a guard or a target counts itself here.
    pub users: usize,
    /// This tick's noises, and the guards that have notices, until they are announced.
    pub(super) heard: Vec<Heard>,
    pub(super) news: Vec<GuardId>,
    pub(super) questions: Vec<Question>,
    /// The noises made in a pause since the last tick. Only `sense_now` delivers them.
    pub(super) paused_noises: Vec<Noise>,
    /// The tags of the noises on their way.
    pub(super) tags: Vec<StringName>,
    pub(super) has_warned_of_noise: bool,
    pub(super) checks: Checks,
}

impl<D: ServerDim> Space<D> {
    pub(super) fn new(rid: Rid) -> Space<D> {
        Space {
            rid,
            world: World::default(),
            links: SecondaryMap::new(),
            caster: RayCaster::default(),
            mirror: MirrorSlot::default(),
            users: 0,
            heard: Vec::new(),
            news: Vec::new(),
            questions: Vec::new(),
            paused_noises: Vec::new(),
            tags: Vec::new(),
            has_warned_of_noise: false,
            checks: Default::default(),
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        self.users == 0 && self.links.is_empty() && self.world.targets().is_empty()
    }

    /// Whether it has both guards and something for them to look at.
    pub(super) fn may_cast(&self) -> bool {
        !self.links.is_empty() && !self.world.targets().is_empty()
    }

    pub(super) fn apply(&mut self, options: &Options) {
        let mut scale = Scale::default();
        (scale.metre, scale.is_flat) = (D::metre(), D::IS_FLAT);
        (scale.sight, scale.hearing) = (options.sight_scale as f32, options.hearing_scale as f32);
        self.world.set_scale(scale);
    }

    /// Readies the ray caster, by way of a node that is in this space. Call it before casting rays.
    pub fn ready_caster(&mut self, member: &Gd<Node>) {
        self.caster.ready(self.rid, member);
    }

    /// The node of a guard that is in the tree.
    pub(super) fn any_member(&self) -> Option<Gd<Node>> {
        self.links.values().find_map(|link| tree::in_tree(&link.node)).map(|node| node.clone().upcast())
    }

    /// Lends the space's obstacles, mirrored and live, and counts the rays.
    pub fn with_occluders<R>(&mut self, owners: &Owners, work: impl FnOnce(&mut World, &mut Counted) -> R) -> R {
        let mut live = self.caster.rays(owners);
        work(&mut self.world, &mut Counted { mirror: self.mirror.mirror(), live: &mut live, rays: 0 })
    }
}

/// A space's obstacles, with a count of the rays cast at them.
pub struct Counted<'a> {
    mirror: Option<&'a Mirror>,
    live: &'a mut dyn SolidRays,
    pub rays: usize,
}

impl<'a> Counted<'a> {
    pub fn mirror(&self) -> Option<&'a Mirror> {
        self.mirror
    }
}

impl Occluders for Counted<'_> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.rays += 1;
        Layered { mirror: self.mirror, live: self.live }.cast(ray)
    }

    fn blocks(&mut self, ray: &Ray) -> bool {
        self.rays += 1;
        Layered { mirror: self.mirror, live: self.live }.blocks(ray)
    }
}

/// The mirror lacks the one-way platforms that sight passes, so physics answers.
impl SolidRays for Counted<'_> {
    fn cast_solid(&mut self, ray: &Ray) -> Option<Hit> {
        self.rays += 1;
        self.live.cast_solid(ray)
    }
}
