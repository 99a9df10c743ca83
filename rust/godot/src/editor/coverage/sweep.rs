//! Follows a node through the autoplay animations and `StealthSweep`s that move it or its ancestors.

use std::f64::consts::TAU;

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use stealth_core::glam::Affine3A;

use crate::editor::base::tree::{cast, lineage, spatial_place, world_nodes};
use crate::engine::Dim;

#[derive(Clone)]
enum Motion {
    Keys {
        animation: Gd<Animation>,
        index: i32,
        speed: f64,
    },
    /// As in the addon's sweep.gd, whose code does not run in the editor.
    Swing {
        degrees: f64,
        period: f64,
        phase: f64,
    },
}

/// A property that changes by itself.
#[derive(Clone)]
pub struct Track {
    motion: Motion,
    target: InstanceId,
    /// Such as `rotation:y`.
    property: NodePath,
}

impl Track {
    pub fn all_in(scene: &Gd<Node>) -> Vec<Track> {
        let nodes = world_nodes(scene);
        let players = nodes.iter().filter_map(cast::<AnimationPlayer>).filter(|player| player.is_active());
        let keyed = players.filter_map(|player| Track::of(&player)).flatten();
        keyed.chain(nodes.iter().filter_map(Track::of_swing)).collect()
    }

    fn of_swing(node: &Gd<Node>) -> Option<Track> {
        let mut scripts = std::iter::successors(node.get_script(), |script| script.get_base_script());
        scripts.find(|script| script.get_global_name() == "StealthSweep")?;
        let number = |name: &str| node.get(name).try_to_relaxed::<f64>().ok();
        let motion = Motion::Swing { degrees: number("angle")?, period: number("period")?, phase: number("phase")? };
        let head = node.get_parent()?;
        let property = if head.is_class("Node2D") { "rotation" } else { "rotation:y" };
        Some(Track { motion, target: head.instance_id(), property: property.into() })
    }

    fn of(player: &Gd<AnimationPlayer>) -> Option<Vec<Track>> {
        // Its type differs between versions of the engine.
        let name = StringName::from(&player.get("autoplay").stringify());
        let animation = player.has_animation(&name).then(|| player.get_animation(&name))??;
        let root = player.get_node_or_null(&player.get_root_node())?;
        let track = |index: i32| {
            let path = animation.track_get_path(index).to_string();
            let (node, below) = path.split_once(':').unwrap_or((&path, ""));
            // A transform track with a name after the node moves a bone.
            let property = match (animation.track_get_type(index), below) {
                (TrackType::VALUE | TrackType::BEZIER, _) => below,
                (TrackType::POSITION_3D, "") => "position",
                (TrackType::ROTATION_3D, "") => "quaternion",
                _ => return None,
            };
            let target = root.get_node_or_null(if node.is_empty() { "." } else { node })?.instance_id();
            let speed = f64::from(player.get_speed_scale());
            Some(Track {
                motion: Motion::Keys { animation: animation.clone(), index, speed },
                target,
                property: property.into(),
            })
        };
        let plays = |index: &i32| animation.track_is_enabled(*index) && animation.track_get_key_count(*index) > 0;
        Some((0..animation.get_track_count()).filter(plays).filter_map(track).collect())
    }

    pub fn sets(&self, node: InstanceId, property: &str) -> bool {
        self.target == node && self.property.to_string().split(':').next() == Some(property)
    }

    /// Nil if the track has been deleted meanwhile.
    pub fn value(&self, seconds: f64) -> Variant {
        let (animation, index, speed) = match self.motion {
            Motion::Keys { ref animation, index, speed } => (animation, index, speed),
            Motion::Swing { degrees, period, phase } => {
                return (degrees.to_radians() / 2.0 * ((phase + seconds / period) * TAU).sin()).to_variant();
            }
        };
        if index >= animation.get_track_count() {
            return Variant::nil();
        }
        let (time, length) = (seconds * speed, f64::from(animation.get_length()));
        let time = match animation.get_loop_mode() {
            LoopMode::LINEAR => time.rem_euclid(length),
            LoopMode::PINGPONG => length - (time.rem_euclid(2.0 * length) - length).abs(),
            _ => time.clamp(0.0, length),
        };
        match animation.track_get_type(index) {
            TrackType::POSITION_3D => animation.position_track_interpolate(index, time).to_variant(),
            TrackType::ROTATION_3D => animation.rotation_track_interpolate(index, time).to_variant(),
            TrackType::BEZIER => animation.bezier_track_interpolate(index, time).to_variant(),
            TrackType::VALUE => animation.value_track_interpolate(index, time),
            _ => Variant::nil(),
        }
    }
}

/// A node and its ancestors, as stand-ins outside the scene that the tracks are played on.
pub struct Sweep(Vec<(Gd<Node>, Vec<Track>)>);

impl Sweep {
    pub fn new<D: Dim>(node: &Gd<Node>, tracks: &[Track]) -> Sweep {
        const MOVES: [&str; 6] = ["position", "rotation", "rotation_degrees", "quaternion", "basis", "transform"];
        let mut links = Vec::new();
        for node in lineage(node).take_while(|node| cast::<D::Node>(node).is_some()) {
            let (mut stand_in, first): (Gd<Node>, _) = match D::IS_FLAT {
                true => (Node2D::new_alloc().upcast(), "skew"),
                false => (Node3D::new_alloc().upcast(), "rotation_order"),
            };
            [first, "position", "rotation", "scale"].into_iter().for_each(|name| stand_in.set(name, &node.get(name)));
            let moves = |track: &&Track| MOVES.iter().any(|property| track.sets(node.instance_id(), property));
            links.push((stand_in, tracks.iter().filter(moves).cloned().collect()));
            if node.get("top_level").booleanize() {
                break;
            }
        }
        Sweep(links)
    }

    /// The node's transform in the level.
    pub fn at(&mut self, seconds: f64) -> Affine3A {
        self.0.iter_mut().fold(Affine3A::IDENTITY, |below, (stand_in, tracks)| {
            tracks.iter().for_each(|track| stand_in.set_indexed(&track.property, &track.value(seconds)));
            spatial_place(stand_in).unwrap_or_default() * below
        })
    }
}

impl Drop for Sweep {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|link| link.0.free());
    }
}
