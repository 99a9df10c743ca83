//! The nodes that show a character: what plays its clips, and its head.

mod head;
mod sprite;
mod stride;

use godot::classes::animation::LoopMode;
use godot::classes::{AnimatedSprite2D, Animation, AnimationMixer, AnimationNodeStateMachine};
use godot::classes::{AnimationNodeStateMachinePlayback, AnimationPlayer, AnimationTree};
use godot::prelude::*;
use stealth_core::Vec3;

pub use head::{Head, find_head_bone};

/// What plays clips. It may have been freed, and its calls may run scripts.
#[derive(Clone)]
pub enum ClipPlayer {
    Plain(Gd<AnimationPlayer>),
    Tree(Gd<AnimationTree>, TreeParameters),
    Sprite(Gd<AnimatedSprite2D>),
}

/// The first of each kind of a tree's parameters.
#[derive(Clone, Default)]
pub struct TreeParameters {
    playback: Option<StringName>,
    time_scale: Option<StringName>,
    blend_position: Option<StringName>,
}

/// What is to be shown on one tick.
pub struct Showing {
    pub clip: Option<StringName>,
    /// Whether it starts again when it ends.
    pub repeats: bool,
    pub is_new: bool,
    pub playback: f32,
    pub speed: f32,
    pub blend_time: f32,
    pub facing: Vec3,
}

impl ClipPlayer {
    pub fn is_one(node: &Gd<Node>) -> bool {
        ["AnimationTree", "AnimationPlayer", "AnimatedSprite2D"].iter().any(|class| node.is_class(*class))
    }

    /// It lists a tree's properties, which may run its script.
    pub fn of(node: Gd<Node>) -> Option<ClipPlayer> {
        let tree = |tree: Gd<AnimationTree>| ClipPlayer::Tree(tree.clone(), TreeParameters::of(&tree));
        let found = node.try_cast().map(ClipPlayer::Plain).or_else(|node| node.try_cast().map(tree));
        found.or_else(|node| node.try_cast().map(ClipPlayer::Sprite)).ok()
    }

    pub fn is_alive(&self) -> bool {
        match self {
            ClipPlayer::Plain(node) => node.is_instance_valid() && node.is_inside_tree(),
            ClipPlayer::Tree(node, _) => node.is_instance_valid() && node.is_inside_tree(),
            ClipPlayer::Sprite(node) => node.is_instance_valid() && node.is_inside_tree(),
        }
    }

    fn mixer(&self) -> Option<Gd<AnimationMixer>> {
        match self {
            ClipPlayer::Plain(player) => Some(player.clone().upcast()),
            ClipPlayer::Tree(tree, _) => Some(tree.clone().upcast()),
            ClipPlayer::Sprite(_) => None,
        }
    }

    /// Its own name for a clip, which may differ in case, or lie in a library.
    pub fn resolve(&self, clip: &StringName) -> Option<StringName> {
        let Some(mixer) = self.mixer() else {
            let ClipPlayer::Sprite(sprite) = self else { return None };
            return sprite::has_clip(sprite, clip).then(|| clip.clone());
        };
        let is_state = matches!(self, ClipPlayer::Tree(tree, _) if has_state(tree, clip));
        if clip.is_empty() || is_state {
            return is_state.then(|| clip.clone());
        }
        let own = animation_named(&mixer, clip)?;
        match self {
            // A state is named for its clip, unless it has been renamed.
            ClipPlayer::Tree(tree, TreeParameters { playback: Some(_), .. }) => {
                let bare = own.to_string().rsplit('/').next().map(StringName::from);
                [Some(own), bare].into_iter().flatten().find(|state| has_state(tree, state))
            }
            _ => Some(own),
        }
    }

    /// The speed over the ground that the feet show in a clip.
    pub fn ground_speed(&self, clip: &StringName) -> Option<f32> {
        let mixer = self.mixer()?;
        stride::ground_speed(&mixer, &mixer.get_animation(&animation_named(&mixer, clip)?)?)
    }

