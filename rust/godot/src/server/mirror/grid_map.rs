use std::hash::BuildHasher;

use godot::classes::GridMap;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use stealth_core::glam::{Affine3A, IVec3};
use stealth_core::occluders::mirror::Piece;
use stealth_core::{Id, Vec3};

use super::cells::{Cells, Kind, Survey};
use super::reading::MirrorWriter;
use crate::engine::Dim3;
use crate::engine::convert::{from_transform3, from_vector3, id_of};

pub struct GridCells {
    map: Gd<GridMap>,
    used: Array<Vector3i>,
    /// The script that it last had, and whether that would be asked for `data`.
    script: (Id, bool),
}

impl GridCells {
    pub fn new(map: Gd<GridMap>) -> GridCells {
        GridCells { map, used: Array::new(), script: (Id::NONE, false) }
    }

    fn has_scripted_data(&mut self) -> bool {
        let Some(script) = self.map.get_script() else { return false };
        if self.script.0 != id_of(&script) {
            let is_data = |property: VarDictionary| property.get("name") == Some("data".to_variant());
            let declares = script.clone().get_script_property_list().iter_shared().any(is_data);
            self.script = (id_of(&script), declares || ["_get", "_Get"].iter().any(|name| self.map.has_method(*name)));
        }
        self.script.1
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

    fn fingerprint(&mut self) -> Option<u64> {
        if self.has_scripted_data() {
            return None;
        }
        #[expect(clippy::disallowed_methods, reason = "no method gives all cells at once, and no script answers this")]
        let data = self.map.get("data").try_to::<VarDictionary>().ok()?;
        let cells = data.get("cells")?.try_to::<PackedInt32Array>().ok()?;
        let (layers, scale) = (self.map.get_collision_layer(), self.map.get_cell_scale());
        Some(FxBuildHasher.hash_one((cells.as_slice(), layers, scale.to_bits())))
    }

    fn palette(&self) -> Option<Gd<Resource>> {
        self.map.get_mesh_library().map(Gd::upcast)
    }
}
