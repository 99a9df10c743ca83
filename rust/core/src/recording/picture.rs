//! One moment of one guard, seen from above. Points are world X and Z.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::entry::Tile;
use super::walls::Area;
use super::{Event, History, Profile, Sample, Sighting, TargetState, Timeline};
use crate::Id;

/// Rays for a full circle.
const RAYS: f32 = 360.0;
/// What is more than this many metres below or above an eye is on another storey.
const STOREY: [f32; 2] = [-3.0, 0.7];
/// A noise is shown for this many seconds.
const NOISE_TIME: f64 = 1.0;

pub struct Picture<'a> {
    pub profile: &'a Profile,
    pub sample: Sample,
    /// Those at the eye's height, and those a metre lower.
    pub walls: Vec<[Vec2; 2]>,
    pub low_walls: Vec<[Vec2; 2]>,
    /// Each with whether it is open.
    pub doors: Vec<([Vec2; 2], bool)>,
    /// The rim of each zone, and last of the close one, cut by the walls and shut doors. None for a guard that is off.
    pub zones: Vec<Vec<Vec2>>,
    pub targets: Vec<TargetState>,
    pub sightings: &'a [Sighting],
    pub others: Vec<(&'a Profile, Sample)>,
    /// From the guard to its destination.
    pub path: Vec<Vec2>,
    /// The cells of its search map, each with a likelihood from 1 down to 0 where a guard has looked.
    pub search: Vec<(Vec2, f32)>,
    pub noises: Vec<Vec2>,
}

impl Timeline {
    /// `None` if the guard was not there.
    pub fn picture(&self, guard: Id, time: f64) -> Option<Picture<'_>> {
        let history = self.guard(guard)?;
        let (profile, sample, status) =
            (history.profile_at(time)?, *history.samples.at(time)?, history.statuses.at(time)?);
        let is_level = |world: u64, place: Vec3, [low, high]: [f32; 2]| {
            world == profile.world && (low..=high).contains(&((place.y - sample.eye.y) / profile.metre))
        };
        let (mut walls, mut low_walls) = (Vec::new(), Vec::new());
        for (tile, is_low) in Area::around(sample.eye, profile, 0.0).tiles() {
            if is_low { &mut low_walls } else { &mut walls }
                .extend(self.walls_of(tile, history, time).into_iter().flatten());
        }
        let doors = self.doors.values().filter_map(|door| *door.at(time)?);
        let doors = doors.filter(|door| is_level(door.world, door.ends[0], STOREY));
        let doors: Vec<_> = doors.map(|door| (door.ends.map(|end| end.xz()), door.is_open)).collect();

        let shut = doors.iter().filter(|(_, is_open)| !is_open).map(|(ends, _)| ends);
        let edges: Vec<[Vec2; 2]> = walls.iter().chain(shut).copied().collect();
        let zones = profile.zones.iter().copied().chain([[profile.close_distance, PI]]);
        let zones = zones.filter(|[distance, _]| status.is_on && *distance > 0.0);

        let sightings = history.sightings.at(time).map_or(&[][..], Vec::as_slice);
        let mut targets: Vec<_> = self.targets.values().filter_map(|target| target.at(time)?.clone()).collect();
        // A mark comes between two rounds, and what the guard saw then is newer than the target's own entry.
        for Sighting { name, position, .. } in sightings {
            let own = targets.iter().enumerate().filter(|(_, it)| it.name == *name && !it.is_evidence);
            let own = own.min_by(|a, b| a.1.position.distance(*position).total_cmp(&b.1.position.distance(*position)));
            own.map(|(at, _)| at).into_iter().for_each(|at| _ = targets.remove(at));
        }
        targets.retain(|target| is_level(target.world, target.position, STOREY));
        targets.extend(sightings.iter().map(|it| TargetState {
            name: it.name.clone(),
            world: profile.world,
            position: it.position,
            is_evidence: false,
        }));
        let others = self.guards(time).filter(|(id, ..)| *id != guard);
        let others = others.filter_map(|(_, it, _)| Some((it.profile_at(time)?, *it.samples.at(time)?)));
        let corners = history.routes.at(time).map_or(&[][..], |route| &route.path);
        let cells = status.search.and_then(|search| self.searches.get(&search)?.at(time));
        let cells = cells.into_iter().flatten().filter(|(place, _)| is_level(profile.world, *place, STOREY));
        let heard =
            history.marks.between(time - NOISE_TIME, time).filter(|(_, event)| matches!(event, Event::Heard { .. }));
        Some(Picture {
            profile,
            sample,
            zones: zones.map(|zone| rim(&sample, zone, &edges)).collect(),
            walls,
            low_walls,
            doors,
            targets,
            sightings,
            others: others.filter(|(other, its)| is_level(other.world, its.eye, [-2.0, 2.0])).collect(),
            path: corners.first().map(|_| sample.eye.xz()).into_iter().chain(corners.iter().copied()).collect(),
            search: cells.map(|(place, share)| (place.xz(), f32::from(*share) / 255.0)).collect(),
            noises: heard.filter_map(|(_, event)| Some(event.position()?.xz())).collect(),
        })
    }

    /// A tile is written a little after it is first needed, and what was there before the guard may be another level.
    fn walls_of(&self, tile: Tile, history: &History, time: f64) -> Option<&Vec<[Vec2; 2]>> {
        let (versions, (first, last)) = (self.walls.get(&tile)?, history.span());
        let own = versions.between(first, time).next_back().or_else(|| versions.between(time, last).next());
        own.or_else(|| versions.entry_at(time)).map(|(_, edges)| edges)
    }
}

fn rim(sample: &Sample, [distance, half_angle]: [f32; 2], edges: &[[Vec2; 2]]) -> Vec<Vec2> {
    let (eye, facing, half_angle) = (sample.eye.xz(), sample.facing.normalize_or(Vec2::X), half_angle.clamp(0.0, PI));
    let near: Vec<_> = edges.iter().filter(|[a, b]| eye.distance(eye.clamp(a.min(*b), a.max(*b))) < distance).collect();
    let steps = (RAYS * half_angle / PI).ceil().max(1.0) as u32;
    let corner = |step: u32| {
        let direction = facing.rotate(Vec2::from_angle(half_angle * (2.0 * step as f32 / steps as f32 - 1.0)));
        let hits = near.iter().filter_map(|[a, b]| {
            let (along, to_start) = (*b - *a, *a - eye);
            let [length, share] = [along, direction].map(|it| to_start.perp_dot(it) / direction.perp_dot(along));
            (length >= 0.0 && (-1e-4..=1.0001).contains(&share)).then_some(length)
        });
        eye + direction * hits.fold(distance, f32::min)
    };
    (0..=steps).map(corner).collect()
}
