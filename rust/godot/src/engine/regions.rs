//! Reads the polygons of navigation regions. The servers give none back, so they come from the nodes that own them.

use std::hash::{Hash, Hasher};

use godot::classes::*;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use stealth_core::Vec3;
use stealth_core::glam::Affine3A;
use stealth_core::host::Surface;

use super::convert::{from_transform3, from_vector2, from_vector3, to_vector2, to_vector3};
use super::navigation::Navigator;
use super::{Dim2, Dim3};

/// The convex polygons of one mesh resource.
#[derive(Default)]
pub struct Polygons {
    pub polygons: Vec<Vec<Vec3>>,
    /// How far the bake kept from walls.
    margin: f32,
}

impl Polygons {
    fn new(vertices: &[Vec3], count: i32, polygon: impl Fn(i32) -> PackedInt32Array, margin: f32) -> Polygons {
        let corners = |at| polygon(at).as_slice().iter().map(|index| vertices.get(*index as usize).copied()).collect();
        Polygons { polygons: (0..count).filter_map(corners).collect(), margin }
    }
}

/// One region's mesh, and where that lies in its owner's frame.
type Part = (Gd<Resource>, Affine3A);

pub trait Regions: Navigator {
    /// Changes whenever the meshes of a node that owns regions do. `None` for a class that is not understood.
    fn fingerprint(owner: &Gd<Self::Node>) -> Option<u64>;
    /// The mesh of an owner's region on those layers, which lies at `place` in its frame.
    fn part(owner: &Gd<Self::Node>, place: &dyn Fn() -> Affine3A, layers: u32) -> Option<Part>;
    fn polygons(mesh: Gd<Resource>) -> Polygons;

    /// All of an owner's regions as one surface. `None` if any cannot be read.
    fn surface(owner: &Gd<Self::Node>, regions: &[Rid]) -> Option<Surface> {
        let (transform, mut meshes) = (Self::transform(owner), FxHashMap::default());
        let (inverse, mut placed) = (transform.inverse(), Vec::new());
        // Tiles reach right up to walls, whatever their polygons say.
        let mut margin = if owner.upcast_ref::<Node>().is_class("TileMapLayer") { 0.0 } else { f32::MAX };
        for &region in regions {
            let layers = Self::region_layers(region);
            let (mesh, place) = Self::part(owner, &|| inverse * Self::region_transform(region), layers)?;
            // The mesh is kept, so that no other gets its id.
            let (_, read) = meshes.entry(mesh.instance_id()).or_insert_with(|| (mesh.clone(), Self::polygons(mesh)));
            margin = margin.min(read.margin);
            let moved = |polygon: &Vec<Vec3>| polygon.iter().map(|at| place.transform_point3(*at)).collect::<Vec<_>>();
            placed.extend(read.polygons.iter().map(|polygon| (moved(polygon), layers)));
        }
        let mut surface = Surface::new(placed.into_iter(), transform, regions.len() == 1)?;
        surface.margin = margin;
        Some(surface)
    }
}

fn hash_of(numbers: impl Iterator<Item = impl Hash>, more: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    numbers.for_each(|number| number.hash(&mut hasher));
    more.hash(&mut hasher);
    hasher.finish()
}

impl Regions for Dim3 {
    fn fingerprint(owner: &Gd<Node3D>) -> Option<u64> {
        if owner.is_class("GridMap") {
            // It makes a new region for each cell that changes.
            return Some(0);
        }
        let mesh = owner.clone().try_cast::<NavigationRegion3D>().ok()?.get_navigation_mesh()?;
        let vertices = mesh.get_vertices();
        Some(hash_of(vertices.as_slice().iter().map(|at| at.to_array().map(f32::to_bits)), mesh.get_polygon_count()))
    }

