//! The places that a body has been tried at, and where it gets from each. Bodies of one build share a graph.

use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::walk::Walk;
use super::{Agility, Platformer};
use crate::behavior::side_path::FloorHit;

/// Two places of a column are one within this many metres.
const SAME_HEIGHT: f32 = 0.2;
/// The metres of a column that are scanned for floors at a time.
const BAND: f32 = 4.0;
/// Jumps are sought no further down, up and along than this, in metres.
const DEEPEST_JUMP: f32 = 8.0;
const HIGHEST_JUMP: f32 = 16.0;
const LONGEST_JUMP: f32 = 16.0;
/// A graph that has grown past this is forgotten.
const MOST_NODES: usize = 1 << 15;
/// Seconds after which what has been tried is tried again, since a level changes with no notice. Leaps cost far
/// more to try, and each is tried once more as it is made.
const WALKS_FRESH: f64 = 2.0;
const LEAPS_FRESH: f64 = 10.0;
const FLOORS_FRESH: f64 = 5.0;

pub(super) type NodeId = usize;

/// A place that a jump or a drop might lead to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    pub floor: Vec2,
    /// `None` until it has been tried.
    pub landing: Option<Option<NodeId>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub feet: Vec2,
    /// When its walks were tried.
    tried: Option<f64>,
    /// To the left and to the right.
    pub walks: [Option<NodeId>; 2],
    /// Where it is in the air when it walks off either side.
    brinks: [Option<Vec2>; 2],
    pub leaps: Option<SmallVec<[Leap; 4]>>,
    /// When those were listed.
    listed: f64,
    pub is_firm: Option<bool>,
}

type Heights = SmallVec<[f32; 4]>;
type Floors = SmallVec<[Vec2; 32]>;

/// What is known of a level's platforms.
#[derive(Debug, Default)]
pub struct PlatformGraph {
    pub(super) nodes: Vec<Node>,
    columns: FxHashMap<i32, SmallVec<[NodeId; 4]>>,
    /// The floors of each column and band, and when they were sought.
    bands: FxHashMap<(i32, i32), (f64, Heights)>,
    /// Seconds, from any start.
    pub now: f64,
}

impl PlatformGraph {
    pub(super) fn trim(&mut self) {
        if self.nodes.len().max(self.bands.len()) > MOST_NODES {
            self.forget();
        }
    }

    /// The level has turned out to be other than it was.
    pub fn forget(&mut self) {
        self.nodes.clear();
        self.columns.clear();
        self.bands.clear();
    }

    pub(super) fn find(&self, feet: Vec2, agility: &Agility) -> Option<NodeId> {
        let is_here = |id: &NodeId| (self.nodes[*id].feet.y - feet.y).abs() < SAME_HEIGHT * agility.unit;
        self.columns.get(&agility.column(feet.x))?.iter().copied().find(is_here)
    }

