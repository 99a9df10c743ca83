//! `StealthTarget` and `StealthTarget2D`.

use godot::classes::Light2D;
use godot::prelude::*;
use stealth_core::Id;

use super::class::{NodeEvent, node_class};
use super::limits::{FACTOR, Limit, Notes};
use super::warnings;
use crate::engine::convert::{id_of, team_of};
use crate::engine::lights::is_occluder;
use crate::engine::{Dim2, Dim3, report, tree};
use crate::server::guards::queries;
use crate::server::targets::{self, Mark};
use crate::server::{self, ServerDim, concealment};

/// Below 0 stands for "not set".
pub(super) const LIGHT_OVERRIDE: Limit<f64> = Limit(-1.0, 1.0);

/// Keeps a mark on the server for as long as its node is in the tree.
#[derive(Default)]
pub(super) struct Marking {
    /// The node that is marked; none outside the tree.
    pub subject: Id,
    /// The disguise that the server has been told of.
    disguise: StringName,
}

impl Marking {
    pub fn set<D: ServerDim>(&self, mark: Mark) {
        if let Some(subject) = self.subject.some() {
            server::post(move |server| {
                server.wake();
                targets::set_mark(D::state(server), subject, mark);
            });
        }
    }

    fn dress<D: ServerDim>(&mut self, node: Id, disguise: &StringName) {
        if let Some(subject) = self.subject.some().filter(|_| self.disguise != *disguise) {
            self.disguise = disguise.clone();
            let worn = (!disguise.is_empty()).then(|| (subject, disguise.to_string().into()));
            server::post(move |server| concealment::set_disguise(D::state(server), node, worn));
        }
    }

    pub fn clear<D: ServerDim>(&mut self, node: Id) {
        if let Some(subject) = std::mem::take(&mut self.subject).some() {
            server::post(move |server| targets::remove_mark(D::state(server), subject, node));
        }
    }
}

#[deny(dead_code)]
struct TargetProperties {
    crouching: bool,
    invisible: bool,
    visibility: f64,
    team: StringName,
    use_light: bool,
    use_occluders: bool,
    light_override: f64,
    disguise: StringName,
    #[expect(dead_code, reason = "a door reads it from the node")]
    keys: PackedStringArray,
}

impl TargetProperties {
    fn mark(&self, node: Id) -> Mark {
        Mark {
            team: team_of(&self.team),
            crouching: self.crouching,
            invisible: self.invisible,
            visibility: self.visibility as f32,
            use_light: self.use_light,
            use_occluders: self.use_light && self.use_occluders,
            light_override: (self.use_light && self.light_override >= 0.0).then_some(self.light_override as f32),
            ..Mark::new(node)
        }
    }
}

fn light_level<D: ServerDim>(mark: Mark, marking: &Marking) -> f64 {
    let computed = || server::with(|server| Some(targets::target(D::state(server), marking.subject)?.light))?;
    mark.light_level(computed).into()
}

/// The guards that see the target, and the highest suspicion of it.
fn watchers<D: ServerDim>(target: Id, observer: impl FnMut(&Gd<D::Node>)) -> f64 {
    server::with(|server| queries::watchers(D::state(server), target, observer)).unwrap_or(0.0)
}

/// The parent that a target marks. `None`, with a message in a debug run, if that cannot be seen.
fn subject_of<D: ServerDim>(node: &Gd<Node>, notes: &mut Notes) -> Option<Id> {
    let parent = node.get_parent()?;
    let Some(text) = warnings::needs_spatial_parent::<D>(node) else { return Some(id_of(&parent)) };
    if report::is_debug_run() {
        notes.add("parent", text);
    }
    None
}

/// The warning for a 2D target whose shadows are not those that the player sees.
fn ignored_occluders<D: ServerDim>(node: &Gd<Node>, mark: Mark) -> Option<String> {
    (D::IS_FLAT && mark.use_light && !mark.use_occluders && mark.light_override.is_none()).then_some(())?;
    let (mut has_shadows, mut occluder) = (false, None);
    tree::walk(&warnings::scene_root(node), &mut |other| {
        has_shadows |= other.clone().try_cast::<Light2D>().is_ok_and(|light| light.is_shadow_enabled());
        occluder = occluder.take().or_else(|| is_occluder(other).then(|| other.get_name()));
    });
    let occluder = occluder.filter(|_| has_shadows)?;
    Some(format!(
        "This scene has light occluders, such as \"{occluder}\", but its light level takes shadows from colliders. Turn \
         on use_occluders to go by the shadows that are drawn."
    ))
}

