//! A cone's materials: the built-in ones, and what they are told.

use std::sync::{Mutex, PoisonError};

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::cone::Cone;

use crate::engine::convert::{id_of, object_of};

/// The size of the shader's array.
const MOST_SECTORS: usize = 20;

macro_rules! shader {
    ($head:literal, $($part:literal),*) => {
        concat!($head, "\n\n", $(include_str!(concat!("shaders/", $part)), "\n"),*)
    };
}

/// The built-in shaders. They are part of the library, so they work wherever the addon is installed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Flat,
    Fan,
    Volume,
}

impl Style {
    fn code(self) -> &'static str {
        match self {
            Style::Flat => shader!(
                "shader_type canvas_item;\nrender_mode unshaded;",
                "mood.gdshaderinc",
                "fan.gdshaderinc",
                "fan_2d.gdshaderinc"
            ),
            Style::Fan => shader!(
                "shader_type spatial;\nrender_mode unshaded, cull_disabled, depth_draw_never, shadows_disabled;",
                "mood.gdshaderinc",
                "fan.gdshaderinc",
                "opacity.gdshaderinc",
                "fan_3d.gdshaderinc"
            ),
            Style::Volume => shader!(
                "shader_type spatial;\nrender_mode unshaded, cull_disabled, depth_draw_never, shadows_disabled;",
                "mood.gdshaderinc",
                "opacity.gdshaderinc",
                "volume.gdshaderinc"
            ),
        }
    }

    /// All cones share one, which lives as long as any of their materials.
    pub fn shader(self) -> Gd<Shader> {
        static SHADERS: Mutex<[Id; 3]> = Mutex::new([Id::NONE; 3]);
        let known = &mut SHADERS.lock().unwrap_or_else(PoisonError::into_inner)[self as usize];
        object_of(*known).unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(self.code());
            *known = id_of(&shader);
            shader
        })
    }
}

/// A material, and how to tell it about its cone.
#[derive(Clone)]
pub enum ConeMaterial {
    BuiltIn(Gd<ShaderMaterial>),
    Custom(Gd<Material>),
}

impl ConeMaterial {
    pub fn material(&self) -> Gd<Material> {
        match self {
            ConeMaterial::BuiltIn(material) => material.clone().upcast(),
            ConeMaterial::Custom(material) => material.clone(),
        }
    }

    /// Sets a uniform, if the material belongs to this cone alone.
    fn set(&self, name: &StringName, value: Variant, renderer: &mut RenderingServer) {
        match self {
            ConeMaterial::BuiltIn(material) => material.clone().set_shader_parameter(name, &value),
            // Past the resource, so that the value is never saved with it.
            ConeMaterial::Custom(material) if material.is_local_to_scene() && material.get_rid().is_valid() => {
                renderer.material_set_param(material.get_rid(), name, &value);
            }
            ConeMaterial::Custom(_) => {}
        }
    }
}

#[derive(Clone)]
pub struct Materials {
    pub idle: ConeMaterial,
    pub detected: ConeMaterial,
}

/// What a cone shows besides its shape.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Alertness {
    pub detects: bool,
    /// From 0 to 1. `None` with no meter.
    pub suspicion: Option<f32>,
}

/// The names of the uniforms. Making one allocates.
pub(super) struct Uniforms {
    pub suspicion: StringName,
    alarm: StringName,
    zones: StringName,
    zone_count: StringName,
    reach: StringName,
}

impl Uniforms {
    pub fn new() -> Uniforms {
        let [suspicion, alarm, zones, zone_count, reach] =
            ["suspicion", "alarm", "zones", "zone_count", "reach"].map(StringName::from);
        Uniforms { suspicion, alarm, zones, zone_count, reach }
    }

    pub fn set_alertness(&self, cone_material: &ConeMaterial, alertness: Alertness, renderer: &mut RenderingServer) {
        // With a meter, a sighting is only the start of being found out.
        let alarm = if alertness.detects { alertness.suspicion.map_or(1.0, |_| 0.5) } else { 0.0 };
        cone_material.set(&self.suspicion, alertness.suspicion.unwrap_or(0.0).to_variant(), renderer);
        cone_material.set(&self.alarm, alarm.to_variant(), renderer);
    }

    /// `zones` is the cone's own array, reused because an eye on a nodding head changes its sectors in every tick.
    pub fn set_zones(
        &self,
        cone_material: &ConeMaterial,
        cone: &Cone,
        zones: &mut VarArray,
        renderer: &mut RenderingServer,
    ) {
        let (view, sectors) = (cone.view(), cone.sectors().0);
        let strength = |zone: usize| match zone {
            0 => 1.0,
            _ if zone == view.zones().len() => 0.75,
            _ => 0.55,
        };
        zones.resize(sectors.len().min(MOST_SECTORS), &Vector4::ZERO.to_variant());
        for (at, sector) in sectors.iter().take(MOST_SECTORS).enumerate() {
            let zone = Vector4::new(sector.from, sector.to, sector.distance / view.reach(), strength(sector.zone));
            zones.set(at, &zone.to_variant());
        }
        cone_material.set(&self.zone_count, (zones.len() as i64).to_variant(), renderer);
        cone_material.set(&self.zones, zones.to_variant(), renderer);
        cone_material.set(&self.reach, (view.reach() / cone.settings().unit).max(0.01).to_variant(), renderer);
    }
}
