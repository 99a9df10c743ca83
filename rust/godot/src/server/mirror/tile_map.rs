use std::hash::BuildHasher;

use godot::classes::{Geometry2D, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, IVec3, Mat3, Vec2};
use stealth_core::occluders::mirror::{Piece, Shape};

use super::cells::{Cells, Kind, Survey};
use super::dimension::points_2d;
use super::reading::MirrorWriter;
use crate::engine::convert::from_vector2;
use crate::engine::{Dim2, Geometry, one_way};

pub struct TileCells {
    map: Gd<TileMapLayer>,
    places: Places,
    /// The convex parts of each polygon, by the bits of its corners. Most tiles have the same one.
    polygons: FxHashMap<Vec<[u32; 2]>, Vec<(Shape, Affine3A)>>,
}

enum Places {
    Listed(Array<Vector2i>),
    /// Walking a map that is mostly full saves listing all its cells in one go.
    Within(Rect2i),
}

impl TileCells {
    pub fn new(map: Gd<TileMapLayer>) -> TileCells {
        TileCells { map, places: Places::Within(Rect2i::default()), polygons: FxHashMap::default() }
    }

    pub fn kind_at(&self, cell: Vector2i) -> Option<Kind> {
        let source = Some(self.map.get_cell_source_id(cell)).filter(|source| *source >= 0)?;
        let tile = self.map.get_cell_atlas_coords(cell);
        Some([source, tile.x, tile.y, self.map.get_cell_alternative_tile(cell)])
    }

    /// The shapes of a tile on those layers, and whether it is one-way.
    pub fn tile(&mut self, [source, x, y, alternative]: Kind, layers: u32) -> (Vec<Piece>, bool) {
        let mut pieces = Vec::new();
        let Some(tiles) = self.map.get_tile_set().filter(|tiles| tiles.has_source(source)) else {
            return (pieces, false);
        };
        // A cell may name a tile that its set has lost, and asking for that one's data is an engine error.
        let tile = Vector2i::new(x, y);
        let atlas = tiles.get_source(source).and_then(|source| source.try_cast::<TileSetAtlasSource>().ok());
        let atlas = atlas.filter(|atlas| atlas.has_tile(tile) && atlas.has_alternative_tile(tile, alternative));
        let Some(data) = atlas.and_then(|atlas| atlas.get_tile_data(tile, alternative)) else { return (pieces, false) };
        let is_one_way = one_way::is_tile(&data, tiles.get_physics_layers_count());
        for (physics_layer, layers) in physics_layers(tiles, layers) {
            let polygons = (0..data.get_collision_polygons_count(physics_layer))
                .map(|index| data.get_collision_polygon_points(physics_layer, index));
            for polygon in polygons.filter(|polygon| polygon.len() >= 3) {
                for (shape, local) in self.convex_parts(&polygon) {
                    let local = Dim2::shape_frame() * orientation(alternative) * *local;
                    pieces.push(Piece { shape: shape.clone(), local, layers });
                }
            }
        }
        (pieces, is_one_way)
    }

    /// A script can give any cell other collision, and nothing can read that back.
    fn changes_tiles_at_run_time(&self) -> bool {
        let overrides = |node: &Gd<Node>| node.get_script().is_some() && node.has_method("_tile_data_runtime_update");
        overrides(&self.map.clone().upcast()) || self.map.get_parent().is_some_and(|parent| overrides(&parent))
    }

    fn convex_parts(&mut self, polygon: &PackedVector2Array) -> &[(Shape, Affine3A)] {
        let bits = polygon.as_slice().iter().map(|corner| [corner.x.to_bits(), corner.y.to_bits()]).collect();
        self.polygons.entry(bits).or_insert_with(|| {
            let parts = Geometry2D::singleton().decompose_polygon_in_convex(polygon);
            parts.iter_shared().map(|part| convex(&points_2d(&part))).collect()
        })
    }
}

