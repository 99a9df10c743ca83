//! A walker as saved games hold it. These types are the format: a field is never renamed or removed, and a new one has
//! a default with which older saves play on.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::clearance::LOOK_EVERY;
use super::{Block, Live, Stall, Walker};
use crate::behavior::navigation::Progress;
use crate::behavior::platforms::Flight;
use crate::behavior::polyline::Leg;
use crate::behavior::values::{Timer, whole};
use crate::behavior::{Corner, ranges};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedWalker {
    #[serde(with = "ranges::vector")]
    position: Vec3,
    #[serde(with = "ranges::direction")]
    facing: Vec3,
    progress: SavedProgress,
    #[serde(with = "ranges::vector")]
    destination: Vec3,
    #[serde(default, with = "ranges::vector")]
    planned: Option<Vec3>,
    /// The next corner last.
    path: Vec<Corner>,
    #[serde(with = "ranges::vector")]
    from: Vec3,
    #[serde(with = "ranges::length")]
    lift: f32,
    short: bool,
    stall: SavedStall,
    #[serde(default)]
    set_back: bool,
    /// Release 0.1 wrote none of the following. Its guards set off from a stand.
    #[serde(default, with = "ranges::vector")]
    velocity: Vec3,
    /// How many of the corners are a detour.
    #[serde(default, deserialize_with = "whole")]
    detour_corners: u32,
    #[serde(default, with = "ranges::length")]
    checked: f32,
    #[serde(default)]
    since_review: Timer,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<SavedBlock>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flight: Option<Flight>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedProgress {
    Stopped,
    Walking,
    Stranded,
    Arrived,
    Nearest,
    Blocked,
}

#[derive(Serialize, Deserialize)]
struct SavedStall {
    time: Timer,
    #[serde(with = "ranges::length")]
    gained: f32,
    /// Release 0.1 kept the point beside an obstacle here. It is read as the next corner, and written as null.
    #[serde(default, with = "ranges::vector")]
    detour: Option<Vec3>,
}

#[derive(Serialize, Deserialize)]
struct SavedBlock {
    #[serde(with = "ranges::vector")]
    from: Vec3,
    #[serde(with = "ranges::vector")]
    to: Vec3,
    age: Timer,
}

impl From<Walker> for SavedWalker {
    fn from(mut walker: Walker) -> SavedWalker {
        // Whom it makes way for is not saved, so neither is the way there.
        if walker.is_stepping_aside() {
            walker.live.yielding = None;
            walker.drop_path();
        }
        let block = |block: &Block| SavedBlock { from: block.way.from, to: block.way.to, age: block.age };
        SavedWalker {
            position: walker.position,
            facing: walker.facing,
            progress: match walker.progress {
                Progress::Stopped => SavedProgress::Stopped,
                Progress::Walking => SavedProgress::Walking,
                Progress::Stranded => SavedProgress::Stranded,
                Progress::Arrived => SavedProgress::Arrived,
                Progress::Nearest => SavedProgress::Nearest,
                Progress::Blocked => SavedProgress::Blocked,
            },
            destination: walker.destination,
            planned: walker.planned,
            from: walker.from,
            lift: walker.lift,
            short: walker.short,
            stall: SavedStall { time: walker.stall.time, gained: walker.stall.gained, detour: None },
            set_back: walker.set_back,
            velocity: walker.velocity,
            detour_corners: walker.rejoin.map_or(0, |rest| walker.path.len().saturating_sub(rest) as u32),
            checked: walker.checked,
            since_review: walker.since_review,
            blocks: walker.blocks.iter().map(block).collect(),
            flight: walker.flight,
            path: walker.path,
        }
    }
}

impl From<SavedWalker> for Walker {
    fn from(mut saved: SavedWalker) -> Walker {
        if let Some(detour) = saved.stall.detour.filter(|_| saved.path.last().is_some_and(|next| !next.link)) {
            saved.path.push(detour.into());
            saved.detour_corners = 1;
        }
        let detour_corners = saved.path.len().min(saved.detour_corners as usize);
        let block = |saved: &SavedBlock| Block::new(Leg { from: saved.from, to: saved.to }, saved.age);
        Walker {
            position: saved.position,
            facing: saved.facing,
            velocity: saved.velocity,
            progress: match saved.progress {
                SavedProgress::Stopped => Progress::Stopped,
                SavedProgress::Walking => Progress::Walking,
                SavedProgress::Stranded => Progress::Stranded,
                SavedProgress::Arrived => Progress::Arrived,
                SavedProgress::Nearest => Progress::Nearest,
                SavedProgress::Blocked => Progress::Blocked,
            },
            destination: saved.destination,
            planned: saved.planned,
            rejoin: (detour_corners > 0).then(|| saved.path.len() - detour_corners),
            flight: saved.flight.filter(|_| saved.path.last().is_some_and(|next| next.link)),
            path: saved.path,
            from: saved.from,
            lift: saved.lift,
            short: saved.short,
            stall: Stall { time: saved.stall.time, gained: saved.stall.gained, ..Stall::default() },
            set_back: saved.set_back,
            checked: saved.checked,
            since_review: saved.since_review,
            blocks: saved.blocks.iter().rev().take(Block::MOST).rev().map(block).collect(),
            live: Live { is_path_new: true, ..Live::default() },
        }
    }
}

impl Walker {
    /// Holds a loaded walker to the ranges that depend on settings, which a save does not know.
    pub(in crate::behavior) fn fit_to(&mut self, top_speed: f32, unit: f32) {
        // With room for rounding, so that a guard at its top speed goes on exactly as it would have.
        self.velocity = self.velocity.clamp_length_max(1.01 * top_speed);
        self.checked = self.checked.min(LOOK_EVERY * unit);
    }

    /// What a load of it would give.
    pub(in crate::behavior) fn as_saved(&self) -> Walker {
        SavedWalker::from(self.clone()).into()
    }
}
