//! Tells when a corner is passed and when a trip is over.

use glam::Vec3;

use super::{Tick, Walker};
use crate::behavior::agents::Activity;
use crate::behavior::navigation::{Navigation, Progress};
use crate::behavior::values::{is_near, level};
use crate::behavior::{Corner, Event, Settings};

/// A move of more metres than this in one tick is a teleport.
const JUMP: f32 = 3.0;

/// Seconds without headway after which a trip has failed: when the body touches something; when it does not, and may
/// be waiting for its animation; and in a queue, whose head will get through or fail first.
const PATIENCE: [f32; 3] = [1.6, 2.6, 12.0];
/// Seconds for which it waits beside its destination for another guard to move on from there.
const WAIT_FOR_PLACE: f32 = 4.0;

impl Walker {
    /// Takes note of where the last step led. It comes before the state's tick, so that a state can start its next
    /// trip on the tick of arrival and the velocity never drops out.
    pub(in crate::behavior) fn observe(&mut self, tick: &mut Tick) {
        let (body, unit) = (tick.body, tick.settings.unit);
        let before = std::mem::replace(&mut self.position, body.position);
        // A body that shows the nearest of a few directions does not hold up the turn between them.
        let is_snapped = || tick.walking.snap(self.facing, body.facing).dot(body.facing) > 0.9999;
        if body.turns && !(tick.walking.facing_steps > 0 && is_snapped()) {
            self.facing = level(body.facing).normalize_or(self.facing);
        }
        self.facing = level(self.facing).normalize_or(Vec3::X);
        let stride = before.distance(body.position);
        self.live.unit = unit;
        self.live.jumped = stride > JUMP * unit + tick.settings.run_speed.max(self.velocity.length()) * tick.delta;
        self.live.rise = body.position.y - before.y;
        if self.live.jumped {
            (self.live.yielding, self.live.floor, self.velocity) = (None, None, Vec3::ZERO);
            self.drop_path();
        }
        if let Some(corner) = self.path.last().copied() {
            let nearer = self.gap(before, corner) - self.gap(self.position, corner);
            let climb = |from: Vec3| (corner.position.y + self.lift - from.y).abs();
            let climbed = if corner.link { climb(before) - climb(self.position) } else { f32::MIN };
            self.stall.gain(nearer.max(climbed), unit);
            self.checked -= stride;
            self.live.right_of_way.advance(nearer);
        }
        self.land(unit);
        if self.flight.is_some() && !self.stall.lasts(PATIENCE[1]) {
            return;
        }
        if self.flight.take().is_some() {
            self.path.clear();
            return self.end_trip(if self.is_under_way() { Progress::Blocked } else { self.progress }, tick);
        }
        if self.is_under_way() || self.is_stepping_aside() {
            self.pass_corners(stride, tick);
        }
        if self.is_under_way()
            && !self.is_stepping_aside()
            && let Some(progress) = self.ending(tick)
        {
            self.end_trip(progress, tick);
        }
    }

    pub(super) fn end_trip(&mut self, progress: Progress, tick: &mut Tick) {
        // At a door across a link it keeps its way, since no path starts between two meshes.
        let is_held_on_link = progress == Progress::Blocked && self.is_on_link();
        match progress {
            Progress::Arrived => tick.events.push(Event::DestinationReached),
            Progress::Blocked => {
                tick.events
                    .extend((!self.short && !self.live.is_block_told).then_some(Event::PathBlocked(self.destination)));
                self.note_block(tick);
            }
            _ => {}
        }
        if !is_held_on_link {
            self.drop_path();
        }
        (self.live.yielding, self.live.right_of_way) = Default::default();
        (self.progress, self.from) = (progress, self.position);
    }

    /// As `set_destination`, for an order that comes on every tick. How the last trip ended is not told again.
    pub(in crate::behavior) fn follow(&mut self, destination: Vec3, settings: &Settings) {
        let is_same = destination.distance(self.destination) <= 0.05 * settings.unit;
        let coasted = 0.25 * settings.unit + settings.stop_distance;
        let stands = is_same && (self.is_near(self.from, coasted) || self.live.yielding.is_some());
        match self.progress {
            Progress::Arrived if stands || self.is_near(destination, settings.stop_distance) => {
                self.destination = if is_same { self.destination } else { destination };
            }
            Progress::Blocked if stands && self.has_solid_block() => {}
            progress => {
                self.short |= progress == Progress::Nearest;
                self.set_destination(destination);
            }
        }
    }

