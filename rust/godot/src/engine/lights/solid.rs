//! 3D lights and the environment.

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::light_3d::Param;
use godot::classes::*;
use godot::prelude::*;
use stealth_core::light::{Beam, Light, Lighting};

use super::{IgnoredGroup, Lights, luminance};
use crate::engine::{Dim, Dim3};

/// A sky that only the GPU can read is taken to be this bright.
const UNKNOWN_SKY: f32 = 0.25;

pub enum Source {
    Omni(Gd<Light3D>),
    Spot(Gd<Light3D>),
    Sun(Gd<DirectionalLight3D>),
}

fn linear(color: Color) -> f32 {
    luminance(color.srgb_to_linear())
}

impl Lights for Dim3 {
    type Source = Source;

    fn as_source(node: Gd<Node>) -> Option<Source> {
        let light = node.try_cast::<Light3D>().ok()?;
        Some(match light.try_cast() {
            Ok(sun) => Source::Sun(sun),
            Err(light) if light.is_class("SpotLight3D") => Source::Spot(light),
            Err(light) => Source::Omni(light),
        })
    }

    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid> {
        Dim3::space_of(node)
    }

    /// A camera's own environment is passed over: a server has no camera.
    fn ambient(node: &Gd<Node>) -> f32 {
        let world = node.get_viewport().and_then(|viewport| viewport.find_world_3d());
        let environment = world.and_then(|world| world.get_environment().or_else(|| world.get_fallback_environment()));
        let Some(environment) = environment else { return 0.0 };
        let own = linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
        let background = environment.get_bg_energy_multiplier();
        match (environment.get_ambient_source(), environment.get_background()) {
            (AmbientSource::DISABLED, _) => 0.0,
            (AmbientSource::SKY, _) | (AmbientSource::BG, BgMode::SKY) => {
                let share = environment.get_ambient_light_sky_contribution();
                own * (1.0 - share) + sky(&environment) * background * share
            }
            (AmbientSource::BG, BgMode::COLOR) => linear(environment.get_bg_color()) * background,
            (AmbientSource::BG, BgMode::CLEAR_COLOR) => {
                linear(RenderingServer::singleton().get_default_clear_color()) * background
            }
            _ => own,
        }
    }

    fn shine(source: &mut Source, ignored: &IgnoredGroup, _thorough: bool, lighting: &mut Lighting) {
        let light: &Light3D = match source {
            Source::Omni(light) | Source::Spot(light) => light,
            Source::Sun(sun) if sun.get_sky_mode() == SkyMode::SKY_ONLY => return,
            Source::Sun(sun) => sun,
        };
        if !light.is_visible_in_tree() || light.is_editor_only() || light.get_cull_mask() == 0 || ignored.has(light) {
            return;
        }
        let Some(pose) = <Dim3 as crate::engine::Geometry>::pose(light.get_global_transform(), false) else { return };
        let (position, direction) = (pose.origin, pose.forward);
        let (range, attenuation) = (light.get_param(Param::RANGE), light.get_param(Param::ATTENUATION));
        let power =
            linear(light.get_color()) * light.get_param(Param::ENERGY) * if light.is_negative() { -1.0 } else { 1.0 };
        let shadow = if light.has_shadow() { light.get_param(Param::SHADOW_OPACITY) } else { 0.0 };
        let (half_angle, edge) =
            (light.get_param(Param::SPOT_ANGLE).to_radians(), light.get_param(Param::SPOT_ATTENUATION));
        let beam = match source {
            Source::Omni(_) => Beam::Omni { position, range, attenuation },
            Source::Spot(_) => Beam::Spot { position, range, attenuation, direction, half_angle, edge },
            Source::Sun(_) => Beam::Directional { direction },
        };
        lighting.lights.push(Light::new(beam, power, shadow));
    }
}

fn sky(environment: &Environment) -> f32 {
    let Some(material) = environment.get_sky().and_then(|sky| sky.get_material()) else { return 0.0 };
    material.try_cast::<ProceduralSkyMaterial>().map_or(UNKNOWN_SKY, |sky| {
        // The colours of the horizon fade within a few degrees, so they count for little.
        let half = |pole: Color, horizon: Color, energy: f32| {
            (0.8 * linear(pole) + 0.2 * linear(horizon)) * energy * sky.get_energy_multiplier() / 2.0
        };
        half(sky.get_sky_top_color(), sky.get_sky_horizon_color(), sky.get_sky_energy_multiplier())
            + half(sky.get_ground_bottom_color(), sky.get_ground_horizon_color(), sky.get_ground_energy_multiplier())
    })
}
