//! Reads waypoints from a route's nodes, one at a time and as they are now.

use std::marker::PhantomData;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::behavior::{Route, Space, Waypoint, is_in_bounds};

use super::Mover;
use crate::engine::convert::{id_of, object_of};
use crate::engine::tree;

/// What a waypoint node adds to its position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stop {
    pub wait: f32,
    pub looks: bool,
}

/// By the waypoint's node.
pub type Stops = FxHashMap<Id, Stop>;

pub struct NodeRoute<'a, D> {
    node: Option<Gd<Node>>,
    stops: &'a Stops,
    space: Space,
    dimension: PhantomData<D>,
}

impl<'a, D> NodeRoute<'a, D> {
    pub fn new(node: Id, stops: &'a Stops, space: Space) -> Self {
        let node = object_of::<Node>(node).filter(|node| tree::in_tree(node).is_some());
        NodeRoute { node, stops, space, dimension: PhantomData }
    }
}

impl<D: Mover> Route for NodeRoute<'_, D> {
    fn count(&self) -> usize {
        self.node.as_ref().map_or(0, |node| D::curve_count(node).unwrap_or_else(|| node.get_child_count() as usize))
    }

    fn waypoint(&self, index: usize) -> Option<Waypoint> {
        let node = self.node.as_ref().filter(|_| index < self.count())?;
        let waypoint = D::curve_point(node, index).map(Waypoint::from).or_else(|| {
            let child = node.get_child(index as i32)?.try_cast::<D::Node>().ok()?;
            let stop = self.stops.get(&id_of(&child)).copied().unwrap_or_default();
            let look = stop.looks.then(|| D::pose_of(&child, false)).flatten();
            let look = look.map(|pose| self.space.inward(pose.forward));
            Some(Waypoint { position: D::position(&child), wait: stop.wait, look })
        })?;
        is_in_bounds(waypoint.position)
            .then_some(Waypoint { position: self.space.inward(waypoint.position), ..waypoint })
    }
}
