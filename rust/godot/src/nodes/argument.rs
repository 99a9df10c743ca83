use godot::meta::GodotImmutable;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

use crate::engine::convert::{from_instance_id, object_of};
use crate::engine::report;

/// A node argument, which is `None` for null and for a node that has been freed.
///
/// Godot sees it as a `Variant`. Were it declared as a node, typed GDScript would pass a freed one as a dangling
/// pointer.
#[derive(Clone, Debug)]
pub struct NodeArgument(pub Option<Gd<Node>>);

// SAFETY: the promise is that a default value cannot be changed by a call, and the default is always null.
unsafe impl GodotImmutable for NodeArgument {
    fn into_runtime_immutable(self) -> Self {
        NodeArgument(None)
    }
}

impl GodotConvert for NodeArgument {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for NodeArgument {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> Variant {
        self.0.to_variant()
    }
}

impl FromGodot for NodeArgument {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        if !matches!(value.get_type(), VariantType::NIL | VariantType::OBJECT) {
            report::error(format_args!("Stealth Kit was given {value} where it needs a node. Taking it as null."));
        }
        Ok(NodeArgument(value.object_id_unchecked().map(from_instance_id).and_then(object_of)))
    }
}
