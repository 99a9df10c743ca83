//! `StealthDoor` and `StealthDoor2D`.

mod methods;

use godot::prelude::*;
use stealth_core::host::{DoorKey, DoorSettings, SavedDoor};
use stealth_core::{Id, Vec3};

use super::argument::NodeArgument;
use super::class::{NodeEvent, metres, node_class};
use super::limits::{DISTANCE, Limit, SECONDS, SHARE, SUSPICION};
use super::slot::NodeSlot;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3, Geometry};
use crate::server::doors::{self, DoorSpec};
use crate::server::{self, ServerDim};
use methods::{DoorNode, DoorState, Told};

#[deny(dead_code)]
struct DoorProperties {
    width: f64,
    swing_angle: f64,
    swings_away: bool,
    open_time: f64,
    locked: bool,
    key: StringName,
    keep_closed: bool,
    suspicion: f64,
    sound_loss: f64,
    is_reversed: bool,
    is_open: bool,
    leaf: Id,
    slide: Vec3,
}

impl DoorProperties {
    fn into_spec<D: Geometry>(self) -> DoorSpec {
        let DoorProperties { is_open, is_reversed, swings_away, locked, keep_closed, leaf, slide, suspicion, .. } =
            self;
        let (width, open_time, key) = (self.width as f32, self.open_time as f32, DoorKey::named(&self.key.to_string()));
        let settings = DoorSettings { width, open_time, is_open, is_reversed, swings_away, locked, key, keep_closed };
        // A 2D node's rotation goes the other way round the core's vertical.
        let angle = self.swing_angle.to_radians() as f32 * if D::IS_FLAT { -1.0 } else { 1.0 };
        DoorSpec { settings, leaf, angle, slide, sound_loss: self.sound_loss as f32, suspicion }
    }
}

fn live<D: ServerDim>(id: Id, event: NodeEvent) {
    server::post(move |server| match event {
        NodeEvent::Entered => {
            server.wake();
            doors::set_in_tree(D::state(server), id, true);
        }
        NodeEvent::Exited => doors::set_in_tree(D::state(server), id, false),
        NodeEvent::Freed => doors::remove(D::state(server), id),
        NodeEvent::Processing(_) | NodeEvent::Unparented => {}
    });
}

