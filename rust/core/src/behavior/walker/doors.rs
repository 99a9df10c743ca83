//! Waits at shut doors, and plans round those that it cannot open.

use glam::Vec3;
use smallvec::SmallVec;

use super::blocks::find_way_round;
use super::{Tick, Walker};
use crate::Id;
use crate::behavior::Corner;
use crate::behavior::grid_search::{CORNER_CUT, Rules, Sweeps};
use crate::behavior::navigation::Progress;
use crate::behavior::polyline::{Leg, legs};
use crate::behavior::values::{Timer, is_near};
use crate::door::{Door, Visit};

/// A door is kept open for a guard who is this many metres from it along its way.
const COMING: f32 = 4.0;
/// Metres between a door and the body of a guard who opens it.
const ARM: f32 = 0.4;
/// Seconds beyond its time for which a guard waits for a door that does not open.
const PATIENCE: f32 = 3.0;
/// Seconds before a way round a lock is sought again for the same place.
const RETRY_TIME: f32 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct DoorUse {
    /// How far along its way a door is that it cannot pass yet.
    pub ahead: Option<f32>,
    pub is_waiting: bool,
    waited: Timer,
    /// Where no way round led, with the terrain's version then and the time since.
    failure: Option<(Vec3, Option<u64>, Timer)>,
}

/// How far along the legs, which are the behaviour's own, they lead through the door.
fn crossing(door: &Door, legs: impl Iterator<Item = Leg>, tick: &Tick) -> Option<f32> {
    let (unit, plane) = (tick.settings.unit, tick.settings.space);
    let (threshold, mut walked) = (door.threshold(unit), 0.0);
    legs.into_iter().find_map(|leg| {
        let share = Leg { from: plane.outward(leg.from), to: plane.outward(leg.to) }.crossing(&threshold, unit);
        walked += leg.length();
        share.map(|along| walked - leg.length() + along)
    })
}

/// The first door on a path that the guard cannot open, and how far along the path it is.
fn first_barred(path: &[Corner], tick: &Tick) -> Option<(Door, f32)> {
    let (doorways, plane) = (&tick.resources.doorways, tick.settings.space);
    let mut walked = 0.0;
    legs(path[0].position, path[1..].iter().map(|corner| corner.position), 0.0, f32::MAX).find_map(|leg| {
        let ([from, to], mut first) = ([leg.from, leg.to].map(|end| plane.outward(end)), None::<(Door, f32)>);
        doorways.in_box(from.min(to) - 2.0 * tick.settings.unit, from.max(to) + 2.0 * tick.settings.unit, |at| {
            let door = &doorways.doors[at];
            let along = door.bars(tick.keys).then(|| crossing(door, [leg].into_iter(), tick)).flatten();
            if let Some(along) = along.filter(|along| first.is_none_or(|(_, known)| walked + along < known)) {
                first = Some((*door, walked + along));
            }
        });
        walked += leg.length();
        first
    })
}

impl Walker {
    pub(crate) fn waits_for_door(&self) -> bool {
        self.live.door.is_waiting
    }

    /// Tells the doors near it what it wants, and decides whether to stand for one.
    pub(super) fn use_doors(&mut self, tick: &mut Tick) {
        let before = self.live.door;
        self.live.door = DoorUse { failure: before.failure, ..DoorUse::default() };
        if tick.resources.doorways.doors.is_empty() {
            return;
        }
        let (unit, here) = (tick.settings.unit, tick.settings.space.outward(self.ground()));
        let far = COMING * unit + self.braking_distance(tick);
        let mut near = SmallVec::<[usize; 8]>::new();
        tick.resources.doorways.in_box(here - far, here + far, |at| near.push(at));
        near.sort_unstable();
        for at in near {
            let door = tick.resources.doorways.doors[at];
            let offset = door.frame.position - here;
            if offset.length() < far + door.settings.width && offset.y.abs() < 2.0 * unit {
                let visit = self.visit(at, &door, far, before, tick);
                tick.resources.doorways.visits.push(visit);
            }
        }
        if before.ahead.is_some() && self.live.door.ahead.is_none() {
            (self.checked, self.live.clear) = (0.0, None);
        }
    }

