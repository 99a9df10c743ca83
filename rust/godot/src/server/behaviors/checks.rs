//! Messages about set-ups in which a behaviour cannot do its whole job.

use std::time::{Duration, Instant};

use godot::prelude::*;
use stealth_core::behavior::{Behavior, MovementPlane};

use stealth_core::{Id, Vec3};

use super::actor::{Actor, Spec, Topic};
use super::reach::Reach;
use super::{Behaviors, Mover, Troop, commands};
use crate::engine::convert::object_of;
use crate::engine::{Dim2, Dim3, report};
use crate::server::with;

/// By this tick a scene that is built by a script has all its nodes.
pub(super) const SETTLED_AGE: u8 = 10;

/// Godot builds navigation maps on another thread, which ticks that run faster than the clock can outpace.
const BUILD_TIME: Duration = Duration::from_millis(500);

pub(super) fn check_meter(actor: &mut Actor, has_meter: bool) {
    actor.age = (actor.age + 1).min(SETTLED_AGE + 1);
    if actor.age == SETTLED_AGE && !has_meter && actor.spec.settings.auto_transitions && report::is_debug_run() {
        actor.warn_once(
            Topic::Meter,
            "its guard has no SuspicionMeter, so it patrols and looks but never searches or chases. Add one under the \
             guard, or turn off auto_transitions and call change_state yourself.",
        );
    }
}

/// The one message of a world about missing navigation.
#[derive(Clone, Copy, Default)]
pub(super) enum Complaint {
    #[default]
    None,
    Raised(Id, Instant),
    Made,
}

impl Complaint {
    pub fn raise(&mut self, node: Id) {
        if matches!(self, Complaint::None) {
            *self = Complaint::Raised(node, Instant::now());
        }
    }

    pub fn check(&mut self, actor: &Actor, behavior: &Behavior, has_regions: bool) {
        let Complaint::Raised(node, since) = *self else { return };
        if node != actor.node {
            return;
        }
        if !behavior.lacks_navigation() {
            *self = Complaint::None;
        } else if !has_regions || since.elapsed() >= BUILD_TIME {
            *self = Complaint::Made;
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
            actor.warn(format_args!("there is no {lack}, so it turns and looks but cannot walk. {remedy}."));
        }
    }
}

/// Finds out, in a debug build, whether a path was blocked by a mistake in the level. That is slow, so a world asks only
/// a few times.
#[derive(Default)]
pub(super) struct Inquiry {
    waiting: Option<(Id, Option<Vec3>)>,
    asked: u8,
    has_warned_of_tiles: bool,
}

const MOST_INQUIRIES: u8 = 8;

impl Inquiry {
    pub fn raise(&mut self, actor: &Actor, destination: Vec3) {
        if self.asked < MOST_INQUIRIES
            && !actor.has_warned(Topic::Reach)
            && actor.spec.settings.space != MovementPlane::Side
        {
            self.waiting = Some((actor.node, Some(destination)));
        }
    }

    /// A guard has found tiles to walk on.
    pub fn raise_for_tiles(&mut self, actor: &Actor) {
        self.waiting = self.waiting.or(Some((actor.node, None)));
    }
}

/// An inquiry, ready to run outside the lock.
pub(super) struct Case {
    node: Id,
    is_flat: bool,
    spec: Spec,
    destination: Option<Vec3>,
    looks_at_tiles: bool,
}

impl Behaviors {
    pub(super) fn next_inquiry(&mut self) -> Option<Case> {
        self.troops.values_mut().find_map(|Troop { inquiry, .. }| {
            let (node, destination) = inquiry.waiting.take().filter(|_| report::is_debug_run())?;
            let actor = self.actors.get(&node)?;
            inquiry.asked = inquiry.asked.saturating_add(destination.is_some().into());
            let looks_at_tiles = actor.is_flat && !inquiry.has_warned_of_tiles;
            Some(Case { node, is_flat: actor.is_flat, spec: actor.spec.clone(), destination, looks_at_tiles })
        })
    }
}

impl Case {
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
            let actor = server.behaviors.actors.get_mut(&self.node)?;
            server.behaviors.troops.get_mut(&actor.troop)?.inquiry.has_warned_of_tiles |= is_tiles;
            Some(actor.note_warning(Topic::Reach))
        });
        report::warn(&node, text);
        Some(())
    }
}
