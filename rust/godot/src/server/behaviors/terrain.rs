//! Answers a behaviour's questions from Godot's navigation and physics.

use std::marker::PhantomData;

use stealth_core::Vec3;
use stealth_core::behavior::{Corner, Space, Terrain};
use stealth_core::occluders::{Filter, Occluders, Ray};

use super::navigation::Map;
use super::{Mover, ledges};

pub(super) struct Level<'a, D> {
    pub space: Space,
    pub map: &'a Map,
    pub layers: u32,
    pub rays: &'a mut dyn Occluders,
    /// What hides a crouching target, and what stops the body.
    pub sight: Filter,
    pub solid: Filter,
    /// Where the body is, as the behaviour takes it.
    pub position: Vec3,
    pub paths_asked: usize,
    pub dimension: PhantomData<D>,
}

impl<D> Level<'_, D> {
    pub fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Ray {
        // Seen from the side there is no depth for a ray to be shifted into.
        let place = |point: Vec3| self.space.outward(if self.space == Space::Side { point.with_z(0.0) } else { point });
        Ray { from: place(from), to: place(to), filter }
    }
}

impl<D: Mover> Terrain for Level<'_, D> {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        self.paths_asked += 1;
        if self.space == Space::Side {
            ledges::follow(self, from, to, |point| path.push(point.into()));
        } else if D::map_version(self.map) > 0 {
            D::find_path(self.map, self.layers, from, to, path);
        }
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        let mut closest = None;
        if self.space == Space::Side {
            ledges::follow(self, self.position, to, |point| closest = Some(point));
        } else if D::map_version(self.map) > 0 {
            closest = D::closest_point(self.map, to);
        }
        closest
    }

    fn version(&mut self) -> u64 {
        D::map_version(self.map).into()
    }

    fn is_passable(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.rays.blocks(&self.ray(from, to, self.solid))
    }

    fn is_visible(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.rays.blocks(&self.ray(from, to, self.sight))
    }
}
