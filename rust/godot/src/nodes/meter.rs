//! `SuspicionMeter`.

use std::cell::Cell;

use godot::prelude::*;
use stealth_core::Id;
use stealth_core::suspicion::{Disorder, FULL, Meter, MeterInput, MeterSettings, State};

use super::class::{NodeEvent, node_class};
use super::guard::is_guard;
use super::limits::{Limit, RATE, SECONDS, SUSPICION};
use crate::engine::convert::{id_of, object_of};
use crate::engine::{report, tree};
use crate::server::guards::meters;
use crate::server::guards::publish::MeterTurn;
use crate::server::signals;
use crate::server::{self, Server};

const SECOND_METER: &str = "Its guard already has a meter, so this one is not fed. Remove one.";
const STATES: [&str; 3] = ["alert", "searching", "chase"];
/// Any number: what goes past the ends of the scale is simply cut off.
const AMOUNT: Limit<f64> = Limit(f64::NEG_INFINITY, f64::INFINITY);

node_class! {
    /// Suspicion from 0 to 100, and the four states that it passes through.
    ///
    /// Under a [StealthGuard] or [StealthGuard2D] it is fed by the guard's senses. Alone, feed it with `tick`. A
    /// state begins at or above its threshold and ends below its revert threshold, so it does not flicker.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     var meter: SuspicionMeter = $StealthGuard/SuspicionMeter
    ///     meter.target_detected.connect(func(_target: Node) -> void: $Alarm.play())
    ///     meter.target_caught.connect(func(_target: Node) -> void: get_tree().reload_current_scene())
    /// ```
    class SuspicionMeter: Node, INode, NodeNotification;
    fields {
        /// 0 to 100. Assigning it updates `state` at once, and the signals follow by the next tick. It is not saved
        /// with the scene.
        #[var(get, set, hint = RANGE, hint_string = "0,100,0.1", usage_flags = [EDITOR])]
        suspicion: PhantomVar<f64>,
        /// `UNAWARE`, `ALERT`, `SEARCHING` or `CHASE`. It can be set only on a peer that is not the multiplayer
        /// authority, which is what a [MultiplayerSynchronizer] does.
        #[var(get, set, hint = ENUM, hint_string = "Unaware,Alert,Searching,Chase", usage_flags = [EDITOR, READ_ONLY])]
        state: PhantomVar<i64>,

        /// Whether sight builds suspicion of each target apart, for co-op and decoys. `suspicion` is then the highest.
        /// Noise and evidence count for all.
        #[export]
        per_target: bool = false => set_per_target,

        /// `ALERT` begins at or above this.
        #[export_group(name = "Thresholds")]
        #[export(range = (0.0, 100.0, 0.1))]
        alert_threshold: f64 = MeterSettings::default().rise[0] => set_alert_threshold(SUSPICION),
        /// `ALERT` ends below this.
        #[export(range = (0.0, 100.0, 0.1))]
        alert_revert_threshold: f64 = MeterSettings::default().revert[0] => set_alert_revert_threshold(SUSPICION),
        /// `SEARCHING` begins at or above this.
        #[export(range = (0.0, 100.0, 0.1))]
        searching_threshold: f64 = MeterSettings::default().rise[1] => set_searching_threshold(SUSPICION),
        /// `SEARCHING` ends below this.
        #[export(range = (0.0, 100.0, 0.1))]
        searching_revert_threshold: f64 = MeterSettings::default().revert[1] => set_searching_revert_threshold(SUSPICION),
        /// `CHASE` begins at or above this.
        #[export(range = (0.0, 100.0, 0.1))]
        chase_threshold: f64 = MeterSettings::default().rise[2] => set_chase_threshold(SUSPICION),
        /// `CHASE` ends below this. Noise and evidence raise suspicion at most to it.
        #[export(range = (0.0, 100.0, 0.1))]
        chase_revert_threshold: f64 = MeterSettings::default().revert[2] => set_chase_revert_threshold(SUSPICION),

        /// Suspicion lost per second.
        #[export_group(name = "Decay")]
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "/s"))]
        decay_rate: f64 = MeterSettings::default().decay_rate => set_decay_rate(RATE),
        /// Seconds from the last rise of any kind until decay begins.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        decay_delay: f64 = MeterSettings::default().decay_delay => set_decay_delay(SECONDS),
        /// Suspicion is lifted to this and never falls below it: an alarm phase.
        #[export(range = (0.0, 100.0, 0.1))]
        suspicion_floor: f64 = MeterSettings::default().floor => set_suspicion_floor(SUSPICION),

        // While it has a guard, the server holds the meter instead.
        own: Option<Box<Meter>>,
        guard: Id,
        is_announce_due: Cell<bool>,
    }
    properties MeterProperties;
    api {
        /// Nothing is amiss.
        #[constant]
        const UNAWARE: i64 = 0;
        /// Something has caught its attention.
        #[constant]
        const ALERT: i64 = 1;
        /// It is sure that someone is there.
        #[constant]
        const SEARCHING: i64 = 2;
        /// It has found someone out.
        #[constant]
        const CHASE: i64 = 3;

        /// Suspicion has changed.
        #[signal]
        fn suspicion_changed(value: f64);
        /// The state has changed. It comes once, however many thresholds one step crosses.
        #[signal]
        fn state_changed(previous: i64, current: i64);
        /// It has entered `CHASE`. The target is the guard's focus, or null if it has none.
        #[signal]
        fn target_detected(target: Option<Gd<Node>>);
        /// In `CHASE`, a target is seen within the guard's `catch_distance`. It comes once for each catch.
        #[signal]
        fn target_caught(target: Option<Gd<Node>>);

        /// Adds to suspicion, or takes from it, and emits before returning.
        #[func(gd_self)]
        fn add_suspicion(mut this: Gd<Self>, amount: f64) {
            let amount = this.bind_mut().notes.admit(AMOUNT, "add_suspicion's amount", amount, 0.0);
            Self::change(this, |meter| meter.add(amount));
        }

        /// Suspicion from 0 to 1, for a bar.
        #[func]
        fn get_normalized(&self) -> f64 {
            self.get_suspicion() / FULL
        }

        /// Returns to `suspicion_floor`, and emits before returning.
        #[func(gd_self)]
        pub(super) fn reset(this: Gd<Self>) {
            Self::change(this, Meter::reset);
        }

        /// Feeds a meter that has no guard, and emits before returning.
        ///
        /// It rises by the larger of `visual_rate`, which counts only with a line of sight, and `proximity_rate`, for
        /// `delta` seconds. `audio_spike` is added as a noise is. With no rise it decays.
        #[func(gd_self)]
        fn tick(
            this: Gd<Self>,
            delta: f64,
            visual_rate: f64,
            audio_spike: f64,
            has_line_of_sight: bool,
            proximity_rate: f64,
            in_catch_distance: bool,
        ) {
            let rates = [delta, visual_rate, audio_spike, proximity_rate];
            Self::feed(this, rates, has_line_of_sight, in_catch_distance);
        }

        #[func]
        fn get_suspicion(&self) -> f64 {
            self.read(Meter::suspicion)
        }

        #[func]
        fn set_suspicion(&mut self, value: f64) {
            // The ends of the scale are where `meter.suspicion += damage` is meant to stop, so that is no mistake.
            let value = self.notes.admit(AMOUNT, "suspicion", value, self.get_suspicion());
            self.assign(|meter| meter.set_suspicion(value));
        }

        #[func]
        fn get_state(&self) -> i64 {
            self.read(Meter::state) as i64
        }

        #[func]
        fn set_state(&mut self, value: i64) {
            self.assign_state(value);
        }
    }
}

