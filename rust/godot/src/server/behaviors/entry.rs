//! Behaviours and their scripted states entering, changing and leaving.

use std::collections::VecDeque;
use std::fmt::Display;

use godot::prelude::*;
use stealth_core::behavior::{Behavior, BehaviorKey, Event, Settings, StateName};
use stealth_core::glam::Affine3A;
use stealth_core::host::{DoorKey, Hint, WalkSettings};
use stealth_core::{Id, Vec3};

use super::Behaviors;
use super::feet::Feet;
use super::game_agents::Agent;
use super::handles::AnyHandles;
use super::measures::Measures;
use super::rest::Rest;
use super::stance::Front;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{report, units_2d};
use crate::server::Server;

/// Which node is turned to face where the guard looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TurnMode {
    #[default]
    Body,
    Guard,
    None,
}

/// A behaviour node's settings.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub settings: Settings,
    pub route: Id,
    pub drive_body: bool,
    pub turn_mode: TurnMode,
    pub navigation_layers: u32,
    pub walking: WalkSettings,
    /// Whether the body is carried over the mesh, and not moved by physics.
    pub is_carried: bool,
    /// In place of its world's.
    pub map: Option<Rid>,
    /// 0 measures the body.
    pub body_radius: f32,
    pub step_height: f32,
    pub max_drop: f32,
    pub jump_height: f32,
    /// Degrees.
    pub max_pitch: f32,
    pub is_civilian: bool,
    pub keys: Box<[DoorKey]>,
}

impl Spec {
    /// `walking`, on the ground as it lies now.
    pub fn walk_settings(&self) -> WalkSettings {
        let mut walking = self.walking;
        walking.first_step = if units_2d::is_isometric() { std::f32::consts::FRAC_PI_4 } else { 0.0 };
        walking
    }
}

/// A `StealthState` child.
pub(super) struct Scripted {
    pub node: Id,
    /// The node's name when `state` was made from it.
    node_name: StringName,
    pub state: StateName,
}

/// The messages that a behaviour gives only once.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Parent,
    Meter,
    Argument,
    State,
    Script,
    Loop,
    Map,
    Reach,
}

/// Ties a core behaviour to its nodes.
#[derive(Default)]
pub(super) struct BehaviorEntry {
    pub node: Id,
    pub group: Option<Rid>,
    pub key: BehaviorKey,
    pub is_flat: bool,
    pub spec: Spec,
    /// Its parent. It stays so while both are out of the tree, as in a pool.
    pub guard: Id,
    pub in_tree: bool,
    pub can_process: bool,
    /// Ticks that it has run, up to the one on which its set-up is checked.
    pub age: u8,
    pub measures: Option<Box<Measures>>,
    pub handles: AnyHandles,
    pub front: Front,
    pub hint: Hint,
    pub feet: Feet,
    pub rest: Rest,
    /// Seconds for which physics moves a body that is otherwise carried.
    pub physics_time: f32,
    /// Seconds for which it may yet fall, having been switched off in a jump or on a ladder.
    pub fall_time: f32,
    /// The map that it walks on.
    pub map: Option<Rid>,
    /// Whether other guards avoid it, and so need not find it with their bodies.
    pub is_avoided: bool,
    pub agent: Option<Agent>,
    /// Where its last step left the body, and how the ground there has moved since.
    pub left_at: Vec3,
    pub ground_motion: Option<Affine3A>,
    /// Whether it set the body's velocity on its last tick.
    pub was_driving: bool,
    pub holds_decay: bool,
    pub states: Vec<Scripted>,
    /// The state node that has had `_enter` and not yet `_exit`.
    pub running: Id,
    /// Each with whether a saved game was being loaded when it came.
    pub pending: VecDeque<(Event, bool)>,
    pub is_announcing: bool,
    /// A state that is over is running its script. What it orders must not hold up the one that follows.
    pub ignores_orders: bool,
    warned: u8,
}

impl BehaviorEntry {
    pub fn warn(&self, text: impl Display) {
        object_of::<Node>(self.node).inspect(|node| report::warn(node, text));
    }

    pub fn has_warned(&self, topic: Topic) -> bool {
        self.warned & 1 << topic as u8 != 0
    }

    /// True the first time.
    pub fn note_warning(&mut self, topic: Topic) -> bool {
        let is_first = !self.has_warned(topic);
        self.warned |= 1 << topic as u8;
        is_first
    }

    pub fn warn_once(&mut self, topic: Topic, text: impl Display) {
        if self.note_warning(topic) {
            self.warn(text);
        }
    }

