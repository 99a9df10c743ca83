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
use crate::server::{ServerDim, post, with};

/// How many move notifiers are freed in one tick.
const RETIRED_PER_TICK: usize = 500;

macro_rules! move_notifier_class {
    ($name:ident as $class:ident: $dim:ty, $base:ident, $interface:ident, $notification:ident, $new_world:ident) => {
        #[derive(GodotClass)]
        #[class(init, internal, base = $base, rename = $class)]
        pub struct $name {
            /// Its parent. None in a copy that `duplicate()` has made.
            source: Id,
            /// Entering the tree with the parent is news to nobody.
            is_ready: bool,
            base: Base<$base>,
        }

        impl $name {
            pub fn create(source: Id) -> Gd<Node> {
                let mut move_notifier =
                    Gd::from_init_fn(|base| $name { source, is_ready: false, base }).upcast::<$base>();
                move_notifier.set_notify_transform(true);
                move_notifier.upcast()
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

// Games may look for these names among a body's children.
move_notifier_class!(MoveNotifier3D as StealthRelay3D: Dim3, Node3D, INode3D, Node3DNotification, ENTER_WORLD);
move_notifier_class!(MoveNotifier2D as StealthRelay2D: Dim2, Node2D, INode2D, CanvasItemNotification, WORLD_2D_CHANGED);

/// Adds the move notifiers that were ordered in the last tick. That emits signals, so it runs outside the lock. Each
/// then reports a move, which covers the time between.
pub fn attach<D: ServerDim>() {
    let orders: Option<Vec<_>> = with(|server| each::<D>(server).flat_map(Upkeep::take_orders).collect());
    for (space, source) in orders.unwrap_or_default() {
        let Some(mut parent) = object_of::<Node>(source) else { continue };
        let mut move_notifier = D::new_move_notifier(source);
        let id = id_of(&move_notifier);
        move_notifier.set_name("StealthRelay");
        parent.add_child_ex(&move_notifier).internal(InternalMode::BACK).done();
        if with(|server| each::<D>(server).any(|upkeep| upkeep.adopt(space, source, id))) != Some(true) {
            retire(vec![id]);
        }
    }
}

/// Frees move notifiers, some in each tick.
pub fn retire(mut move_notifiers: Vec<Id>) {
    if move_notifiers.is_empty() {
        return;
    }
    let work = move || {
        let kept = move_notifiers.len().saturating_sub(RETIRED_PER_TICK);
        move_notifiers
            .drain(kept..)
            .filter_map(object_of::<Node>)
            .for_each(|mut move_notifier| move_notifier.queue_free());
        retire(move_notifiers);
    };
    post(move |server| server.next_tick_work.push(Box::new(work)));
}