/// Rectangles are told apart because they can be welded.
fn convex(corners: &[Vec2]) -> (Shape, Affine3A) {
    if let &[a, b, c, d] = corners
        && [[b, d], [d, b]].contains(&[Vec2::new(a.x, c.y), Vec2::new(c.x, a.y)])
    {
        let center = a.midpoint(c);
        return (Shape::rectangle(c - a), Affine3A::from_translation(Vec3::new(center.x, 0.0, center.y)));
    }
    (Shape::polygon(corners), Affine3A::IDENTITY)
}

/// Each physics layer of the set that is on some of `layers`, and those that it is on.
fn physics_layers(tiles: Gd<TileSet>, layers: u32) -> impl Iterator<Item = (i32, u32)> {
    let all =
        (0..tiles.get_physics_layers_count()).map(move |at| (at, tiles.get_physics_layer_collision_layer(at) & layers));
    all.filter(|(_, layers)| *layers != 0)
}

/// The flips and the transposition that an alternative's number holds.
fn orientation(alternative: i32) -> Affine3A {
    let has = |flag: i32| alternative & flag != 0;
    let sign = |flag| if has(flag) { -1.0 } else { 1.0 };
    let flip = Vec3::new(sign(TileSetAtlasSource::TRANSFORM_FLIP_H), 1.0, sign(TileSetAtlasSource::TRANSFORM_FLIP_V));
    let transposed = has(TileSetAtlasSource::TRANSFORM_TRANSPOSE);
    let swap = if transposed { Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::X) } else { Mat3::IDENTITY };
    Affine3A::from_mat3(Mat3::from_diagonal(flip) * swap)
}

impl Cells for TileCells {
    fn survey(&mut self, layers: u32, used: usize) -> Survey {
        let tiles = self.map.get_tile_set().filter(|_| self.map.is_enabled() && self.map.is_collision_enabled());
        let layers = tiles.into_iter().flat_map(|tiles| physics_layers(tiles, layers)).fold(0, |all, (_, on)| all | on);
        if layers == 0 {
            return Survey::Places(0);
        }
        if self.changes_tiles_at_run_time() {
            return Survey::Unreadable(layers);
        }
        let rect = self.map.get_used_rect();
        let area = rect.size.x as usize * rect.size.y as usize;
        if area <= 1024 + 3 * used {
            self.places = Places::Within(rect);
            return Survey::Places(area);
        }
        let cells = self.map.get_used_cells();
        let count = cells.len();
        self.places = Places::Listed(cells);
        Survey::Places(count)
    }

    fn cell(&self, place: usize) -> Option<(IVec3, Kind)> {
        let cell = match &self.places {
            Places::Listed(cells) => cells.get(place)?,
            Places::Within(Rect2i { position, size }) => {
                *position + Vector2i::new((place % size.x as usize) as i32, (place / size.x as usize) as i32)
            }
        };
        Some((IVec3::new(cell.x, 0, cell.y), self.kind_at(cell)?))
    }

    fn pieces(&mut self, kind: Kind, writer: &mut MirrorWriter) -> Option<Vec<Piece>> {
        let (pieces, is_one_way) = self.tile(kind, writer.mirror.layers());
        Some(if is_one_way && one_way::is_transparent::<Dim2>() { Vec::new() } else { pieces })
    }

    fn origin(&self, cell: IVec3) -> Option<Vec3> {
        self.map.get_tile_set().map(|_| from_vector2(self.map.map_to_local(Vector2i::new(cell.x, cell.z))))
    }

    fn fingerprint(&mut self) -> Option<u64> {
        let (map, collides) = (&self.map, self.map.is_enabled() && self.map.is_collision_enabled());
        // Most layers of a level are only scenery. Their set tells when it gains collision.
        let has_physics = map.get_tile_set().is_some_and(|tiles| tiles.get_physics_layers_count() > 0);
        let cells = (collides && has_physics).then(|| map.get_tile_map_data_as_array());
        Some(FxBuildHasher.hash_one(cells.as_ref().map(PackedByteArray::as_slice)))
    }

    fn palette(&self) -> Option<Gd<Resource>> {
        self.map.get_tile_set().map(Gd::upcast)
    }
}
