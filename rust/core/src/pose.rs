use glam::Vec3;

/// Where an eye is and which way it looks. `forward` and `up` are unit vectors at right angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub origin: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Pose { origin: Vec3::ZERO, forward: Vec3::NEG_Z, up: Vec3::Y }
    }
}

impl Pose {
    /// Removes scale and shear from the axes. `None` if a value is not finite or an axis has collapsed.
    #[inline]
    pub fn new(origin: Vec3, forward: Vec3, up: Vec3) -> Option<Pose> {
        if !origin.is_finite() {
            return None;
        }
        let error = (forward.length_squared() - 1.0).abs() + (up.length_squared() - 1.0).abs() + forward.dot(up).abs();
        if error < 2e-6 {
            return Some(Pose { origin, forward, up });
        }
        let forward = forward.try_normalize()?;
        let up = up.reject_from_normalized(forward).try_normalize()?;
        Some(Pose { origin, forward, up })
    }

    #[inline]
    pub fn right(&self) -> Vec3 {
        self.forward.cross(self.up)
    }
}
