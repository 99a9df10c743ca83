use glam::Vec3A;

use super::super::bounds::Line;

/// Where a line meets a shape.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub t: f32,
    /// In the shape's space and of any length. Zero if the line starts inside.
    pub normal: Vec3A,
}

impl Touch {
    pub const INSIDE: Touch = Touch { t: 0.0, normal: Vec3A::ZERO };
}

/// The part of a line that lies within a convex solid, narrowed by one bounding surface after another.
pub(super) struct Span<'a> {
    line: &'a Line,
    enter: Touch,
    leave: f32,
    limit: f32,
}

impl<'a> Span<'a> {
    pub fn new(line: &'a Line, limit: f32) -> Span<'a> {
        Span { line, enter: Touch::INSIDE, leave: limit, limit }
    }

    /// Keeps what lies behind the plane `normal.dot(point) == distance`.
    #[inline]
    pub fn behind(mut self, normal: Vec3A, distance: f32) -> Option<Self> {
        let (gap, approach) = (normal.dot(self.line.from) - distance, -normal.dot(self.line.delta));
        let t = gap / approach;
        if approach > 0.0 {
            self.enter_at(t, normal);
        } else if approach < 0.0 {
            self.leave = self.leave.min(t);
        } else if gap > 0.0 || gap.is_nan() {
            return None;
        }
        self.remains()
    }

    /// Keeps what lies within `radius` of `center`, counting only the axes on which `axes` is 1.
    #[inline]
    pub fn within(mut self, center: Vec3A, radius: f32, axes: Vec3A) -> Option<Self> {
        let (from, delta) = ((self.line.from - center) * axes, self.line.delta * axes);
        let speed = delta.length_squared();
        if speed < 1e-20 {
            return (from.length_squared() <= radius * radius).then_some(self);
        }
        // Measuring from the nearest point keeps a thin pole sharp at the far end of a long line.
        let nearest = -from.dot(delta) / speed;
        let depth = radius * radius - (from + delta * nearest).length_squared();
        let half = (depth >= 0.0).then(|| (depth / speed).sqrt())?;
        self.enter_at(nearest - half, from + delta * (nearest - half));
        self.leave = self.leave.min(nearest + half);
        self.remains()
    }

    pub fn touch(self) -> Option<Touch> {
        (self.enter.t < self.limit).then_some(self.enter)
    }

    fn enter_at(&mut self, t: f32, normal: Vec3A) {
        if t > self.enter.t {
            self.enter = Touch { t, normal };
        }
    }

    fn remains(self) -> Option<Self> {
        (self.enter.t <= self.leave).then_some(self)
    }
}
