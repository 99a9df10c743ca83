//! Reads the covers' shapes, and applies them to targets.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::cover::Cover;
use stealth_core::host::CoverPoints;
use stealth_core::{Id, Target, Vec3};

use crate::engine::convert::object_of;
use crate::engine::shapes::Extent;
use crate::engine::tree;
use crate::server::{DimensionState, ServerDim, SpaceId};

struct CoverLink<D: ServerDim> {
    node: Gd<D::Node>,
    space: Option<Rid>,
    cover: Cover,
    /// `None` until its children are read again.
    shapes: Option<SmallVec<[D::Shape; 1]>>,
}

impl<D: ServerDim> CoverLink<D> {
    /// Its box as it is now, and a test of whether a point is inside it. `None` if it has no enabled shape.
    fn region(&mut self) -> Option<(Extent, impl FnMut(Vec3) -> bool)> {
        let children = || tree::children(&self.node.clone().upcast()).filter_map(D::as_shape).collect();
        let shapes = self.shapes.get_or_insert_with(children);
        let to_world = D::transform(&self.node);
        let bounds = D::extent_of_all(shapes)?.moved(to_world);
        let holds = move |point| {
            bounds.holds(point) && {
                let local = to_world.inverse().transform_point3(point);
                shapes.iter_mut().any(|shape| D::holds(shape, local))
            }
        };
        Some((bounds, holds))
    }
}

pub(super) struct Covers<D: ServerDim> {
    links: BTreeMap<Id, CoverLink<D>>,
    points: CoverPoints,
}

impl<D: ServerDim> Default for Covers<D> {
    fn default() -> Self {
        Covers { links: BTreeMap::new(), points: CoverPoints::default() }
    }
}

impl<D: ServerDim> Covers<D> {
    pub fn note_child_change(&mut self, parent: Id) {
        self.links.get_mut(&parent).into_iter().for_each(|link| link.shapes = None);
    }
}

/// Adds or changes the cover of a node in the tree, or removes it.
pub fn set_cover<D: ServerDim>(state: &mut DimensionState<D>, id: Id, cover: Option<Cover>) {
    _ = if cover.is_some() { state.discovery.covers.insert(id) } else { state.discovery.covers.remove(&id) };
    let covers = &mut state.concealment.covers.links;
    match (cover, covers.get_mut(&id)) {
        (None, _) => _ = covers.remove(&id),
        (Some(cover), Some(link)) => link.cover = cover,
        (Some(cover), None) => covers.extend(
            object_of::<D::Node>(id)
                .map(|node| (id, CoverLink { space: D::space_of(&node.clone().upcast()), node, cover, shapes: None })),
        ),
    }
}

pub fn apply_cover<D: ServerDim>(state: &mut DimensionState<D>) {
    let Covers { links, points } = &mut state.concealment.covers;
    let count = links.len();
    for space in state.spaces.values_mut().filter(|space| count > 0 && !space.world.targets().is_empty()) {
        points.rebuild(&space.world, count);
        for link in links.values_mut().filter(|link| link.space == Some(space.rid)) {
            let cover = link.cover;
            if let Some((bounds, holds)) = link.region() {
                points.apply(&mut space.world, cover, bounds.min, bounds.max, holds);
            }
        }
    }
}

/// For a copy of a target of that space.
pub fn apply_cover_to<D: ServerDim>(state: &mut DimensionState<D>, space: SpaceId, target: &mut Target) {
    let (space, is_present) = (&state.spaces[space], target.present);
    for link in state.concealment.covers.links.values_mut().filter(|link| is_present && link.space == Some(space.rid)) {
        let cover = link.cover;
        if let Some((_, holds)) = link.region() {
            cover.apply(target, &space.world.scale(), holds);
        }
    }
}
