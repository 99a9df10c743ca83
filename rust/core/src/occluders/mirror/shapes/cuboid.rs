use glam::{Affine3A, Vec2, Vec3A, Vec3Swizzles};

use super::super::Edge;
use super::super::bounds::Line;
use super::super::cut::{Cut, Outline};
use super::Touch;

#[inline(always)]
pub(super) fn cast<const ANY: bool>(half: Vec3A, line: &Line, limit: f32) -> Option<Touch> {
    let reciprocal = line.reciprocal();
    let (a, b) = ((-half - line.from) * reciprocal, (half - line.from) * reciprocal);
    let entries = a.min(b);
    let (enter, leave) = (entries.max_element(), a.max(b).min_element());
    if !((enter <= leave) & (leave > 0.0) & (enter < limit)) {
        return None;
    }
    if ANY || enter < 0.0 {
        return Some(Touch::INSIDE);
    }
    let axis = entries.max_position();
    Some(Touch { t: enter, normal: Vec3A::AXES[axis] * -reciprocal[axis].signum() })
}

pub(super) fn section(half: Vec3A, cut: &mut Cut) -> bool {
    let mut inside = true;
    for axis in 0..3 {
        if cut.eye[axis].abs() > half[axis] {
            inside = false;
            let [out, u, v] = [0, 1, 2].map(|turn| Vec3A::AXES[(axis + turn) % 3] * half);
            let center = out * cut.eye[axis].signum();
            cut.corners([center + u + v, center + u - v, center - u - v, center - u + v]);
        }
    }
    inside
}

/// A box with one axis vertical, in world space.
pub struct Upright {
    /// Wound so that each side has the outside on its right.
    corners: [Vec2; 4],
    bottom: f32,
    top: f32,
}

impl Upright {
    pub(super) fn new(half: Vec3A, transform: &Affine3A) -> Option<Upright> {
        let rises = transform.matrix3.row(1).abs();
        let vertical = rises.max_position();
        let [up, u, v] = [0, 1, 2].map(|turn| (vertical + turn) % 3).map(|i| transform.matrix3.col(i) * half[i]);
        let lean = up.x.abs() + up.z.abs() + u.y.abs() + v.y.abs();
        let (u, v) = (u.xz(), v.xz());
        let winding = u.perp_dot(v);
        // Quarter turns leave a lean of a few parts in ten million.
        if lean > 1e-6 * (up.y.abs() + u.length() + v.length()) || winding == 0.0 {
            return None;
        }
        let (center, y, v) = (transform.translation.xz(), transform.translation.y, v * winding.signum());
        let corners = [center - u - v, center + u - v, center + u + v, center - u + v];
        Some(Upright { corners, bottom: y - up.y.abs(), top: y + up.y.abs() })
    }

    /// Adds the sides that face the eye. True if the eye is inside.
    #[inline]
    pub(in super::super) fn section(&self, height: f32, outline: &mut Outline) -> bool {
        if !((height >= self.bottom) & (height < self.top)) {
            return false;
        }
        // Which sides face the eye cannot be predicted, so all are written and only the count depends on it.
        let mut facing = [Edge { a: Vec2::ZERO, b: Vec2::ZERO }; 4];
        let (mut count, mut inside) = (0, true);
        for i in 0..4 {
            let (a, b) = (self.corners[i], self.corners[(i + 1) % 4]);
            let side = (b - a).perp_dot(outline.eye - a);
            facing[count % 4] = Edge { a, b };
            count += usize::from(side < 0.0);
            inside &= side >= 0.0;
        }
        let len = outline.edges.len();
        outline.edges.extend_from_slice(&facing[..2]);
        outline.edges.truncate(len + count);
        inside
    }
}
