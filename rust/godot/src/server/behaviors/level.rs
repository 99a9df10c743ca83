//! Answers one guard's questions from Godot's navigation and physics, and from the copy of its map.

use std::hash::BuildHasher;

use godot::prelude::Rid;
use rustc_hash::FxBuildHasher;
use stealth_core::behavior::{Corner, MovementPlane, Terrain};
use stealth_core::host::{Contact, Crossing, FloorHit, Hint, Level, Link, Unfinished, find_side_path, sweep_with_rays};
use stealth_core::occluders::{Filter, Hit, Mirror, Ray};
use stealth_core::{Scale, Vec3};

use super::Mover;
use super::maps::MapCopy;
use super::measures::Measures;
use super::platforms::GuardPlatforms;
use super::side_on::floor_hit;
use super::stance::Stance;
use super::sweep::is_character;
use crate::engine::SolidRays;
use crate::engine::sweeps::Sweeper;
use crate::server::concealment::Concealment;

/// The most metres that a guard stands beside the mesh and still finds it.
const OFF_MESH: f32 = 2.0;

pub(super) struct GuardLevel<'a, D: Mover> {
    pub plane: MovementPlane,
    pub copy: &'a mut MapCopy,
    pub layers: u32,
    pub rays: &'a mut dyn SolidRays,
    pub platforms: Option<GuardPlatforms<'a>>,
    pub sweeper: &'a mut Sweeper<D>,
    /// With the guard's physics space and its measures.
    pub concealment: (&'a mut Concealment<D>, Rid, Scale),
    /// What hides a crouching target.
    pub sight: Filter,
    pub stance: &'a Stance<D>,
    pub measures: &'a Measures,
    /// Whether the body stands on the floor, and does not hover.
    pub is_grounded: bool,
    pub step_height: f32,
    pub avoids: bool,
    /// The copy of the obstacles, if it holds all that the body might meet on the layers that it has.
    pub mirror: Option<&'a Mirror>,
    /// Where the body is, as the behaviour takes it.
    pub position: Vec3,
    pub hint: Hint,
    pub paths_asked: usize,
}

impl<D: Mover> GuardLevel<'_, D> {
    pub fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Ray {
        // Seen from the side there is no depth for a ray to be shifted into.
        let place =
            |point: Vec3| self.plane.outward(if self.plane == MovementPlane::Side { point.with_z(0.0) } else { point });
        Ray { from: place(from), to: place(to), filter }
    }

    /// What stops the body.
    pub fn solid(&self) -> Filter {
        let mask = self.measures.driver.collision_mask().or_else(|| D::collision_mask(&self.stance.body));
        Filter { mask: mask.unwrap_or(self.sight.mask), areas: false, ..self.sight }
    }

    pub fn cast(&mut self, from: Vec3, to: Vec3) -> Option<Hit> {
        let ray = self.ray(from, to, self.solid());
        if self.plane == MovementPlane::Side { self.rays.cast_solid(&ray) } else { self.rays.cast(&ray) }
    }

    fn side_path(&mut self, from: Vec3, to: Vec3, visit: impl FnMut(Vec3)) {
        let cast = |from, to| {
            let hit = self.cast(from, to)?;
            Some(if is_character::<D>(hit.collider) { FloorHit::Character } else { floor_hit(&hit) })
        };
        find_side_path(from, to, D::metre(), cast, visit);
    }

    fn short_path(&mut self, from: Vec3, to: Vec3) -> Option<&[Vec3]> {
        let MapCopy { mesh, links, is_plain, has_unread, .. } = &mut *self.copy;
        let links = links.iter().filter(|link| link.layers & self.layers != 0).map(|link| link.entry);
        (*is_plain && !*has_unread).then(|| mesh.short_path(from, to, self.layers, links))?
    }
}

impl<D: Mover> Terrain for GuardLevel<'_, D> {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        self.paths_asked += 1;
        if self.plane == MovementPlane::Side {
            self.platform_path(to, path).unwrap_or_else(|| self.side_path(from, to, |point| path.push(point.into())));
        } else if let Some(corners) = self.short_path(from, to) {
            path.extend(corners.iter().copied().map(Corner::from));
        } else if self.copy.version > 0 {
            D::find_path(&self.copy.map, self.layers, from, to, path);
        }
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        if self.plane != MovementPlane::Side {
            return Some(self.copy.mesh.closest(to, self.layers)?.0);
        }
        if self.platforms.is_some() {
            return self.platform_near(to);
        }
        let mut closest = None;
        self.side_path(self.position, to, |point| closest = Some(point));
        closest
    }

    fn version(&mut self) -> u64 {
        FxBuildHasher.hash_one((self.copy.version, self.copy.map.rid, self.layers))
    }

    fn is_passable(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.rays.blocks(&self.ray(from, to, self.solid()))
    }

    fn is_visible(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.rays.blocks(&self.ray(from, to, self.sight))
    }
}

