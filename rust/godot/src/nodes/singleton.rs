//! `StealthServer`.

use std::fmt::Display;
use std::sync::Mutex;

use godot::classes::Engine;
use godot::prelude::*;
use stealth_core::{Id, Vec3, Workers};

use super::argument::NodeArgument;
use super::limits::{Limit, MASK, Notes, SECONDS};
use crate::engine::convert::{id_of, object_of, point_of};
use crate::engine::mutex::lock;
use crate::engine::{Dim2, Dim3, one_way, report, units_2d};
use crate::server::guards::places;
use crate::server::options::{
    GROUND_SCALE_RULE, LARGEST_SCALE, METRE, MOST_THREADS, Options, RECORDING_SECONDS, is_ground_scale,
};
use crate::server::{self, mirror, saves, units};

const NAME: &str = "StealthServer";
const SCALE: Limit<f64> = Limit(0.0, LARGEST_SCALE);
const KEPT: Limit<f64> = Limit(*RECORDING_SECONDS.start(), *RECORDING_SECONDS.end());

/// Settings and counters that all guards share.
///
/// Its properties start from the project settings under `stealth_kit/`, and may change at any time.
///
/// ```gdscript
/// func set_hard(hard: bool) -> void:
///     StealthServer.sight_scale = 1.3 if hard else 1.0
///     StealthServer.hearing_scale = 1.5 if hard else 1.0
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Object)]
pub struct StealthServer {
    /// The 3D physics layers that guards and cones ask a private copy about, and not the physics engine. That is
    /// several times faster, uses threads and gives exact cones, for some memory and upkeep.
    #[var(get, set, hint = LAYERS_3D_PHYSICS)]
    mirrored_layers: PhantomVar<i64>,
    /// The same for 2D.
    #[var(get, set, hint = LAYERS_2D_PHYSICS)]
    mirrored_layers_2d: PhantomVar<i64>,
    /// While no layer is mirrored, draws cones from a private copy of the level wherever that pays. They get several
    /// times faster, with exact edges. What guards see is still asked of the physics engine.
    #[var(get, set)]
    auto_mirror: PhantomVar<bool>,
    /// Builds no mesh for a cone that is off every camera's screen. Turn it off if cones are shown in another way, as
    /// by a camera made on the `RenderingServer`, or if a script reads their `mesh`.
    #[var(get, set)]
    cull_cones: PhantomVar<bool>,
    /// The most rays that sight casts in one tick; 0 is no limit. Near and alerted guards go first, and the others
    /// look a little later.
    #[var(get, set)]
    max_rays_per_tick: PhantomVar<i64>,
    /// The most threads for mirrored work, the main one included, up to 64. 0 is automatic; 1 starts no thread.
    /// Results are the same at any count.
    #[var(get, set)]
    max_threads: PhantomVar<i64>,
    /// Multiplies the distance of every guard's zones, and so of their cones: a difficulty setting.
    #[var(get, set)]
    sight_scale: PhantomVar<f64>,
    /// Multiplies every noise's radius and every guard's `hearing_distance`: a difficulty setting.
    #[var(get, set)]
    hearing_scale: PhantomVar<f64>,
    /// Draws sight lines, noises, last known positions, paths, search maps and states over the game. It costs
    /// nothing when off.
    #[var(get, set)]
    debug_draw: PhantomVar<bool>,
    /// How many pixels make a metre in 2D, from 1 to 4096. It scales the defaults of the 2D nodes and ready-made
    /// scenes that are made afterwards, and every length that has no setting. The editor goes by the project setting.
    #[var(get, set)]
    pixels_per_meter: PhantomVar<f64>,
    /// How the ground is drawn in 2D: (1, 0.5) is a 2:1 isometric floor. Distances, angles and speeds are then
    /// measured on the ground, and positions stay those of the canvas. Each axis is from 0.1 to 10.
    #[var(get, set)]
    ground_scale_2d: PhantomVar<Vector2>,
    /// Lets sight, light and sound pass 2D shapes and tiles that have one-way collision, from either side.
    #[var(get, set)]
    see_through_one_way: PhantomVar<bool>,
    /// Whether what guards sense and do is recorded, for the debugger's Stealth tab, `get_history` and
    /// `save_recording`. It starts true in a game that is run with the debugger, unless the project setting says
    /// otherwise. It costs nothing when off, and what has been recorded stays.
    #[var(get, set)]
    recording: PhantomVar<bool>,
    /// How many seconds of play the recording keeps, from 1 to 86,400. It also keeps no more than 16 MiB.
    #[var(get, set)]
    recording_seconds: PhantomVar<f64>,
    /// Setters take `&self`, since several threads may call them at once.
    notes: Mutex<Notes>,
}

