//! Reports that a source has moved. Godot tells only a node itself of that, so each source with mirrored collision
//! gets an internal child, which has no owner and is therefore never saved.

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use stealth_core::Id;

use super::upkeep::Upkeep;
use super::{each, tell};
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim2, Dim3};
use crate::server::{Served, post, with};

/// How many relays are freed in one tick.
const RETIRED_PER_TICK: usize = 500;

macro_rules! relay_class {
    ($name:ident: $dim:ty, $base:ident, $interface:ident, $notification:ident, $new_world:ident) => {
        #[derive(GodotClass)]
        #[class(init, internal, base = $base)]
        pub struct $name {
            /// Its parent. None in a copy that `duplicate()` has made.
            source: Id,
            /// Entering the tree with the parent is news to nobody.
            is_ready: bool,
            base: Base<$base>,
        }

        impl $name {
            pub fn create(source: Id) -> Gd<Node> {
                let mut relay = Gd::from_init_fn(|base| $name { source, is_ready: false, base }).upcast::<$base>();
                relay.set_notify_transform(true);
                relay.upcast()
            }
        }

        #[godot_api]
        impl $interface for $name {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::READY if self.source == Id::NONE => self.base_mut().queue_free(),
                    $notification::READY | $notification::TRANSFORM_CHANGED => {
                        self.is_ready = true;
                        // A 2D node hears of no further move until its transform has been read.
                        if self.base().is_inside_tree() {
                            self.base().get_global_transform();
                        }
                        tell::<$dim>(self.source, Upkeep::note_move);
                    }
                    $notification::DISABLED | $notification::ENABLED | $notification::$new_world if self.is_ready => {
                        tell::<$dim>(self.source, Upkeep::doubt);
                    }
                    _ => {}
                }
            }
        }
    };
}

relay_class!(StealthRelay3D: Dim3, Node3D, INode3D, Node3DNotification, ENTER_WORLD);
relay_class!(StealthRelay2D: Dim2, Node2D, INode2D, CanvasItemNotification, WORLD_2D_CHANGED);

/// Adds the relays that were ordered in the last tick. That emits signals, so it runs outside the lock. Each then
/// reports a move, which covers the time between.
pub fn attach<D: Served>() {
    let orders: Option<Vec<_>> = with(|server| each::<D>(server).flat_map(Upkeep::take_orders).collect());
    for (space, source) in orders.unwrap_or_default() {
        let Some(mut parent) = object_of::<Node>(source) else { continue };
        let mut relay = D::new_relay(source);
        let id = id_of(&relay);
        relay.set_name("StealthRelay");
        parent.add_child_ex(&relay).internal(InternalMode::BACK).done();
        if with(|server| each::<D>(server).any(|upkeep| upkeep.adopt(space, source, id))) != Some(true) {
            retire(vec![id]);
        }
    }
}

/// Frees relays, some in each tick.
pub fn retire(mut relays: Vec<Id>) {
    if relays.is_empty() {
        return;
    }
    let chore = move || {
        let kept = relays.len().saturating_sub(RETIRED_PER_TICK);
        relays.drain(kept..).filter_map(object_of::<Node>).for_each(|mut relay| relay.queue_free());
        retire(relays);
    };
    post(move |server| server.chores.push(Box::new(chore)));
}
