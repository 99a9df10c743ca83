use glam::{Affine3A, Vec3};
use parry3d::query::{Ray, RayCast};

use super::convex::Convex;
use super::{Aabb, Bounds, Form};

/// A form at its place in the level. The transform may scale it unevenly, shear it or mirror it.
#[derive(Clone)]
pub struct Solid {
    /// The caller's number for the thing that this is a part of.
    pub owner: usize,
    form: Form,
    transform: Affine3A,
    inverse: Affine3A,
    aabb: Aabb,
}

/// Which side of a mesh's triangles stops a ray.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Front,
    Both,
}

impl Solid {
    /// `None` if the transform is not finite or has collapsed.
    pub fn new(owner: usize, form: Form, transform: Affine3A) -> Option<Solid> {
        let inverse = invert(transform)?;
        let aabb = match Convex::new(&*form.0, transform) {
            Some(convex) => convex.aabb(),
            None => Bounds { local: form.0.compute_local_aabb(), transform }.aabb(),
        };
        (aabb.mins.is_finite() && aabb.maxs.is_finite()).then_some(Solid { owner, form, transform, inverse, aabb })
    }

    pub fn aabb(&self) -> Aabb {
        self.aabb
    }

    /// The same solid after `change` has been applied in world space.
    pub fn moved(&self, change: Affine3A) -> Option<Solid> {
        Solid::new(self.owner, self.form.clone(), change * self.transform)
    }

    pub(super) fn is_mesh(&self) -> bool {
        self.form.0.as_trimesh().is_some()
    }

    /// Visits the solid itself if it is convex, and otherwise its triangles near `region`.
    pub(super) fn pieces(&self, region: &Aabb, mut visit: impl FnMut(&Convex)) {
        let Some(mesh) = self.form.0.as_trimesh() else {
            return Convex::new(&*self.form.0, self.transform).iter().for_each(visit);
        };
        let region = Bounds { local: *region, transform: self.inverse }.aabb();
        for index in mesh.bvh().intersect_aabb(&region) {
            Convex::new(&mesh.triangle(index), self.transform).iter().for_each(&mut visit);
        }
    }

    /// The distance along a unit ray to the surface, and the normal of its front. A ray that starts inside a convex
    /// solid stops at once.
    pub(super) fn cast(&self, from: Vec3, direction: Vec3, reach: f32, side: Side) -> Option<(f32, Vec3)> {
        let ray = Ray::new(self.inverse.transform_point3(from), self.inverse.transform_vector3(direction));
        let (distance, normal) = match self.form.0.as_trimesh() {
            Some(mesh) => {
                let (index, distance) = mesh.bvh().cast_ray(&ray, reach, |index, best| {
                    let triangle = mesh.triangle(index);
                    let stops = side == Side::Both || triangle.scaled_normal().dot(ray.dir) < 0.0;
                    stops.then(|| triangle.cast_local_ray(&ray, best, true)).flatten()
                })?;
                (distance, mesh.triangle(index).scaled_normal())
            }
            None => {
                let hit = self.form.0.cast_local_ray_and_get_normal(&ray, reach, true)?;
                (hit.time_of_impact, hit.normal)
            }
        };
        Some((distance, (self.inverse.matrix3.transpose() * normal).normalize_or_zero()))
    }
}

/// `None` if the transform is not finite or has collapsed.
pub(super) fn invert(transform: Affine3A) -> Option<Affine3A> {
    let usable = transform.is_finite() && transform.matrix3.determinant().is_normal();
    usable.then(|| transform.inverse()).filter(Affine3A::is_finite)
}
