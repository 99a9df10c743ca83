use glam::Vec2;

/// A triangle that is cut by two boxes, or by a few pairs of lines, has no more corners than this.
const MOST_CORNERS: usize = 12;

/// A small convex polygon.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec2; MOST_CORNERS],
    count: usize,
}

impl Polygon {
    pub const EMPTY: Polygon = Polygon { corners: [Vec2::ZERO; MOST_CORNERS], count: 0 };

    pub fn triangle(corners: [Vec2; 3]) -> Polygon {
        let mut polygon = Polygon::EMPTY;
        corners.into_iter().for_each(|corner| polygon.push(corner));
        polygon
    }

    pub fn is_empty(&self) -> bool {
        self.count < 3
    }

    /// The part whose dot product with `axis` is at most `limit`.
    pub fn below(&self, axis: Vec2, limit: f32) -> Polygon {
        let mut kept = Polygon::EMPTY;
        let corners = &self.corners[..self.count];
        let Some(mut before) = corners.last().copied() else { return kept };
        for &corner in corners {
            let (was, is) = (axis.dot(before) - limit, axis.dot(corner) - limit);
            if was * is < 0.0 {
                kept.push(before + (corner - before) * (was / (was - is)));
            }
            if is <= 0.0 {
                kept.push(corner);
            }
            before = corner;
        }
        kept
    }

    /// The part whose dot product with `axis` is at least `limit`.
    pub fn above(&self, axis: Vec2, limit: f32) -> Polygon {
        self.below(-axis, -limit)
    }

    /// The part between two values along `axis`.
    pub fn between(&self, axis: Vec2, from: f32, to: f32) -> Polygon {
        self.above(axis, from).below(axis, to)
    }

    pub fn bounds(&self) -> (Vec2, Vec2) {
        let corners = self.corners[..self.count].iter();
        corners.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), &corner| (min.min(corner), max.max(corner)))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec2; 3]> {
        (2..self.count).map(|index| [self.corners[0], self.corners[index - 1], self.corners[index]])
    }

    fn push(&mut self, corner: Vec2) {
        if self.count < MOST_CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }
}
