//! Draws in the 3D or 2D view through the rendering server, so that nothing is added to the scene.

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::canvas_item_material::LightMode;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, CanvasItemMaterial, RenderingServer, StandardMaterial3D};
use godot::prelude::*;
use stealth_core::Vec3;

use super::convert::{to_vector2, to_vector3};

/// A mesh in world space, shown until this is dropped.
pub struct Drawing {
    instance: Rid,
    /// Its mesh or its material.
    _resource: Gd<Resource>,
}

impl Drawing {
    /// Pairs of points, seen through everything.
    pub fn lines(scene: &Gd<Node>, points: impl Iterator<Item = Vec3>, colour: Color) -> Option<Drawing> {
        Drawing::new(scene, PrimitiveType::LINES, points.map(|point| (point, colour)))
    }

    pub fn triangles(scene: &Gd<Node>, corners: impl Iterator<Item = (Vec3, Color)>) -> Option<Drawing> {
        Drawing::new(scene, PrimitiveType::TRIANGLES, corners)
    }

    /// Over everything on the scene's canvas.
    pub fn flat_triangles(scene: &Gd<Node>, corners: impl Iterator<Item = (Vec3, Color)>) -> Option<Drawing> {
        let canvas = scene.get_viewport()?.find_world_2d()?.get_canvas();
        let (points, colours): (Vec<Vector2>, Vec<Color>) =
            corners.map(|(at, colour)| (to_vector2(at), colour)).unzip();
        let indices: PackedInt32Array = Some(0..points.len() as i32).filter(|all| !all.is_empty())?.collect();
        let (mut server, mut unshaded) = (RenderingServer::singleton(), CanvasItemMaterial::new_gd());
        unshaded.set_light_mode(LightMode::UNSHADED);
        let instance = server.canvas_item_create();
        server.canvas_item_set_parent(instance, canvas);
        server.canvas_item_set_z_index(instance, RenderingServer::CANVAS_ITEM_Z_MAX);
        server.canvas_item_set_material(instance, unshaded.get_rid());
        server.canvas_item_add_triangle_array(instance, &indices, &points.into(), &colours.into());
        Some(Drawing { instance, _resource: unshaded.upcast() })
    }

    fn new(scene: &Gd<Node>, kind: PrimitiveType, vertices: impl Iterator<Item = (Vec3, Color)>) -> Option<Drawing> {
        let scenario = scene.get_viewport()?.find_world_3d()?.get_scenario();
        let (points, colours): (Vec<Vector3>, Vec<Color>) =
            vertices.map(|(at, colour)| (to_vector3(at), colour)).unzip();
        if points.is_empty() {
            return None;
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(points).to_variant());
        arrays.set(ArrayType::COLOR.ord() as usize, &PackedColorArray::from(colours).to_variant());
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays(kind, &arrays);
        mesh.surface_set_material(0, &flat_material(kind == PrimitiveType::LINES));

        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), scenario);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Some(Drawing { instance, _resource: mesh.upcast() })
    }
}

impl Drop for Drawing {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}

/// Shows vertex colours as they are.
pub fn flat_material(on_top: bool) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_FOG] {
        material.set_flag(flag, true);
    }
    material.set_flag(Flags::DISABLE_DEPTH_TEST, on_top);
    material
}
