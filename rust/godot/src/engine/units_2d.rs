//! The measures of 2D worlds: how long a metre is, and how the ground lies on the canvas.
//!
//! They are outside the server's lock, since nodes take their defaults from them on any thread.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use godot::prelude::*;

pub const DEFAULT_METRE: f32 = 32.0;

static METRE: AtomicU32 = AtomicU32::new(DEFAULT_METRE.to_bits());
static GROUND_SCALE: [AtomicU32; 2] = [const { AtomicU32::new(1f32.to_bits()) }; 2];

/// Pixels in a metre.
#[inline]
pub fn metre() -> f32 {
    f32::from_bits(METRE.load(Relaxed))
}

pub fn set_metre(pixels: f32) {
    METRE.store(pixels.to_bits(), Relaxed);
}

/// The pixels of the canvas that one pixel of ground takes, along each axis.
#[inline]
pub fn ground_scale() -> Vector2 {
    Vector2::new(f32::from_bits(GROUND_SCALE[0].load(Relaxed)), f32::from_bits(GROUND_SCALE[1].load(Relaxed)))
}

pub fn set_ground_scale(scale: Vector2) {
    GROUND_SCALE.iter().zip(scale.to_array()).for_each(|(axis, value)| axis.store(value.to_bits(), Relaxed));
}

/// Whether the ground is seen at a slant.
#[inline]
pub fn is_isometric() -> bool {
    let scale = ground_scale();
    scale.x != scale.y
}
