//! Lines and text over viewports, in 2D or 3D alike, with no node.

use godot::classes::{Camera3D, Font, RenderingServer, ThemeDb, Viewport};
use godot::prelude::*;
use stealth_core::Vec3;

use super::convert::{to_vector2, to_vector3};

const LAYER: i32 = 1000;
const FONT_SIZE: i32 = 13;
const RING_SEGMENTS: usize = 48;

/// A canvas of its own on one viewport.
pub struct Overlay {
    canvas: Rid,
    item: Rid,
    viewport: Gd<Viewport>,
}

impl Overlay {
    pub fn new(viewport: Gd<Viewport>) -> Overlay {
        let mut rendering = RenderingServer::singleton();
        let (canvas, item) = (rendering.canvas_create(), rendering.canvas_item_create());
        rendering.canvas_item_set_parent(item, canvas);
        rendering.viewport_attach_canvas(viewport.get_viewport_rid(), canvas);
        rendering.viewport_set_canvas_stacking(viewport.get_viewport_rid(), canvas, LAYER, 0);
        Overlay { canvas, item, viewport }
    }

    /// Wipes it, and has the pen draw on it too, in the world or canvas layer of `member`.
    pub fn begin(&self, member: &Gd<Node>, pen: &mut Pen) {
        pen.rendering.canvas_item_clear(self.item);
        let lens = match member.clone().try_cast::<Node2D>() {
            Ok(member) if member.get_viewport().as_ref() == Some(&self.viewport) => {
                Some(Lens::Flat(member.get_canvas_transform()))
            }
            Ok(_) => Some(Lens::Flat(self.viewport.get_canvas_transform())),
            Err(_) => self.viewport.get_camera_3d().map(Lens::Camera),
        };
        pen.surfaces.extend(lens.map(|lens| (self.item, lens)));
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        [self.item, self.canvas].into_iter().for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}

enum Lens {
    Flat(Transform2D),
    Camera(Gd<Camera3D>),
}

impl Lens {
    /// How far the point lies beyond the camera's near plane.
    fn depth(&self, point: Vec3) -> f32 {
        let Lens::Camera(camera) = self else { return 1.0 };
        let eye = camera.get_camera_transform();
        -eye.basis.col_c().dot(to_vector3(point) - eye.origin) - camera.get_near()
    }

    fn project(&self, point: Vec3) -> Vector2 {
        match self {
            Lens::Flat(to_screen) => *to_screen * to_vector2(point),
            Lens::Camera(camera) => camera.unproject_position(to_vector3(point)),
        }
    }
}

/// Draws at world positions, on each overlay that has been begun with it.
pub struct Pen {
    rendering: Gd<RenderingServer>,
    surfaces: Vec<(Rid, Lens)>,
    font: Option<Gd<Font>>,
}

/// Where a point is on each surface that has it in front.
fn pixels(surfaces: &[(Rid, Lens)], point: Vec3) -> impl Iterator<Item = (Rid, Vector2)> {
    surfaces
        .iter()
        .filter(move |(_, lens)| lens.depth(point) > 0.0)
        .map(move |(item, lens)| (*item, lens.project(point)))
}

impl Pen {
    pub fn new() -> Pen {
        let font = ThemeDb::singleton().get_fallback_font();
        Pen { rendering: RenderingServer::singleton(), surfaces: Vec::new(), font }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        for (item, lens) in &self.surfaces {
            let (from_depth, to_depth) = (lens.depth(from), lens.depth(to));
            if from_depth > 0.0 || to_depth > 0.0 {
                let cut = |point: Vec3, depth: f32| {
                    if depth > 0.0 { point } else { from.lerp(to, from_depth / (from_depth - to_depth)) }
                };
                let (from, to) = (lens.project(cut(from, from_depth)), lens.project(cut(to, to_depth)));
                self.rendering.canvas_item_add_line_ex(*item, from, to, color).width(2.0).done();
            }
        }
    }

    /// A level circle.
    pub fn ring(&mut self, centre: Vec3, radius: f32, color: Color) {
        let corner = |at: usize| {
            let (sin, cos) = (at as f32 * std::f32::consts::TAU / RING_SEGMENTS as f32).sin_cos();
            centre + Vec3::new(cos, 0.0, sin) * radius
        };
        (0..RING_SEGMENTS).for_each(|at| self.line(corner(at), corner(at + 1), color));
    }

    pub fn dot(&mut self, point: Vec3, side: f32, color: Color) {
        for (item, at) in pixels(&self.surfaces, point) {
            let rect = Rect2::new(at - Vector2::splat(side / 2.0), Vector2::splat(side));
            self.rendering.canvas_item_add_rect(item, rect, color);
        }
    }

    /// A diamond round a point, so many pixels across however far off that is.
    pub fn frame(&mut self, point: Vec3, size: f32, color: Color) {
        for (item, at) in pixels(&self.surfaces, point) {
            let corners = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT, Vector2::UP];
            let corners = PackedVector2Array::from(corners.map(|corner| at + corner * size / 2.0));
            self.rendering
                .canvas_item_add_polyline_ex(item, &corners, &PackedColorArray::from([color]))
                .width(3.0)
                .done();
        }
    }

    pub fn text(&mut self, point: Vec3, text: &str, color: Color) {
        let Some(font) = &self.font else { return };
        for (item, at) in pixels(&self.surfaces, point) {
            let at = at + Vector2::new(6.0, -6.0);
            font.draw_string_outline_ex(item, at, text).font_size(FONT_SIZE).size(4).modulate(Color::BLACK).done();
            font.draw_string_ex(item, at, text).font_size(FONT_SIZE).modulate(color).done();
        }
    }
}
