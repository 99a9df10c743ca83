//! Writes a core mesh into an `ArrayMesh`, in place.
//!
//! The surface has room to spare, filled with triangles of no area, so it is rebuilt only when it is outgrown.

use std::hash::BuildHasher;

use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use stealth_core::cone::{Cone, Mesh};
use stealth_core::{Id, Pose, Vec3};

use crate::engine::Direct;
use crate::engine::convert::{id_of, to_vector3};

/// Vertices go to the renderer in this many, times a power of two.
const FEWEST_VERTICES: usize = 3 * 16;

/// The renderer takes whole arrays, so there is a pair of each size.
pub(super) struct Staging {
    pub renderer: Gd<RenderingServer>,
    arrays: Vec<[PackedByteArray; 2]>,
}

impl Staging {
    pub fn new() -> Staging {
        Staging { renderer: RenderingServer::singleton(), arrays: Vec::new() }
    }

    /// Writes the mesh, and blanks the surface after it up to at least `count` vertices.
    fn write(&mut self, surface: Rid, mesh: &Mesh, count: usize) {
        let size = size_class(count);
        while self.arrays.len() <= size {
            let bytes = vec![0; (FEWEST_VERTICES << self.arrays.len()) * Mesh::STRIDE];
            self.arrays.push([(); 2].map(|()| PackedByteArray::from(&bytes[..])));
        }
        let [positions, attributes] = &mut self.arrays[size];
        let (used, spare) = positions.as_mut_slice().split_at_mut(mesh.position_bytes().len());
        used.copy_from_slice(mesh.position_bytes());
        spare.fill(0);
        attributes.as_mut_slice()[..used.len()].copy_from_slice(mesh.attribute_bytes());
        let renderer = Direct::of(&self.renderer);
        renderer.mesh_surface_update_vertex_region(&surface, &0, &0, positions);
        renderer.mesh_surface_update_attribute_region(&surface, &0, &0, attributes);
    }
}

fn size_class(count: usize) -> usize {
    count.div_ceil(FEWEST_VERTICES).next_power_of_two().ilog2() as usize
}

/// A change to the `ArrayMesh` itself. That emits its `changed` signal, so it must not happen under the server's lock.
pub struct Remake {
    mesh: Gd<ArrayMesh>,
    arrays: Option<VarArray>,
    bounds: Aabb,
}

impl Remake {
    pub(super) fn run(mut self) -> Gd<ArrayMesh> {
        if let Some(arrays) = &self.arrays {
            self.mesh.clear_surfaces();
            let surface = self.mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, arrays);
            surface.flags(ArrayFormat::FLAG_USE_DYNAMIC_UPDATE).done();
        }
        self.mesh.set_custom_aabb(self.bounds);
        self.mesh
    }
}

pub(super) struct Surface {
    mesh: Gd<ArrayMesh>,
    rid: Rid,
    /// In vertices: the room that there is, and how much of it is not blank.
    capacity: usize,
    used: usize,
    /// Half the size of the bounds, which lie about the origin.
    extents: Vec3,
    /// The eye of the last upload and, if it had not moved, a hash of what was uploaded.
    last: (Pose, Option<u64>),
}

impl Surface {
    pub fn new() -> Surface {
        let mesh = ArrayMesh::new_gd();
        Surface { rid: mesh.get_rid(), mesh, capacity: 0, used: 0, extents: Vec3::ZERO, last: (Pose::default(), None) }
    }

    #[inline]
    pub fn upload(&mut self, cone: &Cone, staging: &mut Staging, has_normals: bool) -> Option<Remake> {
        let mesh = cone.mesh();
        let count = mesh.vertex_count();
        let hash = || FxBuildHasher.hash_one((mesh.position_bytes(), mesh.attribute_bytes()));
        let now = (*cone.eye(), (*cone.eye() == self.last.0).then(hash));
        let is_same = std::mem::replace(&mut self.last, now) == now && now.1.is_some();
        if is_same || count.max(self.used) == 0 {
            return None;
        }
        let fits = count <= self.capacity;
        if fits {
            staging.write(self.rid, mesh, count.max(self.used));
        }
        self.used = count;
        let (half, centre) = cone.bounds();
        let extents = half + centre.abs();
        (!fits || extents.cmpgt(self.extents).any()).then(|| self.remake(mesh, extents, has_normals))
    }

    /// The change that gives a node its mesh back, if it has been given another.
    pub fn restore(&self, in_use: Id) -> Option<Remake> {
        let is_lost = self.capacity > 0 && in_use != id_of(&self.mesh);
        is_lost.then(|| Remake { mesh: self.mesh.clone(), arrays: None, bounds: self.mesh.get_custom_aabb() })
    }

    #[cold]
    fn remake(&mut self, mesh: &Mesh, extents: Vec3, has_normals: bool) -> Remake {
        self.extents = self.extents.max(extents * 1.125);
        let bounds = Aabb::new(to_vector3(-self.extents), to_vector3(self.extents * 2.0));
        let arrays = (self.used > self.capacity).then(|| {
            self.capacity = FEWEST_VERTICES << size_class(2 * self.used).max(2);
            self.arrays(mesh, has_normals)
        });
        Remake { mesh: self.mesh.clone(), arrays, bounds }
    }

    fn arrays(&self, mesh: &Mesh, has_normals: bool) -> VarArray {
        let mut positions = vec![Vector3::ZERO; self.capacity];
        let mut colors = vec![Color::WHITE; self.capacity];
        let mut uvs = vec![Vector2::ZERO; self.capacity];
        for (at, vertex) in mesh.vertices().enumerate() {
            positions[at] = to_vector3(vertex.position);
            colors[at].set_a8(vertex.alpha);
            uvs[at] = Vector2::new(vertex.uv.x, vertex.uv.y);
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        let mut set = |kind: ArrayType, array: Variant| arrays.set(kind.to_index(), &array);
        set(ArrayType::VERTEX, PackedVector3Array::from(positions).to_variant());
        set(ArrayType::COLOR, PackedColorArray::from(colors).to_variant());
        set(ArrayType::TEX_UV, PackedVector2Array::from(uvs).to_variant());
        if has_normals {
            // They lie after all the positions in the vertex buffer, so updates leave them alone.
            set(ArrayType::NORMAL, PackedVector3Array::from(vec![Vector3::UP; self.capacity]).to_variant());
        }
        arrays
    }
}
