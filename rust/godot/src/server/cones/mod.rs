//! Keeps view cones up to date.
//!
//! Every cone shows a core guard: the one above it, or a sensor that it registers for itself. So a cone has no rule of
//! its own for what it sees, and its signals follow that guard's sight.

mod gallery;
mod link;
pub mod look;
mod physics;
pub mod picture;
pub mod requests;
mod signals;
mod surface;
mod update;

use crate::engine::{Dim2, Dim3};
use crate::server::{Served, Server, with};
use gallery::Gallery;
pub use link::{ConeSpec, Mode, Solid};
use picture::{Drawn, Studio};
use update::Occasion;

/// Every cone, in both dimensions.
#[derive(Default)]
pub struct Cones {
    three: Gallery<Dim3>,
    two: Gallery<Dim2>,
    /// Made with the first cone, since the rendering server starts after this one.
    studio: Option<Studio>,
}

/// A dimension that the server keeps cones for.
pub trait Shown: Served + Drawn {
    fn gallery(cones: &mut Cones) -> (&mut Gallery<Self>, &mut Option<Studio>);
}

impl Shown for Dim3 {
    fn gallery(cones: &mut Cones) -> (&mut Gallery<Self>, &mut Option<Studio>) {
        (&mut cones.three, &mut cones.studio)
    }
}

impl Shown for Dim2 {
    fn gallery(cones: &mut Cones) -> (&mut Gallery<Self>, &mut Option<Studio>) {
        (&mut cones.two, &mut cones.studio)
    }
}

/// Runs last in a physics tick, outside the lock.
pub(super) fn tick(delta: f64) {
    serve::<Dim3>(Occasion::Tick(delta as f32));
    serve::<Dim2>(Occasion::Tick(delta as f32));
}

/// Runs last in each drawn frame, outside the lock.
pub(super) fn frame(_delta: f64) {
    serve::<Dim3>(Occasion::Frame);
    serve::<Dim2>(Occasion::Frame);
}

/// Swaps materials and emits signals for what guards have come to see between ticks, as by loading a game.
pub(super) fn announce() {
    serve::<Dim3>(Occasion::News);
    serve::<Dim2>(Occasion::News);
}

/// Updates the cones that are due, then does what could not be done under the lock.
fn serve<D: Shown>(occasion: Occasion) {
    let update = |server: &mut Server| {
        let (realm, common) = D::split(server);
        let (gallery, studio) = D::gallery(common.cones);
        if gallery.links.is_empty() {
            return false;
        }
        let studio = studio.get_or_insert_with(Studio::new);
        common.stats.other_rays += gallery.update(occasion, realm, common.workers, studio);
        !(gallery.chores.is_empty() && gallery.news.is_empty())
    };
    if with(update) == Some(true) {
        while let Some(chore) = with(|server| D::gallery(&mut server.cones).0.chores.pop_front()).flatten() {
            chore.run();
        }
        signals::announce::<D>();
    }
}
