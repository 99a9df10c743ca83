//! The mirror that cones get by themselves, for as long as it costs less than their rays would.
//!
//! Only their pictures come from it. It cannot know of a body that has no node until a ray has met one, and it is
//! watched only where cameras look, so nothing that guards sense or do may depend on it.

mod account;
mod probes;

use godot::prelude::*;
use stealth_core::cone::{Cone, Floor, LowCover};

use super::reading::STEPS_PER_PIECE;
use super::upkeep::{SOURCE_STEPS, Upkeep};
use super::{MirrorSlot, Mirrored};
use crate::engine::{Direct, Owners};
use crate::server::targets::discovery::Discovery;
use crate::server::{ServerDim, Space};
use account::Account;
use probes::Suspect;

/// A live cone casts about this many rays beyond its resolution, and each takes two steps.
const EXTRA_RAYS: u32 = 16;

#[derive(Default)]
pub struct AutoMirror {
    is_on: bool,
    /// Whether cones may be drawn from it in this tick.
    pub answers: bool,
    account: Account,
    /// The layers that cones have asked about, and those on which physics has something that cannot be copied.
    wanted: u32,
    given_up: u32,
    suspects: Vec<Suspect>,
    probes: u32,
}

impl<D: Mirrored> MirrorSlot<D> {
    pub fn is_automatic(&self) -> bool {
        self.auto.is_on
    }

    /// Counts a cone that is in view, and is drawn in this share of all ticks.
    #[inline]
    pub fn note_cone(&mut self, cone: &Cone, share: f32) {
        let (auto, settings) = (&mut self.auto, cone.settings());
        auto.wanted |= settings.filter.mask;
        auto.wanted |= if settings.floor == Floor::Ignore { 0 } else { settings.floor_mask };
        auto.wanted |= if let LowCover::Layers(mask) = settings.low_cover { mask } else { 0 };
        // With one layer live, it casts nearly as many rays as with all.
        if settings.filter.mask != 0 && settings.filter.mask & auto.given_up == 0 {
            auto.account.asked += share * (2 * (settings.resolution + EXTRA_RAYS)) as f32;
        }
    }

    /// Has the level round a cone watched, and tells whether the cone can be drawn from the mirror now.
    #[inline]
    pub fn covers(&mut self, cone: &Cone) -> bool {
        let Some(upkeep) = &mut self.upkeep else { return false };
        upkeep.watch.cover(cone.eye().origin, cone.view().reach()) && self.auto.answers
    }
}

/// Makes, keeps or drops the automatic mirror of a space.
pub fn tick<D: ServerDim>(space: &mut Space<D>, discovery: &Discovery<D>, owners: &Owners) {
    let MirrorSlot { upkeep: kept, auto, .. } = &mut space.mirror;
    (auto.is_on, auto.answers) = (true, false);
    let demand = auto.account.advance();
    let layers = auto.wanted & !auto.given_up;
    kept.take_if(|upkeep| upkeep.layers() != layers);
    if kept.is_none() {
        auto.suspects.clear();
        let Some(offer) = auto.account.offer() else { return };
        if !can_copy_for(offer, discovery) {
            return auto.account.close();
        }
        *kept = Some(Box::new(Upkeep::new(space.rid, layers, true, discovery)));
    }
    let Some(upkeep) = kept else { return };
    let left = upkeep.follow_news(discovery, owners, auto.account.budget());
    auto.account.spend(left);
    let is_ready = upkeep.mirror().is_some();
    // Watching may take half of what the cones would.
    if is_ready
        && demand > 0
        && let Some(left) = upkeep.watch(demand / 2, auto.account.budget())
    {
        auto.account.spend(left);
        auto.answers = upkeep.mirror().is_some();
    }
    if let Some(mirror) = upkeep.mirror().filter(|_| auto.answers && space.caster.is_in(space.rid)) {
        let lacking = probes::confirm(&mut auto.suspects, mirror, discovery, &mut space.caster.rays(owners));
        auto.given_up |= lacking;
        auto.answers = lacking == 0;
    }
    if !auto.account.settle(is_ready && upkeep.mirror().is_some(), auto.answers) {
        (*kept, auto.answers) = (None, false);
        auto.account.close();
    }
}

/// Whether the level may be copied in so many steps, going by its nodes alone.
fn can_copy_for<D: ServerDim>(steps: usize, discovery: &Discovery<D>) -> bool {
    let Some(left) = steps.checked_sub(discovery.colliders.len() * (SOURCE_STEPS + 1 + STEPS_PER_PIECE)) else {
        return false;
    };
    let bodies = discovery.colliders.iter().filter_map(|collider| collider.object.as_ref());
    let shapes = |body: &Gd<D::Collider>| (Direct::of(body).get_child_count() as usize).saturating_sub(1);
    bodies.filter(|body| body.is_instance_valid()).map(shapes).sum::<usize>() * STEPS_PER_PIECE <= left
}
