//! Doors: how a leaf moves, and when guards open and shut one.

mod doorways;

use std::hash::BuildHasher;

use glam::Vec3;

use crate::Id;
use crate::behavior::BehaviorKey;
use crate::behavior::polyline::Leg;
use crate::target::Target;
pub use doorways::Doorways;

/// A way counts as leading through a door up to this many metres beside its opening.
const MARGIN: f32 = 0.4;
/// Metres that a leaf leaves to a body before it shuts.
const GAP: f32 = 0.15;
/// Somebody within this many metres of a door is using it.
const PASSING: f32 = 2.5;
/// A guard in a hurry goes through once a door is this far open.
const OPEN_ENOUGH: f32 = 0.7;

/// The name of a key. The default is none, which opens nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DoorKey(u64);

impl DoorKey {
    pub fn named(name: &str) -> DoorKey {
        DoorKey(if name.is_empty() { 0 } else { rustc_hash::FxBuildHasher.hash_one(name) | 1 })
    }

    pub fn is_among(self, keys: &[DoorKey]) -> bool {
        self != DoorKey::default() && keys.contains(&self)
    }
}

/// What the game sets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorSettings {
    pub width: f32,
    pub open_time: f32,
    pub is_open: bool,
    /// Whether it opens against its own angle.
    pub is_reversed: bool,
    /// Whether it opens away from whoever opens it.
    pub swings_away: bool,
    pub locked: bool,
    pub key: DoorKey,
    pub keep_closed: bool,
}

/// Where a door stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorFrame {
    pub position: Vec3,
    /// A unit vector along the ground, through the doorway.
    pub across: Vec3,
    /// Of a leaf that swings: its hinge, and its angle about the vertical when it is open and not reversed.
    pub swing: Option<(Vec3, f32)>,
}

impl DoorFrame {
    /// How far a point is in front of the doorway, or behind it.
    fn depth(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.across)
    }

    /// The sign of the depth of the open leaf, unless it is reversed.
    fn own_side(&self) -> f32 {
        let side = |(hinge, angle): (Vec3, f32)| Vec3::Y.cross(self.position - hinge).dot(self.across) * angle;
        self.swing.map_or(0.0, |swing| side(swing).signum())
    }

    /// Whether the leaf must be reversed to swing away from a point.
    pub fn swings_toward(&self, point: Vec3) -> bool {
        self.own_side() * self.depth(point) > 0.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Door {
    pub id: Id,
    pub settings: DoorSettings,
    pub frame: DoorFrame,
    /// From 0, which is shut, to 1, or to -1 if it is reversed.
    pub openness: f32,
    /// Whether a guard will shut it once the doorway is clear.
    pub is_due_to_shut: bool,
    /// It does not process, so nobody can open it.
    pub is_frozen: bool,
}

/// A guard near a door, on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    /// The door's place among the [`Doorways`].
    pub door: usize,
    pub guard: BehaviorKey,
    pub body: Id,
    pub position: Vec3,
    pub radius: f32,
    /// Its way leads through the door.
    pub is_coming: bool,
    /// It stands at the door to open it.
    pub is_opening: bool,
    /// It could open the door if that were shut.
    pub has_access: bool,
    pub is_hurried: bool,
    pub is_stuck: bool,
}

/// What a guard does to a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorOrder {
    Open(BehaviorKey),
    Shut(BehaviorKey),
}

impl Door {
    /// The openness that it is moving to.
    pub fn goal(&self) -> f32 {
        f32::from(self.settings.is_open) * if self.settings.is_reversed { -1.0 } else { 1.0 }
    }

    pub fn is_moving(&self) -> bool {
        self.openness != self.goal()
    }

    pub fn advance(&mut self, delta: f32) {
        let (left, most) = (self.goal() - self.openness, delta / self.settings.open_time.max(f32::MIN_POSITIVE));
        self.openness = if left.abs() <= most { self.goal() } else { self.openness + most.copysign(left) };
    }

    /// The share of its angle or slide at which the leaf is shown. It starts and stops gently.
    pub fn eased(&self) -> f32 {
        self.openness * self.openness.abs() * (3.0 - 2.0 * self.openness.abs())
    }

    pub(crate) fn has_access(&self, keys: &[DoorKey]) -> bool {
        !self.is_frozen && (!self.settings.locked || self.settings.key.is_among(keys))
    }

    pub(crate) fn bars(&self, keys: &[DoorKey]) -> bool {
        !self.settings.is_open && !self.has_access(keys)
    }

    pub(crate) fn is_passable(&self, is_hurried: bool) -> bool {
        self.openness * self.goal() >= if is_hurried || self.is_frozen { OPEN_ENOUGH } else { 1.0 }
    }

    /// The line from jamb to jamb, and a little beyond.
    pub(crate) fn threshold(&self, unit: f32) -> Leg {
        let half = self.frame.across.cross(Vec3::Y) * (0.5 * self.settings.width + MARGIN * unit);
        Leg { from: self.frame.position - half, to: self.frame.position + half }
    }

