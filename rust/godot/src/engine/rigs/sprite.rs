//! Sprites with a clip for each of two, four or eight directions.

use godot::classes::{AnimatedSprite2D, SpriteFrames};
use godot::prelude::*;
use stealth_core::host::animation::sprite_direction;

use super::Showing;
use crate::engine::convert::{from_pixels, to_vector2};

/// Clockwise on the screen.
const ENDINGS: [&str; 8] = ["_right", "_down_right", "_down", "_down_left", "_left", "_up_left", "_up", "_up_right"];

fn named(frames: &Gd<SpriteFrames>, clip: &StringName, ending: &str) -> Option<StringName> {
    Some(StringName::from(&format!("{clip}{ending}"))).filter(|name| frames.has_animation(name))
}

pub(super) fn has_clip(sprite: &Gd<AnimatedSprite2D>, clip: &StringName) -> bool {
    let has = |frames: Gd<SpriteFrames>| ENDINGS.iter().chain(&[""]).any(|it| named(&frames, clip, it).is_some());
    !clip.is_empty() && sprite.get_sprite_frames().is_some_and(has)
}

/// The animation that is nearest to a direction, and whether it must be mirrored. One with no ending faces right.
fn nearest(frames: &Gd<SpriteFrames>, clip: &StringName, facing: Vector2) -> Option<(StringName, bool)> {
    let drawn = ENDINGS.iter().zip(0..).chain([(&"", 0)]).filter_map(|(ending, at)| {
        Some((named(frames, clip, ending)?, Vector2::from_angle(at as f32 * std::f32::consts::FRAC_PI_4)))
    });
    // Of two that are as near, one that is drawn for the direction beats one that is mirrored.
    let both = drawn.flat_map(|(name, way)| {
        [(name.clone(), false, way.dot(facing)), (name, true, way.dot(Vector2::new(-facing.x, facing.y)) - 1e-3)]
    });
    both.max_by(|a, b| a.2.total_cmp(&b.2)).map(|(name, is_mirrored, _)| (name, is_mirrored))
}

/// `direction` counts sixteenths of a turn, whose middles lie clear of every border between two clips.
pub(super) fn show(sprite: &mut Gd<AnimatedSprite2D>, showing: &Showing, direction: &mut usize) {
    const COUNT: usize = 16;
    let half = std::f32::consts::PI / COUNT as f32;
    sprite.set_speed_scale(showing.playback);
    // A sprite that turns with its guard always faces its own right.
    let own = sprite.get_global_transform().basis_xform_inv(to_vector2(showing.facing));
    let before = std::mem::replace(direction, sprite_direction(from_pixels(own.rotated(-half)), COUNT, *direction));
    let has_ended = showing.repeats && !sprite.is_playing();
    let clip = showing.clip.as_ref().filter(|_| showing.is_new || has_ended || before != *direction && showing.repeats);
    let facing = Vector2::from_angle((2 * *direction + 1) as f32 * half);
    let Some((name, is_mirrored)) = clip.and_then(|clip| nearest(&sprite.get_sprite_frames()?, clip, facing)) else {
        return;
    };
    let (frame, progress) = (sprite.get_frame(), sprite.get_frame_progress());
    sprite.set_flip_h(is_mirrored);
    sprite.play_ex().name(&name).done();
    if !showing.is_new && !has_ended && sprite.is_instance_valid() {
        sprite.set_frame_and_progress(frame, progress);
    }
}
