//! The simulation's state, and the tick that serves every node.
//!
//! The state lies behind one lock, taken by [`with`] and [`post`]. Nothing that can run the user's code, such as
//! emitting a signal, calling a script or moving a body, happens while it is held. Nor does the server ever bind a
//! node under it: nodes push their settings to it.
//!
//! The loose files are the root. Each folder is a feature, whose functions take the root's state.

mod dimension_state;
mod driver;
mod lock;
pub mod options;
pub mod recording;
pub mod signals;
mod space;
mod tick;
pub mod units;

pub mod alarms;
pub mod animation;
pub mod behaviors;
pub mod concealment;
pub mod cones;
pub mod debug;
pub mod doors;
pub mod evidence;
pub mod guards;
pub mod hearing;
pub mod hiding;
pub mod mirror;
pub mod saves;
pub mod tallies;
pub mod targets;
pub mod voices;

use godot::prelude::*;
use stealth_core::host::{Bark, SavedDoor};
use stealth_core::{Guard, Id, Workers};

use crate::engine::regions::Regions;
use crate::engine::sweeps::Sweeps;
use crate::engine::{Dim2, Dim3, convert};
pub use dimension_state::{DimensionState, Place};
pub use guards::identity::has_authority;
pub use lock::{close, flush_messages, open, post, with};
use options::{Options, Stats};
use recording::Recording;
use signals::Names;
pub use space::{Space, SpaceId};
pub use tick::sense_now;

/// Everything that is simulated.
pub struct Server {
    pub three: DimensionState<Dim3>,
    pub two: DimensionState<Dim2>,
    pub cones: cones::Cones,
    pub behaviors: behaviors::Behaviors,
    pub alarms: alarms::Alarms,
    pub tallies: tallies::Tallies,
    pub voices: voices::Voices,
    pub animators: animation::Animators,
    pub workers: Workers,
    pub options: Options,
    pub stats: Stats,
    pub names: Names,
    /// Physics ticks served so far.
    pub ticks: u64,
    /// Whether a saved game is being loaded.
    pub loading: bool,
    /// Whether guards are looking, or their signals for that are being emitted.
    is_sensing: bool,
    pub drawing: debug::Drawing,
    pub recording: Recording,
    pub nodes: NodeCalls,
    /// The emitters that have gone another stride in this tick.
    stepped: Vec<Id>,
    driver: driver::Driving,
    next_tick_work: Vec<Box<dyn FnOnce()>>,
}

/// What the server needs of the node classes, which lie above it. Each binds a node, so none is called under the lock.
/// Each does nothing for a node that is freed or of another class.
#[derive(Clone, Copy)]
pub struct NodeCalls {
    pub emit_noise: fn(Id),
    pub is_evidence_active: fn(Id) -> Option<bool>,
    pub set_evidence_active: fn(Id, bool),
    pub set_guard_enabled: fn(Id, bool),
    pub set_suspicion_floor: fn(Id, f64),
    /// The door, whether it is opened, and the guard.
    pub work_door: fn(Id, bool, Id),
    /// Leaves its signal to `announce_door`.
    pub load_door: fn(Id, &SavedDoor),
    pub announce_door: fn(Id),
    /// The spot and the guard.
    pub check_spot: fn(Id, Id),
    pub spot_occupant: fn(Id) -> Option<Id>,
    pub set_spot_occupant: fn(Id, Id),
    /// `None` ends its line.
    pub speak: fn(Id, Option<Bark>),
    pub animate: fn(Id, &animation::Cue),
}

/// A dimension that the server holds state for.
pub trait ServerDim: Regions + Sweeps + mirror::Mirrored {
    /// Its state, with the parts of the server that both dimensions share.
    fn split(server: &mut Server) -> (&mut DimensionState<Self>, Common<'_>);

    fn state(server: &mut Server) -> &mut DimensionState<Self> {
        Self::split(server).0
    }
}

/// The server less the state of its dimensions.
pub struct Common<'a> {
    pub cones: &'a mut cones::Cones,
    pub behaviors: &'a mut behaviors::Behaviors,
    pub voices: &'a mut voices::Voices,
    pub workers: &'a mut Workers,
    pub options: &'a Options,
    pub stats: &'a mut Stats,
    pub names: &'a Names,
    pub recording: &'a mut Recording,
    pub tallies: &'a mut tallies::Tallies,
    pub ticks: u64,
}

macro_rules! serve {
    ($dim:ty, $state:ident) => {
        impl ServerDim for $dim {
            fn split(server: &mut Server) -> (&mut DimensionState<Self>, Common<'_>) {
                let Server { cones, behaviors, voices, workers, options, stats, names, recording, tallies, .. } =
                    server;
                let ticks = server.ticks;
                let common =
                    Common { cones, behaviors, voices, workers, options, stats, names, recording, tallies, ticks };
                (&mut server.$state, common)
            }
        }
    };
}

serve!(Dim3, three);
serve!(Dim2, two);

impl Server {
    fn new(nodes: NodeCalls) -> Server {
        let options = Options::from_project();
        Server {
            three: DimensionState::new(),
            two: DimensionState::new(),
            cones: Default::default(),
            behaviors: Default::default(),
            alarms: Default::default(),
            tallies: Default::default(),
            voices: Default::default(),
            animators: Default::default(),
            workers: Workers::new(options.max_threads),
            options,
            stats: Stats::default(),
            names: Names::default(),
            ticks: 0,
            loading: false,
            is_sensing: false,
            drawing: debug::Drawing::default(),
            recording: Recording::new(options::wants_recording()),
            nodes,
            stepped: Vec::new(),
            driver: driver::Driving::default(),
            next_tick_work: Vec::new(),
        }
    }

    /// The guard of that node, in either dimension.
    pub fn guard_mut(&mut self, node: Id) -> Option<&mut Guard> {
        self.three.guard_mut(node).or_else(|| self.two.guard_mut(node))
    }

    /// Whether it is told of the nodes that enter the tree.
    pub fn is_watching(&self) -> bool {
        self.driver.is_watching()
    }

    /// Makes sure that ticks run. Whatever registers with the server calls this; until then it costs nothing.
    pub fn wake(&mut self) {
        self.driver.start();
    }
}

/// Runs `work` at the start of the next tick, outside the lock, with the node if it still lives.
pub fn next_tick<T: GodotClass>(node: Id, work: impl FnOnce(Gd<T>) + 'static) {
    later(move || convert::object_of(node).map_or((), work));
}

/// Runs `work` at the start of the next tick, outside the lock.
pub fn later(work: impl FnOnce() + 'static) {
    post(move |server| {
        server.wake();
        server.next_tick_work.push(Box::new(work));
    });
}

/// Runs `work` outside the lock, with `is_loading()` true.
fn while_loading(work: impl FnOnce()) {
    let was_loading = with(|server| std::mem::replace(&mut server.loading, true));
    work();
    with(|server| server.loading = was_loading.unwrap_or_default());
}