    /// The sign of the depth at which the leaf is, or is going to be. 0 if it does not swing.
    fn leaf_side(&self) -> f32 {
        self.frame.own_side() * if self.settings.is_reversed { -1.0 } else { 1.0 }
    }

    /// How much further back than at any door somebody at a point must wait, to be clear of the leaf.
    pub(crate) fn room_for_leaf(&self, point: Vec3) -> f32 {
        let is_decided = self.settings.is_open || !self.settings.swings_away;
        self.settings.width * f32::from(is_decided && self.leaf_side() * self.frame.depth(point) > 0.0)
    }

    fn is_in_doorway(&self, point: Vec3, radius: f32, unit: f32) -> bool {
        let offset = point - self.frame.position;
        self.frame.depth(point).abs() < radius
            && offset.dot(self.frame.across.cross(Vec3::Y)).abs() < 0.5 * self.settings.width + 0.5 * radius
            && offset.y.abs() < 1.5 * unit
    }

    /// Whether the leaf would meet a body as it moves.
    pub fn would_hit(&self, point: Vec3, radius: f32, unit: f32) -> bool {
        let radius = radius + GAP * unit;
        let is_swept = |(hinge, _): (Vec3, f32)| {
            self.leaf_side() * self.frame.depth(point) > 0.0
                && (point - hinge).with_y(0.0).length() < self.settings.width + radius
                && (point.y - self.frame.position.y).abs() < 1.5 * unit
        };
        self.is_in_doorway(point, radius, unit) || self.frame.swing.is_some_and(is_swept)
    }

    /// Whether somebody in a disguise is passing, so that it has a reason to stand open.
    pub fn is_excused(&self, targets: &[Target], unit: f32) -> bool {
        let is_near = |offset: Vec3| offset.with_y(0.0).length() < PASSING * unit && offset.y.abs() < 1.5 * unit;
        targets.iter().any(|it| it.present && it.valid_disguise().is_some() && is_near(it.origin - self.frame.position))
    }

    /// Whether a guard walks through the leaf, which would otherwise push it or shut it in. `did` is the last answer.
    pub fn lets_through(&self, visit: &Visit, did: bool, unit: f32) -> bool {
        if self.openness == 0.0 && !self.is_moving() {
            return did && self.is_in_doorway(visit.position, visit.radius, unit);
        }
        self.would_hit(visit.position, visit.radius, unit) && (did || visit.is_stuck || self.is_moving())
    }

    /// What the guards near it do on this tick. `is_occupied` tells whether somebody else is in the leaf's way.
    pub fn decide(
        &mut self,
        visits: &[Visit],
        unit: f32,
        is_occupied: impl FnOnce(&Door) -> bool,
    ) -> Option<DoorOrder> {
        let shuts = |visit: &Visit| visit.has_access && !visit.is_hurried;
        if !self.settings.is_open {
            let opener = visits.iter().find(|visit| visit.is_opening);
            self.is_due_to_shut = opener.is_some_and(shuts);
            return opener.map(|visit| DoorOrder::Open(visit.guard));
        }
        // It is up to whoever went through last.
        if let Some(last) = visits.iter().find(|visit| self.is_in_doorway(visit.position, 0.3 * unit, unit)) {
            self.is_due_to_shut = shuts(last);
        }
        let is_needed = visits.iter().any(|it| it.is_coming || self.would_hit(it.position, it.radius, unit));
        if !(self.is_due_to_shut && self.settings.keep_closed) || is_needed || self.is_moving() {
            return None;
        }
        let distance = |visit: &&Visit| visit.position.distance(self.frame.position);
        let nearest = visits.iter().filter(|visit| shuts(visit)).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.is_due_to_shut = nearest.is_some();
        nearest.filter(|_| !is_occupied(self)).map(|visit| DoorOrder::Shut(visit.guard))
    }

    /// Where a link must join the mesh, if the bake has sealed the doorway. `nearest` and `walk` are the mesh's.
    pub fn link_ends(
        &self,
        unit: f32,
        mut nearest: impl FnMut(Vec3, f32) -> Option<Vec3>,
        reaches: impl FnOnce(Vec3, Vec3) -> bool,
    ) -> Option<[Vec3; 2]> {
        // A guard turns onto the link at its end, which must be clear of the jambs.
        let mut end = |way: Vec3| {
            let places = (10..=40).map(|step| self.frame.position + way * 0.05 * unit * step as f32);
            places.into_iter().find_map(|place| nearest(place, 0.02 * unit).filter(|it| (it.y - place.y).abs() < unit))
        };
        let ends = [end(self.frame.across)?, end(-self.frame.across)?];
        (!reaches(ends[0], ends[1])).then_some(ends)
    }
}