macro_rules! door_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident, $vector:ident,
        unit $unit:tt, up to $far:tt
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// The node that moves, with the door's mesh and collider at or under it. It is hinged at its origin,
                /// and is shut as it stands in the scene. With none, animate the door yourself on the signals.
                #[export]
                #[var(set)]
                leaf: NodeSlot<$base>,
                /// Of the doorway, from jamb to jamb.
                #[export(range = (0.0, $far, 0.01, or_greater, suffix = $unit))]
                width: f64 = metres::<$dim>(1.2) => set_width(DISTANCE),
                /// Whether it is open, or opening. Setting it ignores the lock, and the signal follows by the next tick.
                #[export]
                #[var(set)]
                is_open: bool,

                /// Degrees by which the leaf turns, from -180 to 180.
                #[export_group(name = "Motion")]
                #[export(range = (-180.0, 180.0, 0.1, degrees))]
                swing_angle: f64 = 90.0 => set_swing_angle(Limit(-180.0, 180.0)),
                /// Whether it swings away from whoever opens it. False always swings it by `swing_angle`, and guards
                /// stand back for it.
                #[export]
                swings_away: bool = true => set_swings_away,
                /// Whether it swings against `swing_angle` just now. Synchronise it with `is_open`.
                is_reversed: bool = false => set_is_reversed,
                /// If not zero, the leaf slides by this much, in its parent's frame, and does not swing.
                #[export]
                #[var(set)]
                slide: $vector,
                /// Seconds that it takes to open or shut.
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
                open_time: f64 = 0.6 => set_open_time(SECONDS),

                /// While it is shut, only those with its `key` open it, and other guards' paths go round.
                #[export_group(name = "Lock")]
                #[export]
                locked: bool = false => set_locked,
                /// A name among the `keys` of a behaviour or a target. Empty lets nobody through a locked door.
                #[export]
                key: StringName => set_key,

                /// Guards shut it behind them, and it is evidence while anybody else has left it open.
                #[export_group(name = "Senses")]
                #[export]
                keep_closed: bool = true => set_keep_closed,
                /// What finding it open adds to a guard's meter, 0 to 100. The finder calls nobody.
                #[export(range = (0.0, 100.0, 0.1))]
                suspicion: f64 = 35.0 => set_suspicion(SUSPICION),
                /// The share of a noise's radius that the leaf takes, 0 to 1.
                #[export(range = (0.0, 1.0, 0.01))]
                sound_loss: f64 = 0.5 => set_sound_loss(SHARE),
                told: Told,
            }
            properties DoorProperties |this| {
                is_open: this.is_open,
                leaf: this.leaf.id(),
                slide: $dim::to_core(this.slide),
            };
            api {
                /// It has begun to open. `by` is a guard's own node, what `open` was given, or null.
                #[signal]
                fn opened(by: Option<Gd<Node>>);
                /// It has begun to shut.
                #[signal]
                fn closed(by: Option<Gd<Node>>);
                /// A guard has seen it open when it should be shut.
                #[signal]
                fn found(guard: Gd<$base>);
                /// That guard stands at it, and shuts it on leaving.
                #[signal]
                fn reached(guard: Gd<$base>);

                /// Opens it, away from `by`, and emits before returning. False if it is locked, and no behaviour or
                /// target at or under `by` has its key.
                #[func(gd_self)]
                fn open(this: Gd<Self>, #[opt(default = NodeArgument(None))] by: NodeArgument) -> bool {
                    methods::work::<Self>(id_of(&this), true, by.0).unwrap_or(false)
                }

                /// Shuts it, and emits before returning.
                #[func(gd_self)]
                fn close(this: Gd<Self>, #[opt(default = NodeArgument(None))] by: NodeArgument) {
                    methods::work::<Self>(id_of(&this), false, by.0);
                }

                /// How far the leaf has got, from 0 when it is shut to 1.
                #[func]
                fn get_openness(&self) -> f64 {
                    let moved = server::with(|server| doors::openness($dim::state(server), self.id())).flatten();
                    moved.unwrap_or(self.is_open.into()).into()
                }

                #[func]
                fn set_is_open(&mut self, value: bool) {
                    let id = self.id();
                    if !self.told.is_registered {
                        self.told.is_open = value;
                    } else if self.is_open != value {
                        server::later(move || _ = methods::announce::<Self>(id, Id::NONE));
                    }
                    self.is_open = value;
                    self.after_set();
                }

                #[func]
                fn set_slide(&mut self, value: $vector) {
                    if f64::from(value.length()) <= DISTANCE.1 {
                        self.slide = value;
                    } else {
                        let rule = format!("must be finite, and at most {} long", DISTANCE.1);
                        self.notes.add("slide", format!("slide is {value}, but {rule}. Leaving it as it was."));
                    }
                    self.after_set();
                }

                #[func]
                fn set_leaf(&mut self, value: NodeArgument) {
                    self.leaf.assign("leaf", value, &mut self.notes);
                    self.after_set();
                }
            }
        }

        impl DoorNode for $class {
            type Dim = $dim;

            fn spec(&self) -> DoorSpec {
                self.properties().into_spec::<$dim>()
            }

            fn told(&mut self) -> &mut Told {
                &mut self.told
            }

            fn assign(&mut self, state: DoorState) {
                (self.is_open, self.is_reversed, self.locked) = (state.is_open, state.is_reversed, state.locked);
            }
        }

        impl $class {
            fn changed(&mut self) {
                methods::push(self, self.id(), false);
            }

            fn live(&mut self, event: NodeEvent) {
                if event == NodeEvent::Entered {
                    self.told.is_registered = true;
                    self.changed();
                }
                if self.told.is_registered {
                    live::<$dim>(self.id(), event);
                }
            }

            fn warnings(&self) -> Vec<String> {
                methods::warnings::<$dim>(&self.node(), &self.spec())
            }
        }
    };
}

door_class! {
    /// A door that guards open, queue for and shut behind them, and that may be locked.
    ///
    /// Put it on the floor in the middle of a doorway, which is passed along its Z axis, and set `leaf`. It works
    /// whether the navigation mesh's bake left the doorway open or sealed it.
    ///
    /// ```gdscript
    /// func use(door: StealthDoor) -> void:
    ///     if door.is_open:
    ///         door.close(self)
    ///     elif not door.open(self):
    ///         print("Locked")
    /// ```
    StealthDoor: Dim3, Node3D, INode3D, Node3DNotification, Vector3, unit "m", up to 5.0
}

door_class! {
    /// A 2D door that guards open, queue for and shut behind them, and that may be locked.
    ///
    /// Put it in the middle of a doorway, which is passed along its X axis, and set `leaf`. It works whether the
    /// navigation mesh or the tiles leave the doorway open or seal it.
    ///
    /// ```gdscript
    /// func use(door: StealthDoor2D) -> void:
    ///     if door.is_open:
    ///         door.close(self)
    ///     elif not door.open(self):
    ///         print("Locked")
    /// ```
    StealthDoor2D: Dim2, Node2D, INode2D, CanvasItemNotification, Vector2, unit "px", up to 160.0
}

pub(super) fn work(door: Id, opens: bool, guard: Id) {
    methods::work::<StealthDoor>(door, opens, object_of(guard));
    methods::work::<StealthDoor2D>(door, opens, object_of(guard));
}

pub(super) fn load(door: Id, saved: &SavedDoor) {
    methods::load::<StealthDoor>(door, saved);
    methods::load::<StealthDoor2D>(door, saved);
}

pub(super) fn announce(door: Id) {
    methods::announce::<StealthDoor>(door, Id::NONE);
    methods::announce::<StealthDoor2D>(door, Id::NONE);
}
