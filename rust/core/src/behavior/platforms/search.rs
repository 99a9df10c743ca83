//! A* over a [`PlatformGraph`], which grows as it goes. A jump is tried only when it is the best way on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::graph::{NodeId, PlatformGraph};
use super::walk::Walk;
use super::{Agility, Platformer};
use crate::behavior::level::Link;
use crate::behavior::{Corner, MovementPlane};

/// A search ends after so many places, and takes no way that is this many metres longer than twice the straight line.
const MOST_PLACES: usize = 4096;
const LONGEST_DETOUR: f32 = 100.0;
/// The metres that a guard would rather walk than leave the floor.
const LEAP_COST: f32 = 2.0;
/// How far under the body its floor may be, and how far over the floor the end of a link, in metres.
const START_DEPTH: f32 = 4.0;
const LINK_HEIGHT: f32 = 2.0;
/// With no tests left, a search gives up after so many places. It would seldom get through.
const FEW_PLACES: usize = 128;
/// The weight of the distance that is left. Above 1, far fewer places are tried for a way that is a little longer.
const GREED: f32 = 1.3;

/// The search has used up its tests. What it has tried is kept, so it gets further when it is run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfinished;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    Walk(NodeId),
    ListLeaps,
    /// By their places in the node's list, and among the ladders.
    Leap(usize),
    Ladder(usize),
}

/// How a node was reached.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    /// `None` is the start.
    from: Option<NodeId>,
    cost: f32,
    /// Where it left the floor, and where it came down.
    link: Option<[Vec2; 2]>,
    /// Whether it has dropped further than it can jump.
    is_one_way: bool,
}

/// The bits of the estimate and of the cost, which sort as the numbers do; then where it is made from.
type Open = Reverse<(u32, u32, Option<NodeId>, Move)>;

/// The buffers that searches reuse.
#[derive(Debug, Default)]
pub struct PlatformSearch {
    open: BinaryHeap<Open>,
    reached: FxHashMap<NodeId, Arrival>,
    /// The navigation links that the guard may use: from entry to exit.
    ladders: Vec<[Vec2; 2]>,
    /// How many rays and sweeps a search may take.
    pub most_tests: u32,
    /// How many of those may go to trying again what is merely old.
    pub spare_tests: u32,
    goal: Option<Vec2>,
}

impl PlatformSearch {
    /// Fills the empty `path`, from the floor under `from` to the floor at `to` or as near as the body gets. It stays
    /// empty if there is no floor under `from`. The result tells whether it leads all the way.
    pub fn find_path(
        &mut self,
        graph: &mut PlatformGraph,
        body: &mut Platformer,
        [from, to]: [Vec2; 2],
        path: &mut Vec<Corner>,
    ) -> Result<bool, Unfinished> {
        let (agility, above) = (body.agility, from + body.agility.hover());
        let Some(hit) = body.sweep(above, Vec2::NEG_Y * START_DEPTH * agility.unit) else { return Ok(false) };
        let start = from.with_y(above.y + hit.travel.y);
        let goal =
            body.floor_below(to).filter(|floor| to.y - floor.y < LINK_HEIGHT * agility.unit || floor.y >= start.y);
        let goal = goal.map_or(to, |floor| body.keep_from_brink(floor));
        self.begin(graph, body, start, Some(goal));
        let most = 2.0 * start.distance(goal) + LONGEST_DETOUR * agility.unit;
        let (mut end, mut last, mut nearest) = (approach(start, goal, body), None, start.distance(goal));
        while end.is_none()
            && let Some(id) = self.next(graph, body, most)?
        {
            let node = &mut graph.nodes[id];
            end = approach(node.feet, goal, body);
            // It does not go down where it cannot come back, only to be nearer.
            let is_nearer = node.feet.distance(goal) < nearest && !self.reached[&id].is_one_way;
            if end.is_some() || is_nearer && *node.is_firm.get_or_insert_with(|| body.is_firm(node.feet)) {
                (last, nearest) = (Some(id), node.feet.distance(goal));
            }
            self.go_on_from(id, graph, body)?;
        }
        let corner = |point: Vec2, link| Corner { position: point.extend(0.0), link };
        path.extend(end.map(|end| corner(end, false)));
        while let Some(id) = last {
            let Arrival { from, link, .. } = self.reached[&id];
            match link {
                Some([entry, exit]) => path.extend([corner(exit, true), corner(entry, false)]),
                None => path.push(corner(graph.nodes[id].feet, false)),
            }
            last = from;
        }
        path.push(corner(start, false));
        path.reverse();
        skip_doubling_back(path, &agility);
        Ok(end.is_some())
    }

