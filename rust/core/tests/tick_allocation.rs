//! A tick allocates nothing once its buffers have grown.

#[path = "support/crowd.rs"]
mod crowd;

use stealth_core::hearing::Noise;
use stealth_core::{Id, Vec3};

#[test]
fn a_steady_tick_allocates_nothing() {
    for budget in [None, Some(300)] {
        let mut crowd = crowd::Crowd::new(1, 500, 64, 100);
        crowd.budget = budget;
        let (mut rays, mut events) = (0, 0);
        // Guards turn a full circle in 60 ticks, so they keep spotting and losing the same targets.
        let mut turn_round = || {
            for tick in 0..60 {
                let mut noise = Noise::new(Vec3::X * tick as f32, 20.0, 0.1);
                noise.source = Id(tick);
                crowd.world.emit(noise);
                rays += crowd.tick(if budget.is_some() { 0.0 } else { std::f32::consts::TAU / 60.0 });
                events += crowd.events.len();
            }
        };
        (0..20).for_each(|_| turn_round());
        assert_eq!(allocation_counter::measure(turn_round).count_total, 0, "budget {budget:?}");
        assert!(rays > 10_000 && events > 1000);
    }
}
