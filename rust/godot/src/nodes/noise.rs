//! `NoiseEmitter` and `NoiseEmitter2D`.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;
use stealth_core::hearing::Noise;

use super::argument::NodeArgument;
use super::class::{NodeEvent, metres, node_class};
use super::limits::{DISTANCE, FACTOR};
use crate::engine::convert::object_of;
use crate::engine::{Dim2, Dim3, report, tree};

use crate::server::hearing::{self, footsteps};
use crate::server::signals;
use crate::server::signals::Emission;
use crate::server::{self, ServerDim};

const INTENSITY: f64 = 1.0;

/// Checks a noise and queues it. False, with a message, if it cannot sound.
fn emit<D: ServerDim>(
    source: &Gd<Node>,
    position: D::Vector,
    radius: f64,
    intensity: f64,
    (tag, is_footstep): (&StringName, bool),
) -> bool {
    if !source.is_inside_tree() {
        report::warn(
            source,
            "it is not in the tree, so its noise has no world to sound in. Add it to the scene first.",
        );
        return false;
    }
    if !D::to_core(position).is_finite() {
        report::warn(source, format_args!("the noise's position is {position}, but must be finite. Ignoring it."));
        return false;
    }
    let (radius, wrong_radius) = DISTANCE.admit("the noise's radius", radius, 0.0);
    let (intensity, wrong_intensity) = FACTOR.admit("the noise's intensity", intensity, 0.0);
    wrong_radius.or(wrong_intensity).inspect(|message| report::warn(source, message));
    let is_footstep = is_footstep || *tag == "footstep";
    let noise = Noise::new(D::to_core(position), radius as f32, intensity as f32);
    server::with(|server| {
        if let Some(space) = server.options.debug_draw.then(|| D::space_of(source)).flatten() {
            server.drawing.add_noise(space, noise.position, noise.radius * server.options.hearing_scale as f32);
        }
        hearing::emit(D::state(server), source, noise, tag, is_footstep);
    });
    true
}

#[deny(dead_code)]
struct EmitterProperties {
    radius: f64,
    intensity: f64,
    tag: StringName,
    step_distance: f64,
}

/// Sounds an emitter, which must not be bound.
fn sound<D: ServerDim>(
    node: Gd<D::Node>,
    EmitterProperties { radius, intensity, tag, step_distance }: EmitterProperties,
) {
    let position = D::from_core(tree::in_tree(&node).map(D::position).unwrap_or_default());
    if emit::<D>(&node.clone().upcast(), position, radius, intensity, (&tag, step_distance > 0.0)) {
        let mut signal =
            server::with(|server| Emission::new(&node, &server.names.noise_emitted, SmallVec::new)).flatten();
        signals::drain(|| signal.take());
    }
}

/// It is first needed as the class is registered, before the server opens.
fn default_radius<D: ServerDim>() -> f64 {
    server::options::read_units();
    metres::<D>(10.0)
}

fn emit_at<D: ServerDim>(source: NodeArgument, position: D::Vector, radius: f64, intensity: f64, tag: &StringName) {
    match source.0 {
        Some(source) => _ = emit::<D>(&source, position, radius, intensity, (tag, false)),
        None => report::warning(format_args!(
            "NoiseEmitter{}.emit_at: source is null or freed. Pass any node of the world to sound in.",
            if D::IS_FLAT { "2D" } else { "" }
        )),
    }
}

/// The stride that the server has been told of.
#[derive(Default)]
struct Stride(f32);

impl Stride {
    fn set<D: ServerDim>(&mut self, node: Id, stride: f32) {
        if std::mem::replace(&mut self.0, stride) != stride {
            server::post(move |server| {
                server.wake();
                footsteps::set_stride(D::state(server), node, stride);
            });
        }
    }

    fn remove<D: ServerDim>(&mut self, node: Id) {
        self.0 = 0.0;
        server::post(move |server| footsteps::remove_stepper(D::state(server), node));
    }
}

