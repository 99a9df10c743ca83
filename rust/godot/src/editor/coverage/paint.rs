use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::level::{Coverage, Stance, Tile};

use super::Grid;
use crate::editor::base::drawing::Drawing;

/// A blind spot has a hue of its own, since "never" and "seldom" are worlds apart for a player. The rest runs from
/// light to dark, so that it reads without telling red from green.
const BLIND: Color = Color::from_rgb(0.16, 0.42, 0.85);
const WATCHED: [Color; 3] =
    [Color::from_rgb(1.0, 0.93, 0.55), Color::from_rgb(0.98, 0.5, 0.12), Color::from_rgb(0.62, 0.02, 0.12)];
/// Clear of the floor and of the view cones that are drawn on it.
const LIFT: f32 = 0.06;

/// The colour of a place that is watched for this share of the time.
pub fn colour(share: f32) -> Color {
    match f64::from(share) * 2.0 {
        0.0 => BLIND,
        low @ ..1.0 => WATCHED[0].lerp(WATCHED[1], low),
        high => WATCHED[1].lerp(WATCHED[2], high - 1.0),
    }
}

pub fn paint(scene: &Gd<Node>, coverage: &Coverage, stance: Stance, Grid { side, is_flat }: Grid) -> Option<Drawing> {
    const CORNERS: [(f32, f32); 6] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let square = |(tile, share): (&Tile, f32)| {
        CORNERS.map(|(x, z)| {
            let offset = Vec3::new(x, 0.0, z) * side;
            let rise = LIFT - offset.dot(tile.normal) / tile.normal.y;
            (tile.centre + offset.with_y(rise), colour(share).with_alpha(if is_flat { 0.55 } else { 0.8 }))
        })
    };
    let corners = coverage.shares(stance).flat_map(square);
    if is_flat { Drawing::flat_triangles(scene, corners) } else { Drawing::triangles(scene, corners) }
}

/// The share of the first tile that a ray meets from above.
pub fn share_under(coverage: &Coverage, stance: Stance, side: f32, from: Vec3, ray: Vec3) -> Option<f32> {
    let meet = |(tile, share): (&Tile, f32)| {
        let distance = (tile.centre - from).dot(tile.normal) / ray.dot(tile.normal);
        let miss = (from + ray * distance - tile.centre).with_y(0.0).abs().max_element();
        (ray.dot(tile.normal) < 0.0 && distance > 0.0 && miss <= side / 2.0).then_some((distance, share))
    };
    coverage.shares(stance).filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0)).map(|first| first.1)
}
