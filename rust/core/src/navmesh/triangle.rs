//! One triangle of a navigation mesh, seen from above.

use glam::{Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub layers: u32,
}

/// The part of a line that lies over a triangle, in shares of the line's length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: f32,
    pub end: f32,
    heights: [f32; 2],
    pub surface: u32,
}

impl Span {
    pub fn height(&self, share: f32) -> f32 {
        let along = (share - self.start) / (self.end - self.start);
        self.heights[0] + (self.heights[1] - self.heights[0]) * along
    }
}

impl Triangle {
    pub fn has_area(&self) -> bool {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).length_squared().is_normal()
    }

    pub fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// Twice its area, with the sign of its winding.
    pub fn winding(&self) -> f32 {
        let [a, b, c] = self.corners.map(Vec3::xz);
        (b - a).perp_dot(c - a)
    }

    /// The height of its plane at a point, kept within that of its corners.
    fn height(&self, point: Vec2) -> f32 {
        let [a, b, c] = self.corners;
        let (offset, winding) = (point - a.xz(), self.winding());
        let rise = offset.perp_dot((c - a).xz()) * (b.y - a.y) + (b - a).xz().perp_dot(offset) * (c.y - a.y);
        (a.y + rise / winding).max(a.y.min(b.y).min(c.y)).min(a.y.max(b.y).max(c.y))
    }

    /// Its point straight above or below another, if it has one.
    pub fn under(&self, point: Vec3) -> Option<Vec3> {
        let (winding, flat) = (self.winding(), point.xz());
        let is_inside = self.edges().iter().all(|(a, b)| (b - a).xz().perp_dot(flat - a.xz()) * winding >= 0.0);
        (is_inside && winding != 0.0).then(|| point.with_y(self.height(flat)))
    }

    pub fn closest(&self, point: Vec3) -> Vec3 {
        let (winding, flat) = (self.winding(), point.xz());
        let outside = self.edges().into_iter().filter(|(a, b)| (b - a).xz().perp_dot(flat - a.xz()) * winding <= 0.0);
        let on_edges = outside.map(|(a, b)| {
            let along = (b - a).xz();
            a.lerp(b, ((flat - a.xz()).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
        });
        let gap = |place: &Vec3| place.xz().distance_squared(flat);
        on_edges.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_else(|| point.with_y(self.height(flat)))
    }

    /// Where the line lies over it, or within `tolerance` of that.
    pub fn span(&self, from: Vec3, to: Vec3, tolerance: f32, surface: u32) -> Option<Span> {
        let (from, along, sign) = (from.xz(), (to - from).xz(), self.winding().signum());
        let aside = self.corners.map(|corner| along.perp_dot(corner.xz() - from));
        let reach = tolerance * along.abs().element_sum();
        if aside.iter().all(|aside| *aside > reach) || aside.iter().all(|aside| *aside < -reach) {
            return None;
        }
        let (mut start, mut end) = (0.0f32, 1.0f32);
        let mut keep = |inward: Vec2, border: Vec2| {
            let (depth, rate) = (inward.dot(from - border) + tolerance, inward.dot(along));
            match rate {
                0.0 if depth < 0.0 => end = -1.0,
                0.0 => {}
                ..0.0 => end = end.min(-depth / rate),
                _ => start = start.max(-depth / rate),
            }
        };
        for (a, b) in self.edges() {
            keep((b - a).xz().perp().normalize_or_zero() * sign, a.xz());
        }
        // Widened edges meet far beyond a sharp corner, so the box round it limits them.
        let [a, b, c] = self.corners.map(Vec3::xz);
        for axis in Vec2::AXES {
            keep(axis, a.min(b).min(c));
            keep(-axis, a.max(b).max(c));
        }
        let heights = || [start, end].map(|share| self.height(from + along * share));
        (start < end).then(|| Span { start, end, heights: heights(), surface })
    }
}
