//! What a camera shows.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

/// The planes round a camera's view, facing inward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum([Vec4; 6]);

impl Frustum {
    /// `to_clip` takes the world into a space in which what is shown lies from -1 to 1 on each axis.
    pub fn new(to_clip: Mat4) -> Frustum {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        Frustum([w + x, w - x, w + y, w - y, w + z, w - z])
    }

    /// False only if no part of the box is shown. A broken camera shows everything.
    #[inline]
    pub fn may_show(&self, min: Vec3, max: Vec3) -> bool {
        let (centre, half) = (min.midpoint(max).extend(1.0), (max - min) * 0.5);
        !self.0.iter().any(|plane| plane.dot(centre) + plane.xyz().abs().dot(half) < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks along -Z over a quarter turn, from 1 to 100 units.
    fn camera() -> Frustum {
        let (depth, offset) = (-101.0 / 99.0, -200.0 / 99.0);
        Frustum::new(Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, depth, -1.0), Vec4::Z * offset))
    }

    #[test]
    fn a_box_is_shown_while_any_of_it_is_in_view() {
        let shows = |x, z| camera().may_show(Vec3::new(x, 0.0, z) - 1.0, Vec3::new(x, 0.0, z) + 1.0);
        assert_eq!([shows(0.0, -10.0), shows(11.9, -10.0), shows(0.0, -100.9), shows(0.0, -0.1)], [true; 4]);
        assert_eq!([shows(12.1, -10.0), shows(-12.1, -10.0), shows(0.0, -101.1), shows(0.0, 0.1)], [false; 4]);
    }

    #[test]
    fn a_broken_camera_shows_everything() {
        assert!(Frustum::new(Mat4::NAN).may_show(Vec3::ZERO, Vec3::ONE));
    }
}
