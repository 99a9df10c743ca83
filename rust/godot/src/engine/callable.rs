//! Callables that run Rust closures.

use godot::meta::ToGodot;
use godot::prelude::*;

/// A callable that any thread may call. gdext has none such on the web, where there is only one thread.
pub fn from_fn<R: ToGodot>(
    name: &'static str,
    function: impl FnMut(&[&Variant]) -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(not(target_family = "wasm"))]
    return Callable::from_sync_fn(name, function);
    #[cfg(target_family = "wasm")]
    return Callable::from_fn(name, function);
}
