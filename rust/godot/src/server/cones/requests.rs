//! What a cone's node tells the server, and asks of it.

use stealth_core::{Id, Vec3};

use super::registry::ConeRegistry;
use super::update::UpdateCause;
use super::{ConeDim, serve, signals};
use crate::engine::prepare_host;
use crate::server::{Server, post, with};

/// Changes the cones of a dimension.
pub fn change<D: ConeDim>(change: impl FnOnce(&mut ConeRegistry<D>) + 'static) {
    post(move |server| change(D::registry(&mut server.cones).0));
}

/// Draws the cone, and lets a lone one look: now, or at the next tick if physics cannot be asked.
pub fn refresh<D: ConeDim>(id: Id) {
    change::<D>(move |registry| registry.link_mut(id).into_iter().for_each(|link| link.owes_refresh = true));
    prepare_host(id);
    serve::<D>(UpdateCause::Refresh(id));
}

/// Whether a target has entered the cone and has yet to exit.
pub fn has_sightings<D: ConeDim>(id: Id) -> bool {
    let has_any = |server: &mut Server| Some(!D::registry(&mut server.cones).0.link_mut(id)?.announced.is_empty());
    with(has_any).flatten() == Some(true)
}

/// Emits `target_exited` for every target in the cone.
pub fn end_sightings<D: ConeDim>(id: Id) {
    change::<D>(move |registry| {
        registry.link_mut(id).into_iter().for_each(|link| (link.place, link.in_tree) = (None, false));
        registry.news.push_front(id);
    });
    signals::announce::<D>();
}

/// The outline of the last update. If that one was left out, because nothing was to be drawn, it is made up for now.
pub fn outline<D: ConeDim>(id: Id) -> Vec<Vec3> {
    prepare_host(id);
    serve::<D>(UpdateCause::Outline(id));
    let read = with(|server| {
        let registry = D::registry(&mut server.cones).0;
        let at = *registry.places.get(&id)?;
        let link = &mut registry.links[at];
        link.keeps_outline |= link.owes_outline && link.age > 0 && link.place.is_some();
        Some(registry.cones[at].outline().collect())
    });
    read.flatten().unwrap_or_default()
}