macro_rules! singleton_api {
    ($($option:ident: $getter:ident, $setter:ident, $kind:ident, $limit:expr;)* { $($api:tt)* }) => {
        #[godot_api]
        impl StealthServer {
            $($api)*

            $(
                #[func]
                fn $getter(&self) -> $kind {
                    server::with(|server| server.options.$option as $kind).unwrap_or_default()
                }

                #[func]
                fn $setter(&self, value: $kind) {
                    let value = self.admit($limit, stringify!($option), value, self.$getter());
                    change(move |options| options.$option = value as _);
                }
            )*
        }
    };
}

singleton_api! {
    mirrored_layers: get_mirrored_layers, set_mirrored_layers, i64, MASK;
    mirrored_layers_2d: get_mirrored_layers_2d, set_mirrored_layers_2d, i64, MASK;
    auto_mirror: get_auto_mirror, set_auto_mirror, bool, Limit(false, true);
    cull_cones: get_cull_cones, set_cull_cones, bool, Limit(false, true);
    max_rays_per_tick: get_max_rays_per_tick, set_max_rays_per_tick, i64, Limit(0, 1_000_000_000);
    max_threads: get_max_threads, set_max_threads, i64, Limit(0, MOST_THREADS);
    sight_scale: get_sight_scale, set_sight_scale, f64, SCALE;
    hearing_scale: get_hearing_scale, set_hearing_scale, f64, SCALE;
    debug_draw: get_debug_draw, set_debug_draw, bool, Limit(false, true);
    see_through_one_way: get_see_through_one_way, set_see_through_one_way, bool, Limit(false, true);
    recording_seconds: get_recording_seconds, set_recording_seconds, f64, KEPT;
    {
        #[func]
        fn get_recording(&self) -> bool {
            server::with(|server| server.recording.is_on()).unwrap_or_default()
        }

        #[func]
        fn set_recording(&self, value: bool) {
            server::post(move |server| server.recording.set_on(value));
        }

        /// The seconds of play that have been recorded, which is the clock of `get_history`. It stands still in a
        /// pause, while there is no guard, and while `recording` is off.
        #[func]
        fn get_recording_time(&self) -> f64 {
            server::with(|server| server.recording.recorder.log().now()).unwrap_or_default()
        }

        /// Writes the recording to a file that the debugger's Stealth tab opens. End its name with `.stealthrec`. On
        /// failure it gives an error, and a file that was there stays as it was.
        #[func(gd_self)]
        fn save_recording(_this: Gd<Self>, path: GString) -> godot::global::Error {
            let result = server::debug::history::save(&path);
            server::flush_messages();
            result
        }

        /// Highlights a guard in the game, with what `debug_draw` shows of it, as picking it in the debugger does. Null
        /// ends that.
        #[func]
        fn set_debug_guard(&self, guard: NodeArgument) {
            let id = guard.0.map_or(Id::NONE, |guard| id_of(&guard));
            server::post(move |server| server.drawing.picked = id);
        }

        /// The guard that is highlighted, or null.
        #[func]
        fn get_debug_guard(&self) -> Option<Gd<Node>> {
            object_of(server::with(|server| server.drawing.picked)?)
        }

        /// Forgets what has been recorded, and frees its memory.
        #[func]
        fn clear_recording(&self) {
            server::post(|server| server.recording.clear());
        }

        #[func]
        fn get_pixels_per_meter(&self) -> f64 {
            units_2d::metre().into()
        }

        #[func]
        fn set_pixels_per_meter(&self, value: f64) {
            let limit = Limit(*METRE.start(), *METRE.end());
            let pixels = self.admit(limit, "pixels_per_meter", value, self.get_pixels_per_meter());
            server::post(move |server| units::set_metre(server, pixels as f32));
        }

        #[func]
        fn get_ground_scale_2d(&self) -> Vector2 {
            units_2d::ground_scale()
        }

        #[func]
        fn set_ground_scale_2d(&self, value: Vector2) {
            if is_ground_scale(&value) {
                return server::post(move |server| units::set_ground_scale(server, value));
            }
            let (mut notes, kept) = (lock(&self.notes), units_2d::ground_scale());
            let message = format!("ground_scale_2d is {value}, but must be {GROUND_SCALE_RULE}. Using {kept}.");
            notes.add("ground_scale_2d", message);
            notes.flush(|| NAME.into());
        }

        /// Counters of the latest tick: `guards`, `targets`, `rays` (of every kind), `sight_rays` (those that the
        /// budget limits), `physics_rays` (casts in the physics engine, of which a ray may take several), `paths`,
        /// `cone_meshes` (those built anew), `mirrored_cones` (those drawn with no ray in the physics engine),
        /// `threads` (started beside the main one), `tick_usec`, `mirror_ready` (for the layers that you have named)
        /// and `recording_bytes`.
        #[func]
        fn get_stats(&self) -> VarDictionary {
            server::with(server::debug::monitors::stats).unwrap_or_default()
        }

        /// How well lit a `Vector3` or `Vector2` in the world of `node` is now, from 0 to 1, by the rules for a target.
        #[func(gd_self)]
        fn get_light_at(_this: Gd<Self>, node: NodeArgument, position: Variant) -> f64 {
            let [in_3d, in_2d] = [places::light_at::<Dim3>, places::light_at::<Dim2>];
            ask_at("get_light_at", node, &position, in_3d, in_2d).unwrap_or(0.0).into()
        }

        /// The guards that would see a target at a `Vector3` or `Vector2` in the world of `node` now. Cover counts, and
        /// so does light if a target there uses it.
        #[func(gd_self)]
        fn get_observers_at(_this: Gd<Self>, node: NodeArgument, position: Variant) -> Array<Gd<Node>> {
            let [in_3d, in_2d] = [places::observers_at::<Dim3>, places::observers_at::<Dim2>];
            ask_at("get_observers_at", node, &position, in_3d, in_2d).into_iter().flatten().collect()
        }

        /// Has every guard and cone look and listen now, even while the tree is paused, and emits their signals before
        /// returning. It is for turn-based games: `lose_delay` does not apply, and meters fill or drain as if `seconds`
        /// had passed. A guard takes part once it has been in the tree for two physics ticks.
        #[func(gd_self)]
        fn sense_now(this: Gd<Self>, #[opt(default = 0.0)] seconds: f64) {
            let seconds = this.bind().admit(SECONDS, "sense_now's seconds", seconds, 0.0);
            server::sense_now(seconds);
            server::flush_messages();
        }

        /// The guards that are in the tree, in the 3D and 2D worlds of `node`.
        #[func]
        fn get_guards(&self, node: NodeArgument) -> Array<Gd<Node>> {
            let all = |node: Gd<Node>| {
                server::with(|it| places::guards_with(&it.three, &node).chain(places::guards_with(&it.two, &node)).collect())
            };
            node.0.and_then(all).unwrap_or_default()
        }

        /// JSON text with the state of every guard, piece of evidence, door, hiding spot, alarm and tally under
        /// `root`, which is a level or one guard, and of scripts that ask for it. The game saves its own transforms.
        /// Past 256 MiB it gives an error and no text.
        #[func(gd_self)]
        fn save_state(_this: Gd<Self>, root: NodeArgument) -> String {
            let text = saves::save(root.0);
            server::flush_messages();
            text
        }

        /// Restores what `save_state` gave, into a fresh level or a running one. Put your own nodes back in place
        /// first. Changed values emit their signals before this returns. Nodes that no longer exist are reported and
        /// skipped. Text that cannot be loaded gives an error and changes nothing.
        #[func(gd_self)]
        fn load_state(_this: Gd<Self>, root: NodeArgument, text: String) -> godot::global::Error {
            let result = saves::load(root.0, &text);
            server::flush_messages();
            result
        }

        /// Whether the signal that is being handled comes from `load_state`, so that barks can stay silent.
        #[func]
        fn is_loading(&self) -> bool {
            server::with(|server| server.loading).unwrap_or_default()
        }

        /// Reads the mirrored layers again at once. Bodies that are added, removed or moved need no call; other
        /// edits, such as a disabled shape, count within half a second without one. Side-on guards try their
        /// platforms anew too.
        #[func]
        fn refresh_mirror(&self) {
            server::post(mirror::refresh);
            server::post(|server| server.behaviors.forget_platforms());
        }
    }
}

