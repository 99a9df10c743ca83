//! Turns a behaviour's events into signals and into calls of its scripted states, in order and outside the lock.

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::behavior::{Behavior, Event, StateName};
use stealth_core::host::recording::Event as Mark;
use stealth_core::{Id, Vec3};

use super::Behaviors;
use super::entry::Topic;
use crate::engine::convert::{object_of, to_vector2, to_vector3};
use crate::engine::report;
use crate::server::recording::Recording;
use crate::server::signals::{Arguments, Emission};
use crate::server::{Server, while_loading, with};

/// Handlers that keep changing the state get this many events at once, and the rest at the next tick.
const MOST_AT_ONCE: usize = 48;
/// Past this many waiting, they are making events faster than ticks can take them.
const MOST_WAITING: usize = 1024;

/// Names that the tick uses. Making one allocates.
pub(super) struct Names {
    pub tick: StringName,
    enter: StringName,
    exit: StringName,
    signals: [StringName; 7],
}

impl Default for Names {
    fn default() -> Names {
        let signals = [
            "state_changed",
            "waypoint_reached",
            "destination_reached",
            "path_blocked",
            "link_reached",
            "call_started",
            "squad_called",
        ];
        Names { tick: "_tick".into(), enter: "_enter".into(), exit: "_exit".into(), signals: signals.map(Into::into) }
    }
}

enum Delivery {
    Signal(Emission),
    Script(Id, StringName),
}

/// Delivers what is pending. Called from a handler of the same behaviour, it leaves that to the outer call.
pub(super) fn announce(node: Id) {
    let begin = |server: &mut Server| {
        let (entry, behavior) = server.behaviors.get(node)?;
        entry.pending.extend(behavior.drain_events().map(|event| (event, server.loading)));
        (!entry.pending.is_empty() && !std::mem::replace(&mut entry.is_announcing, true)).then_some(())
    };
    if with(begin).flatten().is_none() {
        return;
    }
    let next = || with(|server| server.behaviors.next_delivery(node, server.loading, &mut server.recording))?;
    for (delivery, is_loaded) in std::iter::from_fn(next).take(MOST_AT_ONCE) {
        let deliver = || match delivery {
            Delivery::Signal(emission) => emission.emit(),
            Delivery::Script(state, method) => call_state(node, state, &method, &[]),
        };
        // What a handler has loaded is delivered here, after `load_state` has returned.
        if is_loaded { while_loading(deliver) } else { deliver() }
    }
    with(|server| {
        let entry = server.behaviors.entries.get_mut(&node)?;
        (entry.is_announcing, entry.ignores_orders) = (false, false);
        if !entry.pending.is_empty() {
            let text = "handlers or states keep changing its state in answer to each change. Break that loop.";
            entry.warn_once(Topic::Loop, text);
        }
        let excess = entry.pending.len().saturating_sub(MOST_WAITING);
        Some(entry.pending.drain(..excess).count())
    });
}

/// Calls a method of a state's script, if it has that method.
#[expect(clippy::disallowed_methods, reason = "no lock is held")]
pub(super) fn call_state(node: Id, state: Id, method: &StringName, arguments: &[Variant]) {
    let Some(mut state) = object_of::<Node>(state).filter(|state| state.has_method(method)) else { return };
    if state.try_call(method, arguments).is_err() && state.is_instance_valid() {
        let (name, count) = (report::name_of(&state), arguments.len());
        let text = format!("{method} of {name} cannot be called. It must take {count} argument(s).");
        with(|server| server.behaviors.entries.get_mut(&node).map(|entry| entry.warn_once(Topic::Script, text)));
    }
}

fn mark(recording: &mut Recording, guard: Id, behavior: &Behavior, event: &Event) {
    let plane = behavior.settings.space;
    let mark = match event {
        Event::StateChanged { previous, current } => {
            let [previous, current] = [previous, current].map(|state| recording.recorder.state_name(state.as_str()));
            Mark::State { previous, current }
        }
        Event::PathBlocked(goal) => {
            Mark::Blocked { goal: plane.outward(*goal), blocker: behavior.blocker().map(|it| recording.names.of(it)) }
        }
        Event::CallStarted => Mark::CallStarted,
        Event::SquadCalled(place) => Mark::Called(plane.outward(*place)),
        _ => return,
    };
    recording.mark(guard, |_| mark);
}

impl Behaviors {
    fn next_delivery(&mut self, node: Id, is_loading: bool, recording: &mut Recording) -> Option<(Delivery, bool)> {
        let entry = self.entries.get_mut(&node)?;
        let group = self.groups.get_mut(&entry.group)?;
        let behavior = group.crowd.get_mut(entry.key)?;
        entry.pending.extend(behavior.drain_events().map(|event| (event, is_loading)));
        entry.ignores_orders = false;

        let (object, plane, is_flat) = (object_of::<Node>(node)?, behavior.settings.space, entry.is_flat);
        let point = |point: Vec3| match is_flat {
            true => to_vector2(plane.outward(point)).to_variant(),
            false => to_vector3(point).to_variant(),
        };
        let name = |state: &StateName| StringName::from(state.as_str()).to_variant();
        let [changed, waypoint, destination, blocked, link, calling, called] = &self.names.signals;
        let signal =
            |signal, arguments: &dyn Fn() -> Arguments| Emission::new(&object, signal, arguments).map(Delivery::Signal);
        loop {
            let (event, is_loaded) = entry.pending.pop_front()?;
            if recording.is_on() {
                mark(recording, entry.guard, behavior, &event);
            }
            let delivery = match event {
                Event::Exited(_) => std::mem::take(&mut entry.running).some().map(|state| {
                    entry.ignores_orders = true;
                    Delivery::Script(state, self.names.exit.clone())
                }),
                Event::Entered(entered) => entry.states.iter().find(|state| state.state == entered).map(|state| {
                    (entry.running, entry.ignores_orders) = (state.node, *behavior.state() != entered);
                    Delivery::Script(state.node, self.names.enter.clone())
                }),
                Event::StateChanged { previous, current } => {
                    signal(changed, &|| smallvec![name(&previous), name(&current)])
                }
                Event::WaypointReached(index) => signal(waypoint, &|| smallvec![index.to_variant()]),
                Event::DestinationReached => signal(destination, &Arguments::new),
                Event::PathBlocked(goal) => {
                    group.reach_checks.raise(entry, goal);
                    signal(blocked, &|| smallvec![point(goal)])
                }
                Event::LinkReached { entry, exit } => signal(link, &|| smallvec![point(entry), point(exit)]),
                Event::CallStarted => signal(calling, &Arguments::new),
                Event::SquadCalled(place) => signal(called, &|| smallvec![point(place)]),
                Event::NoNavigation => {
                    group.missing_navigation.raise(node);
                    None
                }
            };
            if let Some(delivery) = delivery {
                return Some((delivery, is_loaded));
            }
        }
    }
}
