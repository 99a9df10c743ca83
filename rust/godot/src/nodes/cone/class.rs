//! The members that both cone classes have.

macro_rules! cone_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident, $target:ident, $points:ident,
        $layers:ident, $material_in_use:literal, unit $unit:tt, up to $far:tt by $step:tt,
        lacking [$($lacking:ident),*],
        fields { $($fields:tt)* }
        constants { $($constants:tt)* }
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification, in_editor: true;
            fields {
                /// How far it reaches when it is not under a guard. It ignores node scale.
                #[export_group(name = "Without a Guard")]
                #[export(range = (0.0, $far, $step, or_greater, suffix = $unit))]
                view_distance: f64 = metres::<$dim>(defaults::VIEW_DISTANCE) => set_view_distance(DISTANCE),
                /// Degrees from edge to edge, 0 to 360, when it is not under a guard.
                #[export(range = (0.0, 360.0, 0.1, degrees))]
                view_angle: f64 = defaults::VIEW_ANGLE => set_view_angle(ANGLE),
                /// Bodies and areas on these layers are its targets, when it is not under a guard. A guard's body is
                /// not, unless it has a `StealthTarget`, which makes a target on any layer.
                #[export($layers)]
                target_mask: i64 = defaults::TARGET_MASK.into() => set_target_mask(MASK),
                /// The layers that cut it, when it is not under a guard.
                #[export($layers)]
                obstacle_mask: i64 = defaults::OBSTACLE_MASK.into() => set_obstacle_mask(MASK),
                /// Whether areas on `obstacle_mask` cut it too, as smoke does, when it is not under a guard.
                #[export]
                areas_block_sight: bool = false => set_areas_block_sight,

                /// The number of rays, 2 to 1024. With `adaptive` it is the number before refinement, across the main
                /// zone or each 90 degrees of it. An obstacle thinner than their spacing can be missed.
                #[export_group(name = "Outline")]
                #[export(range = (2.0, 256.0, 1.0, or_greater))]
                resolution: i64 = Settings::default().resolution.into() => set_resolution(Limit(2, 1024)),
                /// Finds the corners that shadows rest on: with a few more rays, or on mirrored layers exactly and
                /// with none. Off, it casts exactly `resolution` rays, and shadows step as it turns.
                #[export]
                adaptive: bool = Settings::default().adaptive => set_adaptive,
                /// Whether targets cast shadows in the cone. What is seen stays the same. It doubles the rays while a
                /// target is in reach.
                #[export]
                cut_at_targets: bool = false => set_cut_at_targets,
                $($fields)*

                /// When it is drawn anew and, if it is alone, looks for targets: one of the `UPDATE_` constants.
                #[export_group(name = "Updates")]
                #[export(enum = (Physics, Process, Interval, Manual))]
                update_mode: i64 = 0 => set_update_mode(Limit(0, 3)),
                /// Seconds between updates with `UPDATE_INTERVAL`. In between, the mesh moves along with the node.
                #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                update_interval: f64 = 0.1 => set_update_interval(SECONDS),

                /// The colour of the built-in materials while all is calm. Its alpha sets how strong they are.
                #[export_group(name = "Look")]
                #[export]
                idle_color: Color = materials::COLORS[0] => set_idle_color,
                /// Their colour at half suspicion, and when a guard with a meter first sees a target.
                #[export]
                suspicious_color: Color = materials::COLORS[1] => set_suspicious_color,
                /// Their colour at full suspicion, and when a target is seen with no meter.
                #[export]
                detected_color: Color = materials::COLORS[2] => set_detected_color,
                /// In use while no target is in view. Empty is the built-in one, which a game reads here once the
                /// cone is in the tree. Your own shader can declare `instance uniform float suspicion`, from 0 to 1.
                #[export]
                #[var(get, set)]
                idle_material: PhantomVar<Option<Gd<Material>>>,
                /// In use while a target is in view. Empty is the built-in one.
                #[export]
                #[var(get, set)]
                detected_material: PhantomVar<Option<Gd<Material>>>,

                materials: ConeMaterials,
                registration: Registration,
                sightings: Sightings,
                preview: Option<Box<Preview<$dim>>>,
            }
            properties ConeProperties |_this| { $($lacking: Default::default(),)* };
            api {
                /// Updates in every physics tick.
                #[constant]
                const UPDATE_PHYSICS: i64 = 0;
                /// Draws in every frame, for eyes that move in `_process`. With physics on its own thread, in every
                /// tick instead.
                #[constant]
                const UPDATE_PROCESS: i64 = 1;
                /// Updates every `update_interval` seconds. Cones are staggered evenly.
                #[constant]
                const UPDATE_INTERVAL: i64 = 2;
                /// Updates only on `refresh()`.
                #[constant]
                const UPDATE_MANUAL: i64 = 3;
                $($constants)*

                /// A target has come into view. The material has been swapped by then.
                #[signal]
                fn target_entered(target: Gd<$target>);
                /// A target has left the view. Each `target_entered` is followed by exactly one of these. The target
                /// is null if it has been freed.
                #[signal]
                fn target_exited(target: Option<Gd<$target>>);

                /// Updates it now, and emits its signals before returning. With physics on its own thread, a call
                /// outside a physics tick waits for the next one. So does detection in a cone's first two ticks.
                #[func(gd_self)]
                fn refresh(this: Gd<Self>) {
                    requests::refresh::<$dim>(id_of(&this));
                }

                /// The fan's polygon in world space, at the eye's height: the eye, then the rim from left to right.
                /// For a view that goes all round it is only the rim. Empty while the guard is not enabled.
                #[func(gd_self)]
                fn get_outline(this: Gd<Self>) -> $points {
                    let previewed = this.bind().preview.as_ref().map(|preview| preview.outline());
                    let outline = previewed.unwrap_or_else(|| requests::outline::<$dim>(id_of(&this)));
                    outline.into_iter().map($dim::from_core).collect()
                }

                #[func]
                fn get_idle_material(&self) -> Option<Gd<Material>> {
                    self.materials.get(false)
                }

                #[func]
                fn set_idle_material(&mut self, value: Option<Gd<Material>>) {
                    self.materials.set(false, value);
                    self.after_set();
                }

                #[func]
                fn get_detected_material(&self) -> Option<Gd<Material>> {
                    self.materials.get(true)
                }

                #[func]
                fn set_detected_material(&mut self, value: Option<Gd<Material>>) {
                    self.materials.set(true, value);
                    self.after_set();
                }

                #[func(gd_self)]
                fn _update_preview(mut this: Gd<Self>) {
                    let node = this.clone().upcast::<Node>();
                    if tree::in_editor() && node.is_inside_tree() {
                        // Taken out, since the engine calls back into the node when its mesh changes.
                        let kept = this.bind_mut().preview.take();
                        let mut preview = kept.unwrap_or_else(|| Box::new(Preview::new(&node)));
                        preview.update(&node, || this.bind().specs());
                        this.bind_mut().preview = Some(preview);
                    }
                }
            }
            virtuals {
                fn on_validate_property(&self, property: &mut PropertyInfo) {
                    self.materials.validate(property, $material_in_use);
                }
            }
        }

        impl $class {
            /// Its own settings, and those of the sensor that it is when alone.
            fn specs(&self) -> (ConeSpec, GuardSpec) {
                self.properties().specs::<$dim>(&self.materials)
            }

            fn changed(&mut self) {
                if let Some(preview) = &mut self.preview {
                    preview.invalidate();
                } else if self.registration.source != Id::NONE {
                    self.registration.configure::<$dim>(self.id(), self.specs());
                }
            }

            fn live(&mut self, event: NodeEvent) {
                if tree::in_editor() {
                    return preview::live(&self.node(), event);
                }
                if self.registration.source != Id::NONE || event == NodeEvent::Entered {
                    let (node, are_open) = (self.node(), requests::has_sightings::<$dim>);
                    let end = self.sightings.follow(node, event, are_open, requests::end_sightings::<$dim>);
                    self.unbound(end);
                }
                let mut registration = std::mem::take(&mut self.registration);
                registration.live::<$dim>(&self.node(), event, || self.specs());
                self.registration = registration;
            }

            fn warnings(&self) -> Vec<String> {
                warnings::of_cone::<$dim>(&self.node(), &self.properties().sensor(), self.properties().shape())
            }
        }
    };
}

pub(super) use cone_class;
