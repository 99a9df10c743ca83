//! `StealthAlarm`.

use godot::prelude::*;
use stealth_core::behavior::{MAX_COORDINATE, is_in_bounds};
use stealth_core::host::{AlarmPhase, AlarmSettings};
use stealth_core::{Id, Vec3};

use super::argument::NodeArgument;
use super::class::{NodeEvent, node_class};
use super::guard::contains_guard;
use super::limits::{FACTOR, Limit, SECONDS, SHARE};
use super::slot::NodeSlot;
use super::warnings::scene_root;
use crate::engine::convert::{id_of, object_of, point_of};
use crate::engine::tree;
use crate::server;
use crate::server::alarms::{self, AlarmEntry};
use crate::server::guards::queries;

#[deny(dead_code)]
struct AlarmProperties {
    alert_time: f64,
    evasion_time: f64,
    caution_time: f64,
    response_share: f64,
    speed_multiplier: f64,
}

impl AlarmProperties {
    fn settings(self) -> AlarmSettings {
        let times = [self.alert_time, self.evasion_time, self.caution_time].map(|time| time as f32);
        AlarmSettings {
            times,
            response_share: self.response_share as f32,
            speed_multiplier: self.speed_multiplier as f32,
        }
    }
}

node_class! {
    /// An alarm for the guards and cameras under its parent: alert, evasion, caution, and calm again.
    ///
    /// A guard with no behaviour, such as a camera, raises it at once for a target or for evidence. One with a
    /// behaviour does so when its call gets through. In alert and evasion some guards go to the place, and
    /// the others watch the `exits` or hold where they are. Until it is calm all walk faster, and detect as if searching.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $StealthAlarm.phase_changed.connect(func(_from: int, to: int) -> void: $Siren.playing = to == StealthAlarm.PHASE_ALERT)
    ///
    /// func _on_vault_opened() -> void:
    ///     $StealthAlarm.raise($Vault.global_position)
    /// ```
    class StealthAlarm: Node, INode, NodeNotification;
    fields {
        /// One of the `PHASE_` constants. Setting it starts that phase, and the signal follows by the next tick. It is
        /// what to synchronise, and is not saved with the scene.
        #[var(get, set, hint = ENUM, hint_string = "Calm,Alert,Evasion,Caution", usage_flags = [EDITOR, READ_ONLY])]
        phase: PhantomVar<i64>,
        /// Seconds that alert lasts after it was raised, or the target was last seen.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
        alert_time: f64 = 2.0 => set_alert_time(SECONDS),
        /// Seconds for which guards then search and hold their places.
        #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
        evasion_time: f64 = 30.0 => set_evasion_time(SECONDS),
        /// Seconds for which they then patrol faster and more keenly, with no suspicion on their meters.
        #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "s"))]
        caution_time: f64 = 60.0 => set_caution_time(SECONDS),
        /// The share of its guards, the nearest first and rounded up, that go to the place. Those who are chasing or
        /// searching already always do.
        #[export(range = (0.0, 1.0, 0.01))]
        response_share: f64 = 0.5 => set_response_share(SHARE),
        /// Any node whose children are places to watch. The nearest of the other guards runs to each, in order.
        #[export]
        #[var(set)]
        exits: NodeSlot<Node>,
        /// Multiplies its guards' `walk_speed` until it is calm.
        #[export(range = (0.5, 3.0, 0.01, or_greater))]
        speed_multiplier: f64 = 1.3 => set_speed_multiplier(FACTOR),
        is_registered: bool,
    }
    properties AlarmProperties;
    api {
        /// Nothing is amiss.
        #[constant]
        const PHASE_CALM: i64 = 0;
        /// Somebody sees the target, or it has just been raised.
        #[constant]
        const PHASE_ALERT: i64 = 1;
        /// The target has been lost, and is being searched for.
        #[constant]
        const PHASE_EVASION: i64 = 2;
        /// Guards are back on patrol, and wary.
        #[constant]
        const PHASE_CAUTION: i64 = 3;

        /// It is in another phase.
        #[signal]
        fn phase_changed(previous: i64, current: i64);
        /// It has been raised from calm or caution, for that `Vector3` or `Vector2`. Guards that you add under its
        /// parent go there.
        #[signal]
        fn reinforcements_requested(position: Variant);

        /// Starts alert for a `Vector3` or `Vector2`, and emits before returning. With a target, guards give chase.
        #[func(gd_self)]
        fn raise(mut this: Gd<Self>, position: Variant, #[opt(default = NodeArgument(None))] target: NodeArgument) {
            let target = queries::target_id(target.0).some();
            this.bind_mut().raise_at(point_of(&position), target);
            alarms::announce(id_of(&this));
        }

        /// Makes it calm, and emits before returning. Guards keep their own suspicion.
        #[func(gd_self)]
        fn reset(mut this: Gd<Self>) {
            this.bind_mut().write(|entry| entry.alarm.set_phase(AlarmPhase::Calm));
            alarms::announce(id_of(&this));
        }

        /// Seconds until the next phase, if nothing happens. 0 while it is calm.
        #[func]
        fn get_time_left(&self) -> f64 {
            self.read(|entry| entry.alarm.time_left()).unwrap_or(0.0).into()
        }

        /// The `Vector3` or `Vector2` that it was last raised for, or null.
        #[func]
        fn get_position(&self) -> Variant {
            self.read(|entry| Some(entry.shown(entry.alarm.place()?))).flatten().unwrap_or_default()
        }

        #[func]
        fn get_phase(&self) -> i64 {
            self.read(|entry| entry.alarm.phase() as i64).unwrap_or(0)
        }

        #[func]
        fn set_phase(&mut self, value: i64) {
            let phase = AlarmPhase::ALL[self.notes.admit(Limit(0, 3), "phase", value, 0) as usize];
            if !tree::in_editor() {
                self.write(move |entry| entry.alarm.set_phase(phase));
            }
            self.give_notes();
        }

        #[func]
        fn set_exits(&mut self, value: NodeArgument) {
            self.exits.assign("exits", value, &mut self.notes);
            self.after_set();
        }
    }
}

