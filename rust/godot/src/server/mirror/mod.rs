//! Keeps each space's mirror true.
//!
//! Every node with collision is a *source*. Three things lead to reading one: discovery reports it entering or leaving
//! the tree, its [`move_notifier`] reports a move, and a rolling [`audit`] finds all other edits. Reading is cut into
//! slices, and while any is outstanding the mirror is withheld, so that physics answers.
//!
//! The [`auto`] mirror has no move notifiers. It watches the sources near the cones that are drawn.

mod audit;
mod auto;
mod bodies;
mod body;
mod cells;
mod change_flag;
mod csg;
mod dimension;
mod grid_map;
mod move_notifier;
mod reading;
mod shape_cache;
mod source;
mod spot_check;
mod tile_map;
mod upkeep;
mod whole;

use stealth_core::Id;
use stealth_core::occluders::Mirror;

use crate::engine::{Dim2, Dim3, tree};
use crate::server::options::Options;
use crate::server::post;
use crate::server::{DimensionState, Server, ServerDim};
use auto::AutoMirror;
pub use dimension::Mirrored;
use upkeep::Upkeep;
pub use whole::visit_shapes;

/// One space's mirror: of the layers that the user has named or, with none named, the automatic one.
pub struct MirrorSlot<D: Mirrored> {
    upkeep: Option<Box<Upkeep<D>>>,
    auto: AutoMirror,
    /// The walls, for a recording.
    scenery: Option<Box<Upkeep<D>>>,
}

impl<D: Mirrored> Default for MirrorSlot<D> {
    fn default() -> Self {
        MirrorSlot { upkeep: None, auto: AutoMirror::default(), scenery: None }
    }
}

impl<D: Mirrored> MirrorSlot<D> {
    /// The mirror of the layers that the user has named, once it is ready.
    pub fn mirror(&self) -> Option<&Mirror> {
        self.upkeep.as_ref().filter(|upkeep| !upkeep.is_automatic())?.mirror()
    }

    /// The copy of the walls that is kept while recording, and a number that changes when they do.
    pub fn scenery(&self) -> Option<(&Mirror, usize)> {
        let upkeep = self.scenery.as_ref()?;
        Some((upkeep.mirror()?, upkeep.changes()))
    }

    /// Whichever mirror cones are drawn from in this tick.
    pub fn for_cones(&self) -> Option<&Mirror> {
        self.upkeep.as_ref().filter(|upkeep| !upkeep.is_automatic() || self.auto.answers)?.mirror()
    }
}

/// Runs outside the lock each tick, before discovery.
pub(super) fn prepare<D: ServerDim>() {
    move_notifier::attach::<D>();
}

/// Runs under the lock each tick, after discovery and before anyone looks.
pub(super) fn upkeep<D: ServerDim>(state: &mut DimensionState<D>, options: &Options, is_recording: bool) {
    // The edited scene must not gain move notifiers, and its cones are previews.
    let layers = if tree::in_editor() { 0 } else { options.mirrored_layers_of::<D>() };
    for space in state.spaces.values_mut() {
        space.mirror.scenery.take_if(|_| !is_recording);
        if is_recording && (space.mirror.scenery.is_some() || !space.links.is_empty()) {
            let new = || Box::new(Upkeep::of_scenery(space.rid, &state.discovery));
            space.mirror.scenery.get_or_insert_with(new).keep_scenery(&state.discovery, &state.owners, state.ticks);
        }
        if layers == 0 && options.auto_mirror {
            space.mirror.upkeep.take_if(|upkeep| !upkeep.is_automatic());
            auto::tick(space, &state.discovery, &state.owners);
            continue;
        }
        space.mirror.auto = AutoMirror::default();
        let kept = &mut space.mirror.upkeep;
        kept.take_if(|upkeep| upkeep.is_automatic() || upkeep.layers() != layers);
        if kept.is_none() && layers != 0 {
            *kept = Some(Box::new(Upkeep::new(space.rid, layers, false, &state.discovery)));
        }
        if let Some(upkeep) = kept {
            upkeep.tick(&state.discovery, &state.owners);
            spot_check::run(space, &state.discovery, &state.owners);
        }
    }
}

/// Serves `StealthServer.refresh_mirror()`.
pub fn refresh(server: &mut Server) {
    each::<Dim3>(server).for_each(Upkeep::doubt_all);
    each::<Dim2>(server).for_each(Upkeep::doubt_all);
}

/// Whether layers are mirrored, and every space that has them is ready.
pub fn is_ready(server: &Server) -> bool {
    fn all_ready<D: ServerDim>(state: &DimensionState<D>, layers: u32) -> bool {
        layers == 0
            || state.spaces.values().all(|space| space.mirror.mirror().is_some_and(|copy| copy.layers() == layers))
    }
    let (three, two) = (server.options.mirrored_layers, server.options.mirrored_layers_2d);
    three | two != 0 && all_ready(&server.three, three) && all_ready(&server.two, two)
}

fn each<D: ServerDim>(server: &mut Server) -> impl Iterator<Item = &mut Upkeep<D>> {
    D::state(server).spaces.values_mut().filter_map(|space| space.mirror.upkeep.as_deref_mut())
}

/// For a move that must count before its notification comes.
pub fn note_move<D: ServerDim>(source: Id) {
    tell::<D>(source, Upkeep::note_move);
}

/// Tells every mirror of the dimension about a source. Those that do not hold it ignore the news.
fn tell<D: ServerDim>(source: Id, news: fn(&mut Upkeep<D>, Id)) {
    post(move |server| each::<D>(server).for_each(|upkeep| news(upkeep, source)));
}
