//! A* over a grid that is laid on the navigation mesh as the search goes, for the ways that the host's pathfinder knows
//! nothing of: round a crate, between standing guards, to a place to wait in, or through another door.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, IVec3, Vec3};
use rustc_hash::FxHashSet;

use super::Corner;
use super::level::Level;
use super::polyline::Leg;
use super::values::level;

/// Where the real body is tried on each move, which costs as much as ten moves without.
#[derive(Clone, Copy)]
pub(super) enum Sweeps<'a> {
    Nowhere,
    Everywhere,
    /// Within a distance of these places.
    Near(&'a [Vec3], f32),
}

/// The metres by which a walker may cut a corner of the mesh.
pub(super) const CORNER_CUT: f32 = 0.04;

/// What a way must keep to.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub unit: f32,
    pub step: f32,
    /// How far from the start it may lead.
    pub range: f32,
    pub most_nodes: usize,
    /// How far it keeps from the mesh's borders, where there is room.
    pub inset: f32,
    pub sweeps: Sweeps<'a>,
    pub uses_links: bool,
    /// By how many metres a move may cut a corner of the mesh.
    pub corner_cut: f32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    corner: Corner,
    /// A point on the way from the parent, where the straight line would cut a corner of the mesh.
    via: Option<Vec3>,
    parent: usize,
    cost: f32,
}

/// A move that has yet to be tried: its estimate as bits, which sort as the number does, its start, and its cell.
type Move = Reverse<(u32, u32, [i32; 2])>;

/// A search, with buffers that the next one reuses.
#[derive(Debug, Default)]
pub(super) struct GridSearch {
    /// Circles that the way keeps out of.
    pub circles: Vec<(Vec3, f32)>,
    /// Lines that the way does not cross. Whoever fills this clears it.
    pub barriers: Vec<Leg>,
    /// The result, without the start.
    pub way: Vec<Corner>,
    /// Moves tried since this was last taken, with a sweep counting as ten.
    pub work: usize,
    nodes: Vec<Node>,
    closed: FxHashSet<IVec3>,
    open: BinaryHeap<Move>,
}

impl GridSearch {
    /// Finds the node nearest to `start` that is a goal, led by an estimate of the distance left. It does not go where
    /// that is infinite.
    pub fn run(
        &mut self,
        start: Vec3,
        rules: &Rules,
        terrain: &mut dyn Level,
        estimate: impl Fn(Vec3) -> f32,
        mut is_goal: impl FnMut(Vec3) -> bool,
    ) -> Option<usize> {
        self.nodes.clear();
        self.closed.clear();
        self.open.clear();
        let most_nodes = if terrain.is_slow() { rules.most_nodes.min(600) } else { rules.most_nodes };
        let centre =
            |cell: IVec2, y: f32| (start + Vec3::new(cell.x as f32, 0.0, cell.y as f32) * rules.step).with_y(y);
        let key = |cell: IVec2, y: f32| cell.extend(((y - start.y) / (1.5 * rules.unit)).round() as i32);
        self.nodes.push(Node { corner: start.into(), via: None, parent: 0, cost: 0.0 });
        let mut grown = 0;
        loop {
            while let Some(&Node { corner: Corner { position, .. }, cost, .. }) = self.nodes.get(grown) {
                if is_goal(position) {
                    return Some(grown);
                }
                let offset = (position - start) / rules.step;
                let cell = IVec2::new(offset.x.round() as i32, offset.z.round() as i32);
                self.closed.insert(key(cell, position.y));
                for next in (0..9).map(|at| cell + IVec2::new(at % 3 - 1, at / 3 - 1)) {
                    let place = centre(next, position.y);
                    if level(place - start).length() <= rules.range && !self.closed.contains(&key(next, place.y)) {
                        let total = cost + position.distance(place) + estimate(place);
                        self.open.extend(
                            total.is_finite().then(|| Reverse((total.to_bits(), grown as u32, next.to_array()))),
                        );
                    }
                }
                if rules.uses_links {
                    self.cross_links(grown, rules, terrain);
                }
                grown += 1;
            }
            let Reverse((_, parent, cell)) = self.open.pop().filter(|_| self.nodes.len() < most_nodes)?;
            let (cell, from) = (IVec2::from(cell), self.nodes[parent as usize]);
            let here = from.corner.position;
            if !self.closed.contains(&key(cell, here.y))
                && let Some((position, via)) = self.try_move(here, centre(cell, here.y), rules, terrain)
            {
                self.closed.extend([key(cell, here.y), key(cell, position.y)]);
                let cost = from.cost + here.distance(position);
                self.nodes.push(Node { corner: position.into(), via, parent: parent as usize, cost });
            }
        }
    }

