//! What the project's renderer and camera do to 3D light.

use godot::classes::{CameraAttributesPhysical, ProjectSettings, RenderingServer, Viewport, World3D};
use godot::prelude::*;
use stealth_core::host::Exposure;

use super::Reader;
use crate::engine::report;

/// Settings that Godot reads once, as it starts.
#[derive(Clone, Copy)]
pub(super) struct Renderer {
    pub is_compatibility: bool,
    has_physical_units: bool,
}

impl Renderer {
    /// A headless run names the renderer that the project would have used.
    pub fn current() -> Renderer {
        let units = "rendering/lights_and_shadows/use_physical_light_units";
        Renderer {
            is_compatibility: RenderingServer::singleton().get_current_rendering_method() == "gl_compatibility",
            has_physical_units: ProjectSettings::singleton().get_setting_with_override(units).booleanize(),
        }
    }
}

/// `None` without physical light units. Exposure then plays no part, so a brightness slider does not change the game.
pub(super) fn exposure(
    target: &Gd<Node>,
    viewport: &Viewport,
    world: &Gd<World3D>,
    reader: &mut Reader,
) -> Option<Exposure> {
    if !reader.renderer().has_physical_units {
        return None;
    }
    let of_camera = viewport.get_camera_3d().and_then(|camera| camera.get_attributes());
    let Some(attributes) = of_camera.or_else(|| world.get_camera_attributes()) else {
        if reader.unknowns.is_new(world.instance_id()) {
            report::warn(
                target,
                "the project uses physical light units, but neither this world nor its camera sets an exposure, so \
                 any light gives a light level of 1. Set camera_attributes on a WorldEnvironment, or light_override.",
            );
        }
        return Some(Exposure(1.0));
    };
    let (sensitivity, multiplier) = (attributes.get_exposure_sensitivity(), attributes.get_exposure_multiplier());
    let exposure = match attributes.try_cast::<CameraAttributesPhysical>() {
        Ok(camera) => Exposure::of_camera(camera.get_aperture(), camera.get_shutter_speed(), sensitivity),
        Err(_) => Exposure::of_sensitivity(sensitivity),
    };
    Some(Exposure(exposure.0 * multiplier))
}
