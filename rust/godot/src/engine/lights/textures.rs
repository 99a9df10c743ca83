//! The pictures of 2D lights, read once for all the lights that share a texture.

use std::sync::Arc;

use godot::classes::gradient_texture_2d::{Fill, Repeat};
use godot::classes::*;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::glam::{Vec2, vec2};
use stealth_core::light::Pattern;

use super::luminance;
use super::unknowns::Unknowns;
use crate::engine::report;

#[derive(Default)]
pub(super) struct Textures(FxHashMap<InstanceId, Picture>);

struct Picture {
    /// `None` if only a script could tell.
    size: Option<Vector2>,
    pattern: Arc<Pattern>,
    image: ImageState,
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ImageState {
    Untried,
    /// A texture that is made on a thread has no image at first.
    Missing,
    /// It has been read, or cannot be.
    Settled,
}

/// Why a texture cannot be read.
enum Unreadable {
    Scripted,
    Stripped,
    NoImage,
}

impl Textures {
    /// Has sizes and gradients, which may be animated, read again when they are next needed.
    pub fn expire(&mut self) {
        self.0.retain(|texture, picture| {
            picture.is_stale = true;
            texture.lookup_validity()
        });
    }

    /// The size and pattern of the light's texture.
    pub fn read(&mut self, light: &Gd<PointLight2D>, unknowns: &mut Unknowns) -> Option<(Vector2, Arc<Pattern>)> {
        let texture = light.get_texture()?;
        let picture = self.0.entry(texture.instance_id()).or_insert_with(|| Picture {
            size: None,
            pattern: Arc::new(even_fade()),
            image: ImageState::Untried,
            is_stale: true,
        });
        if std::mem::take(&mut picture.is_stale)
            && let Err(cause) = picture.refresh(&texture)
            && unknowns.is_new(texture.instance_id())
        {
            report::warn(&light.clone().upcast(), cause.advice());
        }
        Some((picture.size?, picture.pattern.clone()))
    }
}

impl Picture {
    fn refresh(&mut self, texture: &Gd<Texture2D>) -> Result<(), Unreadable> {
        self.size = (!may_run_script(texture.clone(), 0)).then(|| texture.get_size());
        self.size.ok_or(Unreadable::Scripted)?;
        // A gradient's picture is made by the renderer, so a headless run has none.
        if let Ok(gradient) = texture.clone().try_cast::<GradientTexture2D>() {
            *Arc::make_mut(&mut self.pattern) = gradient_pattern(&gradient);
            return Ok(());
        }
        let state = std::mem::replace(&mut self.image, ImageState::Settled);
        if state == ImageState::Settled {
            return Ok(());
        }
        if texture.clone().try_cast::<PlaceholderTexture2D>().is_ok() {
            return Err(Unreadable::Stripped);
        }
        // A viewport's picture changes with every frame, and a server draws none.
        if texture.clone().try_cast::<ViewportTexture>().is_ok() {
            return Err(Unreadable::NoImage);
        }
        match image_pattern(texture) {
            Some(pattern) => self.pattern = Arc::new(pattern),
            None if state == ImageState::Untried => self.image = ImageState::Missing,
            None => return Err(Unreadable::NoImage),
        }
        Ok(())
    }
}

impl Unreadable {
    fn advice(&self) -> &'static str {
        match self {
            Unreadable::Scripted => {
                "its texture has a script, so lights with that texture are left out of light levels. Use a texture \
                 with no script, or set light_override on the targets."
            }
            Unreadable::Stripped => {
                "its texture was stripped by the export, so light levels take it to fade evenly from its centre. In \
                 the export's Resources tab, mark as Keep the texture and each scene that has this light or an \
                 instance of it, or set light_override on the targets."
            }
            Unreadable::NoImage => {
                "its texture has no image that can be read, so light levels take it to fade evenly from its centre. \
                 Use an image file or a GradientTexture2D, or set light_override on the targets."
            }
        }
    }
}

/// Whether the texture, or one that it takes its size and image from, has a script. Wrappers that nest too deep to
/// follow count as having one.
fn may_run_script(texture: Gd<Texture2D>, depth: usize) -> bool {
    const DEEPEST: usize = 8;
    if depth > DEEPEST || texture.get_script().is_some() {
        return true;
    }
    let inner = |inner: Option<Gd<Texture2D>>| inner.is_some_and(|inner| may_run_script(inner, depth + 1));
    let frames =
        |animated: Gd<AnimatedTexture>| (0..animated.get_frames()).any(|at| inner(animated.get_frame_texture(at)));
    (texture.try_cast::<AtlasTexture>().map(|atlas| inner(atlas.get_atlas())))
        .or_else(|texture| texture.try_cast::<CanvasTexture>().map(|canvas| inner(canvas.get_diffuse_texture())))
        .or_else(|texture| texture.try_cast().map(frames))
        .unwrap_or(false)
}

fn texel(color: Color) -> (f32, f32) {
    (luminance(color), color.a)
}

/// Stands in for a picture that cannot be read.
fn even_fade() -> Pattern {
    Pattern::with_opacity(|point| (1.0, (1.0 - 2.0 * point.distance(Vec2::splat(0.5))).max(0.0)))
}

fn gradient_pattern(texture: &GradientTexture2D) -> Pattern {
    let mut gradient = texture.get_gradient().filter(|gradient| gradient.get_point_count() > 0);
    let ramp: [(f32, f32); 64] = std::array::from_fn(|at| {
        gradient.as_mut().map_or((0.0, 0.0), |gradient| texel(gradient.sample(at as f32 / 63.0)))
    });
    let [from, to] = [texture.get_fill_from(), texture.get_fill_to()].map(|point| vec2(point.x, point.y));
    let (span, fill, repeat) = (to - from, texture.get_fill(), texture.get_repeat());
    Pattern::with_opacity(|point| {
        let offset = match fill {
            Fill::RADIAL => point.distance(from) / span.length(),
            Fill::SQUARE => (point - from).abs().max_element() / span.abs().max_element(),
            _ => (point - from).dot(span) / span.length_squared(),
        };
        let offset = match repeat {
            Repeat::REPEAT => offset.rem_euclid(1.0),
            Repeat::REPEAT_MIRROR => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
            _ => offset,
        };
        ramp[(offset.clamp(0.0, 1.0) * 63.0).round() as usize]
    })
}

fn image_pattern(texture: &Texture2D) -> Option<Pattern> {
    let original = texture.get_image().filter(|image| !image.is_empty())?;
    // Not `duplicate`, which would run a script that the image has.
    let mut image = Image::new_gd();
    image.copy_from(&original);
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return None;
    }
    let last = vec2(image.get_width() as f32 - 1.0, image.get_height() as f32 - 1.0);
    Some(Pattern::with_opacity(|point| {
        let pixel = (point * last).round();
        texel(image.get_pixel(pixel.x as i32, pixel.y as i32))
    }))
}
