//! Paths across the platforms of a side-on game, found by trying the guard's own body on the level's collision.
//!
//! Points are those of the body's feet, with +Y up.
//!
//! | Step | In |
//! |---|---|
//! | Try a walk, up slopes and steps | `walk` |
//! | Try a jump, a drop or a ladder | `leap`, `flight` |
//! | Remember what has been tried | `graph` |
//! | Find a way | `search` |

mod flight;
mod graph;
mod leap;
mod search;
mod walk;

use glam::Vec2;

pub use flight::Flight;
pub use graph::PlatformGraph;
pub use search::{PlatformSearch, Unfinished};

use super::side_path::FloorHit;

/// A surface is a floor from this height of its normal: a little over Godot's 45 degrees.
const FLOOR: f32 = 0.69;
/// Metres by which the body is held off the floor as it is tried.
const HOVER: f32 = 0.02;
/// Metres. Physics finds the end of a longer sweep so coarsely that a one-way platform may not stop it.
const LONGEST_SWEEP: f32 = 0.8;

/// What a moving body meets first.
#[derive(Clone, Copy, Debug)]
pub struct PlatformHit {
    /// How far it got, with the push out of whatever it started in.
    pub travel: Vec2,
    pub point: Vec2,
    pub normal: Vec2,
}

/// The level's collision.
pub trait PlatformWorld {
    /// Moves the body as physics would, through one-way platforms from below.
    fn sweep(&mut self, from: Vec2, motion: Vec2) -> Option<PlatformHit>;

    /// A ray straight down, which one-way platforms stop.
    fn cast_down(&mut self, from: Vec2, depth: f32) -> Option<FloorHit>;
}

/// What a body can do, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agility {
    /// The length of a metre.
    pub unit: f32,
    pub half_width: f32,
    pub step_height: f32,
    pub max_drop: f32,
    pub jump_height: f32,
    /// The most that it makes along the ground in the air.
    pub speed: f32,
    pub gravity: f32,
    /// How far into a one-way platform the body must be put for that to let go of it.
    pub sink: f32,
}

impl Agility {
    /// The distance between two places that are tried. A gap that the body would fall into cannot hide between them.
    fn stride(&self) -> f32 {
        // No round number, or the body would be flush with every riser of a stair, and take that for its floor.
        0.987 * (1.4 * self.half_width).clamp(0.125 * self.unit, 0.5 * self.unit)
    }

    fn hover(&self) -> Vec2 {
        Vec2::Y * HOVER * self.unit
    }

    /// The most that the floor falls in one stride.
    fn descent(&self) -> f32 {
        self.step_height + 1.05 * self.stride()
    }

    fn column(&self, x: f32) -> i32 {
        (x / self.stride()).round().clamp(-1e9, 1e9) as i32
    }
}

/// One body in one level.
pub struct Platformer<'a> {
    world: &'a mut dyn PlatformWorld,
    agility: Agility,
    /// The rays and sweeps that it has asked for.
    pub tests: u32,
}

impl<'a> Platformer<'a> {
    pub fn new(world: &'a mut dyn PlatformWorld, agility: Agility) -> Platformer<'a> {
        Platformer { world, agility, tests: 0 }
    }

    fn sweep(&mut self, from: Vec2, motion: Vec2) -> Option<PlatformHit> {
        let count = (motion.length() / (LONGEST_SWEEP * self.agility.unit)).ceil().clamp(1.0, 64.0);
        let piece = motion / count;
        (0..count as u32).map(|at| piece * at as f32).find_map(|done| {
            self.tests += 1;
            self.world.sweep(from + done, piece).map(|hit| PlatformHit { travel: done + hit.travel, ..hit })
        })
    }

    fn cast_down(&mut self, from: Vec2, depth: f32) -> Option<FloorHit> {
        self.tests += 1;
        self.world.cast_down(from, depth)
    }
}