    /// Visits the places that are about `distance` from a point of the floor, and the dead ends before those.
    pub fn spread(
        &mut self,
        graph: &mut PlatformGraph,
        body: &mut Platformer,
        from: Vec2,
        distance: f32,
        mut visit: impl FnMut(Vec2),
    ) -> Result<(), Unfinished> {
        let Some(start) = body.floor_below(from).map(|floor| body.stand(floor).unwrap_or(floor)) else { return Ok(()) };
        self.begin(graph, body, start, None);
        while let Some(id) = self.next(graph, body, f32::MAX)? {
            let is_far = self.reached[&id].cost >= distance;
            if !is_far {
                self.go_on_from(id, graph, body)?;
            }
            if is_far || graph.nodes[id].walks.contains(&None) {
                let floor = body.keep_from_brink(graph.nodes[id].feet);
                visit(floor);
            }
        }
        Ok(())
    }

    /// Takes the links, of the guard's world, that are on some of those layers.
    pub fn set_ladders(&mut self, links: &[Link], layers: u32) {
        let usable = links.iter().filter(|link| link.layers & layers != 0);
        self.ladders.clear();
        self.ladders.extend(usable.map(|link| [link.entry, link.exit].map(|end| MovementPlane::Side.inward(end).xy())));
    }

    /// Whether the way between two corners of a path is one of the ladders.
    pub fn is_ladder(&self, [from, to]: [Vec2; 2], agility: &Agility) -> bool {
        self.ladders.iter().any(|[entry, exit]| is_under(from, *entry, agility) && is_under(to, *exit, agility))
    }

    fn begin(&mut self, graph: &mut PlatformGraph, body: &mut Platformer, start: Vec2, goal: Option<Vec2>) {
        graph.trim();
        self.open.clear();
        self.reached.clear();
        self.goal = goal;
        let stride = body.agility.stride();
        let own = body.walk(start, body.agility.column(start.x) as f32 * stride);
        for end in [own, body.walk_on(start, -1), body.walk_on(start, 1)] {
            if let Walk::To(feet) = end {
                self.push(None, Move::Walk(graph.add(feet, &body.agility)), start.distance(feet), feet);
            }
        }
        // A ledge may be too narrow to hold a column.
        if self.open.is_empty() {
            self.push(None, Move::Walk(graph.add(start, &body.agility)), 0.0, start);
        }
    }

    fn push(&mut self, from: Option<NodeId>, step: Move, cost: f32, place: Vec2) {
        let estimate = cost + self.goal.map_or(0.0, |goal| GREED * goal.distance(place));
        self.open.push(Reverse((estimate.to_bits(), cost.to_bits(), from, step)));
    }

    fn has_spare_tests(&self, body: &Platformer) -> bool {
        body.tests < self.spare_tests
    }

    fn check_tests(&self, body: &Platformer) -> Result<(), Unfinished> {
        if body.tests < self.most_tests { Ok(()) } else { Err(Unfinished) }
    }

