use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::values::whole;
use super::{RouteMode, ranges};

/// A stop on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub position: Vec3,
    /// Seconds to stand there.
    pub wait: f32,
    /// The direction to face meanwhile.
    pub look: Option<Vec3>,
}

impl From<Vec3> for Waypoint {
    fn from(position: Vec3) -> Self {
        Waypoint { position, wait: 0.0, look: None }
    }
}

/// Waypoints, read as they are needed, so that they may move, come and go.
pub trait Route {
    fn count(&self) -> usize;

    /// `None` for one that cannot be used, which the patrol skips.
    fn waypoint(&self, index: usize) -> Option<Waypoint>;
}

impl Route for Vec<Waypoint> {
    fn count(&self) -> usize {
        self.len()
    }

    fn waypoint(&self, index: usize) -> Option<Waypoint> {
        self.get(index).copied()
    }
}

/// Where a guard belongs and how far its patrol has come. It outlasts the patrol state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Duty {
    /// The post, or the place at which the guard left its route.
    #[serde(with = "ranges::vector")]
    pub post: Vec3,
    #[serde(with = "ranges::direction")]
    pub facing: Vec3,
    /// The waypoint that is being walked to or waited at.
    #[serde(deserialize_with = "whole")]
    pub waypoint: u32,
    pub backward: bool,
    /// Whether that waypoint has been announced. A patrol that is taken up again there does not repeat it.
    #[serde(default)]
    pub reached: bool,
    /// Whether the game chose the post, so that it is not where the guard starts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_given: bool,
}

impl Duty {
    /// Moves on to the next of `count` waypoints.
    pub fn advance(&mut self, count: usize, mode: RouteMode) {
        let last = count.saturating_sub(1) as u32;
        self.reached = false;
        let here = self.waypoint.min(last);
        self.backward = mode == RouteMode::PingPong && here > 0 && (self.backward || here == last);
        self.waypoint = if self.backward { here - 1 } else { (here + 1) % (last + 1) };
    }
}
