//! A door's leaf: its pose, its colliders, and the bodies that pass through it.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::glam::{Affine3A, Mat3A};
use stealth_core::host::{Door, Visit};
use stealth_core::{Id, Vec3};

use super::DoorSpec;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{ColliderKind, tree};
use crate::server::ServerDim;
use crate::server::hearing::SoundLosses;

pub(super) struct Leaf<D: ServerDim> {
    /// It may be freed at any time.
    pub node: Gd<D::Node>,
    /// Its own transform when it is shut.
    pub rest: Affine3A,
    /// The share of its way at which it is shown.
    shown: f32,
    is_outdated: bool,
    pub colliders: SmallVec<[Id; 2]>,
    /// The bodies that do not collide with it for now.
    passing: SmallVec<[Id; 2]>,
}

impl<D: ServerDim> Leaf<D> {
    pub fn new(node: Gd<D::Node>) -> Leaf<D> {
        let (rest, colliders, passing) = (D::local_transform(&node), SmallVec::new(), SmallVec::new());
        Leaf { node, rest, shown: 0.0, is_outdated: true, colliders, passing }
    }

    /// The door's settings have changed.
    pub fn outdate(&mut self) {
        self.is_outdated = true;
    }

    /// Undoes what it has told others.
    pub fn release(&mut self, losses: &mut SoundLosses) {
        std::mem::take(&mut self.passing).into_iter().for_each(|body| self.set_passing(body, false));
        self.colliders.drain(..).for_each(|collider| _ = losses.doors.remove(&collider));
        self.is_outdated = true;
    }

    /// Finds its colliders again after a change.
    pub fn keep_up(&mut self, door: &Door, spec: &DoorSpec, losses: &mut SoundLosses) {
        if !self.is_outdated {
            return;
        }
        let passing = self.passing.clone();
        self.release(losses);
        tree::walk(&self.node.clone().upcast(), &mut |part| {
            let is_solid = D::collider_kind(part).is_some_and(|kind| kind != ColliderKind::Area);
            self.colliders.extend(is_solid.then(|| id_of(part)));
            D::follow_parent(part);
        });
        losses.doors.extend(self.colliders.iter().map(|collider| (*collider, (door.id, spec.sound_loss))));
        passing.iter().for_each(|body| self.set_passing(*body, true));
        (self.passing, self.is_outdated) = (passing, false);
        self.shown = if door.openness == 0.0 { self.shown } else { f32::NAN };
    }

    /// Its own transform, if that is to change.
    pub fn next_pose(&mut self, door: &Door, spec: &DoorSpec) -> Option<Affine3A> {
        let share = door.eased();
        (std::mem::replace(&mut self.shown, share) != share).then(|| match spec.slide {
            Vec3::ZERO => {
                let turn = Mat3A::from_rotation_y(spec.angle * share * self.rest.matrix3.determinant().signum());
                Affine3A { matrix3: turn * self.rest.matrix3, ..self.rest }
            }
            slide => Affine3A::from_translation(slide * share.abs()) * self.rest,
        })
    }

    /// Lets through the guards that it would push or shut in, and `user`. It stops the others again.
    pub fn let_through(&mut self, door: &Door, visits: &[Visit], user: Option<Id>) {
        if visits.is_empty() && self.passing.is_empty() && user.is_none() {
            return;
        }
        let passes = |visit: &&Visit| door.lets_through(visit, self.passing.contains(&visit.body), D::metre());
        let now: SmallVec<[Id; 2]> = visits.iter().filter(passes).map(|visit| visit.body).chain(user).collect();
        self.passing.iter().filter(|body| !now.contains(body)).for_each(|body| self.set_passing(*body, false));
        now.iter().filter(|body| !self.passing.contains(body)).for_each(|body| self.set_passing(*body, true));
        self.passing = now;
    }

    /// Adds a body to those that it lets through, or takes it away.
    pub fn let_pass(&mut self, body: Id, passes: bool) {
        self.passing.retain(|other| *other != body);
        self.passing.extend(passes.then_some(body));
        self.set_passing(body, passes);
    }

    fn set_passing(&self, body: Id, passes: bool) {
        let rid = |id: Id| D::body_rid(&object_of(id)?);
        if let Some(body) = rid(body) {
            self.colliders.iter().filter_map(|id| rid(*id)).for_each(|leaf| D::set_exception(body, leaf, passes));
        }
    }
}
