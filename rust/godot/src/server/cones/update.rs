//! One update of a dimension's cones: ask, work out, show.

use std::ops::Range;

use stealth_core::cone::{Cone, Shape, Work};
use stealth_core::guard::Status;
use stealth_core::occluders::{Occluders, Ray};
use stealth_core::sight::Surroundings;
use stealth_core::suspicion::State;
use stealth_core::{Guard, Id, Vec3, Workers};

use super::link::{ConeLink, Mode, SETTLED_AGE};
use super::look::Alertness;
use super::physics::SpaceRays;
use super::registry::{ConeRegistry, SpaceCones};
use super::renderer::SharedBuffers;
use super::{ConeDim, signals};
use crate::engine::convert::id_of;
use crate::engine::report;
use crate::server::guards::GuardLink;
use crate::server::{DimensionState, Place, Space, SpaceId, targets};

/// An eye this near to the floor is on it.
const LOWEST_EYE: f32 = 0.05;

/// Why cones are being updated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UpdateCause {
    Tick(f32),
    Frame,
    /// A script has called `refresh` on this cone.
    Refresh(Id),
    /// A script wants this cone's outline.
    Outline(Id),
    /// Nothing is drawn, but what guards see may have changed.
    News,
}

impl<D: ConeDim> ConeRegistry<D> {
    /// Returns the number of rays cast in the engine's physics.
    pub(super) fn update(
        &mut self,
        cause: UpdateCause,
        state: &mut DimensionState<D>,
        workers: &mut Workers,
        buffers: &mut SharedBuffers,
    ) -> usize {
        let range = match cause {
            UpdateCause::Refresh(id) | UpdateCause::Outline(id) => self.places.get(&id).map_or(0..0, |&at| at..at + 1),
            UpdateCause::Frame if !self.links.iter().any(|link| link.spec.mode == Mode::Process) => return 0,
            _ => 0..self.links.len(),
        };
        let draws = cause != UpdateCause::News;
        if draws && !state.can_cast_rays() {
            return 0;
        }
        self.groups.retain_mut(|group| {
            state.spaces.contains_key(group.space) || {
                group.target_rays.release();
                false
            }
        });
        range.clone().for_each(|at| self.schedule(at, cause, state));
        let groups = if draws { self.groups.len() } else { 0 };
        let rays = (0..groups).map(|group| self.draw(group, range.clone(), cause, state, workers)).sum();
        for (link, cone) in self.links[range.clone()].iter_mut().zip(&self.cones[range]) {
            if std::mem::take(&mut link.is_drawing) {
                link.renderer.show(cone, buffers, &mut self.node_updates);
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
        rays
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
            });
        }
    }

    /// Works out what the cones of one space owe.
    fn draw(
        &mut self,
        group: usize,
        range: Range<usize>,
        cause: UpdateCause,
        state: &mut DimensionState<D>,
        workers: &mut Workers,
    ) -> usize {
        let id = self.groups[group].space;
        let is_here = |link: &ConeLink<D>| link.place.is_some_and(|place| place.space == id);
        let Some(member) = self.links[range.clone()].iter().find(|link| is_here(link)) else { return 0 };
        let space = &mut state.spaces[id];
        space.ready_caster(&member.node.clone().upcast());
        if !space.caster.is_in(space.rid) {
            return 0;
        }
        let mut needs_target_rays = true;
        for at in range.clone() {
            if !is_here(&self.links[at]) {
                continue;
            }
            if self.links[at].owes_refresh && !matches!(cause, UpdateCause::Outline(_)) {
                self.refresh_sensor(at, cause, state);
            }
            let (link, cone) = (&mut self.links[at], &mut self.cones[at]);
            if link.request(cone, cause, &state.spaces[id]) {
                aim(link, cone, id, state);
                if link.age == SETTLED_AGE - 1 && matches!(cause, UpdateCause::Tick(_)) {
                    link.check_setup(cone, state.spaces[id].caster.rays(&state.owners));
                }
                if link.spec.cut_at_targets && std::mem::take(&mut needs_target_rays) {
                    self.groups[group].target_rays.ready(state.spaces[id].rid, &link.node.clone().upcast());
                }
            }
        }
        let (space, SpaceCones { cones: shared, target_rays, .. }) = (&mut state.spaces[id], &mut self.groups[group]);
        let (owners, mirror, cones) = (&state.owners, space.mirror.mirror(), &mut self.cones[range]);
        let mut rays = SpaceRays { obstacles: space.caster.rays(owners), targets: target_rays, owners, count: 0 };
        match cause {
            UpdateCause::Tick(_) | UpdateCause::Frame => shared.advance(cones, mirror, &mut rays),
            UpdateCause::Refresh(_) => shared.lift_budget(),
            UpdateCause::Outline(_) | UpdateCause::News => {}
        }
        shared.update(cones, mirror, &mut rays, workers);
        rays.count
    }

    /// Lets a lone cone look now. A young one waits for the level's collision, as a guard does.
    #[cold]
    fn refresh_sensor(&mut self, at: usize, cause: UpdateCause, state: &mut DimensionState<D>) {
        let link = &mut self.links[at];
        let Some(place) = link.place.filter(|_| link.age >= SETTLED_AGE - 1) else { return };
        link.owes_refresh = false;
        let pose = state.spaces[place.space].links[place.guard].pose();
        let Some(pose) = pose.filter(|_| link.source == id_of(&link.node)) else { return };
        if matches!(cause, UpdateCause::Refresh(_)) {
            targets::gather_targets(state);
        }
        let space = &mut state.spaces[place.space];
        let mut live = space.caster.rays(&state.owners);
        let mut around = Surroundings::new(&mut live);
        around.mirror = space.mirror.mirror();
        self.glance.take(&mut space.world, place.guard, pose, &mut around);
    }
}

