//! Keeps a recording's clock, and shows the recorder the guards and their level.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::glam::Vec2;
use stealth_core::host::recording::{PERIOD, Recorder, Subject, WallTiles};
use stealth_core::{GuardId, Id};

use crate::engine::convert::id_of;
use crate::engine::{report, tree, units_2d};
use crate::server::behaviors::Behaviors;
use crate::server::guards::Role;
use crate::server::recording::{Recording, cut};
use crate::server::{DimensionState, Server, ServerDim, Space, doors};

/// Walls that keep changing are written once in so many seconds.
const WALL_PERIOD: f64 = 5.0;

#[derive(Default)]
pub struct Sampling {
    /// By physics space.
    walls: FxHashMap<Rid, Walls>,
    /// Buffers, for the guards that have a mark and those that are about to get one.
    marked: Vec<Id>,
    pub(super) with_news: Vec<GuardId>,
    /// Whether the last round found any guard.
    has_guards: bool,
}

#[derive(Default)]
struct Walls {
    tiles: WallTiles,
    /// The copy's count of changes when the tiles were last renewed, and when they next may be.
    changes: usize,
    next_renewal: f64,
}

/// Time passes only while there is play, so that a menu or a pause does not push the play out of the recording.
pub fn advance(server: &mut Server, delta: f64) {
    fn has_active<D: ServerDim>(state: &DimensionState<D>) -> bool {
        state.spaces.values().any(|space| space.world.guards().any(|(_, guard)| guard.is_active()))
    }
    if server.recording.is_on()
        && (has_active(&server.three)
            || has_active(&server.two)
            || server.recording.sampling.has_guards && !tree::is_paused())
    {
        server.recording.recorder.advance(delta);
    }
}

/// Each turn of a paused game is a moment of its own.
pub fn after_turn(server: &mut Server, seconds: f64) {
    if server.recording.is_on() {
        sample(server, true);
        if tree::is_paused() {
            server.recording.recorder.advance(seconds.max(PERIOD));
        }
    }
}

/// Samples everything if that is due or `is_forced`, and otherwise the guards that have new marks.
pub fn sample(server: &mut Server, is_forced: bool) {
    let Server { three, two, behaviors, recording, options, .. } = server;
    if !recording.is_on() {
        return;
    }
    if recording.recorder.begin_round(is_forced) {
        recording.sampling.has_guards = false;
        sample_all(three, behaviors, recording);
        sample_all(two, behaviors, recording);
        recording.recorder.end_round(options.recording_seconds);
        let rids = || three.spaces.values().map(|it| it.rid).chain(two.spaces.values().map(|it| it.rid));
        recording.sampling.walls.retain(|rid, _| rids().any(|other| other == *rid));
    }
    write_walls(three, recording);
    write_walls(two, recording);
    sample_marks(server);
}

/// Samples the guards that have new marks.
pub fn sample_marks(Server { three, two, behaviors, recording, .. }: &mut Server) {
    if recording.recorder.has_marked() {
        let mut marked = std::mem::take(&mut recording.sampling.marked);
        recording.recorder.take_marked(&mut marked);
        sample_marked(three, behaviors, recording, &marked);
        sample_marked(two, behaviors, recording, &marked);
        recording.sampling.marked = marked;
    }
}

fn sample_all<D: ServerDim>(state: &DimensionState<D>, behaviors: &Behaviors, recording: &mut Recording) {
    for space in state.spaces.values().filter(|space| !space.links.is_empty()) {
        let guards = space.world.guards().map(|(id, _)| id).zip(recording.recorder.sensors_due());
        if sample_guards(space, guards, behaviors, recording) {
            recording.recorder.write_targets(&space.world, space.rid.to_u64(), &mut |id| recording.names.of(id));
        }
    }
    doors::states(state).for_each(|(id, door)| recording.recorder.write_door(id, door));
}

fn sample_marked<D: ServerDim>(
    state: &DimensionState<D>,
    behaviors: &Behaviors,
    recording: &mut Recording,
    marked: &[Id],
) {
    for (id, space) in &state.spaces {
        let places = marked.iter().filter_map(|node| state.places.get(node));
        let mut guards = places.filter(|place| place.space == id).map(|place| (place.guard, true)).peekable();
        if guards.peek().is_some() {
            sample_guards(space, guards, behaviors, recording);
        }
    }
}

/// Each guard comes with whether it is due even if it has no behaviour. Returns whether any is a guard in the tree.
fn sample_guards<D: ServerDim>(
    space: &Space<D>,
    guards: impl Iterator<Item = (GuardId, bool)>,
    behaviors: &Behaviors,
    Recording { recorder, names, sampling, .. }: &mut Recording,
) -> bool {
    let (world, world_id, targets) = (&space.world, space.rid.to_u64(), &Recorder::few_targets(&space.world));
    let ground_scale = D::IS_FLAT.then(|| Vec2::from(units_2d::ground_scale().to_array()));
    let walls = &mut sampling.walls.entry(space.rid).or_default().tiles;
    let mut has_guards = false;
    for (key, is_due) in guards {
        let Some(link) = space.links.get(key).filter(|link| link.role == Role::Guard && link.in_tree) else { continue };
        let (id, behavior) = (id_of(&link.node), behaviors.of_guard(id_of(&link.node)));
        has_guards = true;
        let Some(guard) = (is_due || behavior.is_some()).then(|| world.guard(key)).flatten() else { continue };
        // The core's eye is that of the last look, so a guard that is new or off may never have had one.
        let eye = (!guard.is_active() || guard.is_warming_up()).then(|| link.pose()).flatten().unwrap_or(guard.eye());
        let subject = Subject { id, guard, eye, behavior, world, world_id, ground_scale, targets };
        let path = || cut(report::name_of(&link.node.clone().upcast()));
        recorder.write_guard(&subject, walls, &mut |id| names.of(id), path);
    }
    sampling.has_guards |= has_guards;
    has_guards
}

fn write_walls<D: ServerDim>(state: &DimensionState<D>, Recording { recorder, sampling, .. }: &mut Recording) {
    for space in state.spaces.values() {
        let Some(((level, changes), walls)) = space.mirror.scenery().zip(sampling.walls.get_mut(&space.rid)) else {
            continue;
        };
        let now = recorder.log().now();
        if changes != walls.changes && now >= walls.next_renewal {
            (walls.changes, walls.next_renewal) = (changes, now + WALL_PERIOD);
            walls.tiles.renew(now);
        }
        walls.tiles.write_some(level, D::metre(), recorder);
    }
}
