//! Rays at `LightOccluder2D` nodes and at the occlusion of tiles, which physics knows nothing of.

use std::collections::BTreeMap;

use godot::classes::occluder_polygon_2d::CullMode;
use godot::classes::{LightOccluder2D, OccluderPolygon2D, TileData, TileMapLayer, TileSetAtlasSource};
use godot::prelude::*;
use stealth_core::glam::Vec2;
use stealth_core::host::shadow_polygons::{self, Sides};
use stealth_core::occluders::{Hit, Occluders, Ray};
use stealth_core::{Id, Vec3};

use super::Reader;
use crate::engine::convert::{id_of, to_vector2};
use crate::engine::tree;

/// Whether the node casts shadows, or has tiles that do. It may look at every tile.
pub fn is_occluder(node: &Gd<Node>) -> bool {
    match node.clone().try_cast::<LightOccluder2D>() {
        Ok(occluder) => occluder.get_occluder_polygon().is_some(),
        Err(node) => node.try_cast::<TileMapLayer>().is_ok_and(|map| {
            let layers = occlusion_layers(&map);
            let shades = |data: Gd<TileData>| (0..layers).any(|layer| data.get_occluder_polygons_count(layer) > 0);
            layers > 0 && map.get_used_cells().iter_shared().filter_map(|cell| map.get_cell_tile_data(cell)).any(shades)
        }),
    }
}

fn occlusion_layers(map: &Gd<TileMapLayer>) -> i32 {
    map.get_tile_set().filter(|_| map.is_occlusion_enabled()).map_or(0, |tiles| tiles.get_occlusion_layers_count())
}

struct Occluder {
    node: Gd<LightOccluder2D>,
    /// The box round it when it was last read. `None` while it casts no shadow on the canvas in hand.
    bounds: Option<Rect2>,
    /// One that has ever changed is read for each lighting, and the others only when slow things are.
    has_changed: Option<bool>,
}

/// The occluders that are in the tree. Those that a ray comes near are asked as they are now.
#[derive(Default)]
pub(super) struct LightOccluders {
    nodes: BTreeMap<Id, Occluder>,
    /// With whether each casts shadows on the canvas in hand.
    maps: BTreeMap<Id, (Gd<TileMapLayer>, bool)>,
    /// The canvas that every node was last read for.
    canvas: Option<Rid>,
}

impl LightOccluders {
    pub fn update_node(&mut self, id: Id, node: Option<&Gd<Node>>) {
        self.nodes.remove(&id);
        self.maps.remove(&id);
        match node.map(|node| node.clone().try_cast::<LightOccluder2D>()) {
            Some(Ok(node)) => _ = self.nodes.insert(id, Occluder { node, bounds: None, has_changed: None }),
            Some(Err(node)) => self.maps.extend(node.try_cast().ok().map(|map| (id, (map, false)))),
            None => {}
        }
    }

    pub fn expire(&mut self) {
        self.canvas = None;
    }

    pub fn read(&mut self, canvas: Option<Rid>, reader: &Reader) {
        let is_due = std::mem::replace(&mut self.canvas, canvas) != canvas;
        for occluder in self.nodes.values_mut().filter(|it| is_due || it.has_changed != Some(false)) {
            let node = tree::in_tree(&occluder.node)
                .filter(|node| node.is_visible_in_tree() && Some(node.get_canvas()) == canvas && !reader.ignores(node));
            let bounds = node.and_then(|node| {
                let (place, corners) = (node.get_global_transform(), node.get_occluder_polygon()?.get_polygon());
                let dots = corners.as_slice().iter().map(|corner| Rect2::new(place * *corner, Vector2::ZERO));
                dots.reduce(Rect2::merge)
            });
            let is_other = std::mem::replace(&mut occluder.bounds, bounds) != bounds;
            occluder.has_changed = Some(occluder.has_changed.is_some_and(|has_changed| has_changed || is_other));
        }
        for (map, casts) in self.maps.values_mut() {
            *casts = tree::in_tree(map).is_some_and(|map| {
                let is_shown = map.is_enabled() && map.is_visible_in_tree() && Some(map.get_canvas()) == canvas;
                is_shown && occlusion_layers(map) > 0 && !reader.ignores(map)
            });
        }
    }
}

