//! The ambient light of a 3D world.

use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::*;
use godot::prelude::*;
use stealth_core::host::Exposure;

use super::{Reader, linear};
use crate::engine::{report, tree};

/// A sky that cannot be read is taken to be this grey, which is a quarter of full light.
const UNKNOWN_SKY: Color = Color::from_rgb(0.537, 0.537, 0.537);

/// A camera's own environment is passed over: a server has no camera.
pub(super) fn ambient(target: &Gd<Node>, world: &World3D, exposure: Option<Exposure>, reader: &mut Reader) -> f32 {
    let is_compatibility = reader.renderer().is_compatibility;
    let clear_color = || linear(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = world.get_environment().or_else(|| world.get_fallback_environment()) else {
        return if is_compatibility { 0.0 } else { clear_color() };
    };
    let own = linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let background = environment.get_bg_energy_multiplier();
    match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::COLOR, _) => own,
        (AmbientSource::SKY, _) | (AmbientSource::BG, BgMode::SKY) => {
            let share = environment.get_ambient_light_sky_contribution();
            let sky = match environment.get_sky() {
                None if is_compatibility => return own,
                sky => sky.and_then(|sky| sky.get_material()).filter(|_| share > 0.0),
            };
            let exposed = exposure.map_or(1.0, |exposure| exposure.0 * environment.get_bg_intensity());
            let scale = SkyScale { is_compatibility, background, exposed };
            let sky = sky.map_or(0.0, |material| match material.try_cast::<ProceduralSkyMaterial>() {
                Ok(sky) => procedural_sky(&sky, scale),
                Err(material) => {
                    if reader.unknowns.is_new(material.instance_id()) {
                        report_sky(target, &environment, material);
                    }
                    scale.light_of(UNKNOWN_SKY, 1.0)
                }
            });
            own * (1.0 - share) + sky * share
        }
        (AmbientSource::BG, BgMode::COLOR) => linear(environment.get_bg_color()) * background,
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => clear_color() * background,
        // It is disabled, or comes from a background that gives none: a canvas, a camera feed or the last frame.
        _ => 0.0,
    }
}

/// What multiplies a sky on its way to becoming ambient light.
#[derive(Clone, Copy)]
struct SkyScale {
    is_compatibility: bool,
    background: f32,
    exposed: f32,
}

impl SkyScale {
    /// As Godot 4.6 draws a sky that has just been loaded. The background's energy counts twice in every renderer.
    /// Compatibility scales the colour while it is still sRGB, and the others count the exposure twice too.
    fn light_of(self, color: Color, energy: f32) -> f32 {
        let brightness = self.background * self.exposed;
        match self.is_compatibility {
            true => linear(color * (energy * brightness)) * self.background,
            false => linear(color) * energy * brightness * brightness,
        }
    }
}

fn procedural_sky(sky: &ProceduralSkyMaterial, scale: SkyScale) -> f32 {
    let energy = sky.get_energy_multiplier();
    // The colours of the horizon fade within a few degrees, so they count for little.
    let half = |pole: Color, horizon: Color, gain: f32| {
        (0.8 * scale.light_of(pole * gain, energy) + 0.2 * scale.light_of(horizon * gain, energy)) / 2.0
    };
    half(sky.get_sky_top_color(), sky.get_sky_horizon_color(), sky.get_sky_energy_multiplier())
        + half(sky.get_ground_bottom_color(), sky.get_ground_horizon_color(), sky.get_ground_energy_multiplier())
}

/// Names the `WorldEnvironment` that has the sky, or else the target.
fn report_sky(target: &Gd<Node>, environment: &Gd<Environment>, material: Gd<Material>) {
    let mut holder = target.clone();
    tree::walk(&tree::lineage(target).last().unwrap_or_else(|| target.clone()), &mut |node| {
        let held = node.clone().try_cast::<WorldEnvironment>().ok().and_then(|node| node.get_environment());
        if held.as_ref() == Some(environment) {
            holder = node.clone();
        }
    });
    let (cause, remedy) = match material.try_cast::<PlaceholderMaterial>() {
        Ok(_) => (
            "was stripped by the export".into(),
            "Save the Environment as a file and mark it as Keep in the export's Resources tab, set its",
        ),
        Err(material) => {
            (format!("is a {}, which only the GPU can read", material.get_class()), "Set the Environment's")
        }
    };
    let text = format!(
        "the sky's material {cause}, so light levels take it for a quarter of full light. {remedy} \
         ambient_light_source to Color, or set light_override on the targets."
    );
    report::warn(&holder, text);
}
