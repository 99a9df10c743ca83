//! The entries of a recording. They are the file format, as postcard writes them: by position and not by name. So a
//! variant is added only at the end of its enum, with a new version, and no field is ever added, moved or removed.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Event, Name};
use crate::guard::Cause;
use crate::sight::{Explanation, Reason};
use crate::suspicion::State;
use crate::{Guard, Id, Target};

/// All but a mark hold until the next of their kind for the same id. `None` says that it has gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Entry {
    /// The milliseconds of the entries that follow.
    Time(u64),
    Profile(Id, Option<Profile>),
    Sample(Id, Sample),
    Status(Id, Status),
    Route(Id, Route),
    Sightings(Id, Vec<Sighting>),
    Mark(Id, Event),
    /// The cells of a search map, each with its likelihood in 255ths.
    Search(u64, Vec<(Vec3, u8)>),
    Target(Id, Option<TargetState>),
    Door(Id, Option<DoorState>),
    Walls(Tile, Vec<[Vec2; 2]>),
}

/// What seldom changes about a guard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: Name,
    /// Where it is in the scene.
    pub path: Name,
    pub world: u64,
    pub metre: f32,
    /// In 2D, what takes a place on the ground to the canvas.
    pub ground_scale: Option<Vec2>,
    /// Those of alert, searching and chase, if it has a meter.
    pub thresholds: Option<[f32; 3]>,
    pub obstacle_mask: u32,
    pub close_distance: f32,
    /// The distance and the half angle of each.
    pub zones: Vec<[f32; 2]>,
}

impl Profile {
    pub fn reach(&self) -> f32 {
        self.zones.iter().map(|zone| zone[0]).fold(self.close_distance, f32::max)
    }
}

/// What changes all the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub eye: Vec3,
    /// Seen from above.
    pub facing: Vec2,
    pub suspicion: f32,
    pub focus: Option<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub is_on: bool,
    /// Its meter's state.
    pub level: Option<State>,
    /// Its behaviour's state.
    pub state: Option<Name>,
    /// Why it suspects, and whom.
    pub focus: Option<(Cause, Option<Name>)>,
    /// The search map that it works on.
    pub search: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub destination: Option<Vec3>,
    /// The corners that are still to be walked.
    pub path: Vec<Vec2>,
}

/// A [`Reason`], which is not itself a stored type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Verdict {
    Visible,
    NotATarget,
    Disabled,
    SameTeam,
    Invisible,
    Concealed,
    OutOfRange,
    OutsideCone,
    Blocked,
    TooDark,
    Hiding,
}

impl Verdict {
    pub fn of(reason: Reason, target: Option<&Target>) -> Verdict {
        match reason {
            Reason::Concealed if target.is_some_and(|target| target.is_hiding) => Verdict::Hiding,
            Reason::Visible => Verdict::Visible,
            Reason::NotATarget => Verdict::NotATarget,
            Reason::Disabled => Verdict::Disabled,
            Reason::SameTeam => Verdict::SameTeam,
            Reason::Invisible => Verdict::Invisible,
            Reason::Concealed => Verdict::Concealed,
            Reason::OutOfRange => Verdict::OutOfRange,
            Reason::OutsideCone => Verdict::OutsideCone,
            Reason::Blocked => Verdict::Blocked,
            Reason::TooDark => Verdict::TooDark,
        }
    }
}

/// What a guard made of a target near it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub name: Name,
    pub position: Vec3,
    pub(super) verdict: Verdict,
    /// From the eye to the middle of the target.
    pub(super) distance: f32,
    pub(super) points_seen: u8,
    pub(super) points: u8,
    pub(super) light: f32,
    /// Its visibility times its cover.
    pub(super) cover: f32,
    /// The factors of the rate for its place in the zone.
    pub(super) by_distance: f32,
    pub(super) by_angle: f32,
    pub(super) by_searching: f32,
    pub(super) is_crouching: bool,
    pub(super) is_disguised: bool,
    pub(super) is_close: bool,
    pub(super) rate: f32,
}

impl Sighting {
    pub(super) fn of(guard: &Guard, target: &Target, metre: f32, name: Name) -> Sighting {
        let Explanation { reason, factors, .. } = Explanation::of(guard, target, metre, None);
        let points = target.point_count();
        Sighting {
            name,
            position: target.origin,
            verdict: Verdict::of(reason, Some(target)),
            distance: target.bounds().0.distance(guard.eye.origin),
            points_seen: (factors.exposure * points as f32).round() as u8,
            points: points as u8,
            light: target.light,
            cover: target.visibility * target.cover,
            by_distance: factors.distance,
            by_angle: factors.angle,
            by_searching: factors.searching,
            is_crouching: target.crouching,
            is_disguised: guard.is_fooled_by(target),
            is_close: factors.close,
            rate: factors.rate,
        }
    }

    pub fn is_visible(&self) -> bool {
        self.verdict == Verdict::Visible
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetState {
    pub name: Name,
    pub world: u64,
    pub position: Vec3,
    pub is_evidence: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DoorState {
    pub world: u64,
    /// The two sides of the doorway, on the floor.
    pub ends: [Vec3; 2],
    pub is_open: bool,
}

/// A square of the level's cross-section at one height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Tile {
    pub world: u64,
    pub mask: u32,
    pub x: i32,
    pub z: i32,
    pub height: i32,
}
