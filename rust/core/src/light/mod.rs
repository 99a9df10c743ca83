//! How well lit a target is, by the formulas of Godot's renderers.

pub(crate) mod filter;
mod pattern;
pub(crate) mod samples;
pub(crate) mod shadow_polygons;
pub(crate) mod units;
pub(crate) mod usage;

use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::occluders::{Filter, Occluders, Ray};
use crate::target::EVIDENCE_SIZE;
use crate::{Id, Scale, Target};
use filter::{DrawnPart, LightFilter};
pub use pattern::Pattern;

/// Light is averaged over this many sight points, so that it does not jump at a shadow's edge.
const SAMPLES: usize = 3;
/// Less than this is not worth a ray.
const FAINTEST: f32 = 0.002;
/// How many metres away the sun's shadows may be cast from.
const SKY_DISTANCE: f32 = 200.0;
/// A collider that holds a light, and ends within this many metres of it, is its lamp and casts no shadow.
const LAMP_SIZE: f32 = 0.75;
const GAMMA: f32 = 2.2;

/// Where a light shines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Beam {
    /// All round, falling with distance to the power `attenuation`, and to nothing at `range`.
    Omni { position: Vec3, range: f32, attenuation: f32 },
    /// The same within `half_angle` radians of `direction`. A higher `edge` makes it fade sooner toward the rim.
    Spot { position: Vec3, range: f32, attenuation: f32, direction: Vec3, half_angle: f32, edge: f32 },
    /// Evenly, along `direction`.
    Directional { direction: Vec3 },
    /// A picture laid on the plane. `to_pattern` takes world points to the unit square in X and Z.
    Pictured { position: Vec3, to_pattern: Affine3A, pattern: Arc<Pattern> },
}

/// A source of light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Light {
    pub beam: Beam,
    /// Its colour's luminance times its energy. Below 0 it darkens.
    pub power: f32,
    /// The share of it that an obstacle takes away: 0 if it casts no shadows.
    pub shadow: f32,
    pub(crate) filter: LightFilter,
    /// The share of the light before it that it replaces, where its picture is opaque. At 0 it only adds.
    pub(crate) opacity: f32,
}

/// A point of a target that light falls on.
struct Receiver<'a> {
    point: Vec3,
    /// The collider of evidence, which does not shade its own surface.
    own: Id,
    target: Id,
    parts: &'a [DrawnPart],
}

/// The brightness of a colour to the eye.
pub fn luminance(red: f32, green: f32, blue: f32) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

impl Light {
    pub fn new(beam: Beam, power: f32, shadow: f32) -> Light {
        Light { beam, power, shadow, filter: LightFilter::ALL, opacity: 0.0 }
    }

    /// The corners of a box outside which it changes nothing, if there is one.
    fn bounds(&self) -> Option<(Vec3, Vec3)> {
        match &self.beam {
            Beam::Omni { position, range, .. } | Beam::Spot { position, range, .. } if self.opacity == 0.0 => {
                Some((*position - *range, *position + *range))
            }
            Beam::Pictured { to_pattern, .. } if to_pattern.y_axis.xz() == Vec2::ZERO => {
                let [x, z, origin] = [to_pattern.x_axis, to_pattern.z_axis, to_pattern.translation].map(|it| it.xz());
                let to_plane = Affine2::from_cols(x, z, origin).inverse();
                let centre = to_plane.transform_point2(Vec2::splat(0.5));
                // A little more than half, for rounding.
                let half = (to_plane.x_axis.abs() + to_plane.y_axis.abs()) * 0.51;
                let corner = |at: Vec2, y: f32| Vec3::new(at.x, y, at.y);
                (centre.is_finite() && half.is_finite())
                    .then(|| (corner(centre - half, f32::MIN), corner(centre + half, f32::MAX)))
            }
            _ => None,
        }
    }

    /// The light at the receiver, given the `sum` of the lights before this one.
    fn added_to(&self, sum: f32, at: &Receiver, filter: Filter, metre: f32, occluders: &mut dyn Occluders) -> f32 {
        let (reaching, replaced) = (self.unshadowed(at.point), self.replaced(at.point));
        let counts = (reaching.abs() >= FAINTEST || replaced.abs() >= FAINTEST) && self.filter.lights_any(at.parts);
        if !counts {
            return sum;
        }
        let shadowed = self.shadow > 0.0
            && self.filter.shades_all(at.parts)
            && self.is_shadowed(at.point, at.own, filter, metre, occluders);
        sum + (reaching - sum * replaced) * if shadowed { 1.0 - self.shadow } else { 1.0 }
    }

