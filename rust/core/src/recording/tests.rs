use glam::{Vec2, Vec3, vec3};

use super::*;
use crate::occluders::mirror::Collider;
use crate::occluders::{Layered, Mirror, Open};
use crate::sight::Surroundings;
use crate::suspicion::Meter;
use crate::{Guard, GuardId, Id, Pose, Target, World};

const PLAYER: Id = Id(1);
const GUARD: Id = Id(100);
const DELTA: f64 = 1.0 / 60.0;

/// Guards at the origin that look along -Z, with a wall 10 m ahead.
struct Scene {
    world: World,
    level: Mirror,
    guards: Vec<GuardId>,
    recorder: Recorder,
    walls: WallTiles,
    name: Name,
    kept_seconds: f64,
}

impl Scene {
    fn new(count: usize) -> Scene {
        let (mut world, mut level) = (World::default(), Mirror::new(1));
        level.insert(Collider::cuboid(vec3(0.0, 1.5, -10.2), vec3(40.0, 3.0, 0.4)));
        world.add_target(Target::new(PLAYER, vec3(0.0, 1.6, 100.0)));
        let mut guard = Guard::default();
        guard.set_eye(Pose { origin: Vec3::Y * 1.6, ..Pose::default() });
        guard.replace_meter(Some(Meter::default()));
        let guards = (0..count).map(|_| world.add_guard(guard.clone())).collect();
        let (recorder, walls) = Default::default();
        Scene { world, level, guards, recorder, walls, name: "Player".into(), kept_seconds: 600.0 }
    }

    fn player(&mut self) -> &mut Target {
        self.world.target_mut(PLAYER).unwrap()
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds / DELTA).round() as u32).for_each(|_| self.tick(DELTA));
    }

    fn tick(&mut self, delta: f64) {
        let Scene { world, level, guards, recorder, walls, name, .. } = self;
        let (names, mut open) = (&mut |_| name.clone(), Open);
        recorder.advance(delta);
        world.guards_mut().for_each(|(_, guard)| _ = guard.advance(delta as f32));
        let mut occluders = Layered { mirror: Some(level), live: &mut open };
        world.look(delta as f32, &mut Surroundings::new(&mut occluders));
        world.integrate(delta, |_, _| {});
        for (key, id) in guards.iter().zip(GUARD.0..) {
            Event::of_sight(world.guard(*key).unwrap(), world, &mut occluders, names, |it| recorder.mark(Id(id), it));
            while world.guard_mut(*key).unwrap().next_sight_notice().is_some() {}
        }
        if recorder.begin_round(recorder.has_marked()) {
            let targets = &Recorder::few_targets(world);
            for (key, id) in guards.iter().zip(GUARD.0..) {
                let (guard, id) = (world.guard(*key).unwrap(), Id(id));
                let subject = Subject {
                    id,
                    guard,
                    eye: guard.eye(),
                    behavior: None,
                    world,
                    world_id: 1,
                    ground_scale: None,
                    targets,
                };
                recorder.write_guard(&subject, walls, names, || "Level/Guard".into());
            }
            recorder.write_targets(world, 1, names);
            recorder.end_round(self.kept_seconds);
            recorder.take_marked(&mut Vec::new());
        }
        walls.write_some(level, 1.0, recorder);
    }

    fn shake(&mut self, step: u32) {
        let origin = vec3((step % 7) as f32 * 0.01, 1.6, 0.0);
        self.world.guards_mut().for_each(|(_, guard)| guard.set_eye(Pose { origin, ..Pose::default() }));
    }

    fn reopened(&self) -> Recording {
        Recording::from_file(&self.recorder.log().to_file()).unwrap()
    }
}

fn texts(history: &History) -> Vec<String> {
    history.marks.iter().map(|(time, event)| history.describe(*time, event)).collect()
}

