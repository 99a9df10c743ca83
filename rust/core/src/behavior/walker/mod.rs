//! Follows paths: the one implementation of [`Navigation`] that moves a body.
//!
//! | Step | In |
//! |---|---|
//! | Ask the host for a path, or find another way round a known block | `planning`, `blocks` |
//! | Fit it to the real body, and go round what the mesh does not know | `clearance`, `detour` |
//! | Wait for a door to open, or plan round a locked one | `doors` |
//! | Take narrow places in turn | `passage`, `yielding` |
//! | Swerve round those who move | `avoidance` |
//! | Plan speed and facing together | `steering`, `turning`, `links`, `flying` |
//! | Keep the result out of others, on the mesh and out of walls | `limits` |

mod arrival;
mod avoidance;
mod blocks;
mod clearance;
mod detour;
mod doors;
mod facing_steps;
mod flying;
mod limits;
mod links;
mod passage;
mod planning;
mod save;
mod settings;
mod stall;
mod steering;
mod turning;
mod yielding;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::level::{Contact, Level};
use super::navigation::{Navigation, Progress};
use super::platforms::Flight;
use super::polyline::{Leg, legs};
use super::resources::Resources;
use super::values::{Timer, is_near, level};
use super::{BehaviorKey, Body, Corner, Event, MovementPlane, Settings};
use crate::Id;
use crate::door::DoorKey;
use crate::ground_motion::GroundMotion;
use avoidance::Avoidance;
use blocks::Block;
use passage::RightOfWay;
use save::SavedWalker;
pub use settings::{Build, WalkSettings};
use stall::Stall;
pub(super) use turning::{Turn, is_facing};
use yielding::{YieldPhase, Yielding};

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

/// All that a walker may know and touch on one tick.
pub(super) struct Tick<'a> {
    pub key: BehaviorKey,
    pub delta: f32,
    pub body: &'a Body,
    pub build: &'a Build,
    pub settings: &'a Settings,
    pub walking: WalkSettings,
    /// Multiplies its walking speed.
    pub haste: f32,
    pub keys: &'a [DoorKey],
    /// It throws doors open, and shuts none.
    pub is_hurried: bool,
    pub level: &'a mut dyn Level,
    pub resources: &'a mut Resources,
    pub events: &'a mut Vec<Event>,
}

impl Tick<'_> {
    /// Seen from the side, there is no stepping aside.
    fn has_plane(&self) -> bool {
        self.settings.space != MovementPlane::Side
    }

    fn avoids(&self) -> bool {
        self.walking.avoidance_layers != 0 && self.has_plane()
    }

    /// How far the body's middle must keep from the mesh's borders round a point. Tiles reach right up to walls.
    fn inset(&mut self, point: Vec3) -> f32 {
        (self.build.width - self.level.margin(point)).max(0.0)
    }
}

/// A walker's place in the queue for paths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PathRequest {
    /// Whether it was turned away on its last tick.
    pub asking: bool,
    pub ticks_waited: u32,
    pub granted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedWalker", into = "SavedWalker")]
pub(crate) struct Walker {
    position: Vec3,
    facing: Vec3,
    /// Along the ground.
    velocity: Vec3,
    progress: Progress,
    destination: Vec3,
    /// The destination for which the path was found.
    planned: Option<Vec3>,
    /// The corners still to come, the next one last.
    path: Vec<Corner>,
    /// How many of them lie beyond the detour that it is on.
    rejoin: Option<usize>,
    /// The corner last passed, or where the last trip ended.
    from: Vec3,
    /// How far the body's origin is above the path.
    lift: f32,
    /// Whether the path ends short of the destination.
    short: bool,
    stall: Stall,
    /// Whether it has got stuck on this trip and had to go back.
    set_back: bool,
    /// How much further it may go before it tries the way ahead again.
    checked: f32,
    /// Since it last looked at those round it.
    since_review: Timer,
    /// Where it has been blocked of late, the latest last.
    blocks: Vec<Block>,
    /// The track that it follows to the next corner.
    flight: Option<Flight>,
    pub(super) live: Live,
}

/// What a save leaves out, because it belongs to this tick or to this run of the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Live {
    pub path_request: PathRequest,
    /// Stands still for this tick without giving up the trip.
    pub halted: bool,
    /// Whether the game has just put the body somewhere else.
    pub jumped: bool,
    /// Whether a trip that had failed has just been taken up again.
    pub resumed: bool,
    /// Whether the game has told it to stand, so that it makes way for nobody.
    stays: bool,
    unit: f32,
    /// How far the last step went up.
    rise: f32,
    pace: Option<f32>,
    stop_short: f32,
    next_stop: Option<Vec3>,
    turn: Option<Turn>,
    /// Whether that turn is the game's order, which holds whichever way it walks.
    is_turn_ordered: bool,
    look_target: Option<Vec3>,
    /// For how long it has waited for its own turn.
    turning: Timer,
    /// A destination, and the floor that it belongs to.
    floor: Option<(Vec3, Option<Vec3>)>,
    outdated: bool,
    version: Option<u64>,
    since_path: Timer,
    pathless: Timer,
    /// Whether the others have yet to learn of a change to the path.
    is_path_new: bool,
    /// The way that was last found to be free, and how long ago.
    clear: Option<(Leg, Timer)>,
    /// What it last found in the way.
    contact: Option<Contact>,
    /// Whether its last step was cut short by that.
    is_touching: bool,
    /// Where it found no way round, and where its latest detours began, with their number.
    impasse: Option<Vec3>,
    detours: (Vec3, u8),
    failed_leaps: u8,
    blocker: Id,
    /// Whether the game already knows that this trip is blocked.
    is_block_told: bool,
    door: doors::DoorUse,
    avoidance: Avoidance,
    right_of_way: RightOfWay,
    yielding: Option<Yielding>,
}

