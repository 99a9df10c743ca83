//! 2D lights and `CanvasModulate`.

use godot::classes::light_2d::BlendMode;
use godot::classes::*;
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::host::{DrawnPart, LightFilter};
use stealth_core::light::{Beam, Light, Lighting};
use stealth_core::{Id, Vec3};

use super::{Lights, Reader, Sources, luminance};
use crate::engine::Dim2;
use crate::engine::convert::{from_transform2, from_vector2, id_of};

/// The renderer keeps an absolute Z index within this of 0.
const Z_LIMIT: i32 = RenderingServer::CANVAS_ITEM_Z_MAX;

pub struct Source {
    canvas: Rid,
    viewport: Option<Id>,
    kind: Kind,
}

enum Kind {
    Point(Gd<PointLight2D>),
    Sun(Gd<DirectionalLight2D>),
    Modulate(Modulate),
    /// Of a class that a later Godot has added.
    Unknown {
        light: Gd<Light2D>,
        is_reported: bool,
    },
}

struct Modulate {
    node: Gd<CanvasModulate>,
    /// Both as of the last reading.
    was_on: bool,
    was_in_force: bool,
}

/// The canvas whose light is being read.
struct Canvas {
    rid: Rid,
    viewport: Option<Id>,
    layer: i32,
    from_screen: Affine3A,
}

impl Lights for Dim2 {
    type Source = Source;

    fn as_source(node: &Gd<Node>) -> Option<Source> {
        let kind = match node.clone().try_cast::<Light2D>() {
            Ok(light) => (light.try_cast().map(Kind::Point))
                .or_else(|light| light.try_cast().map(Kind::Sun))
                .unwrap_or_else(|light| Kind::Unknown { light, is_reported: false }),
            Err(node) => Kind::Modulate(Modulate { node: node.try_cast().ok()?, was_on: false, was_in_force: false }),
        };
        Some(Source { canvas: Self::world_or_canvas_of(node)?, viewport: viewport_of(node), kind })
    }

    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid> {
        node.clone().try_cast::<CanvasItem>().ok().map(|item| item.get_canvas())
    }

    fn read_lights(node: &Gd<Node>, sources: &mut Sources<Source>, reader: &mut Reader, lighting: &mut Lighting) {
        lighting.ambient = 1.0;
        let Ok(item) = node.clone().try_cast::<CanvasItem>() else { return };
        let canvas = Canvas {
            rid: item.get_canvas(),
            viewport: viewport_of(node),
            layer: item.get_canvas_layer_node().map_or(0, |layer| layer.get_layer()),
            from_screen: from_transform2(item.get_canvas_transform()).inverse(),
        };
        lighting.ambient = tint(canvas.rid, sources, reader).map_or(1.0, luminance);
        // The renderer blends directional lights first.
        for suns in [true, false] {
            let due = sources.values_mut().filter(|source| matches!(source.kind, Kind::Sun(_)) == suns);
            lighting.lights.extend(due.filter_map(|source| source.read(&canvas, reader)));
        }
    }

    fn part_visibility(node: &Gd<Node>) -> Option<bool> {
        fn is<T: Inherits<CanvasItem>>(item: &Gd<CanvasItem>) -> bool {
            item.clone().try_cast::<T>().is_ok()
        }
        let item = node.clone().try_cast::<CanvasItem>().ok()?;
        let classes = [
            is::<Sprite2D>,
            is::<AnimatedSprite2D>,
            is::<Polygon2D>,
            is::<MeshInstance2D>,
            is::<Line2D>,
            is::<ColorRect>,
            is::<TextureRect>,
        ];
        classes.iter().any(|is| is(&item)).then(|| item.is_visible_in_tree())
    }

    fn as_part(node: &Gd<Node>) -> DrawnPart {
        let item = node.clone().try_cast::<CanvasItem>();
        item.map_or(DrawnPart::default(), |item| DrawnPart {
            layers: item.get_light_mask() as u32,
            z: absolute_z(&item),
        })
    }
}

fn viewport_of(node: &Gd<Node>) -> Option<Id> {
    node.get_viewport().as_ref().map(id_of)
}

fn absolute_z(item: &CanvasItem) -> i32 {
    let parent = item.get_parent().filter(|_| item.is_z_relative() && !item.is_set_as_top_level());
    let inherited = parent.and_then(|parent| parent.try_cast::<CanvasItem>().ok()).map_or(0, |it| absolute_z(&it));
    (inherited + item.get_z_index()).clamp(-Z_LIMIT, Z_LIMIT)
}

