//! Keeps view cones up to date.
//!
//! Every cone shows a core guard: the one above it, or a sensor that it registers for itself. So a cone has no rule of
//! its own for what it sees, and its signals follow that guard's sight.

mod draw;
mod floor_layer;
mod link;
pub mod look;
mod physics;
mod registry;
pub mod renderer;
pub mod requests;
mod screen;
mod signals;
mod surface;
mod update;

use crate::engine::cameras::Cameras;
use crate::engine::{Dim2, Dim3};
use crate::server::{Server, ServerDim, with};
pub use link::{ConeSpec, Mode, Solid};
use registry::ConeRegistry;
use renderer::{RenderDim, SharedBuffers};
use update::UpdateCause;

/// Every cone, in both dimensions.
#[derive(Default)]
pub struct Cones {
    three: ConeRegistry<Dim3>,
    two: ConeRegistry<Dim2>,
    floors: floor_layer::Floors,
    /// Made with the first cone, since the rendering server starts after this one.
    buffers: Option<SharedBuffers>,
}

/// A dimension that the server keeps cones for.
pub trait ConeDim: ServerDim + RenderDim + Cameras {
    fn registry(cones: &mut Cones) -> (&mut ConeRegistry<Self>, &mut Option<SharedBuffers>);
}

impl ConeDim for Dim3 {
    fn registry(cones: &mut Cones) -> (&mut ConeRegistry<Self>, &mut Option<SharedBuffers>) {
        (&mut cones.three, &mut cones.buffers)
    }
}

impl ConeDim for Dim2 {
    fn registry(cones: &mut Cones) -> (&mut ConeRegistry<Self>, &mut Option<SharedBuffers>) {
        (&mut cones.two, &mut cones.buffers)
    }
}

/// Runs last in a physics tick, outside the lock.
pub(super) fn tick(delta: f64) {
    serve::<Dim3>(UpdateCause::Tick(delta as f32));
    serve::<Dim2>(UpdateCause::Tick(delta as f32));
    with(floor_layer::update);
}

/// Runs last in each drawn frame, outside the lock.
pub(super) fn frame(_delta: f64) {
    serve::<Dim3>(UpdateCause::Frame);
    serve::<Dim2>(UpdateCause::Frame);
    with(floor_layer::update);
}

/// Refreshes every cone that updates by itself, paused or not. Runs outside the lock.
pub(super) fn refresh_all<D: ConeDim>() {
    with(|server| {
        let (state, common) = D::split(server);
        for link in D::registry(common.cones).0.links.iter_mut().filter(|link| link.spec.mode != Mode::Manual) {
            if state.guard_and_link(link.source).is_some_and(|(_, guard)| guard.can_look_now(common.ticks)) {
                (link.owes_refresh, link.age) = (true, link.age.max(link::SETTLED_AGE - 1));
            }
        }
    });
    serve::<D>(UpdateCause::RefreshAll);
}

/// Swaps materials and emits signals for what guards have come to see between ticks, as by loading a game.
pub(super) fn announce() {
    serve::<Dim3>(UpdateCause::News);
    serve::<Dim2>(UpdateCause::News);
}

/// Updates the cones that are due, then does what could not be done under the lock.
fn serve<D: ConeDim>(cause: UpdateCause) {
    let update = |server: &mut Server| {
        let (state, common) = D::split(server);
        let (registry, buffers) = D::registry(common.cones);
        if registry.links.is_empty() {
            return false;
        }
        let buffers = buffers.get_or_insert_with(SharedBuffers::new);
        registry.culls = common.options.cull_cones;
        registry.update(cause, state, common.workers, buffers, common.stats);
        !(registry.node_updates.is_empty() && registry.news.is_empty())
    };
    if with(update) == Some(true) {
        while let Some(node_update) = with(|server| D::registry(&mut server.cones).0.node_updates.pop_front()).flatten()
        {
            node_update.run();
        }
        signals::announce::<D>();
    }
}
