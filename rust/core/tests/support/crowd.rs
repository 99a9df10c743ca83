//! A seeded level of guards, targets and walls, for tests of the whole tick.

use fastrand::Rng;
use stealth_core::glam::{Quat, vec3};
use stealth_core::guard::{GuardSettings, SightNotice};
use stealth_core::hearing::{Heard, NoPaths};
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Layered, Mirror, Open};
use stealth_core::sight::{Surroundings, View, Zone};
use stealth_core::suspicion::{Meter, MeterNotice};
use stealth_core::{Guard, GuardId, Id, Pose, Target, Vec3, Workers, World};

pub const DELTA: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Sight(GuardId, SightNotice),
    Meter(GuardId, MeterNotice),
}

pub struct Crowd {
    pub world: World,
    pub mirror: Mirror,
    pub workers: Workers,
    pub budget: Option<usize>,
    pub events: Vec<Event>,
    heard: Vec<Heard>,
}

pub fn spot(random: &mut Rng, side: f32) -> Vec3 {
    vec3((random.f32() - 0.5) * side, random.f32() * 2.0, (random.f32() - 0.5) * side)
}

fn zone(random: &mut Rng) -> Zone {
    let angle = if random.u8(..8) == 0 { 360.0 } else { random.f32() * 360.0 };
    Zone::new(2.0 + random.f32() * 20.0, angle, if random.bool() { random.f32() * 180.0 } else { 0.0 }, 1.0)
}

impl Crowd {
    pub fn new(seed: u64, guards: usize, targets: usize, walls: usize) -> Crowd {
        let (mut random, side) = (Rng::with_seed(seed), 60.0);
        let (mut world, mut mirror) = (World::default(), Mirror::new(1));
        for _ in 0..walls {
            mirror.insert(Collider::cuboid(spot(&mut random, side), vec3(4.0, 4.0, 0.4)).turned(random.f32() * 6.0));
        }
        for id in 1..=targets {
            let mut target = Target::new(Id(id as u64), spot(&mut random, side));
            let origin = target.origin;
            target.points.extend((0..random.usize(1..6)).map(|_| origin + spot(&mut random, 3.0)));
            world.add_target(target);
        }
        for _ in 0..guards {
            let mut settings = GuardSettings::default();
            let zones: Vec<Zone> = (0..random.usize(1..4)).map(|_| zone(&mut random)).collect();
            settings.view = View::new(zones, random.f32() * 3.0);
            let mut guard = Guard::new(settings);
            let turn = Quat::from_rotation_y(random.f32() * 6.3) * Quat::from_rotation_x(random.f32() - 0.5);
            guard.set_eye(Pose::new(spot(&mut random, side), turn * Vec3::NEG_Z, turn * Vec3::Y).unwrap());
            guard.replace_meter(Some(Meter::default()));
            world.add_guard(guard);
        }
        Crowd { world, mirror, workers: Workers::new(1), budget: None, events: Vec::new(), heard: Vec::new() }
    }

    /// Turns every guard by `radians`, runs a tick and returns its rays. `events` then holds that tick's.
    pub fn tick(&mut self, radians: f32) -> usize {
        let turn = Quat::from_rotation_y(radians);
        for (_, guard) in self.world.guards_mut() {
            let eye = guard.eye();
            guard.set_eye(Pose::new(eye.origin, turn * eye.forward, turn * eye.up).unwrap());
            guard.advance(DELTA);
        }
        let mut open = Open;
        let mut around = Surroundings::new(&mut open);
        (around.mirror, around.workers, around.budget) = (Some(&self.mirror), Some(&mut self.workers), self.budget);
        let rays = self.world.look(DELTA, &mut around);
        self.heard.clear();
        self.world.listen(&mut Layered { mirror: Some(&self.mirror), live: &mut Open }, &mut NoPaths, &mut self.heard);
        self.heard.retain(|heard| self.world.hear(heard));
        self.events.clear();
        self.world.integrate(DELTA.into(), |id, guard| {
            self.events.extend(std::iter::from_fn(|| guard.next_sight_notice()).map(|notice| Event::Sight(id, notice)));
            let notices = std::iter::from_fn(|| guard.meter_mut()?.next_notice(false));
            self.events.extend(notices.map(|notice| Event::Meter(id, notice)));
        });
        rays
    }
}