impl<D: ConeDim> ConeLink<D> {
    /// Hands what it owes to the core, unless that can wait. Returns whether there is work.
    #[inline]
    fn request(&mut self, cone: &mut Cone, cause: UpdateCause, space: &Space<D>) -> bool {
        let work = match cause {
            UpdateCause::Frame if self.spec.mode != Mode::Process => return false,
            UpdateCause::Outline(_) if self.owes_outline => Work::Outline,
            UpdateCause::Outline(_) => return false,
            _ if self.owes_mesh && D::is_shown(&self.node) => Work::Mesh,
            _ if self.owes_outline && self.keeps_outline => Work::Outline,
            _ => return false,
        };
        let Some((guard, source)) = self.place.and_then(|place| source_in(space, place)) else { return false };
        let read = if cause == UpdateCause::Frame { D::drawn_transform } else { D::global_transform };
        let (own, eye) = (read(&self.node), source.eye_node());
        let pose = D::pose(if id_of(eye) == id_of(&self.node) { own } else { read(eye) }, source.model_front);
        let keeps_outline = self.keeps_outline && work == Work::Mesh;
        self.is_drawing = work == Work::Mesh;
        self.owes_mesh &= !self.is_drawing;
        self.owes_outline = self.is_drawing && self.spec.solid.shape == Shape::Volume && !keeps_outline;
        let Some((pose, to_local)) = pose.zip(D::to_local(own)) else {
            cone.clear();
            return false;
        };
        cone.configure(guard.view(), &self.spec.settings::<D>(guard.settings()));
        cone.request(if keeps_outline { Work::Both } else { work }, pose, to_local);
        true
    }

    /// Warns of a cone that cannot work, in a debug run.
    #[cold]
    fn check_setup(&self, cone: &Cone, mut obstacles: impl Occluders) {
        if D::IS_FLAT || !report::is_debug_run() {
            return;
        }
        let (eye, step) = (cone.eye().origin, Vec3::Y * LOWEST_EYE);
        let down = Ray { from: eye + step, to: eye - step, filter: cone.settings().filter };
        let is_alone = self.source == id_of(&self.node);
        let text = if cone.looks_past_fan() {
            "the eye looks so far up or down that it sees nothing at its own height, so its flat fan is empty. Set \
             shape to SHAPE_CONE."
        } else if is_alone && obstacles.cast(&down).is_some_and(|hit| hit.normal.y > 0.5) {
            "the eye is on the floor, which hides nearly everything. Raise this node to head height: the fan is still \
             drawn on the floor."
        } else {
            return;
        };
        report::warn(&self.node.clone().upcast(), text);
    }
}

/// Points rays at the targets near a cone that uses rays.
#[inline]
fn aim<D: ConeDim>(link: &ConeLink<D>, cone: &mut Cone, space: SpaceId, state: &DimensionState<D>) {
    let space = &state.spaces[space];
    let refines = link.spec.adaptive && (cone.needs_host() || space.mirror.mirror().is_none());
    if !(refines || link.spec.cut_at_targets) {
        return;
    }
    let Some((guard, _)) = link.place.and_then(|place| source_in(space, place)) else { return };
    let (sought, body) = (guard.settings().target_mask, guard.settings().body);
    for target in space.world.targets().iter().filter(|target| target.present && target.evidence.is_none()) {
        if target.layers.is_none_or(|layers| layers & sought != 0) && !target.carriers.contains(&body) {
            let layers = || state.discovery.collider(target.id()).map_or(0, |collider| collider.layers) | sought;
            cone.aim_at(target.origin, if link.spec.cut_at_targets { layers() } else { 0 });
        }
    }
}

#[inline]
fn source_in<D: ConeDim>(space: &Space<D>, place: Place) -> Option<(&Guard, &GuardLink<D>)> {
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
