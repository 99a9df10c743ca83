//! Reads the 3D nodes that make one body of their own.

use godot::classes::{CsgShape3D, Mesh, PhysicsServer3D, SoftBody3D};
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::occluders::mirror::{Piece, Replica, Shape, SurfaceBuilder};

use super::dimension::points_3d;
use super::reading::{MirrorWriter, Reader};
use super::shape_cache::{PendingShape, STEPS_PER_TRIANGLE};

pub struct CsgReader {
    node: Gd<CsgShape3D>,
    /// The copy, and the mesh that was drawn when it was made. CSG makes a new mesh whenever it makes new collision.
    copy: Option<(Rid, PendingShape)>,
}

impl CsgReader {
    pub fn new(node: Gd<CsgShape3D>) -> CsgReader {
        CsgReader { node, copy: None }
    }

    /// The triangles that physics holds, and whether they are two-sided. `bake_collision_shape` would have it build a
    /// second shape of them.
    fn collision(&mut self) -> Option<(PackedVector3Array, bool)> {
        // Godot Physics keeps the last triangles of a shape that has become empty.
        let drawn = self.node.get_meshes().get(1).and_then(|mesh| mesh.try_to::<Gd<Mesh>>().ok());
        if drawn.is_some_and(|mesh| mesh.get_surface_count() == 0) {
            return Some((PackedVector3Array::new(), false));
        }
        #[expect(clippy::disallowed_methods, reason = "an engine method that the extension API leaves out")]
        let body = self.node.try_call("_get_root_collision_instance", &[]).ok()?.try_to::<Rid>().ok()?;
        let physics = PhysicsServer3D::singleton();
        let shape =
            (body.is_valid() && physics.body_get_shape_count(body) == 1).then(|| physics.body_get_shape(body, 0))?;
        let data = physics.shape_get_data(shape).try_to::<VarDictionary>().ok()?;
        Some((data.get("faces")?.try_to().ok()?, data.get("backface_collision")?.booleanize()))
    }
}

impl Reader for CsgReader {
    fn read(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize> {
        let collides = self.node.is_using_collision() && self.node.is_root_shape();
        let layers = if collides { self.node.get_collision_layer() & writer.mirror.layers() } else { 0 };
        let mesh = self.node.get_base();
        self.copy.take_if(|(copied, _)| *copied != mesh || layers == 0);
        if self.copy.is_none() && layers != 0 && mesh.is_valid() {
            let pending = match self.collision() {
                Some((faces, two_sided)) => {
                    writer.budget.begin(faces.len() / 3 * STEPS_PER_TRIANGLE)?;
                    SurfaceBuilder::mesh(points_3d(&faces), two_sided).into()
                }
                None => PendingShape::Done(Shape::unknown()),
            };
            self.copy = Some((mesh, pending));
        }
        let shape = match &mut self.copy {
            Some((_, pending)) => Some(pending.finish(&mut writer.budget)?),
            None => None,
        };
        file_one(shape, layers, replica, writer)
    }

    fn restart(&mut self) {}

    fn is_late(&self) -> bool {
        true
    }

    fn is_fixed(&self) -> bool {
        self.copy.is_some() || !self.node.is_root_shape()
    }
}

/// A soft body changes its form all the time, so its layers are left to physics.
pub struct SoftReader(pub Gd<SoftBody3D>);

impl Reader for SoftReader {
    fn read(&mut self, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize> {
        let layers = self.0.get_collision_layer() & writer.mirror.layers();
        file_one((layers != 0).then(Shape::unknown), layers, replica, writer)
    }

    fn restart(&mut self) {}
}

fn file_one(shape: Option<Shape>, layers: u32, replica: &mut Replica, writer: &mut MirrorWriter) -> Option<usize> {
    writer.pieces.clear();
    writer.pieces.extend(shape.map(|shape| Piece { shape, local: Affine3A::IDENTITY, layers }));
    writer.file(replica, 0);
    writer.budget.look(1);
    Some(1)
}
