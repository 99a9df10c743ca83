//! `StealthHidingSpot` and `StealthHidingSpot2D`.

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::host::HidingSpot;
use stealth_core::suspicion::FULL;
use stealth_core::{Id, Vec3};

use super::argument::NodeArgument;
use super::class::{NodeEvent, node_class};
use super::limits::SHARE;
use crate::engine::convert::{id_of, object_of, variant_of};
use crate::engine::{Dim2, Dim3, Geometry, tree};
use crate::server::guards::queries;
use crate::server::{self, ServerDim, hiding, signals};

/// What both classes have.
trait Spot: GodotClass<Declarer = godot::obj::bounds::DeclUser> {
    type Dim: ServerDim;

    /// Its occupant, if that lives, and whether it moves that.
    fn occupancy(&self) -> (Option<Id>, bool);
    fn set_occupant(&mut self, occupant: Id);
}

fn placed<D: ServerDim>(spot: Id) -> Option<HidingSpot> {
    hiding::spot_of::<D>(tree::in_tree(&object_of(spot)?)?, 0.0)
}

/// Keeps its height. It may run scripts.
fn put<D: ServerDim>(occupant: Id, place: Vec3) {
    if let Some(mut node) = object_of::<D::Node>(occupant).filter(|node| tree::in_tree(node).is_some()) {
        let place = place.with_y(D::position(&node).y);
        node.clone().upcast::<Node>().reset_physics_interpolation();
        D::set_position(&mut node, place);
    }
}

fn enter<T: Spot>(mut this: Gd<T>, target: NodeArgument) -> bool {
    let target = queries::target_id(target.0);
    let (occupant, moves) = this.bind().occupancy();
    let is_spatial = object_of::<<T::Dim as crate::engine::Dim>::Node>(target).is_some();
    let Some(spot) = placed::<T::Dim>(id_of(&this)).filter(|_| is_spatial && occupant.is_none()) else {
        return occupant == Some(target);
    };
    this.bind_mut().set_occupant(target);
    server::post(move |server| hiding::show_entry::<T::Dim>(server, &spot, target));
    moves.then(|| put::<T::Dim>(target, spot.position));
    true
}

/// Returns who was inside, and where they come out.
fn exit<T: Spot>(mut this: Gd<T>) -> Option<(Id, Vec3)> {
    let (occupant, moves) = this.bind().occupancy();
    this.bind_mut().set_occupant(Id::NONE);
    let (occupant, place) = (occupant?, placed::<T::Dim>(id_of(&this))?.exit(T::Dim::metre()));
    moves.then(|| put::<T::Dim>(occupant, place));
    Some((occupant, place))
}

fn check_in<T: Spot>(spot: Id, guard: Id) -> Option<()> {
    object_of::<T>(spot)?;
    signals::emit(spot, |names| &names.checked, || smallvec![variant_of(guard)]);
    let (occupant, place) = exit(object_of::<T>(spot)?)?;
    signals::emit(spot, |names| &names.occupant_found, || smallvec![variant_of(guard), variant_of(occupant)]);
    // What is no target, such as a body, has only been brought to light.
    if server::with(|server| hiding::is_target::<T::Dim>(server, occupant)) == Some(true) {
        queries::report::<T::Dim>(guard, T::Dim::from_core(place), FULL, occupant);
    }
    Some(())
}

