//! `StealthState`.

use godot::prelude::*;

use super::is_behavior;
use crate::engine::convert::id_of;
use crate::engine::{Dim2, Dim3};
use crate::nodes::class::{NodeEvent, node_class};
use crate::nodes::guard::is_guard;
use crate::server;
use crate::server::behaviors::commands;

node_class! {
    /// A state of a behaviour, written in a script.
    ///
    /// Under a [StealthBehavior] or [StealthBehavior2D] it adds the state of its node name in snake_case. That holds
    /// until `change_state` or `resume`. Named `Patrol`, `Alert`, `Search`, `Chase`, `Return` or `Idle`, it replaces
    /// the built-in state and is entered when that would be.
    ///
    /// ```gdscript
    /// extends StealthState
    ///
    /// var left := 0.0
    ///
    /// func _enter() -> void:
    ///     left = 3.0
    ///
    /// func _tick(delta: float) -> void:
    ///     left -= delta
    ///     if left <= 0.0:
    ///         behavior.resume()
    /// ```
    class StealthState: Node, INode, NodeNotification;
    fields {
        /// Its parent: a [StealthBehavior] or [StealthBehavior2D].
        #[var(get, no_set)]
        behavior: PhantomVar<Option<Gd<Node>>>,
        /// The behaviour's guard: a [StealthGuard] or [StealthGuard2D].
        #[var(get, no_set)]
        guard: PhantomVar<Option<Gd<Node>>>,
        /// What the behaviour moves: the guard's body, or the guard itself if it has none.
        #[var(get, no_set)]
        body: PhantomVar<Option<Gd<Node>>>,
    }
    api {
        /// The state has begun, after the last one's exit. The guard stands until it is given a destination.
        #[func(virtual, gd_self)]
        fn enter(_this: Gd<Self>) {}

        /// Called on each physics tick in this state, after the guard has sensed and before it moves.
        #[func(virtual, gd_self)]
        fn tick(_this: Gd<Self>, delta: f64) {
            let _ = delta;
        }

        /// The state has ended. The guard has been stopped, and orders to move or turn are ignored here.
        #[func(virtual, gd_self)]
        fn exit(_this: Gd<Self>) {}

        #[func]
        fn get_behavior(&self) -> Option<Gd<Node>> {
            self.base().get_parent().filter(is_behavior)
        }

        #[func]
        fn get_guard(&self) -> Option<Gd<Node>> {
            self.get_behavior()?.get_parent().filter(is_guard)
        }

        #[func]
        fn get_body(&self) -> Option<Gd<Node>> {
            let behavior = id_of(&self.get_behavior()?);
            commands::body::<Dim3>(behavior).or_else(|| commands::body::<Dim2>(behavior))
        }
    }
}

impl StealthState {
    fn changed(&mut self) {}

    fn live(&mut self, event: NodeEvent) {
        if let Some(behavior) = (event == NodeEvent::Entered).then(|| self.get_behavior()).flatten() {
            let (parent, id) = (id_of(&behavior), self.id());
            server::post(move |server| server.behaviors.add_state(parent, id));
        }
    }

    fn warnings(&self) -> Vec<String> {
        super::setup::of_state(&self.node())
    }
}
