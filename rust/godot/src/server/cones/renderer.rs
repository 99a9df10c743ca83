//! Puts a core cone on the screen. The game and the editor's preview both do that through a [`ConeRenderer`].

use std::collections::VecDeque;
use std::marker::PhantomData;

use godot::classes::{ArrayMesh, Material, Mesh, MeshInstance2D, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::cone::Cone;
use stealth_core::glam::{Affine3A, Vec3A};

use super::look::{Alertness, ConeMaterial, Materials, Uniforms};
use super::surface::{Remake, Staging, Surface};
use crate::engine::convert::{id_of, object_of};
use crate::engine::report;
use crate::engine::{Dim, Dim2, Dim3, Direct, units_2d};

/// A script that replaces the mesh gives no notice, so the node is checked once in this many updates.
const UPDATES_PER_CHECK: u8 = 16;

/// How a dimension draws a mesh.
pub trait RenderDim: Dim {
    type Instance: GodotClass;

    fn is_shown(node: &Gd<Self::Node>) -> bool;
    /// Where the node is drawn in this frame, which with physics interpolation is between two ticks.
    fn drawn_transform(node: &Gd<Self::Node>) -> Self::Transform;
    /// From the core's world to the vertices of a mesh that has this global transform.
    fn to_vertices(inverse: Affine3A) -> Affine3A;
    fn mesh_of(instance: &Gd<Self::Instance>) -> Option<Gd<Mesh>>;
    fn set_mesh(instance: &mut Gd<Self::Instance>, mesh: &Gd<ArrayMesh>);
    fn set_material(instance: &mut Gd<Self::Instance>, material: &Gd<Material>);
    fn set_instance_uniform(
        instance: &Gd<Self::Instance>,
        name: &StringName,
        value: f32,
        renderer: &mut RenderingServer,
    );

    /// `None` if the transform is not finite or has collapsed.
    #[inline]
    fn to_local(transform: Self::Transform) -> Option<Affine3A> {
        Some(Self::affine(transform).inverse()).filter(Affine3A::is_finite).map(Self::to_vertices)
    }
}

impl RenderDim for Dim3 {
    type Instance = MeshInstance3D;

    fn is_shown(node: &Gd<Node3D>) -> bool {
        Direct::of(node).is_visible_in_tree()
    }

    fn drawn_transform(node: &Gd<Node3D>) -> Transform3D {
        node.clone().get_global_transform_interpolated()
    }

    fn to_vertices(inverse: Affine3A) -> Affine3A {
        inverse
    }

    fn mesh_of(instance: &Gd<MeshInstance3D>) -> Option<Gd<Mesh>> {
        instance.get_mesh()
    }

    fn set_mesh(instance: &mut Gd<MeshInstance3D>, mesh: &Gd<ArrayMesh>) {
        instance.set_mesh(mesh);
    }

    fn set_material(instance: &mut Gd<MeshInstance3D>, material: &Gd<Material>) {
        instance.set_material_override(material);
    }

    fn set_instance_uniform(
        instance: &Gd<MeshInstance3D>,
        name: &StringName,
        value: f32,
        renderer: &mut RenderingServer,
    ) {
        renderer.instance_geometry_set_shader_parameter(instance.get_instance(), name, &value.to_variant());
    }
}

impl RenderDim for Dim2 {
    type Instance = MeshInstance2D;

    fn is_shown(node: &Gd<Node2D>) -> bool {
        Direct::of(node).is_visible_in_tree()
    }

    /// Only the renderer knows. It moves the mesh along with the node, so the two stay together.
    fn drawn_transform(node: &Gd<Node2D>) -> Transform2D {
        node.get_global_transform()
    }

    fn to_vertices(inverse: Affine3A) -> Affine3A {
        let scale = units_2d::ground_scale();
        Affine3A::from_cols(Vec3A::X * scale.x, Vec3A::ZERO, Vec3A::Y * scale.y, Vec3A::ZERO) * inverse
    }

    fn mesh_of(instance: &Gd<MeshInstance2D>) -> Option<Gd<Mesh>> {
        instance.get_mesh()
    }

    fn set_mesh(instance: &mut Gd<MeshInstance2D>, mesh: &Gd<ArrayMesh>) {
        instance.set_mesh(mesh);
        // A canvas item takes its bounds from the mesh only when it is redrawn.
        instance.queue_redraw();
    }

    fn set_material(instance: &mut Gd<MeshInstance2D>, material: &Gd<Material>) {
        instance.set_material(material);
    }

    fn set_instance_uniform(
        instance: &Gd<MeshInstance2D>,
        name: &StringName,
        value: f32,
        renderer: &mut RenderingServer,
    ) {
        renderer.canvas_item_set_instance_shader_parameter(instance.get_canvas_item(), name, &value.to_variant());
    }
}

/// What all cones share.
pub struct SharedBuffers {
    staging: Staging,
    uniforms: Uniforms,
}

impl SharedBuffers {
    pub fn new() -> SharedBuffers {
        SharedBuffers { staging: Staging::new(), uniforms: Uniforms::new() }
    }
}

enum Job {
    Mesh(Remake),
    Material(Gd<Material>),
}

/// A change that makes the engine emit signals, and so must wait until no lock or borrow is held.
pub struct NodeUpdate<D> {
    node: Id,
    job: Job,
    dimension: PhantomData<D>,
}

impl<D: RenderDim> NodeUpdate<D> {
    pub fn run(self) {
        let instance = || object_of::<D::Instance>(self.node);
        match self.job {
            Job::Mesh(remake) => {
                let mesh = remake.run();
                instance().into_iter().for_each(|mut instance| D::set_mesh(&mut instance, &mesh));
            }
            Job::Material(material) => {
                instance().into_iter().for_each(|mut instance| D::set_material(&mut instance, &material))
            }
        }
    }
}

/// The mesh and material of one cone node.
pub struct ConeRenderer<D> {
    node: Id,
    surface: Surface,
    /// What the material in use has been told, and the revision of the cone's sectors that went with it.
    painted: Option<(Alertness, u32)>,
    zones: VarArray,
    updates: u8,
    has_warned: bool,
    dimension: PhantomData<D>,
}

impl<D: RenderDim> ConeRenderer<D> {
    pub fn new(node: Id) -> Self {
        ConeRenderer {
            node,
            surface: Surface::new(),
            painted: None,
            zones: VarArray::new(),
            updates: 0,
            has_warned: false,
            dimension: PhantomData,
        }
    }

    /// The materials may have changed.
    pub fn repaint(&mut self) {
        self.painted = None;
    }

    #[inline]
    pub fn show(&mut self, cone: &Cone, buffers: &mut SharedBuffers, node_updates: &mut VecDeque<NodeUpdate<D>>) {
        if let Some(remake) = self.surface.upload(cone, &mut buffers.staging, !D::IS_FLAT) {
            node_updates.push_back(self.node_update(Job::Mesh(remake)));
        }
    }

    #[inline]
    pub fn paint(
        &mut self,
        materials: &Materials,
        alertness: Alertness,
        cone: &Cone,
        buffers: &mut SharedBuffers,
        node_updates: &mut VecDeque<NodeUpdate<D>>,
    ) {
        self.updates = self.updates.wrapping_add(1);
        if self.updates.is_multiple_of(UPDATES_PER_CHECK) && node_updates.is_empty() {
            self.keep_mesh(node_updates);
        }
        let revision = cone.sectors().1;
        let before = self.painted.replace((alertness, revision));
        if before == self.painted {
            return;
        }
        let SharedBuffers { staging: Staging { renderer, .. }, uniforms } = buffers;
        let cone_material = if alertness.detects { &materials.detected } else { &materials.idle };
        let before = before.filter(|(before, _)| before.detects == alertness.detects);
        if before.is_none() {
            node_updates.push_back(self.node_update(Job::Material(cone_material.material())));
        }
        if before.is_none_or(|(_, before)| before != revision) {
            uniforms.set_zones(cone_material, cone, &mut self.zones, renderer);
        }
        if before.is_none_or(|(before, _)| before != alertness) {
            uniforms.set_alertness(cone_material, alertness, renderer);
            if let (ConeMaterial::Custom(_), Some(instance)) = (cone_material, object_of(self.node)) {
                D::set_instance_uniform(&instance, &uniforms.suspicion, alertness.suspicion.unwrap_or(0.0), renderer);
            }
        }
    }

    #[cold]
    fn keep_mesh(&mut self, node_updates: &mut VecDeque<NodeUpdate<D>>) {
        let in_use =
            object_of(self.node).and_then(|instance| D::mesh_of(&instance)).map_or(Id::NONE, |mesh| id_of(&mesh));
        let Some(remake) = self.surface.restore(in_use) else { return };
        node_updates.push_back(self.node_update(Job::Mesh(remake)));
        if let Some(node) = object_of(self.node).filter(|_| !std::mem::replace(&mut self.has_warned, true)) {
            report::warn(
                &node,
                "mesh was replaced, but a cone builds its own. Putting that back; to remove the cone, hide it.",
            );
        }
    }

    fn node_update(&self, job: Job) -> NodeUpdate<D> {
        NodeUpdate { node: self.node, job, dimension: PhantomData }
    }
}
