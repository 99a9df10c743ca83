//! Reads waypoints from a route's nodes, one at a time and as they are now.

use std::cell::RefCell;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::behavior::{Route, Space, Waypoint, is_in_bounds};

use super::Mover;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Direct, tree};

/// What a waypoint node adds to its position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stop {
    pub wait: f32,
    pub looks: bool,
}

/// By the waypoint's node.
pub type Stops = FxHashMap<Id, Stop>;

/// The nodes of a route as they were last found. Checking that they still are costs a tenth of finding them.
pub struct RouteNodes<D: Mover> {
    /// With whether it is a path.
    route: Option<(Gd<Node>, bool)>,
    children: RefCell<Vec<Option<Gd<D::Node>>>>,
}

impl<D: Mover> Default for RouteNodes<D> {
    fn default() -> Self {
        RouteNodes { route: None, children: RefCell::default() }
    }
}

impl<D: Mover> RouteNodes<D> {
    /// The route of that node, for as long as no code of the user's runs.
    pub fn read<'a>(&'a mut self, node: Id, stops: &'a Stops, space: Space) -> NodeRoute<'a, D> {
        if self.route.as_ref().map_or(Id::NONE, |(route, _)| id_of(route)) != node {
            self.route = object_of::<Node>(node).map(|route| (route.clone(), D::curve_count(&route).is_some()));
        }
        let route = self.route.as_ref().filter(|(route, _)| tree::in_tree(route).is_some());
        let count = route.map_or(0, |(route, is_curve)| match is_curve {
            true => D::curve_count(route).unwrap_or(0),
            false => Direct::of(route).get_child_count(&false) as usize,
        });
        NodeRoute { nodes: self, count, stops, space }
    }
}

pub struct NodeRoute<'a, D: Mover> {
    nodes: &'a RouteNodes<D>,
    count: usize,
    stops: &'a Stops,
    space: Space,
}

impl<D: Mover> NodeRoute<'_, D> {
    fn child(&self, route: &Gd<Node>, index: usize) -> Option<Waypoint> {
        let (id, mut children) =
            (Direct::of(route).get_child(&(index as i64), &false).id(), self.nodes.children.borrow_mut());
        children.resize(self.count, None);
        if children[index].as_ref().map(id_of) != Some(id) {
            children[index] = object_of(id);
        }
        let (child, stop) = (children[index].as_ref()?, self.stops.get(&id).copied().unwrap_or_default());
        let look = stop.looks.then(|| D::pose_of(child, false)).flatten();
        Some(Waypoint {
            position: D::position(child),
            wait: stop.wait,
            look: look.map(|it| self.space.inward(it.forward)),
        })
    }
}

impl<D: Mover> Route for NodeRoute<'_, D> {
    fn count(&self) -> usize {
        self.count
    }

    fn waypoint(&self, index: usize) -> Option<Waypoint> {
        let (route, is_curve) = self.nodes.route.as_ref().filter(|_| index < self.count)?;
        let waypoint = if *is_curve { D::curve_point(route, index)?.into() } else { self.child(route, index)? };
        is_in_bounds(waypoint.position)
            .then_some(Waypoint { position: self.space.inward(waypoint.position), ..waypoint })
    }
}