#[test]
fn a_sighting_gives_its_numbers_and_a_loss_its_reason() {
    let mut scene = Scene::new(1);
    scene.run(1.0);
    let player = scene.player();
    (player.origin, player.light, player.crouching) = (vec3(0.0, 1.6, -7.2), 0.4, true);
    let behind = vec3(0.0, 1.6, 20.0);
    player.points.extend([player.origin, player.origin, player.origin, behind, behind]);
    scene.run(1.0);
    let rate = scene.world.guard(scene.guards[0]).unwrap().track(PLAYER).unwrap().rate;
    scene.player().light = 0.01;
    scene.run(1.0);
    let texts = texts(scene.recorder.history(GUARD).unwrap());
    assert_eq!(texts[0], format!("saw Player at 7.2 m, 3 of 5 points, light 0.4, crouching: {rate:.1} a second"));
    assert_eq!(texts[1..], ["lost Player, last seen 7.2 m away: light 0.01 is too dark at that distance"]);
}

#[test]
fn the_line_of_suspicion_stays_level_until_it_rises() {
    let mut scene = Scene::new(1);
    scene.run(8.0);
    scene.world.guard_mut(scene.guards[0]).unwrap().report(Vec3::X, 40.0, None);
    scene.run(1.0);
    let line = scene.recorder.history(GUARD).unwrap().suspicion(0.0, 9.0);
    assert_eq!(line.iter().map(|(_, value)| *value).collect::<Vec<_>>(), [0.0, 0.0, 40.0, 40.0]);
    assert!((7.8..8.01).contains(&line[1].0) && (8.0..8.21).contains(&line[2].0) && line[3].0 == 9.0, "{line:?}");
}

#[test]
fn the_picture_has_a_cone_that_walls_cut_and_the_target_where_it_was() {
    let mut scene = Scene::new(1);
    scene.player().origin = vec3(2.0, 1.6, -5.0);
    scene.run(2.0);
    scene.player().origin = vec3(1.0, 1.6, -12.0);
    scene.run(2.0);
    let recording = scene.reopened();
    let [before, after] = [1.0, 3.0].map(|time| recording.timeline().picture(GUARD, time).unwrap());
    assert_eq!([before.targets[0].position.z, after.targets[0].position.z], [-5.0, -12.0]);
    assert_eq!(after.sightings[0].describe(after.profile), "does not see Player at 12 m: something is in the way");
    let lost = recording.timeline().guard(GUARD).unwrap().marks.iter().next_back().unwrap().0;
    assert_eq!(recording.timeline().picture(GUARD, lost).unwrap().targets.len(), 1);
    let rim = &before.zones[0];
    assert!(rim.iter().all(|point| (point.y + 10.0).abs() < 1e-3), "{rim:?}");
    assert!(rim[0].distance(Vec2::new(-10.0, -10.0)) < 0.01, "{rim:?}");
    assert!(recording.timeline().picture(GUARD, -1.0).is_none());
}

#[test]
fn a_turned_wall_across_two_tiles_has_only_its_own_outline() {
    let mut scene = Scene::new(1);
    scene.level = Mirror::new(1);
    scene.level.insert(Collider::cuboid(vec3(0.5, 1.5, -5.0), vec3(4.0, 3.0, 1.0)).turned(0.7));
    scene.run(1.0);
    let walls = scene.reopened().timeline().picture(GUARD, 0.9).unwrap().walls;
    let length: f32 = walls.iter().map(|[a, b]| a.distance(*b)).sum();
    assert!((length - 10.0).abs() < 0.01, "{walls:?}");
}

#[test]
fn old_entries_go_and_what_stays_is_whole() {
    let mut scene = Scene::new(20);
    scene.kept_seconds = 15.0;
    for step in 0..3000 {
        scene.shake(step);
        scene.tick(PERIOD);
    }
    let recording = scene.reopened();
    let timeline = recording.timeline();
    assert!((60.0..70.0).contains(&(timeline.end() - timeline.start())), "from {}", timeline.start());
    let picture = timeline.picture(GUARD, timeline.end() - 15.0).unwrap();
    assert!(!picture.walls.is_empty() && picture.others.len() == 19);
}

