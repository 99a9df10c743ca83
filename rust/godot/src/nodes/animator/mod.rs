//! `StealthAnimator`.

mod rig;

use godot::prelude::*;
use stealth_core::Id;

use super::argument::NodeArgument;
use super::class::{NodeEvent, node_class};
use super::limits::{Limit, RATE, SECONDS};
use super::slot::NodeSlot;
use super::warnings::needs_guard;
use crate::engine::convert::{id_of, object_of};
use crate::engine::rigs::ClipPlayer;
use crate::server::{self, animation::Cue};
use rig::{Character, Rig};

#[deny(dead_code)]
#[derive(PartialEq)]
struct AnimatorProperties {
    active: bool,
    idle_clip: StringName,
    walk_clip: StringName,
    run_clip: StringName,
    look_clip: StringName,
    down_clip: StringName,
    use_clip: StringName,
    inspect_clip: StringName,
    walk_clip_speed: f64,
    run_clip_speed: f64,
    blend_time: f64,
    head_bone: StringName,
    max_head_angle: f64,
    head_speed: f64,
    player: Id,
    head: Id,
}

node_class! {
    /// Plays a guard's clips as it stands, walks, runs and looks round, and turns its head to what it attends to.
    ///
    /// Put it under a [StealthGuard] or [StealthGuard2D]. It drives an [AnimationPlayer], an [AnimationTree] or an
    /// [AnimatedSprite2D], at the speed at which the feet keep to the ground. The guard's sight turns with the head.
    ///
    /// ```gdscript
    /// func attack() -> void:
    ///     $StealthGuard/StealthAnimator.active = false
    ///     $AnimationPlayer.play(&"attack")
    ///     await $AnimationPlayer.animation_finished
    ///     $StealthGuard/StealthAnimator.active = true
    /// ```
    class StealthAnimator: Node, INode, NodeNotification;
    fields {
        /// False leaves the clips and the head to you, as for an attack.
        #[export]
        active: bool = true => set_active,
        /// What plays the clips. With none, it is the first tree, or else player or sprite, under the guard's body.
        #[export]
        #[var(set)]
        player: NodeSlot<Node>,

        /// Played while it stands, and in place of any clip that is missing. Case and library make no difference. A
        /// sprite's clips may end in `_down`, `_up_left` and so on, and missing sides are mirrored.
        #[export_group(name = "Clips")]
        #[export]
        idle_clip: StringName = "idle".into() => set_idle_clip,
        /// Played while it walks, or turns on the spot.
        #[export]
        walk_clip: StringName = "walk".into() => set_walk_clip,
        /// Played at speeds that are nearer to its own than to the walk's.
        #[export]
        run_clip: StringName = "run".into() => set_run_clip,
        /// Played while it stands in `alert` or `search` and sees nobody.
        #[export]
        look_clip: StringName = "look_around".into() => set_look_clip,
        /// Played once when the guard is disabled: a knock-out.
        #[export]
        down_clip: StringName = "down".into() => set_down_clip,
        /// Played while it opens a door or a hiding spot, or stands at evidence such as a lamp.
        #[export]
        use_clip: StringName = "use".into() => set_use_clip,
        /// Played while it stands over a body that it has found.
        #[export]
        inspect_clip: StringName = "inspect".into() => set_inspect_clip,
        /// The speed over the ground that the walk shows. 0 measures a skeleton's feet, and takes the behaviour's
        /// `walk_speed` for anything else.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        walk_clip_speed: f64 = 0.0 => set_walk_clip_speed(RATE),
        /// The same for the run, and `run_speed`.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        run_clip_speed: f64 = 0.0 => set_run_clip_speed(RATE),
        /// Seconds over which an [AnimationPlayer] fades from one clip to the next. Getting up takes four times that.
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
        blend_time: f64 = 0.2 => set_blend_time(SECONDS),

        /// A [Node3D] or [Node2D] to turn as the head, for a character with no skeleton.
        #[export_group(name = "Head")]
        #[export]
        #[var(set)]
        head: NodeSlot<Node>,
        /// The bone to turn. Empty is the first whose name ends in "head".
        #[export]
        head_bone: StringName => set_head_bone,
        /// The most degrees that the head turns to either side, up to 100. 0 leaves it to the clips.
        #[export(range = (0.0, 100.0, 1.0, degrees))]
        max_head_angle: f64 = 60.0 => set_max_head_angle(Limit(0.0, 100.0)),
        /// Degrees per second.
        #[export(range = (0.0, 1080.0, 1.0, or_greater, suffix = "°/s"))]
        head_speed: f64 = 300.0 => set_head_speed(RATE),
        /// Degrees that the head is turned to the left. Synchronise it, so that clients show the same.
        #[var(get, set)]
        head_angle: PhantomVar<f64>,
        // It is taken out while it works, since that may run scripts.
        rig: Option<Box<Rig>>,
        angle: f32,
        clip: StringName,
        is_outdated: bool,
    }
    properties AnimatorProperties |this| { player: this.player.id(), head: this.head.id() };
    api {
        /// The name of the clip that it last started, without a sprite's direction. Empty if there is none.
        #[func]
        fn get_clip(&self) -> StringName {
            self.clip.clone()
        }

        #[func]
        fn get_head_angle(&self) -> f64 {
            self.angle.to_degrees().into()
        }

        #[func]
        fn set_head_angle(&mut self, value: f64) {
            self.angle = self.notes.admit(Limit(-180.0, 180.0), "head_angle", value, 0.0).to_radians() as f32;
            self.give_notes();
        }

        #[func]
        fn set_player(&mut self, value: NodeArgument) {
            self.player.assign("player", value, &mut self.notes);
            self.after_set();
        }

        #[func]
        fn set_head(&mut self, value: NodeArgument) {
            self.head.assign("head", value, &mut self.notes);
            self.after_set();
        }
    }
}