/// Asks about a place in its own dimension. `None`, with a message, if the arguments name none.
fn ask_at<R>(method: &str, node: NodeArgument, position: &Variant, in_3d: Query<R>, in_2d: Query<R>) -> Option<R> {
    let place = node.0.filter(|node| node.is_inside_tree()).zip(point_of(position).filter(|it| it.0.is_finite()));
    let Some((node, (point, is_flat))) = place else {
        report::error(format_args!("{NAME}.{method} needs a node in the tree, and a finite Vector3 or Vector2."));
        return None;
    };
    if is_flat { in_2d(&node, point) } else { in_3d(&node, point) }
}

type Query<R> = fn(&Gd<Node>, Vec3) -> Option<R>;

fn change(change: impl FnOnce(&mut Options) + 'static) {
    server::post(|server| {
        let before = server.options;
        change(&mut server.options);
        if server.options.max_threads != before.max_threads {
            server.workers = Workers::new(server.options.max_threads);
        }
        if server.options.see_through_one_way != before.see_through_one_way {
            one_way::set_transparent(server.options.see_through_one_way);
            units::forget_copies(server);
        }
    });
}

impl StealthServer {
    fn admit<T: PartialOrd + Copy + Display>(&self, limit: Limit<T>, name: &'static str, value: T, current: T) -> T {
        let mut notes = lock(&self.notes);
        let value = notes.admit(limit, name, value, current);
        notes.flush(|| NAME.into());
        value
    }

    pub fn register() {
        Engine::singleton().register_singleton(NAME, &StealthServer::new_alloc());
    }

    pub fn unregister() {
        let mut engine = Engine::singleton();
        if let Some(singleton) = engine.has_singleton(NAME).then(|| engine.get_singleton(NAME)).flatten() {
            engine.unregister_singleton(NAME);
            singleton.free();
        }
    }
}
