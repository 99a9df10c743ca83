//! Tells each animator what its guard is doing.

use std::collections::BTreeMap;

use godot::prelude::*;
use stealth_core::guard::Status;
use stealth_core::host::animation::{Clip, resting_clip};
use stealth_core::{Id, Pose, Vec3};

use super::behaviors::{Mover, commands};
use super::{Server, with};
use crate::engine::{Dim2, Dim3, tree};

/// The guard of each animator that is in the tree, by its node.
pub type Animators = BTreeMap<Id, Id>;

/// A guard on one tick, in its world.
pub struct Cue {
    pub delta: f32,
    pub unit: f32,
    pub position: Vec3,
    /// Its own node, wherever its head is turned.
    pub pose: Pose,
    /// Where its behaviour has turned it, and how fast that moves it. `None` if none does.
    pub step: Option<(Vec3, f32)>,
    /// Its walking and running speeds, if it has a behaviour.
    pub speeds: Option<[f32; 2]>,
    pub resting: Clip,
    pub waypoint_clip: Option<StringName>,
    pub look: Option<Vec3>,
    pub is_puppet: bool,
}

/// Comes after the behaviours, outside the lock.
pub fn tick(delta: f32) {
    let mut after = Id::NONE;
    let next = |server: &mut Server, after: Id| {
        let (&id, &guard) = server.animators.range(Id(after.0 + 1)..).next()?;
        let cue = cue_of::<Dim3>(server, guard, delta).or_else(|| cue_of::<Dim2>(server, guard, delta));
        Some((id, cue, server.nodes.animate))
    };
    while let Some((id, cue, animate)) = with(|server| next(server, after)).flatten() {
        after = id;
        cue.into_iter().for_each(|cue| animate(id, &cue));
    }
}

fn cue_of<D: Mover>(server: &mut Server, id: Id, delta: f32) -> Option<Cue> {
    let (state, common) = D::split(server);
    let (guard, link) = state.guard_and_link(id).filter(|(_, link)| link.in_tree && delta > 0.0)?;
    let pose = D::pose_of(&link.node, link.model_front)?;
    let position = link.body.as_ref().and_then(tree::in_tree).map_or(pose.origin, D::position);
    let (is_active, waypoint_clip) = (guard.status() == Status::Active, common.behaviors.waypoint_clip(id));
    let behavior = common.behaviors.of_guard_mut(id).map(|behavior| &*behavior);
    let running = behavior.filter(|behavior| is_active && behavior.step().facing != Vec3::ZERO);
    let step = running.map(|it| (it.settings.space.outward(it.step().facing), it.step().velocity.with_y(0.0).length()));
    let look = running.zip(step).map(|(behavior, (facing, _))| {
        let [position, facing, eye] = [position, facing, pose.origin].map(|it| behavior.settings.space.inward(it));
        behavior.settings.space.outward(commands::looks_at(behavior, position, facing, eye, D::metre()))
    });
    // A guard that the game moves itself still watches what it sees.
    let seen = || guard.focus().filter(|_| guard.sees_focus()).map_or(pose.origin + pose.forward, |it| it.position);
    let look = look.or_else(|| (is_active && behavior.is_none()).then(seen));
    let resting =
        if link.enabled { resting_clip(running, guard.sees_focus(), waypoint_clip.is_some()) } else { Clip::Down };
    let speeds = behavior.map(|behavior| [behavior.settings.walk_speed, behavior.settings.run_speed]);
    Some(Cue {
        delta,
        unit: D::metre(),
        position,
        pose,
        step,
        speeds,
        resting,
        waypoint_clip,
        look,
        is_puppet: link.is_puppet(),
    })
}
