//! Calls an engine method through gdext's public API.

use godot::classes::{character_body_2d, character_body_3d};
use godot::prelude::*;
use stealth_core::Id;

use crate::engine::convert::id_of;

macro_rules! call {
    ($object:expr, $owner:ident::$method:ident($($name:ident),* $(; $default:literal)?) -> $result:ty = $hash:literal) => {
        backend::Convert::<$result>::convert($object.clone().upcast::<$owner>().$method($(backend::Argument::convert($name)),*))
    };
}

pub(super) use call;

/// From the extension API's types to gdext's.
pub(super) trait Argument<T> {
    fn convert(self) -> T;
}

/// And back.
pub(super) trait Convert<T> {
    fn convert(self) -> T;
}

macro_rules! conversions {
    ($name:ident: $($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl<'a> $name<$to> for $from {
            fn convert(self) -> $to {
                let convert: fn($from) -> $to = $convert;
                convert(self)
            }
        }
    )*};
}

conversions! { Argument:
    &'a i64 => i32: |it| *it as i32;
    &'a i64 => u32: |it| *it as u32;
    &'a Rid => Rid: |it| *it;
    &'a Vector2 => Vector2: |it| *it;
    &'a Vector3 => Vector3: |it| *it;
    &'a Transform3D => Transform3D: |it| *it;
    &'a PackedByteArray => &'a PackedByteArray: |it| it;
    &'a StringName => &'a StringName: |it| it;
}

impl<T> Convert<T> for T {
    fn convert(self) -> T {
        self
    }
}

conversions! { Convert:
    i32 => i64: i64::from;
    u32 => i64: i64::from;
    character_body_2d::MotionMode => i64: |it| it.ord().into();
    character_body_3d::MotionMode => i64: |it| it.ord().into();
    Option<Gd<Node>> => Id: |it| it.as_ref().map_or(Id::NONE, id_of);
    Option<Gd<Object>> => Id: |it| it.as_ref().map_or(Id::NONE, id_of);
}
