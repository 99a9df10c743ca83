//! Seeded properties of the whole tick.

#[path = "support/crowd.rs"]
mod crowd;

use std::collections::HashSet;

use crowd::{Crowd, Event};
use fastrand::Rng;
use stealth_core::guard::{SightNotice, Status};
use stealth_core::occluders::Ray;
use stealth_core::{Guard, GuardId, Id, Target, Vec3, Workers};

/// The rule of sight by trigonometry, with no index and no shortcut. `None` within rounding of a zone's edge.
fn is_in_view(guard: &Guard, point: Vec3) -> Option<bool> {
    let (eye, view) = (guard.eye(), guard.view());
    let offset = point - eye.origin;
    let local = Vec3::new(offset.dot(eye.right()), offset.dot(eye.up), offset.dot(eye.forward));
    let margins = view.zones().iter().map(|zone| {
        let by_angle = if zone.half_vertical() == 0.0 {
            zone.half_angle() - offset.angle_between(eye.forward)
        } else {
            let vertical = local.y.abs().atan2(local.x.hypot(local.z));
            (zone.half_angle() - local.x.abs().atan2(local.z)).min(zone.half_vertical() - vertical)
        };
        by_angle.min(zone.distance() - offset.length())
    });
    let margin = margins.fold(view.close_distance() - offset.length(), f32::max);
    (margin.abs() > 2e-3).then_some(margin > 0.0)
}

fn seen_pairs(crowd: &Crowd) -> Vec<(GuardId, Id)> {
    crowd.world.guards().flat_map(|(id, guard)| guard.tracks().map(move |track| (id, track.target))).collect()
}

#[test]
fn culling_agrees_with_brute_force() {
    let mut sightings = 0;
    for (seed, targets) in (0..24).zip([3, 31, 32, 400].into_iter().cycle()) {
        let mut crowd = Crowd::new(seed, 100, targets, 0);
        // One that has fallen out of the level must not upset the index.
        crowd.world.add_target(Target::new(Id(9999), Vec3::splat(-1e9)));
        (0..2).for_each(|_| _ = crowd.tick(0.0));
        for (_, guard) in crowd.world.guards() {
            for target in crowd.world.targets().iter().filter(|target| !target.points.is_empty()) {
                let inside: Option<Vec<bool>> = target.points.iter().map(|point| is_in_view(guard, *point)).collect();
                let Some(inside) = inside else { continue };
                let expected = inside.iter().filter(|inside| **inside).count() as f32 / inside.len() as f32;
                assert_eq!(guard.track(target.id()).map_or(0.0, |track| track.exposure), expected, "seed {seed}");
                sightings += usize::from(expected > 0.0);
            }
        }
    }
    assert!(sightings > 10_000);
}

#[test]
fn nothing_is_seen_through_a_wall() {
    let mut crowd = Crowd::new(1, 200, 100, 150);
    (0..2).for_each(|_| _ = crowd.tick(0.0));
    let pairs = seen_pairs(&crowd);
    for (guard, target) in &pairs {
        let guard = crowd.world.guard(*guard).unwrap();
        let (from, filter) = (guard.eye().origin, guard.settings().filter(false));
        let is_clear = |to: &Vec3| !crowd.mirror.blocks(&Ray { from, to: to.move_towards(from, 0.02), filter }).found;
        assert!(crowd.world.target(*target).unwrap().points.iter().any(is_clear));
    }
    assert!(pairs.len() > 100);
}

#[test]
fn events_are_the_same_at_any_thread_count() {
    let run = |threads| {
        let mut crowd = Crowd::new(2, 1000, 60, 100);
        crowd.workers = Workers::new(threads);
        let events: Vec<Vec<Event>> = (0..30).map(|_| (crowd.tick(0.1), crowd.events.clone()).1).collect();
        assert_eq!(crowd.workers.started(), threads - 1);
        events
    };
    let alone = run(1);
    assert!(alone.iter().map(Vec::len).sum::<usize>() > 10_000);
    assert!(alone == run(2) && alone == run(5));
}

