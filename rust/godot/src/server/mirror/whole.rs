//! Reads all of a 2D node's collision at once, for the editor's tools. The node need not be in a tree.

use godot::classes::{CollisionObject2D, TileMapLayer};
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::occluders::mirror::Piece;

use super::Mirrored;
use super::shape_cache::PendingShape;
use super::tile_map::TileCells;
use crate::engine::convert::{from_transform2, from_vector2};
use crate::engine::{Dim2, Geometry};

/// Visits each shape, in the node's frame, with whether it is one-way.
pub fn visit_shapes(node: &Gd<Node>, mut visit: impl FnMut(Piece, bool)) {
    if let Ok(body) = node.clone().try_cast::<CollisionObject2D>() {
        let owners = body.get_shape_owners();
        for owner in owners.as_slice().iter().map(|it| *it as u32).filter(|it| !body.is_shape_owner_disabled(*it)) {
            let local = from_transform2(body.shape_owner_get_transform(owner)) * Dim2::shape_frame();
            for resource in
                (0..body.shape_owner_get_shape_count(owner)).filter_map(|at| body.shape_owner_get_shape(owner, at))
            {
                let shape = Dim2::plain_shape(resource).unwrap_or_else(|costly| match Dim2::costly_shape(&costly).0 {
                    PendingShape::Done(shape) => shape,
                    PendingShape::Building(builder) => builder.finish(),
                });
                let is_one_way = body.is_shape_owner_one_way_collision_enabled(owner);
                visit(Piece { shape, local, layers: body.get_collision_layer() }, is_one_way);
            }
        }
    }
    let map = node.clone().try_cast::<TileMapLayer>().ok();
    if let Some(map) = map.filter(|map| map.is_enabled() && map.is_collision_enabled() && map.get_tile_set().is_some())
    {
        let mut cells = TileCells::new(map.clone());
        for cell in map.get_used_cells().iter_shared() {
            let (pieces, is_one_way) = cells.tile(cells.kind_at(cell).unwrap_or_default(), u32::MAX);
            let origin = Affine3A::from_translation(from_vector2(map.map_to_local(cell)));
            pieces.into_iter().for_each(|piece| visit(Piece { local: origin * piece.local, ..piece }, is_one_way));
        }
    }
}
