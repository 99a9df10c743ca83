//! Messages about set-ups in which a behaviour cannot do its whole job.

use std::time::{Duration, Instant};

use godot::prelude::*;
use stealth_core::behavior::{Behavior, MovementPlane};

use stealth_core::{Id, Vec3};

use super::entry::{BehaviorEntry, Spec, Topic};
use super::reach::Reach;
use super::{Behaviors, Mover, SpaceCrowd, commands};
use crate::engine::convert::object_of;
use crate::engine::{Dim2, Dim3, report};
use crate::server::with;

/// By this tick a scene that is built by a script has all its nodes.
pub(super) const SETTLED_AGE: u8 = 10;

/// Godot builds navigation maps on another thread, which ticks that run faster than the clock can outpace.
const BUILD_TIME: Duration = Duration::from_millis(500);

pub(super) fn check_meter(entry: &mut BehaviorEntry, has_meter: bool) {
    entry.age = (entry.age + 1).min(SETTLED_AGE + 1);
    if entry.age == SETTLED_AGE && !has_meter && entry.spec.settings.auto_transitions && report::is_debug_run() {
        entry.warn_once(
            Topic::Meter,
            "its guard has no SuspicionMeter, so it patrols and looks but never searches or chases. Add one under the \
             guard, or turn off auto_transitions and call change_state yourself.",
        );
    }
}

/// The one message of a world about missing navigation.
#[derive(Clone, Copy, Default)]
pub(super) enum MissingNavigation {
    #[default]
    None,
    Raised(Id, Instant),
    Made,
}

impl MissingNavigation {
    pub fn raise(&mut self, node: Id) {
        if matches!(self, MissingNavigation::None) {
            *self = MissingNavigation::Raised(node, Instant::now());
        }
    }

    pub fn check(&mut self, entry: &BehaviorEntry, behavior: &Behavior, has_regions: bool) {
        let MissingNavigation::Raised(node, since) = *self else { return };
        if node != entry.node {
            return;
        }
        if !behavior.lacks_navigation() {
            *self = MissingNavigation::None;
        } else if !has_regions || since.elapsed() >= BUILD_TIME {
            *self = MissingNavigation::Made;
            let (lack, remedy) = match behavior.settings.space {
                MovementPlane::Solid => {
                    ("navigation mesh under it on its navigation_layers", "Add a NavigationRegion3D and bake it")
                }
                MovementPlane::Flat => (
                    "navigation mesh under it on its navigation_layers",
                    "Add a NavigationRegion2D and bake it, or paint navigation on your tiles",
                ),
                MovementPlane::Side => {
                    ("floor under it", "Put the floor on its body's collision_mask, or turn off side_on")
                }
            };
            entry.warn(format_args!("there is no {lack}, so it turns and looks but cannot walk. {remedy}."));
        }
    }
}

/// Finds out, in a debug build, whether a path was blocked by a mistake in the level. That is slow, so a world asks
/// only a few times.
#[derive(Default)]
pub(super) struct ReachChecks {
    waiting: Option<(Id, Option<Vec3>)>,
    asked: u8,
    has_warned_of_tiles: bool,
}

const MOST_REACH_CHECKS: u8 = 8;

impl ReachChecks {
    pub fn raise(&mut self, entry: &BehaviorEntry, destination: Vec3) {
        if self.asked < MOST_REACH_CHECKS
            && !entry.has_warned(Topic::Reach)
            && entry.spec.settings.space != MovementPlane::Side
        {
            self.waiting = Some((entry.node, Some(destination)));
        }
    }

    /// A guard has found tiles to walk on.
    pub fn raise_for_tiles(&mut self, entry: &BehaviorEntry) {
        self.waiting = self.waiting.or(Some((entry.node, None)));
    }
}

/// A check, ready to run outside the lock.
pub(super) struct ReachCheck {
    node: Id,
    is_flat: bool,
    spec: Spec,
    destination: Option<Vec3>,
    looks_at_tiles: bool,
}

impl Behaviors {
    pub(super) fn next_reach_check(&mut self) -> Option<ReachCheck> {
        self.groups.values_mut().find_map(|SpaceCrowd { reach_checks, .. }| {
            let (node, destination) = reach_checks.waiting.take().filter(|_| report::is_debug_run())?;
            let entry = self.entries.get(&node)?;
            reach_checks.asked = reach_checks.asked.saturating_add(destination.is_some().into());
            let looks_at_tiles = entry.is_flat && !reach_checks.has_warned_of_tiles;
            Some(ReachCheck { node, is_flat: entry.is_flat, spec: entry.spec.clone(), destination, looks_at_tiles })
        })
    }
}

impl ReachCheck {
    pub fn run(self) {
        _ = if self.is_flat { self.run_in::<Dim2>() } else { self.run_in::<Dim3>() };
    }

    fn run_in<D: Mover>(&self) -> Option<()> {
        let node = object_of::<Node>(self.node).filter(|node| node.is_inside_tree())?;
        let reach = Reach::<D>::of(&commands::body::<D>(self.node)?, &self.spec)?;
        let tiles = self.looks_at_tiles.then(|| reach.tiles_under_walls()).flatten();
        let is_tiles = tiles.is_some();
        let text = tiles.or_else(|| reach.why_cut_off(self.destination?))?;
        with(|server| {
            let entry = server.behaviors.entries.get_mut(&self.node)?;
            server.behaviors.groups.get_mut(&entry.group)?.reach_checks.has_warned_of_tiles |= is_tiles;
            Some(entry.note_warning(Topic::Reach))
        });
        report::warn(&node, text);
        Some(())
    }
}
