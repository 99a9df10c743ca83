//! What both door classes do.

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::host::{DoorKey, DoorSettings, SavedDoor};
use stealth_core::{Id, Vec3};

use crate::engine::convert::{id_of, names_of, object_of, variant_of};
use crate::engine::scripted::native_property;
use crate::engine::{ColliderKind, Dim, tree};
use crate::nodes::guard::is_guard;
use crate::server::doors::{self, DoorSpec};
use crate::server::{self, ServerDim, signals};

/// What changes in play.
#[derive(Clone, Copy)]
pub struct DoorState {
    pub is_open: bool,
    pub is_reversed: bool,
    pub locked: bool,
}

/// What its node has told others.
#[derive(Default)]
pub struct Told {
    /// Whether it has ever entered the tree.
    pub is_registered: bool,
    /// What its last signal said.
    pub is_open: bool,
}

pub trait DoorNode: GodotClass<Declarer = godot::obj::bounds::DeclUser> {
    type Dim: ServerDim;

    fn spec(&self) -> DoorSpec;
    fn told(&mut self) -> &mut Told;
    /// Sets the fields alone.
    fn assign(&mut self, state: DoorState);
}

/// Tells the server, once it has been in the tree.
pub fn push<T: DoorNode>(door: &mut T, id: Id, is_guards: bool) {
    if door.told().is_registered {
        let spec = door.spec();
        server::post(move |server| doors::configure(T::Dim::state(server), id, spec, is_guards));
    }
}

/// Emits `opened` or `closed` if the last signal said otherwise.
pub fn announce<T: DoorNode>(door: Id, by: Id) -> Option<()> {
    let mut this = object_of::<T>(door)?;
    let is_open = this.bind().spec().settings.is_open;
    (std::mem::replace(&mut this.bind_mut().told().is_open, is_open) != is_open).then_some(())?;
    signals::emit(door, |names| if is_open { &names.opened } else { &names.closed }, || smallvec![variant_of(by)]);
    Some(())
}

/// Whoever works a door.
#[derive(Default)]
struct User {
    is_guard: bool,
    has_key: bool,
}

impl User {
    /// The keys are those of a behaviour or target at or under the node.
    fn of(node: &Gd<Node>, key: DoorKey) -> User {
        const HOLDERS: [&str; 4] = ["StealthBehavior", "StealthBehavior2D", "StealthTarget", "StealthTarget2D"];
        let mut user = User { is_guard: node.get_parent().is_some_and(|parent| is_guard(&parent)), has_key: false };
        tree::walk(node, &mut |part| {
            user.is_guard |= is_guard(part);
            if HOLDERS.iter().any(|class| part.is_class(*class)) {
                let keys = native_property(part, "keys").try_to().unwrap_or_default();
                user.has_key |= key.is_among(&names_of(&keys, DoorKey::named));
            }
        });
        user
    }
}

fn position_of<D: Dim>(node: &Gd<Node>) -> Option<Vec3> {
    let spatial = tree::lineage(node).find_map(|node| node.try_cast::<D::Node>().ok())?;
    tree::in_tree(&spatial).map(D::position)
}

/// Returns whether it is now as it was asked to be.
pub fn work<T: DoorNode>(door: Id, opens: bool, by: Option<Gd<Node>>) -> Option<bool> {
    let mut this = object_of::<T>(door)?;
    let spec = this.bind().spec();
    let DoorSettings { is_open, mut is_reversed, swings_away, locked, key, .. } = spec.settings;
    let user = by.as_ref().map(|by| User::of(by, key)).unwrap_or_default();
    if is_open == opens || opens && locked && !user.has_key {
        return Some(is_open == opens);
    }
    if opens && swings_away {
        let frame =
            object_of(door).filter(|node| tree::in_tree(node).is_some()).and_then(|it| spec.frame::<T::Dim>(&it));
        let from = by.as_ref().and_then(position_of::<T::Dim>);
        is_reversed = frame.zip(from).is_some_and(|(frame, from)| frame.swings_toward(from));
    }
    this.bind_mut().assign(DoorState { is_open: opens, is_reversed, locked });
    push(&mut *this.bind_mut(), door, user.is_guard);
    let body = by.as_ref().filter(|_| !user.is_guard).and_then(|by| {
        tree::lineage(by)
            .find(|node| T::Dim::collider_kind(node).is_some_and(|kind| kind != ColliderKind::Area))
            .map(|body| id_of(&body))
    });
    server::post(move |server| doors::set_user(T::Dim::state(server), door, body));
    announce::<T>(door, by.as_ref().map_or(Id::NONE, id_of));
    Some(true)
}

pub fn load<T: DoorNode>(door: Id, &SavedDoor { is_open, is_reversed, locked, .. }: &SavedDoor) {
    if let Some(mut this) = object_of::<T>(door) {
        this.bind_mut().assign(DoorState { is_open, is_reversed, locked });
        push(&mut *this.bind_mut(), door, false);
    }
}

pub fn warnings<D: ServerDim>(node: &Gd<Node>, spec: &DoorSpec) -> Vec<String> {
    let mut warnings = Vec::new();
    let Some(frame) = node.clone().try_cast().ok().and_then(|node| spec.frame::<D>(&node)) else { return warnings };
    let (axis, width) = (if D::IS_FLAT { "X" } else { "Z" }, spec.settings.width);
    let leaf = object_of::<Node>(spec.leaf);
    if leaf.is_some_and(|leaf| leaf == *node || leaf.is_ancestor_of(node)) {
        warnings.push("The door moves with its leaf, but must stay in the doorway. Make the leaf its child.".into());
    } else if let Some(offset) = frame.swing.map(|(hinge, _)| (hinge - frame.position).with_y(0.0)) {
        if offset.length() < 0.2 * width {
            warnings.push(
                "The leaf's origin is in the middle of the doorway, so it turns like a revolving door. Put its origin \
                 at the hinge, or set `slide`."
                    .into(),
            );
        } else if offset.normalize().dot(frame.across).abs() > 0.8 {
            warnings.push(format!(
                "The leaf lies along the door's {axis} axis, but that is the way through. Turn the door by 90 degrees, \
                 and the leaf back."
            ));
        }
    }
    if width < 0.5 * D::metre() {
        warnings.push(format!("width is only {width}, so guards may miss the door. Make it that of the doorway."));
    }
    warnings
}
