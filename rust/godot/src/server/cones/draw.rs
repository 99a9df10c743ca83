//! Has the core work out what the cones of one space owe.

use std::ops::Range;

use stealth_core::cone::{Cone, Shape, Work};
use stealth_core::occluders::{Occluders, Ray};
use stealth_core::sight::Surroundings;
use stealth_core::{Vec3, Workers};

use super::ConeDim;
use super::link::{ConeLink, Mode, SETTLED_AGE};
use super::physics::SpaceRays;
use super::registry::{ConeRegistry, SpaceCones};
use super::screen::Screen;
use super::update::{UpdateCause, source_in};
use crate::engine::convert::id_of;
use crate::engine::{Owners, report};
use crate::server::mirror::MirrorSlot;
use crate::server::{DimensionState, Space, SpaceId, targets};

/// An eye this near to the floor is on it.
const LOWEST_EYE: f32 = 0.05;
/// A cone looks for what the automatic mirror lacks this often, so that it cuts the cone within half a second.
const PROBE_SECONDS: f32 = 0.45;

impl<D: ConeDim> ConeRegistry<D> {
    /// Returns the number of rays cast in the engine's physics.
    pub(super) fn draw(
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
        // One who asks for a single cone gets it, wherever the cameras look.
        let is_for_all = matches!(cause, UpdateCause::Tick(_) | UpdateCause::Frame);
        let viewports = if self.culls && is_for_all { &state.viewports[..] } else { &[] };
        self.groups[group].screen.read::<D>(viewports, space.rid);
        let mut needs_target_rays = true;
        for at in range.clone() {
            if !is_here(&self.links[at]) {
                continue;
            }
            let is_refreshed = self.links[at].owes_refresh;
            if is_refreshed && !matches!(cause, UpdateCause::Outline(_)) {
                self.refresh_sensor(at, cause, state);
            }
            let (link, cone) = (&mut self.links[at], &mut self.cones[at]);
            let screen = (!is_refreshed).then_some(&mut self.groups[group].screen);
            if link.request(cone, cause, screen, &mut state.spaces[id], &state.owners) {
                aim(link, cone, id, state);
                if link.age == SETTLED_AGE - 1 && matches!(cause, UpdateCause::Tick(_)) {
                    link.check_setup(cone, state.spaces[id].caster.rays(&state.owners));
                }
                if link.spec.cut_at_targets && std::mem::take(&mut needs_target_rays) {
                    self.groups[group].target_rays.ready(state.spaces[id].rid, &link.node.clone().upcast());
                }
            }
        }
        let (space, SpaceCones { cones: shared, target_rays, screen, .. }) =
            (&mut state.spaces[id], &mut self.groups[group]);
        let (owners, cones, links) = (&state.owners, &mut self.cones[range.clone()], &mut self.links[range]);
        let mut rays =
            SpaceRays { obstacles: space.caster.rays(owners), targets: target_rays, owners, count: screen.rays };
        self.uncovered.clear();
        for (at, (link, cone)) in links.iter_mut().zip(&*cones).enumerate().filter(|(_, (link, _))| is_here(link)) {
            if !link.is_covered(cone, cause, &mut space.mirror, &mut rays) && cone.has_work() {
                self.uncovered.push(at);
            }
        }
        let mirror = space.mirror.for_cones();
        match cause {
            UpdateCause::Tick(_) | UpdateCause::Frame => {
                shared.advance(cones, mirror.filter(|_| self.uncovered.is_empty()), &mut rays);
            }
            UpdateCause::Refresh(_) | UpdateCause::RefreshAll => shared.lift_budget(),
            UpdateCause::Outline(_) | UpdateCause::News => {}
        }
        for &at in &self.uncovered {
            shared.update(&mut cones[at..=at], None, &mut rays, workers);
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
    fn request(
        &mut self,
        cone: &mut Cone,
        cause: UpdateCause,
        screen: Option<&mut Screen>,
        space: &mut Space<D>,
        owners: &Owners,
    ) -> bool {
        let has_come_into_view = || {
            self.culled
                .zip(screen.as_deref())
                .is_some_and(|(bounds, screen)| screen.has_moved && screen.shows::<D>(&self.node, bounds))
        };
        if cause == UpdateCause::Frame && self.spec.mode != Mode::Process && !has_come_into_view() {
            return false;
        }
        if self.owes_mesh && !matches!(cause, UpdateCause::Outline(_)) {
            (self.is_in_view, self.culled) = (D::is_shown(&self.node), None);
        }
        let mut work = match cause {
            UpdateCause::Outline(_) if self.owes_outline => Work::Outline,
            UpdateCause::Outline(_) => return false,
            _ if self.owes_mesh && self.is_in_view => Work::Mesh,
            _ if self.owes_outline && self.keeps_outline => Work::Outline,
            _ => return false,
        };
        let Some((guard, source)) = self.place.and_then(|place| source_in(space, place)) else { return false };
        let read = if cause == UpdateCause::Frame { D::drawn_transform } else { D::global_transform };
        let (own, eye) = (read(&self.node), source.eye_node());
        let pose = D::pose(if id_of(eye) == id_of(&self.node) { own } else { read(eye) }, source.model_front);
        cone.configure(guard.view(), &self.spec.settings::<D>(guard.settings()));
        if D::IS_FLAT {
            cone.set_wall_penetration(self.spec.wall_penetration);
        }
        if let Some((screen, pose)) = screen.zip(pose).filter(|_| work == Work::Mesh && self.spec.mode != Mode::Manual)
        {
            self.culled = screen.cull::<D, _>(&self.node, cone, pose.origin, || space.caster.rays(owners));
        }
        if self.culled.is_some() && work == Work::Mesh {
            self.is_in_view = false;
            if !(self.owes_outline && self.keeps_outline) {
                return false;
            }
            work = Work::Outline;
        }
        let keeps_outline = self.keeps_outline && work == Work::Mesh;
        self.is_drawing = work == Work::Mesh;
        self.owes_mesh &= !self.is_drawing;
        self.owes_outline = self.is_drawing && self.spec.solid.shape == Shape::Volume && !keeps_outline;
        let Some((pose, to_local)) = pose.zip(D::to_local(own)) else {
            cone.clear();
            return false;
        };
        cone.request(if keeps_outline { Work::Both } else { work }, pose, to_local);
        true
    }

    /// Tells the automatic mirror of the cone, and returns whether the space's mirror, if it answers, is true round it.
    #[inline]
    fn is_covered(
        &mut self,
        cone: &Cone,
        cause: UpdateCause,
        mirror: &mut MirrorSlot<D>,
        physics: &mut impl Occluders,
    ) -> bool {
        if !mirror.is_automatic() {
            return true;
        }
        let delta = if let UpdateCause::Tick(delta) = cause { delta } else { 0.0 };
        self.probe_wait -= delta;
        if !self.is_in_view || self.spec.mode == Mode::Manual {
            return false;
        }
        if delta > 0.0 && self.can_process {
            mirror.note_cone(
                cone,
                if let Mode::Interval(interval) = self.spec.mode { delta / interval.max(delta) } else { 1.0 },
            );
        }
        if !mirror.covers(cone) {
            return false;
        }
        if self.probe_wait <= delta {
            self.probe_wait = PROBE_SECONDS * if self.probe_wait < -PROBE_SECONDS { self.phase } else { 1.0 };
            mirror.probe(cone, physics);
        }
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
    let refines = link.spec.adaptive && (cone.needs_host() || space.mirror.for_cones().is_none());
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