    /// The next node that is reached, with an estimate of at most `most`.
    fn next(
        &mut self,
        graph: &mut PlatformGraph,
        body: &mut Platformer,
        most: f32,
    ) -> Result<Option<NodeId>, Unfinished> {
        let agility = body.agility;
        while let Some(Reverse((estimate, cost, from, step))) = self.open.pop() {
            if f32::from_bits(estimate) > most || self.reached.len() >= MOST_PLACES {
                break;
            }
            if self.most_tests == 0 && self.reached.len() >= FEW_PLACES {
                return Err(Unfinished);
            }
            let cost = f32::from_bits(cost);
            let end = match (step, from) {
                (Move::Walk(id), _) => Some((id, None)),
                (Move::ListLeaps, Some(from)) => {
                    self.push_leaps(from, graph, body)?;
                    None
                }
                (Move::Leap(at), Some(from)) => {
                    let landing = self.landing(from, at, graph, body)?;
                    landing.map(|id| (id, Some([from, id].map(|id| graph.nodes[id].feet))))
                }
                (Move::Ladder(at), Some(from)) => climb(graph.nodes[from].feet, self.ladders[at], body)
                    .map(|ends| (graph.add(ends[1], &agility), Some(ends))),
                (_, None) => None,
            };
            if let Some((id, link)) = end.filter(|(id, _)| !self.reached.contains_key(id)) {
                let is_deep =
                    link.is_some_and(|[top, foot]| top.y - foot.y > agility.jump_height + agility.step_height);
                let is_one_way =
                    from.is_some_and(|from| self.reached[&from].is_one_way) || is_deep && matches!(step, Move::Leap(_));
                self.reached.insert(id, Arrival { from, cost, link, is_one_way });
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn go_on_from(&mut self, id: NodeId, graph: &mut PlatformGraph, body: &mut Platformer) -> Result<(), Unfinished> {
        if !graph.is_tried(id) || !graph.is_fresh(id) && self.has_spare_tests(body) {
            self.check_tests(body)?;
            graph.try_walks(id, body);
        }
        let (agility, cost, feet) = (body.agility, self.reached[&id].cost, graph.nodes[id].feet);
        for next in graph.nodes[id].walks.into_iter().flatten() {
            let place = graph.nodes[next].feet;
            self.push(Some(id), Move::Walk(next), cost + feet.distance(place), place);
        }
        if agility.jump_height > 0.0 || agility.max_drop > 0.0 {
            self.push(Some(id), Move::ListLeaps, cost + LEAP_COST * agility.unit, feet);
        }
        for at in 0..self.ladders.len() {
            let [entry, exit] = self.ladders[at];
            if is_under(feet, entry, &agility) {
                self.push(Some(id), Move::Ladder(at), cost + (entry.x - feet.x).abs() + entry.distance(exit), exit);
            }
        }
        Ok(())
    }

    fn push_leaps(&mut self, id: NodeId, graph: &mut PlatformGraph, body: &mut Platformer) -> Result<(), Unfinished> {
        if graph.nodes[id].leaps.is_none() || !graph.has_fresh_leaps(id) && self.has_spare_tests(body) {
            self.check_tests(body)?;
            graph.list_leaps(id, body);
        }
        let (node, cost) = (&graph.nodes[id], self.reached[&id].cost + LEAP_COST * body.agility.unit);
        for (at, leap) in node.leaps.iter().flatten().enumerate().filter(|(_, leap)| leap.landing != Some(None)) {
            // A long jump costs more than the walk that it saves.
            let offset = (leap.floor - node.feet).abs();
            self.push(Some(id), Move::Leap(at), cost + 1.5 * offset.x + offset.y, leap.floor);
        }
        Ok(())
    }

    fn landing(
        &mut self,
        id: NodeId,
        at: usize,
        graph: &mut PlatformGraph,
        body: &mut Platformer,
    ) -> Result<Option<NodeId>, Unfinished> {
        let Some(&leap) = graph.nodes[id].leaps.iter().flatten().nth(at) else { return Ok(None) };
        let is_known = graph.find(leap.floor, &body.agility).is_some_and(|end| self.reached.contains_key(&end));
        if is_known || leap.landing.is_some() {
            return Ok(leap.landing.flatten());
        }
        self.check_tests(body)?;
        let landing = graph.try_leap(id, leap.floor, body);
        graph.nodes[id].leaps.iter_mut().for_each(|leaps| leaps[at].landing = Some(landing));
        Ok(landing)
    }
}

/// Whether a body that stands at `feet` is at the end of a link.
fn is_under(feet: Vec2, end: Vec2, agility: &Agility) -> bool {
    let height = (end.y - feet.y) / agility.unit;
    (end.x - feet.x).abs() <= agility.stride() + agility.half_width && (-0.6..LINK_HEIGHT).contains(&height)
}

/// Where the body leaves the floor for a ladder, and where it stands after it. Either end may be just off its floor.
fn climb(feet: Vec2, [entry, exit]: [Vec2; 2], body: &mut Platformer) -> Option<[Vec2; 2]> {
    let agility = body.agility;
    let start = match body.walk(feet, entry.x) {
        Walk::To(start) | Walk::Wall(start) => start,
        Walk::Brink(_) | Walk::Steep(_) => feet,
    };
    let asides =
        [0.0, 0.5, -0.5, 1.0, -1.0].map(|share| Vec2::X * share * (agility.half_width + 0.99 * agility.stride()));
    let end = asides.into_iter().find_map(|aside| {
        let floor = body.floor_below(exit + aside)?;
        body.stand(floor).filter(|end| is_under(*end, exit, &agility))
    });
    Some([start, end?])
}

/// Where the body stands at the goal, if it is a short walk there.
fn approach(feet: Vec2, goal: Vec2, body: &mut Platformer) -> Option<Vec2> {
    let Agility { half_width, unit, .. } = body.agility;
    let (near, rise) = (body.agility.stride() + half_width, body.agility.step_height + half_width);
    ((goal.x - feet.x).abs() <= near && (goal.y - feet.y).abs() <= near + rise).then_some(())?;
    match body.walk(feet, goal.x) {
        Walk::To(end) => Some(end),
        Walk::Wall(end) => ((goal.x - end.x).abs() <= half_width + 0.1 * unit).then_some(end),
        Walk::Steep(_) => Some(feet),
        Walk::Brink(_) => None,
    }
    .filter(|end| (goal.y - end.y).abs() <= rise)
}

/// Drops the corners that only lead to a column and back.
fn skip_doubling_back(path: &mut Vec<Corner>, agility: &Agility) {
    let mut kept = 0;
    for at in 0..path.len() {
        let next = path[at];
        while let [.., before, last] = path[..kept] {
            let [before, middle, after] = [before, last, next].map(|corner| corner.position.xy());
            let turns = (middle.x - before.x) * (after.x - middle.x) <= 0.0;
            if last.link || next.link || !turns || (after - before).length() > 3.0 * agility.stride() {
                break;
            }
            kept -= 1;
        }
        path[kept] = next;
        kept += 1;
    }
    path.truncate(kept);
}
