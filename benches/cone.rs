//! One turning cone with no engine: a volume with and without `adaptive`, and a fan on terrain.

#[path = "../rust/core/tests/cone/rig.rs"]
#[allow(dead_code)]
mod rig;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use rig::{EYE, Rig};
use stealth_core::Vec3;
use stealth_core::cone::{Settings, Shape};
use stealth_core::glam::{EulerRot, Quat};
use stealth_core::sight::{View, Zone};

fn measure(criterion: &mut Criterion, name: &str, mut rig: Rig, origin: Vec3, pitch: f32) {
    let mut eyes = (0..60).map(|step| Quat::from_euler(EulerRot::YXZ, step as f32 / 10.0, pitch, 0.0)).cycle();
    let mut look = || eyes.next().map(|rotation| rig.look(rig::turned(origin, rotation)));
    (0..300).for_each(|_| _ = look());
    criterion.bench_function(name, |run| run.iter(&mut look));
}

fn volume(criterion: &mut Criterion) {
    let mut level = rig::scattered(&mut fastrand::Rng::with_seed(1));
    level.push(rig::ground());
    for (name, adaptive) in [("volume/plain", false), ("volume/adaptive", true)] {
        let settings = Settings { shape: Shape::Volume, adaptive, ..rig::on_layers(3) };
        measure(criterion, name, Rig::new(&level, 3, &rig::plain_view(), settings), Vec3::Y * 4.0, -0.5);
    }
}

fn terrain(criterion: &mut Criterion) {
    let level = [rig::hills(1024)];
    for distance in [15.0, 500.0] {
        let view = View::new([Zone::new(distance, 90.0, 0.0, 1.0)], 0.0);
        for (method, mirrored) in [("rays", 0), ("mirror", 1)] {
            let rig = Rig::new(&level, mirrored, &view, Settings::default());
            measure(criterion, &format!("terrain/{distance} m/{method}"), rig, EYE, 0.0);
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = volume, terrain
}
criterion_main!(benches);
