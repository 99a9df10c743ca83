//! 2D lights and `CanvasModulate`.

use std::sync::Arc;

use godot::classes::gradient_texture_2d::Fill;
use godot::classes::light_2d::BlendMode;
use godot::classes::*;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, Vec2, vec2};
use stealth_core::light::{Beam, Light, Lighting, Pattern};

use super::{IgnoredGroup, Lights, luminance};
use crate::engine::Dim2;
use crate::engine::convert::{from_transform2, from_vector2};

pub enum Source {
    /// With the pattern of its texture as last read.
    Point(Gd<PointLight2D>, Option<(InstanceId, Arc<Pattern>)>),
    Sun(Gd<Light2D>),
    Modulate(Gd<CanvasModulate>),
}

impl Lights for Dim2 {
    type Source = Source;

    fn as_source(node: Gd<Node>) -> Option<Source> {
        match node.try_cast::<Light2D>() {
            Ok(light) => Some(light.try_cast().map_or_else(Source::Sun, |point| Source::Point(point, None))),
            Err(node) => node.try_cast().ok().map(Source::Modulate),
        }
    }

    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid> {
        node.clone().try_cast::<CanvasItem>().ok().map(|item| item.get_canvas())
    }

    fn ambient(_node: &Gd<Node>) -> f32 {
        1.0
    }

    fn shine(source: &mut Source, ignored: &IgnoredGroup, thorough: bool, lighting: &mut Lighting) {
        let is_on = |item: &CanvasItem| item.is_visible_in_tree() && !ignored.has(item);
        let is_lit = |light: &Light2D| light.is_enabled() && !light.is_editor_only() && is_on(light);
        let (light, beam): (&Light2D, _) = match source {
            Source::Modulate(tint) if is_on(tint) => return lighting.ambient = luminance(tint.get_color()),
            Source::Sun(sun) if is_lit(sun) => {
                (sun, Beam::Directional { direction: from_vector2(sun.get_global_transform().b).normalize_or_zero() })
            }
            Source::Point(point, known) if is_lit(point) => {
                let Some(beam) = picture(point, known, thorough) else { return };
                (point, beam)
            }
            _ => return,
        };
        let sign = if light.get_blend_mode() == BlendMode::SUB { -1.0 } else { 1.0 };
        let power = luminance(light.get_color()) * light.get_color().a * light.get_energy() * sign;
        lighting.lights.push(Light::new(beam, power, if light.is_shadow_enabled() { 1.0 } else { 0.0 }));
    }
}

fn picture(light: &PointLight2D, known: &mut Option<(InstanceId, Arc<Pattern>)>, thorough: bool) -> Option<Beam> {
    let texture = light.get_texture()?;
    known.take_if(|(id, _)| *id != texture.instance_id());
    // A gradient's picture is made by the renderer, so a headless run has none. It may also be animated.
    let gradient =
        (known.is_none() || thorough).then(|| texture.clone().try_cast::<GradientTexture2D>().ok()).flatten();
    match (gradient, &mut *known) {
        (Some(gradient), Some((_, pattern))) => *Arc::make_mut(pattern) = gradient_pattern(&gradient),
        (Some(gradient), None) => *known = Some((texture.instance_id(), Arc::new(gradient_pattern(&gradient)))),
        (None, None) => *known = Some((texture.instance_id(), Arc::new(image_pattern(&texture)))),
        (None, Some(_)) => {}
    }
    let size = from_vector2(texture.get_size() * light.get_texture_scale());
    let corner = from_vector2(light.get_texture_offset()) - size / 2.0;
    let to_world = from_transform2(light.get_global_transform());
    let to_pattern = (to_world * Affine3A::from_translation(corner) * Affine3A::from_scale(size + Vec3::Y)).inverse();
    Some(Beam::Pictured { position: to_world.translation.into(), to_pattern, pattern: known.as_ref()?.1.clone() })
}

fn brightness(color: Color) -> f32 {
    luminance(color) * color.a
}

fn gradient_pattern(texture: &GradientTexture2D) -> Pattern {
    let mut gradient = texture.get_gradient().filter(|gradient| gradient.get_point_count() > 0);
    let ramp: [f32; 64] = std::array::from_fn(|at| {
        gradient.as_mut().map_or(0.0, |gradient| brightness(gradient.sample(at as f32 / 63.0)))
    });
    let [from, to] = [texture.get_fill_from(), texture.get_fill_to()].map(|point| vec2(point.x, point.y));
    let (span, fill) = (to - from, texture.get_fill());
    Pattern::new(|point| {
        let offset = match fill {
            Fill::RADIAL => point.distance(from) / span.length(),
            Fill::SQUARE => (point - from).abs().max_element() / span.abs().max_element(),
            _ => (point - from).dot(span) / span.length_squared(),
        };
        ramp[(offset.clamp(0.0, 1.0) * 63.0).round() as usize]
    })
}

/// A texture whose picture cannot be read is taken to fade evenly from its centre.
fn image_pattern(texture: &Texture2D) -> Pattern {
    let image = texture.get_image().filter(|image| !image.is_empty()).map(|image| image.duplicate_resource());
    let image = image.and_then(|mut image| {
        (!image.is_compressed() || image.decompress() == godot::global::Error::OK).then_some(image)
    });
    Pattern::new(|point| match &image {
        Some(image) => {
            let pixel = point * vec2(image.get_width() as f32 - 1.0, image.get_height() as f32 - 1.0);
            brightness(image.get_pixel(pixel.x.round() as i32, pixel.y.round() as i32))
        }
        None => (1.0 - 2.0 * point.distance(Vec2::splat(0.5))).max(0.0),
    })
}
