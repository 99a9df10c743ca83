//! The rim of what an eye sees in a level plane: from a fixed fan of rays, from rays that seek corners, or exactly.

mod adaptive;
mod horizon;
mod plain;
mod rim;

use glam::{Vec2, Vec3Swizzles};

use super::Settings;
use super::frame::Frame;
use super::profile::Profile;
use super::surroundings::Surroundings;
use crate::occluders::mirror::Edge;
use crate::occluders::{Filter, Occluders, Ray};
use adaptive::Sweep;
pub(super) use horizon::{Horizon, Line, line_through};
pub(super) use plain::Spokes;

/// A question about what blocks an eye.
pub(super) struct HorizonQuery<'a> {
    pub frame: Frame,
    pub profile: &'a Profile,
    pub settings: &'a Settings,
    pub filter: Filter,
    /// Layers whose targets block too.
    pub target_mask: u32,
    /// Points that a ray must go toward, in world X and Z.
    pub aims: &'a [Vec2],
}

/// Answers queries, in buffers that it keeps.
#[derive(Default)]
pub(super) struct HorizonFinder {
    pub horizon: Horizon,
    edges: Vec<Edge>,
    aims: Vec<Vec2>,
    bearings: Vec<f32>,
}

impl HorizonFinder {
    /// Finds the horizon: exactly on mirrored layers, with rays on the rest. False if the eye is inside an obstacle.
    ///
    /// `thin` carries thin obstacles from one query to the next, so that one that a ray has met is not lost again.
    pub fn find(&mut self, query: &HorizonQuery, around: &mut Surroundings, thin: &mut Vec<Vec2>) -> bool {
        let HorizonQuery { frame, profile, settings, filter, target_mask, .. } = *query;
        self.horizon.clear();
        let mut live_mask = filter.mask;
        if let Some(mirror) = around.mirror {
            let (min, max) = frame.bounds(&profile.hull);
            self.edges.clear();
            let answer = mirror.section(frame.origin, min, max, filter, &mut self.edges);
            if answer.found {
                return false;
            }
            live_mask = answer.live_mask;
            add_edges(&self.edges, &frame, profile, &mut self.horizon);
        }
        if live_mask | target_mask == 0 {
            thin.clear();
            return true;
        }
        self.aims.clear();
        self.aims.append(thin);
        self.aims.extend(query.aims);
        let filter = Filter { mask: live_mask, ..filter };
        let cast = |from, to| {
            let ray = Ray { from: frame.world(from), to: frame.world(to), filter };
            let hit = if live_mask == 0 { None } else { around.live().cast(&ray) };
            around.or_target(hit, &ray, target_mask)
        };
        let sweep = Sweep::new(frame, settings.tolerance(), cast, &mut self.horizon, thin);
        sweep.run(profile, settings.resolution, &self.aims, &mut self.bearings)
    }

    /// Appends the rim of the last query, from left to right.
    pub fn trace(&self, query: &HorizonQuery, rim: &mut Vec<Vec2>) {
        rim::trace(&self.horizon, query.profile, query.settings.tolerance(), rim);
    }
}

impl HorizonQuery<'_> {
    /// Appends the rim that `resolution` rays find, from left to right.
    pub fn trace_plain(&self, spokes: &mut Spokes, around: &mut Surroundings, rim: &mut Vec<Vec2>) {
        let from = self.frame.origin;
        let cast = |to| {
            let ray = Ray { from, to: self.frame.world(to), filter: self.filter };
            let hit = around.cast(&ray);
            around.or_target(hit, &ray, self.target_mask).map(|hit| hit.position.xz().distance(from.xz()))
        };
        spokes.trace(self.profile, self.settings.resolution, cast, rim);
    }
}

fn add_edges(edges: &[Edge], frame: &Frame, profile: &Profile, horizon: &mut Horizon) {
    let (Some(first), Some(last)) = (profile.spans.first(), profile.spans.last()) else { return };
    let wanted = first.bearings.start..last.bearings.end;
    for edge in edges {
        horizon.add_wall(frame.local(edge.b), frame.local(edge.a), &wanted, profile.reach);
    }
}
