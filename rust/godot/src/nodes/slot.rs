use std::marker::PhantomData;

use godot::meta::shape::GodotShape;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use godot::register::property::{Export, Var};
use stealth_core::Id;

use super::argument::NodeArgument;
use super::limits::Notes;
use crate::engine::convert::{id_of, object_of};
use crate::engine::report;

/// A property that names another node, and reads as null once that is freed.
///
/// Godot sees it and its getter as a `T`, while its setter takes a [`NodeArgument`].
pub struct NodeSlot<T>(Id, PhantomData<T>);

impl<T> Default for NodeSlot<T> {
    fn default() -> Self {
        NodeSlot(Id::NONE, PhantomData)
    }
}

impl<T: Inherits<Node>> NodeSlot<T> {
    pub fn id(&self) -> Id {
        self.0
    }

    /// A node of another class changes nothing, and gives a message.
    pub fn assign(&mut self, name: &'static str, value: NodeArgument, notes: &mut Notes) {
        match value.0.map(Gd::try_cast::<T>).transpose() {
            Ok(node) => Self::var_set(self, node),
            Err(node) => {
                let (wanted, given, class) = (T::class_id(), report::name_of(&node), node.get_class());
                notes.add(name, format!("{name} must be a {wanted}, but {given} is a {class}. Leaving it as it was."));
            }
        }
    }
}

impl<T: GodotClass> GodotConvert for NodeSlot<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl<T: GodotClass> Var for NodeSlot<T> {
    type PubType = NodeArgument;

    fn var_get(field: &Self) -> Option<Gd<T>> {
        object_of(field.0)
    }

    fn var_set(field: &mut Self, value: Option<Gd<T>>) {
        field.0 = value.as_ref().map_or(Id::NONE, id_of);
    }

    fn var_pub_get(field: &Self) -> NodeArgument {
        NodeArgument(object_of(field.0))
    }

    fn var_pub_set(field: &mut Self, value: NodeArgument) {
        field.0 = value.0.as_ref().map_or(Id::NONE, id_of);
    }
}

impl<T: GodotClass + Bounds<Exportable = bounds::Yes>> Export for NodeSlot<T> {
    fn as_node_class() -> Option<godot::meta::ClassId> {
        Option::<Gd<T>>::as_node_class()
    }
}