    pub(super) fn add(&mut self, feet: Vec2, agility: &Agility) -> NodeId {
        let id = self.find(feet, agility).unwrap_or_else(|| {
            self.columns.entry(agility.column(feet.x)).or_default().push(self.nodes.len());
            self.nodes.push(Node { feet, ..Node::default() });
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[id];
        if node.feet.x == feet.x {
            node.feet = feet;
        }
        id
    }

    pub(super) fn is_tried(&self, id: NodeId) -> bool {
        self.nodes[id].tried.is_some()
    }

    pub(super) fn is_fresh(&self, id: NodeId) -> bool {
        self.nodes[id].tried.is_some_and(|then| self.now - then < WALKS_FRESH)
    }

    pub(super) fn has_fresh_leaps(&self, id: NodeId) -> bool {
        self.now - self.nodes[id].listed < LEAPS_FRESH
    }

    pub(super) fn try_walks(&mut self, id: NodeId, body: &mut Platformer) {
        let feet = self.nodes[id].feet;
        let mut node = Node { feet, tried: Some(self.now), ..Node::default() };
        for (at, side) in [-1, 1].into_iter().enumerate() {
            // On level ground, the way back is as good as the way there that has just been tried.
            let leads_here = |other: &NodeId| {
                let is_level = (self.nodes[*other].feet.y - feet.y).abs() < 0.5 * body.agility.hover().y;
                is_level && self.nodes[*other].tried == Some(self.now) && self.nodes[*other].walks[1 - at] == Some(id)
            };
            node.walks[at] =
                self.find(feet + Vec2::X * side as f32 * body.agility.stride(), &body.agility).filter(leads_here);
            if node.walks[at].is_some() {
                continue;
            }
            match body.walk_on(feet, side) {
                Walk::To(next) => node.walks[at] = Some(self.add(next, &body.agility)),
                Walk::Brink(air) => node.brinks[at] = Some(air),
                Walk::Wall(_) | Walk::Steep(_) => {}
            }
        }
        let before = &mut self.nodes[id];
        if before.walks == node.walks {
            (node.leaps, node.listed) = (before.leaps.take(), before.listed);
        }
        *before = node;
    }

    /// Lists the places worth trying: below a brink, straight up and down, and the near ends of other floors.
    pub(super) fn list_leaps(&mut self, id: NodeId, body: &mut Platformer) {
        let (&Node { feet, walks, brinks, .. }, agility) = (&self.nodes[id], body.agility);
        let (stride, column, mut floors) = (agility.stride(), agility.column(feet.x), Floors::new());
        for (air, side) in brinks.into_iter().zip([-1.0, 1.0]).filter(|_| agility.max_drop > 0.0) {
            let starts = air.into_iter().flat_map(|air| [air, air + Vec2::X * side * stride]);
            floors.extend(starts.filter_map(|air| body.fall(air, agility.max_drop + 4.0 * agility.hover().y)));
        }
        floors.extend(body.fall_through(feet));
        let depth = agility.max_drop.max(agility.step_height).min(DEEPEST_JUMP * agility.unit);
        let span = [feet.y - depth, feet.y + agility.jump_height.min(HIGHEST_JUMP * agility.unit)];
        if agility.jump_height > 0.0 {
            let own = self.floors(column, span, body);
            floors.extend(own.iter().filter(|y| **y > feet.y + agility.step_height).map(|y| feet.with_y(*y)));
            for (walk, side) in walks.into_iter().zip([-1, 1]) {
                self.list_jumps(feet, side, walk.is_none(), span, body, &mut floors);
            }
        }
        let allowed = floors.into_iter().filter(|floor| agility.allows(floor.y - feet.y));
        self.nodes[id].leaps = Some(allowed.map(|floor| Leap { floor, landing: None }).collect());
        self.nodes[id].listed = self.now;
    }

    /// The first two columns of each floor that begins on one side. Where it could walk on, only a short jump up is
    /// better than one from further along.
    fn list_jumps(
        &mut self,
        feet: Vec2,
        side: i32,
        is_end: bool,
        span: [f32; 2],
        body: &mut Platformer,
        found: &mut Floors,
    ) {
        let (agility, stride) = (body.agility, body.agility.stride());
        let (column, near) = (agility.column(feet.x), 2.0 * agility.half_width + 3.0 * stride);
        let far = agility.reach(span[0] - feet.y).min(if is_end { LONGEST_JUMP * agility.unit } else { near });
        let goes_on = |y: f32, from: &Heights| from.iter().any(|it| (it - y).abs() <= agility.descent());
        let (mut before, mut ends) = (self.floors(column, span, body), Heights::new());
        for count in 1..=(far / stride) as i32 {
            let (x, here) = ((column + side * count) as f32 * stride, self.floors(column + side * count, span, body));
            // A fence may be too thin for a column, and a low wall looks like a slope.
            let is_past_wall = is_end && count as f32 * stride <= near;
            let wanted = here.iter().filter(|y| is_past_wall || !goes_on(**y, &before) || goes_on(**y, &ends));
            let is_sensible =
                |rise: f32| (is_end || rise > agility.step_height) && (x - feet.x).abs() <= agility.reach(rise);
            found.extend(wanted.filter(|y| is_sensible(**y - feet.y)).map(|y| vec2(x, *y)));
            ends = here.iter().copied().filter(|y| !goes_on(*y, &before)).collect();
            before = here;
        }
    }

    /// Where a leap from a node ends, if the body can make it.
    pub(super) fn try_leap(&mut self, id: NodeId, floor: Vec2, body: &mut Platformer) -> Option<NodeId> {
        let landing = self.add(body.stand(floor)?, &body.agility);
        body.leap(self.nodes[id].feet, self.nodes[landing].feet).map(|_| landing)
    }

    /// The heights of a column's floors, between two heights.
    fn floors(&mut self, column: i32, [low, high]: [f32; 2], body: &mut Platformer) -> Heights {
        let Agility { unit, .. } = body.agility;
        let (size, slack, now) = (BAND * unit, 2.0 * body.agility.hover().y, self.now);
        let mut heights = Heights::new();
        for band in ((low - slack) / size).floor() as i32..=((high + slack) / size).floor() as i32 {
            let (then, known) = self.bands.entry((column, band)).or_insert((f64::MIN, Heights::new()));
            if now - *then >= FLOORS_FRESH {
                // Bands are shifted off the whole metres, which floors tend to lie on.
                let (x, bottom) = (column as f32 * body.agility.stride(), band as f32 * size - 0.5 * slack);
                (*then, *known) = (now, scan(vec2(x, bottom + size), bottom, body));
            }
            heights.extend(known.iter().copied().filter(|y| (low - slack..=high + slack).contains(y)));
        }
        heights
    }
}

/// The floors straight below a point, down to a height.
fn scan(mut from: Vec2, bottom: f32, body: &mut Platformer) -> Heights {
    let mut heights = Heights::new();
    for _ in 0..2 * BAND as usize {
        match (from.y > bottom).then(|| body.cast_down(from, from.y - bottom)).flatten() {
            Some(FloorHit::Surface(floor)) => {
                heights.push(floor.y);
                from.y = floor.y;
            }
            Some(_) => {}
            None => break,
        }
        from.y -= 0.5 * body.agility.unit;
    }
    heights
}