    /// Whether a body at `position` is within `distance` of the destination, on the floor that it belongs to.
    pub(in crate::behavior) fn is_by_destination(&self, position: Vec3, distance: f32, unit: f32) -> bool {
        let height = self.floor().map_or(self.destination.y, |floor| floor.y + self.lift);
        is_near(position, self.destination.with_y(height), distance, unit)
    }

    /// The distance from a position to a corner: along the ground, unless a link leads there.
    pub(super) fn gap(&self, position: Vec3, corner: Corner) -> f32 {
        let offset = corner.position + Vec3::Y * self.lift - position;
        if corner.link { offset.length() } else { level(offset).length() }
    }

    /// How near a body can get to a point on which another stands.
    pub(super) fn closest_approach(tick: &Tick) -> f32 {
        2.0 * tick.body.radius + 0.25 * tick.settings.unit
    }

    /// A corner is cut by one `stride` at most, since the body would catch on what the path goes round.
    fn pass_corners(&mut self, stride: f32, tick: &mut Tick) {
        let unit = tick.settings.unit;
        while let [.., next, corner] = self.path[..] {
            let gap = self.gap(self.position, corner);
            let overshot = level(self.position - corner.position).dot(corner.position - self.from) > 0.0;
            let passed = gap < stride.clamp(0.02 * unit, 0.15 * unit)
                || (corner.link && gap < 0.15 * unit)
                || (overshot && gap < unit)
                || (self.stall.is_stuck() && next.link && gap < Self::closest_approach(tick));
            if !passed {
                return;
            }
            self.pass_corner();
            if next.link {
                self.lift = self.position.y - corner.position.y;
                tick.events.push(Event::LinkReached { entry: corner.position, exit: next.position });
            }
        }
    }

    pub(super) fn pass_corner(&mut self) {
        self.from = self.path.pop().map_or(self.from, |corner| corner.position);
        self.rejoin.take_if(|rest| self.path.len() <= *rest);
        self.checked = 0.0;
    }

    /// How the trip ends, if it does on this tick.
    fn ending(&mut self, tick: &mut Tick) -> Option<Progress> {
        let unit = tick.settings.unit;
        let stop = tick.settings.stop_distance.max(0.02 * unit);
        if !self.is_on_link()
            && self.is_by_destination(self.position, stop, unit)
            && !self.is_floor_ahead(tick.settings, &tick.walking)
        {
            return Some(Progress::Arrived);
        }
        let held_by = self.live.avoidance.held_by;
        let is_queue = held_by.is_some_and(|(key, _, activity)| {
            key.is_some() && matches!(activity, Activity::Walking | Activity::Waiting)
        });
        if let [end] = self.path[..] {
            let gap = self.gap(self.position, end);
            // A path that ends beside the destination is followed to its end, to come as near as the level allows.
            let beside = level(end.position - self.planned.unwrap_or(end.position)).length();
            let enough = if end.link { 0.15 * unit } else { (stop - beside).max(stop.min(0.15 * unit)) };
            let crowded = self.stall.is_stuck()
                && gap < stop + Self::closest_approach(tick)
                && (!is_queue || self.stall.lasts(WAIT_FOR_PLACE))
                && (held_by.is_some() || self.is_occupied(end.position, tick));
            if gap <= enough || crowded {
                if crowded || self.drift() <= 0.05 * unit {
                    return Some(if self.short { Progress::Nearest } else { Progress::Arrived });
                }
                self.path.clear();
                self.planned = None;
            }
        }
        let is_stalling = is_queue && self.stall.lasts(self.stall.queued.seconds());
        let queued = self.stall.queued.run(if is_stalling { tick.delta } else { 0.0 });
        let patience = PATIENCE[usize::from(!(tick.body.touching || self.live.is_touching))];
        (self.stall.lasts(patience + queued) || queued > PATIENCE[2]).then_some(Progress::Blocked)
    }

    /// Tells something that stands on a place from a door just before it, by coming at it from the other side.
    fn is_occupied(&self, place: Vec3, tick: &mut Tick) -> bool {
        let beyond = place + level(place - self.position).normalize_or_zero() * Self::closest_approach(tick) * 1.5;
        !tick.has_plane() || tick.level.sweep(beyond, place).is_some()
    }
}
