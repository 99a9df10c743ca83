//! What a viewport shows of its world.

use std::sync::LazyLock;

use godot::classes::{ClassDb, Viewport, VisualInstance3D};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::glam::{Mat4, Vec3, Vec4};
use stealth_core::host::Frustum;

use super::convert::object_of;
use super::{Dim, Dim2, Dim3, Geometry};

/// The part of a world that is on one viewport's screen.
#[derive(Clone, Copy, PartialEq)]
pub struct CameraView {
    pub frustum: Frustum,
    /// The visual layers that it shows.
    pub mask: u32,
    /// False for a 2D viewport that shows its canvas as it lies.
    pub has_camera: bool,
}

/// An engine may be built without it.
static HAS_XR: LazyLock<bool> = LazyLock::new(|| ClassDb::singleton().class_has_method("Viewport", "is_using_xr"));

pub trait Cameras: Dim {
    /// `None` if the viewport shows nothing of the world with that physics space.
    fn view_of(viewport: &Gd<Viewport>, space: Rid) -> Option<CameraView>;
    fn visual_layers(node: &Gd<Self::Node>) -> u32;
    /// Whether the node is drawn where it is in the world, and not on a `CanvasLayer`.
    fn follows_camera(node: &Gd<Self::Node>) -> bool;
}

/// Those of the viewports that show the world with that physics space, and what each shows of it.
pub fn views_of<D: Cameras>(viewports: &[Id], space: Rid) -> impl Iterator<Item = (Gd<Viewport>, CameraView)> {
    let in_tree = viewports.iter().filter_map(|&id| object_of::<Viewport>(id)).filter(|node| node.is_inside_tree());
    in_tree.filter_map(move |viewport| D::view_of(&viewport, space).map(|view| (viewport, view)))
}

impl Cameras for Dim3 {
    fn view_of(viewport: &Gd<Viewport>, space: Rid) -> Option<CameraView> {
        let camera = viewport.get_camera_3d().filter(|camera| camera.is_inside_tree())?;
        Self::world_of(viewport).filter(|world| world.get_space() == space)?;
        // A headset has its own projections, and turns its cameras after the game's code has run.
        let to_clip = if *HAS_XR && viewport.is_using_xr() {
            Mat4::ZERO
        } else {
            let columns = camera.get_camera_projection().cols.map(|column| column.to_array());
            Mat4::from_cols_array_2d(&columns) * Self::affine(camera.get_camera_transform()).inverse()
        };
        Some(CameraView { frustum: Frustum::new(to_clip), mask: camera.get_cull_mask(), has_camera: true })
    }

    fn visual_layers(node: &Gd<Node3D>) -> u32 {
        node.clone().try_cast::<VisualInstance3D>().map_or(u32::MAX, |instance| instance.get_layer_mask())
    }

    fn follows_camera(_node: &Gd<Node3D>) -> bool {
        true
    }
}

impl Cameras for Dim2 {
    fn view_of(viewport: &Gd<Viewport>, space: Rid) -> Option<CameraView> {
        Self::world_of(viewport).filter(|world| world.get_space() == space)?;
        let Rect2 { position, size } = viewport.get_visible_rect();
        let screen =
            Transform2D::from_cols(Vector2::RIGHT * size.x / 2.0, Vector2::DOWN * size.y / 2.0, position + size / 2.0);
        let to_screen = Self::affine(screen).inverse() * Self::affine(viewport.get_canvas_transform());
        // The world is flat, so every height is shown.
        let to_clip = Mat4::from_diagonal(Vec4::from((Vec3::ONE - Vec3::Y, 1.0))) * to_screen;
        let (mask, has_camera) = (viewport.get_canvas_cull_mask(), viewport.get_camera_2d().is_some());
        Some(CameraView { frustum: Frustum::new(to_clip), mask, has_camera })
    }

    fn visual_layers(node: &Gd<Node2D>) -> u32 {
        node.get_visibility_layer()
    }

    fn follows_camera(node: &Gd<Node2D>) -> bool {
        node.get_canvas_layer_node().is_none()
    }
}
