//! One update of a dimension's cones: ask, work out, show.

use stealth_core::guard::Status;
use stealth_core::suspicion::State;
use stealth_core::{Guard, Id, Workers};

use super::link::{ConeLink, Mode};
use super::look::Alertness;
use super::registry::{ConeRegistry, SpaceCones};
use super::renderer::SharedBuffers;
use super::{ConeDim, signals};
use crate::engine::convert::id_of;
use crate::server::guards::GuardLink;
use crate::server::options::Stats;
use crate::server::{DimensionState, Place, Space};

/// Why cones are being updated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UpdateCause {
    Tick(f32),
    Frame,
    /// A script has called `refresh` on this cone.
    Refresh(Id),
    /// A script has called `sense_now`.
    RefreshAll,
    /// A script wants this cone's outline.
    Outline(Id),
    /// Nothing is drawn, but what guards see may have changed.
    News,
}

impl<D: ConeDim> ConeRegistry<D> {
    pub(super) fn update(
        &mut self,
        cause: UpdateCause,
        state: &mut DimensionState<D>,
        workers: &mut Workers,
        buffers: &mut SharedBuffers,
        stats: &mut Stats,
    ) {
        let has_frame_work = |link: &ConeLink<D>| link.spec.mode == Mode::Process || link.culled.is_some();
        let range = match cause {
            UpdateCause::Refresh(id) | UpdateCause::Outline(id) => self.places.get(&id).map_or(0..0, |&at| at..at + 1),
            UpdateCause::Frame if !self.links.iter().any(has_frame_work) => return,
            _ => 0..self.links.len(),
        };
        let draws = cause != UpdateCause::News;
        if draws && !state.can_cast_rays() {
            return;
        }
        self.groups.retain_mut(|group| {
            state.spaces.contains_key(group.space) || {
                group.target_rays.release();
                false
            }
        });
        range.clone().for_each(|at| self.schedule(at, cause, state));
        let groups = if draws { self.groups.len() } else { 0 };
        stats.other_rays +=
            (0..groups).map(|group| self.draw(group, range.clone(), cause, state, workers)).sum::<usize>();
        for (link, cone) in self.links[range.clone()].iter_mut().zip(&self.cones[range]) {
            if std::mem::take(&mut link.is_drawing) {
                if !cone.was_kept() {
                    link.renderer.show(cone, buffers, &mut self.node_updates);
                    stats.cone_meshes += usize::from(link.place.is_some());
                }
                stats.mirrored_cones += usize::from(link.place.is_some() && !cone.needs_host());
                link.owes_mesh |= cone.lacks_floor();
            }

            if !matches!(cause, UpdateCause::Frame | UpdateCause::Outline(_)) {
                let source = link.place.and_then(|place| source_at(state, place));
                link.renderer.paint(&link.spec.materials, alertness_of(source), cone, buffers, &mut self.node_updates);
                if signals::next_change(link, source.map(|(guard, _)| guard)).is_some() {
                    self.news.push_back(id_of(&link.node));
                }
            }
        }
    }

    /// Finds the cone's guard, and notes what has fallen due.
    #[inline]
    fn schedule(&mut self, at: usize, cause: UpdateCause, state: &DimensionState<D>) {
        let link = &mut self.links[at];
        let is_on =
            |place: &Place| source_at(state, *place).is_some_and(|(_, guard)| guard.enabled && !guard.is_broken);
        let place = state.places.get(&link.source).copied().filter(|place| link.in_tree && is_on(place));
        let before = std::mem::replace(&mut link.place, place);
        let Some(place) = place else {
            if before.is_some() {
                self.cones[at].clear();
                link.is_drawing = true;
            }
            (link.is_in_view, link.culled) = (false, None);
            if !link.in_tree {
                link.age = 0;
            }
            return;
        };
        if before != Some(place) && link.spec.mode != Mode::Manual {
            link.owe_all();
        }
        let is_due = match cause {
            UpdateCause::Tick(delta) => link.can_process && link.advance(delta, !state.has_threaded_physics()),
            UpdateCause::Frame => link.can_process && link.spec.mode == Mode::Process,
            _ => false,
        };
        if is_due || link.owes_refresh {
            link.owe_all();
        }
        if !self.groups.iter().any(|group| group.space == place.space) {
            self.groups.push(SpaceCones {
                space: place.space,
                cones: Default::default(),
                target_rays: Default::default(),
                screen: Default::default(),
            });
        }
    }
}

#[inline]
pub(super) fn source_in<D: ConeDim>(space: &Space<D>, place: Place) -> Option<(&Guard, &GuardLink<D>)> {
    space.world.guard(place.guard).zip(space.links.get(place.guard))
}

#[inline]
pub(super) fn source_at<D: ConeDim>(state: &DimensionState<D>, place: Place) -> Option<(&Guard, &GuardLink<D>)> {
    source_in(state.spaces.get(place.space)?, place)
}

#[inline]
fn alertness_of<D: ConeDim>(source: Option<(&Guard, &GuardLink<D>)>) -> Alertness {
    let Some((guard, link)) = source else { return Alertness::default() };
    let meter = guard.meter();
    // A peer that does not simulate the guard has only its synchronised meter to go by.
    let chases = link.is_puppet() && meter.is_some_and(|meter| meter.state() == State::Chase);
    let sees = guard.status() != Status::Off && guard.tracks().next().is_some();
    Alertness { detects: sees || chases, suspicion: meter.map(|meter| meter.suspicion() as f32 / 100.0) }
}