#[test]
fn memory_is_bounded_and_a_full_log_allocates_nothing_and_fits_a_file() {
    let mut scene = Scene::new(500);
    scene.kept_seconds = f64::INFINITY;
    let mut play = |steps: u32| {
        for step in 0..steps {
            scene.shake(step);
            scene.tick(PERIOD);
            assert!(scene.recorder.log().bytes_held() <= MOST_LOG_BYTES);
        }
    };
    play(2000);
    assert_eq!(allocation_counter::measure(|| play(200)).count_total, 0);
    assert!(scene.recorder.log().end() > 3 * MOST_LOG_BYTES as u64 / 2);
    assert_eq!(scene.reopened().timeline().guards(f64::INFINITY).count(), 500);
}

#[test]
fn a_stream_in_pieces_gives_the_same_as_the_file() {
    let (mut scene, mut cursor, mut streamed) = (Scene::new(40), 0, Recording::default());
    scene.player().origin = vec3(2.0, 1.6, -5.0);
    for step in 0..300 {
        scene.shake(step);
        scene.tick(PERIOD);
        while step % 37 == 3 && cursor < scene.recorder.log().end() {
            streamed.append(&scene.recorder.log().read(&mut cursor, 1)).unwrap();
        }
    }
    let saved_again = Recording::from_file(&streamed.log().to_file()).unwrap();
    let [expected, streamed, saved_again] =
        [scene.reopened(), streamed, saved_again].map(|it| format!("{:?}", it.timeline().guard(GUARD).unwrap()));
    assert!(expected == streamed && expected == saved_again && expected.len() > 10_000);
}

#[test]
fn each_bad_file_has_its_error() {
    let mut scene = Scene::new(1);
    scene.run(1.0);
    let file = scene.recorder.log().to_file();
    let error = |bytes: &[u8]| Recording::from_file(bytes).err();
    assert_eq!(error(&file), None);
    (0..file.len()).for_each(|end| assert_eq!(error(&file[..end]), Some(RecordingError::CutShort(end))));
    for at in 0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 0x10;
        assert!(error(&changed).is_some(), "byte {at}");
    }
    let as_text: Vec<u8> = file.iter().copied().filter(|byte| *byte != b'\r').collect();
    assert_eq!(error(&as_text), Some(RecordingError::Damaged));
    assert_eq!(error(&[&file[..], b"\n"].concat()), Some(RecordingError::Damaged));
    assert_eq!(error(&[&file[..8], &[2], &file[9..]].concat()), Some(RecordingError::Newer(2)));
    assert_eq!(error(br#"{"format": "stealth_kit"}"#), Some(RecordingError::NotARecording));
    assert_eq!(error(&vec![0; MOST_FILE_BYTES as usize + 1]), Some(RecordingError::TooLarge(MOST_FILE_BYTES + 1)));
}

#[test]
fn entries_with_any_numbers_in_them_can_be_shown() {
    let mut scene = Scene::new(2);
    scene.player().origin = vec3(2.0, 1.6, -5.0);
    scene.run(3.0);
    let (entries, mut random, mut shown) =
        (scene.recorder.log().read(&mut 0, usize::MAX), fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let (mut changed, mut recording) = (entries.clone(), Recording::default());
        let end = if random.bool() { 200 } else { changed.len() - 4 };
        let at = random.usize(..end);
        let value = random.choice([f32::NAN, f32::INFINITY, -1e30, 0.0, 1e-40, f32::from_bits(u32::MAX)]).unwrap();
        changed[at..at + 4].copy_from_slice(&value.to_le_bytes());
        _ = recording.append(&changed);
        for (id, history, _) in recording.timeline().guards(2.0) {
            shown += texts(history).len() + history.suspicion(0.0, 3.0).len().min(1);
            assert!(recording.timeline().picture(id, 2.0).is_none_or(|it| it.zones.iter().all(|rim| rim.len() <= 361)));
        }
    }
    assert!(shown > 3000);
}
