//! The nodes that a behaviour uses on every tick. gdext takes two global locks to copy a handle, so these are shared.
//! A copy may be dropped outside the server's lock, hence `Arc` and not `Rc`.

use std::any::Any;
use std::sync::Arc;

use godot::prelude::*;

use super::Mover;
use super::route::RouteNodes;
use crate::engine::convert::id_of;

pub(super) type Shared<D> = Arc<Gd<<D as crate::engine::Dim>::Node>>;

pub(super) struct Handles<D: Mover> {
    pub body: Option<Shared<D>>,
    pub guard: Option<Shared<D>>,
    pub route: RouteNodes<D>,
}

/// The handles of either dimension.
#[derive(Default)]
pub(super) struct AnyHandles(Option<Box<dyn Any>>);

impl AnyHandles {
    pub fn get<D: Mover>(&mut self) -> Option<&mut Handles<D>> {
        let new = || Box::new(Handles::<D> { body: None, guard: None, route: RouteNodes::default() }) as Box<dyn Any>;
        self.0.get_or_insert_with(new).downcast_mut()
    }
}

/// The node, from the slot if that holds it.
pub(super) fn share<D: Mover>(slot: &mut Option<Shared<D>>, node: &Gd<D::Node>) -> Shared<D> {
    slot.take_if(|known| id_of(known) != id_of(node));
    Arc::clone(slot.get_or_insert_with(|| Arc::new(node.clone())))
}