    /// What reaches the point when nothing is in the way.
    fn unshadowed(&self, point: Vec3) -> f32 {
        let by_distance = |distance: f32, range: f32, attenuation: f32| match distance < range {
            true => (1.0 - (distance / range).powi(4)).powi(2) * distance.max(1e-4).powf(-attenuation),
            false => 0.0,
        };
        self.power
            * match &self.beam {
                Beam::Omni { position, range, attenuation } => {
                    by_distance(point.distance(*position), *range, *attenuation)
                }
                Beam::Spot { position, range, attenuation, direction, half_angle, edge } => {
                    let cos = (point - *position).try_normalize().map_or(1.0, |toward| toward.dot(*direction));
                    let rim = ((1.0 - cos) / (1.0 - half_angle.cos())).clamp(1e-4, 1.0);
                    by_distance(point.distance(*position), *range, *attenuation) * (1.0 - rim.powf(edge.recip()))
                }
                Beam::Directional { .. } => 1.0,
                Beam::Pictured { to_pattern, pattern, .. } => pattern.at(to_pattern.transform_point3(point).xz()),
            }
    }

    /// The share of earlier light that it replaces at the point, when nothing is in the way.
    fn replaced(&self, point: Vec3) -> f32 {
        match &self.beam {
            Beam::Pictured { to_pattern, pattern, .. } if self.opacity != 0.0 => {
                self.opacity * pattern.texel(to_pattern.transform_point3(point).xz()).y
            }
            _ => self.opacity,
        }
    }

    fn is_shadowed(&self, point: Vec3, own: Id, filter: Filter, metre: f32, occluders: &mut dyn Occluders) -> bool {
        let source = match self.beam {
            Beam::Omni { position, .. } | Beam::Spot { position, .. } | Beam::Pictured { position, .. } => position,
            Beam::Directional { direction } => point - direction * SKY_DISTANCE * metre,
        };
        let surface = own.some().and_then(|own| {
            let outside = point.move_towards(source, EVIDENCE_SIZE * metre);
            occluders.cast(&Ray { from: outside, to: point, filter }).filter(|hit| hit.collider == own)
        });
        let point = surface.map_or(point, |hit| hit.position);
        // Both ends are drawn in, for a point on the floor and a light on a wall's surface.
        let (from, to) = (point.move_towards(source, 0.02 * metre), source.move_towards(point, 0.02 * metre));
        let Some(hit) = occluders.cast(&Ray { from, to, filter }) else { return false };
        let is_lamp = hit.position.distance(source) < LAMP_SIZE * metre
            && occluders
                .cast(&Ray { from: source, to, filter })
                .is_some_and(|around| around.normal == Vec3::ZERO && around.collider == hit.collider);
        !is_lamp
    }
}

/// The lights of a scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lighting {
    pub lights: Vec<Light>,
    /// The light that is everywhere.
    pub ambient: f32,
    /// The layers that cast shadows.
    pub mask: u32,
    /// Whether rays are cast at 2D light occluders, on each light's own mask, and name the target as their viewer.
    pub(crate) uses_occluders: bool,
}

impl Lighting {
    /// How bright the target looks, from 0 to 1. In 3D, light adds up linearly and is then encoded for the eye, as on
    /// a screen; a flat world's is in those terms already.
    pub fn level(&self, target: &Target, scale: &Scale, occluders: &mut dyn Occluders) -> f32 {
        let level_at = |point: Vec3| {
            let receiver =
                Receiver { point, own: target.collider, target: target.id(), parts: &[DrawnPart::default()] };
            let add = |sum, light: &Light| {
                light.added_to(sum, &receiver, self.filter(light, &receiver), scale.metre, occluders)
            };
            brightness(self.lights.iter().fold(self.ambient, add), scale)
        };
        sample_points(target).map(level_at).sum::<f32>() / sample_points(target).len() as f32
    }

    fn filter(&self, light: &Light, receiver: &Receiver) -> Filter {
        match self.uses_occluders {
            true => Filter { mask: light.filter.occluder_layers, viewer: receiver.target, areas: false },
            false => Filter { mask: self.mask, ..Filter::default() },
        }
    }
}

fn sample_points(target: &Target) -> impl ExactSizeIterator<Item = Vec3> {
    (0..target.points.len().clamp(1, SAMPLES)).map(|at| target.points.get(at).copied().unwrap_or(target.origin))
}

/// How bright a sum of light looks, from 0 to 1.
fn brightness(sum: f32, scale: &Scale) -> f32 {
    let sum = if sum > 0.0 { sum.min(1.0) } else { 0.0 };
    if scale.is_flat { sum } else { sum.powf(GAMMA.recip()) }
}
