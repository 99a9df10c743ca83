//! 3D lights.

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::*;
use godot::prelude::*;
use stealth_core::host::{DrawnPart, Exposure, LightFilter};
use stealth_core::light::{Beam, Light, Lighting};

use super::{Lights, Reader, Sources, environment, luminance, renderer};
use crate::engine::{Dim, Dim3, Geometry};

pub struct Source {
    light: Gd<Light3D>,
    world: Option<Rid>,
    kind: Kind,
}

enum Kind {
    Omni,
    Spot,
    Sun(Gd<DirectionalLight3D>),
    /// Of a class that a later Godot has added, such as `AreaLight3D`.
    Unknown {
        is_reported: bool,
    },
}

impl Lights for Dim3 {
    type Source = Source;

    fn as_source(node: &Gd<Node>) -> Option<Source> {
        let light = node.clone().try_cast::<Light3D>().ok()?;
        let kind = match light.clone().try_cast() {
            Ok(sun) => Kind::Sun(sun),
            Err(light) if light.is_class("OmniLight3D") => Kind::Omni,
            Err(light) if light.is_class("SpotLight3D") => Kind::Spot,
            Err(_) => Kind::Unknown { is_reported: false },
        };
        Some(Source { light, world: Self::world_or_canvas_of(node), kind })
    }

    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid> {
        Dim3::space_of(node)
    }

    fn read_lights(node: &Gd<Node>, sources: &mut Sources<Source>, reader: &mut Reader, lighting: &mut Lighting) {
        lighting.ambient = 0.0;
        let Some(viewport) = node.get_viewport() else { return };
        let Some(world) = viewport.find_world_3d() else { return };
        let exposure = renderer::exposure(node, &viewport, &world, reader);
        lighting.ambient = environment::ambient(node, &world, exposure, reader);
        let world = Some(world.get_space());
        let in_world = sources.values_mut().filter(|source| source.world == world);
        lighting.lights.extend(in_world.filter_map(|source| source.read(exposure, reader)));
    }

    fn part_visibility(node: &Gd<Node>) -> Option<bool> {
        node.clone().try_cast::<GeometryInstance3D>().ok().map(|mesh| mesh.is_visible_in_tree())
    }

    fn as_part(node: &Gd<Node>) -> DrawnPart {
        let mesh = node.clone().try_cast::<GeometryInstance3D>();
        mesh.map_or(DrawnPart::default(), |mesh| DrawnPart { layers: mesh.get_layer_mask(), z: 0 })
    }
}

impl Source {
    fn read(&mut self, exposure: Option<Exposure>, reader: &mut Reader) -> Option<Light> {
        let light = &self.light;
        if !light.is_visible_in_tree() || light.is_editor_only() || reader.ignores(light) {
            return None;
        }
        let pose = Dim3::pose(light.get_global_transform(), false)?;
        let (position, direction) = (pose.origin, pose.forward);
        let (range, attenuation) = (light.get_param(Param::RANGE), light.get_param(Param::ATTENUATION));
        let beam = match &mut self.kind {
            Kind::Omni => Beam::Omni { position, range, attenuation },
            Kind::Spot => {
                let half_angle = light.get_param(Param::SPOT_ANGLE).to_radians();
                let edge = light.get_param(Param::SPOT_ATTENUATION);
                Beam::Spot { position, range, attenuation, direction, half_angle, edge }
            }
            Kind::Sun(sun) if sun.get_sky_mode() == SkyMode::SKY_ONLY => return None,
            Kind::Sun(_) => Beam::Directional { direction },
            Kind::Unknown { is_reported } => {
                reader.unknowns.report_class(&light.clone().upcast(), is_reported);
                return None;
            }
        };
        let mut color = light.get_color().srgb_to_linear();
        let mut energy = light.get_param(Param::ENERGY) * if light.is_negative() { -1.0 } else { 1.0 };
        if let Some(exposure) = exposure {
            color *= light.get_correlated_color().srgb_to_linear();
            energy *= exposure.energy(&beam, light.get_param(Param::INTENSITY));
        }
        let shadow = if light.has_shadow() { light.get_param(Param::SHADOW_OPACITY) } else { 0.0 };
        let filter = LightFilter { layers: Some(light.get_cull_mask()), ..LightFilter::ALL };
        Some(Light::new(beam, luminance(color) * energy, shadow).with_filter(filter))
    }
}
