//! What the members of a crowd know of each other, and a grid to find those that are near.

use glam::{IVec2, Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::BehaviorKey;
use super::polyline::{Leg, legs};
use crate::Id;
use crate::ground_motion::GroundMotion;

/// The side of a cell of the grid, in metres.
const CELL: f32 = 6.0;
/// Bodies whose origins differ by more metres than this in height pass over each other.
const HEIGHT: f32 = 1.8;

/// Something round that guards avoid, and that is no member of their crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    pub layers: u32,
    pub id: Id,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Standing,
    Walking,
    /// It stands aside for another, and will go on.
    Waiting,
    /// It stands at something that it could not get past.
    Blocked,
}

impl Activity {
    pub fn stands(self) -> bool {
        self != Activity::Walking
    }
}

/// The right of way in narrow places. The least goes first, and the order is total, so somebody always can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    /// Whoever is in a narrow place already goes before those who have yet to enter.
    pub is_outside: bool,
    /// The ticket of the first of those who go through together.
    pub convoy: u64,
    pub ticket: u64,
    /// A guard that makes way has the priority of the one that it makes way for, one deeper.
    pub depth: u32,
}

/// A member as the others see it.
#[derive(Clone, Debug, Default)]
pub(super) struct Agent {
    pub body: Option<Obstacle>,
    /// Where it is on the mesh.
    pub ground: Vec3,
    /// The corners that it means to walk, the next one last.
    pub path: Vec<Vec3>,
    pub activity: Activity,
    pub priority: Option<Priority>,
    /// Seconds for which its convoy has had the right of way.
    pub convoy_age: f32,
    /// Where it enters the narrow place that it is in or near.
    pub entrance: Option<Vec3>,
    /// Whether it stands before that to let another go in first.
    pub is_letting_in: bool,
    /// How far along its path its priority holds.
    pub claim: f32,
    /// The member that it is making way for.
    pub yields_to: Option<BehaviorKey>,
    /// A member that can neither follow it nor get round it, and has asked it to make way.
    pub asked_by: Option<BehaviorKey>,
    /// Whether somebody has made way for it since it last looked.
    pub is_awaited: bool,
    /// Whether it has had a tick since the grid was built.
    pub is_fresh: bool,
}

impl Agent {
    pub fn legs(&self, far: f32) -> impl Iterator<Item = Leg> {
        legs(self.ground, self.path.iter().rev().copied(), 0.0, far)
    }
}

/// One that is near, and its key if it is a member.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbor {
    pub key: Option<BehaviorKey>,
    pub body: Obstacle,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    cell: IVec2,
    member: Option<BehaviorKey>,
    /// The index of an obstacle.
    index: u32,
    next: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Agents {
    pub(super) members: SecondaryMap<BehaviorKey, Agent>,
    pub obstacles: Vec<Obstacle>,
    pub(super) unit: f32,
    tickets: u64,
    widest: f32,
    /// A hash table of cells, each a list through `entries`. Building it allocates nothing.
    buckets: Vec<Option<u32>>,
    entries: Vec<Entry>,
}

impl Agents {
    pub(super) fn next_ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    pub(super) fn count(&self) -> usize {
        self.entries.len()
    }

    /// A member that takes part in avoidance.
    pub(super) fn get(&self, key: BehaviorKey) -> Option<&Agent> {
        self.members.get(key).filter(|agent| agent.body.is_some())
    }

    pub(super) fn carry(&mut self, key: BehaviorKey, motion: GroundMotion) {
        let Some(agent) = self.members.get_mut(key) else { return };
        agent.body.iter_mut().for_each(|body| motion.carry(&mut body.position));
        motion.carry(&mut agent.ground);
    }

    /// Drops the members that missed the last tick, and sorts the rest into cells.
    pub(super) fn rebuild(&mut self) {
        self.entries.clear();
        self.widest = 0.0;
        let size = CELL * self.unit;
        let members = self.members.iter_mut().filter_map(|(key, agent)| {
            let is_fresh = std::mem::take(&mut agent.is_fresh);
            agent.body.take_if(|_| !is_fresh);
            Some((Some(key), 0, agent.body?))
        });
        for (member, index, body) in members.chain(self.obstacles.iter().zip(0..).map(|(it, at)| (None, at, *it))) {
            self.widest = self.widest.max(body.radius);
            self.entries.push(Entry { cell: cell_of(body.position, size), member, index, next: None });
        }
        self.buckets.clear();
        self.buckets.resize((2 * self.entries.len()).next_power_of_two(), None);
        for (entry, at) in self.entries.iter_mut().zip(0..) {
            let bucket = bucket_of(entry.cell, self.buckets.len());
            entry.next = self.buckets[bucket].replace(at);
        }
    }

    /// Visits the others on those layers whose bodies come within `reach` of a position.
    pub(super) fn near(&self, own: BehaviorKey, at: Vec3, reach: f32, layers: u32, mut visit: impl FnMut(Neighbor)) {
        // The game may have put an agent of its own on the guard's body.
        let is_own = |other: &Obstacle| {
            let body = self.members.get(own).and_then(|agent| agent.body);
            body.is_some_and(|body| body.position.xz().distance(other.position.xz()) < 0.6 * body.radius)
        };
        let mut consider = |entry: &Entry| {
            let neighbor = self.neighbor(entry).filter(|Neighbor { key, body, .. }| {
                let (offset, reach) = (body.position - at, reach + body.radius);
                let is_near = offset.xz().length_squared() <= reach * reach && offset.y.abs() <= HEIGHT * self.unit;
                is_near && body.layers & layers != 0 && key.map_or_else(|| !is_own(body), |key| key != own)
            });
            neighbor.into_iter().for_each(&mut visit);
        };
        let (size, around) = (CELL * self.unit, reach + self.widest);
        if (2.0 * around / size + 1.0).powi(2) >= self.entries.len() as f32 {
            return self.entries.iter().for_each(consider);
        }
        let (least, most) = (cell_of(at - around, size), cell_of(at + around, size));
        for cell in (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| IVec2::new(x, y))) {
            let first = self.buckets[bucket_of(cell, self.buckets.len())];
            let list = std::iter::successors(first, |&at| self.entries[at as usize].next);
            list.map(|at| &self.entries[at as usize]).filter(|entry| entry.cell == cell).for_each(&mut consider);
        }
    }

    fn neighbor(&self, entry: &Entry) -> Option<Neighbor> {
        if let Some(key) = entry.member {
            let agent = self.members.get(key)?;
            return Some(Neighbor { key: Some(key), body: agent.body?, activity: agent.activity });
        }
        let body = *self.obstacles.get(entry.index as usize)?;
        let activity = if body.velocity.length() > 0.1 * self.unit { Activity::Walking } else { Activity::Standing };
        Some(Neighbor { key: None, body, activity })
    }
}

fn cell_of(position: Vec3, size: f32) -> IVec2 {
    (position.xz() / size).floor().as_ivec2()
}

fn bucket_of(cell: IVec2, count: usize) -> usize {
    (cell.x as usize).wrapping_add((cell.y as usize).wrapping_mul(0x9e37_79b1)) & (count - 1)
}