    /// `direction` is the one that a sprite last faced.
    pub fn show(&mut self, showing: &Showing, direction: &mut usize) {
        match self {
            ClipPlayer::Plain(player) => {
                player.set_speed_scale(showing.playback);
                let has_ended = showing.repeats && !player.is_playing();
                if let Some(clip) =
                    showing.clip.as_ref().filter(|it| (showing.is_new || has_ended) && player.has_animation(*it))
                {
                    let loops = |clip: Gd<Animation>| clip.get_loop_mode() != LoopMode::NONE;
                    let blends = showing.is_new || player.get_animation(clip).is_some_and(loops);
                    player
                        .play_ex()
                        .name(clip)
                        .custom_blend(if blends { showing.blend_time.into() } else { 0.0 })
                        .done();
                }
            }
            ClipPlayer::Tree(tree, parameters) => parameters.show(tree, showing),
            ClipPlayer::Sprite(sprite) => sprite::show(sprite, showing, direction),
        }
    }
}

fn animation_named(mixer: &Gd<AnimationMixer>, clip: &StringName) -> Option<StringName> {
    let (names, wanted) = (mixer.get_animation_list(), clip.to_string().to_lowercase());
    let is_like = |name: &&GString| name.to_string().to_lowercase().rsplit(['/', '|']).next() == Some(&wanted);
    mixer.has_animation(clip).then(|| clip.clone()).or_else(|| names.as_slice().iter().find(is_like).map(Into::into))
}

/// Whether a state machine at the tree's root, or right under it, has that state.
fn has_state(tree: &Gd<AnimationTree>, state: &StringName) -> bool {
    let machine = || match tree.get_tree_root()?.try_cast::<AnimationNodeStateMachine>() {
        Ok(machine) => Some(machine),
        Err(root) => {
            let path = TreeParameters::of(tree).playback?.to_string();
            let blends = root.try_cast::<godot::classes::AnimationNodeBlendTree>().ok()?;
            let name = path.split('/').nth(1).filter(|name| blends.has_node(*name))?;
            blends.get_node(name)?.try_cast().ok()
        }
    };
    machine().is_some_and(|machine| machine.has_node(state))
}

#[expect(clippy::disallowed_methods, reason = "no lock is held, and no node is bound")]
impl TreeParameters {
    fn of(tree: &Gd<AnimationTree>) -> TreeParameters {
        let properties = tree.get_property_list();
        let first = |ending: &str, kind: VariantType| {
            let of_kind = properties.iter_shared().filter(|it| it.get("type") == Some(kind.ord().to_variant()));
            let mut names = of_kind.filter_map(|property| Some(property.get("name")?.to_string()));
            names
                .find(|name| name.starts_with("parameters/") && name.ends_with(ending))
                .map(|name| name.as_str().into())
        };
        TreeParameters {
            playback: first("/playback", VariantType::OBJECT),
            time_scale: first("/scale", VariantType::FLOAT),
            blend_position: first("/blend_position", VariantType::FLOAT),
        }
    }

    fn show(&self, tree: &mut Gd<AnimationTree>, showing: &Showing) {
        // A blend space makes each speed from its clips, and needs no other scale.
        let scale = if self.blend_position.is_some() { 1.0 } else { showing.playback };
        for (name, value) in [(&self.time_scale, scale), (&self.blend_position, showing.speed)] {
            name.iter()
                .filter(|_| tree.is_instance_valid())
                .for_each(|name| tree.clone().set(name, &value.to_variant()));
        }
        let due =
            self.playback.as_ref().zip(showing.clip.as_ref()).filter(|_| showing.is_new && tree.is_instance_valid());
        if let Some((name, state)) = due.filter(|(_, state)| has_state(tree, state)) {
            let playback = tree.get(name).try_to::<Gd<AnimationNodeStateMachinePlayback>>();
            playback.into_iter().for_each(|mut it| if it.is_playing() { it.travel(state) } else { it.start(state) });
        }
    }
}
