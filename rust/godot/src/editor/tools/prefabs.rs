//! The tools that add instances of scenes.

use godot::classes::packed_scene::GenEditState;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::level::{Bounds, Scatter};

use crate::editor::base::convert::to_transform3;
use crate::editor::base::parts::{bounds, surfaces};
use crate::editor::base::tree::{all_nodes, cast, edited_scene_of, level_of, scene_files, space_of};
use crate::editor::base::{Report, selection, undo};

/// A scene that has been found fit to be placed under some parent.
#[derive(Clone)]
pub struct Prefab {
    scene: Gd<PackedScene>,
    pub bounds: Bounds,
}

impl Prefab {
    pub fn new(scene: Gd<PackedScene>, parent: &Gd<Node>) -> Result<Prefab, String> {
        if !selection::is_saved(parent) {
            return Err(format!("{}: not saved with this scene, so nothing can be added to it.", parent.get_name()));
        }
        let name = Some(scene.get_path()).filter(|path| !path.is_empty()).unwrap_or_else(|| "The scene".into());
        let sample = scene.can_instantiate().then(|| scene.instantiate()).flatten();
        let sample = sample.ok_or_else(|| format!("{name} is empty or broken. Open it to see why."))?;
        let open = edited_scene_of(parent).map(|open| open.get_scene_file_path()).filter(|path| !path.is_empty());
        let is_cyclic = all_nodes(&sample).iter().flat_map(scene_files).any(|file| Some(file) == open);
        let bounds = cast::<Node3D>(&sample).and_then(|root| bounds(&root));
        sample.free();
        match bounds {
            _ if is_cyclic => Err(format!("{name} holds the open scene, which cannot hold itself. Pick another.")),
            Some(bounds) => Ok(Prefab { scene, bounds }),
            None => Err(format!("{name} needs a 3D node with a scale above zero as its root. Pick another.")),
        }
    }

    /// Adds an instance at a transform in the level, as one undo step.
    pub fn place(&self, parent: &Gd<Node>, transform: Affine3A) -> Option<Gd<Node>> {
        let node = self.instance(parent, transform)?;
        undo::add("Place Prefab", parent, std::slice::from_ref(&node), &[]);
        node.is_instance_valid().then_some(node)
    }

    fn instance(&self, parent: &Gd<Node>, transform: Affine3A) -> Option<Gd<Node>> {
        // With its edit state, an instance saves only what differs from its scene.
        let state = if edited_scene_of(parent).is_some() { GenEditState::INSTANCE } else { GenEditState::DISABLED };
        let node = self.scene.instantiate_ex().edit_state(state).done()?;
        let own = Some(space_of(parent).inverse() * transform).filter(Affine3A::is_finite).unwrap_or(transform);
        cast::<Node3D>(&node)?.set_transform(to_transform3(own));
        Some(node)
    }
}

/// Stands an instance on the first surface along a ray.
pub fn place_on_ray(
    scene: Gd<PackedScene>,
    parent: &Gd<Node>,
    (from, direction): (Vec3, Vec3),
    to_slope: bool,
) -> Result<Option<Gd<Node>>, String> {
    let prefab = Prefab::new(scene, parent)?;
    let Some(unit) = direction.try_normalize().filter(|_| from.is_finite()) else {
        return Err(format!("from {from} and direction {direction} must be finite, and the direction not zero."));
    };
    let strike = surfaces(&level_of(parent), &[]).cast(from, unit, f32::MAX);
    let strike = strike.ok_or_else(|| format!("the ray from {from} meets no collider or mesh. Aim it at one."))?;
    let bounds = prefab.bounds.standing_on(from + unit * strike.distance, strike.normal, to_slope);
    Ok(prefab.place(parent, bounds.transform))
}

/// Scatters instances under `parent`, as one undo step. With a `group` they go into a new node of that name.
pub fn scatter(
    scenes: Vec<Gd<PackedScene>>,
    parent: &Gd<Node>,
    settings: &Scatter,
    group: Option<&str>,
) -> (Vec<Gd<Node>>, Report) {
    let prefabs: Vec<Prefab> = match scenes.into_iter().map(|scene| Prefab::new(scene, parent)).collect() {
        Ok(prefabs) => prefabs,
        Err(reason) => return (Vec::new(), Report::refusal(reason)),
    };
    if prefabs.is_empty() {
        return (Vec::new(), Report::refusal("Scatter needs at least 1 scene, and got 0. Pick some."));
    }
    let kinds: Vec<Bounds> = prefabs.iter().map(|prefab| prefab.bounds).collect();
    let placements = settings.run(&kinds, &mut surfaces(&level_of(parent), &[]));
    let mut nodes: Vec<_> =
        placements.iter().filter_map(|it| prefabs[it.kind].instance(parent, it.transform)).collect();

    let mut report = Report { count: nodes.len(), notes: Vec::new() };
    if nodes.len() < settings.count {
        let (placed, count) = (nodes.len(), settings.count);
        report.notes.push(format!(
            "Only {placed} of {count} found a free surface in the area. Lower the spacing or choose a larger area."
        ));
    }
    match group {
        _ if nodes.is_empty() => {}
        None => undo::add("Scatter", parent, &nodes, &[]),
        Some(name) => {
            let mut holder = Node3D::new_alloc();
            holder.set_name(name);
            nodes.iter().for_each(|node| holder.add_child_ex(node).force_readable_name(true).done());
            undo::add("Scatter", parent, &[holder.upcast()], &nodes);
        }
    }
    nodes.retain(Gd::is_instance_valid);
    (nodes, report)
}