/// It finds some occluder on the ray, which need not be the first, and does not tell where.
impl Occluders for LightOccluders {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let (ends, mask) = ([ray.from, ray.to].map(to_vector2), ray.filter.mask);
        let span = Rect2::new(ends[0], Vector2::ZERO).expand(ends[1]);
        let near = self.nodes.values().filter(|it| it.bounds.is_some_and(|bounds| bounds.intersects(span)));
        let node = near.filter_map(|it| tree::in_tree(&it.node)).find(|node| {
            let is_own = || tree::lineage(&(*node).clone().upcast()).any(|above| id_of(&above) == ray.filter.viewer);
            let polygon = node.get_occluder_polygon().filter(|_| node.get_occluder_light_mask() as u32 & mask != 0);
            let local = polygon.zip(to_local(node.get_global_transform(), ends));
            local.is_some_and(|(polygon, (ends, is_mirrored))| shades(&polygon, ends, is_mirrored)) && !is_own()
        });
        let maps = self.maps.values().filter(|(_, casts)| *casts).filter_map(|(map, _)| tree::in_tree(map));
        let is_shaded = node.is_some() || maps.into_iter().any(|map| tiles_shade(map, ends, mask).is_some());
        is_shaded.then_some(Hit { position: ray.from, normal: Vec3::Y, collider: Id::NONE })
    }
}

/// The ends of a ray in a node's frame, and whether that is mirrored.
fn to_local(place: Transform2D, ends: [Vector2; 2]) -> Option<([Vector2; 2], bool)> {
    let determinant = Some(place.determinant()).filter(|it| it.is_normal())?;
    Some((ends.map(|end| place.affine_inverse() * end), determinant < 0.0))
}

fn plain(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

fn shades(polygon: &Gd<OccluderPolygon2D>, ends: [Vector2; 2], is_mirrored: bool) -> bool {
    let sides = match polygon.get_cull_mode() {
        CullMode::DISABLED => Sides::Both,
        // The mode names the edges that cast none.
        mode if (mode == CullMode::CLOCKWISE) == is_mirrored => Sides::Clockwise,
        _ => Sides::CounterClockwise,
    };
    let corners = polygon.get_polygon();
    shadow_polygons::shades(corners.as_slice().iter().copied().map(plain), polygon.is_closed(), sides, ends.map(plain))
}

fn tiles_shade(map: &Gd<TileMapLayer>, ends: [Vector2; 2], mask: u32) -> Option<()> {
    let (tiles, (ends, is_mirrored)) = (map.get_tile_set()?, to_local(map.get_global_transform(), ends)?);
    let (used, size) = (map.get_used_rect().grow(1), plain(tiles.get_tile_size().to_vector2()));
    let corners = [used.position, used.end()]
        .map(|corner| [Vector2i::new(corner.x, used.position.y), Vector2i::new(corner.x, used.end().y)]);
    let corners = corners.as_flattened().iter().map(|cell| plain(map.map_to_local(*cell)));
    let bounds = corners.fold([Vec2::MAX, Vec2::MIN], |[low, high], corner| [low.min(corner), high.max(corner)]);
    let mut last = None;
    let mut cells = shadow_polygons::points_in_tiles(ends.map(plain), size, bounds)
        .map(|point| map.local_to_map(Vector2::new(point.x, point.y)))
        .filter(|cell| last.replace(*cell) != Some(*cell));
    cells.find_map(|cell| {
        let (data, turns) = (map.get_cell_tile_data(cell)?, map.get_cell_alternative_tile(cell));
        let (has, ends) = (|flag: i32| turns & flag != 0, ends.map(|end| end - map.map_to_local(cell)));
        let layers = (0..tiles.get_occlusion_layers_count())
            .filter(|layer| tiles.get_occlusion_layer_light_mask(*layer) as u32 & mask != 0);
        let polygons = layers.flat_map(|layer| (0..data.get_occluder_polygons_count(layer)).map(move |at| (layer, at)));
        let mut polygons = polygons.filter_map(|(layer, at)| {
            let query = data.get_occluder_polygon_ex(layer, at).flip_h(has(TileSetAtlasSource::TRANSFORM_FLIP_H));
            let query = query.flip_v(has(TileSetAtlasSource::TRANSFORM_FLIP_V));
            query.transpose(has(TileSetAtlasSource::TRANSFORM_TRANSPOSE)).done()
        });
        polygons.any(|polygon| shades(&polygon, ends, is_mirrored)).then_some(())
    })
}
