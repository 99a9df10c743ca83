//! The surface of a view in three dimensions, cut by the world.

mod borders;
mod grid;
mod sample;
mod shell;

use glam::{Affine3A, Vec3};

use super::Settings;
use super::mesh::{Mesh, Packed};
use crate::Pose;
use crate::occluders::Hit;
use crate::sight::{View, Zone};
use borders::Borders;
use grid::Grid;
use sample::Sample;
use shell::Shell;

/// What one thread reuses from volume to volume.
#[derive(Default)]
pub(super) struct VolumeBuffers {
    /// One for each zone, since the next cone is likely to have the same zones.
    grids: Vec<Grid>,
    samples: Vec<Sample>,
    borders: Borders,
    vertices: Vec<Packed>,
}

/// Builds one shell for each zone.
pub(super) struct Volume<'a, C> {
    pub eye: &'a Pose,
    pub to_local: &'a Affine3A,
    pub view: &'a View,
    pub settings: &'a Settings,
    /// Casts from the eye to a point.
    pub cast: C,
    pub mesh: &'a mut Mesh,
    pub buffers: &'a mut VolumeBuffers,
}

impl<C: FnMut(Vec3) -> Option<Hit>> Volume<'_, C> {
    pub fn build(mut self) {
        let (zones, resolution) = (self.view.zones(), self.settings.resolution);
        self.buffers.grids.resize_with(self.buffers.grids.len().max(zones.len() + 1), Grid::default);
        for (index, zone) in zones.iter().enumerate() {
            self.add_zone(index, zone, resolution, if index == 0 { 1.0 } else { 0.5 });
        }
        self.add_zone(zones.len(), &Zone::new(self.view.close_distance(), 360.0, 0.0, 1.0), resolution / 2, 0.35);
    }

    /// An adaptive zone has no more rays than a plain one. It spreads its first ones evenly, and seeks borders with
    /// those that this saves.
    fn add_zone(&mut self, index: usize, zone: &Zone, resolution: u32, strength: f32) {
        let (eye, range) = (self.eye.origin, zone.distance());
        if range <= 0.0 || zone.half_angle() <= 0.0 {
            return;
        }
        let VolumeBuffers { grids, samples, borders, vertices } = self.buffers;
        let grid = &mut grids[index];
        // A multiple of eight puts a spoke on each corner of a zone that has a vertical angle.
        grid.fit(zone, resolution.clamp(8, 128).next_multiple_of(8) as usize, self.settings.adaptive);
        let mut cast = |toward, share| Sample::new(eye, toward, share, range, (self.cast)(eye + toward * range));
        samples.clear();
        samples.extend(grid.directions(self.eye).map(|(toward, share)| cast(toward, share)));
        borders.clear();
        if self.settings.adaptive {
            borders.find(grid, samples, grid.full_count - samples.len(), cast);
        }
        let (to_local, reach) = (self.to_local, self.view.reach());
        let shell = Shell { eye, to_local, range, reach, strength, grid, samples, borders };
        shell.add_end(vertices, self.mesh);
        if !(zone.is_all_round() && zone.half_vertical() == 0.0) {
            shell.add_sides(self.mesh);
        }
    }
}
