//! 2D shapes and tiles with one-way collision. Godot's rays stop at them from every side.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::{CollisionObject2D, TileData, TileMapLayer};
use godot::prelude::*;
use stealth_core::occluders::Hit;
use stealth_core::{Id, Vec3};

use super::convert::{object_of, to_vector2};
use super::{Dim, units_2d};

static IS_TRANSPARENT: AtomicBool = AtomicBool::new(false);

/// Whether rays pass them.
#[inline]
pub fn is_transparent<D: Dim>() -> bool {
    D::IS_FLAT && IS_TRANSPARENT.load(Relaxed)
}

pub fn set_transparent(is_transparent: bool) {
    IS_TRANSPARENT.store(is_transparent, Relaxed);
}

/// Whether a ray has hit one, given the index of the shape.
pub fn is_hit(hit: &Hit, shape: i32) -> bool {
    if let Some(body) = object_of::<CollisionObject2D>(hit.collider) {
        return body.is_shape_owner_one_way_collision_enabled(body.shape_find_owner(shape));
    }
    object_of::<TileMapLayer>(hit.collider).is_some_and(|map| {
        let inside: Vec3 = hit.position - hit.normal * 0.002 * units_2d::metre();
        let data = map.get_cell_tile_data(map.local_to_map(map.to_local(to_vector2(inside))));
        data.zip(map.get_tile_set()).is_some_and(|(data, tiles)| is_tile(&data, tiles.get_physics_layers_count()))
    })
}

/// Whether that group of a body's shapes is one.
pub fn is_owner(body: Id, owner: u32) -> bool {
    object_of::<CollisionObject2D>(body).is_some_and(|body| body.is_shape_owner_one_way_collision_enabled(owner))
}

/// Whether the tile has collision, and all of it is one-way.
pub fn is_tile(data: &Gd<TileData>, physics_layers: i32) -> bool {
    let polygons = |layer| (0..data.get_collision_polygons_count(layer)).map(move |index| (layer, index));
    let each =
        (0..physics_layers).flat_map(polygons).map(|(layer, index)| data.is_collision_polygon_one_way(layer, index));
    each.reduce(|all, one| all && one).unwrap_or(false)
}
