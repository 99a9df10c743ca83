//! Asks for paths, in turn with the rest of the crowd, and fits them to the body.

use glam::Vec3;

use super::{Allowance, Walker};
use crate::behavior::navigation::Progress;
use crate::behavior::values::{is_near, level};
use crate::behavior::{Body, Corner, Event, Settings, Space, Terrain};

/// Seconds for which a level may still be building its navigation.
const LOADING_TIME: f32 = 2.0;

impl Walker {
    pub fn lacks_navigation(&self) -> bool {
        self.live.pathless.seconds() >= LOADING_TIME
    }

    /// Finds a new path if one is needed and it is this walker's turn. The old one is followed meanwhile, unless it
    /// leads somewhere quite different.
    pub fn plan(
        &mut self,
        body: &Body,
        settings: &Settings,
        delta: f32,
        terrain: &mut dyn Terrain,
        allowance: &mut Allowance,
        events: &mut Vec<Event>,
    ) {
        if !self.wants_path(settings, delta, terrain) {
            self.live.ticket = Default::default();
            return;
        }
        if !self.take_turn(allowance) {
            return;
        }
        let found = &mut allowance.scratch;
        found.clear();
        terrain.find_path(self.position, self.destination, found);
        self.live.outdated = false;

        // A map that is half built offers paths that start on whatever part came first.
        let loading = !self.lacks_navigation();
        let usable = |start: &Corner| !loading || level(start.position - self.position).length() < 3.0 * settings.unit;
        if found.first().is_some_and(usable) && found.iter().all(|corner| corner.position.is_finite()) {
            if self.is_setback(found, settings) && std::mem::replace(&mut self.set_back, true) {
                return self.end_trip(Progress::Blocked, events);
            }
            self.adopt(found, body, settings, terrain, events);
        } else if self.path.is_empty() {
            if self.live.pathless.run(delta) >= LOADING_TIME && loading {
                events.push(Event::NoNavigation);
            }
            if !loading {
                self.progress = Progress::Stranded;
            }
        }
    }

    /// Whether being stuck has led to a longer way. Walking back counts as headway, so a guard that slips off its path
    /// at the same place each time would otherwise go round for ever.
    fn is_setback(&self, found: &[Corner], settings: &Settings) -> bool {
        let length = |corners: &mut dyn Iterator<Item = Vec3>| {
            corners.fold((self.position, 0.0), |(from, sum), to| (to, sum + level(to - from).length())).1
        };
        self.stall.is_stuck()
            && !self.path.is_empty()
            && length(&mut found.iter().map(|corner| corner.position))
                > length(&mut self.path()) + self.drift() + settings.unit
    }

    fn wants_path(&mut self, settings: &Settings, delta: f32, terrain: &mut dyn Terrain) -> bool {
        if !self.is_under_way() || self.is_on_link() {
            return false;
        }
        let version = terrain.version();
        if self.live.version.replace(version).is_some_and(|known| known != version) {
            (self.live.outdated, self.set_back) = (true, false);
        }
        if self.progress == Progress::Stranded {
            let before = self.live.pathless.seconds();
            let due = before.floor() != self.live.pathless.run(delta).floor();
            return due || self.live.outdated || self.live.ticket.ticks_waited > 0;
        }
        let drift = self.drift();
        if self.planned.is_some() && drift > 3.0 * settings.unit {
            self.drop_path();
        }
        let tolerance = (0.3 * settings.unit).max(0.15 * self.position.distance(self.destination));
        self.path.is_empty() || self.live.outdated || drift > tolerance
    }

    fn take_turn(&mut self, allowance: &mut Allowance) -> bool {
        let ticket = &mut self.live.ticket;
        if !ticket.granted {
            if allowance.paths == 0 {
                ticket.asking = true;
                ticket.ticks_waited += 1;
                return false;
            }
            allowance.paths -= 1;
        }
        *ticket = Default::default();
        true
    }

    fn adopt(
        &mut self,
        found: &mut Vec<Corner>,
        body: &Body,
        settings: &Settings,
        terrain: &mut dyn Terrain,
        events: &mut Vec<Event>,
    ) {
        let (start, end) = (found[0].position, found[found.len() - 1].position);
        straighten(found, 0.02 * settings.unit);
        if settings.space != Space::Side {
            widen(found, body.radius, settings, terrain);
        }
        let on_path = level(start - self.position).length() < settings.unit && found.get(1).is_some_and(|c| !c.link);
        self.path.clear();
        self.path.extend(found[usize::from(on_path)..].iter().rev());
        self.from = start;
        self.lift = self.position.y - start.y;
        self.planned = Some(self.destination);
        self.progress = Progress::Walking;
        self.live.pathless.restart();

        // Meshes keep a body's width from the walls, so a path may end a little short of a place that is in reach.
        // A guard that hovers may be sent to the ground, or to a place at its own height.
        let slack = settings.stop_distance.max(settings.unit);
        let short =
            ![0.0, self.lift].iter().any(|&lift| is_near(end + Vec3::Y * lift, self.destination, slack, settings.unit));
        if short && !self.short {
            events.push(Event::PathBlocked(self.destination));
        }
        self.short = short;
    }
}

/// Removes the corners at which the path does not bend.
fn straighten(path: &mut Vec<Corner>, tolerance: f32) {
    let mut kept = 0;
    for index in 1..path.len() {
        let (before, corner) = (path[kept].position, path[index]);
        let needless = path.get(index + 1).is_some_and(|next| {
            let along = (next.position - before).normalize_or_zero();
            let aside = (corner.position - before).reject_from_normalized(along).length();
            !corner.link && !next.link && aside < tolerance
        });
        if !needless {
            kept += 1;
            path[kept] = corner;
        }
    }
    path.truncate(kept + 1);
}

/// Moves corners away from the walls that they touch. Navigation made of tiles reaches right up to them.
fn widen(path: &mut [Corner], radius: f32, settings: &Settings, terrain: &mut dyn Terrain) {
    let mut before = path[0].position;
    for index in 1..path.len() - 1 {
        let (corner, next) = (path[index], path[index + 1]);
        let inward = level(corner.position - before).normalize_or_zero();
        let onward = level(next.position - corner.position).normalize_or_zero();
        before = corner.position;
        let Some(outward) = (inward - onward).try_normalize().filter(|_| inward.dot(onward) < 0.999) else { continue };
        // The corners of tiles point along the diagonals, whichever way the path takes them.
        let outward = if settings.space == Space::Flat { level(outward.signum()).normalize() } else { outward };
        let probe = corner.position + settings.knee();
        // It starts off the diagonal, since a ray through a vertex can miss both edges.
        let (from, to) = (probe + (outward - 0.5 * inward) * 0.1 * radius, probe - outward * 0.5 * radius);
        if !corner.link && !next.link && !terrain.is_passable(from, to) {
            // A little over the half diagonal of a square body.
            path[index].position += outward * 1.5 * radius;
        }
    }
}
