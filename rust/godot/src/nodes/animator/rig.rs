//! What an animator has found in its character, and what it does with that on each tick.

use godot::classes::Skeleton3D;
use godot::prelude::*;
use stealth_core::host::animation::{Clip, Gait, turn_head};
use stealth_core::{Id, Vec3};

use super::AnimatorProperties;
use crate::engine::convert::{id_of, object_of};
use crate::engine::rigs::{ClipPlayer, Head, Showing, find_head_bone};
use crate::engine::{Dim2, Dim3, tree};
use crate::nodes::guard;
use crate::server::animation::Cue;
use crate::server::{self, guards};

/// A body that has moved more metres than this in one tick was put there.
const JUMP: f32 = 3.0;
/// The fade from lying down takes this many times as long as any other.
const GETTING_UP: f32 = 4.0;

/// The nodes round an animator.
pub(super) struct Character {
    guard: Gd<Node>,
    /// The guard's body, or else the guard.
    root: Gd<Node>,
}

impl Character {
    pub fn of(guard: Gd<Node>) -> Option<Character> {
        let named = object_of::<Node>(guard::spec_of(&guard)?.body);
        let above =
            || tree::body_above::<Dim3>(&guard).map(Gd::upcast).or(tree::body_above::<Dim2>(&guard).map(Gd::upcast));
        Some(Character { root: named.or_else(above).unwrap_or_else(|| guard.clone()), guard })
    }

    fn find<T>(&self, mut test: impl FnMut(&Gd<Node>) -> Option<T>) -> Option<T> {
        let mut found = None;
        tree::walk(&self.root, &mut |node| found = found.take().or_else(|| test(node)));
        found
    }

    /// The one that is named, or else a tree before any other, since that plays through a player.
    pub fn player(&self, named: Id) -> Option<Gd<Node>> {
        let tree = || self.find(|node| node.is_class("AnimationTree").then(|| node.clone()));
        object_of(named).or_else(tree).or_else(|| self.find(|node| ClipPlayer::is_one(node).then(|| node.clone())))
    }

    pub fn head_bone(&self, name: &StringName) -> Option<(Gd<Skeleton3D>, i32)> {
        self.find(|node| {
            let skeleton = node.clone().try_cast::<Skeleton3D>().ok().filter(|it| it.is_inside_tree())?;
            find_head_bone(&skeleton, name).map(|bone| (skeleton, bone))
        })
    }

    /// Whether the guard looks from a part that the head carries already.
    fn looks_from_head(&self, head: Id) -> bool {
        let is_head = |node: Gd<Node>| id_of(&node) == head || node.is_class("BoneAttachment3D");
        guard::spec_of(&self.guard).is_some_and(|spec| spec.eye != Id::NONE) || tree::lineage(&self.guard).any(is_head)
    }
}

pub(super) struct Rig {
    guard: Id,
    pub properties: AnimatorProperties,
    player: Option<ClipPlayer>,
    /// The player's own names for the clips, in the order of [`Clip`].
    clips: [Option<StringName>; 7],
    clip_speeds: [f32; 2],
    head: Option<Head>,
    /// A child of the guard that turns with the head, and that the guard looks from.
    eye: Option<Head>,
    gait: Gait,
    shown: Option<(Clip, Option<StringName>)>,
    direction: usize,
    /// Where the body was, and which way it faced.
    last: Option<(Vec3, Vec3)>,
    pub head_angle: f32,
}

impl Rig {
    /// It may run scripts.
    pub fn new(character: &Character, properties: AnimatorProperties, cue: &Cue) -> Rig {
        let AnimatorProperties { idle_clip, walk_clip, run_clip, look_clip, down_clip, use_clip, inspect_clip, .. } =
            &properties;
        let (guard, bone) = (id_of(&character.guard), character.head_bone(&properties.head_bone));
        let has_own_eye = character.looks_from_head(properties.head);
        let player = character.player(properties.player).and_then(ClipPlayer::of).filter(ClipPlayer::is_alive);
        let clips = [idle_clip, walk_clip, run_clip, look_clip, down_clip, use_clip, inspect_clip]
            .map(|it| player.as_ref()?.resolve(it));
        let given = [properties.walk_clip_speed, properties.run_clip_speed];
        let clip_speeds = [0, 1].map(|at| {
            let measured = || player.as_ref()?.ground_speed([walk_clip, run_clip][at]);
            let speed = Some(given[at] as f32).filter(|speed| *speed > 0.0).or_else(measured);
            let speed = speed.or(cue.speeds.map(|speeds| speeds[at])).unwrap_or([2.0, 4.5][at] * cue.unit);
            speed * f32::from(clips[at + 1].is_some())
        });
        let facing = cue.step.map_or(cue.pose.forward, |(facing, _)| facing);
        let head = match object_of::<Node>(properties.head) {
            _ if properties.max_head_angle == 0.0 => None,
            Some(node) => Head::of_node(node),
            None => bone.filter(|(it, _)| it.is_instance_valid()).map(|(it, bone)| Head::of_bone(&it, bone, facing)),
        };
        let eye = (head.is_some() && !has_own_eye).then(|| add_eye(guard)).flatten();
        let (gait, shown, last) = Default::default();
        Rig {
            guard,
            properties,
            player,
            clips,
            clip_speeds,
            head,
            eye,
            gait,
            shown,
            direction: 0,
            last,
            head_angle: 0.0,
        }
    }

