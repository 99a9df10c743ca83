//! Code that uses the names of release 0.1 still compiles and runs.
#![allow(deprecated)]

use stealth_core::behavior::Space::Side;
use stealth_core::behavior::{Rehearsal, Settings, Space, Tidings};
use stealth_core::{Vec3, cone, level};

use crate::rig::*;

#[test]
fn the_names_of_the_first_release_still_work() {
    assert_eq!(Side.inward(Vec3::Z), Vec3::NEG_Y);
    let mut rehearsal = Rehearsal::new(Settings::new(Space::Solid, 1.0), route(&[(9.0, 1.0)]), at(1.0, 1.0), Vec3::X);
    let mut open = Level::open(12);
    assert!((0..40).any(|_| rehearsal.advance(0.25, &mut open).0.x > 8.0));

    let mut rig = Rig::new(open, at(1.0, 1.0));
    let tidings: Option<Tidings> = rig.behavior(0).take_call(&Default::default());
    assert_eq!(tidings, None);

    let _: cone::InstantLook = cone::Glance::default();
    let _: level::SceneryHit = level::Strike { distance: 1.0, normal: Vec3::Y, owner: 0 };
}

#[test]
fn a_meter_takes_a_stimulus() {
    let mut meter = stealth_core::suspicion::Meter::default();
    meter.tick(1.0, stealth_core::suspicion::Stimulus { rate: 30.0, within_reach: false });
    assert_eq!(meter.suspicion(), 30.0);
}
