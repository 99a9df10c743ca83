//! Reads waypoints from a route's nodes, one at a time.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::behavior::{MovementPlane, Route, Waypoint, is_in_bounds};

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

/// An index, and the waypoint that the route has there.
type Numbered = (usize, Option<Waypoint>);

/// What has been read of a route. Finding its nodes costs ten times as much as reading them, so they are kept too.
pub struct RouteNodes<D: Mover> {
    /// With whether it is a path.
    route: Option<(Gd<Node>, bool)>,
    count: usize,
    children: RefCell<Vec<Option<Gd<D::Node>>>>,
    /// The waypoints that were last asked for, by whether their index is odd.
    recent: [Cell<Option<Numbered>>; 2],
}

impl<D: Mover> Default for RouteNodes<D> {
    fn default() -> Self {
        RouteNodes { route: None, count: 0, children: RefCell::default(), recent: Default::default() }
    }
}

impl<D: Mover> RouteNodes<D> {
    /// The route of that node. What was read of it before still counts, unless that `is_stale`.
    pub fn read<'a>(
        &'a mut self,
        node: Id,
        is_stale: bool,
        stops: &'a Stops,
        plane: MovementPlane,
    ) -> NodeRoute<'a, D> {
        let is_other = self.route.as_ref().map_or(Id::NONE, |(route, _)| id_of(route)) != node;
        if is_other {
            self.route = object_of::<Node>(node).map(|route| (route.clone(), D::curve_count(&route).is_some()));
        }
        if is_other || is_stale {
            (self.count, self.recent) = (self.count_now(), Default::default());
        }
        NodeRoute { nodes: self, stops, plane }
    }

    fn count_now(&self) -> usize {
        match self.route.as_ref().filter(|(route, _)| tree::in_tree(route).is_some()) {
            Some((route, true)) => D::curve_count(route).unwrap_or(0),
            Some((route, false)) => Direct::of(route).get_child_count() as usize,
            None => 0,
        }
    }
}

pub struct NodeRoute<'a, D: Mover> {
    nodes: &'a RouteNodes<D>,
    stops: &'a Stops,
    plane: MovementPlane,
}

impl<D: Mover> NodeRoute<'_, D> {
    fn read(&self, index: usize) -> Option<Waypoint> {
        let (route, is_curve) = self.nodes.route.as_ref().filter(|_| index < self.nodes.count_now())?;
        let waypoint = if *is_curve { D::curve_point(route, index)?.into() } else { self.child(route, index)? };
        is_in_bounds(waypoint.position)
            .then_some(Waypoint { position: self.plane.inward(waypoint.position), ..waypoint })
    }

    fn child(&self, route: &Gd<Node>, index: usize) -> Option<Waypoint> {
        let id = Direct::of(route).get_child(&(index as i64));
        let mut children = self.nodes.children.borrow_mut();
        children.resize(self.nodes.count, None);
        let child = children.get_mut(index)?;
        if child.as_ref().map(id_of) != Some(id) {
            *child = object_of(id);
        }
        let (child, stop) = (child.as_ref()?, self.stops.get(&id).copied().unwrap_or_default());
        let look = stop.looks.then(|| D::pose_of(child, false)).flatten();
        Some(Waypoint {
            position: D::position(child),
            wait: stop.wait,
            look: look.map(|it| self.plane.inward(it.forward)),
        })
    }
}

impl<D: Mover> Route for NodeRoute<'_, D> {
    fn count(&self) -> usize {
        self.nodes.count
    }

    fn waypoint(&self, index: usize) -> Option<Waypoint> {
        let recent = &self.nodes.recent[index % 2];
        let known = recent.get().filter(|(known, _)| *known == index).unwrap_or_else(|| (index, self.read(index)));
        recent.set(Some(known));
        known.1
    }
}
