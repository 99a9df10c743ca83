//! Emits `target_entered` and `target_exited`, one at a time and with the lock released.

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::guard::Status;
use stealth_core::{Guard, Id};

use super::ConeDim;
use super::link::ConeLink;
use super::update::source_at;
use crate::engine::convert::{object_of, variant_of};
use crate::server::signals::{Emission, drain};
use crate::server::{Server, with};

pub(super) enum Change {
    Entered(Id),
    /// By its place among those that were announced.
    Exited(usize),
}

/// A difference between what the guard sees and what the cone has announced.
#[inline]
pub(super) fn next_change<D: ConeDim>(link: &ConeLink<D>, guard: Option<&Guard>) -> Option<Change> {
    let is_lost = |target: &Id| guard.is_none_or(|guard| guard.track(*target).is_none());
    if let Some(at) = link.announced.iter().position(is_lost) {
        return Some(Change::Exited(at));
    }
    let is_new = |target: &Id| link.announced.binary_search(target).is_err() && object_of::<Object>(*target).is_some();
    // A paused cone keeps quiet about a guard that goes on, but not about a game that is loaded during a pause.
    let speaks = |guard: &&Guard| link.can_process || guard.status() == Status::Paused;
    guard.filter(speaks)?.tracks().map(|track| track.target).find(is_new).map(Change::Entered)
}

/// What handlers that nest too deeply leave over is found again at the next tick.
pub(super) fn announce<D: ConeDim>() {
    drain(|| with(next_signal::<D>)?);
}

fn next_signal<D: ConeDim>(server: &mut Server) -> Option<Emission> {
    let (state, common) = D::split(server);
    let registry = D::registry(common.cones).0;
    loop {
        let id = *registry.news.front()?;
        let change = registry.link_mut(id).and_then(|link| {
            let guard = link.place.and_then(|place| source_at(state, place)).map(|(guard, _)| guard);
            Some((next_change(link, guard)?, link))
        });
        let Some((change, link)) = change else {
            registry.news.pop_front();
            continue;
        };
        let (signal, target) = match change {
            Change::Exited(at) => (&common.names.target_exited, link.announced.remove(at)),
            Change::Entered(target) => {
                link.announced.insert(link.announced.partition_point(|other| *other < target), target);
                (&common.names.target_entered, target)
            }
        };
        if let Some(emission) = Emission::new(&link.node, signal, || smallvec![variant_of(target)]) {
            return Some(emission);
        }
    }
}
