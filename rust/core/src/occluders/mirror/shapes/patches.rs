//! The pieces of a hollow shape, in the small groups that its tree holds.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::super::bounds::{Bounds, Line};
use super::super::cut::Cut;
use super::{Touch, post};

/// The cells along each side of a heightmap's patch.
const TILE: usize = 3;
/// Pieces overlap by this share of their size, so that no ray slips between two of them.
const OVERLAP: f32 = 1e-5;

#[derive(Debug)]
pub(super) enum Patches {
    /// Three corners each.
    Triangles(Vec<Vec3>),
    /// Rows along X, one unit apart and centred on the origin.
    Heights { heights: Vec<f32>, width: usize, depth: usize },
    /// Two ends each.
    Segments(Vec<Vec2>),
}

/// One flat piece of a patch.
pub(super) enum Piece {
    /// Clockwise as seen from the front.
    Triangle([Vec3A; 3]),
    Segment(Vec2, Vec2),
}

impl Patches {
    pub fn len(&self) -> usize {
        match self {
            Patches::Triangles(corners) => corners.len() / 3,
            Patches::Heights { width, depth, .. } => tiles(*width) * tiles(*depth),
            Patches::Segments(ends) => ends.len() / 2,
        }
    }

    /// Whether these are heights, and both ends of the line lie over the same cell.
    pub fn is_over_one_cell(&self, line: &Line) -> bool {
        let &Patches::Heights { width, depth, .. } = self else { return false };
        let from = line.from.xz() + (Vec2::new(width as f32, depth as f32) - 1.0) * 0.5;
        from.floor() == (from + line.delta.xz()).floor()
    }

    #[inline(always)]
    pub fn for_each_piece(&self, patch: usize, mut visit: impl FnMut(Piece)) {
        match self {
            Patches::Triangles(corners) => visit(Piece::Triangle([0, 1, 2].map(|i| corners[3 * patch + i].into()))),
            Patches::Segments(ends) => visit(Piece::Segment(ends[2 * patch], ends[2 * patch + 1])),
            &Patches::Heights { ref heights, width, depth } => {
                let middle = Vec3A::new((width - 1) as f32, 0.0, (depth - 1) as f32) * 0.5;
                let point = |x: usize, z: usize| Vec3A::new(x as f32, heights[z * width + x], z as f32) - middle;
                let (left, back) = (patch % tiles(width) * TILE, patch / tiles(width) * TILE);
                for z in back..(back + TILE).min(depth - 1) {
                    for x in left..(left + TILE).min(width - 1) {
                        let (right, front) = (point(x + 1, z), point(x, z + 1));
                        visit(Piece::Triangle([point(x, z), right, front]));
                        visit(Piece::Triangle([right, point(x + 1, z + 1), front]));
                    }
                }
            }
        }
    }
}

fn tiles(points: usize) -> usize {
    points.saturating_sub(1).div_ceil(TILE)
}

impl Piece {
    /// Empty if a corner is not finite, which is how a heightmap marks a hole.
    pub fn bounds(&self) -> Bounds {
        match *self {
            Piece::Triangle(corners) if corners.iter().all(|corner| corner.is_finite()) => Bounds::of(corners),
            Piece::Segment(a, b) if a.is_finite() && b.is_finite() => Bounds::of([post(a)[0], post(b)[1]]),
            _ => Bounds::EMPTY,
        }
    }

    #[inline(always)]
    pub fn cast(&self, line: &Line, limit: f32, two_sided: bool) -> Option<Touch> {
        let within = |share: f32| (-OVERLAP..=1.0 + OVERLAP).contains(&share);
        let (t, normal, met) = match *self {
            Piece::Triangle([a, b, c]) => {
                let (u, v, offset) = (b - a, c - a, line.from - a);
                let (normal, swept) = (v.cross(u), offset.cross(line.delta));
                let scale = -1.0 / normal.dot(line.delta);
                let (along_u, along_v) = (-v.dot(swept) * scale, u.dot(swept) * scale);
                let met = within(along_u) & within(along_v) & within(along_u + along_v) & (two_sided | (scale > 0.0));
                (normal.dot(offset) * scale, normal * scale.signum(), met)
            }
            Piece::Segment(a, b) => {
                let (normal, offset) = ((b - a).perp(), line.from.xz() - a);
                let scale = -1.0 / normal.dot(line.delta.xz());
                let met = within(line.delta.xz().perp_dot(offset) * scale);
                (normal.dot(offset) * scale, Vec3A::new(normal.x, 0.0, normal.y) * scale.signum(), met)
            }
        };
        (met & (t >= 0.0) & (t < limit)).then_some(Touch { t, normal })
    }

    #[inline(always)]
    pub fn section(&self, cut: &mut Cut, two_sided: bool) {
        match *self {
            Piece::Triangle([a, b, c]) if two_sided || (c - a).cross(b - a).dot(cut.eye - a) > 0.0 => {
                cut.corners([a, b, c]);
            }
            Piece::Triangle(_) => {}
            Piece::Segment(a, b) => cut.edge(Vec3A::new(a.x, 0.0, a.y), Vec3A::new(b.x, 0.0, b.y)),
        }
    }
}
