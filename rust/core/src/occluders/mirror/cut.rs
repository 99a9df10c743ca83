//! What every shape needs in order to add its cross-section to an outline.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::Edge;
use super::bounds::Bounds;
use super::collider::Placed;

/// The edges found so far, in world X and Z.
pub(super) struct Outline<'a> {
    pub eye: Vec2,
    pub edges: &'a mut Vec<Edge>,
}

impl Outline<'_> {
    /// Adds an edge that is known to block the eye, whichever way round its ends are.
    #[inline]
    pub fn add(&mut self, a: Vec2, b: Vec2) {
        let side = (b - a).perp_dot(self.eye - a);
        if side < 0.0 {
            self.edges.push(Edge { a, b });
        } else if side > 0.0 {
            self.edges.push(Edge { a: b, b: a });
        }
    }
}

/// The level plane through the eye, as one collider sees it. Points and vectors are in the shape's own space.
pub(super) struct Cut<'a, 'b> {
    pub eye: Vec3A,
    /// The plane's normal, scaled so that `height` is in world units.
    pub up: Vec3A,
    /// How far an outline may stray, in world units.
    pub tolerance: f32,
    pub to_world: &'a Affine3A,
    to_local: &'a Affine3A,
    region: Bounds,
    outline: &'a mut Outline<'b>,
}

impl<'a, 'b> Cut<'a, 'b> {
    pub fn new(placed: &'a Placed, eye: Vec3, region: Bounds, tolerance: f32, outline: &'a mut Outline<'b>) -> Self {
        let (to_world, to_local) = (&placed.collider.transform, &placed.to_local);
        let eye = to_local.transform_point3a(eye.into());
        Cut { eye, up: to_world.matrix3.row(1), tolerance, to_world, to_local, region, outline }
    }

    /// The part of the plane that was asked about.
    pub fn region(&self) -> Bounds {
        self.region.transformed(self.to_local)
    }

    /// How far a point lies above the plane.
    #[inline]
    pub fn height(&self, point: Vec3A) -> f32 {
        self.up.dot(point - self.eye)
    }

    /// Adds an edge that lies in the plane and blocks the eye.
    #[inline]
    pub fn edge(&mut self, a: Vec3A, b: Vec3A) {
        self.outline.add(self.to_world.transform_point3a(a).xz(), self.to_world.transform_point3a(b).xz());
    }

    /// Adds the line in which the plane meets a flat convex face that blocks the eye. Its sides may come in any order.
    #[inline]
    pub fn face(&mut self, sides: impl IntoIterator<Item = [Vec3A; 2]>) {
        let mut crossings = sides.into_iter().filter_map(|[a, b]| self.crossing(a, b));
        if let (Some(a), Some(b)) = (crossings.next(), crossings.next()) {
            drop(crossings);
            self.edge(a, b);
        }
    }

    /// The same for a face that is given by its corners, in turn.
    #[inline]
    pub fn corners<const N: usize>(&mut self, corners: [Vec3A; N]) {
        self.face((0..N).map(|i| [corners[i], corners[(i + 1) % N]]));
    }

    /// Always measured from the lower end, so that two faces agree to the last bit on the side that they share.
    #[inline]
    fn crossing(&self, a: Vec3A, b: Vec3A) -> Option<Vec3A> {
        let (a, b) = ((a, self.height(a)), (b, self.height(b)));
        let ((low, below), (high, above)) = if a.1 < b.1 { (a, b) } else { (b, a) };
        (below < 0.0 && above >= 0.0).then(|| low + (high - low) * (below / (below - above)))
    }
}
