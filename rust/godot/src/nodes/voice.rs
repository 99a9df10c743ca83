//! `StealthVoice`.

use godot::builtin::AnyDictionary;
use godot::classes::{AudioStream, AudioStreamPlayer, AudioStreamPlayer2D, AudioStreamPlayer3D};
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, SimpleVar};
use smallvec::smallvec;
use stealth_core::Id;
use stealth_core::host::Bark;

use super::argument::NodeArgument;
use super::class::{NodeEvent, node_class};
use super::limits::SECONDS;
use super::slot::NodeSlot;
use super::warnings::needs_guard;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{scripted, tree};
use crate::server::voices::VoiceSpec;
use crate::server::{self, signals};

/// A dictionary of any types.
#[derive(Clone, Debug)]
pub struct Lines(AnyDictionary);

impl Default for Lines {
    fn default() -> Self {
        Lines(VarDictionary::new().upcast_any_dictionary())
    }
}

impl GodotConvert for Lines {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Lines {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone()
    }
}

impl FromGodot for Lines {
    fn try_from_godot(lines: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Lines(lines))
    }
}

impl SimpleVar for Lines {}
impl Export for Lines {}

impl Lines {
    /// Each kind that is text, with its values.
    fn entries(&self) -> impl Iterator<Item = (Option<Bark>, String, Vec<Variant>)> {
        self.0.iter_shared().map(|(key, value)| {
            let is_text = matches!(key.get_type(), VariantType::STRING | VariantType::STRING_NAME);
            let name = if is_text { key.to_string() } else { String::new() };
            let values = value.try_to::<AnyArray>().map(|list| list.iter_shared().collect());
            (Bark::named(&name), name, values.unwrap_or_else(|_| vec![value]))
        })
    }

    fn streams(&self, bark: Bark) -> Vec<Gd<AudioStream>> {
        let values = self.entries().filter(|(kind, ..)| *kind == Some(bark)).flat_map(|(.., values)| values);
        values.filter_map(|value| value.try_to().ok()).collect()
    }
}

fn kinds() -> String {
    Bark::ALL.map(Bark::name).join(", ")
}

#[deny(dead_code)]
struct VoiceProperties {
    line_time: f64,
    repeat_time: f64,
}

node_class! {
    /// Makes a guard say what it thinks: "Who's there?", "Over here!", "Must have been the wind."
    ///
    /// Put it under a [StealthGuard] or [StealthGuard2D]. The kinds of bark, from the most urgent, are `spot`; `body`
    /// and `call`; `lose`; `evidence`, `notice`, `hear` and `investigate`; and `give_up`. A more urgent one interrupts.
    /// Squadmates who are near each other take turns, and do not repeat each other. Loading a game is silent.
    ///
    /// ```gdscript
    /// func _ready() -> void:
    ///     $StealthGuard/StealthVoice.barked.connect(func(kind: StringName) -> void: $Subtitle.text = tr(kind))
    /// ```
    class StealthVoice: Node, INode, NodeNotification;
    fields {
        /// For each kind of bark, an [AudioStream] or an array of them. A squad says the line that it has gone longest
        /// without. A kind with none is still signalled.
        #[export]
        #[var(set)]
        lines: Lines,
        /// The [AudioStreamPlayer], of any dimension, that plays them. With none it makes one at the guard.
        #[export]
        #[var(set)]
        player: NodeSlot<Node>,
        /// Seconds that a bark lasts when it has no audio, or audio of unknown length.
        #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "s"))]
        line_time: f64 = 1.5 => set_line_time(SECONDS),
        /// Seconds after one of its barks within which neither it nor a squadmate nearby says the same kind.
        #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
        repeat_time: f64 = 5.0 => set_repeat_time(SECONDS),
        /// The kind that it is saying, or empty. Setting it says that at the next tick, whatever others say, which is
        /// what a [MultiplayerSynchronizer] does on a client.
        #[var(get, set)]
        speaking: PhantomVar<StringName>,
        saying: Option<Bark>,
        own_player: Id,
        in_tree: bool,
    }
    properties VoiceProperties;
    api {
        /// It has begun a line.
        #[signal]
        fn barked(kind: StringName);

        /// Makes it say a line of that kind when its turn comes, within 3 seconds.
        #[func]
        fn bark(&mut self, kind: StringName) {
            let id = self.id();
            self.kind_named(&kind).into_iter().for_each(|bark| server::post(move |it| it.voices.wish(id, bark)));
        }

        #[func]
        fn get_speaking(&self) -> StringName {
            self.saying.map_or("", Bark::name).into()
        }

        #[func]
        fn set_speaking(&mut self, value: StringName) {
            let (id, bark) = (self.id(), (!value.is_empty()).then(|| self.kind_named(&value)).flatten());
            if bark != self.saying && !tree::in_editor() && godot::init::is_main_thread() {
                server::later(move || speak(id, bark));
            }
        }

        #[func]
        fn set_lines(&mut self, value: Lines) {
            let old = std::mem::replace(&mut self.lines, value);
            if !old.0.is_empty() {
                scripted::drop_later(old.0.to_variant());
            }
            self.after_set();
        }

        #[func]
        fn set_player(&mut self, value: NodeArgument) {
            self.player.assign("player", value, &mut self.notes);
            self.after_set();
        }
    }
}

