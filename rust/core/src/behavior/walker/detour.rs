//! Short ways round what the navigation mesh does not know: crates, door leaves and standing guards.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::{Tick, Walker};
use crate::behavior::Corner;
use crate::behavior::agents::Activity;
use crate::behavior::grid_search::{CORNER_CUT, Rules, Sweeps, reaches};
use crate::behavior::level::Level;
use crate::behavior::polyline::{Leg, legs};
use crate::behavior::values::level;

/// How far from the guard a detour may lead, in metres: round things, and round guards.
const RANGE: f32 = 4.5;
const RANGE_AMONG_GUARDS: f32 = 8.0;
/// Metres that a detour leaves between two bodies.
pub(super) const GAP: f32 = 0.1;
/// How far ahead it looks for guards that stand, in metres.
const LOOK_AHEAD: f32 = 2.0;
/// So many detours from one place lead nowhere.
const MOST_TRIES: u8 = 8;
/// How far from a destination that is taken a guard may stand and have arrived, in metres.
const BESIDE: f32 = 2.5;

/// What a detour goes round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstruction {
    Collider,
    Guards,
    /// Something right ahead that only the physics move has met.
    Snag,
}

/// Makes the grid search keep clear of those near a place whose activity counts.
pub(super) fn add_circles(place: Vec3, reach: f32, tick: &mut Tick, counts: impl Fn(Activity) -> bool) {
    let (resources, room) = (&mut *tick.resources, tick.body.radius + GAP * tick.settings.unit);
    resources.agents.near(tick.key, place, reach, tick.walking.avoidance_layers, |other| {
        let circle = (other.body.position.with_y(place.y), other.body.radius + room);
        resources.grid.circles.extend(counts(other.activity).then_some(circle));
    });
}

/// The node of the last search to stand on, if others stand where a way ends. It leaves the way free for those behind.
fn place_beside(way: &[Leg], tick: &mut Tick) -> Option<usize> {
    let (end, radius, unit) = (way.last()?.to, tick.body.radius, tick.settings.unit);
    let (mut others, mut is_taken) = (0.0f32, false);
    tick.resources.agents.near(tick.key, end, BESIDE * unit, tick.walking.avoidance_layers, |other| {
        if matches!(other.activity, Activity::Standing | Activity::Blocked) {
            others += 1.0;
            is_taken |= level(other.body.position - end).length() < radius + other.body.radius + (GAP + 0.3) * unit;
        }
    });
    let shift = is_taken.then(|| toward_room(end, unit, tick.level) * (0.5 * others).min(2.5))?;
    let is_on_way = |place| way.iter().any(|leg| leg.passes(place, 2.0 * radius, unit));
    let grid = &tick.resources.grid;
    let node = grid
        .best(|place, walked| place.distance(end + shift) + 0.05 * walked + 0.8 * unit * f32::from(is_on_way(place)));
    let left = Leg { from: grid.position(node), to: end };
    (left.length() < BESIDE * unit + shift.length() && reaches(tick.level, left, unit)).then_some(node)
}

/// From a place to the middle of the room round it. A group that gathers there leaves a doorway behind it free.
fn toward_room(place: Vec3, unit: f32, terrain: &mut dyn Level) -> Vec3 {
    let ways = (0..12).map(|hour| Quat::from_rotation_y(hour as f32 * TAU / 12.0) * Vec3::X * 1.4 * BESIDE * unit);
    ways.map(|way| level(terrain.walk(place, place + way) - place)).sum::<Vec3>() / 12.0
}

