//! The core's tick with no engine, beside a plain loop over every guard and target.

#[path = "../rust/core/tests/support/crowd.rs"]
mod crowd;

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use crowd::Crowd;
use stealth_core::Workers;
use stealth_core::occluders::Ray;

/// Asks about every sight point, with no index, and keeps no memory or meter.
fn plain_loop(crowd: &Crowd) -> usize {
    let mut visible = 0;
    for (_, guard) in crowd.world.guards() {
        let (eye, filter) = (guard.eye(), guard.settings().filter(false));
        for &to in crowd.world.targets().iter().flat_map(|target| &target.points) {
            let is_seen =
                guard.view().contains(&eye, to) && !crowd.mirror.blocks(&Ray { from: eye.origin, to, filter }).found;
            visible += usize::from(is_seen);
        }
    }
    visible
}

fn tick(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    group.sample_size(20).measurement_time(std::time::Duration::from_secs(2));
    group.warm_up_time(std::time::Duration::from_millis(500));
    for (guards, targets) in [(1000, 4), (1000, 64), (10_000, 4)] {
        let size = format!("{guards} guards, {targets} targets");
        let mut crowd = Crowd::new(1, guards, targets, 100);
        group.throughput(Throughput::Elements(guards as u64));
        group.bench_function(BenchmarkId::new("plain loop", &size), |run| run.iter(|| plain_loop(black_box(&crowd))));
        for (name, threads) in [("one thread", 1), ("all threads", 0)] {
            crowd.workers = Workers::new(threads);
            group.bench_function(BenchmarkId::new(name, &size), |run| run.iter(|| crowd.tick(0.001)));
        }
    }
}

criterion_group!(benches, tick);
criterion_main!(benches);