impl StealthVoice {
    fn kind_named(&mut self, name: &StringName) -> Option<Bark> {
        let bark = Bark::named(&name.to_string());
        if bark.is_none() {
            self.notes.add("kind", format!("there is no kind of bark \"{name}\". Use one of {}.", kinds()));
            self.give_notes();
        }
        bark
    }

    fn changed(&mut self) {
        let (id, node, VoiceProperties { line_time, repeat_time }) = (self.id(), self.node(), self.properties());
        if let Some(guard) = node.get_parent().filter(|_| self.in_tree).map(|guard| id_of(&guard)) {
            let (line_time, repeat_time) = (line_time as f32, repeat_time as f32);
            let spec = VoiceSpec { guard, can_process: node.can_process(), line_time, repeat_time };
            server::post(move |server| server.voices.configure(id, Some(spec)));
        }
    }

    fn live(&mut self, event: NodeEvent) {
        if event == NodeEvent::Exited {
            let id = self.id();
            server::post(move |server| server.voices.configure(id, None));
            object_of::<Node>(std::mem::take(&mut self.own_player)).into_iter().for_each(|mut it| it.queue_free());
            (self.in_tree, self.saying) = (false, None);
        } else if matches!(event, NodeEvent::Entered | NodeEvent::Processing(_)) {
            self.in_tree = true;
            self.changed();
        }
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(needs_guard(&self.node()));
        for (kind, name, values) in self.lines.entries() {
            if kind.is_none() {
                warnings.push(format!("lines has the key \"{name}\", which is never said. Use one of {}.", kinds()));
            } else if values.iter().any(|value| !value.is_nil() && value.try_to::<Gd<AudioStream>>().is_err()) {
                warnings.push(format!("lines has something for \"{name}\" that is no AudioStream. Remove it."));
            }
        }
        if object_of::<Node>(self.player.id())
            .is_some_and(|player| !player.get_class().begins_with("AudioStreamPlayer"))
        {
            warnings.push("`player` is no AudioStreamPlayer, so nothing is heard. Pick one, or clear it.".into());
        }
        warnings
    }
}

/// Plays the stream, or with none stops.
fn play(player: Gd<Node>, stream: Option<&Gd<AudioStream>>) {
    macro_rules! play_as {
        ($($class:ty),*) => {$(
            if let Ok(mut player) = player.clone().try_cast::<$class>() {
                player.stop();
                if let Some(stream) = stream.filter(|_| player.is_inside_tree()) {
                    player.set_stream(stream);
                    player.play();
                }
                return;
            }
        )*};
    }
    play_as!(AudioStreamPlayer3D, AudioStreamPlayer2D, AudioStreamPlayer);
}

fn add_player(guard: &Gd<Node>) -> Gd<Node> {
    let mut player: Gd<Node> = match guard.is_class("Node2D") {
        true => AudioStreamPlayer2D::new_alloc().upcast(),
        false => AudioStreamPlayer3D::new_alloc().upcast(),
    };
    player.set_name("StealthVoicePlayer");
    tree::add_silently(guard, &player);
    player
}

/// Starts a line, or with `None` ends one.
pub(super) fn speak(id: Id, bark: Option<Bark>) {
    let voice = || object_of::<StealthVoice>(id).filter(|voice| voice.bind().in_tree);
    let Some(mut this) = voice() else { return };
    let (streams, player) = {
        let mut this = this.bind_mut();
        this.saying = bark;
        (
            bark.map(|bark| this.lines.streams(bark)).unwrap_or_default(),
            this.player.id().some().unwrap_or(this.own_player),
        )
    };
    let at = server::with(|server| server.voices.pick(id, streams.iter().map(id_of))).flatten();
    let (stream, mut player) = (streams.get(at.unwrap_or(0)), object_of::<Node>(player));
    if let Some(guard) = this.upcast_ref::<Node>().get_parent().filter(|_| player.is_none() && stream.is_some()) {
        let added = id_of(&add_player(&guard));
        voice().into_iter().for_each(|mut this| this.bind_mut().own_player = added);
        player = object_of(added);
    }
    player.into_iter().for_each(|player| play(player, stream));
    let Some(bark) = bark else { return };
    if let Some(seconds) = stream.map(|stream| stream.get_length() as f32).filter(|seconds| *seconds > 0.0) {
        server::with(|server| server.voices.begin(id, bark, seconds));
    }
    signals::emit(id, |names| &names.barked, || smallvec![StringName::from(bark.name()).to_variant()]);
}
