//! Works out each target's light and cover, once a tick for all guards.

mod cover;
mod light;
mod light_signal;

use stealth_core::Id;

use crate::server::ServerDim;
pub use cover::{apply_cover, apply_cover_to, set_cover};
pub use light::apply_light;
pub use light_signal::announce_light;

/// The lights and covers that are in the tree.
pub struct Concealment<D: ServerDim> {
    light: light::LightState<D>,
    covers: cover::Covers<D>,
    /// The `StealthTarget` nodes whose light level has yet to be announced, with that level.
    light_news: Vec<(Id, f32)>,
}

impl<D: ServerDim> Default for Concealment<D> {
    fn default() -> Self {
        let (light, covers, light_news) = Default::default();
        Concealment { light, covers, light_news }
    }
}

impl<D: ServerDim> Concealment<D> {
    pub fn note_child_change(&mut self, parent: Id) {
        self.covers.note_child_change(parent);
    }
}
