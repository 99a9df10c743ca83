//! Messages about set-ups in which a behaviour cannot do its whole job.

use std::time::{Duration, Instant};

use stealth_core::Id;
use stealth_core::behavior::{Behavior, Space};

use super::Mover;
use super::actor::{Actor, Topic};
use super::navigation::Map;
use crate::engine::report;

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

    pub fn check<D: Mover>(&mut self, actor: &Actor, behavior: &Behavior, map: &Map) {
        let Complaint::Raised(node, since) = *self else { return };
        if node != actor.node {
            return;
        }
        if !behavior.lacks_navigation() {
            *self = Complaint::None;
        } else if !D::has_regions(map) || since.elapsed() >= BUILD_TIME {
            *self = Complaint::Made;
            let (lack, remedy) = match behavior.settings.space {
                Space::Solid => ("navigation mesh on its navigation_layers", "Add a NavigationRegion3D and bake it"),
                Space::Flat => (
                    "navigation mesh on its navigation_layers",
                    "Add a NavigationRegion2D and bake it, or paint navigation on your tiles",
                ),
                Space::Side => ("floor under it", "Put the floor on its body's collision_mask, or turn off side_on"),
            };
            actor.warn(format_args!("there is no {lack}, so it turns and looks but cannot walk. {remedy}."));
        }
    }
}
