//! Noises on their way into the core, footsteps, and the paths that sound takes.

use std::marker::PhantomData;

use godot::prelude::*;
use stealth_core::behavior::Corner;
use stealth_core::hearing::{Noise, Paths};
use stealth_core::{Id, Team, Vec3};

use super::{Realm, Served, Space, with};
use crate::engine::convert::{self, id_of};
use crate::engine::navigation::{Map, Navigator};
use crate::engine::{Owners, tree};

/// An emitter that sounds as it travels.
pub(super) struct Stepper<D: Served> {
    node: Gd<D::Node>,
    stride: f32,
    last: Option<Vec3>,
    travelled: f32,
}

impl<D: Served> Realm<D> {
    /// Queues a noise in the world of `source`, which must be in the tree.
    pub fn emit(&mut self, source: &Gd<Node>, mut noise: Noise, tag: &StringName) {
        let Some(space) = self.find_space(source).filter(|space| self.spaces[*space].has_listeners()) else { return };
        let ownership = self.ownership_of(source);
        (noise.source, noise.target, noise.carriers) = (id_of(source), ownership.target, ownership.bodies);
        let mut lineage = tree::lineage(source).map(|node| id_of(&node));
        noise.team = lineage.find_map(|id| self.team_of(id)).unwrap_or_default();
        let mut lineage = tree::lineage(source);
        let collider = lineage.find(|node| node.clone().try_cast::<D::Collider>().is_ok());
        noise.collider = collider.map_or(Id::NONE, |collider| id_of(&collider));
        let Space { tags, world, .. } = &mut self.spaces[space];
        noise.tag = tags.iter().position(|known| known == tag).unwrap_or_else(|| {
            tags.push(tag.clone());
            tags.len() - 1
        }) as u32;
        world.emit(noise);
    }

    /// The team of a target, a guard or a guard's body, if it has one.
    fn team_of(&self, id: Id) -> Option<Team> {
        let guards = self.discovery.bodies.get(&id).into_iter().flatten().map(|(guard, _)| *guard).chain([id]);
        let guard_teams = guards.filter_map(|guard| self.guard(guard)).map(|guard| guard.settings().team);
        self.targets
            .mark_on(id)
            .map(|mark| mark.team)
            .into_iter()
            .chain(guard_teams)
            .find(|team| *team != Team::default())
    }

    pub fn remove_stepper(&mut self, id: Id) {
        self.steppers.retain(|stepper| id_of(&stepper.node) != id);
    }

    /// A load puts nodes back in place, which is no travel.
    pub(super) fn forget_travel(&mut self) {
        self.steppers.iter_mut().for_each(|stepper| (stepper.last, stepper.travelled) = (None, 0.0));
    }

    /// Makes the emitter sound once for each `stride` that it travels. 0 stops that, and keeps the part of a stride
    /// that it has gone, or a player could walk silently by tapping the crouch key.
    pub fn set_stride(&mut self, id: Id, stride: f32) {
        let known = self.steppers.iter().position(|stepper| id_of(&stepper.node) == id);
        match (known, convert::object_of::<D::Node>(id).filter(|_| stride > 0.0)) {
            (Some(at), _) => self.steppers[at].stride = stride,
            (None, Some(node)) => {
                let last = tree::in_tree(&node).map(D::position);
                self.steppers.push(Stepper { node, stride, last, travelled: 0.0 });
            }
            (None, None) => {}
        }
    }
}

impl<D: Served> Stepper<D> {
    /// Whether it has gone another stride. A teleport makes one step and no more.
    fn has_stepped(&mut self) -> bool {
        let node = tree::in_tree(&self.node).filter(|node| node.upcast_ref::<Node>().can_process());
        let now = node.map(D::position).filter(|position| position.is_finite());
        let before = std::mem::replace(&mut self.last, now);
        if self.stride == 0.0 {
            return false;
        }
        self.travelled += before.zip(now).map_or(0.0, |(before, now)| before.distance(now));
        let stepped = self.travelled >= self.stride;
        self.travelled = if self.travelled.is_finite() { self.travelled % self.stride } else { 0.0 };
        stepped
    }
}

/// Sounds the emitters that have gone another stride.
pub(super) fn step<D: Served>() {
    let mut next = 0;
    let mut next_step = |server: &mut super::Server| {
        let (realm, common) = D::split(server);
        let found =
            realm.steppers.iter_mut().enumerate().skip(next).find_map(|(at, stepper)| {
                stepper.has_stepped().then(|| (at, stepper.node.clone().upcast::<Object>()))
            })?;
        next = found.0 + 1;
        Some((found.1, common.names.emit_noise.clone()))
    };
    while let Some((mut emitter, method)) = with(&mut next_step).flatten() {
        emitter.call(&method, &[]);
    }
}

impl<D: Served> Space<D> {
    fn has_listeners(&self) -> bool {
        !self.links.is_empty() && !self.is_paused()
    }

    /// Whether the tree's pause has stopped every guard.
    fn is_paused(&self) -> bool {
        !self.world.guards().any(|(_, guard)| guard.is_active())
            && tree::scene_tree().is_some_and(|tree| tree.is_paused())
    }

    /// Finds what each guard hears this tick. Noises made just before a pause wait for its end. Returns the number of rays and of paths.
    pub(super) fn listen(&mut self, owners: &Owners) -> (usize, usize) {
        let mut heard = std::mem::take(&mut self.heard);
        heard.clear();
        let mut counts = (0, 0);
        if !self.world.has_noise() {
            self.tags.clear();
        } else if !self.is_paused() {
            let mut paths = NavigationPaths::<D> { member: self.any_member(), query: None, count: 0, dim: PhantomData };
            counts.0 = self.with_occluders(owners, |world, occluders| {
                world.listen(occluders, &mut paths, &mut heard);
                occluders.rays
            });
            counts.1 = paths.count;
        }
        self.heard = heard;
        counts
    }
}

struct NavigationPaths<D> {
    member: Option<Gd<Node>>,
    /// Made for the first path, with its buffer.
    query: Option<(Map, Vec<Corner>)>,
    count: usize,
    dim: PhantomData<D>,
}

impl<D: Navigator> Paths for NavigationPaths<D> {
    fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>) {
        self.count += 1;
        self.query = self.query.take().or_else(|| Some((D::map_of(self.member.as_ref()?)?, Vec::new())));
        if let Some((map, path)) = self.query.as_mut().filter(|(map, _)| D::map_version(map) > 0) {
            D::find_path(map, u32::MAX, from, to, path);
            corners.extend(path.drain(..).map(|corner| corner.position));
        }
    }
}
