//! Lockers and the like, as searchers know them.

use glam::Vec3;

use crate::behavior::{Behavior, BehaviorKey};
use crate::grid::Grid;
use crate::{Guard, Id};

/// Somebody who leaves a spot stands this many metres in front of it.
const EXIT: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HidingSpot {
    pub id: Id,
    pub position: Vec3,
    /// A unit vector along the ground, toward the side that it opens to.
    pub front: Vec3,
    /// How likely a search that passes it is to check it.
    pub check_chance: f32,
}

impl HidingSpot {
    pub fn exit(&self, unit: f32) -> Vec3 {
        self.position + self.front * EXIT * unit
    }

    /// The target has gone in. A guard that saw that, and did not take it for innocent, comes to pull it out.
    pub fn show_entry(&self, target: Id, guard: &mut Guard, behavior: Option<&mut Behavior>, unit: f32) {
        let is_witness = guard.is_active() && guard.track(target).is_some_and(|it| it.rate > 0.0 || !it.in_sight());
        guard.lose_sight(|other| other == target);
        if is_witness {
            let sure = guard.meter().map_or(0.0, |meter| meter.settings().rise[1] + 1e-9);
            guard.report(self.exit(unit), (sure - guard.suspicion_toward(Some(target))).max(0.0), Some(target));
            behavior.into_iter().for_each(|behavior| behavior.witness(self, guard.meter().is_some()));
        }
    }
}

/// The spots of one world on a tick.
#[derive(Default)]
pub struct HidingSpots {
    spots: Vec<HidingSpot>,
    /// Each guard that looked into one on the last tick, with that one.
    pub checked: Vec<(BehaviorKey, Id)>,
    grid: Grid,
}

impl std::fmt::Debug for HidingSpots {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.spots.fmt(formatter)
    }
}

impl HidingSpots {
    /// Replaces the spots, for about that many guards.
    pub fn fill(&mut self, spots: impl Iterator<Item = HidingSpot>, guards: usize) {
        self.spots.clear();
        self.spots.extend(spots);
        self.checked.clear();
        self.grid.rebuild(self.spots.iter().enumerate().map(|(at, spot)| (at, spot.position, 0.0)), guards);
    }

    pub fn is_empty(&self) -> bool {
        self.spots.is_empty()
    }

    /// The nearest to a point of those within `reach` that pass the test.
    pub(crate) fn nearest(
        &self,
        to: Vec3,
        reach: f32,
        mut test: impl FnMut(&HidingSpot) -> bool,
    ) -> Option<HidingSpot> {
        let mut best = (reach, usize::MAX);
        self.grid.in_box(to - reach, to + reach, |at| {
            let own = (self.spots[at].position.distance(to), at);
            if own < best && test(&self.spots[at]) {
                best = own;
            }
        });
        self.spots.get(best.1).copied()
    }
}
