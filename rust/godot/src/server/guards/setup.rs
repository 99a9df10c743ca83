//! Warnings about set-ups that cannot work. Each comes once for a space, and only in a debug run.

use stealth_core::occluders::{Occluders, Ray};
use stealth_core::{GuardId, Vec3};

use super::Role;
use crate::engine::{Owners, report};
use crate::server::{ServerDim, Space};

/// Time for a level's script to spawn the player.
const TICKS_TO_FIND_A_TARGET: u8 = 10;
const LOWEST_EYE: f32 = 0.05;

pub struct Checks {
    /// `None` once a target has been there, or the warning given.
    ticks_without_target: Option<u8>,
    checks_eyes: bool,
    /// Guards that have yet to have their eye checked.
    newcomers: Vec<GuardId>,
}

impl Default for Checks {
    fn default() -> Self {
        let is_debug = report::is_debug_run();
        Checks { ticks_without_target: is_debug.then_some(0), checks_eyes: is_debug, newcomers: Vec::new() }
    }
}

impl Checks {
    pub fn add_newcomer(&mut self, guard: GuardId) {
        self.newcomers.extend(self.checks_eyes.then_some(guard));
    }
}

pub fn check_setup<D: ServerDim>(space: &mut Space<D>, owners: &Owners) {
    check_for_targets(space);
    let mut newcomers = std::mem::take(&mut space.checks.newcomers);
    newcomers.retain(|id| space.checks.checks_eyes && !D::IS_FLAT && !check_eye(space, *id, owners));
    space.checks.newcomers = newcomers;
}

fn check_for_targets<D: ServerDim>(space: &mut Space<D>) {
    let Some(ticks) = space.checks.ticks_without_target else { return };
    if !space.world.targets().is_empty() {
        space.checks.ticks_without_target = None;
        return;
    }
    let is_watching = |(id, guard): &(GuardId, &stealth_core::Guard)| {
        guard.is_active() && guard.view().reach() > 0.0 && space.links[*id].role == Role::Guard
    };
    let Some((id, guard)) = space.world.guards().find(is_watching) else { return };
    space.checks.ticks_without_target = (ticks < TICKS_TO_FIND_A_TARGET).then_some(ticks + 1);
    if space.checks.ticks_without_target.is_none() {
        let mask = guard.settings().target_mask;
        space.links[id].warn(format_args!(
            "the world has no target. Put the player's body on a layer of target_mask ({mask}), or give it a \
             StealthTarget{} child.",
            if D::IS_FLAT { "2D" } else { "" }
        ));
    }
}

/// Returns whether the guard is done with.
fn check_eye<D: ServerDim>(space: &mut Space<D>, id: GuardId, owners: &Owners) -> bool {
    let Some(guard) = space.world.guard(id).filter(|guard| guard.is_active()) else { return true };
    if guard.is_warming_up() {
        return false;
    }
    let (eye, step) = (guard.eye().origin, Vec3::Y * LOWEST_EYE);
    let ray = Ray { from: eye + step, to: eye - step, filter: guard.settings().filter(false) };
    if space.links[id].role == Role::Guard && space.caster.rays(owners).cast(&ray).is_some_and(|hit| hit.normal.y > 0.5)
    {
        space.checks.checks_eyes = false;
        space.links[id].warn(
            "the eye is on the floor, which hides nearly everything. Raise the guard to head height, or set `eye`.",
        );
    }
    true
}
