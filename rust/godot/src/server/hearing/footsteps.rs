//! Emitters that sound as they travel.

use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::glam::Affine3A;
use stealth_core::host::{Carriers, GroundMotion, Strides};

use crate::engine::convert::{from_vector2, from_vector3, id_of, object_of};
use crate::engine::tree;
use crate::server::{DimensionState, Server, ServerDim, with};

pub struct Stepper<D: ServerDim> {
    node: Gd<D::Node>,
    space: Option<Rid>,
    strides: Strides,
    /// The body that it is part of. It may be freed at any time, as may that body's parent.
    body: Option<Body>,
    /// With where it was at the last tick.
    parent: Option<(Gd<D::Node>, Affine3A)>,
    /// Whether the body is inside another, such as a ship, which carries it even when it is not on a floor.
    is_aboard: bool,
}

enum Body {
    Character3(Gd<CharacterBody3D>),
    Character2(Gd<CharacterBody2D>),
}

pub fn remove_stepper<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    state.steppers.retain(|stepper| id_of(&stepper.node) != id);
}

/// A load puts nodes back in place, which is no travel.
pub fn forget_travel<D: ServerDim>(state: &mut DimensionState<D>) {
    state.steppers.iter_mut().for_each(|stepper| stepper.strides.forget());
}

/// Makes the emitter sound once for each `stride` that it travels. 0 stops that.
pub fn set_stride<D: ServerDim>(state: &mut DimensionState<D>, id: Id, stride: f32) {
    match state.steppers.iter_mut().find(|stepper| id_of(&stepper.node) == id) {
        Some(stepper) => stepper.strides.length = stride,
        None => state.steppers.extend(object_of(id).filter(|_| stride > 0.0).map(|node| Stepper::new(node, stride))),
    }
}

impl<D: ServerDim> Stepper<D> {
    fn new(node: Gd<D::Node>, stride: f32) -> Self {
        let body: Option<Gd<Node>> = tree::body_above::<D>(&node.clone().upcast()).map(Gd::upcast);
        let parent = body.as_ref().and_then(|body| body.get_parent()?.try_cast::<D::Node>().ok());
        let is_solid = |node: Gd<Node>| D::collider_kind(&node).is_some();
        Stepper {
            strides: Strides::new(stride, tree::in_tree(&node).map(D::position)),
            space: D::space_of(&node.clone().upcast()),
            node,
            is_aboard: body.as_ref().is_some_and(|body| tree::lineage(body).skip(1).any(is_solid)),
            parent: parent.as_ref().and_then(tree::in_tree).map(|parent| (parent.clone(), D::transform(parent))),
            body: body.and_then(|body| {
                body.try_cast().map(Body::Character3).or_else(|body| body.try_cast().map(Body::Character2)).ok()
            }),
        }
    }

    /// The navmesh of that physics space has moved.
    pub fn carry(&mut self, space: Rid, motion: GroundMotion) {
        if self.space == Some(space) {
            self.strides.carry(motion);
        }
    }

    fn has_stepped(&mut self, delta: f32) -> bool {
        let node = tree::in_tree(&self.node).filter(|node| node.upcast_ref::<Node>().can_process());
        let (position, carriers) = (node.map(D::position), self.carriers());
        self.strides.advance(position, carriers, delta, D::metre())
    }

    fn carriers(&mut self) -> Carriers {
        let (platform, is_on_floor) = match &self.body {
            Some(Body::Character3(body)) if body.is_instance_valid() => {
                let platform = Some(body.get_platform_velocity()).filter(|velocity| *velocity != Vector3::ZERO);
                let own = || from_vector3(body.get_velocity().slide(body.get_up_direction()));
                (platform.map(|platform| (from_vector3(platform), own())), body.is_on_floor())
            }
            Some(Body::Character2(body)) if body.is_instance_valid() => {
                let platform = Some(body.get_platform_velocity()).filter(|velocity| *velocity != Vector2::ZERO);
                (
                    platform.map(|platform| (from_vector2(platform), from_vector2(body.get_velocity()))),
                    body.is_on_floor(),
                )
            }
            _ => (None, false),
        };
        let parent = self.parent.as_mut().and_then(|(parent, before)| {
            let now = D::transform(tree::in_tree(parent)?);
            let before = std::mem::replace(before, now);
            // Any other parent, such as a `PathFollow`, is what walks the body along.
            let carries = before != now && (is_on_floor || self.is_aboard);
            Some((now * before.inverse()).transform_point3(self.strides.last().filter(|_| carries)?))
        });
        Carriers { platform, parent }
    }
}

/// Sounds the emitters that have gone another stride.
pub fn step<D: ServerDim>(delta: f32) {
    let stepped = with(|server: &mut Server| {
        let mut stepped = std::mem::take(&mut server.stepped);
        let steppers = D::state(server).steppers.iter_mut();
        stepped.extend(steppers.filter_map(|stepper| stepper.has_stepped(delta).then(|| id_of(&stepper.node))));
        (stepped, server.nodes.emit_noise)
    });
    if let Some((mut stepped, emit_noise)) = stepped {
        stepped.drain(..).for_each(emit_noise);
        with(|server| server.stepped = stepped);
    }
}