#[test]
fn any_budget_is_kept_and_starves_nobody() {
    let mut free = Crowd::new(3, 40, 60, 0);
    (0..2).for_each(|_| _ = free.tick(0.0));
    for budget in [1, 2, 7, 50, 400] {
        let mut crowd = Crowd::new(3, 40, 60, 0);
        crowd.budget = Some(budget);
        for _ in 0..20_000 / budget {
            assert!(crowd.tick(0.0) <= budget);
            assert!(!crowd.events.iter().any(|event| matches!(event, Event::Sight(_, SightNotice::Lost { .. }))));
        }
        assert_eq!(seen_pairs(&crowd), seen_pairs(&free), "budget {budget}");
    }
}

#[test]
fn under_a_budget_suspicion_is_late_but_rises_at_the_same_rate() {
    let gains = [None, Some(40)].map(|budget| {
        let mut crowd = Crowd::new(4, 40, 8, 0);
        crowd.budget = budget;
        crowd.world.guards_mut().for_each(|(_, guard)| {
            guard.configure(|settings| {
                (settings.detection_rate, settings.proximity_rate) = (5.0, 5.0);
            })
        });
        let mut after = |ticks| {
            (0..ticks).for_each(|_| _ = crowd.tick(0.0));
            crowd.world.guards().map(|(_, guard)| guard.meter().unwrap().suspicion()).sum::<f64>()
        };
        let before = after(60);
        after(60) - before
    });
    assert!(gains[0] > 10.0 && (gains[0] - gains[1]).abs() < 1e-5, "{gains:?}");
}

#[test]
fn a_budget_below_a_targets_sight_points_leaves_its_exposure() {
    let exposures = [None, Some(1)].map(|budget| {
        let mut crowd = Crowd::new(4, 40, 8, 0);
        crowd.budget = budget;
        (0..1000).for_each(|_| _ = crowd.tick(0.0));
        crowd.world.guards().flat_map(|(_, guard)| guard.tracks().map(|track| track.exposure)).collect::<Vec<_>>()
    });
    assert!(!exposures[0].is_empty() && exposures[0] == exposures[1]);
}

#[test]
fn spotted_and_lost_pair_up_whatever_happens() {
    let (mut crowd, mut random) = (Crowd::new(5, 60, 30, 20), Rng::with_seed(5));
    let guards: Vec<GuardId> = crowd.world.guards().map(|(id, _)| id).collect();
    let (mut open, mut count) = (HashSet::new(), 0);
    for tick in 0..1500 {
        let (guard, target) = (guards[random.usize(..guards.len())], Id(random.u64(1..=30)));
        let status = [Status::Active, Status::Active, Status::Paused, Status::Off][random.usize(..4)];
        match random.u8(..7) {
            _ if tick == 1499 => crowd.world.guards_mut().for_each(|(_, guard)| guard.set_status(Status::Off)),
            0 => crowd.world.remove_target(target),
            1 | 2 => crowd.world.add_target(Target::new(target, crowd::spot(&mut random, 60.0))),
            3 => crowd.world.target_mut(target).into_iter().for_each(|target| target.present ^= true),
            4 => crowd.world.reset_guard(guard),
            5 => crowd.world.guard_mut(guard).unwrap().set_status(status),
            _ => crowd.world.guard_mut(guard).unwrap().configure(|settings| {
                (settings.lose_delay, settings.update_interval) = (random.f32(), random.f32() * 0.3);
            }),
        }
        crowd.tick(0.05);
        for event in &crowd.events {
            match *event {
                Event::Sight(guard, SightNotice::Spotted(target)) => assert!(open.insert((guard, target))),
                Event::Sight(guard, SightNotice::Lost { target, .. }) => assert!(open.remove(&(guard, target))),
                Event::Meter(..) => continue,
            }
            count += 1;
        }
    }
    assert!(open.is_empty() && count > 500, "{} unpaired of {count}", open.len());
}
