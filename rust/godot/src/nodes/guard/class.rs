//! The members that both guard classes have.

macro_rules! guard_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident, $vector:ident, $layers:ident,
        unit $unit:tt, up to $far:tt by $step:tt, lacking [$($lacking:ident),*],
        eye_fields { $($eye_fields:tt)* }
        view_fields { $($view_fields:tt)* }
        mask_fields { $($mask_fields:tt)* }
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// False stops senses, meter, cone and walking, and keeps memory: a knock-out.
                #[export]
                #[var(set)]
                enabled: bool = true,
                /// A node to look from, such as a head bone's attachment. With none it looks from its own origin.
                #[export]
                #[var(set)]
                eye: NodeSlot<$base>,
                $($eye_fields)*
                /// No collider under this node blocks its sight or is seen. With none it is the nearest collision
                /// object above the guard that is not static.
                #[export]
                #[var(set)]
                body: NodeSlot<$base>,
                /// Targets of the same team are ignored, and so is noise from that team's targets and guards. Empty
                /// is no team.
                #[export]
                team: StringName => set_team,
                /// Targets in these disguises, and their footsteps, are innocent outside restricted areas that do not
                /// allow them. Once this guard has found one out, that disguise no longer fools it on that target.
                #[export]
                accepted_disguises: PackedStringArray => set_accepted_disguises,

                /// How far the main zone reaches. It is a true distance, not a depth, and ignores node scale.
                #[export_group(name = "Sight")]
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                view_distance: f64 = metres::<$dim>(defaults::VIEW_DISTANCE) => set_view_distance(DISTANCE),
                /// Degrees from edge to edge, 0 to 360. Beyond 180 the guard sees behind its shoulders.
                #[export(range = (0.0, 360.0, 0.1, degrees))]
                view_angle: f64 = defaults::VIEW_ANGLE => set_view_angle(ANGLE),
                $($view_fields)*
                /// Within this it senses all round, in any light, but still needs a line of sight. 0 allows
                /// takedowns from behind.
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                close_distance: f64 = metres::<$dim>(defaults::CLOSE_DISTANCE) => set_close_distance(DISTANCE),
                /// A target this near to the eye, along the ground, is felt whatever the zones, light and cover say,
                /// at `proximity_rate`. A little more than two bodies' radii is a bump. 0 feels nothing.
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                touch_distance: f64 = 0.0 => set_touch_distance(DISTANCE),
                /// Up to 16 further zones, such as peripheral vision.
                #[export]
                #[var(get, set)]
                extra_zones: PhantomVar<ZoneList>,
                /// Seconds between looks; 0 looks every tick. Guards are staggered evenly. Suspicion rises at the
                /// same rate with any interval, but may start this much later.
                #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                update_interval: f64 = defaults::UPDATE_INTERVAL => set_update_interval(SECONDS),
                /// Seconds for which sight must stay broken before `target_lost`, so that a railing causes no
                /// flicker. Meanwhile `can_see` holds, the rate is 0 and the last known position is frozen.
                #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                lose_delay: f64 = defaults::LOSE_DELAY => set_lose_delay(SECONDS),

                /// Bodies and areas on these layers are targets, except guards' bodies. One with a `StealthTarget` is,
                /// on any layer.
                #[export_group(name = "Layers")]
                #[export($layers)]
                target_mask: i64 = defaults::TARGET_MASK.into() => set_target_mask(MASK),
                /// The layers that block sight and, while `sound_mask` is empty, muffle sound.
                #[export($layers)]
                obstacle_mask: i64 = defaults::OBSTACLE_MASK.into() => set_obstacle_mask(MASK),
                /// The layers that muffle sound; none is `obstacle_mask`. A collider's metadata `stealth_sound_loss`,
                /// from 0 to 1, is the share of a noise's radius that it takes.
                #[export($layers)]
                sound_mask: i64 = 0 => set_sound_mask(MASK),
                $($mask_fields)*
                /// Whether areas on `obstacle_mask` block sight too, as smoke does. They never muffle sound.
                #[export]
                areas_block_sight: bool = false => set_areas_block_sight,

                /// Suspicion per second for a fully exposed target, near and straight ahead. The meter is full at 100.
                #[export_group(name = "Detection")]
                #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "/s"))]
                detection_rate: f64 = defaults::DETECTION_RATE => set_detection_rate(RATE),
                /// The rate is multiplied by 1 less the share of the zone's distance to this power. Higher keeps it
                /// strong further out; 0 turns the falloff off.
                #[export(range = (0.0, 8.0, 0.01, or_greater))]
                distance_falloff: f64 = defaults::DISTANCE_FALLOFF => set_distance_falloff(FACTOR),
                /// The same for the angle from the zone's centre to its edge.
                #[export(range = (0.0, 8.0, 0.01, or_greater))]
                angle_falloff: f64 = defaults::ANGLE_FALLOFF => set_angle_falloff(FACTOR),
                /// Multiplies the rate for a crouching target.
                #[export(range = (0.0, 1.0, 0.01, or_greater))]
                crouch_multiplier: f64 = defaults::CROUCH_MULTIPLIER => set_crouch_multiplier(FACTOR),
                /// Multiplies the rate while the meter is `SEARCHING`, the guard is wary, or its alarm is not calm.
                #[export(range = (0.0, 4.0, 0.01, or_greater))]
                searching_multiplier: f64 = defaults::SEARCHING_MULTIPLIER => set_searching_multiplier(FACTOR),
                /// The least suspicion per second within `close_distance`, before crouching and cover.
                #[export(range = (0.0, 400.0, 0.1, or_greater, suffix = "/s"))]
                proximity_rate: f64 = defaults::PROXIMITY_RATE => set_proximity_rate(RATE),
                /// A chased target in sight is caught this near to the body, along the ground and in height. 0 never
                /// catches.
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                catch_distance: f64 = metres::<$dim>(defaults::CATCH_DISTANCE) => set_catch_distance(DISTANCE),

                /// It hears nothing beyond this, however loud. 0 is deaf.
                #[export_group(name = "Hearing")]
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                hearing_distance: f64 = metres::<$dim>(defaults::HEARING_DISTANCE) => set_hearing_distance(DISTANCE),
                /// How sound gets past obstacles: one of the `HEARING_` constants.
                #[export(enum = (Distance, Muffled, Path))]
                hearing_mode: i64 = GuardSettings::default().hearing_mode as i64 => set_hearing_mode(Limit(0, 2)),
                /// The suspicion that a noise adds when heard at intensity 1.
                #[export(range = (0.0, 100.0, 0.1, or_greater))]
                noise_suspicion: f64 = defaults::NOISE_SUSPICION => set_noise_suspicion(RATE),
                /// Noises from one source within this many seconds add suspicion once, as the loudest of them, so
                /// that running feet are not a dozen gunshots. Each still emits `noise_heard`.
                #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
                noise_repeat_time: f64 = defaults::NOISE_REPEAT_TIME => set_noise_repeat_time(SECONDS),

                // Made only when asked for: most guards have none, and need not be watched for changes in place.
                zones: OnceCell<ZoneList>,
                registration: Registration,
                enabled_signal: EnabledSignal,
                sightings: Sightings,
            }
            properties GuardProperties |this| {
                enabled: this.enabled,
                eye: this.eye.id(),
                body: this.body.id(),
                extra_zones: this.zones.get().cloned(),
                $($lacking: Default::default(),)*
            };
            api {
                /// Sound goes in a straight line, through anything. It costs no ray.
                #[constant]
                const HEARING_DISTANCE: i64 = 0;
                /// Obstacles between halve the noise's radius. A door, or a collider with a sound loss, takes its own share.
                #[constant]
                const HEARING_MUFFLED: i64 = 1;
                /// Where the straight line is blocked, the loudest way counts: round, over the navigation map, or
                /// through doors and colliders with a sound loss. Any other collider stops it. With no navigation mesh
                /// it is muffled.
                #[constant]
                const HEARING_PATH: i64 = 2;

                /// It has a line of sight to the target. For "found out", see the meter's `target_detected`.
                #[signal]
                fn target_spotted(target: Gd<$base>);
                /// It no longer sees the target. Each `target_spotted` is followed by exactly one of these. The
                /// target is null if it has been freed.
                #[signal]
                fn target_lost(target: Option<Gd<$base>>, last_known_position: $vector);
                /// A noise made at `position` has reached it. The source is null if it has been freed.
                #[signal]
                fn noise_heard(position: $vector, intensity: f64, tag: StringName, source: Option<Gd<Node>>);
                /// It is the first to see a piece of evidence.
                #[signal]
                fn evidence_found(evidence: Gd<$base>);
                /// `enabled` has changed since the guard first entered the tree. It comes at the end of the frame,
                /// once for any number of changes, and also while the game is paused.
                #[signal]
                fn enabled_changed();

                /// Override it for rules of your own. It is called at each look, for each target in
                /// sight, and returns the suspicion per second to use. 0 is seen but innocent.
                #[func(virtual, gd_self)]
                fn modify_rate(this: Gd<Self>, target: Option<Gd<$base>>, rate: f64) -> f64 {
                    let _ = (this, target);
                    rate
                }

                /// Override it to weigh noises. It returns the intensity to use; 0 is unheard.
                #[func(virtual, gd_self)]
                fn modify_noise(this: Gd<Self>, intensity: f64, tag: StringName, source: Option<Gd<Node>>) -> f64 {
                    let _ = (this, tag, source);
                    intensity
                }

                /// Whether it saw the target at its last look.
                #[func]
                fn can_see(&self, target: NodeArgument) -> bool {
                    methods::track::<$dim>(self.id(), target).is_some()
                }

                /// The targets that it saw at its last look.
                #[func]
                fn get_visible_targets(&self) -> Array<Gd<$base>> {
                    queries::visible_targets::<$dim>(self.id()).into_iter().collect()
                }

                /// The share of the target's sight points that it saw at its last look, 0 to 1.
                #[func]
                fn get_exposure(&self, target: NodeArgument) -> f64 {
                    methods::track::<$dim>(self.id(), target).map_or(0.0, |track| track.exposure.into())
                }

                /// Whether the point is now inside a zone and unblocked. It casts one ray. With physics on its own
                /// thread, it works only during a physics tick.
                #[func(gd_self)]
                fn can_see_point(this: Gd<Self>, position: $vector) -> bool {
                    queries::can_see_point::<$dim>(id_of(&this), position)
                }

                /// The target's origin when last seen, or `INF` in every axis if it never was.
                #[func]
                fn get_last_known_position(&self, target: NodeArgument) -> $vector {
                    methods::last_known_position::<$dim>(self.id(), target)
                }

                /// How much it suspects that target, 0 to 100. Unless its meter is `per_target`, that is the meter's
                /// value for the focus target, and 0 for any other.
                #[func]
                fn get_suspicion_of(&self, target: NodeArgument) -> f64 {
                    methods::suspicion_of::<$dim>(self.id(), target)
                }

                /// Whether it has found a body, and so detects as if searching.
                #[func]
                fn is_wary(&self) -> bool {
                    queries::read::<$dim, _>(self.id(), |guard| Some(guard.is_wary())).unwrap_or(false)
                }

                /// Makes a guard that has entered the tree wary, or easy again.
                #[func]
                fn set_wary(&self, wary: bool) {
                    methods::set_wary(self.id(), wary);
                }

                /// Whom it suspects, or null if it does not know.
                #[func]
                fn get_focus_target(&self) -> Option<Gd<$base>> {
                    object_of(queries::focus::<$dim>(self.id())?.target?)
                }

                /// Where it suspects something, or `INF` in every axis if it never has.
                #[func]
                fn get_focus_position(&self) -> $vector {
                    queries::focus::<$dim>(self.id()).map_or($dim::NOWHERE, |focus| $dim::from_core(focus.position))
                }

                /// Why it suspects: `sight`, `noise`, `evidence` or `report`. Empty if it never has.
                #[func]
                fn get_focus_cause(&self) -> StringName {
                    queries::focus::<$dim>(self.id()).map_or("", |focus| focus.cause.name()).into()
                }

                /// Tells it something, such as a hit or an alarm. That adds `suspicion`, and becomes its focus unless
                /// it has a suspicious target in sight. A disabled guard takes no notice, and one that has yet to
                /// enter the tree is told at its first tick.
                #[func(gd_self)]
                fn report(
                    mut this: Gd<Self>,
                    position: $vector,
                    suspicion: f64,
                    #[opt(default = NodeArgument(None))] target: NodeArgument,
                ) {
                    let now = this.bind_mut().registration.hold(methods::report::<$dim>(position, suspicion, target));
                    now.into_iter().for_each(|tell| tell(id_of(&this)));
                }

                /// Forgets everything, meter and behaviour included, as for a guard taken from a pool.
                #[func(gd_self)]
                fn reset(mut this: Gd<Self>) {
                    let is_registered = this.bind_mut().registration.forget_reports();
                    methods::reset::<$dim>(&this.upcast(), is_registered);
                }

                /// Why it does or does not see the target.
                ///
                /// `reason` is `visible`, `not_a_target`, `disabled`, `same_team`, `invisible`, `concealed`,
                /// `out_of_range`, `outside_cone`, `blocked` (with the node in `blocker`) or `too_dark`. `rate` comes
                /// with its factors: `exposure`, `stealth`, `light`, `searching`, `sensitivity`, `distance_factor`,
                /// `angle_factor` and `close`.
                #[func]
                fn explain(&self, target: NodeArgument) -> VarDictionary {
                    queries::explain::<$dim>(self.id(), queries::target_id(target.0))
                }

                /// What it sensed and did in the last so many seconds, oldest first. It is empty unless
                /// `StealthServer.recording` was on, which in an exported game it is not by default.
                ///
                /// Each entry has `time`, `text` (why, in English), `suspicion`, `state`, `subject` (a node's name, or
                /// empty), `position` (or null) and `kind`: `sighting`, `lost`, `noise`, `evidence`, `call`, `report`,
                /// `door`, `hiding_spot`, `blocked`, `catch`, `meter`, `state` or `reset`. A sighting also has
                /// `distance`, `exposure`, `light` and `rate`, a noise `intensity`, and a noise or report `added`.
                #[func]
                fn get_history(&self, #[opt(default = 60.0)] seconds: f64) -> Array<VarDictionary> {
                    crate::server::debug::history::marks::<$dim>(self.id(), seconds)
                }

                /// Its suspicion over the last so many seconds, as points of (time, suspicion): where it changed, at
                /// about five a second. It is empty unless `StealthServer.recording` was on.
                #[func]
                fn get_suspicion_history(&self, #[opt(default = 60.0)] seconds: f64) -> PackedVector2Array {
                    crate::server::debug::history::suspicion(self.id(), seconds)
                }

                #[func]
                fn set_enabled(&mut self, value: bool) {
                    if std::mem::replace(&mut self.enabled, value) != value && self.registration.is_registered() {
                        let id = self.id();
                        self.enabled_signal.request::<Self>(id, |this| &mut this.enabled_signal);
                    }
                    self.after_set();
                }

                #[func]
                fn set_eye(&mut self, value: NodeArgument) {
                    self.eye.assign("eye", value, &mut self.notes);
                    self.after_set();
                }

                #[func]
                fn set_body(&mut self, value: NodeArgument) {
                    self.body.assign("body", value, &mut self.notes);
                    self.after_set();
                }

                #[func]
                fn get_extra_zones(&self) -> ZoneList {
                    if self.zones.get().is_none() {
                        self.zones.get_or_init(ZoneList::default);
                        self.push_settings();
                    }
                    self.zones.get().cloned().unwrap_or_default()
                }

                #[func]
                fn set_extra_zones(&mut self, value: ZoneList) {
                    methods::set_zones(&mut self.zones, value, &mut self.notes);
                    self.after_set();
                }
            }
        }

        impl $class {
            fn spec(&self) -> GuardSpec {
                self.properties().into_spec()
            }

            fn push_settings(&self) {
                self.registration.configure::<$dim>(self.id(), || self.spec());
            }

            fn changed(&mut self) {
                self.push_settings();
            }

            fn live(&mut self, event: NodeEvent) {
                if self.registration.note(event) {
                    let (node, are_open) = (self.node(), publish::has_sightings::<$dim>);
                    let end = self.sightings.follow(node, event, are_open, publish::end_sightings::<$dim>);
                    self.unbound(end);
                    if event == NodeEvent::Entered {
                        let node = self.node();
                        self.unbound(|| identity::read_new_peer::<$dim>(&node));
                    }
                    live::<$dim>(self.id(), event, || self.spec());
                    let id = self.id();
                    self.registration.tell_next_tick(id);
                }
            }

            fn warnings(&self) -> Vec<String> {
                let names = warnings::of_names("accepted_disguises", &self.accepted_disguises);
                warnings::of_guard::<$dim>(&self.node(), &self.spec()).into_iter().chain(names).collect()
            }
        }
    };
}

pub(super) use guard_class;
