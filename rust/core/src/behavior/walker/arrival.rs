//! Tells when a corner is passed and when a trip is over.

use glam::Vec3;

use super::Walker;
use crate::behavior::navigation::{Navigation, Progress};
use crate::behavior::values::level;
use crate::behavior::{Body, Corner, Event, Settings};

/// A move of more metres than this in one tick is a teleport.
const JUMP: f32 = 3.0;

impl Walker {
    /// Takes note of where the last step led. It comes before the state's tick, so that a state can start its next
    /// trip on the tick of arrival and the velocity never drops out.
    pub fn observe(&mut self, body: &Body, settings: &Settings, delta: f32, events: &mut Vec<Event>) {
        let before = std::mem::replace(&mut self.position, body.position);
        if body.turns {
            self.facing = level(body.facing).normalize_or(self.facing);
        }
        self.facing = level(self.facing).normalize_or(Vec3::X);
        self.live.unit = settings.unit;
        self.live.jumped = before.distance(body.position) > JUMP * settings.unit + settings.run_speed * delta;
        self.live.rise = body.position.y - before.y;
        if !self.is_under_way() && !self.is_on_link() {
            return;
        }
        if self.live.jumped {
            self.drop_path();
        }
        if let Some(corner) = self.path.last().copied() {
            let nearer = self.gap(before, corner) - self.gap(self.position, corner);
            self.stall.gain(if corner.link { nearer.max(self.live.rise.abs()) } else { nearer }, settings.unit);
        }
        if !self.is_under_way() {
            return;
        }
        self.pass_corners(before.distance(self.position), body, settings, events);
        if let Some(progress) = self.ending(body, settings) {
            self.end_trip(progress, events);
        }
    }

    pub(super) fn end_trip(&mut self, progress: Progress, events: &mut Vec<Event>) {
        match progress {
            Progress::Arrived => events.push(Event::DestinationReached),
            Progress::Blocked if !self.short => events.push(Event::PathBlocked(self.destination)),
            _ => {}
        }
        self.drop_path();
        (self.progress, self.from) = (progress, self.position);
    }

    /// As `set_destination`, for an order that comes on every tick. How the last trip ended is not told again.
    pub fn follow(&mut self, destination: Vec3, settings: &Settings) {
        let is_same = destination.distance(self.destination) <= 0.05 * settings.unit;
        let stands = is_same && self.is_near(self.from, 0.25 * settings.unit);
        match self.progress {
            Progress::Arrived if stands || self.is_near(destination, settings.stop_distance) => {
                self.destination = if is_same { self.destination } else { destination };
            }
            progress => {
                self.short |= progress == Progress::Nearest;
                self.set_destination(destination);
            }
        }
    }

    /// The distance from a position to a corner: along the ground, unless a link leads there.
    pub(super) fn gap(&self, position: Vec3, corner: Corner) -> f32 {
        let offset = corner.position + Vec3::Y * self.lift - position;
        if corner.link { offset.length() } else { level(offset).length() }
    }

    /// How near a body can get to a point on which another stands.
    fn elbow_room(body: &Body, settings: &Settings) -> f32 {
        2.0 * body.radius + 0.25 * settings.unit
    }

    /// A corner is cut by one `stride` at most, since the body would catch on what the path goes round.
    fn pass_corners(&mut self, stride: f32, body: &Body, settings: &Settings, events: &mut Vec<Event>) {
        while let [.., next, corner] = self.path[..] {
            let gap = self.gap(self.position, corner);
            let overshot = level(self.position - corner.position).dot(corner.position - self.from) > 0.0;
            let passed = gap < stride.clamp(0.02 * settings.unit, 0.15 * settings.unit)
                || (corner.link && gap < 0.15 * settings.unit)
                || (overshot && gap < settings.unit)
                || (self.stall.is_stuck() && gap < Self::elbow_room(body, settings));
            if !passed {
                return;
            }
            self.path.pop();
            self.from = corner.position;
            if next.link {
                self.lift = self.position.y - corner.position.y;
                events.push(Event::LinkReached { entry: corner.position, exit: next.position });
            }
        }
    }

    /// How the trip ends, if it does on this tick.
    fn ending(&mut self, body: &Body, settings: &Settings) -> Option<Progress> {
        let stop = settings.stop_distance.max(0.02 * settings.unit);
        if !self.is_on_link() && self.is_near(self.destination, stop) {
            return Some(Progress::Arrived);
        }
        if let [end] = self.path[..] {
            let gap = self.gap(self.position, end);
            // A path that ends beside the destination is followed to its end, to come as near as the level allows.
            let beside = level(end.position - self.planned.unwrap_or(end.position)).length();
            let enough =
                if end.link { 0.15 * settings.unit } else { (stop - beside).max(stop.min(0.15 * settings.unit)) };
            let crowded = self.stall.is_stuck() && gap < stop + Self::elbow_room(body, settings);
            if gap <= enough || crowded {
                if crowded || self.drift() <= 0.05 * settings.unit {
                    return Some(if self.short { Progress::Nearest } else { Progress::Arrived });
                }
                self.path.clear();
                self.planned = None;
            }
        }
        self.stall.is_hopeless(body.touching).then_some(Progress::Blocked)
    }
}
