//! A head that is turned: a bone, through a `LookAtModifier3D`, or a node.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::skeleton_modifier_3d::BoneAxis;
use godot::classes::{LookAtModifier3D, Skeleton3D};
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::glam::{Affine3A, Mat3A};

use crate::engine::convert::{from_vector3, to_vector3};
use crate::engine::{Dim, Dim2, Dim3, tree};

/// A bone is aimed at a point this many metres away.
const FAR: f32 = 50.0;

/// Its nodes may have been freed, and its calls may run scripts.
#[derive(Clone)]
pub enum Head {
    Bone(Gd<LookAtModifier3D>, Gd<Node3D>),
    /// With its own transform when it looks ahead.
    Node(Gd<Node>, Affine3A),
}

/// The bone of that name, or with none the first whose name ends in "head", in any case.
pub fn find_head_bone(skeleton: &Gd<Skeleton3D>, name: &StringName) -> Option<i32> {
    let is_it =
        |own: String| if name.is_empty() { own.to_lowercase().ends_with("head") } else { own == name.to_string() };
    (0..skeleton.get_bone_count()).find(|bone| is_it(skeleton.get_bone_name(*bone).to_string()))
}

impl Head {
    pub fn of_node(node: Gd<Node>) -> Option<Head> {
        let in_3d = node.clone().try_cast().map(|it| Dim3::local_transform(&it));
        let rest = in_3d.or_else(|node| node.try_cast().map(|it| Dim2::local_transform(&it))).ok()?;
        Some(Head::Node(node, rest))
    }

    /// `facing` is where the character faces now, which tells the bone's front.
    pub fn of_bone(skeleton: &Gd<Skeleton3D>, bone: i32, facing: Vec3) -> Head {
        let axes =
            (skeleton.get_global_basis() * skeleton.get_bone_global_rest(bone).basis).to_cols().map(from_vector3);
        let nearest = |way: Vec3| {
            let along = axes.map(|axis| axis.normalize_or_zero().dot(way));
            let at = (0..3).max_by(|a, b| along[*a].abs().total_cmp(&along[*b].abs())).unwrap_or(0);
            (at, along[at] < 0.0)
        };
        let ((front, is_negative), (up, _)) = (nearest(facing), nearest(Vec3::Y));
        let (mut modifier, mut aim) = (LookAtModifier3D::new_alloc(), Node3D::new_alloc());
        aim.set_name("Aim");
        aim.set_as_top_level(true);
        aim.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        modifier.add_child(&aim);
        modifier.set_name("StealthHead");
        modifier.set_target_node("Aim");
        modifier.set_forward_axis(BoneAxis::from_ord(2 * front as i32 + i32::from(is_negative)));
        modifier.set_primary_rotation_axis([Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z][up]);
        tree::add_silently(&skeleton.clone().upcast(), &modifier.clone().upcast());
        if modifier.is_instance_valid() {
            modifier.set_bone(bone);
        }
        Head::Bone(modifier, aim)
    }

    /// Turns it `angle` from `facing`, for an eye at that place. `None` leaves it to its clip.
    pub fn turn(&mut self, angle: Option<f32>, eye: Vec3, facing: Vec3) {
        match self {
            Head::Bone(modifier, aim) if modifier.is_instance_valid() && tree::in_tree(aim).is_some() => {
                modifier.set_active(angle.is_some());
                aim.set_position(to_vector3(eye + Mat3A::from_rotation_y(angle.unwrap_or(0.0)) * facing * FAR));
            }
            Head::Node(node, rest) if node.is_instance_valid() => {
                let turned = Affine3A { matrix3: Mat3A::from_rotation_y(angle.unwrap_or(0.0)) * rest.matrix3, ..*rest };
                match node.clone().try_cast() {
                    Ok(mut node) => Dim3::set_local_transform(&mut node, turned),
                    Err(node) => {
                        node.try_cast().into_iter().for_each(|mut it| Dim2::set_local_transform(&mut it, turned))
                    }
                }
            }
            _ => {}
        }
    }

    /// Leaves the character as it was.
    pub fn release(mut self) {
        self.turn(None, Vec3::ZERO, Vec3::X);
        if let Head::Bone(mut modifier, _) = self
            && modifier.is_instance_valid()
        {
            modifier.queue_free();
        }
    }
}
