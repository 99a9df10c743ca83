//! `StealthTally`.

use godot::prelude::*;
use stealth_core::host::{Count, Tally};

use super::class::{NodeEvent, node_class};
use super::guard::contains_guard;
use super::limits::Limit;
use super::warnings::scene_root;
use crate::engine::convert::id_of;
use crate::engine::tree;
use crate::server::{self, tallies};

const COUNT: Limit<i64> = Limit(0, 1_000_000_000);

macro_rules! tally_class {
    ($($(#[$($doc:tt)*])* $field:ident: $count:ident, $getter:ident, $setter:ident;)*) => {
        node_class! {
            /// Counts how often the guards under its parent saw, chased and searched for an intruder, for a screen at
            /// the end of a mission.
            ///
            /// What several guards do together counts once, and the counts outlive the guards. It needs no recording.
            /// `StealthServer.save_state` saves it, and its counts are what to synchronise.
            ///
            /// ```gdscript
            /// func _on_exit_reached() -> void:
            ///     var tally: StealthTally = $StealthTally
            ///     $Rank.text = "Ghost" if tally.times_seen == 0 else "Seen %d times" % tally.times_seen
            /// ```
            class StealthTally: Node, INode, NodeNotification;
            fields {
                $(
                    $(#[$($doc)*])*
                    #[var(get, set, usage_flags = [EDITOR, READ_ONLY])]
                    $field: PhantomVar<i64>,
                )*
                is_registered: bool,
            }
            api {
                /// A count has changed. It comes at the end of the tick.
                #[signal]
                fn changed();

                /// Sets every count to 0, and emits before returning. What is still going on counts anew.
                #[func(gd_self)]
                fn reset(mut this: Gd<Self>) {
                    this.bind_mut().write(|tally| *tally = Tally::default());
                    tallies::announce(id_of(&this));
                }

                $(
                    #[func]
                    fn $getter(&self) -> i64 {
                        let read = |server: &mut server::Server| tallies::count(server, self.id(), Count::$count);
                        self.is_registered.then(|| server::with(read)?).flatten().unwrap_or(0).into()
                    }

                    #[func]
                    fn $setter(&mut self, value: i64) {
                        let value = self.notes.admit(COUNT, stringify!($field), value, 0) as u32;
                        self.write(move |tally| tally.set(Count::$count, value));
                        self.after_set();
                    }
                )*
            }
        }
    };
}

tally_class! {
    /// How often a guard had a suspicious target in sight with its meter at alert or above, or with no meter. To be
    /// seen again within 3 seconds is the same time.
    times_seen: TimesSeen, get_times_seen, set_times_seen;
    /// How often a guard had a target in sight with its meter at chase. A chase lasts until no meter is.
    chases: Chases, get_chases, set_chases;
    /// How often a behaviour searched with no target in its sight. A search lasts until nobody searches or chases.
    searches: Searches, get_searches, set_searches;
    /// How often a [StealthAlarm] was raised. That lasts until none is in alert or evasion.
    alarms: Alarms, get_alarms, set_alarms;
    /// How often evidence with `is_body` was found.
    bodies_found: BodiesFound, get_bodies_found, set_bodies_found;
}

impl StealthTally {
    fn write(&mut self, change: impl FnOnce(&mut Tally) + 'static) {
        let id = self.id();
        if !tree::in_editor() {
            self.is_registered = true;
            server::post(move |server| change(server.tallies.get_or_add(id)));
        }
    }

    fn changed(&mut self) {}

    fn live(&mut self, event: NodeEvent) {
        let id = self.id();
        match event {
            NodeEvent::Entered => {
                let parent = self.base().get_parent().map(|parent| id_of(&parent));
                self.is_registered = true;
                server::post(move |server| {
                    server.wake();
                    server.tallies.set_parent(id, parent);
                });
            }
            NodeEvent::Exited => server::post(move |server| server.tallies.set_parent(id, None)),
            NodeEvent::Freed if self.is_registered => server::post(move |server| server.tallies.remove(id)),
            _ => {}
        }
    }

    fn warnings(&self) -> Vec<String> {
        let node = self.node();
        let Some(parent) = node.get_parent().filter(|_| scene_root(&node) != node) else { return Vec::new() };
        let text = "There is no guard under its parent, so it counts nothing. Make it a child of the level. If they are \
                    added at run time, all is well.";
        (!contains_guard(&parent)).then(|| text.into()).into_iter().collect()
    }
}
