//! Draws a cone in the editor, where the server does not run.

use std::collections::VecDeque;

use godot::prelude::*;
use stealth_core::cone::{Cone, Cones, Work};
use stealth_core::glam::Affine3A;
use stealth_core::guard::GuardSettings;
use stealth_core::{Id, Pose, Vec3, Workers};

use super::editor_rays::{EditorRays, Queried};
use super::guard_above;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Dim, tree};
use crate::nodes::class::NodeEvent;
use crate::nodes::guard;
use crate::server::cones::ConeSpec;
use crate::server::cones::look::Alertness;
use crate::server::cones::renderer::{ConeRenderer, RenderDim, SharedBuffers};
use crate::server::guards::GuardSpec;

/// The level gives no notice of an edit, so a cone that has not changed is drawn again after this many ticks.
const TICKS_BETWEEN: u32 = 12;

/// Has the cone's preview updated in every tick while it is in the tree.
pub fn live(node: &Gd<Node>, event: NodeEvent) {
    if matches!(event, NodeEvent::Entered | NodeEvent::Exited) {
        // By name, because a callable made in Rust would outlive the library when that is reloaded.
        let (mut tree, update) = (node.get_tree(), node.callable("_update_preview"));
        match (event, tree.is_connected("physics_frame", &update)) {
            (NodeEvent::Entered, false) => _ = tree.connect("physics_frame", &update),
            (NodeEvent::Exited, true) => tree.disconnect("physics_frame", &update),
            _ => {}
        }
    }
}

/// What a cone shows, read from the nodes.
pub struct Sight<D: Dim> {
    eye: Gd<D::Node>,
    model_front: bool,
    enabled: bool,
    settings: GuardSettings,
}

impl<D: Dim> Sight<D> {
    /// `sensor` holds the cone's own settings.
    pub fn of(cone: &Gd<Node>, sensor: &GuardSpec) -> Option<Self> {
        let guard = guard_above::<D>(cone);
        let guard_spec = guard.as_ref().and_then(guard::spec_of);
        let (node, spec) = (guard.as_ref().unwrap_or(cone), guard_spec.as_ref().unwrap_or(sensor));
        let named = |id: Id| object_of::<D::Node>(id).filter(|node| tree::in_tree(node).is_some());
        let mut settings = spec.settings.clone();
        settings.body =
            named(spec.body).or_else(|| tree::body_above::<D>(node)).map_or(id_of(node), |body| id_of(&body));
        let eye = named(spec.eye).or_else(|| node.clone().try_cast().ok())?;
        Some(Sight { eye, model_front: spec.model_front, enabled: spec.enabled, settings })
    }

    pub fn pose(&self) -> Option<Pose> {
        D::pose_of(&self.eye, self.model_front)
    }
}

pub struct Preview<D: RenderDim> {
    cone: Cone,
    shared: Cones,
    renderer: ConeRenderer<D>,
    buffers: SharedBuffers,
    /// What was last drawn from, and how many ticks ago.
    drawn: Option<(Option<(Pose, Affine3A)>, GuardSettings)>,
    ticks: u32,
}

impl<D: RenderDim + Queried> Preview<D> {
    pub fn new(node: &Gd<Node>) -> Self {
        let (renderer, buffers) = (ConeRenderer::new(id_of(node)), SharedBuffers::new());
        Preview { cone: Cone::default(), shared: Cones::default(), renderer, buffers, drawn: None, ticks: 0 }
    }

    pub fn outline(&self) -> Vec<Vec3> {
        self.cone.outline().collect()
    }

    /// The cone's own settings have changed.
    pub fn invalidate(&mut self) {
        self.drawn = None;
        self.renderer.repaint();
    }

    pub fn update(&mut self, node: &Gd<Node>, specs: impl FnOnce() -> (ConeSpec, GuardSpec)) {
        let Some(spatial) = node.clone().try_cast::<D::Node>().ok().filter(D::is_shown) else { return };
        let (spec, sensor) = specs();
        let Some(sight) = Sight::<D>::of(node, &sensor) else { return };
        let stance = sight.pose().zip(D::to_local(D::global_transform(&spatial))).filter(|_| sight.enabled);
        let now = Some((stance, sight.settings.clone()));
        self.ticks += 1;
        if self.drawn == now && self.ticks < TICKS_BETWEEN {
            return;
        }
        if std::mem::replace(&mut self.drawn, now) != self.drawn {
            node.clone().update_configuration_warnings();
        }
        match stance.zip(EditorRays::<D>::new(node, &sight.settings)) {
            Some(((pose, to_local), mut rays)) => {
                self.cone.configure(&sight.settings.view, &spec.settings::<D>(&sight.settings));
                self.cone.set_wall_penetration(spec.wall_penetration);
                self.cone.request(Work::Mesh, pose, to_local);
                let cones = std::slice::from_mut(&mut self.cone);
                (0..self.ticks).for_each(|_| self.shared.advance(cones, None, &mut rays));
                self.shared.update(cones, None, &mut rays, &mut Workers::new(1));
            }
            None => self.cone.clear(),
        }
        self.ticks = 0;
        let mut node_updates = VecDeque::new();
        self.renderer.show(&self.cone, &mut self.buffers, &mut node_updates);
        self.renderer.paint(&spec.materials, Alertness::default(), &self.cone, &mut self.buffers, &mut node_updates);
        node_updates.into_iter().for_each(|node_update| node_update.run());
    }
}
