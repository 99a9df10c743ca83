//! Everything that asks the grid gives the answers of trying all pairs, for work that grows in step with the level.

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};

use super::Grid;
use crate::cover::Cover;
use crate::cover::points::CoverPoints;
use crate::guard::GuardSettings;
use crate::hearing::{NoPaths, Noise};
use crate::light::filter::DrawnPart;
use crate::light::samples::LightSamples;
use crate::light::{Beam, Light, Lighting, Pattern};
use crate::occluders::mirror::Collider;
use crate::occluders::{Layered, Mirror, Open};
use crate::sight::Surroundings;
use crate::{Guard, Id, Pose, Scale, Target, World};

thread_local! {
    /// The rows that were scanned, and the spheres in them.
    static WORK: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn count_work(amount: usize) {
    WORK.set(WORK.get() + amount);
}

/// The size of a level, for the square metres that it must have.
type Shape = fn(f32) -> Vec3;

const FIELD: Shape = |area| vec3(area.sqrt(), 0.0, area.sqrt());
const SHAPES: [(&str, Shape); 3] = [
    ("field", FIELD),
    ("street", |area| vec3(20.0, 0.0, area / 20.0)),
    ("side view", |area| vec3(area.sqrt(), area.sqrt(), 0.0)),
];

/// A level with one target and one guard on each 50 square metres.
struct Level {
    world: World,
    count: usize,
    size: Vec3,
    random: Rng,
}

impl Level {
    fn new(count: usize, shape: Shape) -> Level {
        let size = shape(count as f32 * 50.0);
        let mut level = Level { world: World::default(), count, size, random: Rng::with_seed(3) };
        for id in 1..=count as u64 {
            let mut target = Target::new(Id(id), level.spot());
            target.fit_points(target.origin + Vec3::Y * 0.9, [Vec3::X * 0.4, Vec3::Y * 0.9, Vec3::Z * 0.4]);
            target.crouching = level.random.bool();
            level.world.add_target(target);
            let mut guard = Guard::new(GuardSettings::default());
            guard.set_eye(Pose::new(level.spot(), level.heading(), Vec3::Y).unwrap());
            level.world.add_guard(guard);
        }
        // One has fallen out of the level.
        level.world.add_target(Target::new(Id(u64::MAX), Vec3::splat(-1e6)));
        level
    }

    fn spot(&mut self) -> Vec3 {
        vec3(self.random.f32(), self.random.f32(), self.random.f32()) * self.size
    }

    fn heading(&mut self) -> Vec3 {
        Quat::from_rotation_y(self.random.f32() * 6.3) * Vec3::X
    }

    /// Returns the number of findings.
    fn look(&mut self) -> usize {
        (0..5).fold(0, |found, _| {
            self.world.guards_mut().for_each(|(_, guard)| _ = guard.advance(0.1));
            self.world.look(0.1, &mut Surroundings::new(&mut Open));
            found + self.world.findings().len()
        })
    }

    /// Applies as many round covers as there are targets, and returns them.
    fn cover(&mut self) -> Vec<(Cover, Vec3)> {
        let mut points = CoverPoints::default();
        points.rebuild(&self.world, self.count);
        let count = self.count;
        let add = |_| {
            let (cover, at) = (Cover { visibility: self.random.f32(), crouch_only: self.random.bool() }, self.spot());
            points.apply(&mut self.world, cover, at - 3.0, at + 3.0, |point| point.distance(at) < 3.0);
            (cover, at)
        };
        (0..count).map(add).collect()
    }

    fn lamps(&mut self) -> Lighting {
        let count = self.count;
        let lamp = |at: usize| {
            let (position, range, attenuation, direction) = (self.spot(), 6.0, 1.0, self.heading());
            let beam = match at % 2 {
                0 => Beam::Omni { position, range, attenuation },
                _ => Beam::Spot { position, range, attenuation, direction, half_angle: 1.0, edge: 1.0 },
            };
            Light::new(beam, self.random.f32() - 0.2, self.random.f32())
        };
        Lighting { lights: (0..count).map(lamp).collect(), ambient: 0.01, mask: 1, uses_occluders: false }
    }

    fn pictured_lamps(&mut self) -> Lighting {
        let count = self.count;
        let pattern = Arc::new(Pattern::new(|point| 0.2 + point.x * point.y));
        let lamp = |at: usize| {
            let (position, turn) = (self.spot(), Quat::from_rotation_y(self.random.f32() * 6.3));
            let to_pattern = Affine3A::from_scale_rotation_translation(vec3(12.0, 1.0, 5.0), turn, position).inverse();
            let beam = Beam::Pictured { position, to_pattern, pattern: pattern.clone() };
            Light { opacity: (at % 2) as f32, ..Light::new(beam, self.random.f32(), 1.0) }
        };
        Lighting { lights: (0..count).map(lamp).collect(), ambient: 0.01, mask: 1, uses_occluders: false }
    }

    fn light(&self, lighting: &Lighting, walls: &Mirror) -> Vec<(Id, f32)> {
        let mut samples = LightSamples::default();
        self.world.targets().iter().for_each(|target| samples.add(target, &[DrawnPart::default()]));
        samples.levels(lighting, Scale::default(), &mut Layered { mirror: Some(walls), live: &mut Open }).collect()
    }

    /// Makes as many noises as there are guards. Returns them, and the number and the ear of each that is heard.
    fn sound(&mut self) -> (Vec<Noise>, Vec<(u32, Vec3)>) {
        let noises: Vec<_> =
            (0..self.count as u32).map(|tag| Noise { tag, ..Noise::new(self.spot(), 8.0, 1.0) }).collect();
        noises.iter().for_each(|noise| self.world.emit(noise.clone()));
        let mut heard = Vec::new();
        self.world.listen(&mut Open, &mut NoPaths, &mut heard);
        (noises, heard.iter().map(|heard| (heard.tag, self.world.guard(heard.guard).unwrap().eye().origin)).collect())
    }
}

fn check_growth(kind: &str, shapes: &[(&str, Shape)], work: impl Fn(&mut Level)) {
    for (name, shape) in shapes {
        let [few, many] = [1000, 10_000].map(|count| {
            let mut level = Level::new(count, *shape);
            WORK.set(0);
            work(&mut level);
            WORK.get() as f32 / count as f32
        });
        println!("{kind}, {name}: {few:.1} for each of 1,000, {many:.1} for each of 10,000");
        assert!(few > 1.0 && many < 1.5 * few, "{kind}, {name}: {few} for each, then {many}");
    }
}

#[test]
fn ten_times_the_targets_cost_little_more_for_each() {
    check_growth("targets", &SHAPES, |level| _ = level.look());
}

#[test]
fn ten_times_the_evidence_costs_little_more_for_each() {
    check_growth("evidence", &SHAPES, |level| {
        level.world.targets_mut().for_each(|target| target.evidence = Some(10.0));
        assert!(level.look() > level.count / 4);
    });
}

#[test]
fn ten_times_the_covers_cost_little_more_for_each() {
    check_growth("covers", &SHAPES, |level| _ = level.cover());
}

#[test]
fn ten_times_the_lights_cost_little_more_for_each() {
    for (kind, shapes, lamps) in [
        ("lights", &SHAPES[..], Level::lamps as fn(&mut Level) -> Lighting),
        ("pictured lights", &SHAPES[..2], Level::pictured_lamps),
    ] {
        check_growth(kind, shapes, |level| {
            let lighting = lamps(level);
            level.light(&lighting, &Mirror::new(1));
        });
    }
}

#[test]
fn ten_times_the_noises_cost_little_more_for_each() {
    check_growth("noises", &SHAPES, |level| _ = level.sound());
}

#[test]
fn covers_hide_what_they_would_one_by_one() {
    for (_, shape) in SHAPES {
        let mut level = Level::new(300, shape);
        let mut expected = level.world.targets().to_vec();
        for (cover, at) in level.cover() {
            let holds = |point: Vec3| point.distance(at) < 3.0;
            expected.iter_mut().for_each(|target| cover.apply(target, &Scale::default(), holds));
        }
        assert!(expected.iter().filter(|target| target.cover < 1.0).count() > 50);
        assert!(expected.iter().zip(level.world.targets()).all(|(expected, found)| expected.cover == found.cover));
    }
}

#[test]
fn light_levels_are_those_of_one_target_at_a_time() {
    let mut level = Level::new(300, FIELD);
    let mut walls = Mirror::new(1);
    (0..300).for_each(|_| _ = walls.insert(Collider::cuboid(level.spot(), vec3(4.0, 4.0, 0.4))));
    for mut lighting in [level.lamps(), level.pictured_lamps()] {
        lighting.lights.insert(150, Light::new(Beam::Directional { direction: vec3(0.6, -0.8, 0.0) }, 0.1, 1.0));
        let mut occluders = Layered { mirror: Some(&walls), live: &mut Open };
        let alone = |target: &Target| (target.id(), lighting.level(target, &Scale::default(), &mut occluders));
        let expected: Vec<_> = level.world.targets().iter().map(alone).collect();
        assert!(expected.iter().filter(|(_, level)| *level > 0.4).count() > 50);
        assert_eq!(level.light(&lighting, &walls), expected);
    }
}

#[test]
fn every_guard_in_reach_hears_in_the_order_of_guards() {
    for (_, shape) in SHAPES {
        let mut level = Level::new(300, shape);
        let (noises, heard) = level.sound();
        let mut expected = Vec::new();
        for noise in noises {
            let ears = level.world.guards().map(|(_, guard)| (noise.tag, guard.eye().origin));
            expected.extend(ears.filter(|(_, ear)| ear.distance(noise.position) < noise.radius));
        }
        assert!(expected.len() > 300);
        assert_eq!(heard, expected);
    }
}

#[test]
fn points_in_one_place_or_far_out_are_found_and_those_not_finite_are_not() {
    let mut grid = Grid::default();
    for far in [0.0, 1.0, 1e30, f32::MAX] {
        let point = |at: usize| Vec3::splat(if at == 100 { f32::NAN } else { [far, -far][at % 2] });
        grid.rebuild((0..=100).map(|at| (at, point(at), 0.0)), usize::MAX);
        let count = |min: Vec3, max: Vec3| {
            let mut count = 0;
            grid.in_box(min, max, |_| count += 1);
            count
        };
        assert_eq!(count(Vec3::NEG_INFINITY, Vec3::INFINITY), 100);
        assert_eq!(count(point(0), point(0)), if far == 0.0 { 100 } else { 50 });
        assert_eq!(count(Vec3::NAN, Vec3::NAN) + count(Vec3::INFINITY, Vec3::splat(-2.0)), 0);
    }
}
