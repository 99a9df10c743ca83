use godot::classes::GridMap;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, IVec3};
use stealth_core::occluders::mirror::Piece;

use super::cells::{Cells, Kind, Survey};
use super::reading::MirrorWriter;
use crate::engine::Dim3;
use crate::engine::convert::{from_transform3, from_vector3};

pub struct GridCells {
    map: Gd<GridMap>,
    used: Array<Vector3i>,
}

impl GridCells {
    pub fn new(map: Gd<GridMap>) -> GridCells {
        GridCells { map, used: Array::new() }
    }
}

impl Cells for GridCells {
    fn survey(&mut self, layers: u32, _used: usize) -> Survey {
        if self.map.get_collision_layer() & layers == 0 {
            return Survey::Places(0);
        }
        self.used = self.map.get_used_cells();
        Survey::Places(self.used.len())
    }

    fn cell(&self, place: usize) -> Option<(IVec3, Kind)> {
        let cell = self.used.get(place)?;
        let map = &*self.map;
        let item = map.get_cell_item(cell);
        (item >= 0).then(|| (IVec3::new(cell.x, cell.y, cell.z), [item, map.get_cell_item_orientation(cell), 0, 0]))
    }

    fn pieces(&mut self, [item, orientation, ..]: Kind, writer: &mut MirrorWriter) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        let Some(items) = self.map.get_mesh_library().filter(|items| items.get_item_list().contains(item)) else {
            return Some(pieces);
        };
        let turn = Transform3D::new(self.map.get_basis_with_orthogonal_index(orientation), Vector3::ZERO);
        let placement = Affine3A::from_scale(Vec3::splat(self.map.get_cell_scale())) * from_transform3(turn);
        let layers = self.map.get_collision_layer() & writer.mirror.layers();
        // Shapes and their transforms alternate.
        let shapes: Vec<Variant> = items.get_item_shapes(item).iter_shared().collect();
        for pair in shapes.chunks_exact(2) {
            let (Ok(resource), Ok(local)) = (pair[0].try_to(), pair[1].try_to()) else { continue };
            let shape = writer.shape_cache.shape::<Dim3>(resource, &mut writer.budget)?;
            pieces.push(Piece { shape, local: placement * from_transform3(local), layers });
        }
        Some(pieces)
    }

    fn origin(&self, cell: IVec3) -> Option<Vec3> {
        Some(from_vector3(self.map.map_to_local(Vector3i::new(cell.x, cell.y, cell.z))))
    }
}