#[deny(dead_code)]
struct MeterProperties {
    alert_threshold: f64,
    alert_revert_threshold: f64,
    searching_threshold: f64,
    searching_revert_threshold: f64,
    chase_threshold: f64,
    chase_revert_threshold: f64,
    decay_rate: f64,
    decay_delay: f64,
    suspicion_floor: f64,
    per_target: bool,
}

impl MeterProperties {
    fn settings(&self) -> MeterSettings {
        let mut settings = MeterSettings::default();
        settings.rise = [self.alert_threshold, self.searching_threshold, self.chase_threshold];
        settings.revert = [self.alert_revert_threshold, self.searching_revert_threshold, self.chase_revert_threshold];
        (settings.decay_rate, settings.decay_delay) = (self.decay_rate, self.decay_delay);
        (settings.floor, settings.per_target) = (self.suspicion_floor, self.per_target);
        settings
    }
}

impl SuspicionMeter {
    fn read<R>(&self, read: impl Fn(&Meter) -> R) -> R {
        let held = |guard: Id| server::with(|server| server.guard_mut(guard)?.meter().map(&read))?;
        self.guard.some().and_then(held).unwrap_or_else(|| read(self.own.as_deref().unwrap_or(&Meter::default())))
    }

    fn write(&mut self, write: impl Fn(&mut Meter)) {
        let held = |guard: Id| server::with(|server| server.guard_mut(guard)?.meter_mut().map(&write))?;
        self.guard.some().and_then(held).unwrap_or_else(|| write(self.own.get_or_insert_default()));
    }

