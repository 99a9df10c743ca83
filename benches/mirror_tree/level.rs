//! The boxes that the trees hold, and what guards ask about them. Lengths are metres.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::bounds::{Bounds, Line};

const QUERIES: usize = 4096;
const EYE_HEIGHT: f32 = 1.6;
const VIEW_DISTANCE: f32 = 15.0;

pub struct Level {
    pub name: String,
    pub boxes: Vec<Bounds>,
    pub has_doors: bool,
    /// From an eye to a target within its view distance.
    pub rays: Vec<Line>,
    /// The level box round a cone of 90 degrees.
    pub regions: Vec<Bounds>,
}

impl Level {
    /// Walls and props at any angle, in no order, with `area` square metres for each.
    pub fn walls(count: usize, area: f32) -> Level {
        let (mut random, side) = (Rng::with_seed(1), (count as f32 * area).sqrt());
        let wall = |_| {
            let half = Vec3A::new(area.sqrt() * (0.1 + 0.4 * random.f32()), 0.3 + 1.2 * random.f32(), 0.2);
            let center = Vec3::new(side * random.f32(), half.y, side * random.f32());
            let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(TAU * random.f32()), center);
            Bounds::around(Vec3A::ZERO, half).transformed(&pose)
        };
        let name = format!("{count} shapes on {side:.0} m");
        Level::new(name, (0..count).map(wall).collect(), true, side, |_, _| 0.0)
    }

    /// The triangles of a hilly mesh, row by row, with `cells` along each side.
    pub fn terrain(cells: usize) -> Level {
        let height = |x: f32, z: f32| 3.0 * (x * 0.13).sin() * (z * 0.11).cos() + 0.4 * (x * 0.7 + z * 0.9).sin();
        let corner = |x: usize, z: usize| Vec3A::new(x as f32, height(x as f32, z as f32), z as f32);
        let triangles = (0..cells * cells).map(|cell| (cell % cells, cell / cells)).flat_map(|(x, z)| {
            [corner(x, z), corner(x + 1, z + 1)].map(|tip| Bounds::of([tip, corner(x + 1, z), corner(x, z + 1)]))
        });
        Level::new(format!("{} triangles", 2 * cells * cells), triangles.collect(), false, cells as f32, height)
    }

    /// The box of a sliding door. At an `openness` of 1 it has moved by its own width.
    pub fn slid(&self, door: usize, openness: f32) -> Bounds {
        let Bounds { min, max } = self.boxes[door];
        let shift = Vec3A::X * (max.x - min.x) * openness;
        Bounds { min: min + shift, max: max + shift }
    }

    fn new(name: String, boxes: Vec<Bounds>, has_doors: bool, side: f32, ground: impl Fn(f32, f32) -> f32) -> Level {
        let mut random = Rng::with_seed(2);
        let above = |point: Vec3A, height: f32| point.with_y(ground(point.x, point.z) + height);
        let query = |_| {
            let eye = above(Vec3A::new(random.f32(), 0.0, random.f32()) * side, EYE_HEIGHT);
            let facing = TAU * random.f32();
            let rim = |turn: f32| Quat::from_rotation_y(facing + turn * TAU) * Vec3A::X * VIEW_DISTANCE;
            let target = above(eye + rim(0.0) * random.f32().sqrt(), 1.0);
            let region = Bounds::of([eye, eye + rim(-0.125), eye + rim(0.0), eye + rim(0.125)]);
            (Line { from: eye, delta: target - eye }, region)
        };
        let (rays, regions) = (0..QUERIES).map(query).unzip();
        Level { name, boxes, has_doors, rays, regions }
    }
}