    /// The node of the last search that scores least, by its position and the length of the way there.
    pub fn best(&self, score: impl Fn(Vec3, f32) -> f32) -> usize {
        let score = |at: &usize| score(self.nodes[*at].corner.position, self.nodes[*at].cost);
        (0..self.nodes.len()).min_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(0)
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].corner.position
    }

    /// Fills `way` with as few corners as lead to a node, and then to `beyond`.
    pub fn trace(&mut self, node: usize, beyond: Option<Vec3>, rules: &Rules, terrain: &mut dyn Level) {
        self.way.clear();
        self.way.extend(beyond.map(Corner::from));
        let mut at = node;
        while at != 0 {
            let Node { corner, via, parent, .. } = self.nodes[at];
            self.way.extend([Some(corner), via.map(Corner::from)].into_iter().flatten());
            at = parent;
        }
        self.way.reverse();
        let (mut anchor, mut kept) = (self.nodes[0].corner.position, 0);
        for index in 0..self.way.len() {
            let (corner, next) = (self.way[index], self.way.get(index + 1).copied());
            let is_needless = next.is_some_and(|next| {
                !corner.link && !next.link && self.is_clear(Leg { from: anchor, to: next.position }, rules, terrain)
            });
            if !is_needless {
                (self.way[kept], anchor, kept) = (corner, corner.position, kept + 1);
            }
        }
        self.way.truncate(kept);
    }

    fn cross_links(&mut self, parent: usize, rules: &Rules, terrain: &mut dyn Level) {
        let Node { corner: Corner { position, .. }, cost, .. } = self.nodes[parent];
        let mut links = smallvec::SmallVec::<[_; 4]>::new();
        terrain.links_from(position, 1.5 * rules.step, &mut |link| links.push(link));
        for link in links {
            let is_new = self.nodes.iter().all(|node| !node.corner.link || node.corner.position != link.exit);
            let is_level = (link.exit.y - link.entry.y).abs() < 0.5 * rules.unit;
            let across = Leg { from: link.entry, to: link.exit };
            if is_new
                && self.barriers.iter().all(|barrier| across.crossing(barrier, rules.unit).is_none())
                && reaches(terrain, Leg { from: position, to: link.entry }, rules.unit)
                && !(is_level && self.sweep(across, rules, terrain).is_some())
            {
                let corner = Corner { position: link.exit, link: true };
                self.nodes.push(Node { corner, via: Some(link.entry), parent, cost: cost + across.length() });
            }
        }
    }

    /// Where a move toward the centre of a cell ends, if that is in the cell. It is shifted onto the mesh and off what
    /// it touches, so that a way with less room to spare than a step is found too.
    fn try_move(
        &mut self,
        from: Vec3,
        centre: Vec3,
        rules: &Rules,
        terrain: &mut dyn Level,
    ) -> Option<(Vec3, Option<Vec3>)> {
        self.work += 1;
        let reach = 0.71 * rules.step;
        let mut to = keep_off_borders(terrain.nearest(centre, reach)?, rules.inset, terrain);
        if let Some(&(middle, radius)) = self.circles.iter().find(|(at, radius)| level(to - at).length() < *radius) {
            to = terrain.nearest(middle.with_y(to.y) + level(to - middle).try_normalize()? * 1.02 * radius, reach)?;
        }
        for is_last in [false, true] {
            let leg = Leg { from, to };
            if level(to - centre).length() > reach || self.is_barred(leg, rules.unit) {
                return None;
            }
            let via = if reaches(terrain, leg, rules.unit) { None } else { Some(round_corner(leg, rules, terrain)?) };
            let Some(contact) = self.sweep(leg, rules, terrain) else { return Some((to, via)) };
            let depth = (leg.length() - contact.distance) * -leg.direction().dot(contact.normal);
            to = terrain.nearest(to + contact.normal * (depth + 0.02 * rules.unit), reach).filter(|_| !is_last)?;
        }
        None
    }

    fn is_clear(&mut self, leg: Leg, rules: &Rules, terrain: &mut dyn Level) -> bool {
        let side = leg.direction().cross(Vec3::Y) * 0.9 * rules.inset;
        let is_on_mesh = |shift: Vec3| reaches(terrain, Leg { from: leg.from + shift, to: leg.to + shift }, rules.unit);
        !self.is_barred(leg, rules.unit)
            && [Vec3::ZERO, side, -side].into_iter().take(if rules.inset > 0.0 { 3 } else { 1 }).all(is_on_mesh)
            && self.sweep(leg, rules, terrain).is_none()
    }

    /// A way may lead out of a circle that it starts in.
    fn is_barred(&self, leg: Leg, unit: f32) -> bool {
        self.circles.iter().any(|&(middle, radius)| {
            leg.passes(middle, (0.95 * radius).min(0.999 * level(leg.from - middle).length()), unit)
        }) || self.barriers.iter().any(|barrier| leg.crossing(barrier, unit).is_some())
    }

    fn sweep(&mut self, leg: Leg, rules: &Rules, terrain: &mut dyn Level) -> Option<super::level::Contact> {
        let is_due = match rules.sweeps {
            Sweeps::Nowhere => false,
            Sweeps::Everywhere => true,
            Sweeps::Near(places, distance) => places.iter().any(|place| leg.passes(*place, distance, rules.unit)),
        };
        self.work += if is_due { 10 } else { 0 };
        is_due.then(|| terrain.sweep(leg.from, leg.to)).flatten()
    }
}

