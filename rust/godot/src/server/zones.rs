//! Follows a guard's `extra_zones`, whose array and resources both change without telling the guard.

use std::sync::atomic::{AtomicU32, Ordering};

use godot::builtin::AnyArray;
use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::sight::{View, Zone};

pub const MOST_ZONES: usize = 16;

static REVISION: AtomicU32 = AtomicU32::new(0);

/// Tells guards that a zone resource has changed.
pub fn touch() {
    REVISION.fetch_add(1, Ordering::Relaxed);
}

/// The view with the zones of `extra` after its main one. Empty slots are passed over.
pub fn view_with(view: &View, extra: &AnyArray) -> View {
    let resources = extra.iter_shared().take(MOST_ZONES).filter_map(|zone| zone.try_to::<Gd<Resource>>().ok());
    let zones = resources.filter(|zone| zone.is_class("StealthVisionZone")).map(|zone| {
        let read = |name: &str| zone.get(name).try_to::<f32>().unwrap_or_default();
        Zone::new(read("distance"), read("angle"), read("vertical_angle"), read("sensitivity"))
    });
    View::new(view.zones().iter().copied().take(1).chain(zones), view.close_distance())
}

/// The array of a guard that has zones, or whose array a script has got hold of.
pub(super) struct Watch {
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
