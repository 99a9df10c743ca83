//! Which of a target's meshes and sprites a light falls on.

/// What the renderer knows of a mesh or sprite when it picks the lights for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawnPart {
    /// Its render layers in 3D, or its light mask in 2D.
    pub layers: u32,
    /// Its absolute Z index in 2D, else 0.
    pub z: i32,
}

impl Default for DrawnPart {
    fn default() -> Self {
        DrawnPart { layers: 1, z: 0 }
    }
}

/// The parts that a light falls on. A mask of `None` passes every part, even one that is on no layer.
#[derive(Clone, Copy, Debug)]
pub struct LightFilter {
    pub layers: Option<u32>,
    /// Parts on none of these layers are lit even in its shadows.
    pub shadow_layers: Option<u32>,
    /// The light masks of the 2D occluders that stop it.
    pub occluder_layers: u32,
    pub z_min: i32,
    pub z_max: i32,
}

impl LightFilter {
    pub const ALL: LightFilter =
        LightFilter { layers: None, shadow_layers: None, occluder_layers: u32::MAX, z_min: i32::MIN, z_max: i32::MAX };

    /// One lit part is enough to give a target away.
    pub(super) fn lights_any(&self, parts: &[DrawnPart]) -> bool {
        parts.iter().any(|part| self.lights(part))
    }

    /// Whether its shadows fall on every part that it lights.
    pub(super) fn shades_all(&self, parts: &[DrawnPart]) -> bool {
        parts.iter().all(|part| !self.lights(part) || passes(self.shadow_layers, part))
    }

    fn lights(&self, part: &DrawnPart) -> bool {
        passes(self.layers, part) && (self.z_min..=self.z_max).contains(&part.z)
    }
}

fn passes(mask: Option<u32>, part: &DrawnPart) -> bool {
    mask.is_none_or(|mask| mask & part.layers != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_part_must_pass_both_the_mask_and_the_range() {
        let filter = LightFilter { layers: Some(2), z_min: 1, z_max: 3, ..LightFilter::ALL };
        let part = |layers, z| DrawnPart { layers, z };
        assert!(!filter.lights_any(&[part(2, 0), part(1, 3)]));
        assert!(filter.lights_any(&[part(2, 0), part(3, 3)]));
        assert!(LightFilter::ALL.lights_any(&[part(0, -9)]));
    }

    #[test]
    fn only_a_lit_part_can_escape_a_shadow() {
        let filter = LightFilter { layers: Some(3), shadow_layers: Some(1), ..LightFilter::ALL };
        let parts = |layers: [u32; 2]| layers.map(|layers| DrawnPart { layers, z: 0 });
        assert!(filter.shades_all(&parts([1, 4])));
        assert!(!filter.shades_all(&parts([1, 2])));
    }
}
