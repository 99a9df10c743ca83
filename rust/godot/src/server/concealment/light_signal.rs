//! Emits `light_level_changed`.

use std::cmp::Reverse;

use godot::prelude::*;
use smallvec::smallvec;

use crate::engine::convert::object_of;
use crate::server::signals::{Emission, drain};
use crate::server::targets::Targets;
use crate::server::{DimensionState, Server, ServerDim, with};

/// Call it outside the lock.
pub fn announce_light<D: ServerDim>() {
    if with(|server| find_news(D::state(server))) == Some(true) {
        drain(|| with(next_signal::<D>)?);
    }
}

/// Returns whether there is any.
fn find_news<D: ServerDim>(state: &mut DimensionState<D>) -> bool {
    let (Targets { links, marks, .. }, news) = (&mut state.targets, &mut state.concealment.light_news);
    for (subject, marks) in marks {
        let computed = || {
            let link = links.get(subject).filter(|link| link.is_current)?;
            Some(state.spaces[link.space].world.target(*subject)?.light)
        };
        for mark in marks.iter_mut().filter(|mark| mark.evidence.is_none()) {
            let level = mark.light_level(computed);
            if mark.announced_light.replace(level) != Some(level) {
                news.push((mark.node, level));
            }
        }
    }
    // They are taken from the end, oldest node first.
    news.sort_unstable_by_key(|(node, _)| Reverse(*node));
    !news.is_empty()
}

fn next_signal<D: ServerDim>(server: &mut Server) -> Option<Emission> {
    let (state, common) = D::split(server);
    std::iter::from_fn(|| state.concealment.light_news.pop()).find_map(|(node, level)| {
        Emission::new(&object_of::<Object>(node)?, &common.names.light_level_changed, || smallvec![level.to_variant()])
    })
}
