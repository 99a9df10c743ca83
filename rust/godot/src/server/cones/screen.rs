//! Tells which cones no camera shows.

use godot::prelude::*;
use stealth_core::cone::{Cone, Floor, Shape};
use stealth_core::host::FLOOR_DEPTH;
use stealth_core::occluders::{Filter, Occluders, Ray};
use stealth_core::{Id, Vec3};

use crate::engine::cameras::{CameraView, Cameras, views_of};

/// How near to the screen a cone is drawn, in metres. It covers what a camera and an eye move between two ticks.
const MARGIN: f32 = 1.0;
/// The twenty layers that a camera shows by default.
const ALL_LAYERS: u32 = (1 << 20) - 1;

/// What the cameras of one world show.
#[derive(Default)]
pub(super) struct Screen {
    views: Vec<CameraView>,
    before: Vec<CameraView>,
    /// Whether that has changed since it was last read.
    pub has_moved: bool,
    /// The rays cast since then.
    pub rays: usize,
}

impl Screen {
    /// With no camera, as on a server or in a test, nothing is culled.
    pub fn read<D: Cameras>(&mut self, viewports: &[Id], space: Rid) {
        std::mem::swap(&mut self.views, &mut self.before);
        self.views.clear();
        self.views.extend(views_of::<D>(viewports, space).map(|(_, view)| view));
        if !self.views.iter().any(|view| view.has_camera) {
            self.views.clear();
        }
        (self.has_moved, self.rays) = (self.views != self.before, 0);
    }

    /// Whether a node that lies within this box may be on the screen.
    #[inline]
    pub fn shows<D: Cameras>(&self, node: &Gd<D::Node>, [min, max]: [Vec3; 2]) -> bool {
        let shows = |view: &CameraView| {
            view.frustum.may_show(min, max)
                && (view.mask & ALL_LAYERS == ALL_LAYERS || view.mask & D::visual_layers(node) != 0)
        };
        self.views.is_empty() || self.views.iter().any(shows) || !D::follows_camera(node)
    }

    /// A box round the mesh that the cone would have with this eye, if that is off the screen.
    #[inline]
    pub fn cull<D: Cameras, O: Occluders>(
        &mut self,
        node: &Gd<D::Node>,
        cone: &Cone,
        eye: Vec3,
        physics: impl FnOnce() -> O,
    ) -> Option<[Vec3; 2]> {
        let (half, settings) = (cone.view().reach() + MARGIN * D::metre(), cone.settings());
        let down_to = |depth: f32| [eye - half - Vec3::Y * depth, eye + half];
        if self.shows::<D>(node, down_to(0.0)) {
            return None;
        }
        if settings.shape != Shape::Fan || settings.floor == Floor::Ignore {
            return Some(down_to(0.0));
        }
        if !self.shows::<D>(node, down_to(FLOOR_DEPTH)) {
            return Some(down_to(FLOOR_DEPTH));
        }
        // A fan lies on the floor, which may be far below a camera on a tower.
        self.rays += 1;
        let filter = Filter { mask: settings.floor_mask, areas: false, ..settings.filter };
        let floor = physics().cast(&Ray { from: eye, to: eye - Vec3::Y * FLOOR_DEPTH, filter });
        Some(down_to(floor.map_or(0.0, |hit| eye.y - hit.position.y))).filter(|&bounds| !self.shows::<D>(node, bounds))
    }
}
