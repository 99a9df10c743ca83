//! A way over the navigation mesh that avoids known obstacles, for sound whose shortest way is shut.

use glam::Vec3;

use super::grid_search::{GridSearch, Rules, Sweeps};
use super::level::{Contact, Level, Link};
use super::values::is_near;
use super::{Corner, Terrain};
use crate::Id;
use crate::navmesh::{Hint, NavMesh};

/// Moves of the search that a tick pays for.
const WORK_PER_TICK: usize = 3000;
/// Metres between the points of its grid.
const STEP: f32 = 0.7;
/// Enough to enter the narrowest doorway from the nearest row of that grid, and too little to cross a wall.
const CORNER_CUT: f32 = 0.15;
/// Rays are cast within this many metres of an obstacle that was met.
const NEAR: f32 = 2.0;

/// A navigation map as the host has copied it.
pub struct Ground<'a> {
    pub mesh: &'a mut NavMesh,
    pub links: &'a [Link],
    pub unit: f32,
}

#[derive(Debug, Default)]
pub(crate) struct OpenWaySearch(GridSearch);

impl OpenWaySearch {
    pub fn begin_tick(&mut self) {
        self.0.work = self.0.work.saturating_sub(WORK_PER_TICK);
    }

    pub fn has_time(&self) -> bool {
        self.0.work < WORK_PER_TICK
    }

    /// Fills `corners`, unless there is no way shorter than `longest`. `is_stopped` is asked near `obstacles`.
    pub fn find(
        &mut self,
        ground: Ground,
        [start, end]: [Vec3; 2],
        longest: f32,
        obstacles: &[Vec3],
        is_stopped: &mut dyn FnMut(Vec3, Vec3) -> bool,
        corners: &mut Vec<Vec3>,
    ) {
        let unit = ground.unit;
        let (step, sweeps) = (STEP * unit, Sweeps::Near(obstacles, NEAR * unit));
        let rules = Rules {
            unit,
            step,
            range: longest,
            most_nodes: 2500,
            inset: 0.0,
            sweeps,
            uses_links: true,
            corner_cut: CORNER_CUT,
        };
        let level = &mut SoundLevel { ground, hint: Hint::default(), is_stopped };
        let estimate = |place: Vec3| match place.distance(end) {
            left if start.distance(place) + left < longest + step => left,
            _ => f32::INFINITY,
        };
        if let Some(goal) = self.0.run(start, &rules, level, estimate, |place| is_near(place, end, step, 0.5 * unit)) {
            self.0.trace(goal, Some(end), &rules, level);
            corners.extend([start].into_iter().chain(self.0.way.iter().map(|corner| corner.position)));
        }
    }
}

struct SoundLevel<'a, 'b> {
    ground: Ground<'a>,
    hint: Hint,
    is_stopped: &'b mut dyn FnMut(Vec3, Vec3) -> bool,
}

impl Terrain for SoundLevel<'_, '_> {
    fn find_path(&mut self, _from: Vec3, _to: Vec3, _path: &mut Vec<Corner>) {}

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        Some(self.ground.mesh.closest(to, u32::MAX)?.0)
    }
}

impl Level for SoundLevel<'_, '_> {
    fn nearest(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.ground.mesh.nearest_with(&mut self.hint, point, reach, u32::MAX)
    }

    fn walk(&mut self, from: Vec3, to: Vec3) -> Vec3 {
        self.ground.mesh.walk_with(&self.hint, from, to, u32::MAX)
    }

    fn floor_below(&mut self, _point: Vec3) -> Option<Vec3> {
        None
    }

    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        let normal = (from - to).with_y(0.0).normalize_or_zero();
        let contact = Contact { distance: 0.0, point: from, normal, collider: Id::NONE, is_character: false };
        (self.is_stopped)(from, to).then_some(contact)
    }

    fn links_from(&mut self, point: Vec3, reach: f32, visit: &mut dyn FnMut(Link)) {
        Link::visit_near(self.ground.links, self.ground.mesh, u32::MAX, point, reach, self.ground.unit, visit);
    }

    fn is_slow(&mut self) -> bool {
        self.ground.mesh.surfaces().iter().any(|surface| surface.is_unread())
    }
}
