//! The mirror's R-trees beside parry's `Bvh`, on the same boxes, with their answers checked against each other.
//!
//! The trees are private to the core, so their files are compiled into this benchmark.

#[path = "../../rust/core/src/occluders/mirror/bounds.rs"]
#[allow(dead_code)]
mod bounds;
#[path = "../../rust/core/src/occluders/mirror/grid.rs"]
#[allow(dead_code)]
mod grid;
#[path = "../../rust/core/src/occluders/mirror/rtree/mod.rs"]
#[allow(dead_code)]
mod rtree;

#[macro_use]
mod index;
mod bvh_grid;
mod level;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use index::{BulkBvh, GrownBvh, Index, OneRTree};
use level::Level;

impl_index_for_grid!(grid::Grid, "grid of R-trees");

/// How many doors move in one tick.
const DOORS: usize = 100;

/// For each query, where its ray ends and how many boxes its region overlaps.
fn answers(index: &impl Index, level: &Level) -> Vec<(f32, usize)> {
    let queries = level.rays.iter().zip(&level.regions);
    queries.map(|(ray, &region)| (index.cast(ray, &level.boxes), index.count(region))).collect()
}

/// Adds the level in steps, and says how long each took.
fn build<I: Index>(level: &Level) -> (I, Vec<Duration>) {
    let mut index = I::empty();
    let steps = level.boxes.chunks(I::STEP).enumerate().map(|(step, boxes)| {
        let start = Instant::now();
        index.add((step * I::STEP) as u32, boxes);
        start.elapsed()
    });
    let times = steps.collect();
    (index, times)
}

/// Each step counts with its best time of three builds, so that a pause of the whole process is not taken for work.
fn longest_step<I: Index>(level: &Level) -> Duration {
    let [a, b, c] = [(); 3].map(|()| build::<I>(level).1);
    (0..a.len()).map(|step| a[step].min(b[step]).min(c[step])).max().unwrap_or_default()
}

fn measure<I: Index>(criterion: &mut Criterion, level: &Level, expected: &[(f32, usize)]) {
    let mut index = build::<I>(level).0;
    let check = |index: &I| assert!(answers(index, level) == expected, "{} is wrong in {}", I::NAME, level.name);
    check(&index);
    let mut group = criterion.benchmark_group(format!("mirror tree, {}", level.name));
    group.sample_size(10).sampling_mode(SamplingMode::Flat).nresamples(2000);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
    let id = |work: &str| BenchmarkId::new(work, I::NAME);

    let mut rays = level.rays.iter().cycle();
    group.bench_function(id("ray"), |run| run.iter(|| rays.next().map(|ray| index.cast(ray, &level.boxes))));
    let mut regions = level.regions.iter().cycle();
    group.bench_function(id("cross-section"), |run| run.iter(|| regions.next().map(|&region| index.count(region))));
    if level.has_doors {
        let doors = (0..DOORS).map(|door| door * level.boxes.len() / DOORS);
        let mut slide = |openness: f32| {
            doors.clone().for_each(|door| index.move_to(door as u32, level.slid(door, black_box(openness))));
        };
        let mut opennesses = (-10..10).map(|tick: i8| f32::from(tick.abs()) / 10.0).cycle();
        group.bench_function(id(&format!("{DOORS} doors")), |run| run.iter(|| opennesses.next().map(&mut slide)));
        slide(0.0);
        check(&index);
    }
    group.bench_function(id("longest build step"), |run| {
        run.iter_custom(|builds| (0..builds).map(|_| longest_step::<I>(level)).sum());
    });
}

fn mirror_tree(criterion: &mut Criterion) {
    for level in [Level::walls(500, 36.0), Level::walls(50_000, 36.0), Level::walls(50_000, 2.0), Level::terrain(160)] {
        let expected = answers(&build::<BulkBvh>(&level).0, &level);
        // The mirror keeps its colliders in a grid of trees, and the triangles of each mesh in one tree.
        if level.has_doors {
            measure::<grid::Grid>(criterion, &level, &expected);
            bvh_grid::measure(criterion, &level, &expected);
        } else {
            measure::<OneRTree>(criterion, &level, &expected);
        }
        measure::<GrownBvh>(criterion, &level, &expected);
        measure::<BulkBvh>(criterion, &level, &expected);
    }
}

criterion_group!(benches, mirror_tree);
criterion_main!(benches);
