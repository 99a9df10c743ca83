//! The counters, for `get_stats()` and for the debugger's monitors.

use godot::classes::Performance;
use godot::prelude::*;

use crate::engine::callable;
use crate::server::guards::Role;
use crate::server::{DimensionState, Server, ServerDim, mirror, with};

const MONITORS: [(&str, &str); 5] = [
    ("Stealth Kit/Guards", "guards"),
    ("Stealth Kit/Targets", "targets"),
    ("Stealth Kit/Rays", "rays"),
    ("Stealth Kit/Paths", "paths"),
    ("Stealth Kit/Tick (usec)", "tick_usec"),
];

pub fn stats(server: &mut Server) -> VarDictionary {
    let ((guards_3d, targets_3d), (guards_2d, targets_2d)) = (head_count(&server.three), head_count(&server.two));
    let stats = server.stats;
    vdict! {
        "guards" => (guards_3d + guards_2d) as i64,
        "targets" => (targets_3d + targets_2d) as i64,
        "rays" => (stats.sight_rays + stats.other_rays) as i64,
        "sight_rays" => stats.sight_rays as i64,
        "physics_rays" => (physics_rays(&server.three) + physics_rays(&server.two)) as i64,
        "paths" => stats.paths as i64,
        "cone_meshes" => stats.cone_meshes as i64,
        "mirrored_cones" => stats.mirrored_cones as i64,
        "threads" => server.workers.started() as i64,
        "tick_usec" => stats.tick_usec,
        "recording_bytes" => server.recording.recorder.log().bytes_held() as i64,
        "mirror_ready" => mirror::is_ready(server),
    }
}

fn physics_rays<D: ServerDim>(state: &DimensionState<D>) -> usize {
    state.spaces.values().map(|space| space.caster.casts()).sum()
}

/// The guards and targets that are in the tree.
fn head_count<D: ServerDim>(state: &DimensionState<D>) -> (usize, usize) {
    let links = state.spaces.values().flat_map(|space| space.links.values());
    let targets = state.spaces.values().flat_map(|space| space.world.targets());
    (
        links.filter(|link| link.in_tree && link.role == Role::Guard).count(),
        targets.filter(|target| target.present && target.evidence.is_none()).count(),
    )
}

pub fn add() {
    remove();
    for (id, key) in MONITORS {
        let read = move |_: &[&Variant]| with(stats).and_then(|stats| stats.get(key)).unwrap_or(0.to_variant());
        Performance::singleton().add_custom_monitor(id, &callable::from_fn(id, read));
    }
}

/// The engine's `Performance` outlives this library, so it must not keep callables into it.
pub fn remove() {
    let mut performance = Performance::singleton();
    for (id, _) in MONITORS {
        if performance.has_custom_monitor(id) {
            performance.remove_custom_monitor(id);
        }
    }
}
