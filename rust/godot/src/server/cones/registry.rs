//! The cones of one dimension: entering, changing and leaving.

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::cone::{Cone, Cones, InstantLook};

use super::link::ConeLink;
use super::physics::TargetRays;
use super::renderer::{ConeRenderer, NodeUpdate};
use super::screen::Screen;
use super::{ConeDim, ConeSpec};
use crate::engine::convert::{id_of, object_of};
use crate::server::SpaceId;

/// What the cones of one physics space share.
pub(super) struct SpaceCones<D: ConeDim> {
    pub space: SpaceId,
    pub cones: Cones,
    pub target_rays: TargetRays<D>,
    pub screen: Screen,
}

pub struct ConeRegistry<D: ConeDim> {
    /// These two are in step. The core's part is apart, since other threads work on it.
    pub(super) links: Vec<ConeLink<D>>,
    pub(super) cones: Vec<Cone>,
    pub(super) places: FxHashMap<Id, usize>,
    pub(super) groups: Vec<SpaceCones<D>>,
    pub(super) glance: InstantLook,
    pub(super) node_updates: VecDeque<NodeUpdate<D>>,
    /// The cones that have a signal to emit.
    pub(super) news: VecDeque<Id>,
    pub(super) culls: bool,
    /// The cones of the update under way that must not be drawn from the automatic mirror.
    pub(super) uncovered: Vec<usize>,
    added: u32,
}

impl<D: ConeDim> Default for ConeRegistry<D> {
    fn default() -> Self {
        let (links, cones, places, groups, glance, node_updates, news) = Default::default();
        ConeRegistry {
            links,
            cones,
            places,
            groups,
            glance,
            node_updates,
            news,
            culls: true,
            uncovered: Vec::new(),
            added: 0,
        }
    }
}

impl<D: ConeDim> ConeRegistry<D> {
    pub(super) fn link_mut(&mut self, id: Id) -> Option<&mut ConeLink<D>> {
        Some(&mut self.links[*self.places.get(&id)?])
    }

    /// Registers a cone that has entered the tree, or brings one back. It shows the guard of the node `source`.
    pub fn enter(&mut self, id: Id, source: Id, spec: ConeSpec) {
        let Some(node) = object_of::<D::Node>(id) else { return };
        let can_process = node.upcast_ref::<Node>().can_process();
        let at = *self.places.entry(id).or_insert_with(|| {
            // Steps of the golden ratio spread any run of cones evenly over an interval.
            self.added = self.added.wrapping_add(1);
            let phase = 1.0 - (f64::from(self.added) * 0.618_033_988_749_895).fract() as f32;
            self.links.push(ConeLink::new(node, spec.clone(), ConeRenderer::new(id), phase));
            self.cones.push(Cone::default());
            self.links.len() - 1
        });
        let link = &mut self.links[at];
        (link.source, link.in_tree, link.can_process) = (source, true, can_process);
        self.configure(id, spec);
    }

    pub fn configure(&mut self, id: Id, spec: ConeSpec) {
        if let Some(link) = self.link_mut(id) {
            link.spec = spec;
            link.renderer.repaint();
            if link.spec.mode != super::Mode::Manual {
                link.owe_all();
            }
        }
    }

    /// The cone has left the tree. Unless it is back by the next tick, every target exits.
    pub fn exit(&mut self, id: Id) {
        self.link_mut(id).into_iter().for_each(|link| (link.in_tree, link.floor_layer) = (false, None));
    }

    pub fn set_processing(&mut self, id: Id, can_process: bool) {
        self.link_mut(id).into_iter().for_each(|link| link.can_process = can_process);
    }

    /// The cone is about to be freed.
    pub fn remove(&mut self, id: Id) {
        let Some(at) = self.places.remove(&id) else { return };
        self.links.swap_remove(at);
        self.cones.swap_remove(at);
        if let Some(moved) = self.links.get(at) {
            self.places.insert(id_of(&moved.node), at);
        }
        // The next level may have its floors elsewhere in the same space.
        if self.links.is_empty() {
            self.groups.drain(..).for_each(|mut group| group.target_rays.release());
        }
    }
}
