//! The one node with a per-frame callback, and the watch on the scene tree.

use godot::classes::Viewport;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use stealth_core::Id;

use super::debug::{monitors, remote};
use super::targets::discovery;
use super::{DimensionState, ServerDim, cones, post, tick, with};
use crate::engine::callable;
use crate::engine::convert::{id_of, object_of};
use crate::engine::tree;

/// An internal child of the root that runs the tick after the game's own code.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct StealthDriver {}

#[godot_api]
impl INode for StealthDriver {
    fn physics_process(&mut self, delta: f64) {
        tick::run(delta);
    }

    fn process(&mut self, delta: f64) {
        cones::frame(delta);
    }

    fn exit_tree(&mut self) {
        monitors::remove();
        remote::disconnect();
        post(|server| (server.driver.is_started, server.drawing) = Default::default());
    }
}

#[derive(Default)]
pub(super) struct Driving {
    is_started: bool,
    watched_tree: Id,
}

impl Driving {
    /// The driver is the root's last child, and so the first to leave the tree when the game quits.
    pub fn is_running(&self) -> bool {
        self.is_started
    }

    pub fn is_watching(&self) -> bool {
        self.watched_tree != Id::NONE
    }

    pub fn start(&mut self) {
        if !std::mem::replace(&mut self.is_started, true) {
            // The root refuses children while it is taking in a scene.
            callable::from_fn("start_stealth_driver", |_| add_driver()).call_deferred(&[]);
        }
    }
}

fn add_driver() {
    let root = tree::scene_tree().and_then(|tree| tree.get_root()).filter(|root| root.is_inside_tree());
    let Some(root) = root else {
        return post(|server| server.driver.is_started = false);
    };
    let mut root = root.upcast::<Node>();
    let mut driver = StealthDriver::new_alloc().upcast::<Node>();
    driver.set_name("StealthDriver");
    driver.set_process_mode(ProcessMode::ALWAYS);
    driver.set_physics_process_priority(i32::MAX);
    driver.set_process_priority(i32::MAX);
    root.add_child_ex(&driver).internal(InternalMode::BACK).done();
    monitors::add();
    remote::connect();
    watch(&root);
}

/// Notes every node that enters or leaves the tree. An overlap query cannot stand in for this: Godot Physics drops
/// what lies past its first 2,048 candidates, and says nothing.
fn watch(root: &Gd<Node>) {
    let mut tree = root.get_tree();
    if with(|server| std::mem::replace(&mut server.driver.watched_tree, id_of(&tree))) == Some(id_of(&tree)) {
        return;
    }
    let on_change = callable::from_fn("note_stealth_tree_change", |arguments| {
        let id = arguments.first().and_then(|node| node.object_id()).map(crate::engine::convert::from_instance_id);
        id.and_then(object_of::<Node>).inspect(note);
    });
    for signal in ["node_added", "node_removed"] {
        tree.connect(signal, &on_change);
    }
    tree::walk(root, &mut note);
}

fn note(node: &Gd<Node>) {
    let is_3d = node.clone().try_cast::<Node3D>().is_ok();
    if is_3d || node.clone().try_cast::<Node2D>().is_ok() {
        let (id, parent) = (id_of(node), node.get_parent().map_or(Id::NONE, |parent| id_of(&parent)));
        post(
            move |server| {
                if is_3d { note_in(&mut server.three, id, parent) } else { note_in(&mut server.two, id, parent) }
            },
        );
    } else if node.clone().try_cast::<Viewport>().is_ok() {
        let id = id_of(node);
        post(move |server| {
            for viewports in [&mut server.three.viewports, &mut server.two.viewports] {
                // One that is leaving is still in the tree, so it is dropped when the next comes or goes.
                viewports
                    .retain(|&other| other != id && object_of::<Node>(other).is_some_and(|node| node.is_inside_tree()));
                viewports.push(id);
            }
        });
    }
}

fn note_in<D: ServerDim>(state: &mut DimensionState<D>, id: Id, parent: Id) {
    discovery::note(state, id, parent);
    state.concealment.note_child_change(parent);
}
