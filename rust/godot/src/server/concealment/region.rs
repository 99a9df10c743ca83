//! The shapes of an area that covers or restricts.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::{Id, Vec3};

use crate::engine::convert::object_of;
use crate::engine::shapes::Extent;
use crate::engine::tree;
use crate::server::ServerDim;

pub(super) struct Region<D: ServerDim> {
    node: Gd<D::Node>,
    pub space: Option<Rid>,
    /// `None` until its children are read again.
    shapes: Option<SmallVec<[D::Shape; 1]>>,
    /// Its box when it was last read.
    pub bounds: Option<Extent>,
}

impl<D: ServerDim> Region<D> {
    /// The node must stay in the tree for as long as this is kept.
    pub fn of(id: Id) -> Option<Region<D>> {
        let node = object_of::<D::Node>(id)?;
        Some(Region { space: D::space_of(&node.clone().upcast()), node, shapes: None, bounds: None })
    }

    pub fn forget_shapes(&mut self) {
        self.shapes = None;
    }

    /// Its box as it is now, and a test of whether a point is inside it. `None` if it has no enabled shape.
    pub fn read(&mut self) -> Option<(Extent, impl FnMut(Vec3) -> bool)> {
        let children = || tree::children(&self.node.clone().upcast()).filter_map(D::as_shape).collect();
        let shapes = self.shapes.get_or_insert_with(children);
        let to_world = D::transform(&self.node);
        self.bounds = D::extent_of_all(shapes).map(|extent| extent.moved(to_world));
        let bounds = self.bounds?;
        let holds = move |point| {
            bounds.holds(point) && {
                let local = to_world.inverse().transform_point3(point);
                shapes.iter_mut().any(|shape| D::holds(shape, local))
            }
        };
        Some((bounds, holds))
    }
}