impl Walker {
    pub(super) fn place(&mut self, body: &Body) {
        (self.position, self.facing) = (body.position, level(body.facing).normalize_or(Vec3::X));
    }

    pub(super) fn destination(&self) -> Option<Vec3> {
        (self.progress != Progress::Stopped).then_some(self.destination)
    }

    /// The corners still to come, in order.
    pub(super) fn path(&self) -> impl Iterator<Item = Vec3> {
        self.path.iter().rev().map(|corner| corner.position)
    }

    pub fn blocker(&self) -> Id {
        self.live.blocker
    }

    pub fn is_snagged(&self) -> bool {
        self.live.is_touching && self.stall.lasts(0.3)
    }

    pub fn look_target(&self) -> Option<Vec3> {
        self.live.look_target
    }

    /// Stops at once, and stays where it is.
    pub(super) fn stand(&mut self) {
        self.live.yielding.take().inspect(|_| self.path.clear());
        self.stop();
        self.halt();
        self.live.stays = true;
    }

    pub(super) fn halt(&mut self) {
        self.velocity = Vec3::ZERO;
    }

    /// As `rotate_toward`, even if it must walk backward.
    pub(super) fn order_turn(&mut self, turn: Turn) -> bool {
        self.live.is_turn_ordered = true;
        self.rotate_toward(turn.toward, turn.speed)
    }

    pub(super) fn carry(&mut self, motion: GroundMotion) {
        let (ground, own) = (self.ground(), motion.at(self.ground()));
        self.position = own.transform_point3(ground) + (self.position - ground);
        [self.facing, self.velocity] = [self.facing, self.velocity].map(|way| level(own.transform_vector3(way)));
        let live = &mut self.live;
        let floor =
            live.floor.iter_mut().flat_map(|(destination, floor)| [Some(destination), floor.as_mut()]).flatten();
        let clear = live.clear.iter_mut().flat_map(|(leg, _)| [&mut leg.from, &mut leg.to]);
        [&mut self.destination, &mut self.from, &mut live.detours.0]
            .into_iter()
            .chain(self.planned.iter_mut().chain(&mut live.impasse).chain(floor).chain(clear))
            .chain(self.path.iter_mut().map(|corner| &mut corner.position))
            .chain(self.blocks.iter_mut().flat_map(|block| [&mut block.way.from, &mut block.way.to]))
            .chain(live.yielding.iter_mut().flat_map(|it| [&mut it.place, &mut it.home]))
            .for_each(|place| motion.carry(place));
        live.is_path_new = true;
        self.flight.iter_mut().for_each(|flight| flight.carry(motion));
    }

    /// Where it is, at the height of the mesh.
    fn ground(&self) -> Vec3 {
        self.position - Vec3::Y * self.lift
    }

    /// The way ahead, between two distances along it.
    fn legs(&self, near: f32, far: f32) -> impl Iterator<Item = Leg> {
        legs(self.ground(), self.path(), near, far)
    }

    fn is_under_way(&self) -> bool {
        matches!(self.progress, Progress::Walking | Progress::Stranded)
    }

    fn is_on_link(&self) -> bool {
        self.path.last().is_some_and(|corner| corner.link)
    }

    /// Whether its path leads out of somebody's way, or back from there, and not to its destination.
    fn is_stepping_aside(&self) -> bool {
        self.live.yielding.is_some_and(|yielding| yielding.phase != YieldPhase::Waiting)
    }

    /// How far the destination has moved since the path was found.
    fn drift(&self) -> f32 {
        self.planned.map_or(f32::INFINITY, |planned| planned.distance(self.destination))
    }

    fn drop_path(&mut self) {
        (self.planned, self.flight) = (None, None);
        (self.short, self.set_back) = (false, false);
        if !self.is_stepping_aside() {
            self.path.clear();
            self.stall = Stall::default();
            (self.live.impasse, self.live.detours.1) = (None, 0);
            self.begin_path();
        }
    }

    /// Forgets what it had found out about the way ahead.
    fn begin_path(&mut self) {
        (self.checked, self.rejoin, self.live.is_path_new) = (0.0, None, true);
        self.live.right_of_way.forget_passage();
        self.since_review = Timer::at(steering::REVIEW_TIME);
    }
}

impl Navigation for Walker {
    fn is_slowed_by_others(&self, speed: f32) -> bool {
        self.velocity.length() < speed && (self.live.avoidance.is_close || self.live.yielding.is_some())
    }

    fn position(&self) -> Vec3 {
        self.position
    }

    fn facing(&self) -> Vec3 {
        self.facing
    }

    fn set_destination(&mut self, position: Vec3) {
        if self.progress == Progress::Blocked {
            self.drop_path();
        }
        (self.destination, self.live.stays) = (position, false);
        if !self.is_under_way() {
            (self.progress, self.live.is_block_told) = (Progress::Walking, false);
        }
    }

    fn set_pace(&mut self, speed: f32) {
        self.live.pace = Some(speed);
    }

    fn stop_short(&mut self, distance: f32) {
        self.live.stop_short = distance;
    }

    fn expect_next(&mut self, position: Vec3) {
        self.live.next_stop = Some(position);
    }

    fn stop(&mut self) {
        // A guard halfway up a ladder keeps the rest of the link, and crosses it before it stands or goes elsewhere.
        let link = self.path.last().copied().filter(|corner| corner.link && self.progress != Progress::Blocked);
        let flight = self.flight.filter(|_| link.is_some());
        self.drop_path();
        self.path.extend(link);
        self.flight = flight;
        (self.progress, self.live.stays) = (Progress::Stopped, false);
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
