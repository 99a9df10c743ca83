//! A point that is dragged to change a distance or an angle.

use godot::prelude::*;
use stealth_core::Vec3;

use super::subject::Dial;
use crate::editor::base::undo::{self, Change};

/// The line that a handle moves on.
#[derive(Clone, Copy)]
pub enum Track {
    /// From the origin along a unit vector, in `steps` to a unit of length.
    Distance { direction: Vec3, steps: f64 },
    /// From `ahead` round toward `side`, to half the angle, which is at most `widest` degrees.
    Angle { ahead: Vec3, side: Vec3, radius: f32, widest: u16 },
}

#[derive(Clone)]
pub struct Handle {
    pub dial: Dial,
    pub origin: Vec3,
    pub track: Track,
}

impl Handle {
    pub fn position(&self) -> Vec3 {
        self.position_at(self.dial.value)
    }

    pub fn value(&self) -> Variant {
        self.object().map(|object| object.get(self.dial.property)).unwrap_or_default()
    }

    /// Sets the value whose handle lies nearest to the pointer's unit ray.
    pub fn drag(&self, from: Vec3, ray: Vec3) {
        let across = |vector: Vec3| vector.reject_from_normalized(ray);
        let value = match self.track {
            Track::Distance { direction, steps } => {
                let seen = across(direction);
                // Seen end on, the pointer says nothing about the distance.
                let distance =
                    (seen.length_squared() > 1e-6).then(|| (from - self.origin).dot(seen) / seen.length_squared());
                distance.map(|distance| (f64::from(distance.max(0.0)) * steps).round() / steps)
            }
            Track::Angle { widest, .. } => {
                let miss = |angle: &u16| across(self.position_at(f32::from(*angle)) - from).length_squared();
                (0..=widest).min_by(|a, b| miss(a).total_cmp(&miss(b))).map(|angle| f64::from(angle.max(1)))
            }
        };
        if let (Some(mut object), Some(value)) = (self.object(), value) {
            object.set(self.dial.property, &value.to_variant());
        }
    }

    /// Ends a drag that began at the value `before`: as one undo step in the scene of `node`, or by putting it back.
    pub fn release(&self, node: &Gd<Node>, before: Variant, cancel: bool) {
        let (Some(mut object), after) = (self.object(), self.value()) else { return };
        if cancel {
            object.set(self.dial.property, &before);
        } else if after != before {
            let change = Change { object, property: self.dial.property.into(), before, after };
            undo::change(&format!("Change {}", self.name()), node, &[change]);
        }
    }

    pub fn name(&self) -> GString {
        GString::from(self.dial.property).capitalize()
    }

    fn object(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.dial.object).ok()
    }

    fn position_at(&self, value: f32) -> Vec3 {
        match self.track {
            Track::Distance { direction, .. } => self.origin + direction * value,
            Track::Angle { ahead, side, radius, widest } => {
                self.origin + turned(ahead, side, value.min(f32::from(widest)) / 2.0) * radius
            }
        }
    }
}

/// `ahead`, turned by `degrees` toward `side`.
pub fn turned(ahead: Vec3, side: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    ahead * cos + side * sin
}