/// The colour of the one `CanvasModulate` that counts. The first to be shown stays in force for as long as it is
/// shown, and then gives way to whichever of the others comes first in the tree.
fn tint(canvas: Rid, sources: &mut Sources<Source>, reader: &Reader) -> Option<Color> {
    let mut best: Option<((bool, bool), &mut Modulate)> = None;
    for source in sources.values_mut().filter(|source| source.canvas == canvas) {
        let Kind::Modulate(modulate) = &mut source.kind else { continue };
        let is_on = modulate.node.is_visible_in_tree() && !reader.ignores(&modulate.node);
        let was_on = std::mem::replace(&mut modulate.was_on, is_on);
        let claim = (std::mem::take(&mut modulate.was_in_force), was_on);
        let beats = |(other_claim, other): &((bool, bool), &mut Modulate)| {
            claim > *other_claim || (claim == *other_claim && was_on && other.node.is_greater_than(&modulate.node))
        };
        if is_on && best.as_ref().is_none_or(beats) {
            best = Some((claim, modulate));
        }
    }
    let (_, modulate) = best?;
    modulate.was_in_force = true;
    Some(modulate.node.get_color())
}

impl Source {
    /// A light falls on every canvas of its viewport whose layer is in its range, and that need not include its own.
    fn read(&mut self, canvas: &Canvas, reader: &mut Reader) -> Option<Light> {
        if self.canvas != canvas.rid && self.viewport != canvas.viewport {
            return None;
        }
        let light: Gd<Light2D> = match &self.kind {
            Kind::Point(light) => light.clone().upcast(),
            Kind::Sun(light) => light.clone().upcast(),
            Kind::Unknown { light, .. } => light.clone(),
            Kind::Modulate(_) => return None,
        };
        let is_on =
            light.is_enabled() && !light.is_editor_only() && light.is_visible_in_tree() && !reader.ignores(&light);
        if !is_on || !(light.get_layer_range_min()..=light.get_layer_range_max()).contains(&canvas.layer) {
            return None;
        }
        let mut to_canvas = from_transform2(light.get_global_transform());
        if self.canvas != canvas.rid {
            to_canvas = canvas.from_screen * from_transform2(light.get_canvas_transform()) * to_canvas;
        }
        let color = light.get_color();
        let strength = color.a * light.get_energy();
        // A directional light heeds no mask and no Z range, and its strength is also its opacity.
        let (beam, filter, opacity) = match &mut self.kind {
            Kind::Point(point) => (picture(point, to_canvas, reader)?, filter_of(&light), 1.0),
            Kind::Unknown { is_reported, .. } => {
                reader.unknowns.report_class(&light.upcast(), is_reported);
                return None;
            }
            _ => {
                let direction = to_canvas.transform_vector3(Vec3::Z).normalize_or_zero();
                let occluder_layers = light.get_item_shadow_cull_mask() as u32;
                (Beam::Directional { direction }, LightFilter { occluder_layers, ..LightFilter::ALL }, strength)
            }
        };
        let (sign, opacity) = match light.get_blend_mode() {
            BlendMode::SUB => (-1.0, 0.0),
            BlendMode::MIX => (1.0, opacity),
            _ => (1.0, 0.0),
        };
        let shadow = if light.is_shadow_enabled() { 1.0 } else { 0.0 };
        Some(Light::new(beam, luminance(color) * strength * sign, shadow).with_filter(filter).with_opacity(opacity))
    }
}

fn filter_of(light: &Light2D) -> LightFilter {
    LightFilter {
        layers: Some(light.get_item_cull_mask() as u32),
        shadow_layers: Some(light.get_item_shadow_cull_mask() as u32),
        occluder_layers: light.get_item_shadow_cull_mask() as u32,
        z_min: light.get_z_range_min(),
        z_max: light.get_z_range_max(),
    }
}

fn picture(light: &Gd<PointLight2D>, to_canvas: Affine3A, reader: &mut Reader) -> Option<Beam> {
    let (size, pattern) = reader.textures.read(light, &mut reader.unknowns)?;
    let size = from_vector2(size * light.get_texture_scale());
    let corner = from_vector2(light.get_texture_offset()) - size / 2.0;
    let to_pattern = (to_canvas * Affine3A::from_translation(corner) * Affine3A::from_scale(size + Vec3::Y)).inverse();
    Some(Beam::Pictured { position: to_canvas.translation.into(), to_pattern, pattern })
}