/// Seen from the side there is no mesh, and nothing is known but floors and paths.
impl<D: Mover> Level for GuardLevel<'_, D> {
    fn nearest(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        (self.plane != MovementPlane::Side)
            .then(|| self.copy.mesh.nearest_with(&mut self.hint, point, reach, self.layers))?
    }

    fn walk(&mut self, from: Vec3, to: Vec3) -> Vec3 {
        self.copy.mesh.walk_with(&self.hint, from, to, self.layers)
    }

    fn floor_below(&mut self, point: Vec3) -> Option<Vec3> {
        if self.plane == MovementPlane::Side {
            return self.platform_below(point);
        }
        let (solid, rays) = (self.solid(), &mut *self.rays);
        let has_ceiling = |height: f32| {
            let ray = Ray { from: point + Vec3::Y * 0.02, to: point.with_y(height), filter: solid };
            rays.cast(&ray).is_some_and(|hit| hit.normal.y < -0.5)
        };
        Some(self.copy.mesh.floor_below(point, self.layers, has_ceiling)?.0)
    }

    fn floor_under_body(&mut self, position: Vec3) -> Option<Vec3> {
        if self.plane == MovementPlane::Side {
            Some(position)
        } else if self.is_grounded || D::IS_FLAT {
            let knee = if D::IS_FLAT { 0.0 } else { 0.3 - self.measures.soles };
            self.nearest(position + Vec3::Y * knee, OFF_MESH * D::metre())
        } else {
            self.floor_below(position).or_else(|| self.nearest(position, OFF_MESH))
        }
    }

    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        match self.measures.rid {
            _ if self.plane == MovementPlane::Side => None,
            Some(body) => self.sweep_body(body, from, to),
            None => {
                let (knee, radius) = (if D::IS_FLAT { Vec3::ZERO } else { Vec3::Y * 0.3 }, self.measures.radius);
                sweep_with_rays(self, from + knee, to + knee, radius)
            }
        }
    }

    fn is_drop(&mut self, point: Vec3) -> bool {
        self.is_grounded && !D::IS_FLAT && self.cast(point + Vec3::Y, point - Vec3::Y).is_none()
    }

    fn margin(&mut self, point: Vec3) -> f32 {
        let surfaces = self.copy.mesh.surfaces();
        let under = || self.copy.mesh.nearest(point, D::metre(), self.layers).map(|(_, index)| &surfaces[index]);
        if let [only] = surfaces { Some(only) } else { under() }.map_or(f32::INFINITY, |surface| surface.margin)
    }

    fn links_from(&mut self, point: Vec3, reach: f32, visit: &mut dyn FnMut(Link)) {
        Link::visit_near(&self.copy.links, &self.copy.mesh, self.layers, point, reach, D::metre(), visit);
    }

    fn sight_range_at(&mut self, point: Vec3) -> f32 {
        let (concealment, space, scale) = &mut self.concealment;
        let lift = if self.plane == MovementPlane::Side { Vec3::Y * 0.3 * D::metre() } else { Vec3::ZERO };
        concealment.sight_range_at(*space, self.plane.outward(point + lift), scale, self.rays)
    }

    fn soles(&mut self) -> Option<f32> {
        self.platforms.as_ref().map(|_| self.measures.soles)
    }

    fn is_still_planning(&mut self) -> bool {
        self.platforms.as_ref().is_some_and(|platforms| platforms.is_unfinished)
    }

    fn crossing(&mut self, entry: Vec3, exit: Vec3) -> Crossing {
        self.platform_crossing(entry, exit).unwrap_or(Crossing::Straight)
    }

    fn spread(&mut self, from: Vec3, distance: f32, visit: &mut dyn FnMut(Vec3)) -> Option<Result<(), Unfinished>> {
        self.platform_spread(from, distance, visit)
    }

    fn is_slow(&mut self) -> bool {
        self.copy.has_unread
    }
}
