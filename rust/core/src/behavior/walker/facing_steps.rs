//! Facing in a few fixed directions, as on a grid.

use std::f32::consts::TAU;

use glam::Vec3;

use super::WalkSettings;

/// Radians past the border between two directions for which it keeps to the last, so that it does not flicker.
const STICKINESS: f32 = 0.02;

impl WalkSettings {
    /// The direction that is shown for a facing, given the one that was shown last.
    pub fn snap(&self, facing: Vec3, last: Vec3) -> Vec3 {
        if self.facing_steps == 0 {
            return facing;
        }
        let step = TAU / f32::from(self.facing_steps);
        let nearest = |way: Vec3| {
            let angle = self.first_step + ((way.z.atan2(way.x) - self.first_step) / step).round() * step;
            Vec3::new(angle.cos(), 0.0, angle.sin()).map(|part| if part.abs() < 1e-6 { 0.0 } else { part })
        };
        let kept = nearest(last);
        if last != Vec3::ZERO && kept.dot(facing) >= (0.5 * step + STICKINESS).cos() { kept } else { nearest(facing) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(degrees: f32) -> Vec3 {
        Vec3::new(degrees.to_radians().cos(), 0.0, degrees.to_radians().sin())
    }

    #[test]
    fn a_facing_on_the_border_keeps_to_the_last_direction() {
        let four = WalkSettings { facing_steps: 4, ..WalkSettings::default() };
        assert_eq!(four.snap(at(45.5), Vec3::X), Vec3::X);
        assert_eq!(four.snap(at(44.5), Vec3::Z), Vec3::Z);
        assert_eq!(four.snap(at(48.0), Vec3::X), Vec3::Z);
        assert_eq!(four.snap(at(-170.0), Vec3::ZERO), Vec3::NEG_X);
    }

    #[test]
    fn steps_are_counted_from_the_first() {
        let diagonal = WalkSettings { facing_steps: 4, first_step: TAU / 8.0, ..WalkSettings::default() };
        assert!(diagonal.snap(at(100.0), Vec3::ZERO).abs_diff_eq(at(135.0), 1e-5));
    }
}