    /// Changes the meter from a setter, which cannot emit: the signals follow by the next tick.
    fn assign(&mut self, write: impl Fn(&mut Meter)) {
        self.write(write);
        self.give_notes();
        let is_due = (self.guard == Id::NONE && self.read(Meter::has_notice))
            || self.properties().settings().disorder().is_some();
        // Outside the tree it may be on a loading thread. Entering the tree brings it back here.
        let can_wait = godot::init::is_main_thread() && !tree::in_editor();
        if is_due && can_wait && !self.is_announce_due.replace(true) {
            server::next_tick(self.id(), |this: Gd<Self>| {
                this.bind().is_announce_due.set(false);
                if this.bind().base().is_inside_tree() || this.bind().base().get_parent().is_none() {
                    Self::change(this, |_| {});
                }
            });
        }
    }

    fn assign_state(&mut self, value: i64) {
        let (value, node) = (self.notes.admit(Limit(0, 3), "state", value, 0), self.node());
        if !self.unbound(|| server::has_authority(&node)) {
            self.assign(|meter| meter.set_state(State::ALL[value as usize]));
        } else if value != self.get_state() {
            let text = "state follows suspicion, and can be set only on a peer that is not the multiplayer authority. \
                        Set suspicion instead.";
            self.notes.add("authority", text.into());
        }
        self.give_notes();
    }

    fn feed(mut this: Gd<Self>, values: [f64; 4], has_line_of_sight: bool, in_catch_distance: bool) {
        let names = ["tick's delta", "tick's visual_rate", "tick's audio_spike", "tick's proximity_rate"];
        let [delta, visual_rate, audio_spike, proximity_rate] =
            std::array::from_fn(|at| this.bind_mut().notes.admit(RATE, names[at], values[at], 0.0));
        let rate = proximity_rate.max(if has_line_of_sight { visual_rate } else { 0.0 });
        let stimulus = MeterInput { rate, within_reach: has_line_of_sight && in_catch_distance };
        Self::change(this, |meter| meter.tick_with_spike(delta, stimulus, audio_spike));
    }