macro_rules! spot_class {
    (
        $(#[$($attribute:tt)*])*
        $class:ident: $dim:ident, $base:ident, $interface:ident, $notification:ident, $vector:ident
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            class $class: $base, $interface, $notification;
            fields {
                /// How likely a search that comes near is to check it, 0 to 1. A guard who saw the target go in always
                /// does.
                #[export(range = (0.0, 1.0, 0.01))]
                check_chance: f64 = 0.5 => set_check_chance(SHARE),
                /// Whether its occupant is moved to it on entering, and to `get_exit_position` on leaving or being
                /// found. Its height stays as it is.
                #[export]
                moves_occupant: bool = true => set_moves_occupant,
                /// The path from here to its occupant, or empty. It is what to synchronise: setting it moves nobody,
                /// and no guard sees it happen.
                #[var(get, set)]
                occupant_path: PhantomVar<NodePath>,
                occupant: Id,
                in_tree: bool,
            }
            api {
                /// A guard has looked inside.
                #[signal]
                fn checked(guard: Option<Gd<$base>>);
                /// That guard has found the occupant and pulled it out. If that is a target, it gives chase.
                #[signal]
                fn occupant_found(guard: Option<Gd<$base>>, occupant: Option<Gd<$base>>);

                /// Conceals a target, given as its body or its target node, until `exit` or a guard's check. False if
                /// somebody else is inside, or it is not in the tree.
                #[func(gd_self)]
                fn enter(this: Gd<Self>, target: NodeArgument) -> bool {
                    enter(this, target)
                }

                /// Lets its occupant out.
                #[func(gd_self)]
                fn exit(this: Gd<Self>) {
                    exit(this);
                }

                /// Who is inside, or null.
                #[func]
                fn get_occupant(&self) -> Option<Gd<$base>> {
                    object_of(self.occupant)
                }

                /// Where somebody who leaves it stands: 0.7 metres in front. `INF` outside the tree.
                #[func]
                fn get_exit_position(&self) -> $vector {
                    placed::<$dim>(self.id()).map_or($dim::NOWHERE, |spot| $dim::from_core(spot.exit($dim::metre())))
                }

                #[func]
                fn get_occupant_path(&self) -> NodePath {
                    let occupant = object_of::<Node>(self.occupant).filter(|it| self.in_tree && it.is_inside_tree());
                    occupant.map(|occupant| self.base().get_path_to(&occupant)).unwrap_or_default()
                }

                #[func]
                fn set_occupant_path(&mut self, value: NodePath) {
                    let may_find = !value.is_empty() && (self.in_tree || !value.is_absolute());
                    let occupant = may_find.then(|| self.base().get_node_or_null(&value)).flatten();
                    self.set_occupant(occupant.map_or(Id::NONE, |occupant| id_of(&occupant)));
                }
            }
        }

        impl Spot for $class {
            type Dim = $dim;

            fn occupancy(&self) -> (Option<Id>, bool) {
                (object_of::<Node>(self.occupant).map(|_| self.occupant), self.moves_occupant)
            }

            fn set_occupant(&mut self, occupant: Id) {
                self.occupant = occupant;
                self.changed();
            }
        }

        impl $class {
            fn changed(&mut self) {
                let (id, spot) = (self.id(), (self.check_chance as f32, self.occupant));
                if self.in_tree {
                    server::post(move |server| hiding::set_spot($dim::state(server), id, Some(spot)));
                }
            }

            fn live(&mut self, event: NodeEvent) {
                if event == NodeEvent::Entered {
                    self.in_tree = true;
                    self.changed();
                } else if event == NodeEvent::Exited {
                    let id = self.id();
                    self.in_tree = false;
                    server::post(move |server| hiding::set_spot($dim::state(server), id, None));
                }
            }

            fn warnings(&self) -> Vec<String> {
                let exit = placed::<$dim>(self.id()).map(|spot| spot.exit($dim::metre()));
                exit.and_then(|exit| super::warnings::of_exit::<$dim>(&self.node(), exit)).into_iter().collect()
            }
        }
    };
}

spot_class! {
    /// A locker, a wardrobe or a cart of hay: whoever is inside is concealed until a guard looks.
    ///
    /// Put it on the floor in the middle of the place, with its -Z toward the side that opens. Searchers may check it,
    /// and a guard who saw the target go in comes and pulls it out.
    ///
    /// ```gdscript
    /// func use(spot: StealthHidingSpot) -> void:
    ///     if spot.get_occupant() == self:
    ///         spot.exit()
    ///     else:
    ///         spot.enter(self)
    /// ```
    StealthHidingSpot: Dim3, Node3D, INode3D, Node3DNotification, Vector3
}

spot_class! {
    /// A locker, a barrel or a cart of hay in 2D: whoever is inside is concealed until a guard looks.
    ///
    /// Put it in the middle of the place, with its +X toward the side that opens. Searchers may check it, and a guard
    /// who saw the target go in comes and pulls it out.
    ///
    /// ```gdscript
    /// func use(spot: StealthHidingSpot2D) -> void:
    ///     if spot.get_occupant() == self:
    ///         spot.exit()
    ///     else:
    ///         spot.enter(self)
    /// ```
    StealthHidingSpot2D: Dim2, Node2D, INode2D, CanvasItemNotification, Vector2
}

pub(super) fn check(spot: Id, guard: Id) {
    check_in::<StealthHidingSpot>(spot, guard);
    check_in::<StealthHidingSpot2D>(spot, guard);
}

pub(super) fn occupant(spot: Id) -> Option<Id> {
    let in_3d = object_of::<StealthHidingSpot>(spot).map(|it| it.bind().occupant);
    in_3d.or_else(|| object_of::<StealthHidingSpot2D>(spot).map(|it| it.bind().occupant))
}

pub(super) fn set_occupant(spot: Id, occupant: Id) {
    object_of::<StealthHidingSpot>(spot).into_iter().for_each(|mut it| it.bind_mut().set_occupant(occupant));
    object_of::<StealthHidingSpot2D>(spot).into_iter().for_each(|mut it| it.bind_mut().set_occupant(occupant));
}
