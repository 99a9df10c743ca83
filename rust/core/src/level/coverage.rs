//! Counts how often each place of a level is watched.

use glam::Vec3;

use super::Tile;
use crate::light::Lighting;
use crate::occluders::{Layered, Mirror, Occluders, Open, Ray};
use crate::{Guard, Id, Scale, Target};

/// Half the width of the figure that stands on each tile.
const RADIUS: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Crouching,
}

/// A figure in both stances on every tile of a floor, and a tally of the moments at which a guard saw it.
pub struct Coverage {
    tiles: Vec<Tile>,
    obstacles: Mirror,
    figures: [Target; 2],
    /// For each tile and stance.
    tallies: Vec<[Tally; 2]>,
    moments: u32,
    scale: Scale,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    seen: u32,
    /// The last moment that was counted, from 1, so that two guards at once count once.
    latest: u32,
    concealed: bool,
    /// The share of a guard's range that darkness takes there.
    gloom: f32,
}

impl Coverage {
    /// `heights` are those of the figure standing and crouching. `conceals` tells where cover hides it altogether.
    pub fn new(
        tiles: Vec<Tile>,
        obstacles: Mirror,
        heights: [f32; 2],
        conceals: impl Fn(Vec3, Stance) -> bool,
    ) -> Self {
        let figures = heights.map(|height| {
            let mut figure = Target::new(Id::NONE, Vec3::ZERO);
            figure.fit_points(Vec3::Y * height / 2.0, [Vec3::X * RADIUS, Vec3::Y * height / 2.0, Vec3::Z * RADIUS]);
            figure
        });
        Coverage::with_figures(tiles, obstacles, figures, Scale::default(), conceals)
    }

    /// The same for a world that lies in the plane `y = 0`, in which a metre is that long.
    #[cfg(feature = "host")]
    pub fn flat(tiles: Vec<Tile>, obstacles: Mirror, metre: f32, conceals: impl Fn(Vec3, Stance) -> bool) -> Self {
        let mut figure = Target::new(Id::NONE, Vec3::ZERO);
        figure.fit_points(Vec3::ZERO, [Vec3::X, Vec3::ZERO, Vec3::Z].map(|axis| axis * RADIUS * metre));
        let scale = Scale { metre, is_flat: true, ..Scale::default() };
        Coverage::with_figures(tiles, obstacles, [figure.clone(), figure], scale, conceals)
    }

    fn with_figures(
        tiles: Vec<Tile>,
        obstacles: Mirror,
        figures: [Target; 2],
        scale: Scale,
        conceals: impl Fn(Vec3, Stance) -> bool,
    ) -> Self {
        let tally = |tile: &Tile, stance: Stance| {
            let mut points = figures[stance as usize].points.iter().chain([&Vec3::ZERO]);
            Tally { concealed: points.any(|point| conceals(tile.centre + *point, stance)), ..Tally::default() }
        };
        let tallies =
            tiles.iter().map(|tile| [Stance::Standing, Stance::Crouching].map(|it| tally(tile, it))).collect();
        Coverage { tiles, obstacles, figures, tallies, moments: 0, scale }
    }

    /// Makes darkness shorten the guards' range, as it does for a target that uses light.
    pub fn set_lighting(&mut self, lighting: &Lighting) {
        self.shade(lighting, None);
    }

    /// The same, with shadows that those cast in place of the obstacles.
    #[cfg(feature = "host")]
    pub fn set_lighting_with(&mut self, lighting: &Lighting, occluders: &mut dyn Occluders) {
        self.shade(lighting, Some(occluders));
    }

    fn shade(&mut self, lighting: &Lighting, casters: Option<&mut dyn Occluders>) {
        let mut open = Open;
        let mut occluders = match casters {
            Some(live) => Layered { mirror: None, live },
            None => Layered { mirror: Some(&self.obstacles), live: &mut open },
        };
        for (tile, tallies) in self.tiles.iter().zip(&mut self.tallies) {
            for (figure, tally) in self.figures.iter().zip(tallies) {
                let mut placed = Target::new(Id::NONE, tile.centre);
                placed.points.extend(figure.points.iter().map(|point| tile.centre + *point));
                tally.gloom = 1.0 - lighting.level(&placed, &self.scale, &mut occluders).sqrt();
            }
        }
    }

    /// Starts the next moment, which lasts as long as every other.
    pub fn next_moment(&mut self) {
        self.moments += 1;
    }

    /// Counts what a guard sees at this moment.
    pub fn watch(&mut self, guard: &Guard) {
        let eye = guard.eye().origin;
        let radius =
            self.figures.iter().map(Target::bounds).map(|(centre, radius)| centre.y + radius).fold(0.0, f32::max);
        let reach = (guard.view().reach() + radius).powi(2);
        let mut occluders = Layered { mirror: Some(&self.obstacles), live: &mut Open };
        let near =
            self.tiles.iter().zip(&mut self.tallies).filter(|(tile, _)| tile.centre.distance_squared(eye) < reach);
        for (tile, tallies) in near {
            for (stance, (figure, tally)) in self.figures.iter().zip(tallies).enumerate() {
                let is_low = self.scale.is_flat && stance == Stance::Crouching as usize;
                let gloom = tally.gloom;
                let sees = |index| {
                    let point = tile.centre + figure.point(index, eye - tile.centre);
                    (gloom == 0.0 || guard.view().contains_within(&guard.eye(), point, 1.0 - gloom))
                        && guard.can_see_point(point, self.scale.metre, &mut occluders)
                        && !(is_low
                            && occluders.blocks(&Ray { from: eye, to: point, filter: guard.settings().filter(true) }))
                };
                if !tally.concealed && tally.latest != self.moments && (0..figure.point_count()).any(sees) {
                    (tally.seen, tally.latest) = (tally.seen + 1, self.moments);
                }
            }
        }
    }

    /// Each tile, with the share of the moments so far at which it was watched.
    pub fn shares(&self, stance: Stance) -> impl ExactSizeIterator<Item = (&Tile, f32)> {
        let share = move |tallies: &[Tally; 2]| tallies[stance as usize].seen as f32 / self.moments.max(1) as f32;
        self.tiles.iter().zip(self.tallies.iter().map(share))
    }
}
