//! Reads a 2D scene, which need not be inside a tree, into the core's ground coordinates.

use godot::classes::{Area2D, NavigationRegion2D, TileMapLayer};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::occluders::mirror::Collider;
use stealth_core::occluders::{Filter, Hit, Mirror, Ray};

use super::convert::{from_transform2, from_vector2};
use super::tree::{cast, lineage};
use crate::engine::regions::{Regions, tile_mesh};
use crate::engine::{Dim2, Geometry};
use crate::server::mirror::visit_shapes;

/// The node's transform in the level.
pub fn place(node: &Gd<Node2D>) -> Affine3A {
    let parent = node.get_parent().filter(|_| !node.is_set_as_top_level()).as_ref().and_then(cast::<Node2D>);
    parent.as_ref().map_or(Affine3A::IDENTITY, place) * from_transform2(node.get_transform())
}

/// The convex polygons of the navigation regions and tiles among the nodes.
pub fn navigation(nodes: &[Gd<Node>]) -> Vec<Vec<Vec3>> {
    let mut polygons = Vec::new();
    let mut add = |mesh: Gd<Resource>, transform: Affine3A| {
        let moved = |corners: Vec<Vec3>| corners.into_iter().map(|at| transform.transform_point3(at)).collect();
        polygons.extend(Dim2::polygons(mesh).polygons.into_iter().map(moved));
    };
    for region in nodes.iter().filter_map(cast::<NavigationRegion2D>).filter(|region| region.is_enabled()) {
        region
            .get_navigation_polygon()
            .into_iter()
            .for_each(|mesh| add(mesh.upcast(), place(&region.clone().upcast())));
    }
    for map in
        nodes.iter().filter_map(cast::<TileMapLayer>).filter(|map| map.is_enabled() && map.is_navigation_enabled())
    {
        let (transform, layers) =
            (place(&map.clone().upcast()), map.get_tile_set().map_or(0, |it| it.get_navigation_layers_count()));
        for cell in map.get_used_cells().iter_shared().filter(|_| layers > 0) {
            let origin = transform * Affine3A::from_translation(from_vector2(map.map_to_local(cell)));
            (0..layers).filter_map(|layer| tile_mesh(&map, cell, layer)).for_each(|mesh| add(mesh.upcast(), origin));
        }
    }
    polygons
}

/// The collision of the nodes. One-way shapes are left out unless `with_one_way`.
pub fn collision<'a>(nodes: impl Iterator<Item = &'a Gd<Node>>, with_one_way: bool) -> Mirror {
    mirror_of(nodes, |layers, is_one_way| if with_one_way || !is_one_way { layers } else { 0 })
}

/// What a side-on guard stands on and walks into.
pub fn solids(nodes: &[Gd<Node>]) -> Mirror {
    collision(nodes.iter().filter(|node| !is_mover(node)), true)
}

/// The shapes of some areas, whatever their layers.
pub fn areas<'a>(nodes: impl Iterator<Item = &'a Gd<Node>>) -> Mirror {
    mirror_of(nodes, |_, _| 1)
}

fn mirror_of<'a>(nodes: impl Iterator<Item = &'a Gd<Node>>, layers_of: impl Fn(u32, bool) -> u32) -> Mirror {
    let mut mirror = Mirror::new(u32::MAX).with_unit(Dim2::metre());
    for node in nodes {
        let Some(transform) = cast::<Node2D>(node).as_ref().map(place) else { continue };
        visit_shapes(node, |piece, is_one_way| {
            let mut collider = Collider::new(piece.shape, transform * piece.local);
            (collider.layers, collider.area) = (layers_of(piece.layers, is_one_way), cast::<Area2D>(node).is_some());
            mirror.insert(collider);
        });
    }
    mirror
}

/// Whether the node is part of a character or a target, which does not stay where it is in the editor.
pub fn is_mover(node: &Gd<Node>) -> bool {
    let is_target = |node: &Gd<Node>| node.get_children().iter_shared().any(|child| child.is_class("StealthTarget2D"));
    lineage(node).any(|node| node.is_class("CharacterBody2D") || node.is_class("CollisionObject2D") && is_target(&node))
}

pub fn cast_ray(mirror: &Mirror, from: Vec3, to: Vec3, mask: u32, areas: bool) -> Option<Hit> {
    mirror.cast(&Ray { from, to, filter: Filter { mask, areas, ..Filter::default() } }).found
}

/// Whether a point is inside a solid shape.
pub fn holds(mirror: &Mirror, point: Vec3, areas: bool) -> bool {
    let beside = point + Vec3::X * 0.01 * Dim2::metre();
    cast_ray(mirror, point, beside, u32::MAX, areas).is_some_and(|hit| hit.normal == Vec3::ZERO)
}