macro_rules! emitter_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident, $vector:ident,
        unit $unit:tt, up to $far:tt
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// How far it carries. It fades evenly, to nothing at this distance.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $unit))]
                radius: f64 = default_radius::<$dim>() => set_radius(DISTANCE),
                /// How loud it is at the source. At 1, a guard right there gains its whole `noise_suspicion`.
                #[export(range = (0.0, 2.0, 0.01, or_greater))]
                intensity: f64 = INTENSITY => set_intensity(FACTOR),
                /// Passed on to `noise_heard` and `_modify_noise`, such as `footstep` or `gunshot`.
                #[export]
                tag: StringName => set_tag,
                /// Above 0, it sounds once for each such distance that it travels: footsteps.
                #[export(range = (0.0, $far, 0.01, or_greater, suffix = $unit))]
                step_distance: f64 = 0.0 => set_step_distance(DISTANCE),
                stride: Stride,
            }
            properties EmitterProperties;
            api {
                /// It has sounded, whether or not anyone heard.
                #[signal]
                fn noise_emitted();

                /// Sounds once, where it is. Guards hear it by the next tick, even if it is freed at once.
                #[func(gd_self)]
                fn emit_noise(this: Gd<Self>) {
                    let properties = this.bind().properties();
                    sound::<$dim>(this.upcast(), properties);
                }

                /// Sounds a noise with no emitter node, in the world of `source`. Guards ignore it if `source` is
                /// part of their own body or team.
                #[func]
                fn emit_at(
                    source: NodeArgument,
                    position: $vector,
                    #[opt(default = default_radius::<$dim>())] radius: f64,
                    #[opt(default = INTENSITY)] intensity: f64,
                    #[opt(default = "")] tag: StringName,
                ) {
                    emit_at::<$dim>(source, position, radius, intensity, &tag);
                }
            }
        }

        impl $class {
            fn changed(&mut self) {
                if self.base().is_inside_tree() {
                    let (id, stride) = (self.id(), self.properties().step_distance);
                    self.stride.set::<$dim>(id, stride as f32);
                }
            }

            fn live(&mut self, event: NodeEvent) {
                let id = self.id();
                match event {
                    NodeEvent::Entered => self.changed(),
                    NodeEvent::Exited => self.stride.remove::<$dim>(id),
                    _ => {}
                }
            }

            fn warnings(&self) -> Vec<String> {
                let text = "Its radius or intensity is 0, so no guard hears it. Raise both, here or from a script.";
                (self.radius * self.intensity == 0.0).then(|| text.to_string()).into_iter().collect()
            }
        }
    };
}

emitter_class! {
    /// Makes noises that guards hear: footsteps, a thrown stone, a gunshot. It plays no audio.
    ///
    /// A noise is heard within the smaller of its radius and the guard's `hearing_distance`.
    ///
    /// ```gdscript
    /// func _on_stone_landed(stone: RigidBody3D) -> void:
    ///     NoiseEmitter.emit_at(stone, stone.global_position, 8.0, 1.0, &"stone")
    /// ```
    NoiseEmitter: Dim3, Node3D, INode3D, Node3DNotification, Vector3, unit "m", up to 100.0
}

emitter_class! {
    /// Makes noises that 2D guards hear: footsteps, a thrown stone, a gunshot. It plays no audio.
    ///
    /// A noise is heard within the smaller of its radius and the guard's `hearing_distance`.
    ///
    /// ```gdscript
    /// func _on_stone_landed(stone: RigidBody2D) -> void:
    ///     NoiseEmitter2D.emit_at(stone, stone.global_position, 256.0, 1.0, &"stone")
    /// ```
    NoiseEmitter2D: Dim2, Node2D, INode2D, CanvasItemNotification, Vector2, unit "px", up to 3200.0
}

pub(super) fn emit_noise(emitter: Id) {
    object_of(emitter).into_iter().for_each(NoiseEmitter::emit_noise);
    object_of(emitter).into_iter().for_each(NoiseEmitter2D::emit_noise);
}