/// Whether the whole leg lies on the mesh.
pub(super) fn reaches(terrain: &mut dyn Level, leg: Leg, unit: f32) -> bool {
    let left = terrain.walk(leg.from, leg.to) - leg.to;
    level(left).length() < 0.03 * unit && left.y.abs() < unit
}

/// The point of the mesh beside a corner that a leg only just cuts.
fn round_corner(leg: Leg, rules: &Rules, terrain: &mut dyn Level) -> Option<Vec3> {
    let (out, back) = (terrain.walk(leg.from, leg.to), terrain.walk(leg.to, leg.from));
    terrain
        .nearest(out.midpoint(back), rules.corner_cut * rules.unit)
        .filter(|_| (out.y - back.y).abs() < 0.3 * rules.unit)
}

/// Moves a point `inset` away from the mesh's borders, or to the middle between two that are nearer together.
pub(super) fn keep_off_borders(mut point: Vec3, inset: f32, terrain: &mut dyn Level) -> Vec3 {
    let diagonal = std::f32::consts::FRAC_1_SQRT_2;
    let axes = [(1.0, 0.0), (0.0, 1.0), (diagonal, diagonal), (diagonal, -diagonal)].map(|(x, z)| Vec3::new(x, 0.0, z));
    for axis in axes.into_iter().filter(|_| inset > 0.0) {
        let [ahead, behind] = [axis, -axis].map(|way| level(terrain.walk(point, point + way * 2.0 * inset) - point));
        let (ahead, behind) = (ahead.length(), behind.length());
        let wanted = inset.min(0.5 * (ahead + behind));
        point += axis * ((wanted - behind).max(0.0) - (wanted - ahead).max(0.0));
    }
    point
}