macro_rules! target_class {
    ($(#[$($attribute:tt)*])* $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident,
        lacking [$($lacking:ident),*], light_fields { $($light_fields:tt)* }) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// Slows detection by each guard's `crouch_multiplier`, and lets crouch-only cover hide it. It does
                /// not move the sight points: shrink the collision shape, or move the markers.
                #[export]
                crouching: bool = false => set_crouching,
                /// No guard sees it, at any distance. It can still be heard.
                #[export]
                invisible: bool = false => set_invisible,
                /// Multiplies the detection rate: below 1 for camouflage, above for a torch in hand. 0 is unseen.
                #[export(range = (0.0, 2.0, 0.01, or_greater))]
                visibility: f64 = 1.0 => set_visibility(FACTOR),
                /// Guards of the same team ignore it and its noises. Empty is no team.
                #[export]
                team: StringName => set_team,
                /// What it wears. Guards that have this among their `accepted_disguises` take it for innocent. Empty is
                /// none.
                #[export]
                disguise: StringName => set_disguise,
                /// The keys with which it opens locked doors.
                #[export]
                keys: PackedStringArray => set_keys,
                /// Darkness then shortens guards' range and slows their rate. It costs a ray for each light in
                /// reach that casts shadows.
                #[export_group(name = "Light")]
                #[export]
                use_light: bool = false => set_use_light,
                $($light_fields)*
                /// From 0 to 1, the light level to use in place of the computed one, as for baked lighting. Below 0,
                /// the scene's lights count. It needs `use_light`.
                #[export(range = (-1.0, 1.0, 0.01))]
                light_override: f64 = -1.0 => set_light_override(LIGHT_OVERRIDE),
                marking: Marking,
            }
            properties TargetProperties |_this| { $($lacking: Default::default(),)* };
            api {
                /// What `get_light_level` gives has changed. It comes at most once a tick, and also in the tick after
                /// the node enters the tree or its settings for light change.
                #[signal]
                fn light_level_changed(level: f64);

                /// How well lit it is, from 0 to 1, as of the last tick. Always 1 without `use_light`.
                #[func]
                fn get_light_level(&self) -> f64 {
                    light_level::<$dim>(self.properties().mark(self.id()), &self.marking)
                }

                /// The highest suspicion, 0 to 100, among the guards that see it or have it as their focus. A meter
                /// that is `per_target` gives its suspicion of this target alone.
                #[func]
                fn get_highest_suspicion(&self) -> f64 {
                    watchers::<$dim>(self.marking.subject, |_| {})
                }

                /// The guards that see it.
                #[func]
                fn get_observers(&self) -> Array<Gd<$base>> {
                    let mut guards = Array::new();
                    watchers::<$dim>(self.marking.subject, |guard| guards.push(guard));
                    guards
                }
            }
        }

        impl $class {
            fn changed(&mut self) {
                let properties = self.properties();
                self.marking.set::<$dim>(properties.mark(self.id()));
                self.marking.dress::<$dim>(self.id(), &properties.disguise);
            }

            fn live(&mut self, event: NodeEvent) {
                let (node, id) = (self.node(), self.id());
                if event == NodeEvent::Entered {
                    self.marking.subject = subject_of::<$dim>(&node, &mut self.notes).unwrap_or_default();
                    self.changed();
                } else if event == NodeEvent::Exited {
                    self.marking.dress::<$dim>(id, &StringName::default());
                    self.marking.clear::<$dim>(id);
                }
            }

            fn warnings(&self) -> Vec<String> {
                let parent = warnings::needs_spatial_parent::<$dim>(&self.node());
                let shadows = ignored_occluders::<$dim>(&self.node(), self.properties().mark(self.id()));
                parent.into_iter().chain(shadows).chain(warnings::of_names("keys", &self.keys)).collect()
            }
        }
    };
}

target_class! {
    /// Makes its parent a target, whatever its layer, and gives it a stance, a team and light.
    ///
    /// Its [Marker3D] children, up to 32, are the points that guards look at. Without any, five points follow the
    /// parent's enabled collision shapes: top, middle, low and both sides. With neither, it is its own origin.
    ///
    /// ```gdscript
    /// func _physics_process(_delta: float) -> void:
    ///     $StealthTarget.crouching = Input.is_action_pressed("crouch")
    ///     $Hud/Danger.value = $StealthTarget.get_highest_suspicion()
    /// ```
    StealthTarget: Dim3, Node3D, INode3D, Node3DNotification, lacking [use_occluders], light_fields {}
}

target_class! {
    /// Makes its parent a target in 2D, whatever its layer, and gives it a stance, a team and light.
    ///
    /// Its [Marker2D] children, up to 32, are the points that guards look at. Without any, three points follow the
    /// parent's enabled collision shapes: the middle and both sides. With neither, it is its own origin.
    ///
    /// ```gdscript
    /// func _physics_process(_delta: float) -> void:
    ///     $StealthTarget2D.crouching = Input.is_action_pressed("crouch")
    ///     $Hud/Danger.value = $StealthTarget2D.get_highest_suspicion()
    /// ```
    StealthTarget2D: Dim2, Node2D, INode2D, CanvasItemNotification, lacking [],
    light_fields {
        /// With `use_light`, takes shadows from [LightOccluder2D] nodes and the occlusion of tiles, as they are drawn,
        /// and not from colliders.
        #[export]
        use_occluders: bool = false => set_use_occluders,
    }
}