    fn part(owner: &Gd<Node3D>, place: &dyn Fn() -> Affine3A, _layers: u32) -> Option<Part> {
        let grid = match owner.clone().try_cast::<NavigationRegion3D>() {
            Ok(region) => return Some((region.get_navigation_mesh()?.upcast(), Affine3A::IDENTITY)),
            Err(other) => other.try_cast::<GridMap>().ok()?,
        };
        let (place, library) = (place(), grid.get_mesh_library()?);
        // An item's mesh may be shifted out of its cell, so the cells round about are tried too.
        let near = grid.local_to_map(to_vector3(place.translation.into()));
        let cells = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| [0, -1, 1].map(|z| Vector3i::new(x, y, z))));
        cells.flatten().map(|offset| near + offset).find_map(|cell| {
            let item = Some(grid.get_cell_item(cell)).filter(|item| library.get_item_list().contains(*item))?;
            let basis = grid.get_cell_item_basis(cell).scaled(Vector3::splat(grid.get_cell_scale()));
            let own =
                Transform3D::new(basis, grid.map_to_local(cell)) * library.get_item_navigation_mesh_transform(item);
            let is_it = own.origin.distance_to(to_vector3(place.translation.into())) < 0.01;
            Some((library.get_item_navigation_mesh(item).filter(|_| is_it)?.upcast(), from_transform3(own)))
        })
    }

    fn polygons(mesh: Gd<Resource>) -> Polygons {
        let Ok(mesh) = mesh.try_cast::<NavigationMesh>() else { return Polygons::default() };
        let vertices: Vec<Vec3> = mesh.get_vertices().as_slice().iter().copied().map(from_vector3).collect();
        Polygons::new(&vertices, mesh.get_polygon_count(), |at| mesh.get_polygon(at), mesh.get_agent_radius())
    }
}

impl Regions for Dim2 {
    fn fingerprint(owner: &Gd<Node2D>) -> Option<u64> {
        match owner.clone().try_cast::<NavigationRegion2D>() {
            Ok(region) => {
                let mesh = region.get_navigation_polygon()?;
                let vertices = mesh.get_vertices();
                let numbers = vertices.as_slice().iter().map(|at| at.to_array().map(f32::to_bits));
                Some(hash_of(numbers, mesh.get_polygon_count()))
            }
            Err(other) => {
                let layer = other.try_cast::<TileMapLayer>().ok()?;
                let cells = layer.get_tile_map_data_as_array();
                Some(hash_of(std::iter::once(cells.as_slice()), layer.get_tile_set()?.instance_id()))
            }
        }
    }

    fn part(owner: &Gd<Node2D>, place: &dyn Fn() -> Affine3A, layers: u32) -> Option<Part> {
        let layer = match owner.clone().try_cast::<TileMapLayer>() {
            Ok(layer) => layer,
            Err(other) => {
                let mesh = other.try_cast::<NavigationRegion2D>().ok()?.get_navigation_polygon()?;
                return Some((mesh.upcast(), Affine3A::IDENTITY));
            }
        };
        let cell = layer.local_to_map(to_vector2(place().translation.into()));
        let tiles = layer.get_tile_set()?;
        let mut indices =
            (0..tiles.get_navigation_layers_count()).filter(|at| tiles.get_navigation_layer_layers(*at) == layers);
        let mesh = indices.find_map(|index| tile_mesh(&layer, cell, index))?;
        Some((mesh.upcast(), Affine3A::from_translation(from_vector2(layer.map_to_local(cell)))))
    }

    fn polygons(mesh: Gd<Resource>) -> Polygons {
        let Ok(mesh) = mesh.try_cast::<NavigationPolygon>() else { return Polygons::default() };
        let vertices: Vec<Vec3> = mesh.get_vertices().as_slice().iter().copied().map(from_vector2).collect();
        Polygons::new(&vertices, mesh.get_polygon_count(), |at| mesh.get_polygon(at), mesh.get_agent_radius())
    }
}

/// A cell's polygons on one of its tile set's navigation layers, turned as the tile is.
pub fn tile_mesh(map: &Gd<TileMapLayer>, cell: Vector2i, index: i32) -> Option<Gd<NavigationPolygon>> {
    let (tile, turns) = (map.get_cell_tile_data(cell)?, map.get_cell_alternative_tile(cell));
    let has = |flag: i32| turns & flag != 0;
    let query = tile.get_navigation_polygon_ex(index).flip_h(has(TileSetAtlasSource::TRANSFORM_FLIP_H));
    let query = query.flip_v(has(TileSetAtlasSource::TRANSFORM_FLIP_V));
    query.transpose(has(TileSetAtlasSource::TRANSFORM_TRANSPOSE)).done().filter(|it| it.get_polygon_count() > 0)
}