    /// Tells the behaviour which states are scripted. Their nodes may have been renamed, moved or freed.
    pub fn name_states(&mut self, behavior: &mut Behavior) {
        let parent_of = |state: Id| object_of::<Node>(state)?.get_parent().map(|parent| id_of(&parent));
        self.states.retain(|scripted| parent_of(scripted.node) == Some(self.node));
        for scripted in &mut self.states {
            let name = object_of::<Node>(scripted.node).map(|node| node.get_name());
            if let Some(name) = name.filter(|name| *name != scripted.node_name) {
                scripted.state = StateName::new(&name.to_snake_case().to_string());
                scripted.node_name = name;
            }
        }
        behavior.scripted.clear();
        behavior.scripted.extend(self.states.iter().map(|scripted| scripted.state.clone()));
    }
}

impl Behaviors {
    /// The entry of a behaviour's node, made if need be: scripts may give orders before it enters the tree.
    pub(super) fn get_or_add(&mut self, node: Id) -> Option<(&mut BehaviorEntry, &mut Behavior)> {
        if !self.entries.contains_key(&node) {
            let group = self.groups.entry(None).or_default();
            let key = group.crowd.insert(Behavior::default());
            group.nodes.insert(key, node);
            self.entries.insert(node, BehaviorEntry { node, key, ..BehaviorEntry::default() });
            self.order.push(node);
        }
        self.get(node)
    }

    pub fn configure(&mut self, node: Id, is_flat: bool, spec: Spec) {
        let Some((entry, behavior)) = self.get_or_add(node) else { return };
        if spec.route != entry.spec.route && entry.age > 0 {
            behavior.restart_route();
        }
        let of_body = |spec: &Spec| (spec.body_radius, spec.turn_mode, spec.settings.space);
        if of_body(&spec) != of_body(&entry.spec) {
            (entry.measures, entry.front) = Default::default();
        }
        behavior.set_walk_settings(spec.walk_settings());
        behavior.set_role(spec.is_civilian, &spec.keys);
        behavior.settings = spec.settings.clone();
        (entry.is_flat, entry.spec) = (is_flat, spec);
    }

    /// Of several behaviours under one guard, the first has it.
    pub fn enter(&mut self, node: Id, parent: Id, can_process: bool) {
        self.release_guard(node);
        self.of_guard.entry(parent).or_insert(node);
        if let Some((entry, _)) = self.get_or_add(node) {
            (entry.guard, entry.in_tree, entry.can_process) = (parent, true, can_process);
            (entry.measures, entry.front, entry.feet, entry.rest) = Default::default();
        }
    }

    pub(super) fn release_guard(&mut self, node: Id) {
        let guard = self.entries.get_mut(&node).map(|entry| std::mem::take(&mut entry.guard));
        if let Some(guard) = guard.filter(|guard| self.of_guard.get(guard) == Some(&node)) {
            self.of_guard.remove(&guard);
        }
    }

    pub fn set_processing(&mut self, node: Id, can_process: bool) {
        self.entries.get_mut(&node).into_iter().for_each(|entry| entry.can_process = can_process);
    }

    pub fn add_state(&mut self, node: Id, state: Id) {
        let scripted = Scripted { node: state, node_name: StringName::default(), state: StateName::new("") };
        if let Some((entry, _)) =
            self.get_or_add(node).filter(|(entry, _)| entry.states.iter().all(|known| known.node != state))
        {
            entry.states.push(scripted);
        }
    }

    /// Moves an entry to the crowd of a physics space.
    pub(super) fn transfer(&mut self, node: Id, space: Rid) -> Option<()> {
        let space = Some(space);
        let entry = self.entries.get_mut(&node)?;
        let from = self.groups.get_mut(&entry.group)?;
        from.nodes.remove(entry.key);
        let behavior = from.crowd.remove(entry.key)?;
        let group = self.groups.entry(space).or_default();
        (entry.group, entry.key, entry.agent) = (space, group.crowd.insert(behavior), None);
        group.nodes.insert(entry.key, node);
        Some(())
    }
}

/// The behaviour has left the tree. It keeps its memory.
pub fn exit(server: &mut Server, node: Id) {
    let Some((entry, behavior)) = server.behaviors.get(node) else { return };
    behavior.freeze();
    (entry.agent, entry.in_tree, entry.is_avoided) = (None, false, false);
    let guard = Some(entry.guard).filter(|_| std::mem::take(&mut entry.holds_decay));
    if let Some(meter) = guard.and_then(|guard| server.guard_mut(guard)?.meter_mut()) {
        meter.hold_decay(false);
    }
}

/// The behaviour is about to be freed.
pub fn remove(server: &mut Server, node: Id) {
    exit(server, node);
    server.behaviors.release_guard(node);
    let Some(entry) = server.behaviors.entries.remove(&node) else { return };
    server.behaviors.order.retain(|other| *other != node);
    if let Some(group) = server.behaviors.groups.get_mut(&entry.group) {
        group.nodes.remove(entry.key);
        group.crowd.remove(entry.key);
    }
}