impl StealthAlarm {
    fn read<R>(&self, read: impl FnOnce(&mut AlarmEntry) -> R) -> Option<R> {
        server::with(|server| server.alarms.get(self.id()).map(read))?
    }

    fn write(&mut self, write: impl FnOnce(&mut AlarmEntry) + 'static) {
        let (id, settings, exits) = (self.id(), self.properties().settings(), self.exits.id());
        self.is_registered = true;
        server::post(move |server| write(server.alarms.configure(id, settings, exits)));
    }

    fn raise_at(&mut self, point: Option<(Vec3, bool)>, target: Option<Id>) {
        match point.filter(|(place, _)| is_in_bounds(*place)) {
            Some((place, is_flat)) => self.write(move |entry| {
                entry.alarm.raise(place, Vec3::ZERO, target);
                entry.is_flat = is_flat;
            }),
            None => {
                let rule = format!("a Vector3 or Vector2 within {MAX_COORDINATE} of the origin");
                self.notes.add("raise", format!("raise was given no position, but needs {rule}. Ignoring the call."));
                self.give_notes();
            }
        }
    }

    fn changed(&mut self) {
        if self.is_registered {
            self.write(|_| {});
        }
    }

    fn live(&mut self, event: NodeEvent) {
        let (id, parent) = (self.id(), self.base().get_parent().map(|parent| id_of(&parent)));
        match event {
            NodeEvent::Entered => {
                self.write(|_| {});
                server::post(move |server| {
                    server.wake();
                    alarms::set_parent(server, id, parent);
                });
            }
            NodeEvent::Exited => server::post(move |server| alarms::set_parent(server, id, None)),
            NodeEvent::Freed if self.is_registered => server::post(move |server| alarms::remove(server, id)),
            _ => {}
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (node, mut warnings) = (self.node(), Vec::new());
        if let Some(parent) = node.get_parent().filter(|_| scene_root(&node) != node) {
            if tree::children(&parent).find(|other| other.clone().try_cast::<Self>().is_ok()) != Some(node) {
                warnings.push("Its parent has another alarm, and only the first has the guards. Remove one.".into());
            } else if !contains_guard(&parent) {
                warnings.push(
                    "There is no guard under its parent, so it alerts nobody. Move it beside them. If they are added \
                     at run time, all is well."
                        .into(),
                );
            }
        }
        if object_of::<Node>(self.exits.id()).is_some_and(|exits| exits.get_child_count() == 0) {
            warnings.push("`exits` has no children, so no exit is watched. Give it a marker for each.".into());
        }
        warnings
    }
}
