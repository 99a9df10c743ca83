//! The doors of one world as its crowd sees them on a tick.

use std::hash::BuildHasher;

use glam::Vec3;
use rustc_hash::FxBuildHasher;

use super::{Door, Visit};
use crate::grid::Grid;

#[derive(Default)]
pub struct Doorways {
    pub(crate) doors: Vec<Door>,
    /// What the guards did near them on the last tick.
    pub visits: Vec<Visit>,
    /// A link through a sealed doorway has yet to reach the map, so a path that falls short proves nothing.
    pub is_linking: bool,
    /// Changes with what is locked. 0 while nothing is.
    pub(crate) version: u64,
    grid: Grid,
}

impl std::fmt::Debug for Doorways {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.doors.fmt(formatter)
    }
}

impl Doorways {
    /// Replaces the doors, for about that many guards.
    pub fn fill(&mut self, doors: impl Iterator<Item = Door>, guards: usize) {
        self.doors.clear();
        self.doors.extend(doors);
        self.visits.clear();
        let spheres = self.doors.iter().enumerate().map(|(at, door)| (at, door.frame.position, door.settings.width));
        self.grid.rebuild(spheres, guards);
        let barred = self.doors.iter().filter(|door| door.bars(&[]));
        self.version = barred.fold(0, |sum, door| sum ^ FxBuildHasher.hash_one((door.id, door.settings.key)));
    }

    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// Visits the places of the doors that reach into a box.
    pub(crate) fn in_box(&self, min: Vec3, max: Vec3, found: impl FnMut(usize)) {
        self.grid.in_box(min, max, found);
    }
}
