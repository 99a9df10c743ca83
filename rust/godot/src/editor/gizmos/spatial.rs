use godot::classes::{Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Vec3;

use super::figure::Figure;
use super::handle::Handle;
use super::subject::{Subject, has_gizmo};
use super::watch::Watch;
use crate::editor::base::convert::{from_vector3, to_vector3};
use crate::editor::base::drawing::flat_material;

type Gizmo = Option<Gd<EditorNode3DGizmo>>;

/// The gizmos of the 3D view.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct StealthGizmos {
    pub watch: Watch,
    materials: FxHashMap<u32, Gd<godot::classes::StandardMaterial3D>>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for StealthGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Stealth Kit".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| has_gizmo(&node.upcast()))
    }

    fn redraw(&mut self, gizmo: Gizmo) {
        let (Some(node), Some(mut gizmo)) = (node_of(&gizmo), gizmo) else { return };
        gizmo.clear();
        let Some((subject, selected)) = self.watch.draw(&node) else { return };
        let to_own = subject.frame.inverse();
        if !to_own.is_finite() {
            return;
        }
        let own = |points: &[Vec3]| points.iter().map(|point| to_vector3(to_own.transform_point3(*point))).collect();
        let figure = Figure::new(&subject, selected);
        for (colour, points) in &figure.strokes {
            let material = self.materials.entry(colour.to_u32(godot::builtin::ColorChannelOrder::RGBA));
            let material = material.or_insert_with(|| {
                let mut material = flat_material(selected);
                material.set_flag(godot::classes::base_material_3d::Flags::ALBEDO_FROM_VERTEX_COLOR, false);
                material.set_albedo(*colour);
                material
            });
            gizmo.add_lines(&own(points), &*material);
        }
        gizmo.add_collision_segments(&own(&figure.marker));
        let handles: Vec<Vec3> = figure.handles.iter().map(Handle::position).collect();
        if !handles.is_empty() {
            let material = self.base().get_material_ex("handles").gizmo(&gizmo).done();
            gizmo.add_handles(&own(&handles), material.as_ref(), &PackedInt32Array::new());
        }
    }

    fn get_handle_name(&self, gizmo: Gizmo, id: i32, _secondary: bool) -> GString {
        handle(&gizmo, id).map(|handle| handle.name()).unwrap_or_default()
    }

    fn get_handle_value(&self, gizmo: Gizmo, id: i32, _secondary: bool) -> Variant {
        handle(&gizmo, id).map(|handle| handle.value()).unwrap_or_default()
    }

    fn set_handle(&mut self, gizmo: Gizmo, id: i32, _secondary: bool, camera: Option<Gd<Camera3D>>, at: Vector2) {
        let (Some(handle), Some(camera)) = (handle(&gizmo, id), camera) else { return };
        // A setter or a script may ask for a redraw, which comes back here.
        let _unbound = self.base_mut();
        handle.drag(from_vector3(camera.project_ray_origin(at)), from_vector3(camera.project_ray_normal(at)));
    }

    fn commit_handle(&mut self, gizmo: Gizmo, id: i32, _secondary: bool, restore: Variant, cancel: bool) {
        let (Some(handle), Some(node)) = (handle(&gizmo, id), node_of(&gizmo)) else { return };
        let _unbound = self.base_mut();
        handle.release(&node, restore, cancel);
    }
}

impl StealthGizmos {
    pub fn create() -> Gd<StealthGizmos> {
        let mut gizmos = StealthGizmos::new_gd();
        gizmos.create_handle_material("handles");
        gizmos
    }
}

fn node_of(gizmo: &Gizmo) -> Option<Gd<Node>> {
    Some(gizmo.as_ref()?.get_node_3d()?.upcast())
}

fn handle(gizmo: &Gizmo, id: i32) -> Option<Handle> {
    Figure::new(&Subject::read(&node_of(gizmo)?)?, true).handles.into_iter().nth(id as usize)
}
