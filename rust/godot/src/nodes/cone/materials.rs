//! The materials of one cone.

use std::cell::RefCell;

use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::engine::convert::id_of;
use crate::engine::{scripted, tree};
use crate::server::cones::look::{ConeMaterial, Materials, Style};

/// Idle, suspicious and detected.
pub const COLORS: [Color; 3] =
    [Color::from_rgb(0.25, 0.9, 0.62), Color::from_rgb(1.0, 0.76, 0.16), Color::from_rgb(1.0, 0.2, 0.16)];

struct BuiltIn {
    materials: [Gd<ShaderMaterial>; 2],
    /// What they were last set to.
    look: Option<(Style, [Color; 3])>,
}

/// Each pair is the idle material, then the detected one.
#[derive(Default)]
pub struct ConeMaterials {
    custom: [Option<Gd<Material>>; 2],
    /// Each cone has its own, because the Compatibility renderer has instance uniforms for only a few hundred nodes.
    built_in: RefCell<Option<BuiltIn>>,
}

impl ConeMaterials {
    /// Whether the property reads as the built-in material, which is made when the cone first enters the tree. In the
    /// editor it is empty, since edits would be lost.
    fn lends_built_in(&self, detected: bool) -> bool {
        self.custom[usize::from(detected)].is_none() && !tree::in_editor()
    }

    /// Keeps what the cone makes for itself out of saved scenes. `in_use` names the engine's material property.
    pub fn validate(&self, property: &mut PropertyInfo, in_use: &str) {
        let name = &property.property_name;
        if *name == "mesh" || *name == in_use {
            property.usage = PropertyUsageFlags::NONE;
        } else if (*name == "idle_material" && self.lends_built_in(false))
            || (*name == "detected_material" && self.lends_built_in(true))
        {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }

    pub fn get(&self, detected: bool) -> Option<Gd<Material>> {
        if self.lends_built_in(detected) {
            return self
                .built_in
                .borrow()
                .as_ref()
                .map(|built_in| built_in.materials[usize::from(detected)].clone().upcast());
        }
        self.custom[usize::from(detected)].clone()
    }

    pub fn set(&mut self, detected: bool, material: Option<Gd<Material>>) {
        let own = self.built_in.get_mut().as_ref().map(|built_in| id_of(&built_in.materials[usize::from(detected)]));
        let material = material.filter(|material| Some(id_of(material)) != own);
        if let Some(old) = std::mem::replace(&mut self.custom[usize::from(detected)], material) {
            scripted::drop_later(old.to_variant());
        }
    }

    pub fn materials(&self, style: Style, colors: [Color; 3]) -> Materials {
        Materials { idle: self.cone_material(false, style, colors), detected: self.cone_material(true, style, colors) }
    }

    fn cone_material(&self, detected: bool, style: Style, colors: [Color; 3]) -> ConeMaterial {
        if let Some(custom) = &self.custom[usize::from(detected)] {
            return ConeMaterial::Custom(custom.clone());
        }
        let mut built_in = self.built_in.borrow_mut();
        let built_in = built_in
            .get_or_insert_with(|| BuiltIn { materials: [(); 2].map(|()| ShaderMaterial::new_gd()), look: None });
        if built_in.look.replace((style, colors)) != Some((style, colors)) {
            for material in &mut built_in.materials {
                // So that a copy, given back to the cone, is told about it too.
                material.set_local_to_scene(true);
                material.set_shader(&style.shader());
                for (name, color) in ["idle_color", "suspicious_color", "detected_color"].into_iter().zip(colors) {
                    material.set_shader_parameter(name, &color.to_variant());
                }
            }
        }
        ConeMaterial::BuiltIn(built_in.materials[usize::from(detected)].clone())
    }
}
