//! Lines and text over a viewport, in 2D or 3D alike, with no node.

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
    pub viewport: Gd<Viewport>,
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

    /// Wipes it, to draw in the world or canvas layer of `member`. `None` for a 3D viewport that has no camera.
    pub fn begin(&self, member: Gd<Node>) -> Option<Pen> {
        let mut rendering = RenderingServer::singleton();
        rendering.canvas_item_clear(self.item);
        let lens = match member.try_cast::<Node2D>() {
            Ok(member) => Lens::Flat(member.get_canvas_transform()),
            Err(_) => Lens::Camera(self.viewport.get_camera_3d()?),
        };
        Some(Pen { rendering, item: self.item, lens, font: ThemeDb::singleton().get_fallback_font() })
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

/// Draws at world positions.
pub struct Pen {
    rendering: Gd<RenderingServer>,
    item: Rid,
    lens: Lens,
    font: Option<Gd<Font>>,
}

impl Pen {
    /// How far the point lies beyond the camera's near plane.
    fn depth(&self, point: Vec3) -> f32 {
        let Lens::Camera(camera) = &self.lens else { return 1.0 };
        let eye = camera.get_camera_transform();
        -eye.basis.col_c().dot(to_vector3(point) - eye.origin) - camera.get_near()
    }

    fn project(&self, point: Vec3) -> Vector2 {
        match &self.lens {
            Lens::Flat(to_screen) => *to_screen * to_vector2(point),
            Lens::Camera(camera) => camera.unproject_position(to_vector3(point)),
        }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        let (from_depth, to_depth) = (self.depth(from), self.depth(to));
        if from_depth > 0.0 || to_depth > 0.0 {
            let cut = |point: Vec3, depth: f32| {
                if depth > 0.0 { point } else { from.lerp(to, from_depth / (from_depth - to_depth)) }
            };
            let (from, to) = (self.project(cut(from, from_depth)), self.project(cut(to, to_depth)));
            self.rendering.canvas_item_add_line_ex(self.item, from, to, color).width(2.0).done();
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

    pub fn dot(&mut self, point: Vec3, pixels: f32, color: Color) {
        if self.depth(point) > 0.0 {
            let rect = Rect2::new(self.project(point) - Vector2::splat(pixels / 2.0), Vector2::splat(pixels));
            self.rendering.canvas_item_add_rect(self.item, rect, color);
        }
    }

    pub fn text(&mut self, point: Vec3, text: &str, color: Color) {
        let Some(font) = self.font.as_ref().filter(|_| self.depth(point) > 0.0) else { return };
        let at = self.project(point) + Vector2::new(6.0, -6.0);
        font.draw_string_outline_ex(self.item, at, text).font_size(FONT_SIZE).size(4).modulate(Color::BLACK).done();
        font.draw_string_ex(self.item, at, text).font_size(FONT_SIZE).modulate(color).done();
    }
}