impl StealthAnimator {
    fn changed(&mut self) {
        self.is_outdated = true;
    }

    fn live(&mut self, event: NodeEvent) {
        let (id, guard) = (self.id(), self.base().get_parent().map_or(Id::NONE, |parent| id_of(&parent)));
        match event {
            NodeEvent::Entered => server::post(move |server| _ = server.animators.insert(id, guard)),
            NodeEvent::Exited | NodeEvent::Freed => {
                server::post(move |server| _ = server.animators.remove(&id));
                self.rig.take().into_iter().for_each(release_later);
            }
            _ => {}
        }
    }

    fn warnings(&self) -> Vec<String> {
        let Some(character) = self.base().get_parent().and_then(Character::of) else {
            return needs_guard(&self.node()).into_iter().collect();
        };
        let mut warnings = Vec::new();
        match character.player(self.player.id()) {
            Some(player) if !ClipPlayer::is_one(&player) => warnings.push(
                "`player` is no AnimationPlayer, AnimationTree or AnimatedSprite2D, so no clip is played. Pick one."
                    .into(),
            ),
            // Asking a tree for its parameters may run its script.
            Some(player) if player.is_class("AnimationTree") => {}
            Some(player) => {
                let player = ClipPlayer::of(player);
                for (property, clip) in [("idle_clip", &self.idle_clip), ("walk_clip", &self.walk_clip)] {
                    if !clip.is_empty() && player.as_ref().is_some_and(|player| player.resolve(clip).is_none()) {
                        warnings.push(format!(
                            "{property} is \"{clip}\", but there is no such clip. Name one that there is."
                        ));
                    }
                }
            }
            None => warnings.push(
                "Its guard's body has no AnimationPlayer, AnimationTree or AnimatedSprite2D. Add one, or set `player`."
                    .into(),
            ),
        }
        if !self.head_bone.is_empty() && character.head_bone(&self.head_bone).is_none() {
            let bone = &self.head_bone;
            warnings.push(format!("head_bone is \"{bone}\", but no skeleton has such a bone. Name one, or clear it."));
        }
        warnings
    }
}

/// Godot forbids changes to the tree while a part of it leaves.
fn release_later(rig: Box<Rig>) {
    server::later(move || rig.release());
}

pub(super) fn animate(animator: Id, cue: &Cue) {
    let Some(mut this) = object_of::<StealthAnimator>(animator) else { return };
    let node = this.clone().upcast::<Node>();
    if !node.can_process() {
        return;
    }
    let (mut rig, angle, properties) = {
        let mut this = this.bind_mut();
        let is_stale = this.rig.as_ref().map_or(this.active, |rig| rig.is_stale());
        let properties = (std::mem::take(&mut this.is_outdated) || is_stale).then(|| this.properties());
        (this.rig.take(), this.angle, properties)
    };
    if let Some(properties) = properties {
        rig.take_if(|rig| rig.is_stale() || rig.properties != properties).into_iter().for_each(|rig| rig.release());
        let guard = node.is_instance_valid().then(|| node.get_parent()).flatten();
        let character = guard.filter(|_| properties.active && rig.is_none()).and_then(Character::of);
        rig = rig.or_else(|| Some(Box::new(Rig::new(&character?, properties, cue))));
    }
    let Some(mut rig) = rig else { return };
    rig.head_angle = angle;
    rig.show(cue);
    if !(node.is_instance_valid() && node.is_inside_tree()) {
        return rig.release();
    }
    let mut this = this.bind_mut();
    (this.angle, this.clip) = (rig.head_angle, rig.clip().unwrap_or_default());
    this.rig = Some(rig);
}