    fn visit(&mut self, at: usize, door: &Door, far: f32, before: DoorUse, tick: &mut Tick) -> Visit {
        let (unit, here) = (tick.settings.unit, tick.settings.space.outward(self.ground()));
        let is_going = self.is_under_way() || self.is_stepping_aside();
        let along = is_going.then(|| crossing(door, self.legs(0.0, far), tick)).flatten();
        let mut is_opening = false;
        if let Some(along) = along.filter(|_| !door.is_passable(tick.is_hurried)) {
            let stand = tick.body.radius + ARM * unit + door.room_for_leaf(here) + self.braking_distance(tick);
            let is_there = along <= stand + if before.is_waiting { 0.5 * unit } else { 0.0 };
            let own = &mut self.live.door;
            own.ahead = Some(own.ahead.map_or(along, |other| other.min(along)));
            if is_there {
                own.waited = Timer::at(before.waited.seconds() + tick.delta);
                own.is_waiting |= own.waited.seconds() < door.settings.open_time + PATIENCE;
            }
            let has_stopped = own.is_waiting && is_there && self.velocity.length() < 0.5 * unit;
            is_opening = has_stopped || tick.is_hurried && along <= stand + unit;
            if door.bars(tick.keys) {
                self.turn_back();
            }
        }
        let is_held = self.stall.lasts(0.4) && self.live.avoidance.held_by.is_none();
        Visit {
            door: at,
            guard: tick.key,
            body: tick.build.id,
            position: here,
            radius: tick.body.radius,
            is_coming: along.is_some() || self.is_under_way() && self.live.yielding.is_some(),
            is_opening: is_opening && door.has_access(tick.keys),
            has_access: door.has_access(tick.keys),
            is_hurried: tick.is_hurried,
            is_stuck: is_held || self.progress == Progress::Blocked,
        }
    }

    /// Its way leads through a door that has been locked meanwhile.
    fn turn_back(&mut self) {
        if self.is_on_link() {
            self.path.clear();
        }
        if self.is_stepping_aside() {
            self.live.yielding = None;
        }
        self.drop_path();
    }

    /// Leads a path round the doors that it cannot open. False if the crowd has no time for that on this tick.
    pub(super) fn go_round_locks(&mut self, path: &mut Vec<Corner>, tick: &mut Tick) -> bool {
        if tick.resources.doorways.version == 0 || !tick.has_plane() || first_barred(path, tick).is_none() {
            return true;
        }
        let (start, end, unit) = (path[0].position, path[path.len() - 1].position, tick.settings.unit);
        let has_failed = self.live.door.failure.is_some_and(|(place, version, age)| {
            version == self.live.version && age.seconds() < RETRY_TIME && is_near(place, end, 2.0 * unit, unit)
        });
        if has_failed || !tick.resources.may_search() {
            return has_failed;
        }
        let (step, inset) = (0.5 * unit, tick.inset(start));
        let sweeps = Sweeps::Nowhere;
        let rules = Rules {
            unit,
            step,
            range: f32::MAX,
            most_nodes: 8000,
            inset,
            sweeps,
            uses_links: true,
            corner_cut: CORNER_CUT,
        };
        tick.resources.grid.circles.clear();
        if !find_way_round(path, &rules, tick) {
            self.live.door.failure = Some((end, self.live.version, Timer::default()));
        }
        true
    }

    pub(super) fn age_door_failure(&mut self, delta: f32) {
        self.live.door.failure.iter_mut().for_each(|(_, _, age)| _ = age.run(delta));
    }
}

/// Ends a path before the first door that the guard cannot open, and gives that door.
pub(super) fn stop_at_lock(path: &mut Vec<Corner>, tick: &Tick) -> Option<Id> {
    let (door, along) = (tick.resources.doorways.version != 0).then(|| first_barred(path, tick))??;
    let kept = along - tick.body.radius - ARM * tick.settings.unit;
    let way = || legs(path[0].position, path[1..].iter().map(|corner| corner.position), 0.0, kept);
    let (count, end) = (way().count(), way().last().map(|leg| leg.to));
    path.truncate(count + 1);
    match (end, path.last_mut()) {
        (Some(_), Some(last)) if last.link => _ = path.pop(),
        (Some(end), Some(last)) => last.position = end,
        _ => {}
    }
    path.extend((path.len() == 1).then(|| path[0]));
    Some(door.id)
}
