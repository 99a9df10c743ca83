use glam::{Affine3A, Vec3A};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const EMPTY: Bounds = Bounds { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(center: Vec3A, half: Vec3A) -> Bounds {
        Bounds { min: center - half, max: center + half }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, |all, point| all.union(Bounds { min: point, max: point }))
    }

    pub fn center(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    pub fn half(self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    /// False if it is empty, or so large that its area would overflow.
    pub fn is_usable(self) -> bool {
        let limit = Vec3A::splat(1e15);
        (self.min.cmple(self.max) & self.min.cmpgt(-limit) & self.max.cmplt(limit)).all()
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, other: Bounds) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }

    /// Half the surface, which is in proportion to the chance that a ray meets it.
    pub fn area(self) -> f32 {
        let size = self.max - self.min;
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }

    /// Grown by `share` of its mean size, and always by enough that rounding cannot lose a hit at its border.
    pub fn loosened(self, share: f32) -> Bounds {
        let rounding = self.min.abs().max(self.max.abs()) * 1e-6 + 1e-5;
        let margin = rounding + (self.max - self.min).element_sum() * (share / 3.0);
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    pub fn transformed(self, transform: &Affine3A) -> Bounds {
        Bounds::around(transform.transform_point3a(self.center()), transform.matrix3.abs() * self.half())
    }
}

/// The points `from + t * delta`. An affine transform keeps `t`, so hits found in different spaces compare.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub from: Vec3A,
    pub delta: Vec3A,
}

impl Line {
    #[inline]
    pub fn transformed(&self, transform: &Affine3A) -> Line {
        Line { from: transform.transform_point3a(self.from), delta: transform.transform_vector3a(self.delta) }
    }

    /// One over `delta`, kept finite so that a line along a box's face gives no NaN.
    #[inline]
    pub fn reciprocal(&self) -> Vec3A {
        let tiny = Vec3A::splat(1e-20);
        Vec3A::select(self.delta.abs().cmplt(tiny), tiny, self.delta).recip()
    }
}
