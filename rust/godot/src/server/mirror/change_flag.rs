//! Notes that a resource has emitted `changed`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;
use stealth_core::Id;

use crate::engine::callable;
use crate::engine::convert::{id_of, object_of};

/// It does not keep the resource alive.
pub struct ChangeFlag {
    pub resource: Id,
    is_set: Arc<AtomicBool>,
    on_change: Callable,
}

impl ChangeFlag {
    pub fn new(mut resource: Gd<Resource>) -> ChangeFlag {
        let is_set = Arc::new(AtomicBool::new(false));
        let flag = is_set.clone();
        let on_change = callable::from_fn("note_stealth_shape_change", move |_| flag.store(true, Relaxed));
        resource.connect("changed", &on_change);
        ChangeFlag { resource: id_of(&resource), is_set, on_change }
    }

    pub fn is_set(&self) -> bool {
        self.is_set.load(Relaxed)
    }
}

impl Drop for ChangeFlag {
    fn drop(&mut self) {
        // The resource may outlive this library's code.
        let resource = object_of::<Object>(self.resource);
        if let Some(mut resource) = resource.filter(|resource| resource.is_connected("changed", &self.on_change)) {
            resource.disconnect("changed", &self.on_change);
        }
    }
}
