//! The members that both behaviour classes have.

macro_rules! behavior_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $vector:ident, $vectors:ident, $layers:ident,
        unit $unit:tt, speed $speed:tt, up to $far:tt, turn $turn:tt, acceleration $acceleration_unit:tt,
        lacking [$($lacking:ident),*],
        movement_fields { $($movement_fields:tt)* }
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: Node, INode, NodeNotification;
            fields {
                /// `patrol`, `alert`, `search`, `chase`, `return`, `idle`, a civilian's `flee`, or the name of a
                /// [StealthState] child. Setting it to another calls `change_state`.
                #[var(get, set, usage_flags = [EDITOR, READ_ONLY])]
                state: PhantomVar<StringName>,
                /// False leaves every change of state to `change_state`, as for a behaviour tree.
                #[export]
                auto_transitions: bool = Settings::default().auto_transitions => set_auto_transitions,
                /// Whether it goes after a target, or runs for help.
                #[export(enum = (Guard, Civilian))]
                role: i64 = 0 => set_role(Limit(0, 1)),
                /// The keys with which it opens locked doors. Its paths go round the others.
                #[export]
                keys: PackedStringArray => set_keys,

                /// A path, whose points are walked to in order, or any node whose children are the waypoints. They
                /// may move. With none, `post_mode` applies.
                #[export_group(name = "Patrol")]
                #[export]
                #[var(set)]
                route: NodeSlot<Node>,
                /// What follows the last waypoint.
                #[export(enum = (Loop, PingPong))]
                route_mode: i64 = Settings::default().route_mode as i64 => set_route_mode(Limit(0, 1)),
                /// What it does at its `post`, with no route.
                #[export(enum = (Scan, Wander, Still))]
                post_mode: i64 = Settings::default().post_mode as i64 => set_post_mode(Limit(0, 2)),
                /// Where it belongs when it has no route: where it starts, until this is set. It moves with the ground
                /// under it. With a route, it is where the guard left that.
                #[var(get, set)]
                post: PhantomVar<$vector>,
                /// Degrees from edge to edge, 0 to 360, within which it scans around the way that it faced at first.
                #[export(range = (0.0, 360.0, 0.1, degrees))]
                scan_angle: f64 = defaults::SCAN_ANGLE => set_scan_angle(ANGLE),
                /// How far from its post it picks places to wander to.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $unit))]
                wander_distance: f64 = metres::<$dim>(defaults::WANDER_DISTANCE) => set_wander_distance(DISTANCE),
                /// The same seed gives the same scanning and wandering. 0 takes one from where the guard starts, so
                /// that neighbours do not move in step. It is read on the first tick, and after a reset.
                #[export]
                random_seed: i64 = 0 => set_random_seed,

                /// How the body is moved. `Navigation` costs a fraction of `Physics`, but leaves `is_on_floor()` and
                /// `get_real_velocity()` as they were.
                #[export_group(name = "Movement")]
                #[export(enum = (Physics, Navigation))]
                move_mode: i64 = 0 => set_move_mode(Limit(0, 1)),
                /// Its speed, except in `chase` and `flee`, and in `search` if `search_speed` is set.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $speed))]
                walk_speed: f64 = metres::<$dim>(defaults::WALK_SPEED) => set_walk_speed(RATE),
                /// Its speed in `chase`.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $speed))]
                run_speed: f64 = metres::<$dim>(defaults::RUN_SPEED) => set_run_speed(RATE),
                /// Its speed in `search`. 0 is `walk_speed`.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $speed))]
                search_speed: f64 = 0.0 => set_search_speed(RATE),
                /// How fast it speeds up and slows down. A lower value looks heavier, and takes corners more slowly. 0
                /// is instant.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $acceleration_unit))]
                acceleration: f64 = metres::<$dim>(10.0) => set_acceleration(RATE),
                /// It slows for sharp turns, and does not walk away from where it faces unless `turn_toward` tells it
                /// where to look. False sets off at once and turns on the way.
                #[export]
                turn_before_moving: bool = true => set_turn_before_moving,
                /// Degrees per second. A slow guard is easier to slip past.
                #[export(range = (0.0, 1080.0, 1.0, or_greater, suffix = "°/s"))]
                turn_speed: f64 = defaults::TURN_SPEED => set_turn_speed(RATE),
                /// How near to a destination, along the ground, counts as having arrived.
                #[export(range = (0.0, $far, 0.01, or_greater, suffix = $unit))]
                stop_distance: f64 = metres::<$dim>(defaults::STOP_DISTANCE) => set_stop_distance(DISTANCE),
                /// False moves and turns nothing: apply `get_desired_velocity` and `get_desired_facing` yourself, as
                /// for root motion.
                #[export]
                drive_body: bool = true => set_drive_body,
                /// Which node it turns.
                #[export(enum = (Body, Guard, None))]
                turn_mode: i64 = $turn => set_turn_mode(Limit(0, 2)),
                $($movement_fields)*

                /// The regions and links that its paths may use.
                #[export_group(name = "Navigation")]
                #[export($layers)]
                navigation_layers: i64 = 1 => set_navigation_layers(MASK),
                /// It steers round other guards, navigation agents and obstacles on these avoidance layers, and takes
                /// doorways in turn with those guards. None turns avoidance off.
                #[export]
                #[var(set, hint = LAYERS_AVOIDANCE)]
                avoidance_layers: i64 = 1,
                /// The room that it needs beside others and at corners. 0 measures the body's collision shapes.
                #[export(range = (0.0, $far, 0.01, or_greater, suffix = $unit))]
                body_radius: f64 = 0.0 => set_body_radius(DISTANCE),

                /// Seconds that `alert` lasts once the guard is at the spot, or has lost sight of a glimpse.
                #[export_group(name = "Reactions")]
                #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
                investigate_time: f64 = defaults::INVESTIGATE_TIME => set_investigate_time(SECONDS),
                /// Seconds that `search` lasts, from its latest stimulus and with the walk there. It ends sooner with
                /// nothing left to check, and never before the guard has been to the place or found it out of reach.
                #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
                search_time: f64 = defaults::SEARCH_TIME => set_search_time(SECONDS),

                /// Guards of one squad call each other to chases and evidence, and search together. Empty calls nobody.
                #[export_group(name = "Squad")]
                #[export]
                squad: StringName => set_squad,
                /// How far its call carries, through walls too. Those who hear it do not pass it on.
                #[export(range = (0.0, $far, 0.1, or_greater, suffix = $unit))]
                call_distance: f64 = metres::<$dim>(defaults::CALL_DISTANCE) => set_call_distance(DISTANCE),
                /// Seconds from `call_started` to `squad_called`: the player's chance to stop the guard.
                #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "s"))]
                call_delay: f64 = defaults::CALL_DELAY => set_call_delay(SECONDS),
                navigation_map: Option<Rid>,
                is_registered: bool,
            }
            properties BehaviorProperties |this| {
                route: this.route.id(),
                avoidance_layers: this.avoidance_layers,
                navigation_map: this.navigation_map,
                $($lacking: Default::default(),)*
            };
            api {
                /// Searches, chases and calls its squad.
                #[constant]
                const ROLE_GUARD: i64 = 0;
                /// Looks into small things, but runs from a target that it has found out, or from a body: to the
                /// nearest guard, of its `squad` if it has one, whom it tells; or else away. It catches nobody.
                #[constant]
                const ROLE_CIVILIAN: i64 = 1;
                /// Moves a character with `move_and_slide`.
                #[constant]
                const MOVE_PHYSICS: i64 = 0;
                /// Carries the body over the navigation mesh with no physics move. Its feet stay on the real floor, its
                /// `velocity` is set, and doors and crates that are not baked still stop it.
                #[constant]
                const MOVE_NAVIGATION: i64 = 1;
                /// Turns the body, and the guard with it.
                #[constant]
                const TURN_BODY: i64 = 0;
                /// Turns only the guard's node, so that the body's sprite or model stays as it is.
                #[constant]
                const TURN_GUARD: i64 = 1;
                /// Turns nothing. `get_desired_facing` still tells where it would look.
                #[constant]
                const TURN_NONE: i64 = 2;
                /// After the last waypoint comes the first.
                #[constant]
                const ROUTE_LOOP: i64 = 0;
                /// At either end of the route it turns back.
                #[constant]
                const ROUTE_PING_PONG: i64 = 1;
                /// Stands at its post and looks in random directions within `scan_angle`.
                #[constant]
                const POST_SCAN: i64 = 0;
                /// Walks among random points of the navigation mesh within `wander_distance` of its post.
                #[constant]
                const POST_WANDER: i64 = 1;
                /// Stands at its post and looks ahead.
                #[constant]
                const POST_STILL: i64 = 2;

                /// It is in another state. One that a new stimulus only restarts gives no signal.
                #[signal]
                fn state_changed(previous: StringName, current: StringName);
                /// It has come to the route's child or point of that index, or as near as the navigation mesh lies.
                #[signal]
                fn waypoint_reached(index: i64);
                /// It has arrived where a state, or `set_destination`, sent it.
                #[signal]
                fn destination_reached();
                /// It cannot get there. Either no path leads all the way, and it goes as near as one does, or it has
                /// made no headway for about 2 seconds, and it stands; `get_blocker` then says why. It goes on by
                /// itself if the way opens or it finds another, unless it has been sent elsewhere.
                #[signal]
                fn path_blocked(destination: $vector);
                /// It starts across a navigation link, which it crosses at its own speed and without gravity, or
                /// side-on into a jump or a drop. Play a jump, open a door, or move the body to the exit.
                #[signal]
                fn link_reached(entry: $vector, exit: $vector);
                /// It begins to call its squad. Disabling or freeing the guard within `call_delay` stops the call.
                #[signal]
                fn call_started();
                /// Its squad has been told of a target or of evidence at that position.
                #[signal]
                fn squad_called(position: $vector);

                /// Exits the current state and enters the named one, afresh if they are the same. `idle` and added
                /// states hold, whatever the meter does, until the next `change_state` or `resume`.
                #[func(gd_self)]
                fn change_state(this: Gd<Self>, name: StringName) {
                    commands::change_state(id_of(&this), &name);
                }

                /// Hands control back: to the state that fits the meter, or else to the patrol by way of `return`.
                /// From a state that replaces a built-in one, it goes to the state that follows that one.
                #[func(gd_self)]
                fn resume(this: Gd<Self>) {
                    commands::resume::<$dim>(id_of(&this));
                }

                /// Enters `alert` and walks over to check the position. The meter is left as it is.
                #[func(gd_self)]
                fn investigate(this: Gd<Self>, position: $vector) {
                    commands::investigate::<$dim>(id_of(&this), position);
                }

                /// Walks there. It is cheap to call on every tick; once the guard has set off, such calls signal each
                /// arrival once. A built-in
                /// state other than `idle` waits, and starts over when the trip ends; a guard with no route takes the
                /// new place as its post.
                #[func]
                fn set_destination(&self, position: $vector) {
                    methods::set_destination::<$dim>(self.id(), position);
                }

                /// Moves at this speed, in place of `walk_speed` and `run_speed`, until the state changes.
                #[func]
                fn set_speed(&self, speed: f64) {
                    methods::set_speed(self.id(), speed);
                }

                /// Stands still until `set_destination`, `resume`, a change of state or a stimulus that the meter
                /// heeds.
                #[func]
                fn stop(&self) {
                    commands::order(self.id(), |behavior| behavior.stop());
                }

                /// Turns until it faces the position, even while it walks. True if it does now, to within 1 degree.
                #[func]
                fn turn_toward(&self, position: $vector, degrees_per_second: f64) -> bool {
                    commands::turn_toward::<$dim>(self.id(), position, degrees_per_second).unwrap_or(false)
                }

                /// Whether its latest trip has ended in arrival. False after `stop`, and when the way was blocked.
                #[func]
                fn is_at_destination(&self) -> bool {
                    methods::is_at_destination::<$dim>(self.id()).unwrap_or(false)
                }

                /// Whether the body is within `distance` of the position along the ground, and on the same storey.
                #[func]
                fn is_near(&self, position: $vector, distance: f64) -> bool {
                    methods::is_near::<$dim>(self.id(), position, distance).unwrap_or(false)
                }

                /// The velocity that it wants for the body, avoidance included, as of the last tick. It is along the
                /// ground, except across a navigation link.
                #[func]
                fn get_desired_velocity(&self) -> $vector {
                    methods::desired_velocity::<$dim>(self.id())
                }

                /// The direction that it wants to face: a unit vector along the ground that turns at `turn_speed`.
                #[func]
                fn get_desired_facing(&self) -> $vector {
                    methods::desired_facing::<$dim>(self.id())
                }

                /// Where its latest trip leads or led. `INF` while it has been stopped.
                #[func]
                fn get_destination(&self) -> $vector {
                    methods::destination::<$dim>(self.id())
                }

                /// The corners that it has yet to walk.
                #[func]
                fn get_navigation_path(&self) -> $vectors {
                    methods::path::<$dim>(self.id()).into_iter().collect()
                }

                /// What blocked its way last: a collider, another guard's body, or a locked door. Null if nothing has,
                /// if no path led there, or if that has been freed.
                #[func]
                fn get_blocker(&self) -> Option<Gd<Node>> {
                    commands::read(self.id(), |behavior| behavior.blocker()).flatten().and_then(object_of)
                }

                /// Where a head should look: at what the guard is watching, or else ahead along its way.
                #[func]
                fn get_look_position(&self) -> $vector {
                    commands::look_position::<$dim>(self.id()).unwrap_or($dim::NOWHERE)
                }

                /// Walks on that navigation map in place of its world's. An empty `RID()` goes back to the world's.
                #[func]
                fn set_navigation_map(&mut self, map: Rid) {
                    self.navigation_map = Some(map).filter(Rid::is_valid);
                    self.after_set();
                }

                /// The navigation map that it walks on.
                #[func]
                fn get_navigation_map(&self) -> Rid {
                    self.navigation_map.or_else(|| $dim::world_map(&self.node())).unwrap_or(Rid::Invalid)
                }

                #[func]
                fn get_post(&self) -> $vector {
                    methods::post::<$dim>(self.id())
                }

                #[func]
                fn set_post(&mut self, value: $vector) {
                    methods::set_post::<$dim>(self.id(), self.spec(), value);
                }

                #[func]
                fn get_state(&self) -> StringName {
                    commands::read(self.id(), |behavior| behavior.state().as_str().into()).unwrap_or_else(|| "patrol".into())
                }

                #[func]
                fn set_state(&mut self, value: StringName) {
                    if !crate::engine::tree::in_editor() && self.get_state() != value {
                        let id = self.id();
                        self.unbound(|| commands::change_state(id, &value));
                    }
                }

                #[func]
                fn set_avoidance_layers(&mut self, value: i64) {
                    self.avoidance_layers = self.notes.admit(MASK, "avoidance_layers", value, self.avoidance_layers);
                    self.after_set();
                }

                #[func]
                fn set_route(&mut self, value: NodeArgument) {
                    self.route.assign("route", value, &mut self.notes);
                    self.after_set();
                }
            }
        }

        impl $class {
            fn spec(&self) -> Spec {
                self.properties().into_spec::<$dim>()
            }

            fn changed(&mut self) {
                if self.is_registered {
                    methods::configure::<$dim>(self.id(), self.spec());
                }
            }

            fn live(&mut self, event: NodeEvent) {
                if event == NodeEvent::Entered {
                    self.is_registered = true;
                    self.changed();
                }
                live(&self.node(), event);
            }

            fn warnings(&self) -> Vec<String> {
                let names = crate::nodes::warnings::of_names("keys", &self.keys);
                setup::of_behavior::<$dim>(&self.node(), &self.spec()).into_iter().chain(names).collect()
            }
        }
    };
}

pub(super) use behavior_class;
