//! Reads from a clip's tracks where the feet of its skeleton are.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, Skeleton3D};
use godot::prelude::*;
use stealth_core::host::animation;

use crate::engine::convert::from_vector3;

const SAMPLES: i32 = 60;

/// The tracks that move and turn each bone.
type Tracks = Vec<[Option<i32>; 2]>;

fn skeleton_and_tracks(mixer: &Gd<AnimationMixer>, clip: &Gd<Animation>) -> Option<(Gd<Skeleton3D>, Tracks)> {
    let root = mixer.get_node_or_null(&mixer.get_root_node())?;
    let mut found: Option<(Gd<Skeleton3D>, Tracks)> = None;
    for track in (0..clip.get_track_count()).filter(|track| clip.track_get_key_count(*track) > 0) {
        let kind =
            [TrackType::POSITION_3D, TrackType::ROTATION_3D].iter().position(|it| *it == clip.track_get_type(track));
        let path = clip.track_get_path(track).to_string();
        let Some((kind, (node, bone))) = kind.zip(path.split_once(':')) else { continue };
        let Some(skeleton) = root.try_get_node_as::<Skeleton3D>(node) else { continue };
        let bones = || vec![[None; 2]; skeleton.get_bone_count() as usize];
        let (first, tracks) = found.get_or_insert_with(|| (skeleton.clone(), bones()));
        if let Some(own) = tracks.get_mut(skeleton.find_bone(bone) as usize).filter(|_| *first == skeleton) {
            own[kind] = Some(track);
        }
    }
    found
}

/// The bones that are named as feet, or else the two that are lowest at rest. Helpers that no leg carries do not count.
fn feet(skeleton: &Gd<Skeleton3D>) -> Vec<i32> {
    let depth = |bone: i32| lineage(skeleton, bone).count();
    let mut bones: Vec<i32> = (0..skeleton.get_bone_count()).filter(|bone| depth(*bone) > 3).collect();
    let is_foot = |bone: &i32| skeleton.get_bone_name(*bone).to_string().to_lowercase().contains("foot");
    if bones.iter().any(is_foot) {
        return bones.into_iter().filter(is_foot).collect();
    }
    let height = |bone: &i32| (skeleton.get_global_transform() * skeleton.get_bone_global_rest(*bone)).origin.y;
    bones.sort_by(|a, b| height(a).total_cmp(&height(b)));
    bones.into_iter().take(2).collect()
}

fn lineage(skeleton: &Gd<Skeleton3D>, bone: i32) -> impl Iterator<Item = i32> {
    std::iter::successors(Some(bone), |bone| Some(skeleton.get_bone_parent(*bone)).filter(|parent| *parent >= 0))
}

pub(super) fn ground_speed(mixer: &Gd<AnimationMixer>, clip: &Gd<Animation>) -> Option<f32> {
    let (skeleton, tracks) = skeleton_and_tracks(mixer, clip).filter(|(skeleton, _)| skeleton.is_inside_tree())?;
    let (feet, step) = (feet(&skeleton), clip.get_length() / SAMPLES as f32);
    let place = |foot: i32, time: f64| {
        let own = lineage(&skeleton, foot).fold(Vector3::ZERO, |point, bone| {
            let (rest, [moves, turns]) = (skeleton.get_bone_rest(bone), tracks[bone as usize]);
            let origin = moves.map(|track| clip.position_track_interpolate(track, time) * skeleton.get_motion_scale());
            let turn = turns.map(|track| clip.rotation_track_interpolate(track, time));
            // Keys that were rounded or compressed are only nearly of unit length.
            let turn = turn.filter(|it| it.is_finite() && it.length() > 0.5).map(|it| it.normalized());
            let basis = turn.map(|turn| Basis::from_quaternion(turn) * Basis::from_scale(rest.basis.get_scale()));
            basis.unwrap_or(rest.basis) * point + origin.unwrap_or(rest.origin)
        });
        from_vector3(skeleton.get_global_basis() * own)
    };
    let at = |sample: i32| feet.iter().map(|foot| place(*foot, (sample as f32 * step).into())).collect();
    animation::ground_speed(&(0..=SAMPLES).map(at).collect::<Vec<_>>(), step)
}