    /// Whether its player has gone, so that another may have taken its place.
    pub fn is_stale(&self) -> bool {
        self.player.as_ref().is_some_and(|player| !player.is_alive())
    }

    pub fn clip(&self) -> Option<StringName> {
        self.shown.as_ref()?.1.clone()
    }

    /// It may run scripts.
    pub fn show(&mut self, cue: &Cue) {
        let facing = cue.step.map_or(cue.pose.forward, |(facing, _)| facing).with_y(0.0).normalize_or(Vec3::X);
        let (from, faced) = self.last.replace((cue.position, facing)).unwrap_or((cue.position, facing));
        let moved = Some((cue.position - from).with_y(0.0).length()).filter(|moved| *moved < JUMP * cue.unit);
        let speed = cue.step.map_or(moved.unwrap_or(0.0) / cue.delta, |(_, speed)| speed);
        // A sprite has a clip for each direction, and takes no steps to turn.
        let steps_round = !matches!(self.player, Some(ClipPlayer::Sprite(_)));
        let turning = if steps_round { faced.angle_between(facing) / cue.delta } else { 0.0 };
        self.gait.update(cue.resting, speed, turning, self.clip_speeds, cue.delta, cue.unit);
        self.play(cue, facing);

        let AnimatorProperties { max_head_angle, head_speed, .. } = self.properties;
        let [most, speed] = [max_head_angle, head_speed].map(|degrees| degrees.to_radians() as f32);
        if !cue.is_puppet {
            let toward = cue.look.map_or(facing, |look| look - cue.pose.origin);
            self.head_angle = turn_head(self.head_angle, facing, toward, most, speed, cue.delta);
        }
        let angle =
            Some(self.head_angle).filter(|_| cue.resting != Clip::Down && (cue.look.is_some() || cue.is_puppet));
        self.head.iter_mut().chain(&mut self.eye).for_each(|head| head.turn(angle, cue.pose.origin, facing));
    }

    fn play(&mut self, cue: &Cue, facing: Vec3) {
        let Some(player) = self.player.as_mut().filter(|player| player.is_alive()) else { return };
        let Gait { clip, playback, speed } = self.gait;
        let is_new = self.shown.as_ref().is_none_or(|(shown, _)| *shown != clip);
        let before = self.shown.as_ref().map(|(_, name)| name.clone());
        let name = match clip {
            _ if !is_new => before.clone().flatten(),
            Clip::Waypoint => cue.waypoint_clip.as_ref().and_then(|name| player.resolve(name)),
            _ => self.clips[clip as usize].clone(),
        };
        let name = name.or_else(|| self.clips[Clip::Idle as usize].clone());
        let gets_up = matches!(self.shown, Some((Clip::Down, _)));
        let blend_time = self.properties.blend_time as f32 * if gets_up { GETTING_UP } else { 1.0 };
        let is_new = before.as_ref() != Some(&name);
        let repeats = clip != Clip::Down;
        self.shown = Some((clip, name.clone()));
        player.show(&Showing { clip: name, repeats, is_new, playback, speed, blend_time, facing }, &mut self.direction);
    }

    /// Leaves the character as it was. It may run scripts.
    pub fn release(self) {
        self.head.into_iter().for_each(Head::release);
        if let Some(Head::Node(mut eye, _)) = self.eye {
            set_head(self.guard, Id::NONE);
            eye.is_instance_valid().then(|| eye.queue_free());
        }
    }
}

fn add_eye(guard: Id) -> Option<Head> {
    let parent = object_of::<Node>(guard).filter(|guard| guard.is_inside_tree())?;
    let mut eye: Gd<Node> =
        if parent.is_class("Node2D") { Node2D::new_alloc().upcast() } else { Node3D::new_alloc().upcast() };
    eye.set_name("StealthEye");
    let head = Head::of_node(eye.clone());
    tree::add_silently(&parent, &eye);
    set_head(guard, id_of(&eye));
    head
}

fn set_head(guard: Id, head: Id) {
    server::post(move |server| {
        guards::set_head(&mut server.three, guard, head);
        guards::set_head(&mut server.two, guard, head);
    });
}
