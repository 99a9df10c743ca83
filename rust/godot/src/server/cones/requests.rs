//! What a cone's node tells the server, and asks of it.

use stealth_core::{Id, Vec3};

use super::gallery::Gallery;
use super::update::Occasion;
use super::{Shown, serve, signals};
use crate::server::{Server, post, with};

/// Changes the cones of a dimension.
pub fn change<D: Shown>(change: impl FnOnce(&mut Gallery<D>) + 'static) {
    post(move |server| change(D::gallery(&mut server.cones).0));
}

/// Draws the cone, and lets a lone one look: now, or at the next tick if physics cannot be asked.
pub fn refresh<D: Shown>(id: Id) {
    change::<D>(move |gallery| gallery.link_mut(id).into_iter().for_each(|link| link.owes_refresh = true));
    serve::<D>(Occasion::Refresh(id));
}

/// Whether a target has entered the cone and has yet to exit.
pub fn has_sightings<D: Shown>(id: Id) -> bool {
    let has_any = |server: &mut Server| Some(!D::gallery(&mut server.cones).0.link_mut(id)?.announced.is_empty());
    with(has_any).flatten() == Some(true)
}

/// Emits `target_exited` for every target in the cone.
pub fn end_sightings<D: Shown>(id: Id) {
    change::<D>(move |gallery| {
        gallery.link_mut(id).into_iter().for_each(|link| (link.place, link.in_tree) = (None, false));
        gallery.news.push_front(id);
    });
    signals::announce::<D>();
}

/// The outline of the last update. If that one was left out, because nothing was to be drawn, it is made up for now.
pub fn outline<D: Shown>(id: Id) -> Vec<Vec3> {
    serve::<D>(Occasion::Outline(id));
    let read = with(|server| {
        let gallery = D::gallery(&mut server.cones).0;
        let at = *gallery.places.get(&id)?;
        let link = &mut gallery.links[at];
        link.keeps_outline |= link.owes_outline && link.age > 0 && link.place.is_some();
        Some(gallery.cones[at].outline().collect())
    });
    read.flatten().unwrap_or_default()
}
