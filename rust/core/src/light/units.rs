//! Physical light units, as the energy that looks as bright without them.

use std::f32::consts::PI;

use super::Beam;

/// The share of a scene's luminance, in nits, that a camera shows as white light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure(pub f32);

impl Exposure {
    /// From an f-number, the reciprocal of the shutter's time in seconds, and an ISO sensitivity.
    pub fn of_camera(aperture: f32, shutter_speed: f32, sensitivity: f32) -> Exposure {
        Exposure(sensitivity / (120.0 * aperture * aperture * shutter_speed))
    }

    /// For a camera of which only the sensitivity can be set: f/16 at a hundredth of a second.
    pub fn of_sensitivity(sensitivity: f32) -> Exposure {
        Exposure::of_camera(16.0, 100.0, sensitivity)
    }

    /// The energy of a light whose `intensity` is in lux if it is directional, and else in lumens.
    pub fn energy(self, beam: &Beam, intensity: f32) -> f32 {
        // Godot spreads a spot's lumens over the same solid angle however wide it is.
        let steradians = match beam {
            Beam::Omni { .. } => 4.0 * PI,
            Beam::Spot { .. } => PI,
            Beam::Directional { .. } | Beam::Pictured { .. } => 1.0,
        };
        self.0 * intensity / (steradians * PI)
    }
}
