//! Places a prefab wherever the 3D view is clicked.

use godot::classes::Camera3D;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::level::{Bounds, Scenery};

use crate::editor::base::convert::from_vector3;
use crate::editor::base::drawing::Drawing;
use crate::editor::base::parts::surfaces;
use crate::editor::base::selection::{is_saved, selected};
use crate::editor::tools::prefabs::Prefab;

const GHOST: Color = Color::from_rgb(0.45, 1.0, 0.65);

pub struct Brush {
    prefab: Prefab,
    turn: f32,
    /// Reading a level takes too long to do on each move of the pointer.
    pub scenery: Option<Scenery>,
    spot: Option<Bounds>,
    ghost: Option<Drawing>,
}

impl Brush {
    pub fn new(prefab: Prefab) -> Brush {
        Brush { prefab, turn: 0.0, scenery: None, spot: None, ghost: None }
    }

    pub fn turn(&mut self) {
        self.turn += std::f32::consts::FRAC_PI_4;
    }

    /// Shows the prefab's bounds on the surface under the pointer, or else on the editor's grid.
    pub fn aim(&mut self, scene: &Gd<Node>, camera: &Gd<Camera3D>, pointer: Vector2, to_slope: bool) {
        let (from, ray) =
            (from_vector3(camera.project_ray_origin(pointer)), from_vector3(camera.project_ray_normal(pointer)));
        let strike = self.scenery.get_or_insert_with(|| surfaces(scene, &[])).cast(from, ray, f32::MAX);
        let on_grid = Some((-from.y / ray.y, Vec3::Y)).filter(|grid| (0.0..camera.get_far()).contains(&grid.0));
        let own = self.prefab.bounds;
        let turned = Bounds { transform: Affine3A::from_rotation_y(self.turn) * own.transform, ..own };
        let surface = strike.map(|strike| (strike.distance, strike.normal)).or(on_grid);
        self.spot = surface.map(|(distance, normal)| turned.standing_on(from + ray * distance, normal, to_slope));
        self.ghost = self.spot.and_then(|spot| Drawing::lines(scene, spot.edges(), GHOST));
    }

    pub fn place(&mut self, scene: &Gd<Node>) -> Option<Gd<Node>> {
        self.scenery = None;
        self.prefab.place(&parent_in(scene), self.spot?.transform)
    }
}

/// The selected node if it is a plain `Node3D`, which is what levels are grouped with, and otherwise the root.
fn parent_in(scene: &Gd<Node>) -> Gd<Node> {
    let is_group = |node: &Gd<Node>| node.get_class() == "Node3D" && node.get_scene_file_path().is_empty();
    match &selected()[..] {
        [node] if is_group(node) && is_saved(node) => node.clone(),
        _ => scene.clone(),
    }
}
