//! Follows a guard's `extra_zones`, whose array and resources both change without telling the guard.
//!
//! A zone resource may have a script, so it is never read. It pushes its values to a table here, from any thread.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::builtin::AnyArray;
use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::sight::{View, Zone};

use crate::engine::mutex::lock;

pub const MOST_ZONES: usize = 16;

/// The settings of a `StealthVisionZone`.
#[derive(Clone, Copy)]
pub struct ZoneValues {
    pub distance: f64,
    pub angle: f64,
    pub vertical_angle: f64,
    pub sensitivity: f64,
}

impl ZoneValues {
    pub const DEFAULT: ZoneValues = ZoneValues { distance: 10.0, angle: 180.0, vertical_angle: 0.0, sensitivity: 1.0 };
}

/// The resources that have had a value set.
static VALUES: Mutex<BTreeMap<InstanceId, ZoneValues>> = Mutex::new(BTreeMap::new());
static REVISION: AtomicU32 = AtomicU32::new(0);

/// Guards take the values over at the next tick.
pub fn set(zone: InstanceId, values: ZoneValues) {
    lock(&VALUES).insert(zone, values);
    REVISION.fetch_add(1, Ordering::Relaxed);
}

pub fn remove(zone: InstanceId) {
    lock(&VALUES).remove(&zone);
}

/// The values of the zones that count. Empty slots are passed over.
pub fn values_in(extra: &AnyArray) -> impl Iterator<Item = ZoneValues> {
    members(extra)
        .take(MOST_ZONES)
        .flatten()
        .map(|zone| lock(&VALUES).get(&zone).copied().unwrap_or(ZoneValues::DEFAULT))
}

/// The view with the zones of `extra` after its main one.
pub fn view_with(view: &View, extra: &AnyArray) -> View {
    let zones = values_in(extra).map(|ZoneValues { distance, angle, vertical_angle, sensitivity }| {
        Zone::new(distance as f32, angle as f32, vertical_angle as f32, sensitivity as f32)
    });
    View::new(view.zones().iter().copied().take(1).chain(zones), view.close_distance())
}

/// The array of a guard that has zones, or whose array a script has got hold of.
pub struct Watch {
    pub array: AnyArray,
    members: SmallVec<[Option<InstanceId>; 2]>,
    revision: u32,
}

impl Watch {
    pub fn new(array: AnyArray) -> Watch {
        Watch { members: members(&array).collect(), revision: REVISION.load(Ordering::Relaxed), array }
    }

    /// Whether anything has changed since the last call.
    pub fn poll(&mut self) -> bool {
        let same =
            self.revision == REVISION.load(Ordering::Relaxed) && members(&self.array).eq(self.members.iter().copied());
        if !same {
            *self = Watch::new(self.array.clone());
        }
        !same
    }
}

fn members(array: &AnyArray) -> impl Iterator<Item = Option<InstanceId>> {
    array.iter_shared().take(MOST_ZONES + 1).map(|zone| zone.object_id())
}