impl Walker {
    pub(super) fn local_rules(&self, range: f32, sweeps: Sweeps<'static>, tick: &mut Tick) -> Rules<'static> {
        let unit = tick.settings.unit;
        let step = (0.8 * tick.build.width).clamp(0.2 * unit, 0.4 * unit);
        let inset = tick.inset(self.ground());
        Rules {
            unit,
            step,
            range: range * unit,
            most_nodes: 2500,
            inset,
            sweeps,
            uses_links: false,
            corner_cut: CORNER_CUT,
        }
    }

    /// Goes round those who stand on the way ahead.
    pub(super) fn go_round_guards(&mut self, tick: &mut Tick) {
        let unit = tick.settings.unit;
        let walked: f32 = self.legs(0.0, f32::MAX).take(4).map(|leg| leg.length()).sum();
        let stop = if self.path.len() <= 4 && self.rejoin.is_none() { tick.settings.stop_distance } else { 0.0 };
        let far = (walked - stop).min(LOOK_AHEAD * unit);
        let in_the_way = tick.resources.neighbors.iter().filter(|other| other.activity.stands()).find(|other| {
            let (place, apart) = (other.body.position, level(other.body.position - self.position).length());
            let room = (tick.body.radius + other.body.radius + 0.02 * unit).min(0.98 * apart);
            self.legs(0.0, far).any(|leg| leg.gap(place) < room)
        });
        let Some(place) = in_the_way.map(|other| other.body.position) else { return };
        if self.live.impasse.is_none_or(|known| level(known - place).length() > unit) {
            self.take_detour(level(place - self.position).length(), Obstruction::Guards, tick);
        }
    }

    /// Leaves the path before something that lies `distance` along it, and comes back to it beyond. False if the
    /// crowd has no time for that on this tick.
    pub(super) fn take_detour(&mut self, distance: f32, what: Obstruction, tick: &mut Tick) -> bool {
        if !tick.resources.may_search() {
            return false;
        }
        let (unit, here) = (tick.settings.unit, self.ground());
        let (first, tries) = self.live.detours;
        self.live.detours =
            if first.distance(here) < 1.5 * unit { (first, tries.saturating_add(1)) } else { (here, 1) };
        let is_found = self.live.detours.1 <= MOST_TRIES && self.find_detour(distance, what, tick).is_some();
        let reached =
            self.legs(0.0, distance + if what == Obstruction::Guards { 0.0 } else { tick.build.width }).last();
        self.live.impasse = reached.map(|leg| leg.to).filter(|_| !is_found);
        true
    }

    fn find_detour(&mut self, distance: f32, what: Obstruction, tick: &mut Tick) -> Option<()> {
        let unit = tick.settings.unit;
        let start = tick.level.nearest(self.ground(), unit)?;
        let mut rules = match what {
            Obstruction::Collider | Obstruction::Snag => self.local_rules(RANGE, Sweeps::Everywhere, tick),
            Obstruction::Guards => self.local_rules(RANGE_AMONG_GUARDS, Sweeps::Nowhere, tick),
        };
        // A gap may lie between the grid's points, so every other try looks more closely and less far.
        if what == Obstruction::Collider && self.live.detours.1.is_multiple_of(2) && self.stall.lasts(0.0) {
            (rules.step, rules.range) = (0.4 * rules.step, 0.4 * rules.range);
        }
        let on_ground = self.path.iter().rev().take_while(|corner| !corner.link).take(12);
        let whole: SmallVec<[Leg; 12]> = legs(start, on_ground.map(|it| it.position), 0.0, f32::MAX).collect();
        // Each try gives a snag a wider berth.
        let berth = if what == Obstruction::Snag { 0.25 * unit * f32::from(self.live.detours.1) } else { 0.0 };
        let beyond = distance + 2.0 * berth + tick.body.radius + 2.0 * rules.step;
        let (last, is_end) = (whole.last()?.to, whole.len() == self.path.len());
        let onward = |near: f32, far: f32| legs(start, whole.iter().map(|leg| leg.to), near, far);
        let aim = onward(0.0, beyond + 0.5 * unit).last()?.to;
        let rest: SmallVec<[Leg; 12]> = onward(beyond, f32::MAX).collect();
        let stop = if is_end { 0.8 * tick.settings.stop_distance } else { 0.0 }.max(0.75 * rules.step);
        // The leg on which a place lies, counted from the last.
        let joins = |place: Vec3| {
            let on_leg = rest.iter().rev().position(|leg| leg.passes(place, 0.75 * rules.step, unit));
            on_leg.or(Leg { from: last, to: last }.passes(place, stop, unit).then_some(0))
        };

        tick.resources.grid.circles.clear();
        add_circles(start, rules.range, tick, Activity::stands);
        let grid = &mut tick.resources.grid;
        grid.circles.extend((berth > 0.0).then(|| (start + whole[0].direction() * berth, berth)));
        let found = grid.run(start, &rules, tick.level, |place| place.distance(aim), |place| joins(place).is_some());
        let kept = if let Some(node) = found {
            let kept = self.path.len() - whole.len() + joins(grid.position(node))?;
            grid.trace(node, Some(self.path[kept].position), &rules, tick.level);
            kept
        } else {
            let node = (is_end && what != Obstruction::Snag).then(|| place_beside(&whole, tick))??;
            let grid = &mut tick.resources.grid;
            grid.trace(node, None, &rules, tick.level);
            grid.way.extend(grid.way.is_empty().then_some(Corner::from(start)));
            0
        };
        self.path.truncate(kept);
        self.path.extend(tick.resources.grid.way.iter().rev());
        self.begin_path();
        (self.from, self.rejoin) = (start, Some(kept + 1).filter(|rest| *rest < self.path.len()));
        Some(())
    }
}
