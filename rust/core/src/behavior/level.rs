//! What walking needs to know of a level, beyond the paths of a [`Terrain`].

use glam::Vec3;

use super::platforms::{Flight, Unfinished};
use super::values::level;
use super::{Corner, Terrain};
use crate::Id;
use crate::navmesh::NavMesh;

/// Where a body that is moved along the ground first touches something that it cannot step over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// How far it got.
    pub distance: f32,
    pub point: Vec3,
    /// A unit vector along the ground, away from what it touches.
    pub normal: Vec3,
    pub collider: Id,
    /// Whether that is somebody, who may move on.
    pub is_character: bool,
}

/// A way that leaves the mesh, in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub entry: Vec3,
    pub exit: Vec3,
    pub layers: u32,
}

impl Link {
    /// Visits those of the links on these layers that start within `reach` of a point, with their ends on the mesh.
    pub fn visit_near(
        links: &[Link],
        mesh: &NavMesh,
        layers: u32,
        point: Vec3,
        reach: f32,
        unit: f32,
        visit: &mut dyn FnMut(Link),
    ) {
        let on_mesh = |end: Vec3| Some(mesh.nearest(end, unit, layers)?.0);
        let near = |link: &&Link| link.layers & layers != 0 && link.entry.distance(point) < reach + 2.0 * unit;
        for link in links.iter().filter(near) {
            let entry = on_mesh(link.entry).filter(|entry| entry.distance(point) < reach);
            entry.zip(on_mesh(link.exit)).into_iter().for_each(|(entry, exit)| visit(Link { entry, exit, ..*link }));
        }
    }
}

/// How a link of a path is crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    Straight,
    Flight(Flight),
    /// Somebody is in the way of the jump.
    Taken,
    /// The level has changed since the path was found.
    Closed,
}

/// A level as one guard meets it, with its own body and navigation layers. Points are at the height of the mesh.
pub trait Level: Terrain {
    /// The nearest walkable point within `reach` along the ground, on the same storey.
    fn nearest(&mut self, point: Vec3, reach: f32) -> Option<Vec3>;

    /// The last walkable point of the straight way toward `to`.
    fn walk(&mut self, from: Vec3, to: Vec3) -> Vec3;

    /// The walkable point that a place in the air belongs to.
    fn floor_below(&mut self, point: Vec3) -> Option<Vec3>;

    /// The walkable point that the body stands on. `None` if there is no mesh under it.
    fn floor_under_body(&mut self, position: Vec3) -> Option<Vec3> {
        Some(position)
    }

    /// Tries the body on a straight way. Guards that it avoids are not in the way.
    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Contact>;

    /// Whether the body would fall at a point beside the mesh.
    fn is_drop(&mut self, _point: Vec3) -> bool {
        false
    }

    /// How far the mesh keeps from the walls round a point.
    fn margin(&mut self, _point: Vec3) -> f32 {
        f32::INFINITY
    }

    /// The links that start within `reach` of a point.
    fn links_from(&mut self, _point: Vec3, _reach: f32, _visit: &mut dyn FnMut(Link)) {}

    /// The share of a guard's range at which it would notice somebody who crouches at a point, in its light and cover.
    fn sight_range_at(&mut self, _point: Vec3) -> f32 {
        1.0
    }

    /// How far the body's origin is above its paths, if those lead across platforms.
    fn soles(&mut self) -> Option<f32> {
        None
    }

    /// Whether the last path was left empty because it takes more ticks to find.
    fn is_still_planning(&mut self) -> bool {
        false
    }

    /// How the body gets from one corner to the next, which is the exit of a link.
    fn crossing(&mut self, _entry: Vec3, _exit: Vec3) -> Crossing {
        Crossing::Straight
    }

    /// Visits the places on platforms that are about `distance` from one. `None` if its paths are of another kind.
    fn spread(&mut self, _from: Vec3, _distance: f32, _visit: &mut dyn FnMut(Vec3)) -> Option<Result<(), Unfinished>> {
        None
    }

    /// Whether `nearest` and `walk` cost about as much as a path.
    fn is_slow(&mut self) -> bool {
        true
    }
}

/// A level of which only the terrain is known.
pub(crate) struct PlainLevel<'a> {
    pub terrain: &'a mut dyn Terrain,
    pub unit: f32,
    pub radius: f32,
    pub knee: Vec3,
}

impl Terrain for PlainLevel<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        self.terrain.find_path(from, to, path);
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        self.terrain.closest_point(to)
    }

    fn version(&mut self) -> u64 {
        self.terrain.version()
    }

    fn is_passable(&mut self, from: Vec3, to: Vec3) -> bool {
        self.terrain.is_passable(from, to)
    }

    fn is_visible(&mut self, from: Vec3, to: Vec3) -> bool {
        self.terrain.is_visible(from, to)
    }
}

impl Level for PlainLevel<'_> {
    fn nearest(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        let is_near = |offset: Vec3| level(offset).length() <= reach && offset.y.abs() <= self.unit + reach;
        self.terrain.closest_point(point).filter(|place| is_near(place - point))
    }

    fn walk(&mut self, from: Vec3, to: Vec3) -> Vec3 {
        walk_by_samples(from, to, self.unit, |point, reach| self.nearest(point, reach))
    }

    fn floor_below(&mut self, _point: Vec3) -> Option<Vec3> {
        None
    }

    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        sweep_with_rays(self.terrain, from + self.knee, to + self.knee, self.radius)
    }
}

/// [`Level::walk`] from a function like [`Level::nearest`].
pub(crate) fn walk_by_samples(
    from: Vec3,
    to: Vec3,
    unit: f32,
    mut nearest: impl FnMut(Vec3, f32) -> Option<Vec3>,
) -> Vec3 {
    let count = (level(to - from).length() / (0.25 * unit)).ceil().clamp(1.0, 400.0);
    let (stride, tolerance) = (level(to - from) / count, 0.03 * unit);
    let mut here = from;
    for _ in 0..count as u32 {
        let mut step = |from: Vec3, by: Vec3| nearest(from + by, tolerance).map(|place| (from + by).with_y(place.y));
        let Some(next) = step(here, stride) else {
            return [0.5, 0.25].into_iter().fold(here, |here, share| step(here, stride * share).unwrap_or(here));
        };
        here = next;
    }
    here
}

/// [`Level::sweep`] for a round body of which the host has no shape, by a ray along its middle and each side.
pub fn sweep_with_rays(terrain: &mut dyn Terrain, from: Vec3, to: Vec3, radius: f32) -> Option<Contact> {
    let (ahead, length) = (level(to - from).try_normalize()?, level(to - from).length());
    let side = ahead.cross(Vec3::Y) * 0.7 * radius;
    let rays = [(Vec3::ZERO, radius), (side, 0.7 * radius), (-side, 0.7 * radius)];
    let contacts = rays.into_iter().filter_map(|(shift, front)| {
        let (start, whole) = (from + shift, to - from + ahead * front);
        let mut is_clear = |share: f32| terrain.is_passable(start, start + whole * share);
        let halves = (!is_clear(1.0)).then(|| (1..=6).map(|halving| 0.5f32.powi(halving)))?;
        let clear = halves.fold(0.0, |clear, more| if is_clear(clear + more) { clear + more } else { clear });
        Some(Contact {
            distance: (clear * (length + front) - front).max(0.0),
            point: start + whole * clear,
            normal: -(ahead * front + shift).normalize_or(ahead),
            collider: Id::NONE,
            is_character: false,
        })
    });
    contacts.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
