//! Noises that must go round a wall: how late they are heard, and for how many paths.

use stealth_core::glam::vec3;
use stealth_core::guard::GuardSettings;
use stealth_core::hearing::{Heard, HearingMode, Noise, Paths};
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Layered, Mirror, Open};
use stealth_core::{Guard, Id, Pose, Vec3, World};

const GUNSHOT: Id = Id(1);

/// Leads round the end of the wall, and counts.
struct RoundTheEnd(usize);

impl Paths for RoundTheEnd {
    fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>) {
        self.0 += 1;
        corners.extend([from.with_y(0.0), vec3(3.0, 0.0, 0.0), to.with_y(0.0)]);
    }
}

/// Guards on one side of a wall, and noises on the other.
struct Rooms {
    world: World,
    wall: Mirror,
    tick: u32,
    most_paths: usize,
    /// Each with the ticks that it is late by.
    heard: Vec<(Heard, u32)>,
}

impl Rooms {
    fn new(guards: usize) -> Rooms {
        let (mut world, mut wall) = (World::default(), Mirror::new(1));
        wall.insert(Collider::cuboid(Vec3::ZERO, vec3(4.0, 8.0, 0.2)));
        for at in 0..guards {
            let mut settings = GuardSettings::default();
            settings.hearing_mode = HearingMode::Path;
            let mut guard = Guard::new(settings);
            guard.set_eye(Pose::new(vec3(at as f32 / guards as f32, 1.0, 2.0), Vec3::Z, Vec3::Y).unwrap());
            world.add_guard(guard);
        }
        Rooms { world, wall, tick: 0, most_paths: 0, heard: Vec::new() }
    }

    fn sound(&mut self, source: Id, position: Vec3, radius: f32) {
        let mut noise = Noise::new(position, radius, 1.0);
        (noise.source, noise.tag) = (source, self.tick);
        self.world.emit(noise);
    }

    /// Heard at 0.55 or more if muffled, and at 0.51 or less by the way round.
    fn footsteps(&mut self, count: usize) {
        (0..count).for_each(|_| self.sound(Id::NONE, vec3(0.0, 1.0, -0.5), 12.0));
    }

    fn gunshot(&mut self) {
        self.sound(GUNSHOT, vec3(0.0, 1.0, -12.0), 20.0);
    }

    fn listen(&mut self) {
        let (mut paths, mut heard) = (RoundTheEnd(0), Vec::new());
        self.world.listen(&mut Layered { mirror: Some(&self.wall), live: &mut Open }, &mut paths, &mut heard);
        self.heard.extend(heard.into_iter().map(|heard| (heard, self.tick - heard.tag)));
        self.most_paths = self.most_paths.max(paths.0);
        self.tick += 1;
    }

    /// Footsteps in every tick, with a gunshot half-way, and then silence.
    fn play(guards: usize, footsteps: usize) -> Rooms {
        let mut rooms = Rooms::new(guards);
        for tick in 0..200 {
            rooms.footsteps(footsteps);
            if tick == 100 {
                rooms.gunshot();
            }
            rooms.listen();
        }
        (0..9).for_each(|_| rooms.listen());
        assert!(!rooms.world.has_noise());
        assert_eq!(rooms.heard.len(), guards * (200 * footsteps + 1), "each guard hears each noise once");
        let [steps, shot] = [Id::NONE, GUNSHOT].map(|source| rooms.latest(source));
        println!("{guards} guards: steps {steps} ticks late, the shot {shot}, at most {} paths", rooms.most_paths);
        rooms
    }

    fn latest(&self, source: Id) -> u32 {
        self.heard.iter().filter(|(heard, _)| heard.source == source).map(|(_, late)| *late).max().unwrap()
    }

    fn muffled(&self) -> usize {
        self.heard.iter().filter(|(heard, _)| heard.intensity > 0.53).count()
    }
}

#[test]
fn a_gunshot_goes_before_nearer_footsteps_and_all_go_round_in_time() {
    // A step in each tick is 20 walkers at three steps a second.
    let rooms = Rooms::play(30, 1);
    assert!(rooms.latest(GUNSHOT) <= 1 && rooms.latest(Id::NONE) < 10);
    assert_eq!(rooms.muffled(), 0);
    assert!(rooms.most_paths <= 60);
}

#[test]
fn past_the_most_paths_quiet_noises_are_muffled_and_still_in_time() {
    let rooms = Rooms::play(100, 5);
    assert_eq!((rooms.latest(GUNSHOT), rooms.most_paths), (0, 128));
    assert!(rooms.latest(Id::NONE) < 10 && rooms.muffled() > 0);
}

#[test]
fn a_quiet_noise_is_not_kept_waiting_by_loud_ones_that_keep_coming() {
    let mut rooms = Rooms::new(40);
    rooms.footsteps(1);
    for _ in 0..10 {
        rooms.gunshot();
        rooms.listen();
    }
    assert_eq!(rooms.heard.iter().filter(|(heard, _)| heard.source == Id::NONE).count(), 40);
    assert_eq!(rooms.muffled(), 0);
}

#[test]
fn a_short_queue_costs_sixteen_paths_a_tick() {
    let mut rooms = Rooms::new(50);
    rooms.gunshot();
    (0..4).for_each(|_| rooms.listen());
    assert_eq!((rooms.heard.len(), rooms.most_paths), (50, 16));
}
