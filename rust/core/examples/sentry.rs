//! A sentry watches an intruder step out from behind a wall. It needs no engine.

use stealth_core::glam::vec3;
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Mirror, Open};
use stealth_core::sight::Surroundings;
use stealth_core::suspicion::{Meter, MeterNotice};
use stealth_core::{Guard, Id, Pose, Target, World};

const DELTA: f32 = 1.0 / 60.0;
const INTRUDER: Id = Id(1);

fn main() {
    let mut walls = Mirror::new(1);
    walls.insert(Collider::cuboid(vec3(-2.0, 1.5, -4.0), vec3(3.0, 3.0, 0.4)));

    let mut sentry = Guard::default();
    sentry.set_eye(Pose { origin: vec3(0.0, 1.6, 0.0), ..Pose::default() });
    sentry.replace_meter(Some(Meter::default()));

    let mut world = World::default();
    world.add_guard(sentry);
    world.add_target(Target::new(INTRUDER, vec3(-3.0, 1.0, -6.0)));

    for tick in 0..360 {
        world.targets_mut().for_each(|intruder| intruder.origin.x += DELTA);
        world.guards_mut().for_each(|(_, guard)| _ = guard.advance(DELTA));

        let mut nothing_else = Open;
        let mut around = Surroundings::new(&mut nothing_else);
        around.mirror = Some(&walls);
        world.look(DELTA, &mut around);

        let time = tick as f32 * DELTA;
        world.integrate(DELTA.into(), |_, guard| {
            while let Some(notice) = guard.next_sight_notice() {
                println!("{time:.2} s: {notice:?}");
            }
            while let Some(notice) = guard.meter_mut().and_then(|meter| meter.next_notice(false)) {
                if !matches!(notice, MeterNotice::Suspicion(_)) {
                    println!("{time:.2} s: {notice:?}");
                }
            }
        });
    }
}
