//! The level as sound meets it: its paths, and what each collider takes.

use std::marker::PhantomData;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use stealth_core::behavior::Corner;
use stealth_core::hearing::Paths;
use stealth_core::host::Ground;
use stealth_core::{Id, Vec3};

use crate::engine::convert::object_of;
use crate::engine::navigation::{Map, Navigator};
use crate::engine::report;

/// Gives copies of navigation maps.
pub trait MapCopies {
    fn ground(&mut self, map: Rid) -> Option<Ground<'_>>;
}

/// The colliders that have a sound loss of their own.
pub struct SoundLosses {
    /// The colliders of doors, each with its door and that door's loss.
    pub doors: FxHashMap<Id, (Id, f32)>,
    /// Whether a collider with the metadata has been met.
    has_marked: bool,
    /// The colliders whose metadata has been reported as wrong.
    warned: FxHashSet<Id>,
    metadata: StringName,
}

impl Default for SoundLosses {
    fn default() -> Self {
        let metadata = "stealth_sound_loss".into();
        SoundLosses { doors: FxHashMap::default(), has_marked: false, warned: FxHashSet::default(), metadata }
    }
}

impl SoundLosses {
    /// Takes note of colliders that have entered the tree.
    pub fn note(&mut self, colliders: impl Iterator<Item = Id>) {
        let mut nodes = colliders.filter_map(object_of::<Object>);
        self.has_marked = self.has_marked || nodes.any(|node| node.has_meta(&self.metadata));
    }

    fn marked(&mut self, collider: Id) -> Option<f32> {
        let node = object_of::<Node>(collider).filter(|node| node.has_meta(&self.metadata))?;
        let value = node.get_meta(&self.metadata);
        let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
        let loss = is_number.then(|| value.try_to_relaxed::<f64>().ok()).flatten().filter(|loss| !loss.is_nan());
        self.has_marked = true;
        if !loss.is_some_and(|loss| (0.0..=1.0).contains(&loss)) && self.warned.insert(collider) {
            let (given, used) = loss.map_or(("no number".into(), "Ignoring it".into()), |loss| {
                (loss.to_string(), format!("Using {}", loss.clamp(0.0, 1.0)))
            });
            report::warn(
                &node,
                format_args!("its metadata stealth_sound_loss is {given}, but must be from 0 to 1. {used}."),
            );
        }
        loss.map(|loss| loss.clamp(0.0, 1.0) as f32)
    }
}

pub(super) struct SoundLevel<'a, D> {
    pub member: Option<Gd<Node>>,
    pub losses: &'a mut SoundLosses,
    pub copies: &'a mut dyn MapCopies,
    /// Made for the first path, with its buffer.
    pub query: Option<(Map, Vec<Corner>)>,
    pub count: usize,
    pub dim: PhantomData<D>,
}

impl<D: Navigator> Paths for SoundLevel<'_, D> {
    fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>) {
        self.count += 1;
        self.query = self.query.take().or_else(|| Some((D::map_of(self.member.as_ref()?)?, Vec::new())));
        if let Some((map, path)) = self.query.as_mut().filter(|(map, _)| D::map_version(map) > 0) {
            D::find_path(map, u32::MAX, from, to, path);
            corners.extend(path.drain(..).map(|corner| corner.position));
        }
    }

    fn sound_loss(&mut self, collider: Id) -> Option<f32> {
        self.losses.marked(collider).or_else(|| Some(self.losses.doors.get(&collider)?.1))
    }

    fn has_sound_losses(&self) -> bool {
        self.losses.has_marked || !self.losses.doors.is_empty()
    }

    fn whole_of(&self, collider: Id) -> Id {
        self.losses.doors.get(&collider).map_or(collider, |(door, _)| *door)
    }

    fn ground(&mut self) -> Option<Ground<'_>> {
        self.copies.ground(D::world_map(self.member.as_ref()?)?)
    }
}