    /// Changes the meter and emits.
    fn change(mut this: Gd<Self>, write: impl Fn(&mut Meter)) {
        let node = this.clone().upcast::<Node>();
        {
            let mut meter = this.bind_mut();
            meter.write(write);
            // Thresholds are set one by one, so their order is judged only when the meter is next used.
            meter.disorder().into_iter().for_each(|text| meter.notes.add("order", text));
            meter.notes.flush(|| report::name_of(&node));
        }
        let mut turn = MeterTurn::default();
        signals::drain(|| {
            let meter = &mut *this.is_instance_valid().then(|| this.bind_mut())?;
            server::with(|server| match meter.guard.some() {
                Some(guard) => {
                    let Server { three, two, names, .. } = server;
                    turn.next_of(three.guard_mut(guard).or_else(|| two.guard_mut(guard))?, &node, names)
                }
                None => turn.next(meter.own.as_mut()?, &node, &server.names),
            })?
        });
    }

    fn changed(&mut self) {
        let settings = self.properties().settings();
        self.assign(|meter| meter.configure(settings));
    }

    fn live(&mut self, event: NodeEvent) {
        match event {
            NodeEvent::Entered => self.join_guard(),
            NodeEvent::Processing(runs) if self.guard != Id::NONE => self.write(|meter| meter.set_paused(!runs)),
            // It stays with a guard that leaves the tree, so that a pooled guard's `reset` reaches it.
            NodeEvent::Unparented | NodeEvent::Freed => self.leave_guard(),
            _ => {}
        }
    }

    fn join_guard(&mut self) {
        let parent = self.base().get_parent().map_or(Id::NONE, |parent| id_of(&parent));
        if self.guard == Id::NONE {
            let own = self.read(Meter::clone);
            match server::with(|server| meters::attach_meter(server, parent, self.node(), &own)).flatten() {
                Some(Ok(())) => (self.guard, self.own) = (parent, None),
                Some(Err(other)) if !other.is_queued_for_deletion() => self.notes.add("second", SECOND_METER.into()),
                _ => {}
            }
        }
        self.live(NodeEvent::Processing(self.base().can_process()));
        self.changed();
    }

    fn leave_guard(&mut self) {
        let Some(guard) = std::mem::take(&mut self.guard).some() else { return };
        let Some(meter) = server::with(|server| meters::detach_meter(server, guard)).flatten() else { return };
        self.own = Some(Box::new(meter));
        server::next_tick(guard, |guard: Gd<Node>| {
            let heir = tree::children(&guard).find_map(|child| child.try_cast::<Self>().ok());
            heir.filter(|_| guard.is_inside_tree()).into_iter().for_each(|mut heir| heir.bind_mut().join_guard());
        });
    }

    fn disorder(&self) -> Option<String> {
        let settings = self.properties().settings();
        Some(match settings.disorder()? {
            Disorder::RiseAboveNext(at) => format!(
                "{}_threshold ({}) is above {}_threshold ({3}), so the states are out of order. Using {3}; lower it.",
                STATES[at],
                settings.rise[at],
                STATES[at + 1],
                settings.rise[at + 1]
            ),
            Disorder::RevertAboveRise(at) => format!(
                "{0}_revert_threshold ({1}) is above {0}_threshold ({2}), so the state would flicker. Using {2}; lower \
                 it to get hysteresis.",
                STATES[at], settings.revert[at], settings.rise[at]
            ),
        })
    }

    fn warnings(&self) -> Vec<String> {
        let node = self.node();
        let parent = node.get_parent();
        let placement = match &parent {
            Some(parent) if is_guard(parent) => {
                let first = tree::children(parent).find(|child| child.clone().try_cast::<Self>().is_ok());
                (first != Some(node)).then_some(SECOND_METER)
            }
            _ if super::warnings::scene_root(&node) == node => None,
            _ => Some(
                "Its parent is not a guard, so nothing feeds it. Move it under a StealthGuard, or call tick() yourself.",
            ),
        };
        self.disorder().into_iter().chain(placement.map(String::from)).collect()
    }
}

pub(super) fn set_floor(meter: Id, floor: f64) {
    object_of::<SuspicionMeter>(meter).into_iter().for_each(|mut it| it.bind_mut().set_suspicion_floor(floor));
}
