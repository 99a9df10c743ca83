//! Short paths over level ground within one region. Godot looks at every polygon of the map to find a path's two ends,
//! which for a patrol's few metres costs ten times as much as the search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::{NavMesh, Surface};

/// A search that has opened so many triangles is left to the host.
const MOST_NODES: usize = 160;
/// Metres by which level ground may rise or fall.
const LEVEL: f32 = 0.02;

/// A triangle that the search has entered.
#[derive(Clone, Copy, Debug)]
struct Node {
    triangle: u32,
    parent: usize,
    /// The edge that was crossed, left end first, and where.
    portal: [Vec3; 2],
    entry: Vec3,
    cost: f32,
}

/// Buffers that each search reuses.
#[derive(Debug, Default)]
pub(super) struct Search {
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u32, usize)>>,
    closed: Vec<u32>,
    portals: Vec<[Vec3; 2]>,
    corners: Vec<Vec3>,
}

impl NavMesh {
    /// The corners of the way between two points of the mesh, both included. `None` if it is not short and level, or if
    /// another surface or one of the `links`' entries might offer a better one. Every way must cost just its length.
    pub fn short_path(
        &mut self,
        from: Vec3,
        to: Vec3,
        layers: u32,
        mut links: impl Iterator<Item = Vec3>,
    ) -> Option<&[Vec3]> {
        let (tolerance, unit) = (LEVEL * self.unit, self.unit);
        let [(from, index), (to, last)] =
            [self.nearest(from, tolerance, layers)?, self.nearest(to, tolerance, layers)?];
        (index == last && (from.y - to.y).abs() < tolerance).then_some(())?;
        self.search.corners.clear();
        let (count, side) = ((from.distance(to) / (2.5 * unit)).ceil().clamp(1.0, 100.0), (to - from).cross(Vec3::Y));
        let mut is_straight = |shift: f32| {
            let shift = side.normalize_or_zero() * shift * unit;
            let mut ends = (1..=count as u32).map(|piece| from.lerp(to, piece as f32 / count) + shift);
            let step = |here, end: Vec3| Some(self.walk(here, end, layers)).filter(|at| at.distance(end) < tolerance);
            ends.try_fold(from + shift, step).is_some()
        };
        // A line alone would pass between two tiles that touch only at a corner.
        if is_straight(0.0) && (is_straight(0.05) || is_straight(-0.05)) {
            self.search.corners.extend([from, to]);
            return Some(&self.search.corners);
        }
        self.search.find_portals(&self.surfaces[index], from, to, tolerance)?;
        let length = self.search.pull_taut(from, to) + 4.0 * unit;
        let is_on_the_way = |place: &dyn Fn(Vec3) -> Vec3| from.distance(place(from)) + to.distance(place(to)) < length;
        let mut others = self.surfaces.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, it)| it.bounds());
        let has_rival = others.any(|bounds| is_on_the_way(&|end| end.clamp(bounds.mins, bounds.maxs)))
            || links.any(|entry| is_on_the_way(&|_| entry));
        (!has_rival).then_some(&self.search.corners)
    }
}

/// Positive if `point` is to the left of the line from `from` through `to`.
fn side(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    (point - from).xz().perp_dot((to - from).xz())
}

impl Search {
    /// A* over the triangles, each entered where the line to the goal would cross its edge.
    fn find_portals(&mut self, surface: &Surface, from: Vec3, to: Vec3, tolerance: f32) -> Option<()> {
        let [first, last] = [surface.locate(from, tolerance)?, surface.locate(to, tolerance)?];
        self.nodes.clear();
        self.open.clear();
        self.closed.clear();
        self.nodes.push(Node { triangle: first, parent: 0, portal: [from; 2], entry: from, cost: 0.0 });
        let mut at = 0;
        while self.nodes[at].triangle != last {
            let Node { triangle, entry, cost, .. } = self.nodes[at];
            if !self.closed.contains(&triangle) {
                self.closed.push(triangle);
                for (next, portal @ [left, right]) in surface.exits(triangle)? {
                    (left.y.max(right.y) - from.y < tolerance && from.y - left.y.min(right.y) < tolerance)
                        .then_some(())?;
                    let [near, far] = portal.map(|end| side(entry, to, end));
                    let by = |end: Vec3| entry.distance(end) + end.distance(to);
                    let nearer = if by(left) < by(right) { left } else { right };
                    let crossing = if near > 0.0 && far < 0.0 { left.lerp(right, near / (near - far)) } else { nearer };
                    let cost = cost + entry.distance(crossing);
                    if !self.closed.contains(&next) {
                        self.open.push(Reverse(((cost + crossing.distance(to)).to_bits(), self.nodes.len())));
                        self.nodes.push(Node { triangle: next, parent: at, portal, entry: crossing, cost });
                    }
                }
            }
            Reverse((_, at)) = self.open.pop().filter(|_| self.nodes.len() < MOST_NODES)?;
        }
        self.portals.clear();
        self.portals.push([to; 2]);
        while at != 0 {
            self.portals.push(self.nodes[at].portal);
            at = self.nodes[at].parent;
        }
        self.portals.reverse();
        Some(())
    }

    /// The funnel algorithm: fills `corners` with the shortest line through the portals, and gives its length.
    fn pull_taut(&mut self, from: Vec3, to: Vec3) -> f32 {
        self.corners.push(from);
        // The funnel's left and right end, each with the portal that it belongs to.
        let (mut apex, mut ends, mut next) = (from, [(from, 0); 2], 0);
        while let Some(&portal) = self.portals.get(next) {
            next += 1;
            for (own, inward) in [(0, -1.0), (1, 1.0)] {
                let (end, (other, after)) = (portal[own], ends[1 - own]);
                if side(apex, ends[own].0, end) * inward < 0.0 {
                    continue;
                }
                if other != apex && side(apex, other, end) * inward > 0.0 {
                    self.corners.push(other);
                    (apex, ends, next) = (other, [(other, after); 2], after);
                    break;
                }
                ends[own] = (end, next);
            }
        }
        self.corners.push(to);
        self.corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}
