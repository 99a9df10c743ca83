//! Follows paths: the one implementation of [`Navigation`] that moves a body.

mod arrival;
mod planning;
mod stall;
mod steering;
mod turning;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::navigation::{Navigation, Progress};
use super::values::{Timer, is_near, level};
use super::{Body, Corner};
use stall::Stall;
pub(super) use turning::{Turn, is_facing};

/// What the host should do with the body on this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// Includes the slope of the path. A body with gravity uses the vertical part only on a link.
    pub velocity: Vec3,
    /// The velocity along the ground if nobody else were about, for the host's avoidance.
    pub preferred: Vec3,
    /// A unit vector along the ground, at most one tick's turn from the last.
    pub facing: Vec3,
    pub on_link: bool,
}

/// What one tick may spend on the terrain, shared by a crowd.
#[derive(Debug, Default)]
pub(super) struct Allowance {
    /// Path queries that nobody in the queue has been promised.
    pub paths: usize,
    /// Queries for a closest point.
    pub probes: usize,
    pub scratch: Vec<Corner>,
}

impl Allowance {
    pub fn take_probe(&mut self) -> bool {
        self.probes.checked_sub(1).map(|left| self.probes = left).is_some()
    }
}

/// A walker's place in the queue for paths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ticket {
    /// Whether it was turned away on its last tick.
    pub asking: bool,
    pub ticks_waited: u32,
    pub granted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Walker {
    position: Vec3,
    facing: Vec3,
    progress: Progress,
    destination: Vec3,
    /// The destination for which the path was found.
    planned: Option<Vec3>,
    /// The corners still to come, the next one last.
    path: Vec<Corner>,
    /// The corner last passed, or where the last trip ended.
    from: Vec3,
    /// How far the body's origin is above the path.
    lift: f32,
    /// Whether the path ends short of the destination.
    short: bool,
    stall: Stall,
    /// Whether it has got stuck on this trip and had to go back.
    #[serde(default)]
    set_back: bool,
    #[serde(skip)]
    pub live: Live,
}

/// What a save leaves out, because it belongs to this tick or to this run of the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Live {
    pub ticket: Ticket,
    /// Stands still for this tick without giving up the trip.
    pub halted: bool,
    /// Whether the game has just put the body somewhere else.
    pub jumped: bool,
    unit: f32,
    /// How far the last step went up.
    rise: f32,
    /// How much further it may give way to others before it must check the ground.
    leeway: f32,
    running: bool,
    turn: Option<Turn>,
    outdated: bool,
    version: Option<u64>,
    pathless: Timer,
}

impl Walker {
    pub fn place(&mut self, body: &Body) {
        (self.position, self.facing) = (body.position, level(body.facing).normalize_or(Vec3::X));
    }

    pub fn destination(&self) -> Option<Vec3> {
        (self.progress != Progress::Stopped).then_some(self.destination)
    }

    /// The corners still to come, in order.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.path.iter().rev().map(|corner| corner.position)
    }

    fn is_under_way(&self) -> bool {
        matches!(self.progress, Progress::Walking | Progress::Stranded)
    }

    fn is_on_link(&self) -> bool {
        self.path.last().is_some_and(|corner| corner.link)
    }

    /// How far the destination has moved since the path was found.
    fn drift(&self) -> f32 {
        self.planned.map_or(f32::INFINITY, |planned| planned.distance(self.destination))
    }

    fn drop_path(&mut self) {
        self.path.clear();
        self.planned = None;
        (self.short, self.set_back) = (false, false);
        self.stall = Stall::default();
    }
}

impl Navigation for Walker {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn facing(&self) -> Vec3 {
        self.facing
    }

    fn set_destination(&mut self, position: Vec3) {
        self.destination = position;
        if !self.is_under_way() {
            self.progress = Progress::Walking;
        }
    }

    fn run(&mut self) {
        self.live.running = true;
    }

    fn stop(&mut self) {
        // A guard halfway up a ladder keeps the rest of the link, and crosses it before it stands or goes elsewhere.
        let link = self.path.last().copied().filter(|corner| corner.link);
        self.drop_path();
        self.path.extend(link);
        self.progress = Progress::Stopped;
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn is_near(&self, position: Vec3, distance: f32) -> bool {
        is_near(self.position, position, distance, self.live.unit)
    }

    fn rotate_toward(&mut self, position: Vec3, degrees_per_second: f32) -> bool {
        self.live.turn = Some(Turn { toward: position, speed: degrees_per_second });
        is_facing(self.facing, position - self.position)
    }
}
